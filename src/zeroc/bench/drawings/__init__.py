"""Suites `drawings` and `sketches`: symbols found from one example, beside OpenCV's templates."""

import time
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import final

import numpy as np

from zeroc.bench.drawings.crossed import MOUSE, PRINTED, crossed_queries
from zeroc.bench.drawings.drawn import drawn_queries
from zeroc.bench.drawings.learned import find_with_counter_examples, find_with_zeroc
from zeroc.bench.drawings.queries import Answers, Query, f1_scores, read_queries
from zeroc.bench.drawings.templates import THRESHOLDS, Poses, find_with_templates
from zeroc.bench.suite import Options, Row, mean
from zeroc.model import load


@final
@dataclass(frozen=True)
class Task:
    folder: str
    poses: Poses | None
    """What the templates are told. None if they have no example. ZeroC is told nothing."""
    stride: int = 1
    """The templates are slow, so they answer one in this many of the outside queries."""


def _sizes(least: float, most: float, count: int) -> list[float]:
    return [float(size) for size in np.geomspace(least, most, count)]


TASKS = {
    "plot": Task("schematics", Poses()),
    "scan": Task("schematics", Poses()),
    "turned": Task("schematics", Poses((0.53, 0.8), range(15, 76, 10)), stride=3),
    "restyled": Task("schematics", Poses(_sizes(0.71, 1.41, 5))),
    "same-figure": Task("circuits", Poses()),
    "other-figures": Task("circuits", Poses(_sizes(0.6, 1.6, 6))),
    "legend": Task("floorplans", Poses((1.05, 1.2, 1.4, 1.9), range(0, 90, 10))),
    "field": Task("field", Poses((0.17, 0.21, 0.25, 0.8, 1.0, 1.2), range(0, 90, 15))),
    "described": Task("circuits", None),
}
SIDES = ("zeroc", "templates")


def drawings(
    options: Options, tasks: Collection[str] = tuple(TASKS), sides: Collection[str] = SIDES
) -> Iterator[Row]:
    """Each task's mean F1. Times are processor time per query, reading and learning included."""
    with TemporaryDirectory() as scratch:
        drawn = [] if options.data else drawn_queries(Path(scratch), options.seed)
        for name in tasks:
            task = TASKS[name]
            listed = read_queries(options.data / task.folder) if options.data else drawn
            if queries := [query for query in listed if query.task == name]:
                stride = task.stride if options.data and not options.quick else 1
                few = smallest(queries) if options.quick else queries
                yield from _rows(name, few, task.poses, stride, sides, options.device)


def sketches(options: Options, sides: Collection[str] = SIDES) -> Iterator[Row]:
    """Diagrams drawn by hand, and examples from another domain. Those search one page in four."""
    if not options.data:
        return
    hand, printed = (read_queries(options.data / name) for name in ("sketches", "circuits"))
    written = [
        replace(query, pages=dict(list(query.pages.items())[::4]))
        for query in hand + printed
        if not query.example
    ]
    with TemporaryDirectory() as scratch:
        cross = partial(crossed_queries, written=written, folder=Path(scratch), seed=options.seed)
        for queries, poses in (
            ([query for query in hand if query.example], Poses(_sizes(0.7, 1.4, 5))),
            ([query for query in hand if not query.example], None),
            (cross("print to hand", symbols=PRINTED, tremor=0), Poses(_sizes(0.3, 1.6, 9))),
            (cross("mouse to print", symbols=MOUSE, tremor=0.9), Poses(_sizes(0.12, 0.6, 9))),
        ):
            if queries:
                few = smallest(queries) if options.quick else queries
                yield from _rows(queries[0].task, few, poses, 1, sides, options.device)


def smallest(queries: Sequence[Query]) -> list[Query]:
    """One query, on the page that has the most of its symbols."""
    query = min(queries, key=lambda query: len(query.pages))
    page = max(query.pages, key=lambda name: len(query.pages[name].boxes))
    return [replace(query, pages={page: query.pages[page]})]


def _rows(
    task: str,
    queries: Sequence[Query],
    poses: Poses | None,
    stride: int,
    sides: Collection[str],
    device: str,
) -> Iterator[Row]:
    sample, sampled = queries[::stride], task if stride == 1 else f"{task}, 1 query in {stride}"
    if "zeroc" in sides:
        model = load("drawing", device=device)
        find = partial(find_with_zeroc, model=model)
        find(smallest(queries))  # The first call loads compiled loops.
        yield _row(task, "ZeroC", find, queries)
        if stride > 1:
            yield _row(sampled, "ZeroC", find, sample)
        if task == "field":
            corrected = partial(find_with_counter_examples, model=model)
            yield _row(task, "ZeroC, with counter-examples", corrected, queries)
    if poses and "templates" in sides:
        peer = partial(find_with_templates, poses=poses)
        yield _row(sampled, "OpenCV templates, best threshold", peer, sample, THRESHOLDS)


def _row(
    task: str,
    method: str,
    find: Callable[[Sequence[Query]], Answers],
    queries: Sequence[Query],
    thresholds: Sequence[float] = (0.0,),
) -> Row:
    start = time.process_time()
    answers = find(queries)
    seconds = time.process_time() - start
    return mean(task, method, "mean F1", max(f1_scores(answers, thresholds), key=sum), seconds)
