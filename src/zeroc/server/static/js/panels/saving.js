// Saving the project's concepts to the concept file, or downloading them if the server has none.

import { call, inPageWords } from "../api.js";
import { current, inOrder, named, needed, put } from "../concepts.js";
import { model, sought } from "../desk.js";
import { $, button, download, h, question, quiet, render } from "../dom.js";
import { isRuled } from "../places.js";
import { checkpoint, notify, reporting, set, state, under, watch, without } from "../state.js";

const joined = (definitions) => definitions.map(({ source }) => source).join("\n");
const stored = (name, concepts = state.saved) => concepts.find((one) => one.name === name);
const written = new Map(); // By a definition that was saved, its text in the file, which may have more comments.
let saving = false;

/** All that the user made, and the examples' concepts that are in use: each with what verdicts have taught it. */
function definitions() {
  const own = needed([...sought(), ...state.concepts.filter(({ example }) => !example).map(({ name }) => name)]);
  const taught = Object.entries(state.ruled.taught).map(([name, { source }]) => ({ name, source }));
  return [...own.filter(({ name }) => !stored(name, taught)), ...taught];
}

const unsaved = () => definitions().filter(({ name, source }) => ![source, written.get(source) ?? source].includes(stored(name)?.source));

const see = (names, saved) => set({ saved, seen: { ...state.seen, ...Object.fromEntries(names.map((name) => [name, stored(name, saved)?.source ?? ""])) } });

async function write(mine, replaces) {
  const names = mine.map(({ name }) => name);
  try {
    see(names, (await call("api/concepts", { text: joined(mine), replaces }, { method: "PATCH" })).concepts);
    for (const { name, source } of mine) written.set(source, stored(name).source);
    notify(`Saved ${names.join(", ")} in ${state.file}.`);
  } catch (error) {
    if (error.status !== 409) throw error;
    await settle(mine);
  }
}

/** Show what the file holds now, and let the user choose. */
async function settle(mine) {
  const { concepts } = await call("api/concepts");
  const others = concepts.filter(({ name, source }) => stored(name, mine) && ![under(state.seen, name), stored(name, mine).source].includes(source));
  const choice = await question(`${state.file} has another ${others.map(({ name }) => `“${name}”`).join(", ")}`, h("pre", {}, joined(others)),
    { mine: "Replace it with mine", theirs: "Take the file’s version" });
  if (choice === "mine") await write(mine, joined(concepts));
  if (choice !== "theirs") return;
  checkpoint();
  see(others.map(({ name }) => name), concepts);
  others.forEach((one) => put(one));
}

async function saveAll() {
  const [typing] = Object.keys(state.drafts);
  if (typing) throw new Error(`Nothing was saved: the text of “${typing}” has a mistake.`);
  while (!state.offline && !state.stopped && (!isRuled() || state.ruled.teaching)) await new Promise((resolve) => setTimeout(resolve, 50));
  const mine = unsaved();
  if (!mine.length) return;
  const [fault] = Object.entries(await call("page/check", { text: joined(mine), model: model().name }));
  if (fault) throw new Error(`Nothing was saved, as “${fault[0]}” would not work: ${inPageWords(fault[1]).replace(/^.*?concept '.*?': /, "")}`);
  if (state.file) await write(mine, mine.map(({ name }) => under(state.seen, name) ?? "").join("\n"));
  else download("concepts.toml", new Blob([`format = ${state.limits.format}\n\n${joined(mine)}`]));
}

export async function save() {
  saving = true;
  draw();
  await reporting(() => inOrder(saveAll))();
  saving = false;
  draw();
}

export async function refresh() {
  const before = state.saved;
  const answer = state.file && !state.offline && (await call("api/concepts").catch((error) => (error.offline || notify(error.message, true), null)));
  if (!answer || before !== state.saved) return;
  if (joined(answer.concepts) !== joined(before)) set({ saved: answer.concepts });
  if (state.notice?.bad && state.notice.line.includes(state.file)) notify("");
}
addEventListener("focus", refresh);
watch(refresh, ["offline"]);

/** Go back to the concept file's definition, or else to the built-in one. */
function revert() {
  const { name } = current();
  checkpoint();
  set({ concepts: state.concepts.filter((one) => one.name !== name), drafts: without(state.drafts, name), scope: [], editing: null });
  if (stored(name)) (see([name], state.saved), put(stored(name)));
}

function draw() {
  const names = unsaved().map(({ name }) => name);
  const own = state.symbol && stored(state.symbol, state.concepts);
  const other = own && named([...state.saved, ...model().concepts], own.name);
  const status = saving ? "Saving…" : !state.file ? "" : names.length ? `Not saved: ${names.join(", ")}` : definitions().length ? "✓ Saved" : "";
  render($("saving"),
    button(state.file ? `Save to ${state.file}` : "Download concepts", save, { disabled: !names.length, title: "Ctrl+S" }),
    other && other.source !== own.source && names.includes(own.name) && button("Revert", revert, { title: `Go back to the stored ${own.name}` }),
    quiet(status));
}
watch(draw);
