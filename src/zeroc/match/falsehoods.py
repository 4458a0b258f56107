"""The labels and relations that are false of a layout, and so of every place that it fits."""

from collections.abc import Iterable, Iterator
from weakref import WeakKeyDictionary

import numpy as np

from zeroc.concepts.concept import Edge, Label
from zeroc.concepts.figure import Figure
from zeroc.concepts.graph import Graph
from zeroc.match.degrees import VIOLATED
from zeroc.match.scene import Scene
from zeroc.packs.pack import Fit
from zeroc.pictures.region import Region

FILLED = frozenset([Label("filled"), Label("dot")])
"""The labels of a layout's part whose path is the outline of a patch of ink."""

_STEP = 15
"""Degrees. A term such as `vertical` is tested at the nearest multiple to a fit's turn."""
_SURELY = 0.9 * VIOLATED

Term = Edge | tuple[str, Label]
_known: WeakKeyDictionary[Graph, dict[tuple[int, bool], frozenset[Term]]] = WeakKeyDictionary()


def falsehoods(graph: Graph, scene: Scene, fit: Fit) -> frozenset[Term]:
    known, pose = _known.setdefault(graph, {}), (0, False)
    if any(scene.pool.primitives[name].role == "pose" for name in graph.primitives):
        pose = round(fit.turn / _STEP) * _STEP % 360, fit.mirrored
    if pose not in known:
        known[pose] = frozenset(_tested(graph, scene, *pose))
    return known[pose]


def laid_out(
    figure: Figure, name: str, labels: Iterable[Label], turn: int = 0, mirrored: bool = False
) -> Region:
    """One part of a layout."""
    stroke, far = figure.drawn().strokes[name], 2 * sum(figure.drawn().size) * (1 + 1j)
    path = np.array(stroke.path) @ np.array([1j, -1 if mirrored else 1])
    path = path * np.exp(-1j * np.radians(turn)) + far
    filled = not FILLED.isdisjoint(labels)
    return Region.from_paths([np.c_[path.imag, path.real]], max(1, stroke.width), filled)


def is_false(label: Label, part: Region, scene: Scene) -> bool:
    violated = scene.scorer.concept(label, scene.masks.numbers([part]))[0] > _SURELY
    return bool(violated) and (label.negated or not scene.tracing.may_be(label.name, part))


def _tested(graph: Graph, scene: Scene, turn: int, mirrored: bool) -> Iterator[Term]:
    assert graph.figure
    masks = {}
    for name, node in graph.nodes.items():
        region = laid_out(graph.figure, name, node.labels, turn, mirrored)
        masks[name] = scene.masks.numbers([region])
        yield from ((name, label) for label in node.labels if is_false(label, region, scene))
    for edge in graph.edges:
        if scene.scorer.edge(edge, masks[edge.first], masks[edge.second])[0] > _SURELY:
            yield edge
