// Calls to the server.

const PATIENCE_MS = 250;

/** The response to a request. A refusal becomes an error with the server's line and `status`. */
export async function request(route, body, { method = body ? "POST" : "GET", signal } = {}) {
  const headers = { "content-type": "application/json" };
  const response = await fetch(route, { method, headers, signal, body: JSON.stringify(body) })
    .catch(() => Promise.reject(new Error("The server does not answer. Is zeroc serve running?")));
  if (response.ok) return response;
  const { error } = await response.json();
  throw Object.assign(new Error(inPageWords(error)), { status: response.status });
}

export const call = async (route, ...rest) => (await request(`api/${route}`, ...rest)).json();

const inPageWords = (line) =>
  line
    .replace(/^text: /, "")
    .replace(/ with --for \S+/, "")
    .replace("with --box", "from the picture")
    .replace("; see `zeroc concepts`", "")
    .replace("--model", "the model");

/**
 * Runs `task(signal)` one at a time, so that answers come in order. Calls made meanwhile become
 * one further run. A slow run is aborted in favour of that one, which frees the server's worker.
 */
export function inTurn(task) {
  let running = null;
  let again = false;
  return async function run() {
    if (running) {
      const { controller, started } = running;
      if (!again) setTimeout(() => controller.abort(), started + PATIENCE_MS - performance.now());
      again = true;
      return;
    }
    do {
      again = false;
      running = { controller: new AbortController(), started: performance.now() };
      await task(running.controller.signal, () => again);
    } while (again);
    running = null;
  };
}
