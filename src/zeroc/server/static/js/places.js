// The places as the server's takeoff has ruled on them, and the user's choice and verdicts.

import { call } from "./api.js";
import { definition, threshold } from "./concepts.js";
import { addTask, change, choose, desk, page, sought, turnTo } from "./desk.js";
import { resultOf } from "./reader.js";
import { checkpoint, notify, reporting, set, state, watch } from "./state.js";

export const middle = ([top, left, bottom, right]) => [(top + bottom) / 2, (left + right) / 2];
export const holds = ([top, left, bottom, right], [y, x]) => y >= top && y < bottom && x >= left && x < right;

export const areasOf = (one) => (one.areas ?? []).filter(({ model }) => model === one.model);

/** The verdicts that were given on the pages as they are read now. */
const verdictsInForce = () =>
  desk().verdicts.filter(({ source, model }) => desk().pages.some((one) => one.source === source && one.model === model));

/** The desk as the server takes it. */
export const takeoff = () => ({
  symbols: sought(),
  searches: desk().pages.map((one) => resultOf(one)?.key).filter(Boolean),
  areas: desk().pages.flatMap((one) => areasOf(one).map(({ box, keep }) => ({ source: one.source, box, keep }))),
  verdicts: verdictsInForce().map(({ source, right, place }) => ({ source, right, place: { ...place, crop: undefined } })),
  thresholds: Object.fromEntries(sought().map((name) => [name, threshold(name)]).filter(([, least]) => least)),
});

const inputs = () => [state.title, state.results, desk().pages, desk().verdicts, desk().symbols, state.concepts, state.saved, state.sliding];

/** Whether the places that are shown follow from the desk as it is now. */
export const isRuled = () => inputs().every((input, at) => input === state.ruled.inputs[at]);

/** By page, its places. A search that the server no longer has is done again. */
async function rule(spot) {
  const [body, verdicts] = [takeoff(), verdictsInForce()];
  const results = desk().pages.map((one) => [one.source, resultOf(one)]);
  const rulings = await call("page/rulings", { ...body, spot });
  const lost = body.searches.filter((key) => !rulings[key]);
  if (lost.length) set({ results: new Map([...state.results].filter(([, { key }]) => !lost.includes(key))) });
  return new Map(results.map(([source, result]) => [source, (rulings[result?.key] ?? []).map(({ place, standing, verdict, boxed, score, differs }) => ({
    ...(result.places[place] ?? verdicts[verdict].place),
    score, variant: standing === "variant" && differs,
    source, counted: standing === "counted", nearest: standing === "nearest", verdict: verdicts[verdict], boxed,
  }))]));
}

let ruling = false;

watch(async () => {
  if (ruling) return;
  ruling = true;
  while (!isRuled() && !state.offline) {
    const asked = inputs();
    const places = await rule().catch((error) => {
      if (!error.offline) notify(error.message, true);
      return !error.offline && new Map();
    });
    if (places) set({ ruled: { inputs: asked, places } });
  }
  ruling = false;
});

/** The places on a page, from the best. Each has `counted`, and perhaps its `verdict`. */
export const placesOn = (one) => (state.ruled.inputs[0] === state.title && state.ruled.places.get(one?.source)) || [];

/** A symbol's places on all pages: those that count, and then the others, each from the best. */
export const placesOf = (name) => desk().pages.flatMap(placesOn).filter(({ concept }) => concept === name)
  .sort((a, b) => b.counted - a.counted || b.score - a.score);

export const countOf = (name, pages = desk().pages) =>
  pages.flatMap(placesOn).filter((place) => place.counted && place.concept === name).length;

/** The place that is explained and judged. */
export function chosen() {
  const places = placesOn(page()).filter(({ concept }) => concept === desk().symbol);
  const { source, box } = state.selected ?? {};
  const apart = (place) => Math.hypot(...place.box.map((side, at) => side - box[at]));
  const there = (place) => holds(place.box, middle(box)) && holds(box, middle(place.box));
  const selected = source && source === desk().source && places.filter(there).sort((a, b) => apart(a) - apart(b))[0];
  return selected || places.find(({ counted }) => counted) || places[0];
}

/** With `visit`, the view goes there. */
export function selectPlace(place, visit = false) {
  if (!place) return;
  turnTo(place.source);
  choose(place.concept);
  set({ selected: { ...place, visit } });
}

/** Of the places without a verdict, the next by how near its score is to the threshold. */
export function nextDoubtful() {
  const least = threshold(desk().symbol) ?? 1;
  const open = placesOf(desk().symbol).filter(({ verdict }) => !verdict)
    .sort((a, b) => Math.abs(a.score - least) - Math.abs(b.score - least));
  return open[((state.selected ? open.indexOf(chosen()) : -1) + 1) % open.length];
}

/** Count a place or not, whatever is found later. Null withdraws its verdict. */
export function judge(place, right) {
  if (!place || (place.verdict?.right ?? null) === right) return;
  checkpoint();
  const { verdict, boxed, variant, ...plain } = place;
  const { model } = desk().pages.find(({ source }) => source === place.source);
  const mine = { source: place.source, model, right, place: verdict?.place ?? plain };
  // The place may not yet show a verdict that was given a moment ago.
  const spot = ({ source, model, place }) => JSON.stringify([source, model, place.concept, place.box]);
  const others = desk().verdicts.filter((one) => spot(one) !== spot(mine));
  change({ verdicts: right === null ? others : [...others, mine] });
  if (right === null ? definition(place.concept).untaught : right !== place.counted) addTask({ kind: "correct", name: place.concept });
  set({ selected: { ...place, visit: false } });
}

/** Count what lies in a box as the current symbol. */
export const addMissed = reporting(async (box) => {
  const [title, { symbol: concept, source }] = [state.title, desk()];
  const boxed = (await rule({ source, concept, box })).get(source).find((one) => one.boxed);
  if (title === state.title) judge(boxed ?? { concept, source, box, score: 1, parts: {}, added: true, counted: false }, true);
});
