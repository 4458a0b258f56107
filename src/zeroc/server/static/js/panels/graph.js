// A definition as a graph. Parts and relations are buttons over lines, or a list if they do not fit.

import { amend, current, leavesOf, named, primitives, scoped } from "../concepts.js";
import { $, h, render } from "../dom.js";
import { arrange } from "../layout.js";
import { badge, colorOf, indexOf, isLit, lighting } from "../parts.js";
import { explained } from "../places.js";
import { set, state, watch } from "../state.js";
import { amountText, at, folded, head, isChoice, parseRelation, relationText } from "../tables.js";
import { fails, termsOf } from "../terms.js";
import { dropPart } from "./example.js";

const graph = $("graph");
let thread = null; // The line that is being dragged from a part.
let plan = { key: null };

/** The tables round the one in the editor whose parts its relations may name. */
export function outerTables() {
  const found = [];
  for (let end = state.scope.length - 2; end >= 0; end -= 2) {
    const [table, key] = [at(current().table, state.scope.slice(0, end)), state.scope[end]];
    if (key === "unlike" || (key === "any" && isChoice(table) && !end)) break;
    found.push(table);
  }
  return found;
}

export const partNames = () => [scoped(), ...outerTables()].flatMap(({ parts = {} }) => Object.keys(parts));

/** Relate two parts in a way in which they are not related yet, and open that for editing. */
export async function addRelation(first, second) {
  const { relations = [] } = scoped();
  const texts = primitives(2).filter(({ tolerance }) => !tolerance).map(({ name }) => relationText({ first, relation: name, second }));
  const text = texts.find((one) => !relations.includes(one)) ?? texts[0];
  if (await amend((table) => (table.relations = [...(table.relations ?? []), text]))) set({ editing: { relation: relations.length } });
}

export function dropRelation(index) {
  amend((table) => table.relations.splice(index, 1));
  set({ editing: null, lit: null });
}

function node(kind, key, paths, broken, drop, props, ...children) {
  const editing = state.editing?.[kind] === key;
  return h("button", {
    ...lighting(paths), ...props, "aria-pressed": editing,
    class: `${kind} ${isLit(paths) ? "lit" : ""} ${broken ? "broken" : ""}`,
    onclick: ({ currentTarget }) => (currentTarget.focus(), set({ editing: editing ? null : { [kind]: key } })),
    onkeydown(event) {
      if (["Delete", "Backspace"].includes(event.key)) drop?.(key);
    },
  }, ...children);
}

/** The table's parts as a match has them, which gives them their numbers and colours. */
const asMatched = (table = scoped()) =>
  ({ parts: Object.fromEntries(Object.keys(table.parts ?? {}).flatMap((part) => leavesOf(table, part)).map((leaf) => [leaf, true])) });

function partNode(name, order, broken) {
  const table = scoped();
  const own = indexOf(table, name) >= 0;
  const about = own ? [table.parts[name]].flat().join(", ") : "outer part";
  const leaves = leavesOf(table, name);
  const inPart = ({ paths }) => paths.length && paths.every((path) => leaves.includes(head(path)));
  const props = { key: order, "data-part": name, "aria-label": `Part ${name}: ${about}`, "--part": colorOf(asMatched(), leaves[0]) };
  return node("part", name, leaves, broken.some(inPart), own ? dropPart : null, props, badge(asMatched(), leaves[0]), h("b", {}, name), h("small", {}, about));
}

/** Among lines, a relation with a direction names its ends by their numbers. */
function relationNode(one, broken, listed) {
  const { text, index, first, relation, second, negated } = one;
  const primitive = named(primitives(2), relation);
  const end = (path) => (indexOf(asMatched(), path) < 0 ? path : `${indexOf(asMatched(), path) + 1}${path.slice(head(path).length)}`);
  const plain = !listed && primitive?.symmetric !== false && !`${first}${second}`.includes(".");
  const words = `${negated ? "not " : ""}${plain ? relation : `${end(first)} ${relation} ${end(second)}`}${amountText(one)}`;
  const props = { key: index, "aria-label": `Relation ${text}`, title: primitive?.description };
  return node("relation", index, [first, second], broken.some((term) => term.text === text), dropRelation, props, words);
}

function drawGraph() {
  const table = scoped();
  const names = table ? partNames() : [];
  graph.hidden = !names.length;
  if (graph.hidden) return;
  const match = explained();
  const broken = match ? termsOf(match).filter((term) => fails(term, match)) : [];
  const ends = ({ first, second }) => [first, second].map((path) => names.map(folded).indexOf(folded(head(path))));
  const relations = (table.relations ?? []).map((text, index) => ({ text, index, ...parseRelation(text) }));
  const bundles = [...Map.groupBy(relations, (one) => `${ends(one).toSorted()}`).values()];
  const pairs = bundles.map(([one]) => ends(one));
  const place = (vnode, point) => ({ ...vnode, props: { ...vnode.props, "--x": `${point?.[0] ?? 0}px`, "--y": `${point?.[1] ?? 0}px` } });
  const draw = ({ points, labels, height, listed }) => {
    graph.className = listed ? "listed" : "";
    graph.style.height = height ? `${height}px` : "";
    const line = ([[x1, y1], [x2, y2]], props) => h("line", { x1, y1, x2, y2, ...props });
    const lines = points ? pairs.map((pair, index) => line(pair.map((end) => points[end]), {
      class: bundles[index].some(({ text }) => broken.some((term) => term.text === text)) && "broken",
    })) : [];
    render(graph,
      h("svg", { "aria-hidden": true }, lines, thread && line(thread, { key: "thread", class: "lit" })),
      names.map((name, index) => place(partNode(name, index, broken), points?.[index])),
      bundles.map((bundle, index) =>
        place(h("div", { class: "stack", key: index }, bundle.map((one) => relationNode(one, broken, listed))), labels?.[index])));
  };
  const key = JSON.stringify([names, table.parts, table.relations, graph.offsetWidth]);
  if (key !== plan.key) {
    draw({});
    const sizes = (selector) => [...graph.querySelectorAll(selector)].map((one) => [one.offsetWidth, one.offsetHeight]);
    const sound = !pairs.flat().includes(-1);
    plan = { key, ...((sound && arrange(sizes(".part"), sizes(".stack"), pairs, graph.clientWidth)) || { listed: true }) };
  }
  draw(plan);
}

// Dragging from one part to another relates them.
graph.onpointerdown = (event) => {
  const from = event.target.closest(".part")?.dataset.part;
  if (!from || event.button) return;
  const point = ({ clientX, clientY }) => [clientX - graph.getBoundingClientRect().left, clientY - graph.getBoundingClientRect().top];
  const drag = new AbortController();
  addEventListener("pointermove", (moved) => ((thread = [point(event), point(moved)]), drawGraph()), { signal: drag.signal });
  for (const ending of ["pointerup", "pointercancel"]) {
    addEventListener(ending, ({ clientX, clientY }) => {
      drag.abort();
      thread = null;
      drawGraph();
      const to = document.elementFromPoint(clientX, clientY)?.closest(".part")?.dataset.part;
      if (to && to !== from) addRelation(from, to);
    }, { signal: drag.signal });
  }
};

new ResizeObserver(() => state.key && requestAnimationFrame(drawGraph)).observe(graph.parentNode);
watch(drawGraph);
