// Panel 2: choosing a concept, and its text.

import { call, inTurn } from "../api.js";
import { addRelation, amend, composed, named, show, stored, unsaved } from "../definitions.js";
import { $, make, options } from "../dom.js";
import { faultOfConcept } from "../solve.js";
import { checkpoint, current, set, state, watch } from "../state.js";

let typed = null; // The text that the last keystroke left.

$("text").oninput = () => {
  if (typed !== state.text) checkpoint();
  set({ text: (typed = $("text").value), editing: null });
  parse();
};

const parse = inTurn(async (signal) => {
  const { text } = state;
  const { concepts, message } = await call("definitions", { text }, { signal }).catch((error) => error);
  if (text !== state.text || signal.aborted) return;
  if (concepts?.length) set({ definitions: concepts, textError: "" });
  else set({ textError: message ?? "Start a definition with its name in brackets, such as [hook]." });
});

watch(["text"], () => {
  if ($("text").value === state.text) return;
  $("text").value = state.text;
  parse(); // Undo may bring back a text that was not valid.
  set({ textError: "" });
});

watch(["textError", "found", "definitions"], () => {
  const fault = state.textError || faultOfConcept();
  if ($("text-error").textContent !== fault) $("text-error").textContent = fault;
  $("text").ariaInvalid = Boolean(fault);
});

$("concepts").onchange = ({ target }) => {
  checkpoint();
  show([named(composed(), target.value)]);
};

watch(["definitions", "drafts", "saved", "model"], () => {
  const source = ({ name }) =>
    named(unsaved(), name) ? "Not saved" : named(state.saved, name) ? state.file : "Built in";
  const groups = [...Map.groupBy(composed(), source)].map(([label, definitions]) =>
    make("optgroup", { label }, ...options(definitions.map((one) => one.name), current().name)));
  $("concepts").replaceChildren(...groups);
  $("whole").checked = current().whole;
  $("add-relation").disabled = Object.keys(current().parts).length < 2;
  $("revert").hidden = !(named(unsaved(), current().name) && stored(current().name));
});

$("whole").onchange = ({ target }) => amend({ whole: target.checked });

$("add-part").onclick = () => {
  const { parts } = current();
  let number = Object.keys(parts).length + 1;
  while (`part${number}` in parts) number++;
  amend({ parts: { ...parts, [`part${number}`]: Object.values(parts).at(-1) } });
  set({ editing: { part: `part${number}` } });
};

$("add-relation").onclick = () => {
  const names = Object.keys(current().parts);
  const first = state.editing?.part ?? names.at(-1);
  addRelation(first, names.find((name) => name !== first));
};

$("revert").onclick = () => {
  checkpoint();
  show([stored(current().name)]);
};
