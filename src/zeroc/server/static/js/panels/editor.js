// The current symbol: its name, its example and the controls round its graph.

import { amend, current, primitives, rename, scoped } from "../concepts.js";
import { $, button, field, h, render, row } from "../dom.js";
import { set, state, watch } from "../state.js";
import { isChoice } from "../tables.js";
import { clauses, freshPart, offers, trail } from "./clauses.js";
import { example } from "./example.js";
import { addRelation, partNames } from "./graph.js";
import { inspector } from "./inspector.js";

async function addPart() {
  const part = freshPart();
  const done = await amend((table) => {
    const like = !table.layout && Object.values(table.parts ?? {}).at(-1);
    table.parts = { ...table.parts, [part]: like || primitives(1)[0].name };
    if (table.layout) table.layout[part] = { path: `0,0 ${table.frame ?? "12,12"}`, width: Object.values(table.layout)[0]?.width };
  });
  if (done) set({ editing: { part } });
}

function relate() {
  const first = state.editing?.part ?? Object.keys(scoped().parts ?? {}).at(-1) ?? partNames()[0];
  addRelation(first, partNames().find((name) => name !== first));
}

watch(() => {
  const concept = current();
  $("editor").hidden = !concept;
  if (!concept) return;
  if (!scoped()) return set({ scope: [] });
  const named = async (name, input) => (await rename(name)) || (input.value = concept.name);
  const describe = (description) => amend((table) => (table.description = description || undefined));
  render($("about"),
    h("label", { class: "field" }, "Name", field("Name", concept.name, named, { id: "name", maxlength: 60 })),
    trail(),
    field("Description", scoped().description, describe, { placeholder: "Description" }),
    example());
  render($("controls"), inspector(), clauses(), row(
    !isChoice(scoped()) && button("+ Part", addPart),
    !isChoice(scoped()) && button("+ Relation", relate, { disabled: partNames().length < 2 }),
    offers()));
});
