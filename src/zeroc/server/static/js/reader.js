// Keeps the server's reader at work: lessons first, and then the searches that the server finds due.
// What is due follows from the project, so it goes on after a reload.

import { call, inPageWords } from "./api.js";
import { inOrder, put } from "./concepts.js";
import { addArea, choose, seek } from "./desk.js";
import { counted } from "./dom.js";
import { desk, inputs, isRuled } from "./places.js";
import { notify, same, set, state, watch, without } from "./state.js";

let running = null;
let finished = null; // The inputs for which nothing was due.

function nextJob() {
  if (state.stopped || state.offline) return null;
  const [task] = state.tasks;
  if (task) return { task, run: (signal) => doTask(task, signal) };
  return (isRuled() ? state.ruled.doing : !same(inputs(), finished)) && { run: advance };
}

watch(async () => {
  if (running) {
    const unwanted = state.stopped || running.key !== state.key || (running.task && !state.tasks.includes(running.task));
    return unwanted && running.controller.abort();
  }
  for (let job; (job = nextJob()); ) {
    running = { ...job, key: state.key, controller: new AbortController() };
    set({ working: true });
    await job.run(running.controller.signal).catch(reportError);
  }
  running = null;
  set({ working: false });
});

const interrupted = (error) => error.offline || error.name === "AbortError";

async function advance(signal) {
  const before = inputs();
  try {
    const more = await call("page/advance", desk(), { signal });
    finished = more ? null : before;
    if (more || state.ruled.doing) set({ steps: state.steps + 1 });
  } catch (error) {
    if (!interrupted(error)) (notify(error.message, true), set({ stopped: true }));
  }
}

async function doTask(task, signal) {
  const done = () => set({ tasks: state.tasks.filter((one) => one !== task) });
  const texts = state.concepts.filter(({ name }) => name !== task.name).map(({ source }) => source);
  try {
    const apply = await (task.legend ? readLegend : learn)(task, texts, signal);
    await inOrder(() => state.tasks.includes(task) && (apply(), done()));
  } catch (error) {
    if (interrupted(error) || !state.tasks.includes(task)) return;
    notify(error.message, true);
    done();
  }
}

const sentences = (lines) => lines.map((line) => ` ${inPageWords(line)}.`).join("");

async function learn({ name, lesson, example, anew, labelAt }, texts, signal) {
  const body = { name, texts, example: lesson.example, oriented: lesson.oriented, for_model: lesson.forModel, label: lesson.label, label_at: labelAt };
  const { definition, place, label, alike, warnings } = await call("page/learn", body, { signal });
  return () => {
    put(definition, { example });
    set({ lessons: { ...state.lessons, [name]: { ...lesson, place, label, source: definition.source } }, drafts: without(state.drafts, name) });
    seek(name);
    if (!example || !state.symbol) choose(name);
    const known = alike.length ? ` The example also fits ${alike.join(", ")}.` : "";
    const learned = labelAt ? `Every “${name}” now reports its label, as the example has “${label}”.`
      : `Learned “${name}”: ${counted(Object.keys(definition.parts).length, "part")}.${known}${sentences(warnings)}`;
    if (!example) notify(learned + (anew ? " It was learned anew from its example; Undo brings back your edits." : ""));
  };
}

async function readLegend({ legend: { page, box } }, texts, signal) {
  const definitions = await call("page/legend", { page, box, texts }, { signal });
  return () => {
    for (const one of definitions) (put(one), seek(one.name));
    choose(definitions[0].name);
    addArea({ box, keep: false }, page.source);
    notify(`Learned ${counted(definitions.length, "symbol")} from the legend, which is left out of the count.`);
  };
}
