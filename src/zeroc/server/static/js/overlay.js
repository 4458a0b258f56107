// Drawing matches over a picture. Coordinates are CSS pixels; `zoom` is the size of a cell.

import { make } from "./dom.js";
import { colorOf, indexOf, partAt } from "./parts.js";

const shapes = new WeakMap();

/** The area and the border of a match or part, as paths in cell units. */
function shapeOf(piece) {
  if (!shapes.has(piece)) {
    const at = (y, x) => y * 65536 + x;
    const has = new Set(piece.pixels.map(([y, x]) => at(y, x)));
    const [area, border] = [new Path2D(), new Path2D()];
    const side = (x0, y0, x1, y1) => (border.moveTo(x0, y0), border.lineTo(x1, y1));
    let start = 0;
    for (const [y, x] of piece.pixels) {
      if (!has.has(at(y - 1, x))) side(x, y, x + 1, y);
      if (!has.has(at(y + 1, x))) side(x, y + 1, x + 1, y + 1);
      if (!has.has(at(y, x - 1))) side((start = x), y, x, y + 1);
      if (has.has(at(y, x + 1))) continue;
      side(x + 1, y, x + 1, y + 1);
      area.rect(start, y, x + 1 - start, 1);
    }
    shapes.set(piece, { area, border });
  }
  return shapes.get(piece);
}

function pathOf(pieces, which, zoom) {
  const path = new Path2D();
  for (const piece of pieces) path.addPath(shapeOf(piece)[which], new DOMMatrix().scale(zoom));
  return path;
}

/** Stripes whose direction tells neighbouring parts apart. */
const STRIPES = Array.from({ length: 8 }, (_, index) => {
  const tile = make("canvas", { width: 6, height: 6 });
  const pen = tile.getContext("2d");
  pen.fillStyle = "#0005";
  pen.fillRect(0, 0, index < 4 ? 6 : 3, 2);
  const pattern = pen.createPattern(tile, "repeat");
  pattern.setTransform(new DOMMatrix().rotate([45, -45, 0, 90][index % 4]));
  return pattern;
});

function outline(context, path, color, width) {
  context.lineCap = "square";
  for (const [style, extra] of [["#000", 2], [color, 0]]) {
    Object.assign(context, { strokeStyle: style, lineWidth: width + extra });
    context.stroke(path);
  }
}

/** A label centred on a point, but within the picture. */
function tag(context, view, text, [x, y], { fill, ink = "#000", round = false }) {
  Object.assign(context, { font: "700 11px system-ui, sans-serif", textAlign: "center" });
  const [width, height] = [round ? 16 : context.measureText(text).width + 8, 16];
  x = Math.min(Math.max(x, width / 2), view.width - width / 2);
  y = Math.min(Math.max(y, height / 2), view.height - height / 2);
  context.beginPath();
  context.roundRect(x - width / 2, y - height / 2, width, height, round ? 8 : 3);
  Object.assign(context, { fillStyle: fill, strokeStyle: ink, lineWidth: 1 });
  context.fill();
  context.stroke();
  context.fillStyle = ink;
  context.fillText(text, x, y + 4);
}

/** Near the middle of a part, on a pixel that no other part has. */
function middle(part, others, zoom) {
  const [top, left, bottom, right] = part.box;
  const covers = ({ box }, y, x) => y >= box[0] && y < box[2] && x >= box[1] && x < box[3];
  const smaller = others.filter((other) => other !== part && other.pixels.length < 100);
  const cost = ([y, x]) =>
    Math.hypot(y + 0.5 - (top + bottom) / 2, x + 0.5 - (left + right) / 2) +
    (smaller.some((other) => covers(other, y, x)) ? 1.2 : 0);
  const [y, x] = part.pixels.reduce((best, pixel) => (cost(pixel) < cost(best) ? pixel : best));
  return [(x + 0.5) * zoom, (y + 0.5) * zoom];
}

/** Darken all but some pieces. */
function spotlight(context, view, pieces, strength) {
  context.fillStyle = `rgb(0 0 0 / ${strength})`;
  context.fillRect(0, 0, view.width, view.height);
  context.save();
  context.clip(pathOf(pieces, "area", view.zoom));
  view.drawPicture();
  context.restore();
}

const partsOf = (match, paths) =>
  paths.map((path) => [path, partAt(match, path)]).filter(([, part]) => part?.box);

function drawParts(context, view, parts, { filled, tagged }) {
  for (const [path, part] of parts) {
    const area = pathOf([part], "area", view.zoom);
    for (const style of [filled ? colorOf(path) : "#0000", STRIPES.at(indexOf(path) % 8)]) {
      context.fillStyle = style;
      context.fill(area);
    }
  }
  for (const [, part] of parts) outline(context, pathOf([part], "border", view.zoom), "#fff", 1);
  for (const [path, part] of tagged ? parts : []) {
    const place = middle(part, parts.map(([, other]) => other), view.zoom);
    tag(context, view, `${indexOf(path) + 1}`, place, { fill: colorOf(path), round: true });
  }
}

/** Outline all `matches` and take the `chosen` one apart, or show only the `lit` parts of each. */
export function drawMatches(context, view, { matches = [], chosen, lit, numbered }) {
  const all = matches.length ? matches : [chosen].filter(Boolean);
  if (!all.length) return;
  if (lit) {
    spotlight(context, view, [], 0.65);
    for (const match of all) {
      drawParts(context, view, partsOf(match, lit), { filled: true, tagged: all.length < 30 });
    }
    return;
  }
  spotlight(context, view, all, view.zoom > 3 ? 0.45 : 0.15);
  outline(context, pathOf(matches, "border", view.zoom), "#fff", 1.5);
  const failed = chosen?.broken;
  if (chosen) drawParts(context, view, partsOf(chosen, Object.keys(chosen.parts)), { tagged: true });
  for (const [index, match] of numbered ? all.entries() : []) {
    if (all.length > 40 && match !== chosen) continue;
    const [y, x] = match.pixels[0].map((at) => at * view.zoom);
    const colors = match === chosen ? { fill: "#fff" } : { fill: "#14161c", ink: "#fff" };
    const text = failed ? "✗ nearest" : `#${index + 1}`;
    tag(context, view, text, [x + 8, y - 10], failed ? { fill: "#b42318", ink: "#fff" } : colors);
  }
}

/** A dashed frame around top, left, bottom and right. */
export function drawBox(context, { zoom }, [top, left, bottom, right]) {
  const path = new Path2D();
  path.rect(left * zoom, top * zoom, (right - left) * zoom, (bottom - top) * zoom);
  context.setLineDash([4, 6]);
  outline(context, path, "#fff", 2);
  context.setLineDash([]);
}
