"""A figure laid on all the ink of a picture that holds one handwritten character.

No anchor is needed there, and so the parts may bend much further than in a search.

The terms are the ink left over, the farthest stray point, how far strokes turned, and two strokes
taking one. Their weights are a softmax regression on Omniglot's background alphabets.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from zeroc.concepts.figure import Figure, Stroke
from zeroc.packs.drawing.example import trace_example
from zeroc.packs.drawing.geometry import Points, Reals, bounds, paths_of, regularity
from zeroc.packs.drawing.handwriting.flow import Character, character, distances, flow
from zeroc.packs.drawing.reading.page import Page
from zeroc.packs.pack import Fit

_LEFT, _ASTRAY, _TURNED, _CROWDED, _PIECES, _RICH = 21.5, 5.9, 4.6, 4.7, 0.5, 1.4
"""Nats for each of the `Faults`, for another number of pieces, and to the credit of much ink.
They are a softmax regression on 20-way trials within Omniglot's background alphabets."""
_WORTH, _HOPELESS = 7.7, 9.0
"""There, nine right pairs in ten have an energy below 0, and 997 in 1,000 below the second."""
_REGULAR = 0.4
_MOST_POINTS, _MOST_PARTS = 6000, 40
_POSES = list(product((False, True), np.exp(0.25j * np.pi * np.arange(8))))


class Faults(NamedTuple):
    """Of one character after it was bent onto another."""

    left: Reals
    """How far each point of the other is from its ink."""
    astray: float
    """How far its three farthest points are from the other's ink."""
    part: int
    """The one with the farthest point."""
    turned: float
    """The mean angle by which its strokes were turned."""
    crowded: float
    """How far its ink lies thicker or thinner than the other's, as when two strokes take one."""


class Writing(NamedTuple):
    character: Character
    page: Page


def fit_handwriting(page: Page, figures: Sequence[Figure]) -> list[Fit]:
    """A fit of each, or none if the page is no such character."""
    writing = _writing_on(page, figures)
    fits = [_best_fit(figure, writing) for figure in figures] if writing else []
    return fits if any(fit.energy < _HOPELESS for fit in fits) else []


def _writing_on(page: Page, figures: Sequence[Figure]) -> Writing | None:
    """All the ink of a page that has little, if the figures are drawn freehand."""
    freehand = np.mean([regularity(paths_of(figure)) for figure in figures]) < _REGULAR
    if not (freehand and 0 < len(page.strokes.points) < _MOST_POINTS):
        return None
    traced = trace_example(page, None, True)[0]
    if not 0 < len(traced.strokes) <= _MOST_PARTS:
        return None
    paths = paths_of(traced)
    corner = bounds(page.as_given(page.strokes.points))[0] - bounds(np.concatenate(paths))[0]
    return Writing(character([path + corner for path in paths]), page)


def _best_fit(figure: Figure, writing: Writing) -> Fit:
    """The best of the turns and mirror images that look nearest before any bending."""
    strokes = tuple(figure.drawn().strokes.values())

    def unbent(pose: tuple[bool, complex]) -> float:
        mine = _posed(strokes, *pose)
        apart = np.sqrt(distances(mine, mine.points, writing.character))
        return float(apart.min(axis=0).mean() + apart.min(axis=1).mean())

    poses = _POSES[:1] if figure.oriented else sorted(_POSES, key=unbent)[:3]
    fits = (_fit(figure, strokes, writing, *pose) for pose in poses)
    return min(fits, key=lambda fit: fit.energy)


def faults(mine: Character, points: Points, theirs: Character) -> Faults:
    apart, across = distances(mine, points, theirs), np.abs(points[:, None] - theirs.points)
    astray = across[np.arange(len(across)), apart.argmin(axis=1)]
    left = across[apart.argmin(axis=0), np.arange(across.shape[1])]
    before, after = (np.diff(one[mine.sides])[:, 0] for one in (mine.points, points))
    own, other = (
        np.exp(-((gaps / 0.15) ** 2)).mean(axis=1) + 0.01
        for gaps in (np.abs(points[:, None] - points), across)
    )
    turned, crowded = np.abs(np.angle(after * before.conj())), np.abs(np.log(own / other))
    worst = np.sort(astray)[-3:].mean(), mine.part[astray.argmax()]
    return Faults(left, *worst, turned.mean(), crowded.mean())


@lru_cache(maxsize=2048)
def _posed(strokes: tuple[Stroke, ...], mirrored: bool, turn: complex) -> Character:
    paths = [np.array(stroke.path) @ np.array([1j, 1]) for stroke in strokes]
    return character([(-path.conj() if mirrored else path) * turn for path in paths])


def _fit(
    figure: Figure, strokes: tuple[Stroke, ...], writing: Writing, mirrored: bool, turn: complex
) -> Fit:
    """Each is bent onto the other, and both ways count."""
    mine, (theirs, page) = _posed(strokes, mirrored, turn), writing
    points = flow(mine, theirs)
    there, back = faults(mine, points, theirs), faults(theirs, flow(theirs, mine), mine)
    each = _LEFT * back.left - _WORTH - _RICH * np.log(mine.ink)
    costs = np.bincount(mine.part, each) / len(each)
    costs[there.part] += _ASTRAY * there.astray
    pieces = _PIECES * (mine.pieces != theirs.pieces)
    terms = {
        "unexplained ink": _LEFT * there.left.mean() + _ASTRAY * back.astray,
        "likeness of ink": _CROWDED * (there.crowded + back.crowded) + pieces,
        "bending": _TURNED * (there.turned + back.turned),
    }
    placed = theirs.in_pixels(points)
    low, high = bounds(theirs.in_pixels(np.append(points, theirs.points)))
    paths = [np.column_stack([placed.imag, placed.real])[mine.part == n] for n in range(len(costs))]
    rim = page.pen / page.zoom + 1
    box = np.rint([low.imag - rim, low.real - rim, high.imag + rim, high.real + rim])
    top, start, bottom, stop = box.clip(0, page.shape * 2).astype(int).tolist()
    return Fit(
        {name: path.astype(np.float32) for name, path in zip(figure.strokes, paths, strict=True)},
        dict.fromkeys(figure.strokes, page.pen / page.zoom),
        dict(zip(figure.strokes, costs.tolist(), strict=True)),
        {name: float(cost) for name, cost in terms.items()},
        (top, start, bottom, stop),
        round(float(np.degrees(-np.angle(turn)))) % 360,
        round(abs(theirs.scales) / abs(mine.scales), 3),
        mirrored,
    )
