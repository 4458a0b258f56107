// The open project's pages and symbols.

import { question } from "./dom.js";
import { checkpoint, set, state } from "./state.js";

export const page = () => state.pages.find(({ source }) => source === state.source);
export const modelNamed = (name) => state.models.find((model) => model.name === name);
export const model = (of = page()) => modelNamed(of?.model) ?? modelNamed("drawing");
export const areasOf = (one) => (one.areas ?? []).filter(({ model }) => model === one.model);

/** A page as the server takes it. */
export const reference = ({ model, source, document, image, background }) =>
  ({ model, source, document, image, background });

export function changePages(change, which = (one) => one.source === state.source) {
  set({ pages: state.pages.map((one) => (which(one) ? { ...one, ...change(one) } : one)) });
}

export const addArea = (area, source = state.source) =>
  changePages((one) => ({ areas: [...(one.areas ?? []), { ...area, model: one.model }] }), (one) => one.source === source);

export function turnTo(source) {
  if (source && source !== state.source) set({ source, tool: state.tool === "paint" ? "select" : state.tool });
}

/** Keep these pages, and the verdicts on them. */
export function keepPages(pages, earlier) {
  const open = (source, some = [...pages, ...earlier]) => some.some((one) => one.source === source);
  const source = open(state.source, pages) ? state.source : pages[0]?.source;
  set({ pages, earlier, source, verdicts: state.verdicts.filter((one) => open(one.source)) });
}

export async function closeDocument(name) {
  if (!(await question(`Close ${name}?`, "It leaves this project, with its verdicts and areas.", { yes: "Close it" }))) return;
  checkpoint();
  keepPages(state.pages.filter((one) => one.name !== name), state.earlier.filter(({ revised }) => revised !== name));
}

export const sought = () => state.symbols.filter(({ on }) => on).map(({ name }) => name);

export const colorOfSymbol = (name) =>
  state.colors[Math.max(0, state.symbols.findIndex((one) => one.name === name)) % state.colors.length];

/** Put a symbol on the list, or switch it on or off. */
export function seek(name, on = true) {
  const { symbols } = state;
  const at = symbols.findIndex((one) => one.name === name);
  set({ symbols: at < 0 ? [...symbols, { name, on }] : symbols.with(at, { name, on }) });
}

export function choose(symbol) {
  if (symbol !== state.symbol) set({ symbol, scope: [], editing: null, lit: null });
}

export function addTask(task) {
  set({ tasks: [...state.tasks.filter(({ name }) => name !== task.name), task], stopped: false });
}
