// A match as the list of terms that add up to its energy.

import { relationText } from "./definitions.js";

/** Each term is { text, words, paths, energy }. `words` go between the paths, or after one. */
export function termsOf(match) {
  const terms = within(match, "");
  const rest = match.energy - terms.reduce((sum, term) => sum + term.energy, 0);
  if (Math.abs(rest) < 0.015) return terms;
  const broken = match.broken?.filter((line) => /whole object|same cells/.test(line)) ?? [];
  const words = broken.join("; ") || "a piece of a larger object";
  return [...terms, { text: words, words, paths: [], energy: rest, harmless: !broken.length }];
}

function within(piece, prefix) {
  const parts = Object.entries(piece.parts).flatMap(([name, part]) => {
    const path = prefix + name;
    // The first energy of a composed part is the sum of its own terms.
    const own = Object.entries(part.energies).slice(part.parts ? 1 : 0).map(([label, energy]) => {
      const words = part.box ? `is ${label}` : `(${label}) is missing`;
      return { text: `${path} ${words}`, words, paths: [path], energy };
    });
    return part.parts ? [...own, ...within(part, `${path}.`)] : own;
  });
  const relations = piece.relations.map(({ relation, between, energy, negated }) => {
    const [first, second] = between.map((path) => prefix + path);
    const text = relationText({ first, relation, second, negated });
    return { text, words: `${negated ? "not " : ""}${relation}`, paths: [first, second], energy };
  });
  return [...parts, ...relations];
}
