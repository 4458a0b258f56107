// Panel 3: the picture, the model and the solver.

import { Board } from "../board.js";
import { $, make, options, refill, reporting } from "../dom.js";
import { chooseModel, openBlank, openFile } from "../open.js";
import { isEditable, thumbnail } from "../pictures.js";
import { explained, found } from "../solve.js";
import { checkpoint, modelNamed, set, state, watch } from "../state.js";
import { pick } from "./teach.js";

const board = new Board($("board"), "picture", {
  marks: () => ({ matches: found()?.matches, chosen: explained(), lit: state.lit, numbered: true }),
  onPaint(picture, touched) {
    const grids = state.grids.map((grid) => (grid.identity === picture.identity ? picture : grid));
    set({ picture, touched, grids });
  },
  onPoint([row, column]) {
    const under = ({ pixels }) => pixels.some(([y, x]) => y === row && x === column);
    const selected = found()?.matches?.findIndex(under);
    if (selected >= 0) set({ selected });
  },
  onPick: pick,
});
watch(["found", "selected", "model"], () => board.redraw());

watch(["picking"], () => {
  $("board").classList.toggle("picking", state.picking);
  if (state.picking) board.canvas.focus();
});

$("model").onchange = reporting(({ target }) => chooseModel(modelNamed(target.value)));
$("solver").onchange = ({ target }) => set({ solver: target.value });
$("numbers").onchange = ({ target }) => set({ numbers: target.checked });
$("open").onclick = () => $("file").click();
$("file").onchange = reporting(({ target }) => {
  const [file] = target.files;
  target.value = "";
  return file && openFile(file);
});
$("blank").onchange = ({ target }) => {
  if (target.value) openBlank(Number(target.value));
  target.value = "";
};

watch(["model", "solver"], () => {
  $("model").replaceChildren(...options(state.models.map((model) => model.name), state.model.name));
  $("solver").replaceChildren(...options(state.model.solvers, state.solver));
  $("solver-field").hidden = state.model.solvers.length < 2;
});

watch(["picture", "grids"], () => {
  const { picture, grids } = state;
  $("drawing").hidden = !isEditable(picture);
  $("source").textContent = $("source").title = `${picture.source} · ${picture.height}×${picture.width}`;
  $("grids").hidden = grids.length < 2;
  refill($("grids"), grids.length < 2 ? [] : grids.map((grid) =>
    make("button", {
      "data-key": grid.source,
      "aria-pressed": grid === picture,
      onclick: () => (checkpoint(), set({ picture: grid })),
    }, thumbnail(grid), grid.source.split("#").at(-1).replaceAll("/", " "))));
});
