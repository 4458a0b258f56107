// Starts the page, and holds what belongs to no panel.

import { call } from "./api.js";
import { palette } from "./board.js";
import { $, make, notify, reporting } from "./dom.js";
import { chooseModel, loadTours, openFile, openTour, tours } from "./open.js";
import "./panels/concept.js";
import "./panels/find.js";
import "./panels/graph.js";
import "./panels/inspector.js";
import "./panels/saving.js";
import "./panels/settling.js";
import "./panels/teach.js";
import "./panels/why.js";
import { redo, set, state, undo, watch } from "./state.js";

const HINT = "Point at a part or a relation to light up its pixels. Draw or type, and the matches follow.";

document.querySelectorAll(".palette").forEach(palette);
$("undo").onclick = undo;
$("redo").onclick = redo;
$("show-help").onclick = () => $("help").showModal();
$("notice").lastChild.onclick = () => notify("");

watch(["past", "future"], () => {
  $("undo").disabled = !state.past.length;
  $("redo").disabled = !state.future.length;
});

watch(["tour", "picking"], () => {
  $("hint").textContent = state.picking
    ? "Drag a box around the example in the picture, or press Space at two corners. Esc cancels."
    : state.tour?.hint || HINT;
  tours.forEach((tour, at) => ($("examples").children[at].ariaPressed = tour === state.tour));
});

addEventListener("keydown", (event) => {
  const typing = event.target.matches("textarea, input:not([type])");
  const key = event.ctrlKey || event.metaKey ? event.key.toLowerCase() : null;
  if (event.key === "Escape") {
    set({ picking: false, editing: null });
    return notify("");
  }
  if (key === "s") $("save").click();
  else if (key === "z" && !typing) (event.shiftKey ? redo : undo)();
  else if (key === "y" && !typing) redo();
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
  reporting(openFile)(event.dataTransfer.files[0]);
});

reporting(async () => {
  const [served, { file, concepts }] = await Promise.all([call("models"), call("concepts")]);
  const models = served.models.filter((model) => model.input !== "drawing"); // Only the API has it.
  Object.assign(state, { models, file, saved: concepts }); // Nothing is shown before a picture is.
  await loadTours();
  const buttons = tours.map((tour) => make("button", { onclick: reporting(() => openTour(tour)) }, tour.title));
  $("examples").append(...buttons);
  // Open on the model that was asked for, with the first example that suits it.
  const [first] = models;
  const own = tours.find((tour) => tour.model === first.name);
  await openTour(own ?? tours[0]);
  document.querySelector("main").inert = false;
  if (!own) await chooseModel(first);
})();
