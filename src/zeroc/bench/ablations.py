"""Suite `ablations`: the lower rows of the paper's Table 1, at one small training budget.

As in the paper, detection always answers: where nothing fits, the nearest failure is scored.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from zeroc.bench.hd import SETS, cases, timed
from zeroc.bench.suite import Options, Row, accuracy, mean
from zeroc.concepts.graph import Graph, Node
from zeroc.concepts.library import Library
from zeroc.langevin.loss import LossWeights
from zeroc.langevin.solver import Langevin
from zeroc.match.placement import Placement
from zeroc.match.scene import Scene
from zeroc.packs.pool import Pool
from zeroc.pictures.picture import Picture
from zeroc.training.contrastive.recipes import RECIPES, train_paper_pack
from zeroc.training.scenes.hd import HIERARCHICAL, LETTERS, Case

STEPS = 400
"""Training steps for every variant: under a minute on one core."""
_CASES = 40
_FAMILIES = {"letter": ("paper-lines", LETTERS), "concept": ("paper-shapes", HIERARCHICAL)}

_OFF = (0.0, 0.0)
_LOSSES = {
    "without pos-std loss": LossWeights(pos_std=_OFF),
    "without corrupted-negative loss": LossWeights(corrupted=_OFF),
    "without empty-mask loss": LossWeights(empty=_OFF),
    "only improved CD of Eq. 4": LossWeights(pos_std=_OFF, corrupted=_OFF, empty=_OFF),
    "without improved CD": LossWeights(contrast=0, kl=0, l2=0),
    "without auxiliary loss": LossWeights(auxiliary=0),
}
_PAPER = {
    "all terms": (84.5, 70.5, 72.5, 84.7),
    "without relation terms": (62.5, 32.5, 45.3, 84.3),
    "without concept terms": (67.0, 55.0, 67.7, 78.4),
    "without pos-std loss": (43.6, 65.5, 76.1, 81.5),
    "without corrupted-negative loss": (64.5, 59.0, 60.0, 84.2),
    "without empty-mask loss": (81.5, 61.0, 68.0, 86.0),
    "only improved CD of Eq. 4": (27.5, 55.5, 49.1, 81.7),
}
"""In the order of `SETS`."""


def ablations(options: Options) -> Iterator[Row]:
    """Every variant on both tasks. A quick run only composes the shipped packs differently."""
    solver = Langevin(chains=32, steps=32, seed=options.seed)
    budget = "shipped packs" if options.quick else f"{STEPS} steps"
    for family, (pack, labels) in _FAMILIES.items():
        for variant, pool, graphs in _variants(pack, labels, options):
            for name in f"{family}-classify", f"{family}-detect":
                listed = cases(name, options, 3 if options.quick else _CASES)
                row = _score(name, listed, pool, graphs, solver)
                paper = _PAPER[variant][list(SETS).index(name)] if variant in _PAPER else None
                yield replace(row, method=f"{variant} ({budget})", paper=paper)


def _variants(
    pack: str, labels: Sequence[str], options: Options
) -> Iterator[tuple[str, Pool, dict[str, Graph]]]:
    def trained(weights: LossWeights) -> Pool:
        run = replace(RECIPES[pack].run, steps=STEPS, seed=options.seed, device=options.device)
        return Pool([train_paper_pack(pack, run, weights)[0].to(options.device)])

    pool = Pool.load(["paper"], options.device) if options.quick else trained(LossWeights())
    graphs = {label: Library(pool.vocabulary, {}).graph(label) for label in labels}
    yield "all terms", pool, graphs
    yield "without relation terms", pool, {k: replace(g, edges=()) for k, g in graphs.items()}
    bare = {k: replace(g, nodes=dict.fromkeys(g.nodes, Node(()))) for k, g in graphs.items()}
    yield "without concept terms", pool, bare
    if not options.quick:
        for variant, weights in _LOSSES.items():
            yield variant, trained(weights), graphs


def _score(
    name: str, listed: Sequence[Case], pool: Pool, graphs: Mapping[str, Graph], solver: Langevin
) -> Row:
    def best(label: str, scene: Scene) -> Placement:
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
