// A picture on a canvas, to draw on or pick a box from, by pointer or keyboard.

import { make } from "./dom.js";
import { drawBox, drawMatches } from "./overlay.js";
import { PALETTE, digitOn, isEditable, painted } from "./pictures.js";
import { checkpoint, set, state, watch } from "./state.js";

const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

const boxOf = ([y0, x0], [y1, x1]) =>
  [Math.min(y0, y1), Math.min(x0, x1), Math.max(y0, y1) + 1, Math.max(x0, x1) + 1];

/** The cells from one to another, both included. */
function between([y0, x0], [y1, x1]) {
  const steps = Math.max(Math.abs(y1 - y0), Math.abs(x1 - x0), 1);
  const at = (from, to, step) => Math.round(from + ((to - from) * step) / steps);
  return Array.from({ length: steps + 1 }, (_, step) => [at(y0, y1, step), at(x0, x1, step)]);
}

export class Board {
  #cursor = [0, 0];
  #corner = null; // Where the box that is being picked began.
  #stroke = null; // The colour of the stroke in progress.
  #fresh = false; // Whether the next change starts a new step of undo.
  #keyboard = false;
  #frame = 0;

  /**
   * Shows `state[key]`. `marks()` gives what to draw over it, and `onPaint(picture, cell)` takes
   * a changed picture. `onPick(box)` makes it a board from which examples are picked.
   */
  constructor(element, key, { marks, onPaint, onPick, onPoint }) {
    Object.assign(this, { element, key, marks, onPaint, onPick, onPoint });
    const label = `${element.dataset.label}. Arrows move, Space draws, Shift and arrows draw a line.`;
    this.canvas = make("canvas", { tabIndex: 0, role: "application", "aria-label": label });
    this.voice = make("span", { className: "spoken", "aria-live": "polite" });
    element.append(this.canvas, this.voice);
    Object.assign(this.canvas, {
      onpointerdown: (event) => this.#press(event),
      onpointermove: (event) => this.#drag(event),
      onpointerup: () => this.#release(),
      onpointercancel: () => (this.#stroke = this.#corner = null),
      oncontextmenu: (event) => isEditable(this.picture) && event.preventDefault(),
      onkeydown: (event) => this.#type(event),
      onfocus: () => this.#showCursor(this.canvas.matches(":focus-visible")),
      onblur: () => this.#showCursor(false),
    });
    new ResizeObserver(() => this.redraw()).observe(element);
    watch([key, "definitions", "lit", "numbers"], () => this.redraw());
    watch(["picking"], () => ((this.#corner = null), this.redraw()));
  }

  get picture() {
    return state[this.key];
  }

  get #picking() {
    return state.picking && Boolean(this.onPick);
  }

  redraw() {
    this.#frame ||= requestAnimationFrame(() => {
      this.#frame = 0;
      if (this.picture) this.#draw();
    });
  }

  /** Where the picture lies within the canvas. */
  #view() {
    const { clientWidth, clientHeight } = this.element;
    const zoom = Math.min(clientWidth / this.picture.width, clientHeight / this.picture.height);
    const [width, height] = [this.picture.width * zoom, this.picture.height * zoom];
    return { zoom, width, height, left: (clientWidth - width) / 2, top: (clientHeight - height) / 2 };
  }

  #draw() {
    const { canvas, element, picture } = this;
    const [width, height] = [element.clientWidth, element.clientHeight].map((side) => Math.round(side * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    canvas.classList.toggle("editable", isEditable(picture) || this.#picking);
    const context = canvas.getContext("2d");
    const view = this.#view();
    context.reset();
    context.scale(devicePixelRatio, devicePixelRatio);
    context.translate(view.left, view.top);
    context.imageSmoothingEnabled = picture.kind !== "grid" && view.zoom < 3;
    view.drawPicture = () => {
      context.fillStyle = "#556"; // Behind transparent pixel art, neither dark nor light.
      context.fillRect(0, 0, view.width, view.height);
      context.drawImage(picture.canvas, 0, 0, view.width, view.height);
      if (isEditable(picture)) this.#drawCells(context, view);
      if (isEditable(picture) && state.numbers) this.#drawNumbers(context, view);
    };
    view.drawPicture();
    const marks = this.marks();
    if (!this.#picking) drawMatches(context, view, marks);
    if (marks.box) drawBox(context, view, marks.box);
    const cursor = this.#within(this.#cursor);
    if (this.#corner) drawBox(context, view, boxOf(this.#corner, cursor));
    if (this.#keyboard) {
      const side = Math.max(view.zoom, 6);
      const [y, x] = cursor.map((at) => (at + 0.5) * view.zoom - side / 2);
      for (const [strokeStyle, lineWidth] of [["#000", 5], ["#fff", 3]]) {
        Object.assign(context, { strokeStyle, lineWidth }).strokeRect(x, y, side, side);
      }
    }
  }

  #drawCells(context, { zoom, width, height }) {
    if (zoom < 5) return;
    context.fillStyle = "#8886";
    for (let x = 0; x <= this.picture.width; x++) context.fillRect(x * zoom - 0.5, 0, 1, height);
    for (let y = 0; y <= this.picture.height; y++) context.fillRect(0, y * zoom - 0.5, width, 1);
  }

  #drawNumbers(context, { zoom }) {
    if (zoom < 8) return;
    Object.assign(context, { font: `700 ${Math.min(12, zoom * 0.7)}px sans-serif`, textAlign: "center" });
    this.picture.image.forEach((row, y) => row.forEach((number, x) => {
      if (!number) return;
      const place = [number, (x + 0.5) * zoom, (y + 0.5) * zoom + Math.min(4, zoom / 4)];
      Object.assign(context, { strokeStyle: "#000", lineWidth: 2.5, fillStyle: "#fff" });
      context.strokeText(...place);
      context.fillText(...place);
    }));
  }

  #within([y, x]) {
    const clamp = (at, size) => Math.min(Math.max(at, 0), size - 1);
    return [clamp(y, this.picture.height), clamp(x, this.picture.width)];
  }

  #cellAt({ offsetX, offsetY }) {
    const { zoom, left, top } = this.#view();
    return [Math.floor((offsetY - top) / zoom), Math.floor((offsetX - left) / zoom)];
  }

  #showCursor(shown) {
    this.#keyboard = shown;
    this.redraw();
  }

  #paint(cells, color) {
    const inside = cells.filter(([y, x]) => this.picture.image[y]?.[x] !== undefined);
    const picture = painted(this.picture, inside, color);
    if (picture === this.picture) return;
    if (this.#fresh) checkpoint();
    this.#fresh = false;
    this.onPaint(picture, inside.at(-1));
  }

  #press(event) {
    this.#showCursor(false);
    this.canvas.setPointerCapture(event.pointerId);
    this.#cursor = this.#cellAt(event);
    if (this.#picking) this.#corner = this.#within(this.#cursor);
    else if (!isEditable(this.picture)) this.onPoint?.(this.#cursor);
    else {
      this.#stroke = event.button === 2 ? 0 : state.color;
      this.#fresh = true;
      this.#paint([this.#cursor], this.#stroke);
    }
  }

  #drag(event) {
    if (this.#stroke === null && !this.#corner) return;
    const from = this.#cursor;
    this.#cursor = this.#cellAt(event);
    if (this.#corner) this.redraw();
    else if (isEditable(this.picture)) this.#paint(between(from, this.#cursor), this.#stroke);
  }

  #release() {
    if (this.#corner) this.onPick(boxOf(this.#corner, this.#within(this.#cursor)));
    this.#stroke = this.#corner = null;
  }

  #type(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const from = (this.#cursor = this.#within(this.#cursor));
    const drawing = isEditable(this.picture) && !this.#picking;
    const pressing = event.key === " " || event.key === "Enter";
    this.#fresh ||= !event.repeat;
    if (event.key in ARROWS) {
      const stride = this.picture.kind === "grid" ? 1 : Math.ceil(this.picture.width / 40);
      this.#cursor = this.#within(from.map((at, axis) => at + stride * ARROWS[event.key][axis]));
      if (event.shiftKey && drawing) this.#paint([from, this.#cursor], state.color);
    } else if (pressing && this.#picking) {
      if (this.#corner) this.#release();
      else this.#corner = from;
    } else if (pressing && drawing) this.#paint([from], state.color);
    else if (["Delete", "Backspace"].includes(event.key) && drawing) this.#paint([from], 0);
    else if (/^\d$/.test(event.key)) set({ color: Number(event.key) });
    else return;
    event.preventDefault();
    const [y, x] = this.#cursor;
    const color = PALETTE[this.picture.image[y]?.[x]]?.[0] ?? "";
    this.voice.textContent = `Row ${y}, column ${x} ${color}`;
    this.#showCursor(true);
  }
}

/** Fill an element with the ten colours. */
export function palette(element) {
  const buttons = PALETTE.map(([name, paint], color) =>
    make("button", {
      title: color ? name : "eraser",
      "aria-label": `${color}: ${color ? name : "eraser"}`,
      "--paint": paint,
      "--digit": digitOn(color),
      onclick: () => set({ color }),
    }, `${color}`));
  element.append(...buttons);
  const mark = () => buttons.forEach((button, color) => (button.ariaPressed = color === state.color));
  watch(["color"], mark);
  mark();
}
