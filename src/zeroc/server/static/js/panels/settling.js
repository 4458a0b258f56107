// A replay of the Langevin solver's masks, one small picture per part.

import { page } from "../desk.js";
import { $, h, render } from "../dom.js";
import { badge, colorOf } from "../parts.js";
import { listingOf } from "../places.js";
import { state, watch } from "../state.js";

const STEP_MS = 120;
let settling = null;
let timer = null;

/** The parts in order, as the owner of their colours. */
const owner = () => ({ parts: Object.fromEntries(Object.keys(settling.steps[0]).map((path) => [path.split(".")[0], true])) });

function drawStep() {
  const { cells, steps } = settling;
  const step = $("step").valueAsNumber;
  $("step-number").textContent = `step ${step}`;
  Object.entries(steps[step]).forEach(([path, mask], at) => {
    const context = $("masks").children[at].firstChild.getContext("2d");
    const { width, height } = context.canvas;
    const fillStyle = colorOf(owner(), path);
    Object.assign(context, { globalAlpha: 1, fillStyle: "#000" }).fillRect(0, 0, width, height);
    cells.forEach(([y, x], cell) => {
      Object.assign(context, { globalAlpha: 1, fillStyle: "#23262e" }).fillRect(x, y, 1, 1);
      Object.assign(context, { globalAlpha: mask[cell], fillStyle }).fillRect(x, y, 1, 1);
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
$("step").onkeydown = $("step").onpointerdown = pause; // Neither need change its value.

watch(() => {
  const result = listingOf(page(), state.symbol);
  const next = result?.settling ?? null;
  if (settling === next) return;
  settling = next;
  pause();
  $("settling").hidden = !settling;
  if (!settling) return;
  const [height, width] = result.shape;
  render($("masks"), Object.keys(settling.steps[0]).map((path) =>
    h("figure", {}, h("canvas", { width, height }), h("figcaption", {}, badge(owner(), path), ` ${path}`))));
  $("step").value = $("step").max = settling.steps.length - 1;
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) drawStep();
  else play();
});
