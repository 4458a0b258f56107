// Definitions as the API gives them: { name, parts, relations, whole }.

import { checkpoint, current, set, state } from "./state.js";

export const named = (definitions, name) => definitions.find((one) => one.name === name);
export const head = (path) => path.split(".")[0];
export const unnegated = (label) => label.replace(/^not /, "");

export function parseRelation(text) {
  const words = text.split(" ");
  const [first, relation, second] = words.slice(-3);
  return { first, relation, second, negated: words.length === 4 };
}

export const relationText = ({ first, relation, second, negated }) =>
  `${negated ? "not " : ""}${first} ${relation} ${second}`;

const quoted = JSON.stringify;
const key = (name) => (/^[\w-]+$/.test(name) ? name : quoted(name));

function asText({ name, parts, relations, whole }) {
  const value = (labels) =>
    labels.length > 1 ? `[${labels.map((label) => quoted(label)).join(", ")}]` : quoted(labels[0]);
  const lines = [`[${key(name)}]`];
  const written = Object.entries(parts).map(([part, labels]) => `${key(part)} = ${value(labels)}`);
  lines.push(`parts = { ${written.join(", ")} }`);
  if (relations.length) lines.push("relations = [", ...relations.map((r) => `  ${quoted(r)},`), "]");
  if (whole) lines.push("whole = true");
  return `${lines.join("\n")}\n`;
}

export const joined = (definitions) => definitions.map(asText).join("\n");
export const same = (a, b) => Boolean(a && b) && joined([a]) === joined([b]);

/** The definition that a name has without the page's changes. */
export const stored = (name) =>
  named([...state.saved, ...state.models.flatMap((model) => model.concepts)], name);

const distinct = (definitions) => definitions.filter((one) => named(definitions, one.name) === one);

/** The definitions that exist only in the page. */
export const unsaved = () =>
  distinct([...state.definitions, ...state.drafts]).filter((one) => !same(one, stored(one.name)));

/** Every composed concept at hand, each as it now stands. */
export const composed = () =>
  distinct([...state.definitions, ...state.drafts, ...state.saved, ...state.model.concepts]);

/** A definition and all that it is made of. */
export function withParts(definition) {
  const known = composed();
  const needed = new Set([definition]);
  for (const { parts } of needed) {
    for (const label of Object.values(parts).flat()) {
      const inner = named(known, unnegated(label));
      if (inner) needed.add(inner);
    }
  }
  return [...needed];
}

/** Whether a model has every primitive of a definition. */
export function suits(model, definition) {
  const needed = withParts(definition);
  const names = needed.flatMap(({ parts, relations }) => [
    ...Object.values(parts).flat().map(unnegated),
    ...relations.map((text) => parseRelation(text).relation),
  ]);
  return names.every((name) => named(model.primitives, name) || named(needed, name));
}

/** Put definitions in the editor, and keep the unsaved ones that were there. */
export function show(definitions, text = joined(definitions)) {
  const drafts = unsaved().filter((one) => !named(definitions, one.name));
  set({ definitions, text, drafts, editing: null, lit: null });
}

/** Change some fields of the definition in the editor. */
export function amend(changes) {
  checkpoint();
  const definitions = [...state.definitions.slice(0, -1), { ...current(), ...changes }];
  set({ definitions, text: joined(definitions), lit: null });
}

export function removePart(part) {
  const { parts, relations } = current();
  if (Object.keys(parts).length < 2) return;
  const kept = ({ first, second }) => head(first) !== part && head(second) !== part;
  amend({
    parts: Object.fromEntries(Object.entries(parts).filter(([name]) => name !== part)),
    relations: relations.filter((text) => kept(parseRelation(text))),
  });
  set({ editing: null });
}

export function renamePart(old, name) {
  const renamed = (path) => (head(path) === old ? name + path.slice(old.length) : path);
  const { parts, relations } = current();
  amend({
    parts: Object.fromEntries(Object.entries(parts).map(([p, labels]) => [renamed(p), labels])),
    relations: relations
      .map(parseRelation)
      .map((r) => relationText({ ...r, first: renamed(r.first), second: renamed(r.second) })),
  });
  set({ editing: { part: name } });
}

export function removeRelation(index) {
  amend({ relations: current().relations.toSpliced(index, 1) });
  set({ editing: null });
}

/** Relate two parts in a way in which they are not related yet, and open it for editing. */
export function addRelation(first, second) {
  const { relations } = current();
  const texts = state.model.primitives
    .filter((one) => one.arity === 2)
    .map((one) => `${first} ${one.name} ${second}`);
  if (!texts.length) return;
  amend({ relations: [...relations, texts.find((text) => !relations.includes(text)) ?? texts[0]] });
  set({ editing: { relation: relations.length } });
}
