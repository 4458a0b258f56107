// Panel 4: the matches, the terms of one of them, and exports.

import { request } from "../api.js";
import { $, counted, download, make, refill, reporting } from "../dom.js";
import { badge, lighting } from "../parts.js";
import { explained, faultOfConcept, found, question } from "../solve.js";
import { set, state, watch } from "../state.js";
import { termsOf } from "../terms.js";
import { refine } from "./teach.js";

const signed = (energy) => `${energy < 0 ? "−" : "+"}${Math.abs(energy).toFixed(2)}`;

function summary({ error, matches, nearest, total, concept }) {
  if (faultOfConcept()) return ["The definition has a fault; see below its text."];
  if (error) return [error];
  const small = (line) => make("small", {}, line);
  if (total) {
    const cut = total > matches.length ? [small(`The best ${matches.length} are shown.`)] : [];
    return [`${counted(total, "match", "matches")} of ${concept}`, ...cut];
  }
  const why = nearest
    ? `In the nearest, ${nearest.broken?.slice(0, 3).join("; ") ?? "it is not a whole object"}.`
    : "None of its parts is in the picture.";
  return [`No match of ${concept}`, small(why)];
}

const fails = ({ energy, harmless }) => energy > 0 && !harmless;

function termRow({ text, words, paths, energy, harmless }) {
  const [first, second] = paths.map((path) => make("span", {}, badge(path), path));
  const broken = fails({ energy, harmless });
  const verdict = make("span", { className: "verdict", role: "img", "aria-label": broken ? "fails" : "holds" },
    broken ? "✗" : harmless ? "" : "✓");
  const row = make("tr", { tabIndex: 0, className: broken ? "broken" : "", "data-key": text },
    make("td", {}, first, ` ${words} `, second),
    make("td", {}, signed(energy), verdict));
  return paths.length ? lighting(row, paths) : row;
}

function termTable(match) {
  const pair = (tag, ...cells) => make("tr", {}, ...cells.map((cell) => make(tag, {}, cell)));
  const title = match.broken ? "Terms of the nearest" : `Terms of #${state.selected + 1}`;
  return make("table", {},
    make("thead", {}, pair("th", title, "Energy")),
    make("tbody", {}, ...termsOf(match).sort((a, b) => fails(b) - fails(a)).map(termRow)),
    make("tfoot", {}, pair("td", "Sum (lower is better)", signed(match.energy))));
}

watch(["found", "selected", "picture", "definitions", "model"], () => {
  const answer = found();
  const matches = answer?.matches ?? [];
  const lines = answer ? summary(answer) : ["Searching…"];
  const heard = lines.map((line) => line.textContent ?? line).join("");
  if ($("summary").textContent !== heard) $("summary").replaceChildren(...lines);
  $("summary").className = answer?.error ? "note bad" : "";
  refill($("matches"), matches.map(({ energy }, selected) =>
    make("button", {
      "data-key": selected,
      "aria-pressed": selected === state.selected,
      tabIndex: selected === state.selected ? 0 : -1,
      onclick: () => set({ selected }),
    }, make("b", {}, `#${selected + 1}`), " ", signed(energy))));
  refill($("terms"), explained() ? [termTable(explained())] : []);
  $("wrong").hidden = !matches.length;
  $("wrong").textContent = `#${state.selected + 1} is wrong: learn from it`;
  for (const button of $("exports").querySelectorAll("button")) button.disabled = !answer?.matches;
});

$("matches").onkeydown = (event) => {
  const step = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
  const next = $("matches").children[state.selected + step];
  if (!next) return;
  event.preventDefault();
  next.focus();
  next.click();
};

$("wrong").onclick = reporting(() => refine(explained(), found().matches.find((one) => one !== explained())));

$("exports").onclick = reporting(async ({ target }) => {
  const { format } = target.dataset;
  if (!format) return;
  const body = { ...question(), image: state.picture.original ?? state.picture.image };
  const response = await (format === "json" ? request("api/detect", body) : request("api/export", { ...body, format }));
  download(`${body.concept}.${format === "coco" ? "coco.json" : format}`, await response.blob());
});
