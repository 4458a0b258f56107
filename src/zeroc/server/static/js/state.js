// All that the page shows. Values are replaced and never changed, which makes undo a copy.

/** What a person does in a project. It can be undone. */
const WORK = {
  pages: [], // Each is { name, source, model, document, background, image, areas }.
  earlier: [], // The pages of revisions that were replaced.
  source: null, // Of the page that is shown.
  symbols: [], // Each is { name, on }.
  symbol: null, // The name of the one that is edited and reviewed.
  concepts: [], // The project's own definitions, as their author left them. No verdict changes them.
  lessons: {}, // By name: the example that a concept was learned from.
  drafts: {}, // By name: typed text that is no definition yet, with its error.
  verdicts: [], // Each is { source, model, right, place, alone, group }.
  dismissed: [], // A place in each group of variants that was looked at and left out.
  tasks: [], // Lessons that are yet to be learned.
  solver: "search",
};

/** What the server keeps of a project. */
export const PROJECT = {
  ...WORK,
  name: "",
  example: false,
  seen: {}, // By name: the concept file's definition, as it was last taken or written.
  offering: true, // Whether symbols are discovered.
};

/** What starts anew in another project. */
export const VISIT = {
  past: [],
  future: [],
  ruled: { inputs: [], places: new Map(), pages: {}, taught: {}, taken: {} }, // The server's last answer.
  stopped: false,
  notice: null,
  tool: "select",
  selected: null, // A place, which stands for whatever is found there later.
  sliding: null, // The threshold under the user's hand.
  lit: null, // The paths of the parts under the pointer or focus.
  scope: [], // The keys that lead to the inner table in the editor.
  editing: null, // The part or relation in the inspector.
};

export const state = {
  ...PROJECT,
  ...VISIT,
  key: null, // Of the open project.
  models: [],
  colors: [],
  partColors: [],
  limits: {},
  file: null,
  saved: [], // The concept file's definitions.
  loaded: 0, // Counts the pictures that have arrived.
  steps: 0, // Counts the searches that have ended.
  working: false,
  upload: null,
  offline: false,
  color: 8,
  numbers: false,
  faded: false,
  wired: false,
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
  if (state.key === null) return;
  for (const { keys, listener } of watchers) if (keys.some((key) => batch.has(key))) listener();
}

/** What `from` holds under the keys of `model`. */
export const picked = (model, from = state) => Object.fromEntries(Object.keys(model).map((key) => [key, from[key] ?? model[key]]));

/** The project as the server takes it. It works out each definition's table itself. */
export const project = () => ({ ...picked(PROJECT), concepts: state.concepts.map((one) => without(one, "table")) });

/** Mark the point to which the next undo returns. A complaint is then about the past. */
export function checkpoint() {
  set({ past: [...state.past.slice(-199), picked(WORK)], future: [], notice: state.notice?.bad ? null : state.notice });
}

function travel(from, to) {
  if (!state[from].length) return;
  const stacks = { [from]: state[from].slice(0, -1), [to]: [...state[to], picked(WORK)] };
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
    return false;
  }
};

/** An object without one key. */
export const without = (object, key) => Object.fromEntries(Object.entries(object).filter(([other]) => other !== key));

/** What an object holds under a key that the user chose, such as "constructor". */
export const under = (object, key) => (object && Object.hasOwn(object, key) ? object[key] : undefined);

export const same = (some, others) => some.every((one, at) => one === others?.[at]);
