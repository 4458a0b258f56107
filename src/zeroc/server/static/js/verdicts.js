// What the user says about places. The server works out what that teaches.

import { amend, definition, freshName } from "./concepts.js";
import { addTask, areasOf, page, reference } from "./desk.js";
import { holds, middle, rule, selectPlace } from "./places.js";
import { checkpoint, notify, reporting, set, state } from "./state.js";

const KEPT = ["concept", "box", "score", "energy", "turn", "size", "mirrored", "parts", "relations", "terms", "whole", "broken",
  "window", "crop", "label", "words", "unsure", "added", "counted"];

const pageOf = (place) => state.pages.find(({ source }) => source === place.source);

/** Count a place or not, whatever is found later. Null withdraws its verdict. */
export function judge(place, right, more = {}) {
  if (!place) return notify("Choose a place first: click it, or press N.");
  if (place.removed || (place.verdict?.right ?? null) === right) return;
  const plain = Object.fromEntries(KEPT.map((key) => [key, place[key]]));
  const mine = { source: place.source, model: pageOf(place).model, right, place: place.verdict?.place ?? plain, ...more };
  // The place may not yet show a verdict that was given a moment ago.
  const spot = ({ source, model, place }) => JSON.stringify([source, model, place.concept, place.box]);
  if (state.verdicts.some((one) => spot(one) === spot(mine) && one.right === right)) return;
  checkpoint();
  const others = state.verdicts.filter((one) => spot(one) !== spot(mine));
  set({ verdicts: right === null ? others : [...others, mine], selected: { ...place, visit: false }, stopped: false });
  if (right === !place.counted && definition(place.concept).primitive) amend(() => {}); // Only a concept can learn.
}

/** With `alone`, a verdict holds at its own place and teaches nothing. */
export function confine(verdict, alone) {
  checkpoint();
  set({ verdicts: state.verdicts.map((one) => (one === verdict ? { ...one, alone } : one)) });
}

/** Count what lies in a box as the current symbol. */
export const addMissed = reporting(async (box) => {
  const { key, symbol: concept, source } = state;
  const around = areasOf(page()).filter((area) => holds(area.box, middle(box))).map(({ keep }) => keep);
  if (around.includes(false) || (!around.includes(true) && areasOf(page()).some(({ keep }) => keep))) {
    throw new Error("Nothing is counted there. Remove or add an area first.");
  }
  const boxed = (await rule({ source, concept, box })).places.get(source).find((one) => one.boxed);
  if (key === state.key) judge(boxed ?? { concept, source, box, score: 1, parts: {}, added: true, counted: false }, true);
});

// A group of variants is given by the place that leads it.

export const takeIn = (place) => (judge(place, true, { group: place.example }), selectPlace(place, true));

export function splitOff(place) {
  checkpoint();
  addTask({ name: freshName(`${place.concept}-`), lesson: { example: { page: reference(pageOf(place)), box: place.example }, oriented: false } });
}

const marking = (place) => ({ source, concept, box }) => source === place.source && concept === place.concept && holds(box, middle(place.box));

export const isDismissed = (group) => group.some((place) => state.dismissed.some(marking(place)));

export function dismiss(group, dismissed) {
  const [{ source, concept, box }] = group;
  checkpoint();
  set({ dismissed: dismissed ? [...state.dismissed, { source, concept, box }] : state.dismissed.filter((one) => !group.some((place) => marking(place)(one))) });
}
