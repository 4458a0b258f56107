// What is counted: the matches of a search, within the areas, under the user's verdicts.

import { threshold } from "./concepts.js";
import { addTask, change, choose, desk, model, page, sought, turnTo } from "./desk.js";
import { hasMoved, resultOf } from "./reader.js";
import { checkpoint, set, state } from "./state.js";

const area = ([top, left, bottom, right]) => Math.max(0, bottom - top) * Math.max(0, right - left);
export const middle = ([top, left, bottom, right]) => [(top + bottom) / 2, (left + right) / 2];
export const holds = ([top, left, bottom, right], [y, x]) => y >= top && y < bottom && x >= left && x < right;

/** How well a match's box agrees with a given one, or 0. The rule is that of `lies_at` in Python. */
function agreement(own, given, loose = false) {
  const shared = area(own.map((side, at) => (at < 2 ? Math.max : Math.min)(side, given[at])));
  const share = shared / (area(own) + area(given) - shared);
  return share >= 0.4 || shared >= Math.max(0.9 * area(own), area(given) / (loose ? 16 : 4)) ? share : 0;
}

const nearest = (places, { concept, box }, loose) => places
  .filter((one) => one.concept === concept && agreement(one.box, box, loose))
  .toSorted((a, b) => agreement(b.box, box, loose) - agreement(a.box, box, loose))[0];

export const areasOf = (one) => (one.areas ?? []).filter(({ model }) => model === one.model);

function isSearched(areas, { box }) {
  const within = (keep) => areas.some((one) => one.keep === keep && holds(one.box, middle(box)));
  return !within(false) && (within(true) || !areas.some(({ keep }) => keep));
}

function judged(one) {
  const [names, areas] = [sought(), areasOf(one)];
  const moved = new Map(names.filter((name) => resultOf(one) && hasMoved(one, name)).map((name) => [name, threshold(name, model(one))]));
  let places = (resultOf(one)?.places ?? []).filter(({ concept }) => names.includes(concept)).map((place) => {
    const least = moved.get(place.concept);
    return { ...place, source: one.source, counted: least ? place.score >= least : Boolean(place.counted) };
  });
  for (const verdict of desk().verdicts) {
    const { source, right, place } = verdict;
    if (source !== one.source || verdict.model !== one.model || !names.includes(place.concept)) continue;
    const free = places.filter((other) => !other.verdict);
    const found = nearest(free, place, right && place.added);
    const ousted = (other) => other === found ||
      (other.concept === place.concept ? !right && agreement(other.box, place.box) : right && agreement(other.box, place.box) >= 0.4);
    places = places.filter((other) => other.verdict || !ousted(other));
    places.push({ ...(found?.counted && right ? found : place), source, counted: right, nearest: false, verdict });
  }
  return places.filter((place) => isSearched(areas, place)).sort((a, b) => b.score - a.score);
}

let known = {};

/** The places on a page, from the best. Each has `counted`, and perhaps its `verdict`. */
export function placesOn(one) {
  const inputs = [state.results, desk().verdicts, desk().symbols, state.concepts, state.saved, state.sliding];
  if (inputs.some((input, at) => input !== known.inputs?.[at])) known = { inputs, pages: new WeakMap() };
  if (one && !known.pages.has(one)) known.pages.set(one, judged(one));
  return known.pages.get(one) ?? [];
}

/** A symbol's places on all pages: those that count, and then the others, each from the best. */
export const placesOf = (name) => desk().pages.flatMap(placesOn).filter(({ concept }) => concept === name)
  .sort((a, b) => b.counted - a.counted || b.score - a.score);

export const countOf = (name, pages = desk().pages) =>
  pages.flatMap(placesOn).filter((place) => place.counted && place.concept === name).length;

/** The place that is explained and judged. */
export function chosen() {
  const places = placesOn(page()).filter(({ concept }) => concept === desk().symbol);
  const selected = state.selected && state.selected.source === desk().source && nearest(places, state.selected, state.selected.added);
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
  const { verdict, ...plain } = place;
  const others = desk().verdicts.filter((one) => one !== verdict);
  const mine = { source: place.source, model: page().model, right, place: verdict?.place ?? plain };
  change({ verdicts: right === null ? others : [...others, mine] });
  if (right !== null && right !== place.counted) addTask({ kind: "correct", name: place.concept });
  set({ selected: { ...place, visit: false } });
}

/** Count what lies in a box as the current symbol. */
export function addMissed(box) {
  const place = { concept: desk().symbol, source: desk().source, box, score: 1, parts: {}, added: true, counted: false };
  judge(nearest(placesOn(page()), place) ?? place, true);
}
