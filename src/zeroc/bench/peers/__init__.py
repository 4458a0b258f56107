"""Suite `peers`: what a user would pick instead of ZeroC, on the same pictures.

OpenCV's templates are told every size, turn and mirror image that HD-Letter has. They correlate
each colour apart, and have an empty border. The segments are told what a line, a corner and a T are
by the code that labels the scenes of `lines`; they also try the picture with one-cell gaps closed,
and prefer whole objects.

All get the same 150 letters on 16×16 under each condition: alone; among up to three distractors;
with the bar anywhere and arms of any length; sharing a cell's side with a distractor of another
colour or their own; without one cell that is no free end; and with three stray cells by their box.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Protocol, final

import numpy as np

from zeroc.bench import hd
from zeroc.bench.peers.figures import CONDITIONS
from zeroc.bench.peers.segments import Segments
from zeroc.bench.peers.templates import Templates
from zeroc.bench.suite import Options, Row, accuracy, mean
from zeroc.model import Model, load
from zeroc.pictures.region import Region
from zeroc.training.scenes.geometry import Grid
from zeroc.training.scenes.hd import LETTERS, Case

_CLASSIFIED = ("clean", "uneven strokes", "a gap", "stray cells")
"""A distractor that merges with a letter can make another letter of it, so those are left out."""


class _Method(Protocol):
    def detect(self, label: str, grid: Grid) -> Region | None: ...

    def classify(self, grid: Grid) -> str | None: ...


@final
@dataclass(frozen=True)
class _ZeroC:
    model: Model
    min_score: float | None = None

    def detect(self, label: str, grid: Grid) -> Region | None:
        found = self.model.detect(label, grid, min_score=self.min_score)
        return found[0].region if found else None

    def classify(self, grid: Grid) -> str:
        return self.model.classify(grid, LETTERS, min_score=self.min_score).label


def peers(options: Options) -> Iterator[Row]:
    """Letters that we draw under each condition, and those of the data folder."""
    model = load(device=options.device)
    methods: dict[str, _Method] = {
        "ZeroC search": _ZeroC(model),
        "ZeroC search, --min-score 0": _ZeroC(model, min_score=0),
        "OpenCV templates": Templates(),
        "Segments + NetworkX": Segments(),
    }
    for number, (condition, draw) in enumerate(CONDITIONS.items()):
        rng = np.random.default_rng([options.seed, 20, number])
        cases = [draw(rng, label) for label in LETTERS * (4 if options.quick else 50)]
        yield from _detection(f"Letters, {condition}: detection", methods, cases)
        if condition in _CLASSIFIED:
            yield from _classification(f"Letters, {condition}: classification", methods, cases)
    if options.data:
        for name, measure in (("letter-detect", _detection), ("letter-classify", _classification)):
            yield from measure(hd.SETS[name][0], methods, hd.cases(name, options))


def _detection(task: str, methods: Mapping[str, _Method], cases: Sequence[Case]) -> Iterator[Row]:
    """No answer scores 0."""

    def iou(method: _Method, case: Case) -> float:
        found = method.detect(case.label, case.grid)
        return 100 * case.region.iou(found) if found else 0.0

    for name, method in methods.items():
        iou(method, cases[0])  # The first call sets things up.
        yield mean(task, name, "IoU", *hd.timed(partial(iou, method), cases))


def _classification(
    task: str, methods: Mapping[str, _Method], cases: Sequence[Case]
) -> Iterator[Row]:
    for name, method in methods.items():
        labels, seconds = hd.timed(method.classify, [case.grid for case in cases])
        hits = [case.label == label for case, label in zip(cases, labels, strict=True)]
        yield accuracy(task, name, hits, seconds)
