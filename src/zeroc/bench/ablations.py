"""Suite `ablations`: the lower rows of the paper's Tables 1 and 2, trained by Eq. 4 alone.

As in the paper, detection always answers: where nothing fits, the nearest failure is scored.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from statistics import fmean

from zeroc.bench.hd import SETS, cases, parsing_rows, timed
from zeroc.bench.langevin import parsed_graph
from zeroc.bench.suite import Options, Row, accuracy, mean
from zeroc.bench.transfer import handed_over
from zeroc.concepts.graph import Graph, Node
from zeroc.concepts.library import Library
from zeroc.langevin.solver import Langevin
from zeroc.match.match import Match
from zeroc.match.scene import Scene
from zeroc.model import Model, load
from zeroc.packs.pool import Pool
from zeroc.pictures.picture import Picture
from zeroc.training.contrastive.recipes import EQ4, RECIPES, train_paper_pack
from zeroc.training.scenes.hd import HIERARCHICAL, LETTERS, Case

SEEDS = 2
"""The trainings of each variant. A row is their mean, and its interval spans theirs."""
_CASES = 100
FAMILIES = {"letter": ("eq4-lines", LETTERS), "concept": ("eq4-shapes", HIERARCHICAL)}

_OFF = (0.0, 0.0)
LOSSES = {
    "all terms": EQ4,
    "without pos-std loss": replace(EQ4, pos_std=_OFF),
    "without corrupted-negative loss": replace(EQ4, corrupted=_OFF),
    "without empty-mask loss": replace(EQ4, empty=_OFF),
    "only improved CD of Eq. 4": replace(EQ4, pos_std=_OFF, corrupted=_OFF, empty=_OFF),
}
_TASKS = (
    *(task for task, _, _ in SETS.values()),
    "Parsing: isomorphic graph",
    "Parsing: edit distance",
    "2D→3D at 32×32: pick the picture",
    "2D→3D at 32×32: detect alone",
)
_PAPER = {
    "all terms": (84.5, 70.5, 72.5, 84.7, 72.7, 0.50, 60.7, 94.4),
    "without relation terms": (62.5, 32.5, 45.3, 84.3),
    "without concept terms": (67.0, 55.0, 67.7, 78.4),
    "without pos-std loss": (43.6, 65.5, 76.1, 81.5, 55.2, 1.57, 54.7, 90.5),
    "without corrupted-negative loss": (64.5, 59.0, 60.0, 84.2, 53.5, 0.99, 52.5, 92.1),
    "without empty-mask loss": (81.5, 61.0, 68.0, 86.0, 50.7, 1.58, 51.3, 95.4),
    "only improved CD of Eq. 4": (27.5, 55.5, 49.1, 81.7, 11.5, 2.00, 50.5, 94.7),
}
"""In the order of `_TASKS`."""


def ablations(options: Options) -> Iterator[Row]:
    """Every variant on both tasks. A quick run only composes the shipped packs differently."""
    budget = "shipped packs" if options.quick else "half the steps"
    for family in FAMILIES:
        for loss in ["all terms"] if options.quick else LOSSES:
            runs: dict[tuple[str, str], list[Row]] = defaultdict(list)
            for seed in range(options.seed, options.seed + (1 if options.quick else SEEDS)):
                for row in one_run(family, loss, replace(options, seed=seed)):
                    runs[row.task, row.method].append(row)
            for (task, variant), rows in runs.items():
                yield replace(
                    _pooled(rows),
                    method=f"{variant} ({budget})",
                    paper=_PAPER[variant][_TASKS.index(task)],
                    milliseconds=None,
                )


def _pooled(rows: Sequence[Row]) -> Row:
    """The mean of some trainings, with an interval that spans each one's own."""
    return replace(
        rows[0],
        value=fmean(row.value for row in rows),
        cases=sum(row.cases for row in rows),
        low=min(row.value if row.low is None else row.low for row in rows),
        high=max(row.value if row.high is None else row.high for row in rows),
    )


def one_run(family: str, loss: str, options: Options) -> Iterator[Row]:
    """Train once, and measure. Each row's `method` is its variant."""
    pack, labels = FAMILIES[family]
    if options.quick:
        pool = Pool.load(["eq4"], options.device)
    else:
        full = RECIPES[pack].run
        run = replace(full, steps=full.steps // 2, seed=options.seed, device=options.device)
        pool = Pool([train_paper_pack(pack, run, LOSSES[loss])[0]])
        pool.packs[0].to(options.device)
    library, solver = Library(pool.vocabulary, {}), Langevin(32, 64, options.seed)
    for variant, graphs in _variants(loss, {label: library.graph(label) for label in labels}):
        for name in f"{family}-classify", f"{family}-detect":
            listed = cases(name, options, 3 if options.quick else _CASES)
            yield replace(_score(name, listed, pool, graphs, solver), method=variant)
    if family == "letter" and not options.quick:
        model, solid = Model(pool, library), load("3d", device=options.device)
        yield from parsing_rows(cases("letter-classify", options, _CASES), model, loss, solver)
        describe = partial(parsed_graph, model, solver)
        for row in handed_over(describe, solid, "search", _CASES // 3, options.seed):
            yield replace(row, method=loss)


def _variants(loss: str, graphs: dict[str, Graph]) -> Iterator[tuple[str, dict[str, Graph]]]:
    yield loss, graphs
    if loss == "all terms":
        yield "without relation terms", {k: replace(g, edges=()) for k, g in graphs.items()}
        bare = {k: replace(g, nodes=dict.fromkeys(g.nodes, Node(()))) for k, g in graphs.items()}
        yield "without concept terms", bare


def _score(
    name: str, listed: Sequence[Case], pool: Pool, graphs: Mapping[str, Graph], solver: Langevin
) -> Row:
    def best(label: str, scene: Scene) -> Match:
        matches, nearest = solver.find(graphs[label], scene)
        return nearest or matches[0]

    def right(case: Case) -> bool:
        scene = Scene(pool, Picture.from_grid(case.grid))
        found = {label: best(label, scene) for label in graphs}
        return case.label == min(found, key=lambda k: (not found[k].fits, found[k].energy))

    def iou(case: Case) -> float:
        region = best(case.label, Scene(pool, Picture.from_grid(case.grid))).region
        return 100 * region.iou(case.region) if region else 0.0

    if name.endswith("classify"):
        return accuracy(SETS[name][0], "", *timed(right, listed))
    return mean(SETS[name][0], "", "IoU", *timed(iou, listed))
