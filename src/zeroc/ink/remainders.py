"""Groups of places that differ from the example by the same extra or missing ink."""

from collections.abc import Sequence

import numpy as np

from zeroc.concepts.ink import FOREIGN, LEAD
from zeroc.ink.comparison import Difference, Standard
from zeroc.ink.planes import INKED, blurred, dilated, hull, scale_of, scaling, warped
from zeroc.ink.sighting import Sighting

_SIDE = 28
"""The pixels along a remainder, as it is compared."""
_SAME = 0.8
"""The correlation of two remainders that are one."""
_SHOWN = 0.9
"""The share of a group's mark that a covered place must show."""
_DETAILED = 36
"""The pixels along a symbol that show a small part of it."""
_MOVED = 0.33
"""Where a part has moved, one spot is so much darker and another so much paler."""
_BLOTCH = 0.2
"""A scan fades evenly over this share of a symbol."""
_RELATED, _MOST_LACK = 0.77, 0.5
"""A variant has this likeness, and lacks no more. Anything else is another symbol."""


def recurring(
    sightings: Sequence[Sighting], found: Sequence[Difference], flawed: np.ndarray
) -> list[list[int]]:
    """The indices of each group of two or more, among those that are `flawed`."""
    related = [i for i, one in enumerate(found) if _is_related(one) and flawed[i]]
    covered = [i for i, one in enumerate(found) if _is_related(one) and one.is_covered]
    if len(related) < 2:
        return []
    pattern = sightings[0].pattern
    zoom = max(pattern.shape) / _SIDE
    shape = round(pattern.shape[0] / zoom), round(pattern.shape[1] / zoom)

    def views(plane: np.ndarray) -> np.ndarray:
        """In each of the symbol's symmetries, as the pose of a copy is any of them."""
        plane = blurred(plane, 0.8 * zoom)
        return np.array(
            [warped(plane, p @ scaling(zoom), shape).ravel() for p in pattern.symmetries]
        )

    groups: list[list[int]] = []
    leaders = np.zeros((len(related), shape[0] * shape[1]), np.float32)
    for index in related:
        missing, extra = found[index].remainder(pattern.shape)
        own = views(
            extra * np.float32(not found[index].is_covered or found[index].excess > 0) - 2 * missing
        )
        _join(groups, leaders, index, own)
    groups = [group for group in groups if len(group) > 1]
    # A place under a note or hatching founds no group, but joins one whose whole mark it shows.
    free = set(covered).difference(*groups)
    for group in (group for group in groups if found[group[0]].lack < found[group[0]].marked / 2):
        mark = found[group[0]].remainder(pattern.shape)[1].view(np.uint8)
        marks = np.array([warped(mark, pose, pattern.shape) for pose in pattern.symmetries], bool)
        for index in sorted(free):
            shown = dilated(found[index].remainder(pattern.shape)[1], 1)
            if (marks & shown).sum(axis=(1, 2)).max() > _SHOWN * mark.sum():
                group.append(index)
                free.remove(index)
    return groups


def _is_related(found: Difference) -> bool:
    return found.likeness > _RELATED and found.lack < _MOST_LACK


def alike(
    sightings: Sequence[Sighting], standard: Standard, some: Sequence[int]
) -> list[list[int]]:
    """The groups among `some` that differ from the symbol in the same way, pixel for pixel.

    They are a part of another symbol, or a relative whose strokes run a little otherwise.
    """
    pattern, near = sightings[0].pattern, dilated(standard.hull, 2 * standard.pen)
    groups: list[list[int]] = []
    leaders = np.zeros((len(some), near.sum()), np.float32)
    for index in some:
        rest = standard.normalised(sightings[index].patch).clip(max=1) - standard.darkness
        rest = blurred(rest, standard.pen / 3)
        own = np.array([warped(rest, pose, rest.shape)[near] for pose in pattern.symmetries])
        _join(groups, leaders, index, own - own.mean(axis=1, keepdims=True))
    return [group for group in groups if len(group) > 1]


def rearranged(
    sightings: Sequence[Sighting], standard: Standard, some: Sequence[int]
) -> list[list[int]]:
    """The groups among `some`, the most alike first, in which one small part has moved.

    An arrow that points the other way stays within the slack of a comparison. So these are held
    against the two best copies, which are as blurred as they are, with no slack at all.
    """
    pattern = sightings[0].pattern
    some = [i for i in some if sightings[i].pixels > _DETAILED]
    if len(some) < 4 or pattern.framed or not standard.rooms.any():
        return []
    sigma, core = 0.5 / scale_of(sightings[some[0]].pose), dilated(standard.core, 1)
    seen = np.array([blurred(standard.normalised(sightings[i].patch), sigma) for i in some])
    best = seen[:2].mean(axis=0)

    def near(plane: np.ndarray) -> np.ndarray:
        return blurred(plane * best * core, _BLOTCH * standard.size) + 1e-4

    gains = np.array([near(np.minimum(one, 1.3 * best)) for one in seen]) / near(best)
    seen = (seen / gains.clip(0.5, 1.5)).clip(max=1.2)
    others = (standard.roles == LEAD) | (standard.roles == FOREIGN) & (standard.darkness > INKED)
    rests = seen - seen.clip(seen[:2].min(axis=0), seen[:2].max(axis=0))
    rests *= hull(standard.rooms) & ~standard.free & ~dilated(others, 1)
    groups: list[list[int]] = []
    leaders = np.zeros((len(some), best.size), np.float32)
    for index, rest in zip(some, rests, strict=True):
        if min(rest.max(), -rest.min()) > _MOVED:
            rest = blurred(rest - rest.clip(-_MOVED / 3, _MOVED / 3), 2 * sigma)
            views = [warped(rest, pose, rest.shape).ravel() for pose in pattern.symmetries]
            _join(groups, leaders, index, np.array(views))
    return [group for group in groups if len(group) > 1]


def _join(groups: list[list[int]], leaders: np.ndarray, index: int, views: np.ndarray) -> None:
    """Put a place in the first group that one of its views is like, or in a new one."""
    views = views / (np.linalg.norm(views, axis=1, keepdims=True) + 1e-6)
    likeness = (leaders[: len(groups)] @ views.T).max(axis=1)
    if likeness.max(initial=0) > _SAME:
        groups[likeness.argmax()].append(index)
    else:
        leaders[len(groups)] = views[0]
        groups.append([index])
