// The shown page's areas, each with its name and the ways to copy and remove it.

import { areasOf, changePages, page } from "../desk.js";
import { $, button, field, h, quiet, render } from "../dom.js";
import { checkpoint, state, watch } from "../state.js";

const isLike = (area) => (other) => `${other.box} ${other.keep} ${other.model}` === `${area.box} ${area.keep} ${area.model}`;

function edit(change, which) {
  checkpoint();
  changePages((one) => ({ areas: change(one.areas ?? []) }), which);
}

function entry(area, at) {
  const kind = area.keep == null ? "Subtotal" : area.keep ? "Only here" : "Left out";
  const lacks = (one) => one.name === page().name && !one.areas?.some(isLike(area));
  const rename = (name) => edit((areas) => areas.map((one) => (isLike(area)(one) ? { ...one, name } : one)), (one) => one.name === page().name);
  return h("li", { class: "row", key: `${area.box}` },
    quiet(`${at + 1}. ${kind}`),
    area.keep !== false && field(`Name of area ${at + 1}`, area.name, rename, { placeholder: "Name", size: 9, maxlength: 100 }),
    state.pages.some(lacks) && button("On all pages", () => edit((areas) => [...areas, area], lacks), { "aria-label": `Area ${at + 1} on all pages` }),
    button("×", () => edit((areas) => areas.filter((one) => one !== area)), { "aria-label": `Remove area ${at + 1}`, class: "plain" }));
}

watch(() => render($("areas"), page() ? areasOf(page()).map(entry) : []), ["pages", "source"]);
