// All that the page shows. Values are replaced and never changed, which makes undo a copy.

/** The user's work: it can be undone, and the server keeps it. */
const WORK = {
  title: null, // Of the open desk. Each example has its own, so none replaces anything.
  desks: {},
  concepts: [], // Definitions that the concept file does not hold, or not in this form.
  lessons: {}, // By name: the example that a concept was learned from.
  drafts: {}, // By name: typed text that is no definition yet, with its error.
};
export const WORK_KEYS = Object.keys(WORK);

export const state = {
  ...WORK,
  past: [],
  future: [],
  models: [],
  colors: [],
  partColors: [],
  file: null,
  saved: [], // The concept file's definitions.
  results: new Map(), // The last search of each page.
  ruled: { inputs: [], places: new Map() }, // The server's last rulings, and what they followed from.
  loaded: 0, // Counts the pictures that have arrived.
  job: null, // What the reader is doing, in words.
  upload: null,
  stopped: false,
  offline: false,
  notice: null,
  tool: "select",
  color: 8,
  numbers: false,
  selected: null, // A place, which stands for whatever is found there later.
  sliding: null, // The threshold under the user's hand.
  lit: null, // The paths of the parts under the pointer or focus.
  scope: [], // The keys that lead to the inner table in the editor.
  editing: null, // The part or relation in the inspector.
};

const watchers = [];
let changed = new Set();

/** Call `listener` once after each batch of changes, or only of changes to these keys. */
export function watch(listener, keys = Object.keys(state)) {
  watchers.push({ keys, listener });
}

export function set(changes) {
  for (const [key, value] of Object.entries(changes)) {
    if (state[key] === value) continue;
    if (!changed.size) queueMicrotask(tell);
    state[key] = value;
    changed.add(key);
  }
}

function tell() {
  const batch = changed;
  changed = new Set();
  if (state.title === null) return;
  for (const { keys, listener } of watchers) if (keys.some((key) => batch.has(key))) listener();
}

export const work = () => Object.fromEntries(WORK_KEYS.map((key) => [key, state[key]]));

/** Mark the point to which the next undo returns. */
export function checkpoint() {
  if (state.title !== null) set({ past: [...state.past.slice(-199), work()], future: [] });
}

function travel(from, to) {
  if (!state[from].length) return;
  const stacks = { [from]: state[from].slice(0, -1), [to]: [...state[to], work()] };
  set({ ...state[from].at(-1), ...stacks, editing: null, lit: null, notice: null });
}

export const undo = () => travel("past", "future");
export const redo = () => travel("future", "past");

export const notify = (line, bad = false) => set({ notice: line ? { line, bad } : null });

/** An event handler that shows its failure. */
export const reporting = (action) => async (...values) => {
  try {
    return await action(...values);
  } catch (error) {
    if (error.name !== "AbortError") set({ notice: { line: error.message, bad: true, offline: error.offline } });
    if (error instanceof TypeError || error instanceof ReferenceError) reportError(error);
  }
};

/** An object without one key. */
export const without = (object, key) => Object.fromEntries(Object.entries(object).filter(([other]) => other !== key));

/** What an object holds under a key that the user chose, such as "constructor". */
export const under = (object, key) => (object && Object.hasOwn(object, key) ? object[key] : undefined);
