// The current symbol's count, its threshold, and verdicts.

import { inPageWords } from "../api.js";
import { amend, threshold } from "../concepts.js";
import { colorOfSymbol, keepPages, model, page, seek, sought } from "../desk.js";
import { $, button, counted, h, quiet, render, row } from "../dom.js";
import { css } from "../parts.js";
import { chosen, explained, isRuled, nextDoubtful, placesOf, selectPlace, statusOf, waiting } from "../places.js";
import { checkpoint, set, state, under, watch } from "../state.js";
import { confine, judge } from "../verdicts.js";
import { drawSheet } from "./sheet.js";
import { why } from "./why.js";

const listed = (...words) => words.filter(Boolean).join(", ");

function summary(name, places) {
  const small = (line) => line && h("small", {}, line);
  if (!name && state.tasks.length) return [state.stopped ? "Stopped" : `Learning ${state.tasks[0].name}…`];
  if (!name) return ["Nothing is sought yet", small("Box a symbol, sketch it, or choose it from the catalogue.")];
  if (!sought().includes(name)) return [`${name} is not counted`, button("Count it", () => seek(name))];
  if (!state.pages.length) return ["No page is open"];
  const failures = state.pages.map((one) => under(statusOf(one).errors, name)).filter(Boolean);
  const [count, left] = [places.filter((place) => place.counted).length, waiting().length];
  if (!count && (left || !isRuled())) return [state.stopped ? `Stopped before ${name} was sought` : "Searching…"];
  const others = places.filter((place) => !place.counted && !place.verdict && !place.nearest && !place.removed);
  const variants = others.filter(({ group }) => group != null).length;
  const taker = under(state.ruled.taken, name);
  return [
    count ? `${counted(count, "match", "matches")} of ${name}` : `No match of ${name}`,
    small(taker && `Its places are counted as ${taker}, which explains them better.`),
    small(listed(variants && counted(variants, "variant"), others.length > variants && counted(others.length - variants, "near miss", "near misses"), left && `${counted(left, "page")} to go`)),
    failures.length > 0 && h("small", { class: "note bad" }, `${counted(failures.length, "page")} could not be searched: ${inPageWords(failures[0])}`),
    small(statusOf(page()).notes.map(inPageWords).join(" ")),
  ];
}

/** What the verdicts that stand have taught, and what that has done to other places. */
function taught(name) {
  const { gains } = under(state.ruled.taught, name) ?? {};
  if (!gains) return null;
  const changed = (way) => sought().flatMap(placesOf).filter(({ change }) => change === way).length;
  const [lost, gained] = [changed("lost"), changed("gained")];
  const effect = listed(lost && `${counted(lost, "other place")} lost`, gained && `${counted(gained, "other place")} gained`);
  const last = state.verdicts.findLast(({ place, right, alone }) => place.concept === name && !alone && right !== place.counted);
  return h("div", { class: `note ${lost ? "bad" : ""}`, key: "taught" },
    `Your verdicts taught “${name}” ${gains.join(" and ")}${effect ? `: ${effect}` : ""}. `,
    last && button("Only this one", () => confine(last, true), { title: "Keep the last verdict at its own place, and learn nothing from it" }));
}

function revision() {
  if (!state.earlier.length || waiting().length) return null;
  const count = (kind) => sought().flatMap(placesOf).filter((place) => place[kind]).length;
  return h("div", { class: "note", key: "revision" }, `Since the earlier revision: ${count("fresh")} added, ${count("removed")} removed. `,
    button("Stop comparing", () => (checkpoint(), keepPages(state.pages, []))));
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

watch(() => {
  const name = state.symbol;
  const [places, current, shown] = [name ? placesOf(name) : [], chosen(), explained()];
  $("review").ariaBusy = !isRuled() || Boolean(state.upload || state.sliding || (!state.stopped && (state.ruled.doing || state.tasks.length)));
  $("review").style.setProperty("--symbol", css(colorOfSymbol(name)));
  render($("summary"), summary(name, places));
  render($("threshold"), name && slider(name));
  drawSheet(name, places, current);
  const verdict = (label, right, title) =>
    button(label, () => judge(current, right), { title, disabled: !current || current.removed, "aria-pressed": current?.verdict?.right === right });
  render($("verdicts"), !places.length ? [] : [
    verdict("Accept", true, "Count it (A)"),
    verdict("Reject", false, "Do not count it (R)"),
    button("Next doubtful", () => selectPlace(nextDoubtful(), true), { title: "The next by its nearness to the threshold (N)" }),
  ]);
  render($("changes"), taught(name), revision());
  render($("why"), shown?.removed ? [row(quiet(`It was on ${shown.earlier}.`))] : shown ? why(shown) : []);
});
