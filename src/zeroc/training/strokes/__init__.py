"""The recipe of the `3d` model: a dense network, then heads on its proposals."""

from collections.abc import Callable
from dataclasses import replace

from zeroc.packs.manifest import Manifest, Primitive
from zeroc.packs.strokes.pack import StrokesPack
from zeroc.training.backing import initialised
from zeroc.training.calibrate import calibrated
from zeroc.training.loop import History, Run, fit, rank
from zeroc.training.recipes import Recipe
from zeroc.training.strokes.dense import BATCH, DenseObjective, draw_windows
from zeroc.training.strokes.heads import HeadsObjective, draw_tables


def _pose(name: str, description: str) -> Primitive:
    return Primitive(name=name, arity=1, description=description, role="pose", implies="line")


def _join(name: str, description: str) -> Primitive:
    return Primitive(
        name=name, arity=2, description=description, symmetric=True, joins=True, reach=8
    )


MANIFEST = Manifest(
    name="3d-lines",
    input="rgb",
    working_size=512,
    architecture="strokes",
    settings={"width": 48, "hidden": 128},
    primitives=(
        Primitive(name="line", arity=1, description="a straight bar of one colour"),
        _pose("horizontal", "a line that runs from side to side"),
        _pose("vertical", "a line that runs away from the camera"),
        Primitive(name="parallel", arity=2, description="lines of one direction", symmetric=True),
        Primitive(
            name="facing",
            arity=2,
            description="parallel lines side by side",
            symmetric=True,
            implies="parallel",
        ),
        _join("perp-edge", "lines that meet in a corner"),
        _join("perp-mid", "a line's end meets another line between its ends"),
        _join("cross", "lines that pass through each other"),
        Primitive(
            name="same-color", arity=2, description="of one colour", role="detail", symmetric=True
        ),
        Primitive(name="longer", arity=2, description="longer on the ground", role="pose"),
        Primitive(name="left-of", arity=2, description="to the left on the ground", role="pose"),
        Primitive(name="above", arity=2, description="farther from the camera", role="pose"),
    ),
)


def train(run: Run) -> tuple[StrokesPack, History]:
    """`run.steps` steps of the dense network, and then half as many of the heads."""
    scenes = max(BATCH, run.steps * 3 // 2)
    recipe = {"steps": run.steps, "learning_rate": run.learning_rate, "scenes": scenes * 5 // 4}
    manifest = MANIFEST.model_copy(update={"recipe": recipe, "seed": run.seed})
    pack = initialised(StrokesPack(manifest), run.seed)
    objective = DenseObjective(
        pack.network,
        draw_windows(scenes, run.seed),
        draw_windows(scenes // 4, run.seed, swollen=True),
        plain_steps=run.steps * 5 // 8,
    )
    history = fit(objective, replace(run, on_step=_progress(run, 0)), "3d-lines network")
    del objective
    return pack, history + _train_heads(pack, run)


def _train_heads(pack: StrokesPack, run: Run) -> History:
    """Fit the heads on the finished network's proposals, and calibrate them on other scenes."""
    training = draw_tables(pack, max(BATCH, run.steps * 3 // 8), run.seed, split=1)
    stage = replace(
        run,
        steps=_head_steps(run),
        weight_decay=0.3,
        checkpoint=run.checkpoint and run.checkpoint.with_stem(f"{run.checkpoint.stem}-heads"),
        on_step=_progress(run, run.steps),
    )
    history = fit(HeadsObjective(pack, training), stage, "3d-lines heads")
    if stage.checkpoint and rank() == 0:
        stage.checkpoint.unlink(missing_ok=True)
    masks, pairs = draw_tables(pack, max(BATCH, run.steps // 16), run.seed, split=2)
    heads = (pack.concept_head, masks), (pack.relation_head, pairs)
    tables = [[(head(rows.inputs), rows.truth)] for head, rows in heads]
    pack.manifest = calibrated(pack.manifest, *tables)
    return history


def _head_steps(run: Run) -> int:
    return (run.steps + 1) // 2


def _progress(run: Run, before: int) -> Callable[[int, int, dict[str, float]], None]:
    """Report a stage's steps as steps of both stages."""

    def report(done: int, _: int, losses: dict[str, float]) -> None:
        if run.on_step:
            run.on_step(before + done, run.steps + _head_steps(run), losses)

    return report


RECIPES = {"3d-lines": Recipe(Run(steps=9600, learning_rate=5e-3, weight_decay=0.05), train)}
