"""Ink that lies on a copy by chance: a label, the number of a pin, a neighbour or a grey plan."""

from collections.abc import Sequence

import numpy as np
from scipy.spatial import KDTree

from zeroc.ink.comparison import LENT
from zeroc.ink.contest import are_apart
from zeroc.ink.planes import INKED, Mask, dilated, mapped, reached, rim, warped
from zeroc.ink.scale import UNWIRED
from zeroc.ink.sighting import CLOSE, Sighting, may_be_banked
from zeroc.ink.wholes import is_ring
from zeroc.match.colors import shades_at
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
_SCREENED, _BLACK = 0.65, 0.8
"""An underlay has less than the first share of a symbol's darkness. Ink with the second stays."""
_THIN, _BOLD = 25, 128
"""All but this percentage of a black symbol differs from the paper by so many levels of 255.
Beside paler ink, as thin pens leave it in a scan, a wire would pass for an underlay."""
_SAME = 0.1
"""By how much the shade of an underlay may differ between the two sides of a stroke."""


def wipe_notes(sighting: Sighting, scene: Scene) -> None:
    lettering = () if sighting.pattern.standard.worded else (_written, _loose)
    for find in (_underlay, _threaded, _neighbour, *lettering):
        if (other := find(sighting, scene)) is not None:
            sighting.wipe(other)


def wipe_twins(sightings: Sequence[Sighting]) -> None:
    """Wired copies that stand side by side, as in a bank of resistors, explain each other's ink."""
    some = [one for one in sightings if may_be_banked(one)]
    if len(some) < 2:
        return
    standard, shape = some[0].pattern.standard, some[0].pattern.shape
    body = dilated(standard.hull | standard.required, standard.pen).view(np.uint8)
    centres = KDTree([(one.centre.real, one.centre.imag) for one in some])
    for one, near in zip(some, centres.query_ball_tree(centres, some[0].pixels), strict=True):
        beside = (some[index] for index in near if are_apart(one, some[index]))
        twins = [warped(body, np.linalg.inv(its.pose) @ one.pose, shape) > 0 for its in beside]
        if twins and (theirs := np.any(twins, 0))[body > 0].any():
            one.wipe(theirs)


def _extra(sighting: Sighting) -> Mask | None:
    """The extra ink of a place that would be a copy without it."""
    likeness, lack, excess = _WORTH
    if sighting.likeness < likeness:
        return None
    found = sighting.difference(sighting.pattern.standard)
    is_worth = found.lack <= lack and found.excess >= excess
    return found.remainder(sighting.pattern.shape)[1] if is_worth else None


def _underlay(sighting: Sighting, scene: Scene) -> Mask | None:
    """The grey walls or ceiling grid under a black symbol, by the shades that a viewer shows."""
    standard, (likeness, lack, excess) = sighting.pattern.standard, _WORTH
    if sighting.likeness < likeness or (found := sighting.difference(standard)).lack > lack:
        return None
    is_clear = found.excess < excess and found.borrowed < LENT and not found.leans
    is_clear &= found.likeness > CLOSE or not found.is_covered
    if is_clear or found.marked > found.excess:  # A stroke that strikes it out may be pale too.
        return None
    if not (own := standard.ridge & standard.core).any():
        return None
    shades = shades_at(scene.picture, sighting)
    palest, usual = np.percentile(shades[own], [_THIN, 50])
    if palest < max(_BLACK * usual, _BOLD):
        return None
    shades /= usual
    pale = (standard.normalised(sighting.patch) > INKED / 2) & (dilated(shades, 1) < _SCREENED)
    outer = reached(pale, rim(pale.shape))
    if outer[own].mean() > _TOUCHING or not outer.any():
        return None
    is_same = np.abs(shades - np.median(shades[outer])) < _SAME
    gap = standard.pen + 2  # So near to a black stroke, no shade can be told.
    under = reached(pale, outer | dilated(outer, 3 * gap) & is_same)
    return np.asarray(dilated(under, gap) & (shades < _BLACK))


def _threaded(sighting: Sighting, _: Scene) -> Mask | None:
    """The eye of a wired ring, if its wire runs right through. In a frame, that would be a part."""
    standard, (likeness, lack, excess) = sighting.pattern.standard, _WORTH
    if standard.leads != 2 or not likeness < sighting.likeness < _CLEAN or not is_ring(standard):
        return None
    found = sighting.difference(standard)
    is_threaded = found.lack < lack and found.marked < excess and found.borrowed > 0
    return standard.hull if is_threaded and found.unwired < UNWIRED / 4 else None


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
