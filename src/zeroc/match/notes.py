"""Ink that lies on a copy by chance: a label, the number of a pin, a note or a neighbour."""

import numpy as np

from zeroc.ink.planes import INKED, Mask, dilated, mapped, reached
from zeroc.ink.sighting import Sighting
from zeroc.match.scene import Scene

_CLEAN = 0.99
"""No word runs over a place of this likeness."""
_HIDDEN = 0.6
"""No more of a symbol is taken on trust under a word."""
_HELD = 0.85
"""Words that have this share within a symbol are its own."""
_WORTH = 0.85, 0.15, 0.05
"""The reader is asked at a place so alike, which lacks no more and has so much extra ink."""
_TOUCHING, _WITHIN = 0.1, 0.6
"""A neighbour has smaller shares: of its near side on the symbol, and of itself in the box."""
_TEXT = 0.3
"""How sure the reader must be. A digit that stands alone beside a lead leaves it in doubt."""


def wipe_notes(sighting: Sighting, scene: Scene) -> None:
    for find in (_neighbour,) + (_written, _loose) * (not sighting.pattern.standard.worded):
        if (other := find(sighting, scene)) is not None:
            sighting.wipe(other)


def _extra(sighting: Sighting) -> Mask | None:
    """The extra ink of a place that would be a copy without it."""
    likeness, lack, excess = _WORTH
    if sighting.likeness < likeness:
        return None
    found = sighting.difference(sighting.pattern.standard)
    is_worth = found.lack <= lack and found.excess >= excess
    return found.remainder(sighting.pattern.shape)[1] if is_worth else None


def _neighbour(sighting: Sighting, _: Scene) -> Mask | None:
    """The extra ink beside it that is the near side of something else."""
    if (extra := _extra(sighting)) is None:
        return None
    standard = sighting.pattern.standard
    seen = standard.normalised(sighting.patch)
    ink = (seen > INKED) & (seen > 0.8 * dilated(seen, 1)) & ~dilated(standard.hull, 1)
    if (extra & dilated(standard.hull, 1)).sum() > _TOUCHING * extra.sum():
        return None
    ink &= ~dilated(standard.required, 1)
    pieces = reached(ink, extra)
    is_other = pieces.any() and standard.inside[pieces].mean() < _WITHIN
    return dilated(pieces, standard.pen) & ~dilated(standard.required, 1) if is_other else None


def _written(sighting: Sighting, scene: Scene) -> Mask | None:
    """The file's own words that run over it from outside."""
    standard = sighting.pattern.standard
    if sighting.likeness > _CLEAN or not scene.picture.is_plotted:
        return None
    sheet = sighting.pattern.sought_on(scene.sheet)
    words = reached(sheet.lettered(sighting.pose, standard.core.shape), standard.core)
    hidden = words[standard.core].sum() / max(1, standard.core.sum())
    return words if 0 < hidden < _HIDDEN and standard.hull[words].mean() < _HELD else None


def _loose(sighting: Sighting, scene: Scene) -> Mask | None:
    """The letters among its extra ink that neither touch it nor stand in it."""
    if (extra := _extra(sighting)) is None:
        return None
    standard = sighting.pattern.standard
    ink, extra = standard.normalised(sighting.patch) > INKED, extra & ~standard.rooms
    loose = reached(ink & ~dilated(standard.required, standard.pen / 2 + 1), extra)
    if 2 * (extra & reached(ink, standard.core)).sum() >= extra.sum() or not loose.any():
        return None
    points = mapped(sighting.pose, np.argwhere(loose) @ np.array([1j, 1]))
    near = points.imag.min(), points.real.min(), points.imag.max() + 1, points.real.max() + 1
    top, left, bottom, right = map(round, near)
    is_text = scene.tracing.text_at(points, (top, left, bottom, right)).mean() > _TEXT
    return dilated(loose, 1) if is_text else None
