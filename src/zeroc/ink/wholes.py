"""Whether a place that holds the whole symbol is itself only a part of a larger one."""

from collections.abc import Sequence

import numpy as np
from scipy.spatial import KDTree

from zeroc.concepts.ink import LEAD
from zeroc.ink.comparison import Standard
from zeroc.ink.pattern import Pattern
from zeroc.ink.planes import INKED, Pose, dilated, mapped, reached, rim, similarity
from zeroc.ink.sheet import Sheet
from zeroc.ink.sighting import Sighting

_ALIKE = 0.8
"""The likeness of a place that is worth asking about."""
_SLENDER = 3
"""A symbol that its mirror image may complete is so many times as long as it is wide."""
_APART = 3
"""The two stand within so many widths of each other."""
_ASKEW = 0.1
"""What is in line with a symbol is off by less than this share of its size."""
_ROUND = 0.68
"""A bubble fills this share of the circle round it, as no square or quadrant does."""
_REACH = 2
"""A larger symbol reaches so many sizes from the middle of its small part, and a label does not."""
_CAP = 0.36
"""A gate touches its bubble this many sizes beyond the middle. A neighbour touches its side."""
_TILTED = 0.35
"""A ring's pose tells its turn only roughly, so a straight outline may seem to have this slope."""
_BEYOND = 0.6, 1.4
"""Where a wire that goes on is looked for, in sizes from that middle."""


def mere_parts(sightings: Sequence[Sighting], sheet: Sheet) -> set[Sighting]:
    """Among the sightings of one pattern on one page."""
    some = [one for one in sightings if one.likeness > _ALIKE]
    if not (some and may_be_part(pattern := some[0].pattern)):
        return set()
    return _bubbles(some, sheet) if pattern.standard.rooms.any() else _halves(some)


def may_be_part(pattern: Pattern) -> bool:
    """Whether it is a round loop on one lead, or is slender and open. Its example stood alone."""
    standard, (width, length) = pattern.standard, sorted(pattern.standard.sides)
    if pattern.ink.attached:
        return False
    if standard.rooms.any():
        return standard.leads == 1 and is_ring(standard)
    is_even = any(_flips(pose, _across(standard)) for pose in pattern.symmetries)
    return length >= _SLENDER * width and not is_even


def is_ring(standard: Standard) -> bool:
    if not (standard.is_plain and standard.rooms.any()):
        return False
    radius = abs(np.argwhere(standard.hull) @ [1j, 1] - standard.centre).max() + 0.5
    return bool(standard.hull.sum() > _ROUND * np.pi * radius**2)


def _halves(some: Sequence[Sighting]) -> set[Sighting]:
    """Those that face their own mirror image, as the coils of a transformer do."""
    standard = some[0].pattern.standard
    (width, length), across = sorted(standard.sides), _across(standard)
    paired, centres = set[Sighting](), KDTree([(one.centre.real, one.centre.imag) for one in some])
    for first, second in ((some[a], some[b]) for a, b in centres.query_pairs(some[0].pixels)):
        pose = np.linalg.inv(first.pose) @ second.pose
        step = (mapped(pose, standard.centre) - standard.centre) / across
        is_beside = width / 2 < abs(step.real) < _APART * width and abs(step.imag) < _ASKEW * length
        if is_beside and _flips(pose, across):
            paired |= {first, second}
    return paired


def _across(standard: Standard) -> complex:
    return 1 if standard.sides[0] > standard.sides[1] else 1j


def _flips(pose: Pose, way: complex) -> bool:
    return bool(abs(mapped(pose, way) - mapped(pose, 0j) + way) < 2 * _ASKEW)


def _bubbles(some: Sequence[Sighting], sheet: Sheet) -> set[Sighting]:
    """The loops that should end their wire, and sit on an outline that spreads to both sides."""
    standard = some[0].pattern.standard
    half = round(_REACH * standard.size)
    shape, window = (2 * half + 1, 2 * half + 1), similarity(1, standard.centre - half * (1 + 1j))
    lead = np.mean(np.argwhere(standard.ridge & (standard.roles == LEAD)) @ [1j, 1])
    rows, columns = np.indices(shape) - half
    steps = (columns + 1j * rows) / np.exp(1j * np.angle(standard.centre - lead))  # Away from it.
    ahead, aside = steps.real / standard.size, steps.imag / standard.size
    front = ahead > _CAP - _TILTED * (abs(aside) - 0.5).clip(0)
    axis = (abs(steps.imag) < 1) & (np.digitize(ahead, _BEYOND) == 1)
    loop, edge = abs(steps) < standard.size / 2, rim(shape)

    def is_bubble(sighting: Sighting) -> bool:
        seen = sheet.patch(sighting.pose @ window, shape)[0] / standard.contrast(sighting.patch)
        ink = (seen > INKED) & front
        if dilated(ink, _ASKEW * standard.size)[axis].all():
            return False  # The wire goes on.
        ends = aside[reached(ink, loop) & edge]
        return bool(ends.min(initial=0) < 0 < ends.max(initial=0))

    return set(filter(is_bubble, some))
