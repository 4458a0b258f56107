// Keeps the server's reader at work: lessons and corrections first, then the page that is shown,
// then the others. What is due follows from the state, so it goes on after a reload.

import { call, inPageWords } from "./api.js";
import { asked, definition, inOrder, ownName, put, renameOnDesk } from "./concepts.js";
import { change, choose, desk, model, page, reference, seek, sought } from "./desk.js";
import { counted } from "./dom.js";
import { WORK_KEYS, checkpoint, notify, set, state, under, watch } from "./state.js";

const PATIENCE_MS = 1000;
let running = null;

const slot = ({ source, model, background }) => JSON.stringify([state.title, source, model, background]);
export const resultOf = (one) => state.results.get(slot(one));

let questions = { pages: new WeakMap() };

/** The request for a page's matches, as text. */
function question(one) {
  const inputs = [desk().symbols, desk().solver, state.concepts, state.saved];
  if (inputs.some((input, at) => input !== questions.inputs?.[at])) {
    questions = { inputs, symbols: sought().map(asked), pages: new WeakMap() };
  }
  const solver = model(one).solvers.includes(desk().solver) ? desk().solver : "search";
  const { pages, symbols } = questions;
  if (!pages.has(one)) pages.set(one, JSON.stringify({ page: reference(one), symbols, solver }));
  return pages.get(one);
}

export const isFresh = (one) => resultOf(one)?.question === question(one);

/** The pages that are yet to be searched. Without symbols, only the shown one is read. */
export const due = () =>
  [...new Set([page(), ...(sought().length ? desk().pages : [])])].filter((one) => one && !isFresh(one));

function nextJob() {
  if (state.stopped || state.offline) return null;
  const task = desk().tasks.find(({ name }) => !under(state.drafts, name));
  if (task) return { id: task, words: `Learning ${task.name}`, run: (signal) => doTask(task, state.title, signal) };
  const [one] = due();
  if (!one) return null;
  const words = `${resultOf(one) ? "Searching" : "Reading"} ${one.source}`;
  return { id: question(one), page: one, words, run: (signal) => search(one, signal) };
}

/** A search gives way if its answer is of no use, but the shown page is always read to the end. */
function reconsider() {
  const next = nextJob();
  if (!running || next?.id === running.id) return;
  const shown = running.page?.source === page()?.source;
  const hurried = state.stopped || (next && !shown && running.page) || (!running.page && !desk().tasks.includes(running.id));
  const slow = running.page && resultOf(running.page) && performance.now() - running.started > PATIENCE_MS;
  if (hurried || slow) running.controller.abort();
}
setInterval(reconsider, PATIENCE_MS / 4);

watch(async () => {
  if (running) return reconsider();
  for (let job; (job = nextJob()); ) {
    running = { ...job, controller: new AbortController(), started: performance.now() };
    set({ job: job.words });
    await job.run(running.controller.signal).catch(reportError);
  }
  running = null;
  set({ job: null });
}, [...WORK_KEYS, "saved", "results", "stopped", "offline"]);

const interrupted = (error) => error.offline || error.name === "AbortError";

async function search(one, signal) {
  const [key, text] = [slot(one), question(one)];
  let answer;
  try {
    answer = await call("page/search", JSON.parse(text), { signal });
  } catch (error) {
    if (interrupted(error)) return;
    answer = { places: [], error: error.message };
  }
  set({ results: new Map(state.results).set(key, { ...answer, question: text }) });
}

async function doTask(task, title, signal) {
  const wanted = () => desk(title).tasks.includes(task);
  try {
    const apply = await (task.kind === "learn" ? learn : correct)(task, title, signal);
    if (!(await inOrder(() => wanted() && apply()))) return;
  } catch (error) {
    if (interrupted(error)) return;
    notify(error.message, true);
  }
  change({ tasks: desk(title).tasks.filter((one) => one !== task) }, title);
}

const sentences = (lines) => lines.map((line) => ` ${inPageWords(line)}.`).join("");

async function learn({ name, lesson, example, anew }, title, signal) {
  const body = { symbol: { name }, example: lesson.example, oriented: lesson.oriented, for_model: lesson.forModel };
  const learned = await call("page/learn", body, { signal });
  return () => {
    put(learned.definition, { example });
    set({ lessons: { ...state.lessons, [name]: { ...lesson, place: learned.example, source: learned.definition.source } } });
    seek(name, true, title);
    if (!example || !desk(title).symbol) choose(name, title);
    const parts = counted(Object.keys(learned.definition.parts).length, "part");
    const known = learned.known_as.length ? ` The example also fits ${learned.known_as.join(", ")}.` : "";
    if (anew) notify(`“${name}” was learned anew from its example. Undo brings back your edits.`);
    else if (!example) notify(`Learned “${name}”: ${parts}.${known}${sentences(learned.warnings)}`);
    return true;
  };
}

/** What a correction changed, in words. */
function gain(old, table) {
  const grew = (key) => (table[key]?.length ?? 0) > (old[key]?.length ?? 0);
  if (table.min_score && table.min_score !== old.min_score) return `now has the threshold ${table.min_score}`;
  return grew("any") ? "gained a style" : grew("unlike") ? "gained a look-alike" : "was amended";
}

/** Go back to these concepts. The verdict that changed them holds, and teaches nothing. */
function unlearn(name, concepts, title) {
  const { verdicts } = desk(title);
  const last = verdicts.findLast(({ place, right }) => place.concept === name && right !== place.counted);
  checkpoint();
  change({ verdicts: verdicts.map((one) => (one === last ? { ...one, alone: true } : one)) }, title);
  set({ concepts, notice: null });
}

/**
 * The concept follows from its last edit, which it keeps as `untaught`, and the verdicts that stand now.
 * If it is edited meanwhile, the task stays and is done again.
 */
async function correct({ name }, title, signal) {
  const old = definition(name);
  const spots = (right) => desk(title).verdicts.filter((one) => one.place.concept === name && one.right === right && !one.alone)
    .map(({ source, model, place }) => [desk(title).pages.find((one) => one.source === source && one.model === model), place.box])
    .filter(([one]) => one).map(([one, box]) => ({ page: reference(one), box }));
  const [right, wrong] = [spots(true), spots(false)];
  const own = ownName(old);
  const source = old.primitive ? old.source.replace(/.*/, () => `[${JSON.stringify(own)}]`) : old.source;
  const untaught = old.untaught ?? { name: own, source, table: old.table };
  const texts = old.primitive ? [source] : asked(name).texts.map((text) => (text === source ? untaught.source : text));
  const body = { symbol: { name: own, texts }, source: untaught.source, right, wrong, example: under(state.lessons, name)?.example };
  const amended = right.length + wrong.length ? await call("page/correct", body, { signal }) : { warnings: [] };
  return () => {
    if (definition(name).source !== old.source || under(state.drafts, name)) return false;
    const [before, taught] = [state.concepts, amended.definition];
    if (!taught && old.untaught) {
      put(untaught);
      notify(`“${own}” is again as it was before your verdicts.`);
    } else if (taught && taught.source !== source) {
      put(taught, { untaught });
      if (own !== name) renameOnDesk(title, name, own);
      const offer = own === name && { label: "Only this one", concepts: state.concepts, take: () => unlearn(name, before, title) };
      set({ notice: { line: `“${own}” ${gain(old.table, taught.table)}, which may change other matches.`, offer } });
    }
    const warning = `Your verdicts count, but “${name}” could not learn all of them.${sentences(amended.warnings.slice(-1))}`;
    const said = state.concepts !== before && state.notice;
    if (amended.warnings.length) set({ notice: { ...said, line: [said?.line, warning].filter(Boolean).join(" ") } });
    return true;
  };
}
