// Keeping the matches up to date with the picture and the concept.

import { call, inTurn } from "./api.js";
import { joined, unsaved } from "./definitions.js";
import { $ } from "./dom.js";
import { current, modelFor, set, state, watch } from "./state.js";

const LISTED = 200;

/** The request for the matches that the page shows. */
export const question = () => ({
  model: state.model.name,
  concepts: [joined(unsaved()), joined(state.definitions)],
  concept: current().name,
  image: state.picture.image,
  all: true,
  solver: state.solver,
});

/** An answer or a refusal, with what it is about. Nothing if the request was aborted. */
async function detect(picture, changes, signal) {
  const about = { identity: picture.identity, concept: current().name, model: state.model };
  const body = { ...question(), image: picture.image, ...changes };
  const answer = await call("detect", body, { signal }).catch((error) => ({ error: error.message }));
  return signal.aborted ? null : { ...answer, ...about };
}

/** An answer may be a stroke or a keystroke behind, but never about something else. */
const ifAbout = (answer, picture) =>
  answer && answer.identity === picture.identity && answer.concept === current().name &&
  answer.model === state.model ? answer : null;

export const found = () => ifAbout(state.found, state.picture);
export const foundInExample = () => ifAbout(state.taughtOn, state.example);

/** The refusal, if the model cannot use the definition. */
export const faultOfConcept = () => (found()?.error?.startsWith("concept ") ? found().error : "");

/** The match that is explained: the selected one, or else the nearest failure. */
export const explained = () => found()?.matches?.[state.selected] ?? found()?.nearest;

/** The match under the last stroke, or else the one that was selected. */
function selection(matches) {
  const [row, column] = state.touched ?? [];
  const drawn = matches.findIndex(({ pixels }) => pixels.some(([y, x]) => y === row && x === column));
  const before = matches.findIndex(({ box }) => `${box}` === `${explained()?.box}`);
  return drawn >= 0 ? drawn : Math.max(before, 0);
}

watch(["picture", "definitions", "saved", "model", "solver"], inTurn(async (signal, outdated) => {
  $("why").ariaBusy = true;
  const answer = await detect(state.picture, { limit: LISTED }, signal);
  if (answer) set({ found: answer, selected: selection(answer.matches ?? []) });
  if (!outdated()) set({ touched: null });
  $("why").ariaBusy = outdated();
}));

watch(["example", "definitions", "taught", "model"], inTurn(async (signal) => {
  if (state.taught !== current().name || state.box) return set({ taughtOn: null });
  const changes = { model: modelFor(state.example.kind).name, all: false, solver: "search" };
  set({ taughtOn: await detect(state.example, changes, signal) });
}));
