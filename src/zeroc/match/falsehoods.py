"""The labels and relations that are false of a layout, and so of every place that it fits."""

from collections.abc import Iterator
from weakref import WeakKeyDictionary

import numpy as np

from zeroc.concepts.concept import Edge, Label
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


def _tested(graph: Graph, scene: Scene, turn: int, mirrored: bool) -> Iterator[Term]:
    assert graph.figure
    strokes, masks = graph.figure.drawn().strokes, {}
    way, far = np.exp(-1j * np.radians(turn)), 2 * sum(graph.figure.drawn().size) * (1 + 1j)
    for name, node in graph.nodes.items():
        path = np.array(strokes[name].path) @ np.array([1j, -1 if mirrored else 1]) * way + far
        filled = not FILLED.isdisjoint(node.labels)
        region = Region.from_paths(
            [np.c_[path.imag, path.real]], max(1, strokes[name].width), filled
        )
        masks[name] = scene.masks.numbers([region])
        for label in node.labels:
            violated = scene.scorer.concept(label, masks[name])[0] > _SURELY
            if violated and (label.negated or not scene.tracing.may_be(label.name, region)):
                yield name, label
    for edge in graph.edges:
        if scene.scorer.edge(edge, masks[edge.first], masks[edge.second])[0] > _SURELY:
            yield edge
