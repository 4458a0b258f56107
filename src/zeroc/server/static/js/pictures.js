// A picture is { source, kind, image, width, height, canvas, identity }. `image` is what the API
// takes: rows of colour numbers, which can be drawn on, or a file. Drawing keeps the `identity`.

import { make } from "./dom.js";

export const PALETTE = [
  ["background", "#000000"], ["blue", "#0074d9"], ["red", "#ff4136"], ["green", "#2ecc40"],
  ["yellow", "#ffdc00"], ["gray", "#aaaaaa"], ["magenta", "#f012be"], ["orange", "#ff851b"],
  ["azure", "#7fdbff"], ["maroon", "#870c25"],
];

export const paintOf = (number) => PALETTE[number]?.[1] ?? `hsl(${(number * 137) % 360} 70% 60%)`;
export const digitOn = (number) => ([0, 1, 9].includes(number) ? "#fff" : "#000");
export const isEditable = (picture) => Array.isArray(picture.image);

export function fromRows(image, source, identity = Symbol()) {
  const [height, width] = [image.length, image[0].length];
  const canvas = make("canvas", { width, height });
  const context = canvas.getContext("2d");
  context.fillRect(0, 0, width, height);
  image.forEach((row, y) => row.forEach((number, x) => {
    if (!number) return;
    context.fillStyle = paintOf(number);
    context.fillRect(x, y, 1, 1);
  }));
  return { source, kind: "grid", image, width, height, canvas, identity };
}

const rowsOf = (height, width, number) =>
  Array.from({ length: height }, (_, y) => Array.from({ length: width }, (_, x) => number(y, x)));

export const blank = (side) => fromRows(rowsOf(side, side, () => 0), "drawing");

/** One of the pictures that /api/read found in a file. Exports go back to that `original`. */
export async function fromAnswer({ source, image }, kind, content) {
  const original = { name: source, content };
  if (Array.isArray(image)) return { ...fromRows(image, source), original };
  const element = make("img", { src: `data:image/png;base64,${image.content}` });
  await element.decode();
  const { naturalWidth: width, naturalHeight: height } = element;
  const canvas = make("canvas", { width, height });
  canvas.getContext("2d").drawImage(element, 0, 0);
  return { source, kind, image, width, height, canvas, identity: Symbol(), original };
}

export function painted(picture, cells, number) {
  if (cells.every(([y, x]) => picture.image[y][x] === number)) return picture;
  const rows = picture.image.map((row) => [...row]);
  for (const [y, x] of cells) rows[y][x] = number;
  return fromRows(rows, picture.source, picture.identity);
}

/** The cells in a box, in the middle of a square grid with room to draw around them. */
export function cutOut({ image, source }, [top, left, bottom, right]) {
  const side = Math.max(9, bottom - top + 2, right - left + 2);
  const [down, across] = [(top + bottom - side) >> 1, (left + right - side) >> 1];
  const within = (y, x) => (y >= top && y < bottom && x >= left && x < right ? image[y][x] : 0);
  return fromRows(rowsOf(side, side, (y, x) => within(y + down, x + across)), source);
}

/** A picture of nothing but the objects that a match lies on. */
export function isolated(picture, match) {
  return isEditable(picture) ? isolatedCells(picture, match) : isolatedPixels(picture, match);
}

function isolatedCells(picture, match) {
  const { image, width, height } = picture;
  const cells = image.flat();
  const kept = grown(picture, match, (from, to) => cells[from] === cells[to]);
  const rows = rowsOf(height, width, (y, x) => (kept.has(y * width + x) ? image[y][x] : 0));
  const box = [...kept].reduce(([top, left, bottom, right], at) => {
    const [y, x] = [Math.floor(at / width), at % width];
    return [Math.min(top, y), Math.min(left, x), Math.max(bottom, y + 1), Math.max(right, x + 1)];
  }, match.box);
  return cutOut({ ...picture, image: rows }, box);
}

function isolatedPixels(picture, match) {
  const { width, height } = picture;
  const original = thumbnail(picture).getContext("2d").getImageData(0, 0, width, height);
  const channels = [0, 1, 2, 3];
  const behind = channels.map(
    (channel) => original.data.filter((_, at) => at % 4 === channel).sort()[(width * height) >> 1],
  );
  const stands = (at) => channels.some((c) => Math.abs(original.data[4 * at + c] - behind[c]) > 40);
  const kept = grown(picture, match, (_, to) => !match.whole && stands(to));
  const pixels = new ImageData(width, height);
  for (let at = 0; at < width * height; at++) {
    pixels.data.set(kept.has(at) ? original.data.subarray(4 * at, 4 * at + 4) : behind, 4 * at);
  }
  const canvas = make("canvas", { width, height });
  canvas.getContext("2d").putImageData(pixels, 0, 0);
  const image = { name: "match.png", content: canvas.toDataURL().split(",")[1] };
  return { ...picture, image, canvas, identity: Symbol(), original: undefined };
}

/** The indices of a match's pixels, and of all that chains of `joins` lead to. */
function grown({ width, height }, match, joins) {
  const kept = new Set(match.pixels.map(([y, x]) => y * width + x));
  for (const at of kept) {
    const sideways = [at % width ? at - 1 : -1, (at + 1) % width ? at + 1 : -1];
    for (const next of [at - width, at + width, ...sideways]) {
      if (next >= 0 && next < width * height && joins(at, next)) kept.add(next);
    }
  }
  return kept;
}

export function thumbnail({ canvas, width, height }) {
  const copy = make("canvas", { width, height });
  copy.getContext("2d").drawImage(canvas, 0, 0);
  return copy;
}
