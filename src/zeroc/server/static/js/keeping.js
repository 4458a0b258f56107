// The server keeps each project. Until it has, the browser does, so a reload at any moment is safe.

import { call, queue } from "./api.js";
import { inOrder } from "./concepts.js";
import { question } from "./dom.js";
import { PROJECT, VISIT, notify, picked, project, set, state, watch } from "./state.js";

export const tab = Math.random().toString(36).slice(2);
const sending = queue();
let [count, revision, kept] = [0, "", picked(PROJECT)];

const unkept = () => Object.keys(PROJECT).some((key) => state[key] !== kept[key]);
const tabOf = (one) => one?.split(":")[0];
const stashOf = (key) => `zeroc-project-${key}`;

/** What another tab did cannot be undone here. */
function take(stored) {
  revision = stored.revision ?? "";
  set({ ...picked(PROJECT, stored), past: [], future: [] });
  kept = picked(PROJECT);
}

function show(key) {
  set({ key });
  history.replaceState(null, "", `?project=${key}`);
}

/** Leave the open project, once all that was done in it is kept, and open another. */
export const enter = (key) => inOrder(async () => {
  if (key === state.key) return;
  const stored = await call(`page/projects/${key}`);
  await keep();
  if (unkept()) throw new Error(`“${state.name}” is not stored yet, so it stays open.`);
  set(VISIT);
  take(stored);
  show(key);
  const stash = JSON.parse(localStorage.getItem(stashOf(key)));
  localStorage.removeItem(stashOf(key));
  if (stash && (stash.after === revision || stash.tab === tabOf(revision))) set(stash.project);
  if (!state.symbols.length && !state.tasks.length) set({ tool: "box" });
});

/** The open project has been deleted, so nothing of it is to be kept. */
export function abandon() {
  kept = picked(PROJECT);
}

/** Ends when the server has the project as it is now, or cannot take it. */
export const keep = () => sending(send);

async function send() {
  while (unkept() && !state.offline) {
    const [sent, body] = [picked(PROJECT), { project: { ...project(), revision: `${tab}:${++count}` }, after: revision }];
    const error = await call(`page/projects/${state.key}`, body, { method: "PUT" }).catch((thrown) => thrown);
    if (!error) [revision, kept] = [body.project.revision, sent];
    else if (error.status === 409) await settle().catch(() => null);
    else if (!error.offline) {
      notify(`Your work cannot be kept for a reload: ${error.message}`, true);
      break;
    }
  }
  document.body.dataset.kept = !unkept();
}

/** This tab never writes over another's work. Its own goes on as a copy, unless the user drops it. */
async function settle() {
  const stored = await call(`page/projects/${state.key}`).catch((error) => (error.status === 409 ? null : Promise.reject(error)));
  const choices = { theirs: "Take the other tab’s", mine: "Keep mine as a copy" };
  const text = "This tab’s last change is not in it.";
  if (stored && (await question("The project was changed in another tab", text, choices, null)) === "theirs") return take(stored);
  const key = await call("page/projects", { ...project(), example: false });
  const { name } = await call(`page/projects/${key}`);
  revision = "";
  set({ name, example: false });
  show(key);
  notify(stored ? `This tab goes on as “${name}”.` : `The server no longer had this project, so it is stored anew as “${name}”.`);
}

watch(() => ((document.body.dataset.kept = false), keep()), [...Object.keys(PROJECT), "offline"]);

addEventListener("focus", async () => {
  const [key, before] = [state.key, revision];
  const stored = key && (await call(`page/projects/${key}`).catch(() => null));
  if (stored && key === state.key && before === revision && (stored.revision ?? "") !== revision && !unkept()) take(stored);
});

addEventListener("beforeunload", (event) => {
  if (!unkept()) return;
  try {
    localStorage.setItem(stashOf(state.key), JSON.stringify({ tab, after: revision, project: picked(PROJECT) }));
  } catch {
    event.preventDefault(); // The browser has no room for it, so the user is asked.
  }
});
