// A match as the list of its terms.

import { amountText, relationText } from "./tables.js";

/** Each term is { text, words, paths, energy }. `words` go between the paths, or after one. */
export function termsOf(match) {
  const whole = Object.entries(match.terms ?? {}).map(([words, energy]) => ({ text: words, words, paths: [], energy }));
  const terms = [...within(match, ""), ...whole];
  const rest = (match.energy ?? 0) - terms.reduce((sum, term) => sum + term.energy, 0);
  const words = "a piece of a larger object";
  return match.whole === false && rest > 0.015 ? [...terms, { text: words, words, paths: [], energy: rest }] : terms;
}

/** The terms of a whole match cost a little nearly always. They fail if the match's `broken` says so. */
export const fails = (term, match) => term.energy > 0 && (term.paths.length > 0 || (Boolean(match.broken) && term.energy > 0.5));

function within(piece, prefix) {
  const parts = Object.entries(piece.parts ?? {}).flatMap(([name, part]) => {
    const path = prefix + name;
    // The first energy of a composed part is the sum of its own terms.
    const own = Object.entries(part.energies).slice(part.parts ? 1 : 0).map(([label, energy]) => {
      const words = part.box ? `is ${label}` : `(${label}) is missing`;
      return { text: `${path} ${words}`, words, paths: [path], energy };
    });
    return part.parts ? [...own, ...within(part, `${path}.`)] : own;
  });
  const relations = (piece.relations ?? []).map((one) => {
    const [first, second] = one.between.map((path) => prefix + path);
    const words = `${one.negated ? "not " : ""}${one.relation}${amountText(one)}`;
    return { text: relationText({ ...one, first, second }), words, paths: [first, second], energy: one.energy };
  });
  return [...parts, ...relations];
}
