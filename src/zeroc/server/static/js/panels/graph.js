// Panel 2: the concept as a graph. Parts and relations are buttons over an SVG of lines.

import { addRelation, head, named, parseRelation, removePart, removeRelation } from "../definitions.js";
import { $, make, refill } from "../dom.js";
import { placeLabel, placeParts, within } from "../layout.js";
import { badge, colorOf, indexOf, lighting } from "../parts.js";
import { explained } from "../solve.js";
import { current, set, state, watch } from "../state.js";
import { termsOf } from "../terms.js";

const graph = $("graph");

function svg(tag, attributes = {}) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

const line = ([x1, y1], [x2, y2]) => svg("line", { x1, y1, x2, y2 });
const sizeOf = (element) => [element.offsetWidth, element.offsetHeight];
const moveTo = ({ style }, [x, y]) => Object.assign(style, { left: `${x}px`, top: `${y}px` });

function button(kind, key, label, remove, ...children) {
  const editing = state.editing?.[kind] === key;
  return make("button", {
    className: kind,
    "data-key": `${kind} ${key}`,
    "aria-label": label,
    "aria-pressed": editing,
    onclick: () => set({ editing: editing ? null : { [kind]: key } }),
    onkeydown: (event) => ["Delete", "Backspace"].includes(event.key) && remove(key),
  }, ...children);
}

function partButton([name, labels]) {
  const about = labels.join(", ");
  const words = [make("b", {}, name), make("small", {}, about)];
  const element = button("part", name, `Part ${name}: ${about}`, removePart, badge(name), ...words);
  element.style.setProperty("--part", colorOf(name));
  element.dataset.part = name;
  return lighting(element, [name]);
}

/** A relation with a direction, or into a part, names its ends by their numbers. */
function relationButton({ text, index, first, relation, second, negated }) {
  const primitive = named(state.model.primitives, relation);
  const end = (path) => `${indexOf(path) + 1}${path.slice(head(path).length)}`;
  const plain = primitive?.symmetric !== false && !`${first}${second}`.includes(".");
  const words = (negated ? "not " : "") + (plain ? relation : `${end(first)} ${relation} ${end(second)}`);
  const element = button("relation", index, `Relation ${text}`, removeRelation, words);
  element.dataset.term = text;
  element.title = primitive?.description ?? "";
  return lighting(element, [first, second]);
}

function draw() {
  if (!current()) return;
  const parts = Object.entries(current().parts).map(partButton);
  const relations = current().relations
    .map((text, index) => ({ text, index, ...parseRelation(text) }))
    .map((one) => ({ ...one, ends: [one.first, one.second].map(indexOf) }))
    .filter(({ ends }) => !ends.includes(-1));
  const bundles = [...Map.groupBy(relations, ({ ends }) => `${ends.toSorted()}`).values()];
  const pairs = bundles.map(([{ ends }]) => ends);
  const labels = bundles.map((bundle) => make("div", { className: "stack" }, ...bundle.map(relationButton)));
  const lines = svg("svg", { "aria-hidden": true });
  graph.style.height = `${Math.min(264 + 36 * Math.max(0, parts.length - 5), 640)}px`;
  refill(graph, [lines, ...parts, ...labels]);
  const bounds = sizeOf(graph);
  const sizes = labels.map(sizeOf);
  const taken = placeParts(parts.length, pairs, ...bounds).map((point, at) => {
    const size = sizeOf(parts[at]);
    return { point: within(point, size, bounds), size };
  });
  const points = taken.map(({ point }) => point);
  parts.forEach((part, at) => moveTo(part, points[at]));
  const stretches = pairs.map((ends) => ends.map((end) => points[end]));
  stretches.forEach((stretch, at) => {
    const point = placeLabel(stretch, sizes[at], { taken, lines: stretches, bounds });
    taken.push({ point, size: sizes[at] });
    moveTo(labels[at], point);
    lines.appendChild(line(...stretch)).dataset.paths = labels[at].firstChild.dataset.paths;
  });
  markBroken();
}

/** Mark what the nearest failure breaks. */
function markBroken() {
  const match = explained();
  const broken = match ? termsOf(match).filter((term) => term.energy > 0) : [];
  for (const element of graph.querySelectorAll("[data-term], [data-part]")) {
    const { term, part } = element.dataset;
    const inPart = ({ paths }) => paths.every((path) => head(path) === part);
    element.classList.toggle("broken", broken.some((one) => one.text === term || (one.paths.length && inPart(one))));
  }
  graph.querySelectorAll(".stack").forEach((stack, at) => {
    graph.firstChild.children[at].classList.toggle("broken", Boolean(stack.querySelector(".broken")));
  });
}

// Dragging from one part to another relates them.
graph.onpointerdown = (event) => {
  const from = event.target.closest(".part");
  if (!from || event.button) return;
  const start = [from.offsetLeft, from.offsetTop];
  const thread = graph.firstChild.appendChild(line(start, start));
  thread.classList.add("lit");
  const drag = new AbortController();
  addEventListener("pointermove", ({ clientX, clientY }) => {
    const { left, top } = graph.getBoundingClientRect();
    thread.setAttribute("x2", clientX - left);
    thread.setAttribute("y2", clientY - top);
  }, { signal: drag.signal });
  for (const ending of ["pointerup", "pointercancel"]) {
    addEventListener(ending, ({ clientX, clientY }) => {
      drag.abort();
      thread.remove();
      const to = document.elementFromPoint(clientX, clientY)?.closest(".part")?.dataset.part;
      if (to && to !== from.dataset.part) addRelation(from.dataset.part, to);
    }, { signal: drag.signal });
  }
};

new ResizeObserver(() => requestAnimationFrame(draw)).observe(graph);
watch(["definitions", "editing", "model"], draw);
watch(["found", "selected", "picture"], markBroken);
