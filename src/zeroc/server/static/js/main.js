// Starts the page, and holds what belongs to no panel.

import { call } from "./api.js";
import { OWN, desk, sitAt, turnTo } from "./desk.js";
import { $, button, h, render } from "./dom.js";
import { restore } from "./keeping.js";
import { openFiles, openTour, tours } from "./open.js";
import "./panels/catalogue.js";
import "./panels/editor.js";
import "./panels/exports.js";
import { useTool } from "./panels/page.js";
import "./panels/review.js";
import { save } from "./panels/saving.js";
import "./panels/settling.js";
import "./panels/sketch.js";
import "./panels/strip.js";
import "./panels/symbols.js";
import "./panels/text.js";
import { chosen, judge, nextDoubtful, selectPlace } from "./places.js";
import { notify, redo, reporting, set, state, undo, watch } from "./state.js";

const OFFLINE = "The server does not answer. Start zeroc serve again: this page then goes on, and nothing is lost.";
const HINTS = {
  select: "Choose a match to see why it matched. Accept or reject it, and the symbol learns from that.",
  box: "Drag a box round one symbol, or press Space at two corners. Leave a little room round it.",
  add: "Drag a box round one that was missed, or press Space at two corners.",
  only: "Drag a box round the area to search.",
  omit: "Drag a box round what to leave out, such as a legend.",
  paint: "Drag to draw. The right button erases.",
};

$("undo").onclick = undo;
$("redo").onclick = redo;
$("show-help").onclick = () => $("help").showModal();

watch(() => {
  $("undo").disabled = !state.past.length;
  $("redo").disabled = !state.future.length;
  const tab = (title, open) => button(title, reporting(open), { key: title, "aria-pressed": title === state.title });
  render($("desks"), tab(OWN, () => sitAt(OWN)), tours.map((tour) => tab(tour.title, () => openTour(tour))));
  const notice = state.offline ? { line: OFFLINE, bad: true } : state.notice;
  const own = state.tool === "select" && tours.find(({ title }) => title === state.title)?.hint;
  const hint = desk().pages.length ? own || HINTS[state.tool] : "Open or drop PDFs, scans, pictures or grids.";
  $("notice").className = notice ? `note ${notice.bad ? "bad" : "told"}` : "";
  const offer = notice?.offer?.concepts === state.concepts && notice.offer;
  render($("notice"), h("p", { role: "status" }, notice?.line ?? hint), offer && button(offer.label, offer.take),
    notice && !state.offline && button("Dismiss", () => notify("")));
});

function turn(by) {
  const { pages, source } = desk();
  turnTo(pages[pages.findIndex((one) => one.source === source) + by]?.source);
}

const KEYS = {
  v: () => useTool("select"),
  b: () => useTool("box"),
  m: () => useTool("add"),
  a: () => judge(chosen(), true),
  r: () => judge(chosen(), false),
  n: () => desk().symbol && selectPlace(nextDoubtful(), true),
  pageup: () => turn(-1),
  pagedown: () => turn(1),
};

addEventListener("keydown", (event) => {
  if (document.querySelector("dialog[open]") || state.title === null) return;
  const [key, command] = [event.key.toLowerCase(), event.ctrlKey || event.metaKey];
  const inField = event.target.matches("input:not([type=checkbox], [type=range])");
  if (key === "escape") return set({ tool: "select", editing: null, notice: null });
  if (command && key === "s") save();
  else if (command && key === "z" && !inField) (event.shiftKey ? redo : undo)();
  else if (command && key === "y" && !inField) redo();
  else if (command || event.altKey || inField || event.target.matches("textarea, select")) return;
  else if (/^\d$/.test(key)) set({ color: Number(key) });
  else if (Object.hasOwn(KEYS, key)) KEYS[key]();
  else return;
  event.preventDefault();
});

const hasFiles = (event) => event.dataTransfer.types.includes("Files");
addEventListener("dragover", (event) => {
  if (!hasFiles(event)) return;
  event.preventDefault();
  $("drop").hidden = false;
});
addEventListener("dragleave", () => ($("drop").hidden = true));
addEventListener("drop", (event) => {
  if (!hasFiles(event)) return;
  event.preventDefault();
  $("drop").hidden = true;
  openFiles([...event.dataTransfer.files]);
});

try {
  const [served, { file, concepts }, examples] = await Promise.all(["api/models", "api/concepts", "examples/index.json"].map((route) => call(route)));
  tours.push(...examples);
  set({ models: served.models, colors: served.colors, partColors: served.part_colors, file, saved: concepts });
  await restore();
  // A model that was asked for comes first. It opens with its example, if it has one.
  const asked = served.models[0].name;
  const first = asked === "grid" ? tours[0] : tours.find(({ model }) => model === asked);
  if (state.title === null && first) await openTour(first);
  else sitAt(state.title ?? OWN);
  document.querySelector("main").inert = false;
} catch (error) {
  Object.assign($("notice"), { className: "note bad", textContent: `${error.message} Mend that, and reload this page.` });
}
