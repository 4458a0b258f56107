// Choosing a symbol from those that the user and the model have.

import { call } from "../api.js";
import { adopt, composed, named, primitives, users } from "../concepts.js";
import { choose, model, seek } from "../desk.js";
import { $, button, h, question, quiet, render } from "../dom.js";
import { portrait } from "../parts.js";
import { stylesOf } from "../pictures.js";
import { checkpoint, reporting, set, state, watch } from "../state.js";
import { namesIn } from "../tables.js";
import { refresh } from "./saving.js";

const MOST_STYLES = 3;

function take(name) {
  checkpoint();
  adopt([name]);
  seek(name);
  choose(name);
  set({ tool: "select" });
  $("catalogue").close();
}

const unsave = reporting(async (name) => {
  if (!(await question(`Delete ${name} from ${state.file}?`, "Projects that use it keep their own copies.", { yes: "Delete it" }))) return;
  await call("page/unsave", { name }).catch((error) => ($("catalogue").close(), Promise.reject(error)));
  await refresh();
});

function card({ name, table, description = table?.description }, styles = []) {
  const spread = styles.length > MOST_STYLES ? [styles[0], styles[styles.length >> 1], styles.at(-1)] : styles;
  return h("div", { key: name },
    h("button", { type: "button", "aria-label": name, onclick: () => take(name) },
      spread.length > 0 && h("div", { class: "looks" }, spread.map((one) => portrait(one))), h("b", {}, name), h("small", {}, description)),
    state.saved.some((one) => one.name === name) && button("×", () => unsave(name), { "aria-label": `Delete ${name} from the file`, class: "plain" }));
}

function draw() {
  const wanted = $("catalogue-filter").value.toLowerCase().split(/\s+/).map((word) => word.replace(/(?<=...)e?s$/, ""));
  const fitting = (one) => wanted.every((word) => `${one.name} ${one.description ?? one.table?.description ?? ""}`.toLowerCase().includes(word));
  const all = composed();
  const styles = stylesOf(all.map(({ name }) => name));
  const built = all.filter(({ name }) => !named(users(), name)).sort((a, b) => !a.table.description - !b.table.description);
  const pieces = built.flatMap(({ table }) => (table.layout || table.any ? namesIn({ ...table, unlike: [] }) : []));
  const isFormless = (one) => styles?.[all.indexOf(one)]?.length === 0;
  const groups = [
    [state.file ? `Yours, and those in ${state.file}` : "Yours", users()],
    [`Built into ${model().name}`, built.filter((one) => !pieces.includes(one.name) && !isFormless(one))],
    ["Primitives, and concepts that have no fixed look", [...primitives(1).filter(({ patterned }) => !patterned), ...built.filter(isFormless)]],
    ["Single styles, and pieces of symbols", built.filter(({ name }) => pieces.includes(name))],
  ].map(([title, some]) => [title, some.filter(fitting)]).filter(([, some]) => some.length);
  render($("catalogue-list"), groups.length ? groups.flatMap(([title, some]) =>
    [h("h3", { key: title }, title), h("div", { key: title, class: "cards" }, some.map((one) => card(one, styles?.[all.indexOf(one)])))])
    : quiet("Nothing has that name."));
}

export function openCatalogue() {
  $("catalogue-filter").value = "";
  draw();
  $("catalogue").showModal();
}

watch(() => $("catalogue").open && draw(), ["loaded", "saved"]);
$("catalogue-filter").oninput = draw;
$("catalogue-filter").onkeydown = (event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  const cards = [...$("catalogue-list").querySelectorAll("button:not(.plain)")];
  (cards.find(({ ariaLabel }) => ariaLabel === event.target.value.trim()) ?? cards[0])?.click();
};
