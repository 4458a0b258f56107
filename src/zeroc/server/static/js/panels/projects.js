// The list of projects: starting, switching, renaming, copying, handing on and deleting.

import { call } from "../api.js";
import { $, button, downloadFrom, h, question, quiet, render } from "../dom.js";
import { abandon, keep, tab } from "../keeping.js";
import { openTour, startProject, switchTo, tours } from "../open.js";
import { reporting, set, state, watch } from "../state.js";

const stored = async (key) => (await keep(), call(`page/projects/${key}`));
const plain = ({ concepts, ...project }) => ({ ...project, concepts: concepts.map(({ table, ...one }) => one) });

async function askName(title, value, yes) {
  const input = h("input", { id: "project-name", "aria-label": "Name of the project", key: Math.random(), value, required: true, pattern: ".*\\S.*", maxlength: 200, autocomplete: "off" });
  return (await question(title, input, { yes })) && $("project-name").value.trim();
}

async function start() {
  const name = await askName("A new project", "", "Start");
  if (name) await startProject({ name });
  return Boolean(name);
}

async function rename({ key, name: old }) {
  const name = await askName(`Rename ${old}`, old, "Rename");
  if (!name || name === old) return;
  if ((await call("page/projects")).some((one) => one.name === name)) throw new Error(`There is a project “${name}” already.`);
  if (key === state.key) return set({ name, example: false });
  const project = plain(await stored(key));
  const renamed = { ...project, name, example: false, revision: `${tab}-renamed:${Date.now()}` };
  await call(`page/projects/${key}`, { project: renamed, after: project.revision ?? "" }, { method: "PUT" });
}

async function copy({ key }) {
  await call("page/projects", { ...plain(await stored(key)), example: false });
}

async function handOn({ key, name }) {
  await keep();
  downloadFrom(`${name}.zeroc`, `page/projects/${key}/archive`);
}

async function remove({ key, name }) {
  if (!(await question(`Delete ${name}?`, "Its symbols, areas and verdicts are lost. This cannot be undone.", { yes: "Delete it" }))) return;
  await keep();
  await call(`page/projects/${key}`, undefined, { method: "DELETE" });
  if (key !== state.key) return;
  abandon();
  await openLatest();
}

/** The project that was changed last, or else `otherwise`, which is an example. */
export async function openLatest(otherwise) {
  for (const { key } of await call("page/projects")) if ((await switchTo(key).catch(() => false)) !== false) return;
  await (otherwise ? openTour(otherwise) : startProject({ name: "My project" }));
}

/** Do something from the list. It closes if that gives true, or fails. */
const acting = (action, one) => async () => {
  const outcome = await reporting(action)(one);
  if (outcome === true || state.notice?.bad) $("projects").close();
  else await list();
};

function entry(one) {
  const act = (label, action) => button(label, acting(action, one), { "aria-label": `${label} ${one.name}` });
  const open = async ({ key }) => (await switchTo(key), true);
  return h("li", { key: one.key, class: "row" },
    h("button", { type: "button", class: "entry", "aria-label": `Open ${one.name}`, "aria-pressed": one.key === state.key, onclick: acting(open, one) },
      h("b", {}, one.name), " ", quiet(one.example ? "an example" : one.documents.join(", "))),
    act("Rename", rename), act("Copy", copy), act("Download", handOn), act("Delete", remove));
}

async function list() {
  await keep();
  const projects = await call("page/projects");
  render($("project-list"), projects.sort((a, b) => a.example - b.example || a.name.localeCompare(b.name)).map(entry));
}

$("new-project").onclick = acting(start);

const show = reporting(async () => {
  set({ notice: null });
  await list();
  $("projects").showModal();
});

watch(() => {
  const tour = (one) => button(one.title, reporting(() => openTour(one)), { key: one.title, "aria-pressed": state.example && one.title === state.name });
  document.title = `${state.name} · ZeroC`;
  render($("desks"), button(`${state.example ? "Projects" : state.name} ▾`, show, { id: "show-projects", "aria-label": `Projects: ${state.name}`, "aria-pressed": !state.example }), tours.map(tour));
}, ["key", "name", "example"]);
