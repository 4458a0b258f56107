// The definition as text. What is typed is kept until it is a definition or the user drops it.

import { call, inPageWords } from "../api.js";
import { current, drop, inOrder, named, needed, put, renameSymbol } from "../concepts.js";
import { choose, model, seek } from "../desk.js";
import { $, button, h, render } from "../dom.js";
import { faultsOf } from "../pictures.js";
import { checkpoint, set, state, under, watch, without } from "../state.js";
import { namesIn } from "../tables.js";

const PAUSE_MS = 1500;
const area = $("text");
let typed = {}; // The last text that was taken in, the names in it, and the definition that it left current.
let stroke = {}; // When the last key was pressed, and the steps of undo then.

const draft = () => under(state.drafts, state.symbol);
const isTyped = () => typed.name === state.symbol && typed.source === current()?.source;

area.oninput = () => {
  if (stroke.past !== state.past || state.future.length || performance.now() - stroke.time > PAUSE_MS) checkpoint();
  stroke = { past: state.past, time: performance.now() };
  set({ drafts: { ...state.drafts, [state.symbol]: { text: area.value, unread: true, error: draft()?.error } } });
};

async function parse() {
  const [name, mine] = [state.symbol, draft()];
  if (!mine?.unread) return;
  let { concepts, message: error, offline } = await call("api/definitions", { text: mine.text }).catch((thrown) => thrown);
  if (offline || draft() !== mine) return;
  const before = isTyped() ? typed.names : [name];
  const taken = concepts?.find((one) => !before.includes(one.name) && named([...state.concepts, ...state.symbols], one.name)?.name === one.name);
  if (taken) error = `There is a concept “${taken.name}” already. Choose another name, or open that one from the list.`;
  else if (concepts && !concepts.length) error = "Start a definition with its name in brackets, such as [hook].";
  set({ drafts: error ? { ...state.drafts, [name]: { text: mine.text, error } } : without(state.drafts, name) });
  if (!error) take(concepts, before, mine.text);
}

/** A definition that only has another name is renamed. One that is typed over stays, and is not counted. */
function take(concepts, before, text) {
  const fresh = concepts.filter(({ name }) => !before.includes(name));
  const used = concepts.flatMap((one) => namesIn(one.table).map((name) => named(concepts, name)).filter((inner) => inner !== one));
  for (const name of before.filter((name) => !concepts.some((one) => one.name === name))) {
    const old = state.concepts.find((one) => one.name === name);
    const isNeeded = old && needed(state.symbols.map((one) => one.name).filter((other) => other !== name)).includes(old);
    const twin = old && !isNeeded && fresh.find(({ table }) => JSON.stringify(table) === JSON.stringify(old.table));
    if (twin && !named(state.symbols, twin.name)) renameSymbol(name, twin.name);
    else if (old?.blank) drop(name);
    else seek(name, false);
  }
  for (const one of concepts) {
    put(one);
    if (fresh.includes(one) || used.includes(one)) seek(one.name, !used.includes(one));
  }
  const last = concepts.findLast((one) => !used.includes(one)) ?? concepts.at(-1);
  choose(last.name);
  typed = { text, names: concepts.map(({ name }) => name), name: last.name, source: last.source };
}

/** Why the model cannot use what the text defines, whether that is counted or not. */
function fault(text) {
  const names = isTyped() ? typed.names : [current().name];
  const others = needed(names).filter(({ name }) => !names.includes(name)).map(({ source }) => source);
  const [[name, line] = []] = Object.entries(named(state.concepts, current().name) ? faultsOf({ text, others, model: model().name }) : {});
  const own = line && names.some((one) => line.includes(`concept '${one}'`));
  return line && inPageWords(own ? line : `${name}: ${line.replace(/line \d+: /, "")}`);
}

watch(() => {
  if (!current()) return render($("text-error"));
  if (draft()?.unread && !state.offline) inOrder(parse);
  const text = draft()?.text ?? (isTyped() ? typed.text : current().source);
  if (area.value !== text) area.value = text;
  const error = draft() ? draft().error : fault(text);
  const wrong = Number(error?.match(/\bline (\d+)/)?.[1]);
  area.ariaInvalid = Boolean(error);
  // An invisible copy of the text wraps as the text does, and so puts each line's number beside it.
  render($("lines"), text.split("\n").map((line, at) => h("div", { class: at + 1 === wrong && "wrong" }, line)));
  const discard = () => (checkpoint(), set({ drafts: without(state.drafts, state.symbol) }));
  render($("text-error"), error && h("p", { class: "note bad" }, error), draft()?.error && button("Drop my typing", discard));
});
