// The concepts at hand: the page's own, the concept file's, and the model's.

import { call, queue } from "./api.js";
import { change, desk, model } from "./desk.js";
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
  const found = named([...composed(), ...state.models.flatMap(({ concepts }) => concepts)], name);
  if (found && (named(users(), name) || !named(primitives(1), name))) return found;
  const source = `[${JSON.stringify(`my-${name}`)}]\nparts = { it = ${JSON.stringify(name)} }\n`;
  return { name, primitive: true, source, table: { parts: { it: name } } };
}

export const current = () => (desk().symbol ? definition(desk().symbol) : null);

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

/** The user's definitions that these names need. */
export function needed(names) {
  const known = users();
  const found = new Set(names.map((name) => named(known, name)).filter(Boolean));
  for (const { table } of found) {
    for (const inner of namesIn(table).map((name) => named(known, name))) if (inner) found.add(inner);
  }
  return [...found];
}

/** A symbol as the server takes it. */
export const asked = (name) => ({ name, texts: needed([name]).map(({ source }) => source) });

export function isTaken(name) {
  const tasks = Object.values(state.desks).flatMap((one) => one.tasks);
  return Boolean(named([...users(), ...primitives(1), ...tasks], name));
}

export function freshName(stem) {
  let number = 1;
  while (isTaken(`${stem}${number}`)) number++;
  return `${stem}${number}`;
}

/** Take a definition in. `seen` is the file's version that it replaces, for Save to compare. */
export function put({ name, source, table }, notes = {}) {
  const exactly = (list) => list.find((one) => one.name === name);
  const [old, stored] = [exactly(state.concepts), exactly(state.saved)];
  const others = state.concepts.filter((one) => one !== old);
  const entry = { name, source, table, seen: old?.seen ?? stored?.source ?? "", ...notes };
  set({ concepts: stored?.source === source ? others : [...others, entry] });
}

/** Edits wait for each other, and for the typed text to be parsed. */
export const inOrder = queue();

function revised({ name, source, table }, edit) {
  const copy = structuredClone(table);
  edit(copy);
  return call("page/revise", { name, source, table: copy });
}

/** Run an edit of the current symbol, unless that would overwrite typed text. */
const editing = (edit) => reporting((...values) => {
  const [title, scope] = [state.title, state.scope];
  return inOrder(async () => {
    const old = definition(desk(title).symbol);
    if (under(state.drafts, old.name)) throw new Error("The text has a mistake. Mend it, or press “Drop my typing”.");
    await edit({ old, title, scope }, ...values);
    return true;
  });
});

/** A primitive cannot change, so a concept of the user's takes its place under this name. */
export const ownName = ({ name, primitive }) =>
  !primitive ? name : isTaken(`my-${name}`) ? freshName(`my-${name}`) : `my-${name}`;

async function commit(old, title, edits) {
  const name = old.primitive && ownName(old);
  const done = await Promise.all(edits.map(([one, edit]) => revised(name ? { ...one, name } : one, edit)));
  checkpoint();
  done.forEach((one) => put(one));
  if (name) renameOnDesk(title, old.name, name);
}

/** Change the definition's table, which `edit` is given together with the one in the editor. */
export const amend = editing(({ old, title, scope }, edit) =>
  commit(old, title, [[old, (table) => edit(at(table, scope), table)]]));

/** Concepts that reach into the part by a dotted path follow. */
export const renamePart = editing(({ old, title, scope }, part, name) => {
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
  const own = [old, (table) => tables.renamePart(at(table, scope), part, name)];
  return commit(old, title, [own, ...others.map((one) => [one, reach])]);
});

/** A concept that is saved or built in stays as well. Otherwise all that names it follows. */
export const rename = editing(async ({ old, title }, name) => {
  if (!name || name.includes(",")) throw new Error("A name is a word or two, without a comma.");
  if (isTaken(name) && named(users(), name) !== old) throw new Error(`There is a concept “${name}” already; choose another name.`);
  const goes = state.concepts.includes(old) && !old.seen;
  const naming = state.concepts.filter(({ table }) => goes && namesIn(table).some((one) => folded(one) === folded(old.name)));
  const done = await Promise.all([
    revised({ ...old, name }, () => {}),
    ...naming.map((one) => revised(one, (table) => tables.renameConcept(table, old.name, name))),
  ]);
  checkpoint();
  const lesson = under(state.lessons, old.name);
  set({ notice: null });
  if (goes) forget(old.name);
  if (lesson) set({ lessons: { ...state.lessons, [name]: lesson } });
  done.forEach((one) => put(one));
  for (const one of goes ? Object.keys(state.desks) : [title]) renameOnDesk(one, old.name, name);
});

export function renameOnDesk(title, old, name) {
  const { symbols, symbol, verdicts, tasks } = desk(title);
  const renamed = (one) => (one.name === old ? { ...one, name } : one);
  const placed = (place) => (place?.concept === old ? { ...place, concept: name } : place);
  change({
    symbols: symbols.map(renamed),
    tasks: tasks.map(renamed), // One that is under way is thereby done again.
    symbol: symbol === old ? name : symbol,
    verdicts: verdicts.map((verdict) => ({ ...verdict, place: placed(verdict.place) })),
  }, title);
  set({ selected: placed(state.selected) });
}

export function forget(name) {
  const concepts = state.concepts.filter((one) => one.name !== name);
  set({ concepts, lessons: without(state.lessons, name), drafts: without(state.drafts, name) });
}

/** Take a symbol off the desk. An unsaved definition goes too, unless something else needs it. */
export function remove(name) {
  const judged = desk().verdicts.some(({ place }) => place.concept === name);
  if (judged && !confirm(`Remove ${name}, and delete its verdicts?`)) return;
  checkpoint();
  const { symbols, symbol, verdicts, tasks } = desk();
  const rest = symbols.filter((one) => one.name !== name);
  change({
    symbols: rest,
    symbol: symbol === name ? rest.at(-1)?.name : symbol,
    verdicts: verdicts.filter(({ place }) => place.concept !== name),
    tasks: tasks.filter((one) => one.name !== name),
  });
  const others = [...Object.values(state.desks).flatMap((one) => one.symbols), ...users().filter((one) => one.name !== name)];
  if (!named(needed(others.map((one) => one.name)), name)) forget(name);
  set({ scope: [], editing: null, lit: null });
}

/** The score that a match needs. Null if it must be exact. */
export function threshold(name, of = model()) {
  if (state.sliding?.name === name) return state.sliding.value;
  return definition(name).table.min_score ?? of.min_score;
}
