// The definition as text. What is typed is kept until it is a definition or the user drops it.

import { call, inPageWords } from "../api.js";
import { current, forget, inOrder, named, put, users } from "../concepts.js";
import { change, choose, desk, page, seek } from "../desk.js";
import { $, button, h, render } from "../dom.js";
import { isFresh, resultOf } from "../reader.js";
import { checkpoint, set, state, under, watch, without } from "../state.js";
import { namesIn } from "../tables.js";

const PAUSE_MS = 1500;
const area = $("text");
let typed = {}; // The last text that was taken in, the names in it, and the definition that it left current.
let stroke = {}; // When the last key was pressed, and the steps of undo then.

const draft = () => under(state.drafts, desk().symbol);
const isTyped = () => typed.name === desk().symbol && typed.source === current()?.source;

area.oninput = () => {
  if (stroke.past !== state.past || state.future.length || performance.now() - stroke.time > PAUSE_MS) checkpoint();
  stroke = { past: state.past, time: performance.now() };
  set({ drafts: { ...state.drafts, [desk().symbol]: { text: area.value, unread: true, error: draft()?.error } } });
};

async function parse() {
  const [name, mine] = [desk().symbol, draft()];
  if (!mine?.unread) return;
  let { concepts, message: error, offline } = await call("api/definitions", { text: mine.text }).catch((thrown) => thrown);
  if (offline || draft() !== mine) return;
  const before = isTyped() ? typed.names : [name];
  const taken = concepts?.find((one) => !before.includes(one.name) && users().some((other) => other.name === one.name && !other.example));
  if (taken) error = `There is a concept “${taken.name}” already. Choose another name, or open that one from the catalogue.`;
  else if (concepts && !concepts.length) error = "Start a definition with its name in brackets, such as [hook].";
  set({ drafts: error ? { ...state.drafts, [name]: { text: mine.text, error } } : without(state.drafts, name) });
  if (!error) take(concepts, before, mine.text);
}

/** A concept that is typed over is kept, unless it was only a step in typing another name. */
function take(concepts, before, text) {
  const gone = before.filter((name) => !concepts.some((one) => one.name === name)).map((name) => named(users(), name) ?? { name });
  const twin = (one, others) => others.find(({ table }) => JSON.stringify(table) === JSON.stringify(one.table));
  const used = concepts.flatMap(({ table }) => namesIn(table)).map((name) => named(concepts, name));
  for (const old of gone) {
    if (!old.copy || !twin(old, concepts)) seek(old.name, false);
    else {
      forget(old.name);
      change({ symbols: desk().symbols.filter(({ name }) => name !== old.name) });
    }
  }
  for (const one of concepts) {
    put(one, { copy: Boolean(twin(one, gone)) });
    if (!before.includes(one.name) || used.includes(one)) seek(one.name, !used.includes(one));
  }
  const last = concepts.findLast((one) => !used.includes(one)) ?? concepts.at(-1);
  choose(last.name);
  typed = { text, names: concepts.map(({ name }) => name), name: last.name, source: last.source };
}

/** Why the model cannot use the definition. Its lines count within the definition's own text. */
function fault() {
  const { name } = current();
  const line = page() && isFresh(page()) && under(resultOf(page()).errors, name);
  if (!line) return "";
  const own = line.includes(`concept '${name}'`) && area.value.trim() === current().source.trim();
  return inPageWords(own ? line : line.replace(/line \d+: /, ""));
}

watch(() => {
  if (!current()) return render($("text-error"));
  if (draft()?.unread && !state.offline) inOrder(parse);
  const text = draft()?.text ?? (isTyped() ? typed.text : current().source);
  if (area.value !== text) area.value = text;
  const error = draft() ? draft().error : fault();
  const wrong = Number(error?.match(/\bline (\d+)/)?.[1]);
  area.ariaInvalid = Boolean(error);
  // An invisible copy of the text wraps as the text does, and so puts each line's number beside it.
  render($("lines"), text.split("\n").map((line, at) => h("div", { class: at + 1 === wrong && "wrong" }, line)));
  const drop = () => (checkpoint(), set({ drafts: without(state.drafts, desk().symbol) }));
  render($("text-error"), error && h("p", { class: "note bad" }, error), draft()?.error && button("Drop my typing", drop));
});
