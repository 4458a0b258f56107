// A canvas that pans and zooms, and on which boxes and strokes are made by pointer or keyboard.
// Points are [row, column] in the picture.

const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const [STEP, CLICK, MARGIN] = [6, 4, 8]; // In pixels of the screen.

export class Viewer {
  #zoom = 1;
  #origin = [0, 0]; // Where the picture's corner lies on the canvas.
  #fitted = true; // Whether the view follows the canvas's size.
  #cursor = null;
  #corner = null; // Where the box that is being made began.
  #drag = null;
  #keyboard = false;
  #frame = 0;

  /**
   * `subject` has `shape()`, `cells()` (whether it is a grid), `mode()` (pan, box or stroke) and
   * `draw(context, view)`. It is told of `onBox(box, shift)`, `onPoint(point, zoom)` and
   * `onStroke(from, to, { erase, fresh })`. With `fixed`, the view stays fitted.
   */
  constructor(element, subject) {
    Object.assign(this, { element, subject, canvas: element.querySelector("canvas"), voice: element.querySelector(".spoken") });
    Object.assign(this.canvas, {
      onpointerdown: (event) => this.#press(event),
      onpointermove: (event) => this.#move(event),
      onpointerup: (event) => this.#release(event),
      onpointercancel: () => this.cancel(),
      oncontextmenu: (event) => event.preventDefault(),
      onkeydown: (event) => this.#type(event),
      onfocus: () => this.#showCursor(this.canvas.matches(":focus-visible")),
      onblur: () => this.#showCursor(false),
    });
    if (!subject.fixed) this.canvas.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    new ResizeObserver(() => this.redraw()).observe(element);
  }

  get #size() {
    return [this.element.clientHeight, this.element.clientWidth];
  }

  get #fitting() {
    return Math.min(...this.#size.map((side, axis) => Math.max(1, side - 2 * MARGIN) / this.subject.shape()[axis]));
  }

  fit() {
    [this.#fitted, this.#cursor] = [true, null];
    this.cancel();
  }

  cancel() {
    this.#drag = this.#corner = null;
    this.redraw();
  }

  /** Zoom about a point of the canvas. */
  zoomBy(factor, about = this.#size.map((side) => side / 2)) {
    if (!this.subject.shape() || this.subject.fixed) return;
    const zoom = Math.min(Math.max(this.#zoom * factor, this.#fitting / 2), Math.max(8, 4 * this.#fitting));
    this.#look(zoom, this.#origin.map((at, axis) => about[axis] - ((about[axis] - at) * zoom) / this.#zoom));
  }

  /** Bring a box into view, large enough to judge it. */
  visit([top, left, bottom, right]) {
    this.#settle();
    const side = Math.max(bottom - top, right - left);
    const zoom = side * this.#zoom < 60 ? Math.max(this.#zoom, Math.min(110 / side, 2)) : this.#zoom;
    const inside = [[top, left], [bottom, right]].every((point) => this.#onCanvas(point).every((at, axis) => at >= 0 && at <= this.#size[axis]));
    this.#cursor = [(top + bottom) / 2, (left + right) / 2];
    if (zoom !== this.#zoom || !inside) this.#look(zoom, this.#cursor.map((at, axis) => this.#size[axis] / 2 - at * zoom));
  }

  redraw() {
    this.#frame ||= requestAnimationFrame(() => ((this.#frame = 0), this.#draw()));
  }

  /** Some of the picture always stays in view. */
  #look(zoom, origin) {
    const kept = (at, axis) => Math.min(Math.max(at, 40 - this.subject.shape()[axis] * zoom), this.#size[axis] - 40);
    [this.#zoom, this.#origin, this.#fitted] = [zoom, origin.map(kept), false];
    this.redraw();
  }

  #settle() {
    if (!this.#fitted || this.#drag) return; // The picture holds still under a stroke.
    this.#zoom = this.#fitting;
    this.#origin = this.#size.map((side, axis) => (side - this.subject.shape()[axis] * this.#zoom) / 2);
  }

  #onCanvas = (point) => point.map((at, axis) => this.#origin[axis] + at * this.#zoom);
  #inPicture = (point) => point.map((at, axis) => (at - this.#origin[axis]) / this.#zoom);
  #within = (point) => point.map((at, axis) => Math.min(Math.max(at, 0), this.subject.shape()[axis] - 0.01));

  #box() {
    const ends = [this.#corner, this.#cursor].map((point) => this.#within(point).map(Math.floor));
    return [0, 1, 2, 3].map((at) => (at < 2 ? Math.min : Math.max)(ends[0][at % 2], ends[1][at % 2]) + (at >> 1));
  }

  #draw() {
    const { canvas, subject } = this;
    const [height, width] = this.#size.map((side) => Math.round(side * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const context = canvas.getContext("2d");
    context.reset();
    if (!width || !subject.shape()) return;
    this.#settle();
    const zoom = this.#zoom;
    Object.assign(canvas.dataset, { mode: subject.mode(), view: [...this.#origin, zoom] });
    context.scale(devicePixelRatio, devicePixelRatio);
    context.transform(zoom, 0, 0, zoom, this.#origin[1], this.#origin[0]);
    subject.draw(context, { zoom, seen: [...this.#inPicture([0, 0]), ...this.#inPicture(this.#size)] });
    const frames = new Path2D();
    if (this.#corner) {
      const [top, left, bottom, right] = this.#box();
      frames.rect(left, top, right - left, bottom - top);
    }
    if (this.#keyboard) {
      const [y, x] = this.#place();
      const side = subject.cells() ? Math.max(1, 6 / zoom) : 8 / zoom;
      frames.rect(x - side / 2, y - side / 2, side, side);
    }
    for (const [strokeStyle, pixels] of [["#fff", 4], ["#3147c9", 2]]) {
      Object.assign(context, { strokeStyle, lineWidth: pixels / zoom, globalAlpha: 1 }).stroke(frames);
    }
  }

  /** The keyboard's cursor. It starts in a grid's first cell, or in the middle of the view. */
  #place() {
    const cells = this.subject.cells();
    const point = this.#within(this.#cursor ?? (cells ? [0, 0] : this.#inPicture(this.#size.map((side) => side / 2))));
    return cells ? point.map((at) => Math.floor(at) + 0.5) : point;
  }

  #showCursor(shown) {
    this.#keyboard = shown;
    this.redraw();
  }

  #wheel(event) {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 4 : 1);
    this.zoomBy(2 ** (-Math.max(-200, Math.min(200, pixels)) / 300), [event.offsetY, event.offsetX]);
  }

  #press(event) {
    if (!this.subject.shape()) return;
    this.#showCursor(false);
    this.#settle();
    this.canvas.setPointerCapture(event.pointerId);
    const at = [event.offsetY, event.offsetX];
    const own = this.subject.mode();
    const mode = own === "stroke" && event.button !== 1 ? own : event.button ? "pan" : event.shiftKey ? "box" : own;
    this.#drag = { mode, start: at, last: at, erase: event.button === 2, shift: own !== mode };
    this.#cursor = this.#inPicture(at);
    this.#corner = mode === "box" ? this.#cursor : null;
    if (mode === "stroke") this.subject.onStroke(this.#cursor, this.#cursor, { ...this.#drag, fresh: true });
  }

  #move({ offsetY, offsetX }) {
    if (!this.#drag) return;
    const { mode, start, last } = this.#drag;
    const [at, from] = [[offsetY, offsetX], this.#cursor];
    this.#drag.moved ||= Math.hypot(at[0] - start[0], at[1] - start[1]) > CLICK;
    if (mode === "pan" && (!this.#drag.moved || this.subject.fixed)) return;
    [this.#drag.last, this.#cursor] = [at, this.#inPicture(at)];
    if (mode === "pan") this.#look(this.#zoom, this.#origin.map((one, axis) => one + at[axis] - last[axis]));
    else if (mode === "stroke") this.subject.onStroke(from, this.#cursor, this.#drag);
    this.redraw();
  }

  #release() {
    const { mode, moved, shift } = this.#drag ?? {};
    if (mode === "box" && moved) this.subject.onBox(this.#box(), shift);
    else if (mode && mode !== "stroke" && !moved) this.subject.onPoint?.(this.#cursor, this.#zoom);
    this.cancel();
  }

  #type(event) {
    const { subject } = this;
    if (event.ctrlKey || event.metaKey || event.altKey || !subject.shape()) return;
    this.#settle();
    const [from, mode] = [(this.#cursor = this.#place()), subject.mode()];
    const pressing = event.key === " " || event.key === "Enter";
    const stroke = (to, erase) => subject.onStroke(from, to, { erase, fresh: !event.repeat });
    if (event.key in ARROWS) {
      const stride = (subject.cells() ? 1 : STEP / this.#zoom) * (event.shiftKey && mode !== "stroke" ? 6 : 1);
      this.#cursor = from.map((at, axis) => at + stride * ARROWS[event.key][axis]);
      this.#cursor = this.#place();
      if (event.shiftKey && mode === "stroke") stroke(this.#cursor);
      const beyond = this.#onCanvas(this.#cursor).map((at, axis) => Math.min(Math.max(at, MARGIN), this.#size[axis] - MARGIN) - at);
      if (beyond.some(Boolean) && !this.#fitted) this.#look(this.#zoom, this.#origin.map((at, axis) => at + beyond[axis]));
    } else if (pressing && mode === "box") {
      if (this.#corner) subject.onBox(this.#box());
      this.#corner = this.#corner ? null : from;
    } else if (pressing) mode === "stroke" ? stroke(from) : subject.onPoint(from, this.#zoom);
    else if (["Delete", "Backspace"].includes(event.key) && mode === "stroke") stroke(from, true);
    else if ("+=-".includes(event.key)) this.zoomBy(event.key === "-" ? 1 / 1.5 : 1.5, this.#onCanvas(from));
    else return;
    event.preventDefault();
    const [y, x] = this.#place().map(Math.floor);
    this.voice.textContent = `Row ${y}, column ${x} ${subject.describe?.(y, x) ?? ""}`;
    this.#showCursor(true);
  }
}
