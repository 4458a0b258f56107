// Drawing places and areas over a page. The context is in the page's pixels.

import { colorOfSymbol } from "./desk.js";
import { borderOf, colorOf, css, indexOf, outlineOf, partAt } from "./parts.js";
import { middle } from "./places.js";

const MOST_TAGS = 80;

function frame(path, [top, left, bottom, right], margin = 0) {
  path.rect(left - margin, top - margin, right - left + 2 * margin, bottom - top + 2 * margin);
  return path;
}

function pen(context, zoom, path, strokeStyle, pixels, dashes = []) {
  context.setLineDash(dashes.map((dash) => dash / zoom));
  Object.assign(context, { strokeStyle, lineWidth: pixels / zoom }).stroke(path);
  context.setLineDash([]);
}

function tag(context, zoom, text, [y, x], fill, { ink = "#fff", round = false } = {}) {
  context.save();
  context.transform(1 / zoom, 0, 0, 1 / zoom, x, y);
  Object.assign(context, { font: "700 11px system-ui, sans-serif", textAlign: "center", fillStyle: fill });
  const width = round ? 16 : context.measureText(text).width + 7;
  if (!round) context.translate(width / 2 - 1, -8);
  context.beginPath();
  context.roundRect(-width / 2, -8, width, 16, round ? 8 : 3);
  context.fill();
  Object.assign(context, { fillStyle: ink }).fillText(text, 0, 4);
  context.restore();
}

function drawParts(context, zoom, place, paths, { numbered, filled }) {
  const parts = paths.map((path) => [path, partAt(place, path)]).filter(([, part]) => part?.box);
  Object.assign(context, { lineCap: "round", lineJoin: "round" });
  for (const [path, part] of parts) {
    const [outline, color] = [new Path2D(outlineOf(part)), colorOf(place, path)];
    if (part.paths) pen(context, zoom, outline, color, Math.max(filled ? 4 : 2.5, (part.width ?? 1) * zoom));
    else { // Cells keep their own colour, which may be why they match.
      const border = new Path2D(borderOf(part));
      if (filled) Object.assign(context, { fillStyle: color }).fill(outline);
      pen(context, zoom, border, "#000", 4);
      pen(context, zoom, border, filled ? "#fff" : color, 2);
    }
  }
  for (const [path, part] of numbered ? parts : []) {
    const [y, x] = middle(part.box);
    const distance = ([row, column]) => Math.hypot(row + 0.5 - y, column + 0.5 - x);
    const at = part.pixels?.reduce((best, pixel) => (distance(pixel) < distance(best) ? pixel : best));
    tag(context, zoom, indexOf(place, path) + 1, at?.map((side) => side + 0.5) ?? [y, x], colorOf(place, path), { ink: "#000", round: true });
  }
}

/** Frame the places, and take the `explained` one apart, or else the `lit` parts of all of its symbol. */
export function drawPlaces(context, { zoom, seen }, { places, chosen, explained, lit, symbol }) {
  const visible = places.filter(({ box }) => box[2] > seen[0] && box[0] < seen[2] && box[3] > seen[1] && box[1] < seen[3]);
  const margin = 2 / zoom;
  for (const [concept, some] of Map.groupBy(visible, (place) => place.concept)) {
    const color = css(colorOfSymbol(concept));
    const path = (which) => some.filter(which).reduce((all, { box }) => frame(all, box, margin), new Path2D());
    const counted = path((place) => place.counted);
    Object.assign(context, { fillStyle: color, globalAlpha: 0.16 }).fill(counted);
    context.globalAlpha = 1;
    pen(context, zoom, counted, color, 2);
    if (concept === symbol) pen(context, zoom, path((place) => !place.counted), color, 1.5, [4, 4]);
  }
  for (const { box, fresh, removed, change } of visible.filter((one) => one.fresh || one.removed || one.change)) {
    const color = fresh || change === "gained" ? "#0a7350" : "#b42318";
    pen(context, zoom, frame(new Path2D(), box, 9 / zoom), color, 2.5);
    tag(context, zoom, fresh ? "new" : removed ? "removed" : change, [box[2] + 26 / zoom, box[1] - 9 / zoom], color);
  }
  const own = visible.filter(({ concept, removed }) => concept === symbol && !removed);
  if (lit) for (const place of own.filter((one) => one.counted || one === explained)) drawParts(context, zoom, place, lit, { filled: true });
  else if (own.includes(explained)) {
    const [names, { box }] = [Object.keys(explained.parts ?? {}), explained];
    drawParts(context, zoom, explained, names, { numbered: (box[2] - box[0] + box[3] - box[1]) * zoom > 45 * names.length });
  }
  if (visible.includes(chosen)) {
    const ring = frame(new Path2D(), chosen.box, 5 / zoom);
    pen(context, zoom, ring, "#fff", 4);
    pen(context, zoom, ring, "#14161c", 2);
  }
  for (const place of own.filter((one) => (one.counted || one.verdict) && (one === chosen || own.length <= MOST_TAGS))) {
    const text = [place.number, place.label, place.verdict && (place.counted ? "✓" : "✗")].filter(Boolean).join(" ");
    const corner = [Math.max(place.box[0] - margin, seen[0] + 17 / zoom), place.box[1] - margin];
    tag(context, zoom, text, corner, place.counted ? css(colorOfSymbol(symbol)) : "#5b6375");
  }
}

/** Cover what is counted, so that a missed symbol stands out. */
export function fade(context, { zoom }, places, paper) {
  const path = places.filter(({ counted }) => counted).reduce((all, { box }) => frame(all, box, 1 / zoom), new Path2D());
  Object.assign(context, { fillStyle: paper, globalAlpha: 0.88 }).fill(path);
  context.globalAlpha = 1;
}

/** The nets of the chosen match, with a ring round each symbol on them; or else all nets. */
export function drawWires(context, { zoom }, { nets, chosen, places }) {
  const side = Math.max(3, 4 / zoom);
  nets.forEach(({ numbers, points }, at) => {
    if (chosen && !numbers.includes(chosen.number)) return;
    const color = (context.fillStyle = `hsl(${(25 + at * 137) % 360} 95% 45%)`);
    for (const [y, x] of points) context.fillRect(x - side / 2, y - side / 2, side, side);
    for (const { box } of places.filter(({ number }) => chosen && numbers.includes(number))) pen(context, zoom, frame(new Path2D(), box, 8 / zoom), color, 3);
  });
}

/** The boxes that are yet to be learned from. */
export function drawLessons(context, { zoom }, examples) {
  for (const { box } of examples) pen(context, zoom, frame(new Path2D(), box), "#3147c9", 2, [6, 3]);
}

/** Shade what is not counted, and name each area. */
export function drawAreas(context, { zoom }, areas, shape) {
  const kept = areas.filter(({ keep }) => keep);
  context.fillStyle = "#66708566";
  context.save();
  for (const { box } of kept) context.clip(frame(frame(new Path2D(), [0, 0, ...shape]), box), "evenodd");
  if (kept.length) context.fillRect(0, 0, shape[1], shape[0]);
  context.restore();
  areas.forEach(({ box, keep, name }, at) => {
    if (keep === false) context.fill(frame(new Path2D(), box));
    pen(context, zoom, frame(new Path2D(), box), "#5b6375", 1.5, [8, 4]);
    tag(context, zoom, `${at + 1}. ${name ?? ""}`.trim(), [box[0] + 17 / zoom, box[1] + 2 / zoom], "#5b6375");
  });
}
