"""The recipe of the `drawing` model: the reader, then the judge, then its calibration."""

from dataclasses import replace
from itertools import chain, cycle, islice

import numpy as np
from torch import nn

from zeroc.packs.drawing.pack import DrawingPack
from zeroc.training.backing import initialised
from zeroc.training.drawing.judging import JudgeObjective, RescorerObjective, validated
from zeroc.training.drawing.manifest import MANIFEST
from zeroc.training.drawing.reading import ReaderObjective, draw_sheet
from zeroc.training.drawing.searches import Lesson, Search, draw_searches
from zeroc.training.loop import History, Run, fit, rank
from zeroc.training.recipes import Recipe

_STAGES = {"reader": 1.0, "judge": 0.5, "calibration": 0.25}
"""The steps of each, as a share of the run's."""
_LESSONS: tuple[Lesson, ...] = ("any", "copies", "any", "hand", "any")


def train(run: Run) -> tuple[DrawingPack, History]:
    recipe = {"steps": run.steps, "learning_rate": run.learning_rate}
    manifest = MANIFEST.model_copy(update={"recipe": recipe, "seed": run.seed})
    pack = initialised(DrawingPack(manifest), run.seed)
    sheets = [
        draw_sheet(np.random.default_rng([run.seed, 0, n])) for n in range(run.steps // 8 + 2)
    ]
    history = _fit(ReaderObjective(pack.reader, sheets), run, "reader")
    del sheets
    history += train_judge(pack, run, draw(pack, run, run.steps * 2 // 3 + 10))
    if run.checkpoint and rank() == 0:
        for stage in list(_STAGES)[1:]:
            run.checkpoint.with_stem(f"{run.checkpoint.stem}-{stage}").unlink(missing_ok=True)
    return pack, history


def draw(pack: DrawingPack, run: Run, total: int) -> list[Search]:
    """Searches with the finished reader. A poor one finds fewer examples to search for."""
    lessons = enumerate(islice(cycle(_LESSONS), total // 4))
    pairs = (
        draw_searches(np.random.default_rng([run.seed, 1, n]), pack.reader, lesson)
        for n, lesson in lessons
    )
    return list(islice(chain.from_iterable(pairs), total))


def train_judge(pack: DrawingPack, run: Run, searches: list[Search]) -> History:
    """The last tenth of the searches is held out."""
    held = len(searches) // 10 + 1
    history = _fit(JudgeObjective(pack.judge, searches[:-held]), run, "judge")
    history += _fit(
        RescorerObjective(pack.rescorer, pack.judge, searches[:-held]), run, "calibration"
    )
    scores = validated(pack.rescorer, pack.judge, searches[-held:])
    pack.manifest = pack.manifest.model_copy(update={"validation": scores})
    return history


def _fit(objective: nn.Module, run: Run, stage: str) -> History:
    """Each stage has a checkpoint of its own, and reports its steps as steps of the whole."""
    steps = {name: int(np.ceil(run.steps * share)) for name, share in _STAGES.items()}
    before = sum(list(steps.values())[: list(steps).index(stage)])

    def report(done: int, _: int, losses: dict[str, float]) -> None:
        if run.on_step:
            run.on_step(before + done, sum(steps.values()), losses)

    checkpoint = run.checkpoint
    if checkpoint and before:
        checkpoint = checkpoint.with_stem(f"{checkpoint.stem}-{stage}")
    return fit(
        objective, replace(run, steps=steps[stage], checkpoint=checkpoint, on_step=report), stage
    )


RECIPES = {
    "drawing": Recipe(
        Run(steps=24_000, learning_rate=6e-3, weight_decay=0.03, checkpoint_every=1000), train
    )
}
