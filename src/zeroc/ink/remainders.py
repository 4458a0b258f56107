"""Groups of places at which the same ink is left over, or missing, when the example is taken away."""

from collections.abc import Sequence

import numpy as np

from zeroc.ink.comparison import Difference, Standard
from zeroc.ink.planes import blurred, scaling, warped
from zeroc.ink.sighting import Sighting

_SIDE = 28
"""The pixels along a remainder, as it is compared."""
_SAME = 0.8
"""The correlation of two remainders that are one."""
_RELATED, _MOST_LACK = 0.85, 0.5
"""A variant has this likeness, and lacks no more. Anything else is another symbol."""


def recurring(
    sightings: Sequence[Sighting], found: Sequence[Difference], flawed: np.ndarray, standard: Standard
) -> list[list[int]]:
    """The indices of each group of two or more, among those that are `flawed`."""
    related = [i for i in np.flatnonzero(flawed) if _is_related(found[i])]
    if len(related) < 2:
        return []
    pattern = sightings[0].pattern
    zoom = max(pattern.shape) / _SIDE
    shape = round(pattern.shape[0] / zoom), round(pattern.shape[1] / zoom)

    def views(one: Difference) -> np.ndarray:
        """In each of the symbol's symmetries, as the pose of a copy is any of them."""
        left = blurred(one.extra.astype(np.float32) - 2 * one.missing, 0.8 * zoom)
        each = np.array([warped(left, p @ scaling(zoom), shape).ravel() for p in pattern.symmetries])
        return np.asarray(each / (np.linalg.norm(each, axis=1, keepdims=True) + 1e-6))

    groups: list[list[int]] = []
    leaders = np.zeros((len(related), shape[0] * shape[1]), np.float32)
    for index in related:
        own = views(found[index])
        alike = (leaders[: len(groups)] @ own.T).max(axis=1)
        if alike.max(initial=0) > _SAME:
            groups[alike.argmax()].append(int(index))
        else:
            leaders[len(groups)] = own[0]
            groups.append([int(index)])
    return [group for group in groups if len(group) > 1]


def _is_related(found: Difference) -> bool:
    return found.likeness > _RELATED and found.lack < _MOST_LACK
