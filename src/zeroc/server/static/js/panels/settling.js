// Panel 3: a replay of the Langevin solver's masks, one small picture per part.

import { $, make } from "../dom.js";
import { badge, colorOf } from "../parts.js";
import { found } from "../solve.js";
import { state, watch } from "../state.js";

const STEP_MS = 120;
let settling = null;
let timer = null;

function drawStep() {
  const { cells, steps } = settling;
  const step = $("step").valueAsNumber;
  $("step-number").textContent = `step ${step}`;
  Object.entries(steps[step]).forEach(([path, mask], at) => {
    const context = $("masks").children[at].firstChild.getContext("2d");
    const { width, height } = context.canvas;
    Object.assign(context, { globalAlpha: 1, fillStyle: "#000" }).fillRect(0, 0, width, height);
    cells.forEach(([y, x], cell) => {
      Object.assign(context, { globalAlpha: 1, fillStyle: "#23262e" }).fillRect(x, y, 1, 1);
      Object.assign(context, { globalAlpha: mask[cell], fillStyle: colorOf(path) }).fillRect(x, y, 1, 1);
    });
  });
}

function pause() {
  clearInterval(timer);
  timer = null;
  $("play").textContent = "Play";
}

function play() {
  const slider = $("step");
  if (slider.value === slider.max) slider.value = 0;
  $("play").textContent = "Pause";
  drawStep();
  timer = setInterval(() => {
    slider.stepUp();
    drawStep();
    if (slider.value === slider.max) pause();
  }, STEP_MS);
}

$("play").onclick = () => (timer ? pause() : play());
$("step").oninput = () => (pause(), drawStep());

watch(["found", "picture", "definitions", "model"], () => {
  if (settling === found()?.settling) return;
  settling = found()?.settling;
  pause();
  $("settling").hidden = !settling;
  if (!settling) return;
  const { width, height } = state.picture;
  $("masks").replaceChildren(...Object.keys(settling.steps[0]).map((path) =>
    make("figure", {}, make("canvas", { width, height }), make("figcaption", {}, badge(path), ` ${path}`))));
  $("step").value = $("step").max = settling.steps.length - 1;
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) drawStep();
  else play();
});
