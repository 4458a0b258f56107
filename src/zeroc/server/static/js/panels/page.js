// The page in the middle, with its tools.

import { freshName } from "../concepts.js";
import { addTask, change, changePage, desk, model, page, reference } from "../desk.js";
import { $, button, check, field, h, render, select } from "../dom.js";
import { drawAreas, drawPlaces } from "../marks.js";
import { reread } from "../open.js";
import { PALETTE, drawPage, lookOf, painted } from "../pictures.js";
import { addMissed, areasOf, chosen, holds, placesOf, placesOn, selectPlace } from "../places.js";
import { checkpoint, notify, reporting, set, state, watch } from "../state.js";
import { Viewer } from "../viewer.js";

const look = () => page() && lookOf(page());
const tool = () => (state.tool === "paint" && !look()?.rows) || (state.tool === "add" && !desk().symbol) ? "select" : state.tool;
let marks = null; // Worked out once for each change, and not for each frame.
let fresh = false; // Whether the next change of a cell starts a step of undo.

export const viewer = new Viewer($("board"), {
  shape: () => look()?.shape,
  cells: () => model().input === "grid",
  mode: () => ({ select: "pan", paint: "stroke" })[tool()] ?? "box",
  describe: (y, x) => PALETTE[look().rows?.[y][x]]?.[0],
  draw(context, view) {
    const numbers = () => new Map(placesOf(desk().symbol).map((place, at) => [place, at + 1]));
    marks ??= { places: placesOn(page()), chosen: chosen(), lit: state.lit, symbol: desk().symbol, numbers: numbers() };
    drawPage(context, page(), view);
    drawAreas(context, view, areasOf(page()), look().shape);
    drawPlaces(context, view, tool() === "paint" ? { ...marks, chosen: null } : marks);
  },
  onPoint(point) {
    const size = ({ box }) => (box[2] - box[0]) * (box[3] - box[1]);
    const shown = placesOn(page()).filter((place) => place.counted || place.concept === desk().symbol);
    selectPlace(shown.filter(({ box }) => holds(box, point)).sort((a, b) => size(a) - size(b))[0]);
  },
  onBox(box, shift) {
    const used = shift ? "box" : tool();
    set({ tool: "select", notice: null });
    if (used === "add") return addMissed(box);
    checkpoint();
    const example = { page: reference(page()), box };
    if (used === "box") addTask({ kind: "learn", name: freshName("symbol"), lesson: { example, oriented: false } });
    else changePage({ areas: [...(page().areas ?? []), { box, keep: used === "only", model: page().model }] });
  },
  onStroke(from, to, stroke) {
    const image = painted(look().rows, from, to, stroke.erase ? 0 : state.color);
    fresh ||= stroke.fresh;
    if (image === look().rows) return;
    if (fresh) checkpoint();
    fresh = false;
    changePage({ image });
  },
});

export function useTool(name) {
  if (name === "add" && !desk().symbol) return notify("Choose the symbol that was missed first.");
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

/** A refused change leaves the control as the state has it. */
const rereading = (key) => async (value, control) => {
  await reporting(reread)({ [key]: value || undefined });
  control.value = page()?.[key] ?? "";
};

function areaButtons() {
  const { name, areas } = page();
  const others = desk().pages.filter((one) => one.name === name && one.areas !== areas);
  return areasOf(page()).length > 0 && [
    others.length > 0 && button("Same areas on all its pages", () => (checkpoint(), changePage({ areas }, (one) => one.name === name))),
    button("Clear areas", () => (checkpoint(), changePage({ areas: [] }))),
  ];
}

const labelled = (words, control) => h("label", { class: "field", key: words }, words, control);
let [shown, visited] = [null, null];

watch(() => viewer.cancel(), ["tool"]);
watch(() => {
  const one = page();
  marks = null;
  const identity = `${state.title} ${one?.source} ${one?.model}`;
  if (shown !== identity) viewer.fit();
  shown = identity;
  if (state.selected?.visit && state.selected !== visited && state.selected.source === one?.source && look()?.shape) {
    viewer.visit((visited = state.selected).box);
  }
  viewer.redraw();
  render($("board-note"), !one ? "Drop files here" : look()?.error ?? (look() ? "" : "Loading…"));
  render($("tools"),
    toolButton("Move", "select", { title: "Drag to move, click to choose (V)" }),
    toolButton("Add missed", "add", { title: "Box one that was missed (M)", disabled: !one || !desk().symbol }),
    toolButton("Only here", "only", { title: "Search only within a box" }),
    toolButton("Leave out", "omit", { title: "Do not search within a box" }),
    look()?.rows && toolButton("Draw", "paint"),
    h("span", { class: "gap" }),
    button("−", () => viewer.zoomBy(1 / 1.5), { "aria-label": "Zoom out" }),
    button("+", () => viewer.zoomBy(1.5), { "aria-label": "Zoom in" }),
    button("Fit", () => viewer.fit()));
  render($("settings"), !one ? [] : [
    labelled("Model", select("Model", state.models.map(({ name }) => name), one.model, rereading("model"))),
    model().solvers.length > 1 && labelled("Solver", select("Solver", model().solvers, desk().solver, (solver) => change({ solver }))),
    model().input === "grid" && !one.image &&
      labelled("Background", field("Background", one.background, rereading("background"), { placeholder: "auto", size: 6, title: "A number, a colour's name, or #rrggbb" })),
    look()?.rows && check("Numbers", state.numbers, (numbers) => set({ numbers })),
    tool() === "paint" && palette((color) => set({ color })),
    ...(areaButtons() || []),
  ]);
});
