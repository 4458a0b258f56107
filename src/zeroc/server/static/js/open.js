// Opening files and examples, and changing how a document is read.

import { call, inPageWords, queue, request, upload } from "./api.js";
import { isTaken, named, put, users } from "./concepts.js";
import { OWN, addTask, change, choose, desk, model, modelNamed, page, reference, seek, sitAt } from "./desk.js";
import { blank } from "./pictures.js";
import { checkpoint, notify, set, state } from "./state.js";

const inOrder = queue();

/** The entries of examples/index.json. */
export const tours = [];

async function pagesOf(opening) {
  const { model, sources, notes } = await call("page/open", opening);
  const { name, document, background } = opening;
  return { notes: notes.map(inPageWords), pages: sources.map((source) => ({ name, source, model, document, background })) };
}

export const openTour = (tour) => inOrder(async () => {
  if (state.desks[tour.title]?.pages.length) return sitAt(tour.title);
  const document = await upload(await (await request(`examples/${tour.file}`)).blob());
  const { pages } = await pagesOf({ document, name: tour.file, model: tour.model, insist: true });
  const written = tour.text && (await call("api/definitions", { text: tour.text })).concepts[0];
  const { title, solver = "search" } = tour;
  // An example's concept takes a name that hides none of the user's.
  const free = (name) => (isTaken(name) && !named(users(), name)?.example ? `${name}-example` : name);
  const own = written && (await call("page/revise", { name: free(written.name), table: written.table }));
  checkpoint();
  change({ pages, source: pages[0].source, solver }, title);
  if (own) put(own, { example: true });
  const name = own?.name ?? tour.concept;
  if (name) (seek(name, true, title), choose(name, title));
  for (const { name, box, drawing } of tour.lessons ?? []) {
    const image = drawing?.map((row) => [...row].map((cell) => Number(cell) || 0));
    const example = image ? { page: { model: "grid", source: "example", image } } : { page: reference(pages[0]), box };
    addTask({ kind: "learn", name: free(name), example: true, lesson: { example, oriented: false } }, title);
  }
  sitAt(title);
});

/** Go to the user's own desk, with the symbols that were made here, and a grid's current one. */
function goHome() {
  if (state.title === OWN) return;
  const { symbols, symbol } = desk();
  const mine = ({ name }) => named(users(), name)?.example !== true || (name === symbol && model().input !== "drawing");
  for (const { name, on } of symbols.filter(mine)) (seek(name, on, OWN), choose(name, OWN));
  if (desk(OWN).symbols.some(({ name }) => name === symbol)) choose(symbol, OWN);
  sitAt(OWN);
}

function freeName(name) {
  let [free, number] = [name, 1];
  while (desk(OWN).pages.some((one) => one.name === free)) free = name.replace(/(\.[^.]*)?$/, ` (${++number})$1`);
  return free;
}

function addPages(pages) {
  checkpoint();
  goHome();
  change({ pages: [...desk().pages, ...pages], source: pages[0].source });
}

export function openBlank(side) {
  const name = freeName("grid");
  addPages([{ name, source: name, model: model().input === "grid" ? model().name : "grid", image: blank(side) }]);
  set({ tool: "paint" });
}

/** Each file is opened or gets a line, whatever becomes of the others. */
export const openFiles = (files) => inOrder(async () => {
  const [lines, failures, controller] = [[], [], new AbortController()];
  for (const file of files) {
    const progress = (share) => set({ upload: { words: `Opening ${file.name}`, share, cancel: () => controller.abort() } });
    try {
      controller.signal.throwIfAborted();
      progress(0);
      lines.push(...(await (/\.toml$/i.test(file.name) ? openConcepts(file) : openDocument(file, progress, controller.signal))));
    } catch (error) {
      const cause = error.name === "AbortError" ? "cancelled" : error.message;
      failures.push(cause.startsWith(file.name) ? cause : `${file.name}: ${cause}`);
    }
  }
  set({ upload: null });
  notify([...failures, ...lines].join("\n"), failures.length > 0);
});

async function openDocument(file, progress, signal) {
  const most = (await call("page/limits")).document;
  if (file.size > most) throw new Error(`larger than the limit of ${most / 2 ** 20} MB; split it, or use zeroc count`);
  await file.slice(0, 1).arrayBuffer().catch(() => Promise.reject(new Error("it cannot be read; if it is a folder, open the files in it")));
  const document = await upload(file, progress, signal);
  const twin = desk(OWN).pages.find((one) => one.document === document && !one.image);
  if (twin) {
    goHome();
    change({ source: twin.source });
    return [`${file.name}: it is open already${twin.name === file.name ? "" : `, as ${twin.name}`}`];
  }
  // As in the command, a photograph's model is never guessed. Once chosen, it reads the next one too.
  const chosen = state.title === OWN && model().input === "rgb" ? model().name : null;
  const { pages, notes } = await pagesOf({ document, name: freeName(file.name), model: chosen });
  signal.throwIfAborted();
  addPages(pages);
  const photo = pages[0].model === "drawing" && /\.(png|jpe?g|webp)$/i.test(file.name);
  return photo ? [...notes, `${file.name}: read as a drawing; to find solids or coloured shapes, choose the model objects`] : notes;
}

async function openConcepts(file) {
  const { concepts } = await call("api/definitions", { text: await file.text() });
  if (!concepts.length) throw new Error("it holds no definition");
  const hidden = concepts.filter(({ name, source }) => (named(state.concepts.filter(({ example }) => !example), name) ?? { source }).source !== source);
  checkpoint();
  for (const one of concepts) (put(one), seek(one.name), choose(one.name));
  return hidden.map(({ name }) => `${file.name}: its “${name}” takes the place of yours; Undo brings that back`);
}

/** Read the shown document in another way. If that fails, all stays as it was. */
export const reread = (changes) => inOrder(async () => {
  const [title, { name, document, image, ...old }] = [state.title, page()];
  const { model: reader, background } = { ...old, ...changes };
  const drawn = desk().pages.some((one) => one.name === name && one.image);
  if (drawn && (modelNamed(reader).input !== "grid" || background !== old.background)) {
    throw new Error(`${name} has been drawn on, so it is a grid whose background is 0.`);
  }
  const read = document && (await pagesOf({ document, name, model: reader, background, insist: true }));
  checkpoint();
  const pages = desk(title).pages.map((one) => (one.name === name ? { ...one, model: reader, background } : one));
  change({ pages }, title);
  notify(read?.notes.join("\n"));
});
