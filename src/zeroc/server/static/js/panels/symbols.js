// The symbols that are sought, and the ways to add one.

import { call } from "../api.js";
import { freshName, primitives, put, remove } from "../concepts.js";
import { choose, colorOfSymbol, desk, seek } from "../desk.js";
import { $, button, h, render } from "../dom.js";
import { css } from "../parts.js";
import { countOf } from "../places.js";
import { checkpoint, reporting, watch } from "../state.js";
import { openCatalogue } from "./catalogue.js";
import { toolButton } from "./page.js";
import { openSketch } from "./sketch.js";

async function write() {
  const name = freshName("concept");
  const written = await call("page/revise", { name, table: { parts: { part1: primitives(1)[0].name } } });
  checkpoint();
  put(written);
  seek(name);
  choose(name);
  queueMicrotask(() => $("text").focus());
}

const symbolRow = ({ name, on }) => h("li", { key: name, "--symbol": css(colorOfSymbol(name)) },
  h("input", { type: "checkbox", checked: on, "aria-label": `Count ${name}`, onchange: () => (checkpoint(), seek(name, !on)) }),
  h("button", { "aria-pressed": name === desk().symbol, onclick: () => choose(name) }, h("span", {}, name), " ", h("b", {}, on ? countOf(name) : "")),
  button("×", () => remove(name), { "aria-label": `Remove ${name}`, class: "plain" }));

watch(() => {
  render($("ways"),
    toolButton("Box", "box", { title: "Drag a box round one (B)" }),
    button("Sketch", openSketch),
    button("Catalogue", openCatalogue),
    button("New", reporting(write), { title: "Write a definition" }));
  render($("symbols"), desk().symbols.map(symbolRow));
});
