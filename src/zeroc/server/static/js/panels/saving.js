// Panel 2: saving to the concept file, or downloading if the server has none.

import { call } from "../api.js";
import { joined, named, same, show, unsaved, withParts } from "../definitions.js";
import { $, download, reporting } from "../dom.js";
import { checkpoint, current, set, state, watch } from "../state.js";

/** The unsaved definitions that the editor holds or that those are made of. */
const toSave = () => {
  const needed = state.definitions.flatMap(withParts);
  return unsaved().filter((one) => named(needed, one.name));
};

/** Take in the file's definitions, but remember the old version of any that is being edited. */
function adopt(concepts) {
  const edited = unsaved().filter((one) => !same(one, named(concepts, one.name)));
  const saved = [
    ...concepts.filter((one) => !named(edited, one.name)),
    ...state.saved.filter((one) => named(edited, one.name)),
  ];
  const newer = named(saved, current().name);
  const follows = newer && !named(edited, newer.name) && !same(newer, current()) && !state.textError;
  if (follows) show([newer]);
  const drafts = state.drafts.filter((one) => named(edited, one.name));
  if (joined(saved) !== joined(state.saved)) set({ saved, drafts });
}

async function save(definitions, seen) {
  const replaces = joined(seen.filter((one) => named(definitions, one.name)));
  try {
    adopt((await call("concepts", { text: joined(definitions), replaces }, { method: "PATCH" })).concepts);
  } catch (error) {
    if (error.status !== 409) throw error;
    await settle(definitions, seen, error.message);
  }
}

/** Show what the file holds now, and let the user choose. */
async function settle(definitions, seen, message) {
  const { concepts } = await call("concepts");
  const changed = concepts.filter((one) => named(definitions, one.name) && !same(one, named(seen, one.name)));
  const dialog = $("conflict");
  dialog.querySelector("p").textContent = `${message}. The file now has:`;
  dialog.querySelector("pre").textContent = joined(changed) || "(no such definition)";
  dialog.querySelector("[value=theirs]").hidden = !changed.length;
  dialog.returnValue = "";
  dialog.showModal();
  await new Promise((resolve) => (dialog.onclose = resolve));
  if (dialog.returnValue === "mine") await save(definitions, concepts);
  if (dialog.returnValue !== "theirs") return;
  checkpoint();
  show([named(changed, current().name) ?? current()]);
  set({ saved: concepts, drafts: state.drafts.filter((one) => !named(changed, one.name)) });
}

$("save").onclick = reporting(() => {
  if (state.file) return save(toSave(), state.saved);
  const all = new Set([...state.definitions, ...unsaved()]);
  download("concepts.toml", new Blob([`format = 1\n\n${joined([...all])}`]));
});

addEventListener("focus", async () => {
  const before = state.saved;
  const answer = state.file && current() && (await call("concepts").catch(() => null));
  if (answer && before === state.saved) adopt(answer.concepts);
});

watch(["definitions", "drafts", "saved", "textError"], () => {
  const replaces = toSave().some((one) => named(state.saved, one.name));
  const idle = Boolean(state.file) && !toSave().length;
  $("save").textContent = state.file ? `${replaces ? "Update" : "Save to"} ${state.file}` : "Download concepts";
  $("save").disabled = idle || Boolean(state.textError);
  $("save-status").textContent = !idle ? "" : named(state.saved, current().name) ? "✓ Saved" : "Built in";
});
