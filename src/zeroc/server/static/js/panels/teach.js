// Panel 1: the example, its counter-examples, and learning from them.

import { call } from "../api.js";
import { Board } from "../board.js";
import { joined, show, unsaved } from "../definitions.js";
import { $, counted, make, notify, refill } from "../dom.js";
import { blank, cutOut, isEditable, isolated, thumbnail } from "../pictures.js";
import { foundInExample } from "../solve.js";
import { checkpoint, current, modelFor, set, state, watch } from "../state.js";

let turn = 0;
let suggested = ""; // The name that the page put in the field, as against one that was typed.

const board = new Board($("pad"), "example", {
  marks: () => ({ chosen: foundInExample()?.matches?.[0], lit: state.lit, box: state.box }),
  onPaint: (example) => set({ example }),
});
watch(["taughtOn", "box"], () => board.redraw());

function report(line, bad = false) {
  $("lesson-status").textContent = line;
  $("lesson-status").classList.toggle("bad", bad);
}

/** Learn from the panel's contents with changes that stay only on success. Returns any error. */
async function learn(name, changes = {}) {
  const { example, box, counters } = { ...state, ...changes };
  const [mine, before] = [++turn, state.definitions];
  const model = modelFor(example.kind);
  report("Learning…");
  const learned = await call("learn", {
    model: model.name,
    for_model: model === state.model ? null : state.model.name,
    concepts: [joined(unsaved())],
    name,
    images: [example.image],
    box,
    counter_examples: counters.map((counter) => counter.image),
    oriented: $("oriented").checked,
  }).catch((error) => error);
  if (mine !== turn) return;
  if (before !== state.definitions) return report("");
  if (learned instanceof Error) {
    report(learned.message, true);
    return learned;
  }
  checkpoint();
  show([learned]);
  set({ ...changes, taught: name });
  await Promise.resolve(); // Until the watchers have cleared the last report.
  const size = [counted(Object.keys(learned.parts).length, "part"), counted(learned.relations.length, "relation")];
  const known = learned.known_as.length ? ` The example also fits ${learned.known_as.join(", ")}.` : "";
  report(`Learned ${size.join(" and ")}.${known}`);
}

/** Learn the concept again without the `wrong` match. `right` stands in for a missing example. */
export async function refine(wrong, right) {
  const { picture } = state;
  const own = state.taught === current().name && state.example.kind === picture.kind;
  if (!own && !right) throw new Error("Learn the concept from an example in this kind of picture first.");
  const lesson = own ? {} : { example: isolated(picture, right), box: null };
  const counters = [...(own ? state.counters : []), isolated(picture, wrong)];
  const before = current();
  const error = await learn(before.name, { ...lesson, counters });
  if (error) {
    report("");
    throw error;
  }
  if (!own || before.relations.some((relation) => !current().relations.includes(relation))) {
    notify(`“${before.name}” was learned anew from the example in panel 1. Undo brings the old one back.`);
  }
}

function start(example, box = null) {
  checkpoint();
  set({ example, box, counters: [], taught: null, picking: false });
}

/** Take a box of the picture as the example. */
export function pick(box) {
  if (isEditable(state.picture)) start(cutOut(state.picture, box));
  else start(state.picture, box);
  $("name").focus();
}

$("lesson").onsubmit = (event) => {
  event.preventDefault();
  learn($("name").value.trim());
};
$("clear-pad").onclick = () => start(blank(9));
$("pick").onclick = () => set({ picking: !state.picking });

watch(["picking"], () => ($("pick").ariaPressed = state.picking));
watch(["example", "counters", "tour"], () => report(""));
watch(["example"], () => {
  $("pad").classList.toggle("empty", isEditable(state.example) && !state.example.image.flat().some(Boolean));
});
watch(["taught", "tour"], () => {
  if (state.taught || $("name").value === suggested) $("name").value = suggested = state.taught ?? "my-shape";
});

watch(["counters"], () => {
  $("counters-box").hidden = !state.counters.length;
  refill($("counters"), state.counters.map((counter, at) => {
    const onclick = () => learn(state.taught, { counters: state.counters.toSpliced(at, 1) });
    const label = `Remove counter-example ${at + 1}`;
    return make("button", { onclick, "aria-label": label }, thumbnail(counter), "Remove");
  }));
});
