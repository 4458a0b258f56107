// The example with its parts lit up. A click drops a part that does not belong.

import { amend, current, definition, leavesOf, scoped } from "../concepts.js";
import { addTask } from "../desk.js";
import { check, h, quiet } from "../dom.js";
import { isLit, lighting, portrait } from "../parts.js";
import { stylesOf } from "../pictures.js";
import { checkpoint, notify, set, state, under } from "../state.js";
import { allTables, isChoice, removePart } from "../tables.js";

let last = {}; // What is shown while an edit's new look is on its way.

export function dropPart(part) {
  if (Object.keys(scoped().parts).length < 2) return notify("A definition needs at least one part.");
  amend((table) => Object.keys(table.parts).length > 1 && removePart(table, part));
  set({ editing: null, lit: null });
}

/** The example's own match, if the table in the editor was learned from it; or else its styles. */
function shown(table, lesson) {
  const first = state.scope.every((key) => key === "any" || key === 0);
  const parts = Object.keys(table.parts ?? {}).map((name) => [name, under(lesson?.place?.parts, name)]);
  if (first && parts.length && parts.every(([, part]) => part)) return [{ ...lesson.place, parts: Object.fromEntries(parts) }];
  const [styles, name] = [stylesOf([table]), `${current().name} ${state.scope}`];
  if (styles || last.name !== name) last = { name, styles: styles?.[0] ?? [] };
  return last.styles;
}

/** The table with the styles that it names written out in it. */
function spelledOut(table, depth = 0) {
  const style = (one) => (typeof one === "string" && !definition(one).primitive && depth < 9 ? definition(one).table : one);
  return { ...table, ...(isChoice(table) && { any: table.any.map(style).map((one) => (one.any ? spelledOut(one, depth + 1) : one)) }) };
}

/** A layout says so itself. In the other models, direction is a matter of learning again. */
function direction(lesson) {
  const { name, table, source } = current();
  const layouts = allTables(spelledOut(table)).filter(({ layout }) => layout);
  const turn = (oriented) => amend((_, root) => {
    Object.assign(root, structuredClone(spelledOut(root)));
    for (const one of allTables(root)) if (one.layout) one.oriented = oriented;
  });
  if (layouts.length) return check("Direction matters", layouts[0].oriented, turn);
  const waiting = state.tasks.find((task) => task.name === name)?.lesson;
  return lesson && check("Direction matters", (waiting ?? lesson).oriented, (oriented) => {
    checkpoint();
    addTask({ name, lesson: { ...lesson, oriented }, anew: source !== lesson.source });
  });
}

export function example() {
  const [table, lesson] = [scoped(), under(state.lessons, current().name)];
  const styles = shown(table, lesson);
  const place = table.parts && styles[0];
  function control(leaf) {
    const part = Object.keys(table.parts).find((name) => leavesOf(table, name).includes(leaf));
    const leaves = part && leavesOf(table, part);
    return part && {
      ...lighting(leaves), class: isLit(leaves) && "lit", role: "button", tabindex: 0, "aria-label": `Drop ${part}`,
      onclick: ({ detail }) => detail < 2 && dropPart(part),
      onkeydown: (event) => ["Enter", " ", "Delete", "Backspace"].includes(event.key) && (event.preventDefault(), dropPart(part)),
    };
  }
  return h("div", { id: "example", class: !place && "styles" },
    place ? portrait(place, control) : styles.length > 0 && h("div", { class: "looks" }, styles.map((one) => portrait(one))),
    h("div", {}, place && quiet("Click a part that does not belong to drop it."), direction(lesson),
      table.parts && check("Whole objects only", table.whole, (whole) => amend((one) => (one.whole = whole)))));
}
