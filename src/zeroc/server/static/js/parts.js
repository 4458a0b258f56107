// What ties a part together across the page: its number, its colour, its shape and lighting up.

import { h } from "./dom.js";
import { set, state, under } from "./state.js";
import { head } from "./tables.js";

export const css = (rgb) => `rgb(${rgb.join(" ")})`;

/** `owner` is a table or a match. */
export const indexOf = (owner, path) => Object.keys(owner.parts ?? {}).indexOf(head(path));

export function colorOf(owner, path) {
  const index = indexOf(owner, path);
  return index < 0 ? "#c8cdd6" : css(state.partColors[index % state.partColors.length]);
}

export const badge = (owner, path) =>
  h("span", { class: "badge", "--part": colorOf(owner, path), "aria-hidden": true }, indexOf(owner, path) + 1 || "↑");

/** The part of a match at a dotted path, if it has one. */
export const partAt = (match, path) => path.split(".").reduce((piece, name) => under(piece?.parts, name), match);

export const isLit = (paths) => `${state.lit?.toSorted()}` === `${paths.toSorted()}`;

/** The handlers of an element that lights up these parts. */
export function lighting(paths) {
  const [on, off] = [() => set({ lit: paths }), () => isLit(paths) && set({ lit: null })];
  return { onpointerenter: on, onfocus: on, onpointerleave: off, onblur: off };
}

const outlines = new WeakMap();

/** A part as an SVG path: its strokes, or the runs of its cells. */
export function outlineOf(part) {
  if (!outlines.has(part)) {
    const strokes = (part.paths ?? []).map((path) => `M${[path[0], ...path].map(([y, x]) => `${x + 0.5} ${y + 0.5}`).join("L")}`);
    const runs = [];
    for (const [y, x] of part.pixels ?? []) {
      const last = runs.at(-1);
      if (last?.y === y && last.x + last.length === x) last.length++;
      else runs.push({ y, x, length: 1 });
    }
    outlines.set(part, strokes.join("") + runs.map(({ y, x, length }) => `M${x} ${y}h${length}v1h${-length}z`).join(""));
  }
  return outlines.get(part);
}

const borders = new WeakMap();

/** The sides of a part's cells that face outward, as an SVG path. */
export function borderOf(part) {
  if (!borders.has(part)) {
    const cells = new Set(part.pixels.map(String));
    const side = (y, x, path) => (cells.has(`${y},${x}`) ? "" : path);
    borders.set(part, part.pixels.map(([y, x]) =>
      side(y - 1, x, `M${x} ${y}h1`) + side(y + 1, x, `M${x} ${y + 1}h1`) +
      side(y, x - 1, `M${x} ${y}v1`) + side(y, x + 1, `M${x + 1} ${y}v1`)).join(""));
  }
  return borders.get(part);
}

/** A place's surroundings, with its parts in their colours. `more(name)` adds to a part's properties. */
export function portrait(place, more = () => ({})) {
  const [top, left, bottom, right] = place.window ?? place.box;
  const [width, height] = [right - left, bottom - top];
  const parts = Object.entries(place.parts ?? {}).filter(([, part]) => outlineOf(part));
  return h("svg", { class: "portrait", viewBox: `${left} ${top} ${width} ${height}` },
    place.crop && h("image", {
      href: `data:image/png;base64,${place.crop}`, x: left, y: top, width, height,
      preserveAspectRatio: "none", class: width < 48 && "cells",
    }),
    parts.map(([name, part]) => h("path", {
      key: name, d: outlineOf(part), "--part": colorOf(place, name), "data-kind": part.paths ? "strokes" : "cells",
      "data-filled": part.filled, ...more(name),
    })));
}
