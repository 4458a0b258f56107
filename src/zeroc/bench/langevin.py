"""The paper's tables and appendices, with chains that start from noise."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from zeroc.bench.hd import SETS, cases, parsed, parsing_rows, score, timed
from zeroc.bench.objects import clevr_at_64, clevr_pictures
from zeroc.bench.speed import crowd
from zeroc.bench.suite import Options, Row, accuracy
from zeroc.bench.transfer import handed_over
from zeroc.finder import ImageLike
from zeroc.langevin.printed import Printed
from zeroc.langevin.solver import Langevin
from zeroc.match.energy import Solver
from zeroc.model import Model, load

_PRINTED_CASES = 48
"""Of each set. The printed sampler never stops early, and takes seconds for each."""
_ENOUGH = 60
"""The steps that A.14 finds enough at any size."""


def langevin(options: Options) -> Iterator[Row]:
    """Table 1 and parsing, with and without the supervised loss in training."""
    solver, most = Langevin(seed=options.seed), 3 if options.quick else None
    for name, method in ("paper", "ZeroC langevin"), ("eq4", "ZeroC langevin, Eq. 4 alone"):
        model = load(name, device=options.device)
        for task in SETS:
            listed = cases(task, options, most)
            yield score(task, listed, model, method, solver)
            if task.endswith("detect"):
                yield score(task, listed, model, f"{method}, always answering", solver, least=0)
        yield from parsing_rows(cases("letter-classify", options, most), model, method, solver)


def langevin_3d(options: Options) -> Iterator[Row]:
    """Table 2's transfer, with the sampler on both sides."""
    solver, rounds = Langevin(seed=options.seed), 1 if options.quick else 100
    teacher, student = (load(name, device=options.device) for name in ("eq4", "paper-3d"))
    for method, describe in (
        ("parsed by eq4", partial(parsed_graph, teacher, solver)),
        ("true graph", true_graph),
    ):
        rows = handed_over(describe, student, solver, rounds, options.seed)
        papers = (60.7, 94.4) if method.startswith("parsed") else (61.8, 94.2)
        for row, paper in zip(rows, papers, strict=True):
            yield replace(row, method=f"ZeroC langevin, {method}", paper=paper)


def langevin_clevr(options: Options) -> Iterator[Row]:
    """A.12, on the pictures of the suite `objects`."""
    model, solver = load("paper-clevr", device=options.device), Langevin(seed=options.seed)
    row = clevr_at_64(model, *clevr_pictures(options, 1), solver)
    yield replace(row, method="ZeroC langevin")


def printed(options: Options) -> Iterator[Row]:
    """Algorithms 1 and 3 as printed, beside ours on the same cases. All use `eq4`, and answer."""
    model, seed = load("eq4", device=options.device), options.seed
    most, size = (1, (16, 40)) if options.quick else (_PRINTED_CASES, (64, 150))
    for method, solver in (
        ("ZeroC langevin", Langevin(*size, seed)),
        ("Printed, with little noise", Printed(*size, seed)),
        ("Printed, with noise √λ", Printed(*size, seed, step_size=0.01, noise=None)),
    ):
        for task in SETS:
            least = 0 if task.endswith("detect") else None
            yield score(task, cases(task, options, most), model, method, solver, least)
        yield from parsing_rows(cases("letter-classify", options, most), model, method, solver)


def langevin_scaling(options: Options) -> Iterator[Row]:
    """A.14: how the sampler's time and success change with pixels and objects, at 60 steps."""
    model, solver = load("paper", device=options.device), Langevin(64, _ENOUGH, options.seed)
    rng, count = np.random.default_rng(options.seed), 1 if options.quick else 10
    layouts = [(f"pixels: {side * side}", side, 1) for side in (16, 32, 64)]
    layouts += [(f"objects: {letters}", 64, letters) for letters in (2, 4, 8)]
    for what, side, letters in layouts:
        grids = [crowd(rng, side, letters) for _ in range(count)]  # Each of its letters holds an F.
        found, seconds = timed(lambda grid: bool(model.detect("F", grid, solver=solver)), grids)
        yield Row(f"Growth with {what}", "ZeroC langevin", "ms", 1000 * seconds / count, count)
        yield accuracy(f"An F is found, with {what}", "ZeroC langevin", found, seconds)
        whole, seconds = timed(
            lambda grid: not model.parse(grid, using="line", solver=solver).unexplained, grids
        )
        yield accuracy(f"A parse has every cell, with {what}", "ZeroC langevin", whole, seconds)


def parsed_graph(model: Model, solver: Solver, name: str, _: str, grid: ImageLike) -> str:
    parse = parsed(model, solver, grid)
    return parse.named(name).to_toml() if parse else ""


def true_graph(name: str, letter: str, _: ImageLike) -> str:
    return f'[{name}]\nparts.it = "{letter}"\n'
