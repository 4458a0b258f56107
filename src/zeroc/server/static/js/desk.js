// A desk: some pages, the symbols that are sought on them, and the user's verdicts.

import { checkpoint, set, state } from "./state.js";

export const OWN = "My work";

const EMPTY = {
  pages: [], // Each is { name, source, model, document, background, image, areas }.
  source: null, // Of the page that is shown.
  symbols: [], // Each is { name, on }.
  symbol: null, // The name of the one that is edited and reviewed.
  verdicts: [], // Each is { source, model, right, place, alone }.
  tasks: [], // Lessons and corrections that are yet to be learned.
  solver: "search",
};

export const desk = (title = state.title) => state.desks[title] ?? EMPTY;

export function change(changes, title = state.title) {
  set({ desks: { ...state.desks, [title]: { ...desk(title), ...changes } } });
}

export const page = () => desk().pages.find(({ source }) => source === desk().source);
export const modelNamed = (name) => state.models.find((model) => model.name === name);
export const model = (of = page()) => modelNamed(of?.model) ?? modelNamed("drawing");

/** A page as the server takes it. */
export const reference = ({ model, source, document, image, background }) =>
  ({ model, source, document, image, background });

export function changePage(changes, which = (one) => one.source === desk().source) {
  change({ pages: desk().pages.map((one) => (which(one) ? { ...one, ...changes } : one)) });
}

export function turnTo(source) {
  if (source && source !== desk().source) change({ source });
}

export function closeDocument(name) {
  const own = desk().pages.filter((one) => one.name === name);
  const judged = desk().verdicts.some(({ source }) => own.some((one) => one.source === source));
  const bounded = own.some(({ areas }) => areas?.length);
  if ((judged || bounded) && !confirm(`Close ${name}, and delete its verdicts and areas?`)) return;
  checkpoint();
  const pages = desk().pages.filter((one) => one.name !== name);
  const open = (source) => pages.some((one) => one.source === source);
  const source = open(desk().source) ? desk().source : pages[0]?.source;
  change({ pages, source, verdicts: desk().verdicts.filter((one) => open(one.source)) });
}

export const sought = () => desk().symbols.filter(({ on }) => on).map(({ name }) => name);

export const colorOfSymbol = (name) =>
  state.colors[Math.max(0, desk().symbols.findIndex((one) => one.name === name)) % state.colors.length];

/** Put a symbol on the desk, or switch it on or off. */
export function seek(name, on = true, title = state.title) {
  const { symbols } = desk(title);
  const at = symbols.findIndex((one) => one.name === name);
  change({ symbols: at < 0 ? [...symbols, { name, on }] : symbols.with(at, { name, on }) }, title);
}

export function choose(symbol, title = state.title) {
  if (symbol === desk(title).symbol) return;
  change({ symbol }, title);
  set({ scope: [], editing: null, lit: null });
}

export function addTask(task, title = state.title) {
  const others = desk(title).tasks.filter(({ name, kind }) => name !== task.name || kind !== task.kind);
  change({ tasks: [...others, task] }, title);
  set({ stopped: false });
}

export function sitAt(title) {
  const tool = desk(title).symbols.length + desk(title).tasks.length ? "select" : "box";
  set({ title, tool, selected: null, scope: [], editing: null, lit: null, stopped: false, notice: null });
}
