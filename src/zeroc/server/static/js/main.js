// Starts the page, and holds what belongs to no panel.

import { call } from "./api.js";
import { turnTo } from "./desk.js";
import { $, button, h, render } from "./dom.js";
import { openFiles, switchTo, tours } from "./open.js";
import "./panels/areas.js";
import "./panels/catalogue.js";
import "./panels/editor.js";
import "./panels/exports.js";
import "./panels/offers.js";
import { useTool } from "./panels/page.js";
import { openLatest } from "./panels/projects.js";
import "./panels/review.js";
import { save } from "./panels/saving.js";
import "./panels/settling.js";
import "./panels/sketch.js";
import "./panels/strip.js";
import "./panels/symbols.js";
import "./panels/text.js";
import { chosen, nextDoubtful, selectPlace } from "./places.js";
import "./reader.js";
import { notify, redo, set, state, undo, watch } from "./state.js";
import { judge } from "./verdicts.js";

const OFFLINE = "The server does not answer. Start zeroc serve again: this page then goes on, and nothing is lost.";
const HINTS = {
  select: "Choose a match to see why it matched. Accept or reject it, and the symbol learns from that.",
  box: "Drag a box round one symbol, or press Space at two corners. Leave a little room round it.",
  add: "Drag a box round one that was missed, or press Space at two corners.",
  legend: "Drag a box round the rows of a legend. Each symbol is learned under the name to its right.",
  label: "Click the label of one match, or press Space on it. Every match then reports its own.",
  area: "Drag a box round an area that should have a subtotal.",
  only: "Drag a box round the area to count.",
  omit: "Drag a box round what to leave out, such as a legend.",
  paint: "Drag to draw. The right button erases.",
};

$("undo").onclick = undo;
$("redo").onclick = redo;
$("skip").onclick = () => ($("sheet").querySelector(":scope > [tabindex='0']") ?? $("review")).focus();
$("show-help").onclick = () => $("help").showModal();

watch(() => {
  $("undo").disabled = !state.past.length;
  $("redo").disabled = !state.future.length;
  const notice = state.offline ? { line: OFFLINE, bad: true } : state.notice;
  const own = state.tool === "select" && state.example && tours.find(({ title }) => title === state.name)?.hint;
  const hint = state.pages.length ? own || HINTS[state.tool] : "Open or drop PDFs, scans, pictures, grids or a project.";
  $("notice").className = notice ? `note ${notice.bad ? "bad" : "told"}` : "";
  render($("notice"), h("p", { role: "status" }, notice?.line ?? hint),
    notice && !state.offline && button("Dismiss", () => notify("")));
});

function turn(by) {
  const { pages, source } = state;
  turnTo(pages[pages.findIndex((one) => one.source === source) + by]?.source);
}

const KEYS = {
  v: () => useTool("select"),
  b: () => useTool("box"),
  m: () => useTool("add"),
  l: () => useTool("label"),
  f: () => set({ faded: !state.faded }),
  w: () => set({ wired: !state.wired }),
  a: () => judge(chosen(), true),
  r: () => judge(chosen(), false),
  n: () => state.symbol && selectPlace(nextDoubtful(), true),
  pageup: () => turn(-1),
  pagedown: () => turn(1),
};

addEventListener("keydown", (event) => {
  if (document.querySelector("dialog[open]") || state.key === null) return;
  const [key, command] = [event.key.toLowerCase(), event.ctrlKey || event.metaKey];
  const inField = event.target.matches("input:not([type=checkbox], [type=range])");
  if (key === "escape") return set({ tool: "select", editing: null, notice: null });
  if (command && key === "s") (inField && event.target.dispatchEvent(new Event("change")), save());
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
  const routes = ["api/models", "api/concepts", "examples/index.json", "page/limits"];
  const [served, { file, concepts }, examples, limits] = await Promise.all(routes.map((route) => call(route)));
  tours.push(...examples);
  set({ models: served.models, colors: served.colors, partColors: served.part_colors, file, saved: concepts, limits });
  const key = new URLSearchParams(location.search).get("project");
  const refusal = key && (await switchTo(key).catch(({ message }) => message));
  // A model that was asked for comes first. It opens with its example, if it has one.
  const asked = served.models[0].name;
  if (!state.key) await openLatest(asked === "grid" ? tours[0] : tours.find(({ model }) => model === asked));
  if (refusal) notify(`The project in the link was not opened: ${refusal}.`, true);
  document.querySelector("main").inert = false;
} catch (error) {
  Object.assign($("notice"), { className: "note bad", textContent: `${error.message} Mend that, and reload this page.` });
}
