"""Where the edges of a page run as those of a pattern do.

This is LINE-2D (Hinterstoisser et al., 2012), started from a few edges of rare direction, and then
ranked by the mean cosine between the edges' directions (Steger, 2002). Neither counts ink that the
pattern lacks, so a symbol is proposed on hatching too.
"""

import itertools
from typing import NamedTuple

import numpy as np

from zeroc.ink.edges import DIRECTIONS, MARGIN, Edges
from zeroc.ink.pattern import Features, Pattern
from zeroc.ink.planes import Ints, Points, Pose, Reals, mapped, scaling, similarity
from zeroc.ink.sheet import Sheet

_SIDE = 26
"""A symbol is sought in the smallest octave at which it has this many pixels along."""
_THINNEST = 11
"""And this many across, if the page has them."""
_ANCHORS = 3
"""Edges from which a pose is started. One or two may be covered or faded."""
_MISSED, _SLACK = 0.27, 0.03
"""The share of the edges that may be absent, and a further weight while few have been probed."""
_STAGES = (0, 5, 11, 20, 34, 99)
_ALIKE = 0.5
"""The least mean cosine of a proposal."""
_COSINES = np.pad(
    np.cos(np.subtract.outer(*[np.arange(255)] * 2) * 2 * np.pi / 255).clip(0) ** 2,
    ((0, 0), (1, 0)),
).astype(np.float32)
"""By the angle of a pattern's edge, and by a page's `Edges.angles`."""


class Proposal(NamedTuple):
    merit: float
    factor: complex
    centre: complex
    mirrored: bool

    def pose(self, pattern: Pattern) -> Pose:
        return similarity(self.factor, self.centre, self.mirrored) @ similarity(1, -pattern.middle)

    def repeats(self, other: "Proposal") -> bool:
        """Whether alignment would bring the two to one pose, if they lie at one place."""
        return self.mirrored == other.mirrored and abs(self.factor / other.factor - 1) < 0.12


def octave_for(pattern: Pattern, scales: np.ndarray | float) -> Ints:
    """In which to seek copies that have so many of the page's pixels to one of the pattern's."""
    short, long = sorted(pattern.ink.pixels.shape)
    clear = np.floor(np.log2(scales * min(long / _SIDE, short / _THINNEST)))
    within = np.ceil(np.log2(scales * np.hypot(long, short) / MARGIN))
    return np.asarray(np.maximum(clear, within).clip(0), np.int64)


def propose(sheet: Sheet, pattern: Pattern, factor: complex) -> list[Proposal]:
    """At each quarter turn of a `factor`, which is page pixels to one of the pattern's."""
    found, octave = [], int(octave_for(pattern, abs(factor)))
    edges, back = sheet.edges(octave), scaling(2.0**octave)
    features = pattern.features(abs(factor) / 2**octave)
    apart = max(2 * 2**octave, 0.12 * min(pattern.ink.pixels.shape) * abs(factor))
    for turn, mirrored in pattern.turns if len(features.points) else ():
        heading = turn * factor / abs(factor)
        points, slopes = (heading * (x.conj() if mirrored else x) for x in features[:2])
        at, merits = _matched(edges, Features(points, slopes, features.weights))
        centres = mapped(back, at % edges.width + 1j * (at // edges.width) - MARGIN * (1 + 1j))
        for index in _peaks(centres, merits, apart):
            found.append(Proposal(merits[index], turn * factor, centres[index], mirrored))
    return sorted(found, key=lambda one: -one.merit)


def _matched(edges: Edges, features: Features) -> tuple[Ints, Reals]:
    """The pixels on which the pattern's middle may lie, and the mean cosine at each."""
    points, slopes, weights = features
    offsets = (np.rint(points.imag) * edges.width + np.rint(points.real)).astype(np.int32)
    turns = np.angle(slopes) / (2 * np.pi)
    directions = np.rint(turns * DIRECTIONS).astype(int) % DIRECTIONS
    bits = (1 << directions).astype(np.uint16)
    rarity = np.array([len(edges.anchors[one]) + 50.0 for one in directions]) / weights**3
    starts = []
    for _ in range(_ANCHORS):
        best = rarity.argmin()
        starts.append(edges.anchors[directions[best]] - offsets[best])
        rarity *= 1 + 30 * np.exp(
            -4 * np.abs(points - points[best]) / np.abs(points).max(initial=1)
        )
    alive = np.concatenate(starts)
    missed, shares = np.zeros(len(alive), np.float32), weights.astype(np.float32)
    for first, last in itertools.pairwise(_STAGES):
        for offset, bit, share in zip(
            *(x[first:last] for x in (offsets, bits, shares)), strict=True
        ):
            missed += (edges.bits.take(alive + offset, mode="clip") & bit == 0) * share
        kept = missed <= _MISSED * weights[:last].sum() + _SLACK * (last < len(weights))
        alive, missed = alive[kept], missed[kept]
    near = (np.arange(-1, 2)[:, None] * edges.width + np.arange(-1, 2)).ravel()
    alive = np.unique(np.unique(alive)[:, None] + near)
    merits = np.zeros(len(alive), np.float32)
    for offset, turn, share in zip(offsets, np.rint(turns * 255).astype(int), shares, strict=True):
        merits += _COSINES[turn % 255][edges.angles.take(alive + offset, mode="clip")] * share
    return alive[merits > _ALIKE], merits[merits > _ALIKE].astype(float)


def _peaks(centres: Points, merits: Reals, apart: float) -> list[int]:
    """The best first, without those that lie within about `apart` of a better one."""
    taken, kept = set[complex](), []
    cells = np.floor(centres.real / apart) + 1j * np.floor(centres.imag / apart)
    order = np.argsort(-merits, kind="stable")
    for index in order[np.sort(np.unique(cells[order], return_index=True)[1])].tolist():
        if cells[index] not in taken:
            kept.append(index)
            taken.update(cells[index] + complex(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1))
    return kept
