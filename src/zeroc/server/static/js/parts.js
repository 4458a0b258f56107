// What ties a part together across the page: its number, its colour and lighting up.

import { head } from "./definitions.js";
import { make } from "./dom.js";
import { current, set, state, watch } from "./state.js";

const COLORS = ["#56b4e9", "#f0a828", "#3ecf9f", "#e79ac6", "#f0e442", "#b3a6ff", "#ff8f6b", "#c8cdd6"];

export const indexOf = (path) => Object.keys(current().parts).indexOf(head(path));
export const colorOf = (path) => COLORS.at(indexOf(path) % COLORS.length);

export const badge = (path) =>
  make("span", { className: "badge", "--part": colorOf(path), "aria-hidden": true }, `${indexOf(path) + 1}`);

/** The part of a match at a dotted path, if it has one. */
export const partAt = (match, path) =>
  path.split(".").reduce((piece, name) => piece?.parts?.[name], match);

/** Make an element light up these parts, and light up with them. */
export function lighting(element, paths) {
  element.dataset.paths = paths.toSorted().join(" ");
  for (const event of ["pointerenter", "focus"]) element.addEventListener(event, () => set({ lit: paths }));
  for (const event of ["pointerleave", "blur"]) {
    element.addEventListener(event, () => state.lit === paths && set({ lit: null }));
  }
  return element;
}

watch(["lit"], () => {
  const lit = state.lit?.toSorted().join(" ");
  for (const element of document.querySelectorAll("[data-paths]")) {
    element.classList.toggle("lit", element.dataset.paths === lit);
  }
});
