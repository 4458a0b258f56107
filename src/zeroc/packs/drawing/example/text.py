"""Which of the strokes in a box are labels, and whether the symbol is itself lettering."""

from dataclasses import replace

import numpy as np
import shapely
from scipy.spatial import KDTree

from zeroc.packs.drawing.example.cropping import depth_in, touching
from zeroc.packs.drawing.geometry import as_xy, length
from zeroc.packs.drawing.reading.parts import Part

TEXT = 0.75
"""What is likelier than this to be text is left out, and what may be text weighs less."""
_SLIGHT = 0.2
"""If a smaller share of the ink is left without the text, the text is the symbol."""


def without_labels(
    parts: list[Part], low: complex, high: complex, pen: float, boxed: bool
) -> list[Part] | None:
    """The parts that are drawn, or None if the symbol is the lettering itself."""
    drawn = _without_text(parts, 0.25 * abs(high - low), pen)
    slight = _amount(drawn, low, high) < _SLIGHT * _amount(parts, low, high)
    slight = slight or (not boxed and _unlabelled(parts, pen))
    return None if slight and not _frames(drawn, low, high) else drawn


def _amount(parts: list[Part], low: complex, high: complex) -> float:
    """The length of ink, of which that near the box's middle counts most."""
    return sum((1 - depth_in(part.path, low, high)).clip(0).sum() for part in parts)


def _unlabelled(parts: list[Part], pen: float) -> bool:
    """Whether what looks like text is too high for a label, or all hangs on the other strokes."""
    letters = [part for part in parts if part.text >= TEXT]
    if not letters:
        return False
    group = touching(parts, pen)
    if np.isin(group, group[[part.text < TEXT for part in parts]]).all():
        return True
    owner = touching(letters, pen).repeat([len(part.path) for part in letters])
    points, ink = (as_xy(np.concatenate([p.path for p in some])) for some in (letters, parts))
    least = 0.3 * np.ptp(ink, axis=0).max()
    sides = np.array([np.ptp(points[owner == number], axis=0) for number in np.unique(owner)])
    return bool((sides[:, 1] > least).any())


def _frames(parts: list[Part], low: complex, high: complex) -> bool:
    """Whether strokes go round a box's middle, as the shape that holds the words there does."""
    inside = [part.path[depth_in(part.path, low, high) < 0.97] for part in parts]
    offsets = np.concatenate([*inside, []]) - (low + high) / 2
    angles = np.arctan2(offsets.imag / (high - low).imag, offsets.real / (high - low).real)
    return len(np.unique(np.floor(angles / np.pi * 12))) >= 20


def _without_text(parts: list[Part], short: float, pen: float) -> list[Part]:
    """A `short` stroke that touches text is likelier to be text itself."""
    letters = [part.path for part in parts if part.text >= TEXT and len(part.path) > 4]
    if letters:
        tree = KDTree(as_xy(np.concatenate(letters)))
        parts = [
            replace(part, text=part.text + 0.4)
            if length(part.path) < short and tree.query(as_xy(part.path))[0].min() < 1 + pen
            else part
            for part in parts
        ]
    drawn = [part for part in parts if part.text < TEXT]
    if not letters or not drawn:
        return drawn
    # Amid the words that a shape holds, small things that stand apart are letters too.
    group, sizes = touching(drawn, pen), np.array([length(part.path) for part in drawn])
    sizes = np.bincount(group, sizes)
    body = [p.path for p, n in zip(drawn, group, strict=True) if sizes[n] > 0.3 * sizes.max()]
    hull = shapely.MultiPoint(as_xy(np.concatenate(body))).convex_hull
    held = tree.data[shapely.contains_xy(hull, *tree.data.T)]
    lettered = np.zeros(len(sizes), bool)
    for number in np.flatnonzero(sizes < min(0.3 * sizes.max(), len(held))):
        own = as_xy(
            np.concatenate([p.path for p, n in zip(drawn, group, strict=True) if n == number])
        )
        near = KDTree(held).query(own)[0].min() < 2 * pen + 0.7 * np.ptp(own, axis=0).max()
        lettered[number] = near and shapely.contains_xy(hull, *own.mean(axis=0))
    return [part for part, number in zip(drawn, group, strict=True) if not lettered[number]]
