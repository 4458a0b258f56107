"""HD-Letter and HD-Concept: the paper's Table 1, and the parsing columns of Table 2.

Outside cases are `hd/{letter,concept}-{classify,detect}.jsonl`, with a `grid`, a `label` and a
`mask` of [row, column] cells on each line.
"""

import json
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from zeroc import limits
from zeroc.bench.suite import Options, Row, accuracy, mean
from zeroc.errors import ZeroCError
from zeroc.files import decode, make_folder, read_bytes, write_bytes
from zeroc.finder import ImageLike
from zeroc.match.answers import Parse
from zeroc.match.energy import Solver
from zeroc.model import ConceptLike, Model, load
from zeroc.pictures.region import Region
from zeroc.pictures.text import number_grid
from zeroc.training.scenes.hd import HIERARCHICAL, LETTERS, Case, concept_case, letter_case

T = TypeVar("T")
U = TypeVar("U")

SETS = {
    "letter-classify": ("HD-Letter classification", 200, 84.5),
    "concept-classify": ("HD-Concept classification", 200, 70.5),
    "letter-detect": ("HD-Letter detection", 300, 72.5),
    "concept-detect": ("HD-Concept detection", 150, 84.7),
}
"""By file name: the task, the number of cases that we draw, and the paper's figure."""

LINE_TERMS = ("line", "parallel", "perp-mid", "perp-edge")


def read_lines(path: Path, convert: Callable[[dict[str, Any]], T]) -> list[T]:
    """One case per line of a JSON Lines file."""
    found = []
    for number, line in enumerate(decode(read_bytes(path, limits.FILE_BYTES), path).split("\n"), 1):
        try:
            found += [convert(json.loads(line))] if line.strip() else []
        except (IndexError, KeyError, TypeError, ValueError) as error:
            raise ZeroCError(f"{path}: line {number} is not a test case: {error}") from error
    if not found:
        raise ZeroCError(f"{path}: holds no test case")
    return found


def cases(name: str, options: Options, most: int | None = None) -> list[Case]:
    """One of `SETS`, from the data folder or else freshly drawn. `most` takes an even sample."""
    most = most or (40 if options.quick else None)
    if options.data:
        listed = read_lines(
            options.data / "hd" / f"{name}.jsonl",
            lambda c: Case(
                number_grid(c["grid"], "grid"), c["label"], Region.from_cells(c["mask"])
            ),
        )
        count = min(most or len(listed), len(listed))
        return [listed[i * len(listed) // count] for i in range(count)]
    rng = np.random.default_rng([options.seed, list(SETS).index(name)])
    count, cluttered = most or SETS[name][1], name.endswith("detect")
    if name.startswith("letter"):
        return [letter_case(rng, LETTERS[i % 3], cluttered * (1 + i % 2)) for i in range(count)]
    return [concept_case(rng, HIERARCHICAL[i % 3], int(cluttered)) for i in range(count)]


def write_cases(family: str, folder: Path, seed: int) -> None:
    """Draw the sets of "letter" or "concept" into a data folder, beside any that it has."""
    make_folder(folder / "hd")
    for name in (name for name in SETS if name.startswith(family)):
        if not (path := folder / "hd" / f"{name}.jsonl").exists():
            lines = (
                {"grid": c.grid.tolist(), "label": c.label, "mask": c.region.cells().tolist()}
                for c in cases(name, Options(seed=seed))
            )
            write_bytes(path, "".join(json.dumps(line) + "\n" for line in lines).encode())


def timed(measure: Callable[[T], U], items: Sequence[T]) -> tuple[list[U], float]:
    """Each item's result, and the seconds for all."""
    start = time.perf_counter()
    return [measure(item) for item in items], time.perf_counter() - start


def score(
    name: str,
    listed: Sequence[Case],
    model: Model,
    method: str,
    solver: str | Solver = "search",
    least: float | None = None,
) -> Row:
    """A model's accuracy or IoU on cases of one of `SETS`. No match scores 0."""
    task, _, paper = SETS[name]
    among = LETTERS if name.startswith("letter") else HIERARCHICAL

    def right(case: Case) -> bool:
        return model.classify(case.grid, among, solver=solver).label == case.label

    def iou(case: Case) -> float:
        found = model.detect(case.label, case.grid, solver=solver, min_score=least)
        return 100 * case.region.iou(found[0].region) if found and found[0].region else 0.0

    if name.endswith("classify"):
        return accuracy(task, method, *timed(right, listed), paper)
    return mean(task, method, "IoU", *timed(iou, listed), paper)


def hd(options: Options) -> Iterator[Row]:
    model = load(device=options.device)
    for name in SETS:
        yield score(name, cases(name, options), model, "ZeroC search")


def parsing(options: Options) -> Iterator[Row]:
    listed = cases("letter-classify", options)
    yield from parsing_rows(listed, load(device=options.device), "ZeroC search", "search")


def parsing_rows(
    listed: Sequence[Case], model: Model, method: str, solver: str | Solver
) -> Iterator[Row]:
    """The parsed graph of each letter against its true graph."""
    graphs, seconds = timed(partial(parsed, model, solver), [case.grid for case in listed])
    distances = [distance(model, case.label, one) for case, one in zip(listed, graphs, strict=True)]
    same = [one == 0 for one in distances]
    yield accuracy("Parsing: isomorphic graph", method, same, seconds, 72.7)
    yield mean("Parsing: edit distance", method, "edits", distances, seconds, 0.5)


def parsed(model: Model, solver: str | Solver, image: ImageLike) -> Parse | None:
    """A picture's lines and their relations, unless it shows none."""
    parse = model.parse(image, using=LINE_TERMS, solver=solver)
    return parse if parse.parts else None


def distance(model: Model, label: str, graph: ConceptLike | None) -> int:
    """The edit distance from a letter to a graph, or to none."""
    true = model.concepts[label]
    return model.compare(graph, label).distance if graph else len(true.parts) + len(true.relations)
