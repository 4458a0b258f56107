"""Letters learned in one domain and found in another (section 3.2). Only a file passes between."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np
from numpy.typing import NDArray

from zeroc.bench.suite import Options, Row, accuracy, mean
from zeroc.errors import ZeroCError
from zeroc.finder import ImageLike
from zeroc.match.energy import Solver
from zeroc.model import Model, load
from zeroc.training.scenes.extruded import Stage, render
from zeroc.training.scenes.hd import LETTERS, letter_case

_METHOD = "ZeroC search"
_NAMES = tuple(f"learned-{letter}" for letter in LETTERS)
"""Not the built-in names, so that nothing but the file can define them."""

Shown = tuple[NDArray[np.uint8], NDArray[np.bool_]]
"""A picture and the visible pixels of its letter."""


def transfer(options: Options) -> Iterator[Row]:
    """The suite. Each round learns the three letters anew, from one example of each."""
    rounds = 4 if options.quick else 100
    grid, solid = (load(name, device=options.device) for name in ("grid", "3d"))
    rng = np.random.default_rng([options.seed, 0])
    models = [_taught(grid, solid, "3d", _grids(rng)) for _ in range(rounds)]
    for size in (32, 256):
        # Both sizes show the same scenes.
        rng, task = np.random.default_rng([options.seed, 1]), f"2D→3D at {size}×{size}"
        alone = [_renders(rng, size, distractors=0) for _ in models]
        among = [_renders(rng, size, distractors=1 + index % 2) for index in range(rounds)]
        yield from _classification(task, models, alone, size == 32)
        yield _detection(f"{task}: detect alone", models, alone, None)
        yield _detection(f"{task}: detect alone", models, alone, 0, 94.4 if size == 32 else None)
        for least in (None, 0):
            yield _detection(f"{task}: detect among distractors", models, among, least)
        whole = [_iou(rgb.max(axis=2) > 0, mask) for shown in among for rgb, mask in shown]
        yield mean(f"{task}: detect among distractors", "Whole foreground", "IoU", whole, 0)
        learners = [_taught(solid, grid, "grid", [rgb for rgb, _ in shown]) for shown in alone]
        yield _on_grids(f"3D at {size}×{size}→2D: classify", learners, rng)


def handed_over(
    describe: Callable[[str, str, ImageLike], str],
    student: Model,
    solver: str | Solver,
    rounds: int,
    seed: int,
) -> Iterator[Row]:
    """Table 2 as the paper runs it, at 32×32: a graph is passed on unchecked, and must be found.

    `describe(name, letter, grid)` gives the concept file's text.
    """
    rng, task = np.random.default_rng([seed, 0]), "2D→3D at 32×32"
    texts = ["".join(map(describe, _NAMES, LETTERS, _grids(rng))) for _ in range(rounds)]
    models = [student.with_concepts(text) for text in texts]
    rng = np.random.default_rng([seed, 1])
    alone = [_renders(rng, 32, distractors=0) for _ in models]
    _, picked = _classification(task, models, alone, True, solver)
    yield picked
    yield _detection(f"{task}: detect alone", models, alone, 0, 94.4, solver)


def _grids(rng: np.random.Generator) -> list[NDArray[np.int32]]:
    return [letter_case(rng, letter).grid for letter in LETTERS]


def _renders(rng: np.random.Generator, size: int, distractors: int) -> list[Shown]:
    """Each letter on the authors' stage. POV-Ray's gamma is 1 or 2.2, by the scene's version."""
    shown = []
    for letter in LETTERS:
        case = letter_case(rng, letter, distractors)
        view = render(case.grid, Stage(gamma=rng.choice([1.0, 2.2])), rng, (size, size))
        shown.append((view.rgb, view.mask(case.region)))
    return shown


def _taught(teacher: Model, student: Model, name: str, examples: list[ImageLike]) -> Model:
    """The student with the file that the teacher writes. It lacks what could not be learned."""
    with TemporaryDirectory() as folder:
        file = Path(folder) / "letters.toml"
        file.touch()
        for concept, example in zip(_NAMES, examples, strict=True):
            with suppress(ZeroCError):
                teacher.with_concepts("").learn(concept, example, for_model=name).save(file)
        return student.with_concepts(file.read_text(encoding="utf-8"))


def _classify(
    model: Model, image: ImageLike, solver: str | Solver = "search"
) -> tuple[str | None, Mapping[str, float]]:
    known = [name for name in _NAMES if name in model.concepts]
    if not known:
        return None, {}
    answer = model.classify(image, among=known, solver=solver)
    return answer.label, answer.energies


def _classification(
    task: str,
    models: list[Model],
    rounds: list[list[Shown]],
    published: bool,
    solver: str | Solver = "search",
) -> Iterator[Row]:
    """Name each picture; and, as in the paper, let each graph pick one of the three pictures."""
    named, picked, start = [], [], perf_counter()
    for model, shown in zip(models, rounds, strict=True):
        answers = [_classify(model, rgb, solver) for rgb, _ in shown]
        for index, name in enumerate(_NAMES):
            named.append(answers[index][0] == name)
            energies = [found.get(name, np.inf) for _, found in answers]
            picked.append(energies.pop(index) < min(energies))
    seconds = perf_counter() - start
    yield accuracy(f"{task}: classify", _METHOD, named, seconds)
    yield accuracy(
        f"{task}: pick the picture", _METHOD, picked, seconds, 60.7 if published else None
    )


def _detection(
    task: str,
    models: list[Model],
    rounds: list[list[Shown]],
    least: float | None,
    paper: float | None = None,
    solver: str | Solver = "search",
) -> Row:
    """No match scores 0. The paper always answers, as a `least` score of 0 does."""
    scores, start = [], perf_counter()
    for model, shown in zip(models, rounds, strict=True):
        for name, (rgb, mask) in zip(_NAMES, shown, strict=True):
            known = name in model.concepts
            found = known and model.detect(name, rgb, min_score=least, solver=solver)
            scores.append(_iou(found[0].mask, mask) if found else 0.0)
    method = _METHOD if least is None else f"{_METHOD}, --min-score {least}"
    return mean(task, method, "IoU", scores, perf_counter() - start, paper)


def _on_grids(task: str, models: list[Model], rng: np.random.Generator) -> Row:
    cases = [(m, *case) for m in models for case in zip(_NAMES, _grids(rng), strict=True)]
    start = perf_counter()
    hits = [_classify(model, grid)[0] == name for model, name, grid in cases]
    return accuracy(task, _METHOD, hits, perf_counter() - start)


def _iou(first: NDArray[np.bool_], second: NDArray[np.bool_]) -> float:
    return float(100 * (first & second).sum() / max(1, (first | second).sum()))
