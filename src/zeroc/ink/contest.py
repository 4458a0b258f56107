"""Two symbols at one place: the ink in which they differ decides, then their words and colours."""

import numpy as np

from zeroc.concepts.ink import FAINT, OWN
from zeroc.ink.planes import dilated, scale_of, warped
from zeroc.ink.sighting import Sighting
from zeroc.ink.weighing import hue_of

_CLEAR = 0.05
"""The lead in ink that decides, as a length over the larger symbol's size."""
_HUED = 0.15
"""By how much nearer one's colour must be."""
_RESIZED = 0.08
_SHARED = 0.25
"""Two symbols that share a side have less of their area in common than this."""


def lead(first: Sighting, second: Sighting) -> float:
    """Positive if the place is rather the first's, negative if the second's, and 0 if neither."""
    size = max(first.pixels, second.pixels)
    leads = (
        ((_own_ink(first, second) - _own_ink(second, first)) / size, _CLEAR),
        (_spelled(first) - _spelled(second), 0.5),
        (_off_hue(second) - _off_hue(first), _HUED),
        (_distortion(second) - _distortion(first), _RESIZED),
    )
    return next((value / least for value, least in leads if abs(value) > least), 0.0)


def coincide(first: Sighting, second: Sighting) -> bool:
    """Whether most of the ink of either is also the other's, leads aside."""
    return _is_covered(first, second) or _is_covered(second, first)


def _is_covered(one: Sighting, other: Sighting) -> bool:
    mine, theirs = one.pattern.standard, other.pattern.standard
    pose = np.linalg.inv(other.pose) @ one.pose
    covered = warped(dilated(theirs.core, theirs.pen).view(np.uint8), pose, mine.core.shape)
    return bool(2 * covered[mine.core].sum() > mine.core.sum())


def are_apart(first: Sighting, second: Sighting) -> bool:
    """Whether two copies of a closed symbol lie side by side, or further from each other."""
    standard = first.pattern.standard
    if first.pattern is not second.pattern or not standard.rooms.any():
        return False
    pose = np.linalg.inv(second.pose) @ first.pose
    theirs = warped(standard.hull.view(np.uint8), pose, standard.hull.shape)
    return bool(theirs[standard.hull].mean() < _SHARED)


def _own_ink(one: Sighting, other: Sighting) -> float:
    """Of the ink that only `one` has: the length that the page shows, less what it lacks."""
    mine, theirs = one.pattern.standard, other.pattern.standard
    pose = np.linalg.inv(other.pose) @ one.pose
    covered = dilated(warped(theirs.darkness, pose, mine.darkness.shape), mine.slack)
    only = mine.core & np.isin(mine.roles, (OWN, FAINT)) & (covered < mine.darkness - 0.45)
    shown = dilated(mine.normalised(one.patch), 1)[only] > (mine.darkness + covered)[only] / 2
    return float((2 * shown.sum() - len(shown)) * scale_of(one.pose) / mine.pen)


def _spelled(one: Sighting) -> float:
    return -1 if one.is_misspelled else bool(one.words)


def _off_hue(one: Sighting) -> float:
    return abs(one.hue - hue_of(one.pattern.ink.color))


def _distortion(one: Sighting) -> float:
    """How far it had to be stretched and, less telling, scaled."""
    long, short = np.linalg.svd(one.pose[:2, :2], compute_uv=False)
    return float(np.log(long / short) + 0.5 * abs(np.log(one.size)))
