// Sketching an example: with a pen for a drawing, and in cells for the other models.

import { freshName, isTaken } from "../concepts.js";
import { addTask, model } from "../desk.js";
import { $, render } from "../dom.js";
import { blank, drawGrid, painted } from "../pictures.js";
import { checkpoint, set, state, watch } from "../state.js";
import { Viewer } from "../viewer.js";
import { palette } from "./page.js";

const [CELLS, PIXELS, PEN] = [11, 200, 3];
let sketch = { rows: blank(CELLS), lines: [] };
let earlier = [];

const withPen = () => model().input === "drawing";

function drawLines(context) {
  Object.assign(context, { fillStyle: "#fff" }).fillRect(0, 0, PIXELS, PIXELS);
  Object.assign(context, { strokeStyle: "#000", lineWidth: PEN, lineCap: "round" });
  context.stroke(new Path2D(sketch.lines.map(([from, to]) => `M${from.toReversed()}L${to.toReversed()}`).join("")));
}

function redo(next) {
  sketch = next;
  $("sketch-learn").disabled = withPen() ? !sketch.lines.length : !sketch.rows.flat().some(Boolean);
  pad.redraw();
}

const pad = new Viewer($("pad"), {
  fixed: true,
  shape: () => (withPen() ? [PIXELS, PIXELS] : [CELLS, CELLS]),
  cells: () => !withPen(),
  mode: () => "stroke",
  draw: (context, { zoom }) => (withPen() ? drawLines(context) : drawGrid(context, sketch.rows, zoom)),
  onStroke(from, to, { erase, fresh }) {
    if (fresh) earlier.push(sketch);
    const far = ([[y, x]]) => Math.hypot(y - to[0], x - to[1]) > 3 * PEN;
    if (withPen()) redo({ ...sketch, lines: erase ? sketch.lines.filter(far) : [...sketch.lines, [from, to]] });
    else redo({ ...sketch, rows: painted(sketch.rows, from, to, erase ? 0 : state.color) });
  },
});

export function openSketch() {
  $("sketch-name").value = freshName("symbol");
  $("sketch-name").setCustomValidity("");
  $("sketch-oriented").checked = false;
  $("sketch").showModal();
  pad.fit();
  earlier = [];
  redo({ rows: blank(CELLS), lines: [] });
}

function asImage() {
  if (!withPen()) return sketch.rows;
  const canvas = Object.assign(document.createElement("canvas"), { width: PIXELS, height: PIXELS });
  drawLines(canvas.getContext("2d"));
  return { name: "sketch.png", content: canvas.toDataURL().split(",")[1] };
}

$("sketch-clear").onclick = () => (earlier.push(sketch), redo({ rows: blank(CELLS), lines: [] }));
$("sketch-undo").onclick = () => redo(earlier.pop() ?? sketch);
$("sketch-close").onclick = () => $("sketch").close();
$("sketch-name").oninput = ({ target }) =>
  target.setCustomValidity(!/^[^,]*[^,\s][^,]*$/.test(target.value) ? "A name is a word or two, without a comma."
    : isTaken(target.value.trim()) ? "There is a concept of this name already." : "");
$("pad").addEventListener("keydown", ({ key }) => /^\d$/.test(key) && set({ color: Number(key) }));

$("sketch").querySelector("form").onsubmit = () => {
  const foreign = model().input === "rgb";
  const page = { model: foreign ? "grid" : model().name, source: "sketch", image: asImage() };
  const lesson = { example: { page }, oriented: $("sketch-oriented").checked, forModel: foreign ? model().name : null };
  checkpoint();
  addTask({ name: $("sketch-name").value.trim(), lesson });
  set({ tool: "select" });
};

watch(() => render($("sketch-colors"), !withPen() && palette((color) => set({ color }))));
