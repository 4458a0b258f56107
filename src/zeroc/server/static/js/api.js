// Calls to the server.

import { set, state } from "./state.js";

const RETRY_MS = 1000;

/** The response to a request. A refusal becomes an error with the server's line and `status`. */
export async function request(route, body, { method = body ? "POST" : "GET", signal } = {}) {
  const headers = { "content-type": "application/json" };
  const response = await fetch(route, { method, headers, signal, body: JSON.stringify(body) })
    .catch((error) => Promise.reject(signal?.aborted ? error : lost()));
  if (response.ok) return response;
  throw refusal(await response.text(), response.status);
}

export const call = async (...values) => (await request(...values)).json();

/** Send one of the `documents` or `archives`, and give the key by which the server knows it. `progress` gets a share. */
export const upload = (kind, blob, progress, signal) => new Promise((resolve, reject) => {
  const sending = new XMLHttpRequest();
  signal?.addEventListener("abort", () => (sending.abort(), reject(signal.reason)));
  sending.upload.onprogress = ({ loaded, total }) => progress?.(loaded / total);
  sending.onerror = () => reject(lost());
  sending.onload = () => sending.status === 200
    ? resolve(JSON.parse(sending.response)) : reject(refusal(sending.response, sending.status));
  sending.open("POST", `page/${kind}`);
  sending.send(blob);
});

function refusal(text, status) {
  if (status === 503) return lost();
  const line = text.startsWith("{") ? JSON.parse(text).error : `The server answered with status ${status}.`;
  return Object.assign(new Error(inPageWords(line)), { status });
}

export const inPageWords = (line) =>
  line
    .replace(/^text: /, "")
    .replace(/ with --for \S+/, "")
    .replaceAll("with --box", "with a smaller box")
    .replaceAll(/(with )?--oriented/g, "$1“Direction matters”")
    .replace("give counter-examples", "reject a wrong match")
    .replace("; see `zeroc concepts`", "; see the catalogue")
    .replaceAll("--model", "the model");

/** Note that the server is gone, and keep asking until it is back. */
function lost() {
  if (!state.offline) {
    set({ offline: true });
    const timer = setInterval(async () => {
      if (!(await fetch("page/limits").catch(() => null))?.ok) return;
      clearInterval(timer);
      set({ offline: false, notice: state.notice?.offline ? null : state.notice });
    }, RETRY_MS);
  }
  return Object.assign(new Error("That was not done, as the server does not answer."), { offline: true });
}

/** Makes tasks run one after another, each on the state that the last one left. */
export function queue() {
  let last = Promise.resolve();
  return (task) => (last = last.then(task, task));
}
