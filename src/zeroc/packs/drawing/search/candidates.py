"""From many rough poses to a few places that are worth judging."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from zeroc.compiled import compiled
from zeroc.packs.drawing.geometry import Ints, Points, Reals, as_xy
from zeroc.packs.drawing.reading.page import Page
from zeroc.packs.drawing.search.fitting import Fitted, fit_closest_points
from zeroc.packs.drawing.search.poses import ORIENTED, SMALLEST, Poses, guess_poses
from zeroc.packs.drawing.search.template import AFFINE, GROWTH, SHIFT, STRETCH, Template

_RIGID = np.array([0.1, 0.06])
_ELASTIC = np.array([0.09, 0.07, 0.05, 0.04])
"""In each round of a fit, how far ink pulls a point, as a share of the symbol."""
_RIGID_GRAIN, _ELASTIC_GRAIN = 16, 30
"""The page's points to the symbol's side."""
_PIECES = 600
"""Each such number of drawn pieces on a page adds the quotas below once more."""
_GUESSES, _RIGID_FITS, _ELASTIC_FITS = 3000, (200, 700), (40, 200)
"""The poses that enter each stage. Each stage costs more for a pose than the one before."""
_SURE_GUESS, _GOOD_GUESS, _GOOD_FIT = 0.9, 0.88, 0.25
"""Merits and a misfit that extend those quotas, so that a page of many copies loses none."""
_WORST_FIT = 0.75
"""A rigid fit that misses more than this is beyond what bending can mend."""
_BLOCK = 2000
_SEEN = 0.6
"""The share of a figure that must lie on the page."""


class Candidates(NamedTuple):
    poses: Poses
    """Each as well as it fits without bending."""
    stiff_misfit: Reals
    fitted: Fitted
    boxes: Reals
    """(poses, 4): top, left, bottom and right of the figure's frame, in the page as given."""


def find_candidates(page: Page, template: Template) -> Candidates:
    """How many are kept grows with the page's ink. More are kept of those that fit well."""
    poses, merits = guess_poses(page, template)
    room = 1 + len(page.strokes.width[page.strokes.text < 0.5]) / _PIECES
    best = _leading(poses, merits, max(int(_GUESSES * room), int((merits > _SURE_GUESS).sum())))
    poses, merits = _canonical(poses.take(best), template), merits[best]
    kept = _distinct(poses, -merits, apart=0.1, turn=0.25, most=6)
    poses, merits = poses.take(kept), merits[kept]
    count = int(np.clip((merits > _GOOD_GUESS).sum(), *np.multiply(_RIGID_FITS, room)))
    poses = poses.take(_leading(poses, merits, count))
    poses, misfit = _aligned(page, template, poses)
    usable = (np.abs(poses.factors) > 0.85 * SMALLEST) & (misfit < _WORST_FIT)
    places = as_xy(poses.place(template.coarse.points).ravel())
    places = places.reshape(len(misfit), len(template.coarse.points), 2)
    usable &= ((places > 0) & (places < page.ink.shape[::-1])).all(axis=2).mean(axis=1) > _SEEN
    if template.oriented:
        usable &= np.abs(np.angle(poses.factors / template.unit)) < ORIENTED
    poses, misfit = poses.take(usable), misfit[usable]
    kept = _distinct(poses, misfit, apart=0.12, turn=0.25, most=3)
    kept = kept[: int(np.clip((misfit[kept] < _GOOD_FIT).sum(), *np.multiply(_ELASTIC_FITS, room)))]
    poses = poses.take(kept)
    fitted = fit_closest_points(
        page.strokes,
        page.cells,
        template.samples,
        template.elastic,
        poses,
        _ELASTIC,
        _ELASTIC_GRAIN,
    )
    frames = template.frame + fitted.amplitudes[:, AFFINE] @ template.frame_modes[:, AFFINE].T
    corners = page.as_given(poses.place(frames)) + (0.5 + 0.5j)
    sides = corners.imag.min(1), corners.real.min(1), corners.imag.max(1), corners.real.max(1)
    return Candidates(poses, misfit[kept], fitted, np.column_stack(sides))


def _leading(poses: Poses, merits: Reals, count: int) -> Ints:
    """The best, and the best few of each size: clutter of one size must not hide another's."""
    order = np.argsort(-merits, kind="stable")
    octaves = np.floor(1.5 * np.log2(np.abs(poses.factors[order])))
    kept = np.arange(len(order)) < count
    for octave in np.unique(octaves):
        kept[np.flatnonzero(octaves == octave)[: count // 6]] = True
    chosen: Ints = order[kept]
    return chosen


def _aligned(page: Page, template: Template, poses: Poses) -> tuple[Poses, Reals]:
    amplitudes, misfit = np.zeros((len(poses.factors), STRETCH + 1)), np.zeros(len(poses.factors))
    for start in range(0, len(misfit), _BLOCK):
        rows = np.arange(start, min(start + _BLOCK, len(misfit)))
        some = fit_closest_points(
            page.strokes,
            page.cells,
            template.coarse,
            template.rigid,
            poses.take(rows),
            _RIGID,
            _RIGID_GRAIN,
        )
        amplitudes[rows], misfit[rows] = some.amplitudes, some.misfit
    shift, growth = (amplitudes[:, modes] @ np.array([1, 1j]) for modes in (SHIFT, GROWTH))
    stretches = amplitudes[:, STRETCH] / np.abs(1 + growth)
    centres = poses.place(shift[:, None])[:, 0]
    factors = poses.factors * (1 + np.where(poses.mirrored, growth.conj(), growth))
    return Poses(factors, centres, poses.mirrored, stretches), misfit + 0.3 * np.abs(stretches)


def _canonical(poses: Poses, template: Template) -> Poses:
    """Of the poses that a symmetric template cannot tell apart, the plainest."""
    turns, mirrors = map(np.array, zip(*template.symmetries, strict=True))
    factors = poses.factors[:, None] * np.where(poses.mirrored[:, None], turns.conj(), turns)
    mirrored = poses.mirrored[:, None] ^ mirrors
    best = (np.abs(np.angle(factors / template.unit) - 0.1) + 4 * mirrored).argmin(axis=1)
    rows = np.arange(len(best))
    return Poses(
        factors[rows, best],
        poses.centres,
        mirrored[rows, best],
        poses.stretches * (turns[best] ** 2).real,
    )


def _distinct(poses: Poses, costs: Reals, apart: float, turn: float, most: int) -> Ints:
    """The cheapest first, without near copies, and at most `most` poses of one place and size."""
    order = np.argsort(costs, kind="stable")
    return order[_thinned(*poses.take(order)[:3], apart, turn, most)]


@compiled(nogil=True)
def _thinned(
    factors: Points,
    centres: Points,
    mirrored: NDArray[np.bool_],
    apart: float,
    turn: float,
    most: int,
) -> NDArray[np.bool_]:
    """Kept poses are chained by the square that they lie in, in a hash table."""
    slots = 2 * len(factors) + 1
    last, before = np.full(slots, -1), np.full(len(factors), -1)
    kept = np.zeros(len(factors), np.bool_)
    for index in range(len(factors)):
        size = abs(factors[index])
        rank = round(np.log(size) / 0.35)
        at = centres[index] / (0.4 * np.exp(0.35 * rank))
        slot = (int(at.real) * 73856093 ^ int(at.imag) * 19349663 ^ rank * 83492791) % slots
        other, others = last[slot], 0
        while other >= 0 and others < most:
            ratio, gap = (
                factors[other] / factors[index],
                abs(centres[other] - centres[index]) / size,
            )
            if gap < 0.6 and 0.7 < abs(ratio) < 1.43:
                alike = abs(ratio.real - 1) < apart and abs(ratio.imag) < turn and gap < apart
                others += most if alike and mirrored[other] == mirrored[index] else 1
            other = before[other]
        if others < most:
            kept[index], before[index], last[slot] = True, last[slot], index
    return kept
