// Saving to the concept file, or downloading if the server has none.

import { call, inPageWords } from "../api.js";
import { current, inOrder, named, needed } from "../concepts.js";
import { desk, model, sought } from "../desk.js";
import { $, ask, button, download, quiet, render } from "../dom.js";
import { checkpoint, notify, reporting, set, state, watch, without } from "../state.js";

const joined = (definitions, key = "source") => definitions.map((one) => one[key]).join("\n");
const stored = (name, concepts = state.saved) => concepts.find((one) => one.name === name);

/** All that the user made or changed, and those of the examples' concepts that are in use here. */
function unsaved() {
  const used = needed([...sought(), ...state.concepts.filter(({ example }) => !example).map(({ name }) => name)]);
  return state.concepts.filter((one) => used.includes(one));
}

/** Take in the file's definitions. One that is sought and has gone from it stays, as unsaved. */
function adopt(concepts, written = []) {
  const inUse = needed(Object.values(state.desks).flatMap(({ symbols }) => symbols.map(({ name }) => name)));
  const gone = state.saved.filter((one) => inUse.includes(one) && !stored(one.name, concepts));
  const own = state.concepts.filter((one) => !written.includes(one) && one.source !== stored(one.name, concepts)?.source)
    .map((one) => (stored(one.name, written) ? { ...one, seen: stored(one.name, concepts).source } : one));
  const kept = [...own, ...gone.map(({ name, source, table }) => ({ name, source, table, seen: "" }))];
  if (written.length || gone.length || own.length < state.concepts.length) set({ concepts: kept });
  if (joined(concepts) !== joined(state.saved)) set({ saved: concepts });
}

async function write(definitions, replaces) {
  try {
    adopt((await call("api/concepts", { text: joined(definitions), replaces }, { method: "PATCH" })).concepts, definitions);
    notify(`Saved ${definitions.map(({ name }) => name).join(", ")} in ${state.file}.`);
  } catch (error) {
    if (error.status !== 409) throw error;
    await settle(definitions, error.message);
  }
}

/** Show what the file holds now, and let the user choose. */
async function settle(definitions, message) {
  const { concepts } = await call("api/concepts");
  const changed = concepts.filter(({ name, source }) => (stored(name, definitions)?.seen ?? source) !== source);
  const dialog = $("conflict");
  dialog.querySelector("p").textContent = `${message}. The file now has:`;
  dialog.querySelector("pre").textContent = joined(changed) || "(no such definition)";
  dialog.querySelector("[value=theirs]").hidden = !changed.length;
  const choice = await ask(dialog);
  if (choice === "mine") await write(definitions, joined(concepts));
  if (choice !== "theirs") return;
  checkpoint();
  set({ saved: concepts, concepts: state.concepts.filter(({ name }) => !stored(name, changed)) });
}

export const save = reporting(() => inOrder(async () => {
  const [typing] = Object.keys(state.drafts);
  if (typing) throw new Error(`Nothing was saved: the text of “${typing}” has a mistake.`);
  const definitions = unsaved();
  if (!definitions.length) return;
  const [fault] = Object.entries(await call("page/check", { text: joined(definitions), model: model().name }));
  if (fault) throw new Error(`Nothing was saved, as “${fault[0]}” would not work: ${inPageWords(fault[1]).replace(/^.*?concept '.*?': /, "")}`);
  if (state.file) await write(definitions, joined(definitions, "seen"));
  else download("concepts.toml", new Blob([`format = 2\n\n${joined(definitions)}`]));
}));

async function refresh() {
  const before = state.saved;
  const answer = state.file && !state.offline && (await call("api/concepts").catch(() => null));
  if (answer && before === state.saved) adopt(answer.concepts);
}
addEventListener("focus", refresh);
watch(refresh, ["offline"]);

function revert() {
  const { name } = current();
  checkpoint();
  set({ concepts: state.concepts.filter((one) => one.name !== name), drafts: without(state.drafts, name), scope: [], editing: null });
}

watch(() => {
  const names = unsaved().map(({ name }) => name);
  const own = desk().symbol && stored(desk().symbol, state.concepts);
  const status = names.length ? `Not saved: ${names.join(", ")}` : state.saved.length ? "✓ Saved" : "";
  render($("saving"),
    button(state.file ? `Save to ${state.file}` : "Download concepts", save, { disabled: !names.length, title: "Ctrl+S" }),
    own && named([...state.saved, ...model().concepts], own.name) && button("Revert", revert, { title: `Go back to the stored ${own.name}` }),
    quiet(status));
});
