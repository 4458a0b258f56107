"""Suites `langevin` and `langevin-3d`: the paper's tables, with chains that start from noise."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from zeroc.bench.hd import SETS, cases, parsed, parsing_rows, score
from zeroc.bench.suite import Options, Row
from zeroc.bench.transfer import handed_over
from zeroc.finder import ImageLike
from zeroc.langevin.solver import Langevin
from zeroc.match.energy import Solver
from zeroc.model import Model, load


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


def parsed_graph(model: Model, solver: Solver, name: str, _: str, grid: ImageLike) -> str:
    parse = parsed(model, solver, grid)
    return parse.named(name).to_toml() if parse else ""


def true_graph(name: str, letter: str, _: ImageLike) -> str:
    return f'[{name}]\nparts.it = "{letter}"\n'
