// The contact sheet of the current symbol, its threshold, and verdicts.

import { inPageWords } from "../api.js";
import { amend, threshold } from "../concepts.js";
import { colorOfSymbol, desk, model, page, seek, sought } from "../desk.js";
import { $, button, counted, h, quiet, render } from "../dom.js";
import { css, portrait } from "../parts.js";
import { chosen, isRuled, judge, nextDoubtful, placesOf, selectPlace } from "../places.js";
import { due, resultOf } from "../reader.js";
import { set, state, under, watch } from "../state.js";
import { why } from "./why.js";

const AT_ONCE = 120;
let start = 0; // Of the places on the sheet.
let followed = null;

function summary(name, places) {
  const small = (line) => line && h("small", {}, line);
  if (!name) return ["Nothing is sought yet", small("Box a symbol, sketch it, or choose it from the catalogue.")];
  if (!sought().includes(name)) return [`${name} is not counted`, button("Count it", () => seek(name))];
  const results = desk().pages.map(resultOf);
  const failures = results.map((one) => one?.error ?? under(one?.errors, name)).filter(Boolean);
  const [count, left] = [places.filter((place) => place.counted).length, due().length];
  const misses = places.filter((place) => !place.counted && !place.verdict && !place.nearest).length;
  if (!count && !results.some(Boolean)) return [desk().pages.length ? "Searching…" : "No page is open"];
  return [
    count ? `${counted(count, "match", "matches")} of ${name}` : `No match of ${name}`,
    small([misses && counted(misses, "near miss", "near misses"), left && `${counted(left, "page")} to go`].filter(Boolean).join(", ")),
    failures.length > 0 && h("small", { class: "note bad" }, `${counted(failures.length, "page")} could not be searched: ${inPageWords(failures[0])}`),
    small(resultOf(page() ?? {})?.notes?.map(inPageWords).join(" ")),
  ];
}

/** In a model whose matches are exact, the slider's right end means that. */
function slider(name) {
  const least = threshold(name);
  const value = ({ target }) => (target.valueAsNumber === 1 && model().min_score === null ? null : Math.min(target.valueAsNumber, 0.99));
  const oninput = (event) => set({ sliding: { name, value: value(event) } });
  async function onchange(event) {
    const [sliding, score] = [state.sliding, value(event)];
    await amend((_, table) => (table.min_score = score === model().min_score ? undefined : score ?? undefined));
    if (state.sliding === sliding) set({ sliding: null });
  }
  return h("label", { class: "field" }, "Threshold",
    h("input", { type: "range", "aria-label": "Threshold", min: 0.05, max: 1, step: 0.01, value: least ?? 1, oninput, onchange }),
    h("output", {}, least?.toFixed(2) ?? "exact"));
}

function tile(place, at, current) {
  const verdict = place.verdict && (place.counted ? "accepted" : "rejected");
  const kind = verdict || (place.counted ? "match" : "near miss");
  return h("button", {
    key: at, "aria-pressed": place === current, tabindex: place === current ? 0 : -1, class: `${kind} ${place.counted ? "counted" : ""}`,
    "aria-label": `${at + 1}: ${kind}, score ${place.score.toFixed(2)}, ${place.source}`, title: place.variant ? `A variant (${place.variant}), ${place.source}` : place.source,
    onclick: () => selectPlace(place, true),
  }, portrait(place), h("small", {}, h("b", {}, at + 1), place.added ? "added" : place.variant ? "variant" : place.score.toFixed(2)));
}

$("sheet").onkeydown = (event) => {
  const across = getComputedStyle($("sheet")).gridTemplateColumns.split(" ").length;
  const places = placesOf(desk().symbol);
  const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -across, ArrowDown: across, Home: -Infinity, End: Infinity }[event.key];
  if (!step) return;
  event.preventDefault();
  selectPlace(places[Math.min(Math.max(places.indexOf(chosen()) + step, 0), places.length - 1)], true);
};

function draw() {
  const name = desk().symbol;
  const [places, current] = [name ? placesOf(name) : [], chosen()];
  const index = places.indexOf(current);
  const moved = followed !== `${name} ${index}`;
  if (moved || start >= places.length) start = AT_ONCE * Math.floor(Math.max(index, 0) / AT_ONCE);
  followed = `${name} ${index}`;
  $("review").ariaBusy = Boolean(state.job || state.upload || state.sliding || desk().tasks.length || due().length) && !state.stopped || !isRuled();
  $("review").style.setProperty("--symbol", css(colorOfSymbol(name)));
  render($("summary"), summary(name, places));
  render($("threshold"), name && slider(name));
  const tiles = places.slice(start, start + AT_ONCE).flatMap((place, at) => [
    !place.counted && places[start + at - 1]?.counted !== false && h("h3", { key: "misses" }, "Not counted"),
    tile(place, start + at, current ?? places[start]),
  ]);
  render($("sheet"), tiles);
  const pressed = $("sheet").querySelector("[aria-pressed=true]");
  if (moved && $("sheet").contains(document.activeElement)) pressed?.focus();
  else if (moved && state.selected) pressed?.scrollIntoView({ block: "nearest" });
  const leaf = (label, by) => button(label, () => ((start += by), draw()), { disabled: !places[start + by] });
  render($("leaves"), places.length <= AT_ONCE ? [] :
    [leaf("Better", -AT_ONCE), quiet(`${start + 1} to ${Math.min(start + AT_ONCE, places.length)} of ${places.length}`), leaf("Worse", AT_ONCE)]);
  const verdict = (label, right, title) =>
    button(label, () => judge(current, right), { title, disabled: !current, "aria-pressed": current?.verdict?.right === right });
  render($("verdicts"), !places.length ? [] : [
    verdict("Accept", true, "Count it (A)"),
    verdict("Reject", false, "Do not count it (R)"),
    button("Next doubtful", () => selectPlace(nextDoubtful(), true), { title: "The next by its nearness to the threshold (N)" }),
  ]);
  render($("why"), current ? why(current, index + 1) : []);
}
watch(draw);
