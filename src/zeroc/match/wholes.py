"""The whole-object term: between equal fits, a whole object ranks above a piece of one."""

from collections.abc import Sequence
from typing import final

import numpy as np

from zeroc.concepts.graph import Graph
from zeroc.match.boxes import Ints, gaps
from zeroc.match.masks import MISSING
from zeroc.match.scores import Scorer
from zeroc.pictures.components import label_components
from zeroc.pictures.picture import Picture
from zeroc.pictures.region import Region

_SOFT = 0.97
"""The share of its objects that a whole match covers, where masks have soft edges."""
_WITHIN = 0.8
"""The share of a stroke that lies in a match, for it to be no stroke that leads away."""


@final
class Wholes:
    """How masks lie in a picture's objects."""

    def __init__(self, picture: Picture, scorer: Scorer) -> None:
        self._scorer, self._masks = scorer, scorer.masks
        self.labels: Ints | None = None
        """The objects, numbered from 1: regions of one colour, or else the connected parts of
        the packs that join parts. None in a drawing, and where each proposal is an object."""
        self._enough = 1.0 if picture.cells.size else _SOFT
        packs = [p for p in scorer.pool.packs if any(r.joins for r in p.manifest.relations)]
        if picture.cells.size:
            self.labels = label_components(picture.cells)
        elif packs and not scorer.pool.tracer:
            covered = np.zeros(picture.shape, np.uint8)
            for concept in (c for pack in packs for c in pack.manifest.concepts):
                for region in (self._masks.regions[m] for m in scorer.instances(concept.name)):
                    covered[region.window()] |= region.crop
            self.labels = label_components(covered)
        self.areas = [] if self.labels is None else np.bincount(self.labels.ravel()).tolist()
        self._touched: dict[int, frozenset[int]] = {MISSING: frozenset()}

    def stands_alone(self, region: Region) -> bool:
        """In a drawing, whether no stroke leads away from a match."""
        strokes = np.array(self._scorer.proposals(self._scorer.pool.vocabulary.concepts[0]), int)
        wide = region.widened()
        beside = strokes[gaps(self._masks.boxes(strokes), np.array(wide.box)) < 0].tolist()
        return not any(
            one.shared(region) and one.shared(wide) < _WITHIN * one.area
            for one in (self._masks.regions[mask] for mask in beside)
        )

    def touched(self, mask: int) -> frozenset[int]:
        """The objects that a mask has cells of."""
        if self.labels is None:
            return frozenset([mask])
        if mask not in self._touched:
            region = self._masks.regions[mask]
            labels = self.labels[region.window()][region.crop]
            self._touched[mask] = frozenset(labels.tolist()) - {0}
        return self._touched[mask]

    def covered(self, *masks: int) -> float:
        """The share that masks cover of the objects they touch; 1 if that makes them whole."""
        if self.labels is None:
            return 1.0
        regions = [self._masks.regions[mask] for mask in masks if mask != MISSING]
        total = sum(self.areas[n] for n in frozenset().union(*map(self.touched, masks)))
        area = sum(region.area for region in regions)
        if len(regions) > 1 and area > 0.02 * total:  # Below that, shared cells change nothing.
            area = Region.union(regions).area
        share = area / max(1, total)
        return 1.0 if share >= self._enough else share

    def energy(self, graph: Graph, leaves: Sequence[int]) -> float:
        """0 for a whole match. For a piece 0.2, and up to 0.2 more the less it covers.

        Parts that a relation joins must lie in one object: a corner of two colours is two
        objects, not one L.
        """
        if self.labels is None:
            return 0.0
        leaves = [self._scorer.shown(mask) for mask in leaves]
        covered = self.covered(*leaves)
        if covered < 1:
            return round(0.4 - 0.2 * covered, 2)
        at = dict(zip(graph.leaves, leaves, strict=True))
        for prefix, inner in graph.walk():
            for edge in inner.edges:
                if self._scorer.pool.primitives[edge.relation].joins and not edge.negated:
                    a, b = at.get(prefix + edge.first), at.get(prefix + edge.second)
                    if a and b and not self.touched(a) & self.touched(b):
                        return 0.2
        return 0.0
