// The concepts at hand: the project's own, the concept file's, and the model's.

import { call, queue } from "./api.js";
import { model } from "./desk.js";
import { question } from "./dom.js";
import { checkpoint, reporting, set, state, under, without } from "./state.js";
import * as tables from "./tables.js";

const { at, folded, labelsOf, namesIn } = tables;

export const named = (list, name) =>
  list.find((one) => one.name === name) ?? list.find((one) => folded(one.name) === folded(name));

const distinct = (list) => list.filter((one) => list.find(({ name }) => name === one.name) === one);
export const users = () => distinct([...state.concepts, ...state.saved]);
export const composed = () => distinct([...users(), ...model().concepts]);
export const primitives = (arity) => model().primitives.filter((one) => one.arity === arity);

/** A name's definition. A primitive is shown as a concept of one part. */
export function definition(name) {
  const builtIn = !named(primitives(1), name) && named([model(), ...state.models].flatMap(({ concepts }) => concepts), name);
  const found = named(state.concepts, name) ?? (builtIn || named(state.saved, name));
  if (found) return found;
  const source = `[${JSON.stringify(`my-${name}`)}]\nparts = { it = ${JSON.stringify(name)} }\n`;
  return { name, primitive: true, source, table: { parts: { it: name } } };
}

export const current = () => (state.symbol ? definition(state.symbol) : null);

/** The table in the editor: the definition's own, or one within it. */
export function scoped() {
  const table = at(current()?.table, state.scope);
  return typeof table === "object" ? table : null;
}

/** The parts of a match that a part stands for: itself, or those of the layout that it names. */
export function leavesOf(table, part, depth = 0) {
  const shared = table.layout && under(table.parts, part) && !tables.strokeOf(table, part) && depth < 9;
  const inner = shared && definition(labelsOf(table, part)[0].name).table;
  return inner?.layout ? Object.keys(inner.parts).flatMap((name) => leavesOf(inner, name, depth + 1)) : [part];
}

/** The definitions that these names need. */
export function needed(names, known = state.concepts) {
  const found = new Set(names.map((name) => named(known, name)).filter(Boolean));
  for (const { table } of found) {
    for (const inner of namesIn(table).map((name) => named(known, name))) if (inner) found.add(inner);
  }
  return [...found];
}

export const isTaken = (name) => Boolean(named([...state.concepts, ...state.symbols, ...state.tasks, ...primitives(1)], name));

export function freshName(stem) {
  let number = 1;
  while (isTaken(`${stem}${number}`) || named(state.saved, `${stem}${number}`)) number++;
  return `${stem}${number}`;
}

/** Copy into the project what these names need of the concept file, so that no later save changes its counts. */
export function adopt(names) {
  const copies = needed(names, users()).filter((one) => !state.concepts.includes(one));
  if (!copies.length) return;
  set({
    concepts: [...state.concepts, ...copies.map(({ name, source, table }) => ({ name, source, table }))],
    seen: { ...state.seen, ...Object.fromEntries(copies.map(({ name, source }) => [name, source])) },
  });
}

/** Take a definition into the project. */
export function put({ name, source, table }, notes = {}) {
  set({ concepts: [...state.concepts.filter((one) => one.name !== name), { name, source, table, ...notes }] });
  adopt([name]);
}

/** Edits wait for each other, and for the typed text to be parsed. */
export const inOrder = queue();

function revised({ name, source, table }, edit) {
  const copy = structuredClone(table);
  edit(copy);
  return call("page/revise", { name, source, table: copy });
}

/** Run an edit of the current symbol, unless that would overwrite typed text. Gives whether it was made. */
const editing = (edit) => reporting((...values) => {
  const { scope } = state;
  return inOrder(async () => {
    const old = definition(state.symbol);
    if (under(state.drafts, old.name)) throw new Error("The text has a mistake. Mend it, or press “Drop my typing”.");
    await edit({ old, scope }, ...values);
    return true;
  });
});

/** A primitive cannot change, so a concept of the user's takes its place under this name. */
const ownName = ({ name, primitive }) =>
  !primitive ? name : isTaken(`my-${name}`) ? freshName(`my-${name}`) : `my-${name}`;

async function commit(old, edits) {
  const name = old.primitive && ownName(old);
  const done = await Promise.all(edits.map(([one, edit]) => revised(name ? { ...one, name } : one, edit)));
  checkpoint();
  done.forEach((one) => put(one));
  if (name) renameSymbol(old.name, name);
}

/** Change the definition's table, which `edit` is given together with the one in the editor. */
export const amend = editing(({ old, scope }, edit) =>
  commit(old, [[old, (table) => edit(at(table, scope), table)]]));

/** Concepts that reach into the part by a dotted path follow. */
export const renamePart = editing(({ old, scope }, part, name) => {
  const follow = (table) => (path) => {
    let owner = { table };
    return path.split(".").map((step) => {
      const renamed = owner === old && folded(step) === folded(part);
      const key = Object.keys(owner?.table.parts ?? {}).find((one) => folded(one) === folded(step));
      owner = key && labelsOf(owner.table, key).filter(({ negated }) => !negated)
        .map((label) => named(users(), label.name)).find(Boolean);
      return renamed ? name : step;
    }).join(".");
  };
  const reach = (table) => tables.allTables(table).forEach((one) => tables.rewriteEnds(one, follow(one)));
  const changes = ({ table }) => {
    const copy = structuredClone(table);
    reach(copy);
    return JSON.stringify(copy) !== JSON.stringify(table);
  };
  const others = scope.length ? [] : users().filter((one) => one !== old && changes(one));
  adopt(others.map((one) => one.name));
  const own = [old, (table) => tables.renamePart(at(table, scope), part, name)];
  return commit(old, [own, ...others.map((one) => [one, reach])]);
});

/** All that names it follows. The concept file keeps what it has. */
export const rename = editing(async ({ old }, name) => {
  if (!name || name.includes(",")) throw new Error("A name is a word or two, without a comma.");
  if (isTaken(name) && folded(name) !== folded(old.name)) throw new Error(`There is a concept “${name}” already; choose another name.`);
  const naming = state.concepts.filter((one) => state.concepts.includes(old) && one !== old && named(namesIn(one.table).map((name) => ({ name })), old.name));
  const done = await Promise.all([
    revised({ ...old, name }, () => {}),
    ...naming.map((one) => revised(one, (table) => tables.renameConcept(table, old.name, name))),
  ]);
  checkpoint();
  set({ notice: null });
  renameSymbol(old.name, name);
  done.forEach((one) => put(one));
});

/** Its verdicts and its example go with it. Its old definition is dropped. */
export function renameSymbol(old, name) {
  const { symbols, symbol, verdicts, dismissed, tasks, lessons } = state;
  const renamed = (one) => (one.name === old ? { ...one, name } : one);
  const placed = (place) => (place?.concept === old ? { ...place, concept: name } : place);
  forget(old);
  set({
    symbols: symbols.map(renamed),
    tasks: tasks.map(renamed), // One that is under way is thereby done again.
    symbol: symbol === old ? name : symbol,
    verdicts: verdicts.map((verdict) => ({ ...verdict, place: placed(verdict.place) })),
    dismissed: dismissed.map(placed),
    selected: placed(state.selected),
    lessons: under(lessons, old) ? { ...state.lessons, [name]: lessons[old] } : state.lessons,
  });
}

function forget(name) {
  const concepts = state.concepts.filter((one) => one.name !== name);
  set({ concepts, lessons: without(state.lessons, name), drafts: without(state.drafts, name) });
}

/** Take a symbol off the list, with the definitions that nothing else needs. */
export function drop(name) {
  const { symbols, symbol, verdicts, tasks } = state;
  const rest = symbols.filter((one) => one.name !== name);
  const kept = needed(rest.map((one) => one.name));
  for (const one of state.concepts) if (!kept.includes(one)) forget(one.name);
  set({
    symbols: rest,
    symbol: symbol === name ? rest.at(-1)?.name ?? null : symbol,
    verdicts: verdicts.filter(({ place }) => place.concept !== name),
    tasks: tasks.filter((one) => one.name !== name),
    drafts: without(state.drafts, name),
    scope: [], editing: null, lit: null,
  });
}

export async function remove(name) {
  const own = named(state.concepts, name) || state.verdicts.some(({ place }) => place.concept === name);
  if (own && !(await question(`Remove ${name}?`, "It leaves this project, with its verdicts.", { yes: "Remove it" }))) return;
  checkpoint();
  drop(name);
}

/** The score that a match needs. Null if it must be exact. */
export function threshold(name, of = model()) {
  if (state.sliding?.name === name) return state.sliding.value;
  return definition(name).table.min_score ?? of.min_score;
}
