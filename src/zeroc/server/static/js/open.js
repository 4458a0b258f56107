// Opening files and examples, and changing the model.

import { call, request } from "./api.js";
import { composed, named, same, show, suits, unsaved } from "./definitions.js";
import { notify } from "./dom.js";
import { blank, fromAnswer, fromRows } from "./pictures.js";
import { checkpoint, current, modelFor, modelNamed, set, state } from "./state.js";

const FILE_MB = 16;
const lastSeen = new Map(); // By model: the pictures that it showed before a change of model.
let turn = 0;

/** The entries of examples/index.json whose model is served. */
export const tours = [];

export async function loadTours() {
  const listed = await (await request("examples/index.json")).json();
  tours.push(...listed.filter((tour) => modelNamed(tour.model)));
}

/** Load something, and apply it unless something else was asked for meanwhile. */
async function lastWins(load, apply) {
  const mine = ++turn;
  const loaded = await load();
  if (mine !== turn) return;
  checkpoint();
  apply(loaded);
}

async function read(name, blob, model) {
  if (blob.size > FILE_MB * 2 ** 20) throw new Error(`${name}: larger than the limit of ${FILE_MB} MB`);
  const content = await new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(blob.size ? reader.result.split(",").at(-1) : "");
    reader.onerror = () => reject(new Error(`${name}: it cannot be read`));
    reader.readAsDataURL(blob);
  });
  const { pictures } = await call("read", { model: model.name, image: { name, content } });
  const grids = await Promise.all(pictures.map((one) => fromAnswer(one, model.input, content)));
  return { grids, picture: grids[0] };
}

const readTour = async (tour, model) =>
  read(tour.file, await (await request(`examples/${tour.file}`)).blob(), model);

function use(model, pictures, solver = state.solver) {
  if (state.model) lastSeen.set(state.model, { grids: state.grids, picture: state.picture });
  set({ ...pictures, model, solver: model.solvers.includes(solver) ? solver : "search", picking: false });
}

/** An example's concept, under a name that hides none of the user's. */
async function conceptOf(tour, model) {
  const definition = tour.concept ? named(model.concepts, tour.concept)
    : tour.text ? (await call("definitions", { text: tour.text })).concepts[0]
    : await call("learn", { model: "grid", name: tour.name, images: [drawingOf(tour).image] });
  const own = named([...state.saved, ...unsaved()], definition.name);
  return own && !same(own, definition) ? { ...definition, name: `${definition.name}-example` } : definition;
}

const drawingOf = ({ drawing }) =>
  fromRows(drawing.map((row) => [...row].map((cell) => Number(cell) || 0)), "example");

export const openTour = (tour, model = modelNamed(tour.model)) => lastWins(
  () => Promise.all([readTour(tour, model), conceptOf(tour, model)]),
  ([pictures, definition]) => {
    use(model, pictures, tour.solver ?? "search");
    show([definition]);
    const example = tour.drawing ? drawingOf(tour) : blank(9);
    set({ tour, example, box: null, counters: [], taught: tour.drawing ? definition.name : null });
  },
);

/** Keep the picture if the model reads grids too, and the concept if it has the primitives. */
export function chooseModel(model) {
  const tour = tours.find((one) => one.model === model.name) ??
    tours.find((one) => modelNamed(one.model).input === model.input);
  const both = model.input === "grid" && state.picture.kind === "grid";
  const opened = state.picture.kind === model.input && !state.tour;
  const keeps = suits(model, current());
  return lastWins(
    () => Promise.all([
      both || opened ? {} : lastSeen.get(model) ?? readTour(tour, model),
      keeps ? null : conceptOf(tour, modelNamed(tour.model)),
    ]),
    ([pictures, fallback]) => {
      use(model, pictures);
      if (pictures.picture) set({ tour: state.tour && { hint: "" } });
      const other = !keeps && [fallback, ...composed()].find((one) => suits(model, one));
      if (!other) return;
      notify(`The ${model.name} model lacks primitives of “${current().name}”, so this is “${other.name}”.`);
      show([other]);
    },
  );
}

export function openBlank(side) {
  const pictures = { grids: [], picture: blank(side) };
  return lastWins(() => null, () => (use(modelFor("grid"), pictures), set({ tour: null })));
}

/** A picture that the model cannot read goes to a model of the other kind. */
export function openFile(file) {
  if (file.name.toLowerCase().endsWith(".toml")) return openConcepts(file);
  const others = state.models.filter((model) => model.input !== state.model.input);
  const other = others.find((model) => suits(model, current())) ?? others[0];
  const readWith = async (model) => [model, await read(file.name, file, model)];
  const load = () => readWith(state.model).catch((error) => {
    if (error.status !== 422 || !other) throw error;
    return readWith(other).catch((second) => Promise.reject(other.input === "grid" ? second : error));
  });
  return lastWins(load, ([model, pictures]) => {
    if (model !== state.model) notify(`${file.name} is open in the ${model.name} model, which can read it.`);
    use(model, pictures);
    set({ tour: null });
  });
}

function openConcepts(file) {
  const load = async () => {
    const { concepts } = await call("definitions", { text: await file.text() });
    if (!concepts.length) throw new Error(`${file.name}: it holds no definition`);
    return concepts;
  };
  return lastWins(load, (concepts) => concepts.forEach((definition) => show([definition])));
}
