// The symbols that repeat on the shown page and its neighbours, offered for counting.

import { call } from "../api.js";
import { freshName, inOrder, put } from "../concepts.js";
import { choose, model, page, reference, seek } from "../desk.js";
import { $, button, h, quiet, render } from "../dom.js";
import { portrait } from "../parts.js";
import { holds, middle, placesOn } from "../places.js";
import { checkpoint, reporting, set, state, watch } from "../state.js";

const AT_ONCE = 3; // Pages. More would keep the user waiting.
const found = new Map(); // By the question: its offers, or a line that says why there are none.
let running = null;

/** The run of pages that the shown one belongs to. */
function pages() {
  const own = state.pages.filter(({ name }) => name === page().name);
  const first = AT_ONCE * Math.floor(own.indexOf(page()) / AT_ONCE);
  return own.slice(first, first + AT_ONCE).map(reference);
}

async function discover(question) {
  running = { question, controller: new AbortController() };
  const answer = await call("page/discover", { pages: JSON.parse(question) }, { signal: running.controller.signal })
    .catch((error) => !error.offline && error.name !== "AbortError" && error.message);
  if (answer) found.set(question, answer);
  running = null;
  set({ loaded: state.loaded + 1 });
}

const take = reporting((offers) => inOrder(async () => {
  checkpoint();
  for (const { definition, example, place } of offers) {
    const own = await call("page/revise", { name: freshName("symbol"), table: definition.table });
    put(own);
    set({ lessons: { ...state.lessons, [own.name]: { example, place, oriented: false, source: own.source } }, tool: "select", stopped: false });
    seek(own.name);
    choose(own.name);
  }
}));

const isNew = ({ definition, example, place }) =>
  !state.concepts.some(({ table }) => table.ink && JSON.stringify(table.ink) === JSON.stringify(definition.table.ink)) &&
  !placesOn(example.page).some(({ counted, box }) => counted && holds(box, middle(place.box)));

const tile = (offer, at) => h("button", { key: offer.definition.name, "aria-label": `Count repeated symbol ${at + 1}, found ${offer.count} times`, onclick: () => take([offer]) },
  portrait({ ...offer.place, parts: {} }), h("small", {}, `${offer.count}×`));

function strip(answer) {
  if (!answer) return quiet(state.stopped ? "Stopped." : "Looking for symbols that repeat…");
  if (typeof answer === "string") return quiet(answer);
  const offers = answer.filter(isNew);
  if (!offers.length) return quiet(answer.length ? "All that repeats here is counted." : "No symbol occurs twice here.");
  return [button("Count all", () => take(offers), { key: "all" }), ...offers.map(tile)];
}

$("offers").ontoggle = () => set({ offering: $("offers").open });

watch(() => {
  const offered = page() && model().input === "drawing";
  const question = offered && state.offering && JSON.stringify(pages());
  if (running && (running.question !== question || state.stopped)) running.controller.abort();
  else if (!running && question && !found.has(question) && !state.working && !state.stopped && !state.offline) discover(question);
  Object.assign($("offers"), { hidden: !offered, open: state.offering });
  render($("offer-list"), question ? strip(found.get(question)) : []);
});
