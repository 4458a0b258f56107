"""The whole-object term: between equal fits, a whole object ranks above a piece of one."""

from collections.abc import Sequence
from typing import final

import numpy as np

from zeroc.concepts.graph import Graph
from zeroc.match.scene import MISSING, Scene
from zeroc.pictures.region import Region

_ENOUGH = {"grid": 1.0, "rgb": 0.97}
"""The share of its objects that a whole match covers. Masks in RGB pictures have soft edges."""


@final
class Wholes:
    """How masks lie in a scene's objects."""

    def __init__(self, scene: Scene) -> None:
        self._scene, self._labels = scene, scene.objects
        self.areas = [] if self._labels is None else np.bincount(self._labels.ravel()).tolist()
        self._touched: dict[int, frozenset[int]] = {MISSING: frozenset()}

    @classmethod
    def of(cls, scene: Scene) -> "Wholes":
        if cls not in scene.solved:
            scene.solved[cls] = cls(scene)
        wholes: Wholes = scene.solved[cls]
        return wholes

    def touched(self, mask: int) -> frozenset[int]:
        """The objects that a mask has cells of."""
        if self._labels is None:
            return frozenset([mask])
        if mask not in self._touched:
            region = self._scene.regions[mask]
            labels = self._labels[region.window()][region.crop]
            self._touched[mask] = frozenset(labels.tolist()) - {0}
        return self._touched[mask]

    def covered(self, *masks: int) -> float:
        """The share that masks cover of the objects they touch; 1 if that makes them whole."""
        if self._labels is None:
            return 1.0
        regions = [self._scene.regions[mask] for mask in masks if mask != MISSING]
        total = sum(self.areas[n] for n in frozenset().union(*map(self.touched, masks)))
        area = sum(region.area for region in regions)
        if len(regions) > 1 and area > 0.02 * total:  # Below that, shared cells change nothing.
            area = Region.union(regions).area
        share = area / max(1, total)
        return 1.0 if share >= _ENOUGH[self._scene.picture.kind] else share

    def energy(self, graph: Graph, leaves: Sequence[int]) -> float:
        """0 for a whole match. For a piece 0.2, and up to 0.2 more the less it covers.

        Parts that a relation joins must lie in one object: a corner of two colours is two
        objects, not one L.
        """
        covered = self.covered(*leaves)
        if covered < 1:
            return round(0.4 - 0.2 * covered, 2)
        at = dict(zip(graph.leaves, leaves, strict=True))
        for prefix, inner in graph.walk():
            for edge in inner.edges:
                if self._scene.pool.primitives[edge.relation].joins and not edge.negated:
                    a, b = at.get(prefix + edge.first), at.get(prefix + edge.second)
                    if (
                        a
                        and b
                        and self._labels is not None
                        and not self.touched(a) & self.touched(b)
                    ):
                        return 0.2
        return 0.0
