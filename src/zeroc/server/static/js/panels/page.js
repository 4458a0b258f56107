// The page in the middle, with its tools.

import { freshName, named } from "../concepts.js";
import { addArea, addTask, areasOf, changePages, model, page, reference } from "../desk.js";
import { $, button, check, field, h, render, select } from "../dom.js";
import { drawAreas, drawLessons, drawPlaces, drawWires, fade } from "../marks.js";
import { reread } from "../open.js";
import { PALETTE, drawPage, lookOf, painted } from "../pictures.js";
import { apart, chosen, explained, middle, placesOn, selectPlace } from "../places.js";
import { checkpoint, notify, reporting, set, state, under, watch } from "../state.js";
import { addMissed } from "../verdicts.js";
import { Viewer } from "../viewer.js";
import { nets } from "../wires.js";

const REACH = 20; // A click chooses a mark within so many pixels of the screen, which takes in its number.
const OF_SYMBOL = ["add", "label"];
const look = () => page() && lookOf(page());
const tool = () => (state.tool === "paint" && !look()?.rows) || (OF_SYMBOL.includes(state.tool) && !state.symbol) ? "select" : state.tool;
let marks = null; // Worked out once for each change, and not for each frame.
let fresh = false; // Whether the next change of a cell starts a step of undo.

function nearest(places, point) {
  const size = ({ box }) => (box[2] - box[0]) * (box[3] - box[1]);
  return places.toSorted((a, b) => apart(a.box, point) - apart(b.box, point) || size(a) - size(b))[0];
}

/** The symbol is learned anew, from the match whose label was clicked. */
function pickLabel(point) {
  const [name, lesson] = [state.symbol, under(state.lessons, state.symbol)];
  const place = nearest(placesOn(page()).filter(({ concept, counted, example }) => concept === name && counted && example), point);
  if (!place) return notify("Click the label of a match of a symbol that was boxed.", true);
  const isOwn = lesson?.example.page.source === place.source && lesson.example.page.document === page().document && !apart(lesson.example.box, middle(place.box));
  const example = isOwn ? lesson.example : { page: reference(page()), box: place.example };
  checkpoint();
  addTask({ name, lesson: { oriented: false, ...lesson, example }, labelAt: point, anew: named(state.concepts, name)?.source !== lesson?.source });
  set({ tool: "select" });
}

export const viewer = new Viewer($("board"), {
  shape: () => look()?.shape,
  cells: () => model().input === "grid",
  mode: () => ({ select: "pan", label: "pan", paint: "stroke" })[tool()] ?? "box",
  describe: (y, x) => PALETTE[look().rows?.[y][x]]?.[0],
  draw(context, view) {
    marks ??= { places: placesOn(page()), chosen: chosen(), explained: explained(), lit: state.lit, symbol: state.symbol, nets: nets() };
    drawPage(context, page(), view);
    drawAreas(context, view, areasOf(page()), look().shape);
    drawLessons(context, view, state.tasks.map(({ legend, lesson }) => legend ?? lesson.example).filter((one) => one.box && one.page.source === state.source));
    if (state.faded) return fade(context, view, marks.places, model().input === "drawing" ? "#fff" : "#000");
    drawWires(context, view, marks);
    drawPlaces(context, view, tool() === "paint" ? { ...marks, chosen: null, explained: null } : marks);
  },
  onPoint(point, zoom) {
    if (tool() === "label") return pickLabel(point);
    const place = nearest(placesOn(page()).filter(({ counted, concept }) => counted || concept === state.symbol), point);
    if (place && apart(place.box, point) * zoom <= REACH) selectPlace(place);
    else set({ selected: null });
  },
  onBox(box, shift) {
    const [used, example] = [shift ? "box" : tool(), { page: reference(page()), box }];
    set({ tool: "select", notice: null });
    if (used === "add") return addMissed(box);
    checkpoint();
    if (used === "box") addTask({ name: freshName("symbol"), lesson: { example, oriented: false } });
    else if (used === "legend") addTask({ name: freshName("legend"), legend: example });
    else if (used === "area") addArea({ box, name: `area ${new Set(state.pages.flatMap(areasOf).map(({ name }) => name).filter(Boolean)).size + 1}` });
    else addArea({ box, keep: used === "only" });
  },
  onStroke(from, to, stroke) {
    const image = painted(look().rows, from, to, stroke.erase ? 0 : state.color);
    fresh ||= stroke.fresh;
    if (image === look().rows) return;
    if (fresh) checkpoint();
    fresh = false;
    changePages(() => ({ image }));
  },
});

export function useTool(name) {
  if (OF_SYMBOL.includes(name) && !state.symbol) return notify("Choose a symbol first.");
  set({ tool: name, notice: null });
  if (name !== "select") viewer.canvas.focus();
}

export const palette = (choose) => h("div", { class: "palette", role: "group", "aria-label": "Colour" },
  PALETTE.map(([name, paint], color) => button(`${color}`, () => choose(color), {
    "aria-label": `${color}: ${color ? name : "eraser"}`, "aria-pressed": color === state.color,
    "--paint": paint, "--digit": [0, 1, 9].includes(color) ? "#fff" : "#000",
  })));

export const toolButton = (label, name, props = {}) =>
  button(label, () => useTool(name), { "aria-pressed": tool() === name, disabled: !page(), ...props });

const rereading = (key) => (value) => reporting(reread)({ [key]: value || undefined });
const setBackground = async (value, input) => (await rereading("background")(value)) === false && (input.value = page()?.background ?? "");

const labelled = (words, control) => h("label", { class: "field", key: words }, words, control);
let [shown, visited] = [null, null];

watch(() => viewer.cancel(), ["tool"]);
watch(() => {
  const [one, isDrawing] = [page(), model().input === "drawing"];
  marks = null;
  const identity = `${state.key} ${one?.source} ${one?.model}`;
  if (shown !== identity) viewer.fit();
  shown = identity;
  if (state.selected?.visit && state.selected !== visited && state.selected.source === one?.source && look()?.shape) {
    viewer.visit((visited = state.selected).box);
  }
  viewer.redraw();
  render($("board-note"), !one ? "Drop files here" : look()?.error ?? (look() ? "" : "Loading…"));
  render($("tools"),
    toolButton("Move", "select", { title: "Drag to move, click to choose (V)" }),
    toolButton("Add missed", "add", { title: "Box one that was missed (M)", disabled: !one || !state.symbol }),
    isDrawing && toolButton("Label", "label", { title: "Click the label of one match, and all report theirs (L)", disabled: !one || !state.symbol }),
    toolButton("Area", "area", { title: "Give a box a subtotal" }),
    toolButton("Only here", "only", { title: "Count only within a box" }),
    toolButton("Leave out", "omit", { title: "Do not count within a box" }),
    look()?.rows && toolButton("Draw", "paint"),
    h("span", { class: "gap" }),
    button("−", () => viewer.zoomBy(1 / 1.5), { "aria-label": "Zoom out" }),
    button("+", () => viewer.zoomBy(1.5), { "aria-label": "Zoom in" }),
    button("Fit", () => viewer.fit()));
  render($("settings"), !one ? [] : [
    labelled("Model", select("Model", state.models.map(({ name }) => name), one.model, rereading("model"))),
    model().solvers.length > 1 && labelled("Solver", select("Solver", model().solvers, state.solver, (solver) => set({ solver }))),
    model().input === "grid" && labelled("Background", field("Background", one.background, setBackground,
      { placeholder: "auto", size: 6, disabled: Boolean(one.image), title: "A number, a colour's name, or #rrggbb" })),
    look()?.rows && check("Numbers", state.numbers, (numbers) => set({ numbers })),
    check("Fade what is counted", state.faded, (faded) => set({ faded })),
    isDrawing && check("Light up wires", state.wired, (wired) => set({ wired })),
    tool() === "paint" && palette((color) => set({ color })),
  ]);
});
