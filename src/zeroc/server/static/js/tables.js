// A definition as the values of its TOML table. Functions that change one are given a copy.

export const LISTS = ["any", "unlike", "none", "count"];

/** Names are equal as the solver takes them. */
export const folded = (name) => name.normalize("NFKC").toLowerCase();
export const head = (path) => path.split(".")[0];
export const at = (table, scope) => scope.reduce((inner, key) => inner?.[key], table);
export const isChoice = (table) => Boolean(table.any) && !table.parts && !table.relations;

export const labelsOf = (table, part) => [table.parts[part]].flat().map((text) => {
  const [, not, name, pattern] = text.match(/^(not )?(.*?)(?: = (.+))?$/s);
  return { negated: Boolean(not), name, pattern };
});

export const labelText = ({ negated, name, pattern }) =>
  `${negated ? "not " : ""}${name}${pattern ? ` = ${pattern}` : ""}`;

export function parseRelation(text) {
  const [claim, amount] = text.split(" = ");
  const words = claim.split(" ");
  const [first, relation, second] = words.slice(-3);
  const [value, tolerance] = amount?.split(" ± ").map(Number) ?? [];
  return { first, relation, second, negated: words.length === 4, value, tolerance };
}

export const amountText = ({ value, tolerance }) =>
  value == null ? "" : ` = ${value}${tolerance ? ` ± ${tolerance}` : ""}`;

export const relationText = (one) =>
  `${one.negated ? "not " : ""}${one.first} ${one.relation} ${one.second}${amountText(one)}`;

const inner = (table, keys) => keys.flatMap((key) => table[key] ?? []).filter((one) => typeof one !== "string");

/** A table and all within it. */
export const allTables = (table) => [table, ...inner(table, LISTS).flatMap(allTables)];

/** A table, and those within it whose relations may name its parts. */
const seeing = (table) =>
  [table, ...inner(table, isChoice(table) ? ["none", "count"] : ["any", "none", "count"]).flatMap(allTables)];

/** The concepts that a definition names. */
export const namesIn = (table) => allTables(table).flatMap((one) => [
  ...Object.keys(one.parts ?? {}).flatMap((part) => labelsOf(one, part).map(({ name }) => name)),
  ...LISTS.flatMap((key) => one[key] ?? []).filter((entry) => typeof entry === "string"),
]);

export function renameConcept(table, old, name) {
  const renamed = (one) => (typeof one === "string" && folded(one) === folded(old) ? name : one);
  for (const one of allTables(table)) {
    for (const part of Object.keys(one.parts ?? {})) {
      one.parts[part] = labelsOf(one, part).map((label) => labelText({ ...label, name: renamed(label.name) }));
    }
    for (const key of LISTS) one[key] &&= one[key].map(renamed);
  }
}

/** Pass both ends of each relation that can see the table's parts through `rewrite`. */
export function rewriteEnds(table, rewrite) {
  for (const one of seeing(table).filter(({ relations }) => relations)) {
    one.relations = one.relations.map(parseRelation)
      .map((r) => ({ ...r, first: rewrite(r.first), second: rewrite(r.second) }))
      .filter(({ first, second }) => first && second).map(relationText);
  }
}

export function renamePart(table, old, name) {
  const rekeyed = (object) =>
    Object.fromEntries(Object.entries(object).map(([key, value]) => [key === old ? name : key, value]));
  table.parts = rekeyed(table.parts);
  table.layout &&= rekeyed(table.layout);
  rewriteEnds(table, (path) => (folded(head(path)) === folded(old) ? name + path.slice(head(path).length) : path));
}

export function removePart(table, part) {
  rewriteEnds(table, (path) => folded(head(path)) !== folded(part) && path);
  delete table.parts[part];
  delete table.layout?.[part];
}

/** A part's entry in the layout, which may be written as its path alone. */
export function strokeOf({ layout = {} }, part) {
  const stroke = Object.hasOwn(layout, part) ? layout[part] : null;
  return typeof stroke === "string" ? { path: stroke } : stroke;
}
