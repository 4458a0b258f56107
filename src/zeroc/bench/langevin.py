"""Suite `langevin`: the paper's Table 1, with chains that start from noise."""

import json
import time
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from zeroc import limits
from zeroc.bench.suite import Options, Row, accuracy, mean
from zeroc.files import read_bytes
from zeroc.graphs.graph import Graph
from zeroc.graphs.library import Library
from zeroc.packs.pool import Pool
from zeroc.pictures.picture import Picture
from zeroc.pictures.region import Region
from zeroc.scenes import hd
from zeroc.solvers.energy import Solver
from zeroc.solvers.langevin import Langevin
from zeroc.solvers.scene import Scene

LABELS = {"letter": hd.LETTERS, "concept": hd.HIERARCHICAL}
PAPER = {"letter": (84.5, 72.5), "concept": (70.5, 84.7)}
"""Accuracy and IoU."""


class Contender(NamedTuple):
    """A method's name, and what it detects with."""

    method: str
    pool: Pool
    graphs: Mapping[str, Graph]
    solver: Solver


def run(options: Options) -> Iterator[Row]:
    """Classification and detection of letters and hierarchical concepts by the `paper` model."""
    pool = Pool.load(["paper"], options.device)
    for family, paper in PAPER.items():
        contender = Contender("langevin", pool, graphs(pool, family), Langevin(seed=options.seed))
        yield from measure(contender, family, options, 6 if options.quick else 300, paper)


def graphs(pool: Pool, family: str) -> dict[str, Graph]:
    """The built-in graphs of the "letter" or "concept" tasks."""
    return {label: Library(pool.vocabulary, {}).graph(label) for label in LABELS[family]}


def measure(
    contender: Contender,
    family: str,
    options: Options,
    count: int,
    paper: tuple[float, float] | tuple[None, None],
    forced: bool = False,
) -> Iterator[Row]:
    """Accuracy and IoU on up to `count` pictures each.

    No match scores 0, unless detection is `forced` to answer with its nearest failure.
    """
    method, pool, known, solver = contender
    task = f"HD-{family.title()}"
    cases, hits, start = _cases(family, "classify", options, count), [], time.perf_counter()
    for case in cases:
        scene, ranks = Scene(pool, Picture.from_grid(case.grid)), {}
        for label, graph in known.items():
            matches, nearest = solver.find(graph, scene, False, False)
            best = nearest or matches[0]
            ranks[label] = not best.fits, best.energy
        hits.append(min(ranks, key=ranks.__getitem__) == case.label)
    yield accuracy(f"{task} classification", method, hits, time.perf_counter() - start, paper[0])

    cases, scores, start = _cases(family, "detect", options, count), [], time.perf_counter()
    for case in cases:
        scene = Scene(pool, Picture.from_grid(case.grid))
        matches, nearest = solver.find(known[case.label], scene, False, False)
        found = matches[0].region if matches else nearest.region if forced and nearest else None
        scores.append(100 * found.iou(case.region) if found else 0.0)
    yield mean(f"{task} detection", method, "IoU", scores, time.perf_counter() - start, paper[1])


def _cases(family: str, task: str, options: Options, count: int) -> list[hd.Case]:
    if options.data is None:
        rng = np.random.default_rng(options.seed)
        draw, most = (hd.letter_case, 2) if family == "letter" else (hd.concept_case, 1)
        extras = rng.integers(1, most + 1, size=count) * (task == "detect")
        return [draw(rng, LABELS[family][i % 3], int(extra)) for i, extra in enumerate(extras)]
    lines = read_bytes(options.data / f"hd/{family}-{task}.jsonl", limits.TEXT_BYTES).splitlines()
    spread = np.linspace(0, len(lines) - 1, min(count, len(lines))).round().astype(int)
    return [
        hd.Case(np.array(row["grid"], np.int32), row["label"], Region.from_cells(row["mask"]))
        for row in (json.loads(lines[index]) for index in spread)
    ]
