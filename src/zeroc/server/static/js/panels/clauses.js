// What a definition holds beside parts and relations: any, unlike, none and count.

import { adopt, amend, current, definition, primitives, scoped } from "../concepts.js";
import { choose, seek } from "../desk.js";
import { button, counted, h, quiet, select } from "../dom.js";
import { set, state } from "../state.js";
import { LISTS, allTables, isChoice } from "../tables.js";
import { outerTables, partNames } from "./graph.js";
import { conceptNames, number } from "./inspector.js";

const WORDS = { any: "One of", unlike: "Unlike", none: "None of", count: "Count" };
const OFFERS = {
  "Or another style": "any", "Unlike a look-alike": "unlike", "None of something": "none", "A count of something": "count",
};

const enter = (scope) => set({ scope, editing: null, lit: null });

/** Edit a concept that is named here, without counting it. */
function visit(name) {
  const own = definition(name).name;
  adopt([own]);
  if (!state.symbols.some((one) => one.name === own)) seek(own, false);
  choose(own);
}

/** A name that no table around or within the one in the editor has. */
export function freshPart() {
  const taken = [...partNames(), ...allTables(scoped()).flatMap(({ parts = {} }) => Object.keys(parts))];
  let count = partNames().length + 1;
  while (taken.includes(`part${count}`)) count++;
  return `part${count}`;
}

/** Set one bound of a count. The other one gives way. */
function setBound(count, which, value) {
  count[which] = value;
  if (count.min > count.max) count[which === "min" ? "max" : "min"] = undefined;
  if (!count.min && count.max === undefined) Object.assign(count, which === "min" ? { max: 0 } : { min: 1 });
}

async function add(key) {
  const entry = { parts: { [freshPart()]: primitives(1)[0].name }, min: key === "count" ? 1 : undefined };
  const scope = state.scope;
  let index;
  const done = await amend((table) => {
    if (key === "any" && !isChoice(table) && !outerTables().length) {
      const own = Object.keys(table).filter((one) => !["description", "unlike", "min_score"].includes(one));
      const first = Object.fromEntries(own.map((one) => [one, table[one]]));
      own.forEach((one) => delete table[one]);
      table.any = [first];
    }
    index = (table[key] ??= []).push(entry) - 1;
  });
  if (done) enter([...scope, key, index]);
}

function drop(key, index) {
  amend((table) => {
    table[key].splice(index, 1);
    const [only, ...others] = table[key];
    if (only && !(key === "any" && isChoice(table) && !others.length && typeof only !== "string")) return;
    delete table[key];
    Object.assign(table, only);
  });
}

const summary = ({ description, parts = {}, relations = [], any }) => description ??
  (Object.keys(parts).length > 2 ? counted(Object.keys(parts).length, "part")
    : [...Object.values(parts).flat(), ...relations].join(", ") || `${any?.length ?? 0} styles`);

function entryRow(key, entry, index) {
  const name = `${WORDS[key]} ${index + 1}`;
  const bound = (which) => number(`${name}: ${which}`, entry[which],
    (value) => amend((table) => setBound(table[key][index], which, value)), { min: 0, step: 1, placeholder: which });
  return h("div", { class: "row ends", key: name },
    quiet(WORDS[key]),
    typeof entry === "string"
      ? select(name, conceptNames(), entry, (other) => amend((table) => (table[key][index] = other)))
      : button(summary(entry), () => enter([...state.scope, key, index]), { "aria-label": `Open ${name}`, class: "entry" }),
    typeof entry === "string" && button("Open", () => visit(entry), { "aria-label": `Open ${entry}` }),
    key === "count" && [bound("min"), bound("max")],
    button("×", () => drop(key, index), { "aria-label": `Remove ${name}`, class: "plain" }));
}

/** The way back from an inner table. */
export const trail = () => state.scope.length > 0 && h("div", { class: "row", id: "trail" },
  button(`‹ ${current().name}`, () => enter(state.scope.slice(0, -2)), { "aria-label": "Back to the outer definition" }),
  quiet(state.scope.map((step) => WORDS[step] ?? step + 1).join(" ")));

export const clauses = () =>
  h("div", { class: "rows" }, LISTS.flatMap((key) => (scoped()[key] ?? []).map((entry, index) => entryRow(key, entry, index))));

/** The buttons that add a clause, as far as the table in the editor can take one. */
export const offers = () => Object.entries(OFFERS)
  .filter(([, key]) => (key === "unlike" ? !outerTables().length : key === "any" || !isChoice(scoped())))
  .map(([title, key]) => button(`+ ${key[0].toUpperCase()}${key.slice(1)}`, () => add(key), { key, title }));
