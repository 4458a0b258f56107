// Panel 2: the controls of the chosen part or relation.

import {
  amend, composed, named, parseRelation, relationText, removePart, removeRelation, renamePart, unnegated,
} from "../definitions.js";
import { $, make, options, refill } from "../dom.js";
import { current, state, watch } from "../state.js";

const primitives = (arity) => state.model.primitives.filter((one) => one.arity === arity).map((one) => one.name);

/** A select that also lists its value if that is not among the `names`. */
function select(label, names, value, change) {
  const properties = { "aria-label": label, "data-key": label, onchange: ({ target }) => change(target.value) };
  return make("select", properties, ...options([...new Set([...names, value])], value));
}

function negation(label, checked, change) {
  const box = make("input", {
    type: "checkbox", checked, "aria-label": label, "data-key": label, onchange: () => change(!checked),
  });
  return make("label", { className: "check" }, box, "not");
}

const row = (className, ...children) => make("div", { className: `row ${className}` }, ...children);
const remove = (onclick, disabled = false) => make("button", { className: "remove", onclick, disabled }, "Remove");

function partControls(part) {
  const { parts } = current();
  const labels = parts[part];
  const known = [...primitives(1), ...composed().map((one) => one.name).filter((name) => name !== current().name)];
  const relabel = (changed) => amend({ parts: { ...parts, [part]: changed } });
  const name = make("input", { value: part, spellcheck: false, "aria-label": "Name of the part", "data-key": "name" });
  name.onchange = () => {
    const valid = /^[^\s.]+$/.test(name.value) && !/^not$/i.test(name.value) && !Object.hasOwn(parts, name.value);
    name.setCustomValidity(valid ? "" : "Use a new word without a dot.");
    if (name.reportValidity()) renamePart(part, name.value);
  };
  const rows = labels.map((label, at) => {
    const [concept, negated] = [unnegated(label), label !== unnegated(label)];
    const put = (name, not) => relabel(labels.with(at, not ? `not ${name}` : name));
    const drop = { onclick: () => relabel(labels.toSpliced(at, 1)), "aria-label": `Drop ${label}` };
    const more = { onclick: () => relabel([...labels, known.find((one) => !labels.includes(one)) ?? concept]) };
    return row("ends",
      make("span", { className: "quiet" }, at ? "and" : "is"),
      negation(`Negate concept ${at + 1}`, negated, (not) => put(concept, not)),
      select(`Concept ${at + 1} of the part`, known, concept, (name) => put(name, negated)),
      labels.length > 1 && make("button", drop, "×"),
      at === labels.length - 1 && make("button", { ...more, "data-key": "and" }, "and…"));
  });
  return [row("", name, remove(() => removePart(part), Object.keys(parts).length < 2)), ...rows];
}

/** The parts, and the parts of those that are composed. */
const paths = () => Object.entries(current().parts).flatMap(([part, labels]) => {
  const inner = labels.map((label) => named(composed(), label)).find(Boolean);
  return [part, ...Object.keys(inner?.parts ?? {}).map((name) => `${part}.${name}`)];
});

function relationControls(index) {
  const { relations } = current();
  const old = parseRelation(relations[index]);
  const put = (changes) => amend({ relations: relations.with(index, relationText({ ...old, ...changes })) });
  const swapped = { first: old.second, second: old.first };
  const end = (which) => (path) => put(path === swapped[which] ? swapped : { [which]: path });
  return [
    row("ends",
      select("First part", paths(), old.first, end("first")),
      select("Relation", primitives(2), old.relation, (relation) => put({ relation })),
      select("Second part", paths(), old.second, end("second"))),
    make("p", { className: "quiet" }, named(state.model.primitives, old.relation)?.description),
    row("",
      negation("Negate the relation", old.negated, (negated) => put({ negated })),
      remove(() => removeRelation(index))),
  ];
}

let shown = null;

watch(["definitions", "editing", "model"], () => {
  const { part, relation } = state.editing ?? {};
  const controls = current().parts[part] ? partControls(part)
    : current().relations[relation] ? relationControls(relation) : [];
  const left = !controls.length && $("inspector").contains(document.activeElement);
  $("inspector").hidden = !controls.length;
  refill($("inspector"), controls);
  if (left) $("add-part").focus();
  if (state.editing !== shown) $("inspector").querySelector("select")?.focus({ preventScroll: true });
  shown = state.editing;
});
