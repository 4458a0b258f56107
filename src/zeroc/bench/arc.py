"""Written and learned shapes on real ARC grids.

`arc/shapes.jsonl` has a `grid` on each line, with its `objects` by shape and those `ignored`.
`shapes.toml` defines the shapes, and `copies.jsonl` lists the copies of a `box`.
"""

import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np

from zeroc.bench.hd import read_lines
from zeroc.bench.suite import Options, Row, mean
from zeroc.errors import ZeroCError
from zeroc.model import Model, load
from zeroc.pictures.region import Region

SHAPES = ("rect", "plus", "L", "T", "U", "H")


def arc(options: Options) -> Iterator[Row]:
    """The mean over shapes of the F1, with a bootstrap over grids. It needs outside data."""
    if not options.data:
        return
    model = load(concepts=options.data / "arc" / "shapes.toml", device=options.device)
    cases = read_lines(
        options.data / "arc" / "shapes.jsonl",
        lambda case: (
            case["grid"],
            {name: set(map(Region.from_cells, found)) for name, found in case["objects"].items()},
            set(map(Region.from_cells, case.get("ignored", []))),
        ),
    )[:: 4 if options.quick else 1]
    counts = np.zeros((len(cases), len(SHAPES), 2))
    start = time.perf_counter()
    for row, (grid, objects, ignored) in enumerate(cases):
        for column, shape in enumerate(SHAPES):
            found = {m.region for m in model.detect(shape, grid, all=True, whole=True)} - ignored
            true = objects.get(shape, set())
            counts[row, column] = 2 * len(found & true), len(found) + len(true)
    each = 1000 * (time.perf_counter() - start) / len(cases) / len(SHAPES)

    def mean_f1(rows: np.ndarray) -> float:
        hits, total = counts[rows].sum(axis=0).T
        return float(np.mean(hits[total > 0] / total[total > 0]))

    samples = np.random.default_rng(0).integers(len(cases), size=(1000, len(cases)))
    low, high = map(float, np.percentile([mean_f1(rows) for rows in samples], [2.5, 97.5]))
    value = mean_f1(np.arange(len(cases)))
    yield Row("ARC shapes", "ZeroC search", "mean F1", value, len(cases), low, high, None, each)
    if (copies := options.data / "arc" / "copies.jsonl").exists():
        yield _copies(model, copies)


def _copies(base: Model, path: Path) -> Row:
    """Learn the shape in a box, and find its copies. A refusal scores 0."""
    cases = read_lines(
        path, lambda case: (case["grid"], case["box"], set(map(Region.from_cells, case["objects"])))
    )
    scores, start = [], time.perf_counter()
    for grid, box, true in cases:
        model, found = base.with_concepts(""), set()
        with suppress(ZeroCError):
            model.learn("copy", grid, box=box)
            found = {match.region for match in model.detect("copy", grid, all=True)}
        scores.append(2 * len(found & true) / (len(found) + len(true)))
    return mean("ARC copies", "ZeroC search", "mean F1", scores, time.perf_counter() - start)
