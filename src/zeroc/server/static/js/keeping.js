// The server keeps the work. Until it has, the browser does, so a reload at any moment is safe.

import { call } from "./api.js";
import { $, ask } from "./dom.js";
import { WORK_KEYS, checkpoint, notify, set, state, watch, work } from "./state.js";

const STASH = "zeroc-work";
const tab = Math.random().toString(36).slice(2);
let [count, revision, kept, sending] = [0, null, work(), false];

const unkept = () => WORK_KEYS.some((key) => state[key] !== kept[key]);
const tabOf = (one) => one?.split(":")[0];

function take(stored) {
  revision = stored.revision;
  set(stored.work);
  kept = work();
}

/** Bring back the work of the last visit, if there was one. */
export async function restore() {
  const stored = await call("page/work");
  if (stored) take(stored);
  const stash = JSON.parse(localStorage.getItem(STASH));
  localStorage.removeItem(STASH);
  if (stash && (stash.after === revision || stash.tab === tabOf(revision))) set(stash.work);
}

async function keep() {
  if (sending) return;
  sending = true;
  while (unkept() && !state.offline) {
    const body = { revision: `${tab}:${++count}`, after: revision, work: work() };
    const error = await call("page/work", body, { method: "PUT" }).catch((thrown) => thrown);
    if (!error) [revision, kept] = [body.revision, body.work];
    else if (error.status === 409) await settle().catch(() => null);
    else if (!error.offline) {
      notify(`Your work cannot be kept for a reload: ${error.message}`, true);
      break;
    }
  }
  sending = false;
  document.body.dataset.kept = !unkept();
}

async function settle() {
  const choice = await ask($("other-tab"));
  const stored = await call("page/work");
  if (choice === "mine") return (revision = stored.revision);
  checkpoint();
  take(stored);
}

watch(() => ((document.body.dataset.kept = false), keep()), [...WORK_KEYS, "offline"]);

addEventListener("focus", async () => {
  const before = revision;
  const stored = state.title !== null && (await call("page/work").catch(() => null));
  if (stored && before === revision && stored.revision !== revision && !unkept()) take(stored);
});

addEventListener("beforeunload", (event) => {
  if (!unkept()) return;
  try {
    localStorage.setItem(STASH, JSON.stringify({ tab, after: revision, work: work() }));
  } catch {
    event.preventDefault(); // The browser has no room for it, so the user is asked.
  }
});
