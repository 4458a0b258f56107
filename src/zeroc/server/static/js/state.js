// All that the page shows. Values are replaced and never changed, which makes undo a copy.

const UNDOABLE = {
  model: null,
  solver: "search",
  picture: null,
  grids: [], // The pictures of the open file.
  example: null,
  box: null, // Where the example lies in a picture that is no grid.
  counters: [],
  taught: null, // The name of the concept that was learned from the example.
  text: "",
  definitions: [], // From the last text that was valid. The last one is searched for.
  drafts: [], // Unsaved definitions that were put aside.
  tour: null, // The entry of examples/index.json that was opened last.
};

export const state = {
  ...UNDOABLE,
  past: [],
  future: [],
  models: [],
  file: null,
  saved: [], // The file's definitions as last seen.
  textError: "",
  found: null, // The last answer for the picture, and `taughtOn` that for the example.
  taughtOn: null,
  selected: 0,
  touched: null, // The cell that was drawn last.
  lit: null, // The paths of the parts under the pointer or focus.
  editing: null, // The part or relation in the inspector.
  picking: false,
  color: 8,
  numbers: false,
};

const watchers = [];
let changed = new Set();

/** Call `listener` once after each batch of changes to any of the keys. */
export function watch(keys, listener) {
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
  for (const { keys, listener } of watchers) if (keys.some((key) => batch.has(key))) listener();
}

const snapshot = () => Object.fromEntries(Object.keys(UNDOABLE).map((key) => [key, state[key]]));

/** Mark the point to which the next undo returns. */
export function checkpoint() {
  if (state.picture) set({ past: [...state.past.slice(-199), snapshot()], future: [] });
}

function travel(from, to) {
  if (!state[from].length) return;
  const stacks = { [from]: state[from].slice(0, -1), [to]: [...state[to], snapshot()] };
  set({ ...state[from].at(-1), ...stacks, editing: null, lit: null });
}

export const undo = () => travel("past", "future");
export const redo = () => travel("future", "past");

export const current = () => state.definitions.at(-1);
export const modelNamed = (name) => state.models.find((model) => model.name === name);

/** The chosen model if it reads this kind of picture, or else the first that does. */
export const modelFor = (kind) =>
  [state.model, ...state.models].find((model) => model.input === kind);
