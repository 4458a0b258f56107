"""The terms of a match as a whole: a whole object ranks above a piece, and stray ink costs."""

from collections import Counter
from collections.abc import Sequence
from typing import final

import numpy as np

from zeroc.concepts.graph import Graph
from zeroc.match.boxes import Ints, gaps
from zeroc.match.masks import MISSING
from zeroc.match.overlaps import Assigned
from zeroc.match.scores import Scorer
from zeroc.pictures.components import label_components
from zeroc.pictures.picture import Picture
from zeroc.pictures.region import Region

_SOFT = 0.97
"""The share of its objects that a whole match covers, where masks have soft edges."""
_PIECE = 0.65
"""The cost of leaving all of an object unexplained."""
_STRAY = 2.5
"""The cost of a box in which all ink is unexplained."""
_SCRAP = 0.35
"""The cost of each scrap that is left of the objects, within `_AROUND` cells of the match."""
_AROUND = 10
_THICK = 0.3
"""In a flawed match or a piece, the cost of each 2×2 block that its parts form together."""
_SLIGHT = 0.42
"""In a flawed match or a piece, the cost of a part of two cells, which any noise has."""
_LOOSE = 0.42
"""In a piece of an object, the cost of a part's end that lines up with no other part."""
_WITHIN = 0.8
"""The share of a stroke that lies in a match, for it to be no stroke that leads away."""


def blocks(region: Region) -> int:
    """The 2×2 blocks of cells in a region."""
    crop = region.crop
    if min(crop.shape) < 2:
        return 0
    return int(np.count_nonzero(crop[1:, 1:] & crop[1:, :-1] & crop[:-1, 1:] & crop[:-1, :-1]))


@final
class Wholes:
    """How masks lie in a picture's objects."""

    def __init__(self, picture: Picture, scorer: Scorer) -> None:
        self._scorer, self._masks = scorer, scorer.masks
        self.labels: Ints | None = None
        """The objects, numbered from 1: regions of one colour, or else the connected parts of
        the packs that join parts. None where there are none, or each proposal is one."""
        self._enough = 1.0 if picture.cells.size else _SOFT
        packs = [p for p in scorer.pool.packs if any(r.joins for r in p.manifest.relations)]
        if picture.cells.size:
            self.labels = label_components(picture.cells)
        elif packs and scorer.pool.has_objects:
            covered = np.zeros(picture.shape, np.uint8)
            for concept in (c for pack in packs for c in pack.manifest.concepts):
                for region in (self._masks.regions[m] for m in scorer.instances(concept.name)):
                    covered[region.window()] |= region.crop
            self.labels = label_components(covered)
        self._colors = picture.cells if picture.cells.size else self.labels
        self.areas = [] if self.labels is None else np.bincount(self.labels.ravel()).tolist()
        self._touched: dict[int, frozenset[int]] = {MISSING: frozenset()}
        self._shares: dict[tuple[tuple[int, ...], int], float] = {}

    def stands_alone(self, region: Region) -> bool:
        """Where there are no objects, whether no stroke leads away from a match."""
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

    def covered(self, *masks: int, spare: int = 0) -> float:
        """The share that masks cover of the objects they touch; 1 if that makes them whole."""
        if self.labels is None:
            return 1.0
        if (masks, spare) in self._shares:
            return self._shares[masks, spare]
        regions = [self._masks.regions[mask] for mask in masks if mask != MISSING]
        total = sum(self.areas[n] for n in frozenset().union(*map(self.touched, masks)))
        area = sum(region.area for region in regions)
        if len(regions) > 1 and area > 0.02 * total:  # Below that, shared cells change nothing.
            area = Region.union(regions).area
        share = (area + spare) / max(1, total)
        return self._shares.setdefault((masks, spare), 1.0 if share >= self._enough else share)

    def without_pieces(self, graph: Graph, claims: list[Assigned]) -> list[Assigned]:
        """A thick wall is one outline, and not several: a whole part hides its own pieces."""
        if len(graph.leaves) != 1:
            return claims
        objects = [self.touched(self._scorer.shown(claim.leaves[0])) for claim in claims]
        pieces = [self.energy(graph, claim.leaves) > 0 for claim in claims]
        full = {own for own, piece in zip(objects, pieces, strict=True) if not piece}
        rows = zip(claims, objects, pieces, strict=True)
        return [claim for claim, own, piece in rows if not (piece and own in full)]

    def cost(self, leaves: Sequence[int], piece: float, most: float = np.inf) -> float:
        """What the score loses by ink that no part explains. `piece` is the match's `energy`.

        Merged objects can be cut in many ways. Ends seldom line up by accident, and the right cut
        leaves the other object in one piece. Past `most`, the sum may stop short.
        """
        present = [mask for mask in leaves if mask != MISSING]
        if self._colors is None or not present:
            return 0.0
        region = Region.union(self._masks.regions[self._scorer.shown(mask)] for mask in present)
        window = self._colors[region.window()]
        alike = sum(
            np.count_nonzero(window == one) for one in set(window[region.crop].tolist()) - {0}
        )
        stray = _STRAY * (1 - region.area / max(alike, region.area))
        parts = [self._masks.regions[mask] for mask in present]
        if piece or any(mask in self._scorer.completed for mask in present):
            stray += _SLIGHT * sum(part.area == 2 for part in parts)
            stray += _THICK * max(0, blocks(region) - sum(blocks(one) for one in parts))
        if not piece:
            return stray
        boxes = [part.box for part in parts]
        ends = Counter(
            (axis, at) for box in boxes for axis in (0, 1) for at in {box[axis], box[axis + 2] - 1}
        )
        along = [(int(box[3] - box[1] > box[2] - box[0]), box) for box in boxes]
        loose = sum(
            ends[axis, at] == 1 for axis, box in along for at in (box[axis], box[axis + 2] - 1)
        )
        cost = stray + _PIECE * (5 * piece - 1) + _LOOSE * loose
        return cost if cost > most else cost + _SCRAP * self._scraps(region)

    def _scraps(self, region: Region) -> int:
        """Into how many pieces of several cells the rest of a region's objects falls."""
        assert self.labels is not None
        top, left = (max(0, start - _AROUND) for start in region.box[:2])
        near = self.labels[top : region.box[2] + _AROUND, left : region.box[3] + _AROUND]
        rest = np.zeros(near.shape, bool)
        for number in self.touched(self._masks.number(region)):
            rest |= near == number
        rest[region.window(top, left)] &= ~region.crop
        return int((np.bincount(label_components(rest).ravel())[1:] > 1).sum())

    def energy(self, graph: Graph, leaves: Sequence[int]) -> float:
        """0 for a whole match. For a piece 0.2, and up to 0.2 more the less it covers.

        Parts that a relation joins must lie in one object: a corner of two colours is two
        objects, not one L.
        """
        if self.labels is None or not leaves:
            return 0.0
        flaws = [self._scorer.completed[mask] for mask in leaves if mask in self._scorer.completed]
        leaves = [self._scorer.shown(mask) for mask in leaves]
        covered = self.covered(*leaves, spare=sum(flaw.spare for flaw in flaws))
        if covered < 1:
            return round(0.4 - 0.2 * covered, 2)
        if flaws:  # A gap parts the object.
            return 0.0
        at = dict(zip(graph.leaves, leaves, strict=True))
        for prefix, inner in graph.walk():
            for edge in inner.edges:
                if self._scorer.pool.primitives[edge.relation].joins and not edge.negated:
                    a, b = at.get(prefix + edge.first), at.get(prefix + edge.second)
                    if a and b and not self.touched(a) & self.touched(b):
                        return 0.2
        return 0.0
