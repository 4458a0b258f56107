"""Suite `baselines`: the other methods of the paper's Tables 1 and 2, trained from scratch.

- Statistics names the test set's commonest label, takes each pixel as often as its masks hold it,
  and draws graphs from the frequencies in the true ones. Heuristics picks a random object.
- CADA-VAE sees one concept or relation per training picture, as in the paper. "On whole scenes"
  fills a slot for each instance of a scene, which narrows the shift that A.7 blames. It is not run
  on CLEVR, whose rendering would exceed the budget.
- Mask2Former stands in for Mask R-CNN, so that torchvision is not needed. It has a three-stage Swin
  backbone at one cell per patch, three decoder layers and no deformable encoder. Its loss covers
  every cell, its masks are limited to the ink, and repeats are suppressed. The relation classifier
  trains on true masks, not on the segmenter's nearest ones.

Every network trains on 4,000 scenes from the generator of `lines` or `shapes`, so none sees a test
concept. The paper trains its far larger segmenter on 352,000.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from time import perf_counter
from typing import final

import numpy as np
import torch

from zeroc.bench import hd
from zeroc.bench.baselines import statistics
from zeroc.bench.baselines.cada import Backbone, CadaVae
from zeroc.bench.baselines.corpus import LINES, SHAPES, Scene, draw_scenes
from zeroc.bench.baselines.relations import RelationClassifier
from zeroc.bench.baselines.segmenter import Segmenter
from zeroc.bench.baselines.statistics import Edges
from zeroc.bench.suite import Options, Row, accuracy, mean
from zeroc.concepts.concept import Concept, Edge, Label
from zeroc.concepts.definition import Definition
from zeroc.model import Model, load
from zeroc.training.loop import Run, fit
from zeroc.training.scenes.hd import HIERARCHICAL, LETTERS, Case


@final
@dataclass(frozen=True)
class _Budget:
    """The number of scenes, and each network's steps."""

    scenes: int
    backbone: int
    vae: int
    segmenter: int
    relations: int
    note: str = ""


_FULL = _Budget(scenes=4000, backbone=2500, vae=2000, segmenter=2000, relations=1500)
"""Each method gets roughly the processor time of the `lines` pack."""
_QUICK = _Budget(100, 30, 30, 30, 30, note="quick, barely trained: ")


def baselines(options: Options) -> Iterator[Row]:
    """Statistics, Heuristics, CADA-VAE, and a segmenter with a relation classifier."""
    model, budget = load(), _QUICK if options.quick else _FULL
    yield from _untrained(model, options)
    torch.manual_seed(options.seed)
    lines = draw_scenes(LINES, budget.scenes, options.seed)
    yield from _segmenter(model, lines, budget, options)
    yield from _cada(model, Backbone(LINES, lines), "letter-classify", budget, options)
    shapes = draw_scenes(SHAPES, budget.scenes, options.seed)
    yield from _cada(model, Backbone(SHAPES, shapes), "concept-classify", budget, options)


def _untrained(model: Model, options: Options) -> Iterator[Row]:
    def untimed(row: Row) -> Row:
        return replace(row, milliseconds=None)

    rng = np.random.default_rng([options.seed, 31])
    for name, paper in (("letter-classify", 46.5), ("concept-classify", 53.5)):
        hits = statistics.commonest_label([case.label for case in hd.cases(name, options)])
        yield untimed(accuracy(hd.SETS[name][0], "Statistics", hits, 0, paper))
    for name, papers in (("letter-detect", (5.69, 42.3)), ("concept-detect", (12.6, 29.2))):
        task, cases = hd.SETS[name][0], hd.cases(name, options)
        pixels, objects = statistics.random_pixels(cases, rng), statistics.random_object(cases, rng)
        yield untimed(mean(task, "Statistics", "IoU", pixels, 0, papers[0]))
        yield untimed(mean(task, "Heuristics", "IoU", objects, 0, papers[1]))
    cases, known = hd.cases("letter-classify", options), model.concepts
    truths = [(len(known[case.label].parts), _relations(model, case.label)) for case in cases]
    graphs = statistics.random_graphs(truths, rng)
    yield from map(untimed, _parsing(model, "Statistics", cases, graphs, 0, (2.33, 3.14)))
    # These two suites show each of their three classes equally often.
    for task, each, paper in (
        ("2D→3D at 32×32: pick the picture", 100, 33.3),
        ("CLEVR concepts: which of three", 67, 33.4),
    ):
        hits = statistics.commonest_label(["first", "second", "third"] * each)
        yield untimed(accuracy(task, "Statistics", hits, 0, paper))


def _segmenter(
    model: Model, scenes: Sequence[Scene], budget: _Budget, options: Options
) -> Iterator[Row]:
    segmenter, classifier = Segmenter(scenes), RelationClassifier(scenes)
    fit(segmenter, Run(budget.segmenter, options.seed, 2e-3, device=options.device))
    fit(classifier, Run(budget.relations, options.seed, 5e-3, device=options.device))
    cases, start = (
        hd.cases("letter-classify", options, 6 if options.quick else None),
        perf_counter(),
    )
    found = [segmenter.lines(case.grid) for case in cases]
    graphs = [(len(masks), classifier.edges(masks)) for masks in found]
    steps = f"{budget.note}{budget.segmenter} + {budget.relations} steps"
    method = f"Mask2Former + relation classifier ({steps})"
    yield from _parsing(model, method, cases, graphs, perf_counter() - start, (35.5, 1.01))


def _cada(
    model: Model, backbone: Backbone, name: str, budget: _Budget, options: Options
) -> Iterator[Row]:
    among, paper = (LETTERS, 18.0) if name == "letter-classify" else (HIERARCHICAL, 66.0)
    classes = {
        label: [names[0] for names in model.concepts[label].parts.values()]
        + _relations(model, label)
        for label in among
    }
    run, cases = Run(budget.vae, options.seed, device=options.device), hd.cases(name, options)
    fit(backbone, replace(run, steps=budget.backbone, learning_rate=5e-3))
    for every_label, variant in ((False, "CADA-VAE"), (True, "CADA-VAE on whole scenes")):
        vae = CadaVae(backbone, every_label, np.random.default_rng([options.seed, 32]))
        fit(vae, run)
        labels, seconds = hd.timed(vae.classifier(classes, run).label, [c.grid for c in cases])
        hits = [case.label == label for case, label in zip(cases, labels, strict=True)]
        method = f"{variant} ({budget.note}{budget.backbone} + {budget.vae} steps)"
        yield accuracy(hd.SETS[name][0], method, hits, seconds, None if every_label else paper)


def _parsing(
    model: Model,
    method: str,
    cases: Sequence[Case],
    graphs: Sequence[tuple[int, Edges]],
    seconds: float,
    papers: tuple[float, float],
) -> Iterator[Row]:
    distances = [
        hd.distance(model, case.label, _defined(*graph))
        for case, graph in zip(cases, graphs, strict=True)
    ]
    same = [distance == 0 for distance in distances]
    yield accuracy("Parsing: isomorphic graph", method, same, seconds, papers[0])
    yield mean("Parsing: edit distance", method, "edits", distances, seconds, papers[1])


def _defined(size: int, edges: Edges) -> Definition | None:
    parts = {f"p{number}": (Label("line"),) for number in range(size)}
    relations = tuple(Edge(f"p{a}", name, f"p{b}") for (a, b), name in edges.items())
    return Definition(Concept("parse", parts, relations)) if size else None


def _relations(model: Model, label: str) -> list[str]:
    return [relation.split()[1] for relation in model.concepts[label].relations]
