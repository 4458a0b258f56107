// Opening files, examples and new revisions, and changing how a document is read.

import { call, inPageWords, queue, request, upload } from "./api.js";
import { named, needed, put } from "./concepts.js";
import { choose, model, modelNamed, page, reference, seek } from "./desk.js";
import { counted, question } from "./dom.js";
import { enter } from "./keeping.js";
import { blank } from "./pictures.js";
import { checkpoint, notify, project, set, state, without } from "./state.js";

const inOrder = queue();

/** The entries of examples/index.json. */
export const tours = [];

/** Go to another project. Files that are being opened stay with this one. */
export const switchTo = (key) => inOrder(() => enter(key));

const begin = async (fields) => enter(await call("page/projects", fields));
export const startProject = (fields) => inOrder(() => begin(fields));

async function pagesOf(opening) {
  const { model, sources, notes } = await call("page/open", opening);
  const { name, document, background } = opening;
  return { notes: notes.map(inPageWords), pages: sources.map((source) => ({ name, source, model, document, background })) };
}

/** Each example is a project of its own. */
export const openTour = (tour) => inOrder(async () => {
  const known = (await call("page/projects")).find(({ name, example }) => example && name === tour.title);
  if (known) return enter(known.key);
  const document = await upload("documents", await (await request(`examples/${tour.file}`)).blob());
  const { pages } = await pagesOf({ document, name: tour.file, model: tour.model, insist: true });
  const written = tour.text ? (await call("api/definitions", { text: tour.text })).concepts : [];
  const symbol = written[0]?.name ?? tour.concept;
  const tasks = (tour.lessons ?? []).map(({ name, box, drawing }) => {
    const image = drawing?.map((row) => [...row].map((cell) => Number(cell) || 0));
    const example = image ? { page: { model: "grid", source: "example", image } } : { page: reference(pages[0]), box };
    return { name, example: true, lesson: { example, oriented: false } };
  });
  await begin({
    name: tour.title, example: true, pages, source: pages[0].source, solver: tour.solver, tasks, symbol,
    symbols: symbol ? [{ name: symbol, on: true }] : [], concepts: written.map(({ name, source }) => ({ name, source, example: true })),
  });
});

/** From an example, only the symbols that the user made or changed come along. */
function carried() {
  const symbols = state.example ? state.symbols.filter(({ name }) => named(state.concepts, name)?.example !== true) : [];
  const concepts = needed(symbols.map(({ name }) => name)).map((one) => without(one, "table"));
  const lessons = Object.fromEntries(Object.entries(state.lessons).filter(([name]) => named(concepts, name)));
  return { symbols, concepts, lessons, symbol: symbols.at(-1)?.name };
}

function freeName(name, replaced) {
  let [free, number] = [name, 1];
  while (free !== replaced && state.pages.some((one) => one.name === free)) free = name.replace(/(\.[^.]*)?$/, ` (${++number})$1`);
  return free;
}

function addPages(pages) {
  checkpoint();
  set({ pages: [...state.pages, ...pages], source: pages[0].source, stopped: false, tool: state.symbols.length ? "select" : "box" });
}

export const openBlank = (side) => inOrder(async () => {
  const reader = model().input === "grid" ? model().name : "grid";
  if (state.example) await begin({ name: "Grids", ...carried() });
  const name = freeName("grid");
  addPages([{ name, source: name, model: reader, image: blank(side) }]);
  set({ tool: "paint" });
});

/** Where further documents go: "here", into a "new" project, or in place of an older "revision". */
async function destination(files) {
  if (state.example || !state.pages.length) return { way: state.example ? "new" : "here" };
  const old = files.length === 1 && (state.pages.find(({ name }) => name === files[0].name) ?? page());
  const choices = { here: "Add to this project", new: "Start a new project", ...(old?.document && { revision: `New revision of ${old.name}` }) };
  const text = "All documents of one project are counted together. A new revision keeps the symbols, areas and verdicts.";
  const way = await question(`Where does ${files.length > 1 ? "this work" : files[0].name} belong?`, text, choices);
  return { way, replaced: way === "revision" && old.name };
}

/** Each file is opened or gets a line, whatever becomes of the others. */
export const openFiles = (files) => inOrder(async () => {
  const [lines, failures, controller] = [[], [], new AbortController()];
  const rank = ({ name }) => (/\.zeroc$/i.test(name) ? 0 : /\.toml$/i.test(name) ? 2 : 1);
  const target = { documents: files.filter((file) => rank(file) === 1) };
  for (const file of files.toSorted((a, b) => rank(a) - rank(b))) {
    const progress = (share) => set({ upload: { words: `Opening ${file.name}`, share, cancel: () => controller.abort() } });
    try {
      controller.signal.throwIfAborted();
      progress(0);
      const send = (kind, most) => sent(kind, most, file, progress, controller.signal);
      lines.push(...(await [openArchive, openDocument, openConcepts][rank(file)](file, send, target)));
    } catch (error) {
      const cause = error.name === "AbortError" ? "cancelled" : error.message;
      failures.push(cause.startsWith(file.name) ? cause : `${file.name}: ${cause}`);
    }
  }
  set({ upload: null });
  notify([...failures, ...lines].join("\n"), failures.length > 0);
});

async function sent(kind, most, file, progress, signal) {
  if (file.size > most) throw new Error(`larger than the limit of ${most / 2 ** 20} MB; split it, or use zeroc count`);
  await file.slice(0, 1).arrayBuffer().catch(() => Promise.reject(new Error("it cannot be read; if it is a folder, open the files in it")));
  return upload(kind, file, progress, signal);
}

async function openArchive(file, send) {
  await enter(await send("archives", state.limits.archive));
  return [`${file.name}: opened as the project “${state.name}”`];
}

/** The first document that can be read decides the `target` of those that came with it. */
async function openDocument(file, send, target) {
  const document = await send("documents", state.limits.document);
  const twin = !state.example && state.pages.find((one) => one.document === document && !one.image);
  if (twin) {
    set({ source: twin.source });
    return [`${file.name}: it is open already${twin.name === file.name ? "" : `, as ${twin.name}`}`];
  }
  // As in the command, a photograph's model is never guessed. Once chosen, it reads the next one too.
  const opening = { document, name: file.name, model: model().input === "rgb" && !state.example ? model().name : null };
  let { pages, notes } = await pagesOf(opening);
  if (!("way" in target)) Object.assign(target, await destination(target.documents));
  if (!target.way) return [];
  if (target.way === "new") await begin({ name: file.name.replace(/(.)\.[^.]*$/, "$1").slice(0, 200), ...carried() });
  target.way = "here";
  const name = freeName(file.name, target.replaced);
  if (name !== file.name) ({ pages } = await pagesOf({ ...opening, name }));
  if (target.replaced) return [...notes, await revise(target.replaced, pages)];
  addPages(pages);
  const photo = pages[0].model === "drawing" && /\.(png|jpe?g|webp)$/i.test(file.name);
  return photo ? [...notes, `${file.name}: read as a drawing; for solids or coloured shapes choose the model objects, and for shaded bars 3d`] : notes;
}

async function revise(name, pages) {
  const before = [state.pages, state.verdicts];
  const { changed, dropped } = await call("page/revision", { project: project(), name, pages });
  if (before[0] !== state.pages || before[1] !== state.verdicts) return revise(name, pages);
  checkpoint();
  set({ ...changed, source: pages[0].source, selected: null, stopped: false });
  const lost = dropped ? ` The drawing has changed at ${counted(dropped, "verdict")}, so look there again.` : "";
  return `${pages[0].name} takes the place of ${name === pages[0].name ? "its earlier revision" : name}.${lost}`;
}

async function openConcepts(file) {
  const { concepts } = await call("api/definitions", { text: await file.text() });
  if (!concepts.length) throw new Error("it holds no definition");
  const differs = (list) => concepts.filter(({ name, source }) => (named(list, name) ?? { source }).source !== source);
  const lines = [
    ...differs(state.concepts).map(({ name }) => `its “${name}” takes the place of this project’s; Undo brings that back`),
    ...differs(state.saved).map(({ name }) => `its “${name}” is not the one in ${state.file}, which Save replaces only if you agree`),
  ];
  checkpoint();
  set({ seen: concepts.reduce((seen, { name }) => without(seen, name), state.seen) });
  for (const one of concepts) (put(one), seek(one.name), choose(one.name));
  return lines.map((line) => `${file.name}: ${line}`);
}

/** Read the shown document in another way. If that fails, all stays as it was. */
export const reread = (changes) => inOrder(async () => {
  const { name, document, image, ...old } = page();
  const { model: reader, background } = { ...old, ...changes };
  const drawn = state.pages.some((one) => one.name === name && one.image);
  if (drawn && (modelNamed(reader).input !== "grid" || background !== old.background)) {
    throw new Error(`${name} has been drawn on, so it is a grid whose background is 0.`);
  }
  const read = document && (await pagesOf({ document, name, model: reader, background, insist: true }));
  checkpoint();
  set({ pages: state.pages.map((one) => (one.name === name ? { ...one, model: reader, background } : one)) });
  notify(read?.notes.join("\n"));
});
