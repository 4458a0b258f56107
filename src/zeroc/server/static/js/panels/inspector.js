// The controls of the chosen part or relation.

import { amend, composed, current, named, primitives, renamePart, scoped } from "../concepts.js";
import { button, check, field, h, quiet, row, select } from "../dom.js";
import { notify, set, state } from "../state.js";
import { folded, labelText, labelsOf, parseRelation, relationText, strokeOf } from "../tables.js";
import { dropPart } from "./example.js";
import { dropRelation, outerTables, partNames } from "./graph.js";

/** What a part or an entry may be, in an order that no edit changes. */
export const conceptNames = () => [
  ...primitives(1).map(({ name }) => name),
  ...composed().map(({ name }) => name).filter((name) => name !== current().name).sort(),
];

export const number = (label, value, change, props = {}) =>
  field(label, value, (text) => change(text === "" ? undefined : Number(text)), { type: "number", step: "any", ...props });

function partControls(part) {
  const table = scoped();
  const labels = labelsOf(table, part);
  const relabel = (edit) => amend((one) => (one.parts[part] = edit(labelsOf(one, part)).map(labelText)));
  const rename = async (name, input) => {
    const free = !partNames().some((other) => other !== part && folded(other) === folded(name));
    if (!free || !/^[^\s.]+$/.test(name) || folded(name) === "not") notify("A part's name is one new word, without a dot.", true);
    else if (await renamePart(part, name)) return state.editing?.part === part && set({ editing: { part: name } });
    input.value = part;
  };
  const rows = labels.map(({ name, negated, pattern }, index) => {
    const put = (changes) => relabel((all) => all.with(index, { ...all[index], ...changes }));
    const become = (other) => put({ name: other, pattern: named(primitives(1), other)?.patterned ? { area: "6", word: "A" }[other] ?? "#" : undefined });
    const further = { name: conceptNames().find((one) => !named(labels, one)) };
    return h("div", { class: "row ends" },
      quiet(index ? "and" : "is"),
      check("not", negated, (not) => put({ negated: not }), { "aria-label": `Negate concept ${index + 1}` }),
      select(`Concept ${index + 1} of the part`, conceptNames(), name, become),
      pattern && field("Pattern", pattern, (text) => put({ pattern: text }), { title: "A number, a word, or rows of # and . with / between them" }),
      labels.length > 1 && button("×", () => relabel((all) => all.toSpliced(index, 1)), { "aria-label": `Drop ${name}` }),
      index === labels.length - 1 && button("and…", () => relabel((all) => [...all, further])));
  });
  const stroke = strokeOf(table, part);
  const course = stroke?.arcs ? "arcs" : "path";
  const put = (key) => (value) => amend((one) => (one.layout[part] = { ...strokeOf(one, part), [key]: value }));
  return [
    row(field("Name of the part", part, rename), button("Remove", () => dropPart(part))),
    h("div", { class: "rows" }, rows),
    stroke && row(quiet(course), field("Path", stroke[course], put(course), { title: "ROW,COLUMN of each point" })),
    stroke && row(quiet("width"), number("Width", stroke.width ?? 1, put("width")), quiet("weight"), number("Weight", stroke.weight ?? 1, put("weight"))),
  ];
}

/** The parts, and the parts of those that are composed. */
const paths = () => [scoped(), ...outerTables()].flatMap((table) => Object.keys(table.parts ?? {}).flatMap((part) => {
  const inner = labelsOf(table, part).map(({ name }) => named(composed(), name)).find(Boolean);
  return [part, ...Object.keys(inner?.table.parts ?? {}).map((name) => `${part}.${name}`)];
}));

function relationControls(index) {
  const old = parseRelation(scoped().relations[index]);
  const primitive = named(primitives(2), old.relation);
  const put = (changes) => amend(({ relations }) => (relations[index] = relationText({ ...parseRelation(relations[index]), ...changes })));
  const swapped = { first: old.second, second: old.first };
  const end = (which) => (path) => put(path === swapped[which] ? swapped : { [which]: path });
  const become = (relation) => put({ relation, value: named(primitives(2), relation)?.tolerance ? old.value ?? 1 : undefined, tolerance: undefined });
  return [
    h("div", { class: "row ends" },
      select("First part", paths(), old.first, end("first")),
      select("Relation", primitives(2).map(({ name }) => name), old.relation, become),
      select("Second part", paths(), old.second, end("second"))),
    old.value != null && row(
      quiet("="), number("Value", old.value, (value) => put({ value: value ?? old.value })),
      quiet("±"), number("Tolerance", old.tolerance, (tolerance) => put({ tolerance }), { placeholder: primitive?.tolerance })),
    h("p", { class: "quiet" }, primitive?.description),
    row(check("not", old.negated, (negated) => put({ negated }), { "aria-label": "Negate the relation" }),
      h("span", { class: "gap" }), button("Remove", () => dropRelation(index))),
  ];
}

export function inspector() {
  const { part, relation } = state.editing ?? {};
  const { parts = {}, relations = [] } = scoped();
  const controls = Object.hasOwn(parts, part ?? "") ? partControls(part) : relations[relation] && relationControls(relation);
  return controls && h("div", { id: "inspector" }, controls);
}
