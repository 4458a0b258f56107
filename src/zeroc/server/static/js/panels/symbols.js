// The symbols that are sought, and the ways to add one.

import { call } from "../api.js";
import { freshName, inOrder, primitives, put, remove } from "../concepts.js";
import { choose, colorOfSymbol, model, seek } from "../desk.js";
import { $, button, counted, h, quiet, render } from "../dom.js";
import { css } from "../parts.js";
import { countOf, placesOf } from "../places.js";
import { checkpoint, reporting, set, state, watch } from "../state.js";
import { openCatalogue } from "./catalogue.js";
import { toolButton } from "./page.js";
import { openSketch } from "./sketch.js";

const write = () => inOrder(async () => {
  const name = freshName("concept");
  const written = await call("page/revise", { name, table: { parts: { part1: primitives(1)[0].name } } });
  checkpoint();
  put(written, { blank: true });
  seek(name);
  choose(name);
  queueMicrotask(() => $("text").focus());
});

function symbolRow({ name, on }) {
  const changes = placesOf(name).filter((place) => place.change || place.fresh || place.removed).length;
  return h("li", { key: name, "--symbol": css(colorOfSymbol(name)) },
    h("input", { type: "checkbox", checked: on, "aria-label": `Count ${name}`, onchange: () => (checkpoint(), seek(name, !on)) }),
    h("button", { "aria-pressed": name === state.symbol, onclick: () => choose(name) },
      h("span", {}, name), " ", changes > 0 && h("small", {}, counted(changes, "change"), " "), h("b", {}, on ? countOf(name) : "")),
    button("×", () => remove(name), { "aria-label": `Remove ${name}`, class: "plain" }));
}

const taskRow = (task) => h("li", { key: `task ${task.name}` }, quiet(`${task.name} is ${state.stopped ? "not learned yet" : "being learned"}`), h("span", { class: "gap" }),
  button("×", () => (checkpoint(), set({ tasks: state.tasks.filter((one) => one !== task) })), { "aria-label": `Do not learn ${task.name}`, class: "plain" }));

watch(() => {
  render($("ways"),
    toolButton("Box", "box", { title: "Drag a box round one (B)" }),
    model().input === "drawing" && toolButton("Legend", "legend", { title: "Drag a box round the rows of a legend" }),
    button("Sketch", openSketch),
    button("Catalogue", openCatalogue),
    button("New", reporting(write), { title: "Write a definition" }));
  render($("symbols"), state.symbols.map(symbolRow), state.tasks.map(taskRow));
});
