// What pages and symbols look like. Sizes, thumbnails and tiles are fetched when they are first wanted.

import { call, request } from "./api.js";
import { needed, users } from "./concepts.js";
import { model, reference } from "./desk.js";
import { set, state, watch } from "./state.js";
import { namesIn } from "./tables.js";

export const PALETTE = [
  ["background", "#000000"], ["blue", "#0074d9"], ["red", "#ff4136"], ["green", "#2ecc40"],
  ["yellow", "#ffdc00"], ["gray", "#aaaaaa"], ["magenta", "#f012be"], ["orange", "#ff851b"],
  ["azure", "#7fdbff"], ["maroon", "#870c25"],
];

const KEPT_TILES = 200;
const [looks, styles, thumbnails, tiles] = [new Map(), new Map(), new Map(), new Map()];
const wanted = { looks: new Map(), tiles: new Map(), thumbnails: new Map() }; // The most urgent first.
let fetching = 0;

/** What the cache holds under a key. Otherwise it is asked for, and a failure is kept as { error }. */
function cached(cache, line, key, load) {
  if (!cache.has(key)) {
    line.set(key, { cache, load });
    queueMicrotask(fetchNext);
  }
  return cache.get(key);
}

async function fetchNext() {
  const line = Object.values(wanted).find(({ size }) => size);
  if (!line || state.offline || fetching >= (line === wanted.thumbnails ? 1 : 3)) return;
  const [[key, { cache, load }]] = line;
  line.delete(key);
  cache.set(key, null);
  fetching++;
  const loaded = await load().catch((error) => (error.offline ? undefined : { error: error.message }));
  fetching--;
  if (loaded) cache.set(key, loaded);
  else cache.delete(key);
  if (tiles.size > KEPT_TILES) tiles.delete(tiles.keys().next().value);
  set({ loaded: state.loaded + 1 });
  fetchNext();
}
watch(fetchNext, ["offline"]);

const keyOf = (page) => JSON.stringify(reference(page));
const picture = async (body) => (await request("page/tile", body)).blob();

/** A page's { shape, rows, tile }, once known. Only a grid that can be drawn on has rows. */
export function lookOf(page) {
  const rows = page.image;
  if (rows) return { shape: [rows.length, rows[0].length], rows };
  return cached(looks, wanted.looks, keyOf(page), () => call("page/size", reference(page)));
}

/** The address of a small picture of a page, once there is one. */
export function thumbnailOf(page) {
  if (page.image) return canvasOf(page.image).toDataURL();
  const load = async () => ({ url: URL.createObjectURL(await picture({ page: reference(page) })) });
  return cached(thumbnails, wanted.thumbnails, keyOf(page), load)?.url;
}

/** For each name or table, its styles in the form of matches, once they are known. */
export function stylesOf(concepts) {
  if (model().input !== "drawing") return [];
  const names = concepts.flatMap((one) => (typeof one === "string" ? one : namesIn(one)));
  const body = { model: model().name, texts: needed(names, users()).map(({ source }) => source), concepts };
  return cached(styles, wanted.looks, JSON.stringify(body), () => call("page/looks", body));
}

/** By name, why a model cannot use the definitions in a text, once that is known. */
export function faultsOf(body) {
  return cached(styles, wanted.looks, JSON.stringify(body), async () => ({ faults: await call("page/check", body) }))?.faults ?? {};
}

/** Draw what is `seen` of a page, from coarse tiles to those that suit the zoom. */
export function drawPage(context, page, { zoom, seen }) {
  const { shape, rows, tile } = lookOf(page);
  if (rows) return drawGrid(context, rows, zoom);
  const coarsest = Math.max(0, Math.ceil(Math.log2(Math.max(...shape) / tile)));
  const finest = Math.min(coarsest, Math.max(0, Math.floor(Math.log2(1.2 / (zoom * devicePixelRatio)))));
  const name = keyOf(page);
  wanted.tiles.clear();
  context.imageSmoothingEnabled = zoom < 3;
  for (let level = coarsest; level >= finest; level--) {
    const span = tile * 2 ** level;
    const [top, left, bottom, right] = seen.map((side, at) => Math.min(Math.max(side, 0), shape[at % 2]) / span);
    for (let row = Math.floor(top); row < bottom; row++) {
      for (let column = Math.floor(left); column < right; column++) {
        const key = `${name} ${level} ${row} ${column}`;
        const load = async () => createImageBitmap(await picture({ page: reference(page), level, row, column }));
        const bitmap = [finest, coarsest].includes(level) ? cached(tiles, wanted.tiles, key, load) : tiles.get(key);
        if (!bitmap?.width) continue;
        tiles.delete(key); // The last used are the last to go.
        tiles.set(key, bitmap);
        context.drawImage(bitmap, column * span, row * span, bitmap.width * 2 ** level, bitmap.height * 2 ** level);
      }
    }
  }
}

export const blank = (side) => Array.from({ length: side }, () => Array(side).fill(0));

/** The rows with a colour along a line, or the same rows if nothing changes. */
export function painted(rows, from, to, number) {
  const [start, end] = [from, to].map((point) => point.map(Math.floor));
  const steps = Math.max(...start.map((at, axis) => Math.abs(end[axis] - at)), 1);
  const cells = Array.from({ length: steps + 1 }, (_, step) => start.map((at, axis) => Math.round(at + ((end[axis] - at) * step) / steps)))
    .filter(([y, x]) => ![undefined, number].includes(rows[y]?.[x]));
  const copy = cells.length ? structuredClone(rows) : rows;
  for (const [y, x] of cells) copy[y][x] = number;
  return copy;
}

const canvases = new WeakMap();

function canvasOf(rows) {
  if (!canvases.has(rows)) {
    const canvas = Object.assign(document.createElement("canvas"), { width: rows[0].length, height: rows.length });
    const context = canvas.getContext("2d");
    rows.forEach((row, y) => row.forEach((number, x) => {
      context.fillStyle = PALETTE[number]?.[1] ?? `hsl(${(number * 137) % 360} 70% 60%)`;
      context.fillRect(x, y, 1, 1);
    }));
    canvases.set(rows, canvas);
  }
  return canvases.get(rows);
}

export function drawGrid(context, rows, zoom) {
  const [height, width] = [rows.length, rows[0].length];
  context.imageSmoothingEnabled = false;
  context.drawImage(canvasOf(rows), 0, 0);
  if (zoom < 5) return;
  context.fillStyle = "#8886";
  for (let x = 0; x <= width; x++) context.fillRect(x - 0.5 / zoom, 0, 1 / zoom, height);
  for (let y = 0; y <= height; y++) context.fillRect(0, y - 0.5 / zoom, width, 1 / zoom);
  if (!state.numbers || zoom < 8) return;
  context.save();
  context.scale(1 / zoom, 1 / zoom);
  Object.assign(context, { font: "700 11px sans-serif", textAlign: "center", textBaseline: "middle" });
  Object.assign(context, { strokeStyle: "#000", lineWidth: 2.5, fillStyle: "#fff" });
  rows.forEach((row, y) => row.forEach((number, x) => {
    for (const way of number ? ["strokeText", "fillText"] : []) context[way](number, (x + 0.5) * zoom, (y + 0.5) * zoom);
  }));
  context.restore();
}
