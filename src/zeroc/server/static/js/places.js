// The places as the server's takeoff has ruled on them, and the user's choice among them.

import { call } from "./api.js";
import { threshold } from "./concepts.js";
import { choose, page, turnTo } from "./desk.js";
import { tab } from "./keeping.js";
import { notify, project, same, set, state, watch } from "./state.js";

export const middle = ([top, left, bottom, right]) => [(top + bottom) / 2, (left + right) / 2];
export const holds = ([top, left, bottom, right], [y, x]) => y >= top && y < bottom && x >= left && x < right;
export const apart = (box, [y, x]) => Math.hypot(Math.max(box[0] - y, 0, y - box[2]), Math.max(box[1] - x, 0, x - box[3]));

/** The project as this tab has it now, without the pictures that only the page needs. */
export const desk = () => ({
  tab,
  shown: state.source,
  project: { ...project(), verdicts: state.verdicts.map((one) => ({ ...one, place: { ...one.place, crop: undefined } })) },
});

/** All that the searches follow from. */
export const inputs = () =>
  ["key", "pages", "earlier", "source", "verdicts", "symbols", "concepts", "lessons", "tasks", "solver", "offline"].map((key) => state[key]);

const asked = () => [...inputs(), state.steps, state.sliding];

/** Whether the places that are shown follow from the project as it is now. */
export const isRuled = () => same(asked(), state.ruled.inputs);

let listings = {}; // By the key of each search, its places. The server sends each once.

/** What a search holds besides its rulings. */
export const listingOf = (one, name) => listings[state.ruled.pages[one?.source]?.searches[name]];

/** The server's rulings, with the `places` of each page. A `spot` asks which of them lies in a box. */
export async function rule(spot) {
  const [known, { verdicts, sliding }] = [listings, state];
  const thresholds = sliding?.value ? { [sliding.name]: sliding.value } : {};
  const answer = await call("page/rulings", { ...desk(), known: Object.keys(known), thresholds, spot });
  const own = Object.fromEntries(answer.searches.map((key) => [key, known[key] ?? answer.listings[key]]));
  listings = own;
  const placed = ({ place, standing, verdict, ...ruling }, source) => ({
    ...(place ? own[place[0]].places[place[1]] : verdicts[verdict].place), ...ruling,
    source, counted: standing === "counted", nearest: standing === "nearest", verdict: verdicts[verdict], unmet: answer.unmet[verdict],
  });
  const places = new Map(Object.entries(answer.pages).map(([source, { rulings }]) => [source, rulings.map((one) => placed(one, source))]));
  for (const one of answer.removed) {
    const place = placed(one, one.source);
    const box = place.box.map((side, at) => side + one.shift[at % 2]);
    places.set(one.source, [...(places.get(one.source) ?? []), { ...place, box, number: null, counted: false, verdict: null, removed: true }]);
  }
  return { ...answer, places };
}

let ruling = false;

watch(async () => {
  if (ruling) return;
  ruling = true;
  while (!isRuled() && !state.offline) {
    const before = asked();
    const answer = await rule().catch((error) => {
      if (!error.offline) notify(error.message, true);
      return !error.offline && { ...state.ruled, places: new Map(), doing: null };
    });
    if (answer && before[0] === state.key) set({ ruled: { ...answer, inputs: before } });
  }
  ruling = false;
});

/** What the server says of a page: whether it is `read` or `waiting`, its `errors` and its `notes`. */
export const statusOf = (one) => state.ruled.pages[one?.source] ?? { waiting: true, errors: {}, notes: [] };
export const waiting = () => state.pages.filter((one) => statusOf(one).waiting);

/** The places on a page, from the best. Each has `counted`, and perhaps its `verdict`. */
export const placesOn = (one) => state.ruled.places.get(one?.source ?? "") ?? [];

/** Where a place stands on the contact sheet. A verdict does not move it. */
export function sectionOf(place) {
  if (place.change) return { order: 0, title: "Changed by what your verdicts taught" };
  if (place.fresh || place.removed) return { order: 1, title: "Added or removed in the new revision" };
  if (place.verdict ? place.verdict.place.counted || place.added : place.counted) return { order: 2, title: "Counted" };
  return place.group == null ? { order: 1e9, title: "Not counted" } : { order: 3 + place.group };
}

/** A symbol's places on all pages, section by section and from the best. */
export const placesOf = (name) => [...state.ruled.places.values()].flat().filter(({ concept }) => concept === name)
  .sort((a, b) => sectionOf(a).order - sectionOf(b).order || b.score - a.score || a.source?.localeCompare(b.source) || a.box[0] - b.box[0] || a.box[1] - b.box[1]);

export const countOf = (name, pages = state.pages) =>
  pages.flatMap(placesOn).filter((place) => place.counted && place.concept === name).length;

/** The place that the user has chosen, if any. Only that one is judged. */
export function chosen() {
  const { source, box, removed } = state.selected ?? {};
  const away = (place) => Math.hypot(...place.box.map((side, at) => side - box[at]));
  const there = (place) => place.concept === state.symbol && place.removed === removed && holds(place.box, middle(box)) && holds(box, middle(place.box));
  return box && (source === state.source || source === null) ? state.ruled.places.get(source)?.filter(there).sort((a, b) => away(a) - away(b))[0] : undefined;
}

/** The place whose terms are shown: the chosen one, or else the page's best. */
export function explained() {
  const places = placesOn(page()).filter(({ concept, removed }) => concept === state.symbol && !removed);
  return chosen() ?? places.find(({ counted }) => counted) ?? places[0];
}

/** With `visit`, the view goes there. */
export function selectPlace(place, visit = false) {
  if (!place) return;
  turnTo(place.source);
  choose(place.concept);
  set({ selected: { ...place, visit } });
}

/** After the chosen place, the next without a verdict, by how near its score is to the threshold. */
export function nextDoubtful() {
  const least = threshold(state.symbol) ?? 1;
  const doubt = (place) => (place.change ? -1 : Math.abs(place.score - least));
  const places = placesOf(state.symbol).filter(({ removed }) => !removed).sort((a, b) => doubt(a) - doubt(b));
  const next = places.indexOf(chosen()) + 1;
  return [...places.slice(next), ...places.slice(0, next)].find(({ verdict }) => !verdict);
}
