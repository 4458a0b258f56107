"""Suite `ablations`: the lower rows of the paper's Table 1, at one small training budget.

As in the paper, detection always answers, so that calibration does not decide the comparison.
"""

from collections.abc import Iterator
from dataclasses import replace

from zeroc.bench.langevin import PAPER, Contender, graphs, measure
from zeroc.bench.suite import Options, Row
from zeroc.graphs.graph import Graph, Node
from zeroc.packs.pool import Pool
from zeroc.solvers.langevin import Langevin
from zeroc.training.contrastive.loss import LossWeights
from zeroc.training.contrastive.recipes import RECIPES, train_paper_pack

STEPS = 400
"""Training steps for every variant: well under a minute on one core."""
_CASES = 60
_PACKS = {"letter": "paper-lines", "concept": "paper-shapes"}

_OFF = (0.0, 0.0)
_LOSSES = {
    "without pos-std loss": LossWeights(pos_std=_OFF),
    "without corrupted-negative loss": LossWeights(corrupted=_OFF),
    "without empty-mask loss": LossWeights(empty=_OFF),
    "only improved CD": LossWeights(pos_std=_OFF, corrupted=_OFF, empty=_OFF),
    "without improved CD": LossWeights(contrast=0, kl=0, l2=0),
    "without auxiliary loss": LossWeights(auxiliary=0),
}
_PAPER = {
    "all terms": PAPER,
    "without relation terms": {"letter": (62.5, 45.3), "concept": (32.5, 84.3)},
    "without concept terms": {"letter": (67.0, 67.7), "concept": (55.0, 78.4)},
    "without pos-std loss": {"letter": (43.6, 76.1), "concept": (65.5, 81.5)},
    "without corrupted-negative loss": {"letter": (64.5, 60.0), "concept": (59.0, 84.2)},
    "without empty-mask loss": {"letter": (81.5, 68.0), "concept": (61.0, 86.0)},
    "only improved CD": {"letter": (27.5, 49.1), "concept": (55.5, 81.7)},
}


def run(options: Options) -> Iterator[Row]:
    """Every variant on both tasks. A quick run only composes the shipped packs differently."""
    solver = Langevin(chains=32, steps=48, seed=options.seed)
    budget = "shipped packs" if options.quick else f"{STEPS} steps"
    for family in _PACKS:
        for name, pool, known in _variants(family, options):
            contender = Contender(f"{name} ({budget})", pool, known, solver)
            paper = _PAPER[name][family] if name in _PAPER else (None, None)
            count = 3 if options.quick else _CASES
            yield from measure(contender, family, options, count, paper, forced=True)


def _variants(family: str, options: Options) -> Iterator[tuple[str, Pool, dict[str, Graph]]]:
    def trained(weights: LossWeights) -> Pool:
        name = _PACKS[family]
        short = replace(RECIPES[name].run, steps=STEPS, seed=options.seed, device=options.device)
        return Pool([train_paper_pack(name, short, weights)[0].to(options.device)])

    pool = Pool.load(["paper"], options.device) if options.quick else trained(LossWeights())
    known = graphs(pool, family)
    yield "all terms", pool, known
    yield "without relation terms", pool, {k: replace(g, edges=()) for k, g in known.items()}
    bare = {k: replace(g, nodes=dict.fromkeys(g.nodes, Node(()))) for k, g in known.items()}
    yield "without concept terms", pool, bare
    if not options.quick:
        for name, weights in _LOSSES.items():
            yield name, trained(weights), known
