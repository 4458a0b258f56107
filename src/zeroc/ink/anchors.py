"""Poses at any size and angle, from one stretch of the example's outline laid on the page's.

An anchor is a straight stretch of the edge of the ink, or the long axis of a hole or an island. Two
anchors give a similarity, which is dropped as soon as too many of the pattern's edges are missing.
"""

import itertools
from functools import lru_cache

import numpy as np

from zeroc.concepts.ink import OWN
from zeroc.ink.edges import DIRECTIONS, MARGIN, Edges
from zeroc.ink.outlines import Anchors, outlines
from zeroc.ink.pattern import Pattern
from zeroc.ink.planes import Points, dilated
from zeroc.ink.proposals import Proposal, octave_for
from zeroc.ink.sheet import Sheet

SIZES = 0.3, 3.5
"""The least and the greatest size that is sought, relative to the example."""
_LEAST_SIDE = 12
"""A smaller copy has too few pixels to be told from anything else."""
_ANCHORS, _SHAPES, _TURNS = 6, 2, 24
"""The anchors that are tried; how many of them may be shapes; and the turns of a round one."""
_ROUND = 0.12
"""A shape whose axes differ by less than this share has none."""
_UNLIKE = 0.16
"""How far the logarithms of two shapes' proportions and compactness may differ."""
_STAGES = (0, 4, 9, 18, 32, 99)
_MISSED, _SLACK = 0.2, 0.03
"""The share of the edges that may be absent, and a further weight while few have been probed."""


def anchored(sheet: Sheet, pattern: Pattern) -> list[Proposal]:
    """The best first. Many lie at one place."""
    found: list[Proposal] = []
    # An outline's chords are not symmetric where the symbol is, so without a hole a mirror helps.
    is_bare = not (_own(pattern)[1].traits[:, -1].any() or pattern.figure.oriented)
    for mirrored in sorted({is_bare, *(mirrored for _, mirrored in pattern.turns)}):
        factors, centres = _poses(sheet.outlines, _own(pattern), mirrored, pattern.middle)
        sizes = np.abs(factors) / pattern.pixel
        wanted = (sizes > SIZES[0]) & (sizes < SIZES[1])
        wanted &= np.abs(factors) * pattern.standard.size > _LEAST_SIDE
        if pattern.figure.oriented:
            wanted &= np.abs(np.angle(factors)) < 0.2
        factors, centres = factors[wanted], centres[wanted]
        octaves = octave_for(pattern, np.abs(factors))
        for octave in np.unique(octaves).tolist():
            some, zoom = np.flatnonzero(octaves == octave), 0.5**octave
            at = (centres[some] + 0.5 + 0.5j) * zoom + (MARGIN - 0.5) * (1 + 1j)
            alive, merits = _probed(
                sheet.edges(octave), pattern, factors[some] * zoom, at, mirrored
            )
            poses = merits.tolist(), factors[some[alive]].tolist(), centres[some[alive]].tolist()
            found += [Proposal(*one, mirrored) for one in zip(*poses, strict=True)]
    return sorted(found, key=lambda one: -one.merit)


@lru_cache(256)
def _own(pattern: Pattern) -> tuple[Anchors, Anchors]:
    """The longest stretches and the largest shapes that lie wholly on the symbol's own ink."""
    standard = pattern.standard
    gray = np.rint(255 - 220 * standard.darkness).astype(np.uint8)
    stretches, shapes = outlines(gray)
    own = dilated(standard.roles == OWN, 2)
    edge = dilated(~pattern.inside, 2)

    def lies(points: Points, mask: np.ndarray) -> np.ndarray:
        return np.asarray(mask[np.rint(points.imag).astype(int), np.rint(points.real).astype(int)])

    ends = stretches.middles + np.array([[-0.5], [0], [0.5]]) * stretches.axes
    merits = np.abs(stretches.axes) * lies(ends, own).all(axis=0) * ~lies(ends, edge).any(axis=0)
    within = lies(shapes.middles, standard.hull) & (np.abs(shapes.axes) > 0.12 * standard.size)
    largest = np.flatnonzero(within)[np.argsort(-np.abs(shapes.axes[within]))[:_SHAPES]]
    chosen: list[int] = []
    while len(chosen) + len(largest) < _ANCHORS and merits.max(initial=0) > 0.12 * standard.size:
        chosen.append(best := int(merits.argmax()))
        # The image of a stretch in one of the symbol's symmetries would tell nothing new.
        alike = np.abs(np.abs(stretches.axes) / abs(stretches.axes[best]) - 1) < 0.04
        merits = np.where(alike, 0.6 * merits, merits)
        merits[best] = 0
    return stretches.take(np.array(chosen, int)), shapes.take(largest)


def _poses(
    page: tuple[Anchors, Anchors], own: tuple[Anchors, Anchors], mirrored: bool, middle: complex
) -> tuple[Points, Points]:
    """The factor of each similarity, and where it puts the pattern's middle."""
    factors, centres = [np.zeros(0, complex)], [np.zeros(0, complex)]
    for theirs, mine in zip(page, own, strict=True):
        for at, axis, traits in zip(*mine, strict=True):
            # An outline runs round its ink in one sense, which a mirror reverses.
            at, axis = (
                ((at - middle).conjugate(), -axis.conjugate()) if mirrored else (at - middle, axis)
            )
            alike = theirs.take((np.abs(theirs.traits - traits) < _UNLIKE).all(axis=1))
            count = 1 if not len(traits) else _TURNS if traits[0] < _ROUND else 2
            turned = alike.axes[:, None] / axis * np.exp(2j * np.pi * np.arange(count) / count)
            factors.append(turned.ravel())
            centres.append((alike.middles[:, None] - turned * at).ravel())
    return np.concatenate(factors), np.concatenate(centres)


def _probed(
    edges: Edges, pattern: Pattern, factors: np.ndarray, centres: np.ndarray, mirrored: bool
) -> tuple[np.ndarray, np.ndarray]:
    """The poses that survive, and the share of the pattern's edges that each finds."""
    zoom = float(np.median(np.abs(factors)))
    points, slopes, weights = pattern.features(zoom)
    points, slopes = (one.conj() if mirrored else one for one in (points / zoom, slopes))
    own, turns = (
        np.angle(one).astype("f4") * (DIRECTIONS / (2 * np.pi)) for one in (slopes, factors)
    )
    probes, factors, centres = (one.astype(np.complex64) for one in (points, factors, centres))
    alive, missed = np.arange(len(factors)), np.zeros(len(factors))
    for first, last in itertools.pairwise(_STAGES):
        at = (
            centres[alive, None]
            + factors[alive, None] * probes[first:last]
            + np.complex64(0.5 + 0.5j)
        )
        bits = edges.bits.take(at.imag.astype(int) * edges.width + at.real.astype(int), mode="clip")
        wanted = (turns[alive, None] + own[first:last] + (DIRECTIONS + 0.5)).astype(np.uint8)
        missed += ~(bits >> (wanted % DIRECTIONS) & 1).astype(bool) @ weights[first:last]
        kept = missed <= _MISSED * weights[:last].sum() + _SLACK * (last < len(weights))
        alive, missed = alive[kept], missed[kept]
    return alive, 1 - missed
