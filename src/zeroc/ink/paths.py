"""The places at which a vector page draws a symbol with the very paths of its example.

Most programs draw each copy from one list of paths. Such a place is found whatever lies on it. And
where a file has that habit, a place that is drawn otherwise is probably something else.
"""

from functools import cached_property
from typing import final

import numpy as np

from zeroc.ink.planes import Ints, Mask, Points, Pose, Reals, mapped, scale_of, similarity
from zeroc.pictures.vectors import Vectors

_ROUNDED = 0.5, 0.02
"""Files round their points, so a length may be off by so many pixels and by this share."""
_ROW = 1 << 24
_NEAR = (np.arange(-1, 2)[:, None] * _ROW + np.arange(-1, 2)).ravel()
"""The steps from a pixel's number to those round it."""


@final
class Paths:
    """Each subpath of a page, by its centroid and its length. No turn changes these."""

    def __init__(self, vectors: Vectors) -> None:
        points, firsts = vectors.points, vectors.starts[:-1]
        steps = np.append(np.abs(np.diff(points)), 0)
        steps[vectors.starts[1:] - 1] = 0
        middles = (points + np.roll(points, -1)) / 2
        self.lengths: Reals = np.add.reduceat(steps, firsts)
        self.centroids: Points = np.add.reduceat(steps * middles, firsts) / self.lengths.clip(1e-9)

    def poses(self, centroids: Points, lengths: Reals, pose: Pose) -> list[Pose]:
        """Of the quarter turns and mirrorings of a `pose`, those that lay some paths on its own."""
        found, anchor = [], complex(mapped(pose, centroids[0]))
        places = self.centroids[self._as_long(lengths[0] * scale_of(pose))]
        places = places[np.unique(_pixels(places), return_index=True)[1]]
        for turn, mirrored in ((1j**n, m) for m in (False, True) for n in range(4)):
            turned = similarity(turn, 0, mirrored) @ similarity(1, -anchor) @ pose
            some = places[self._has(centroids, lengths, turned, places)]
            found += [similarity(1, at) @ turned for at in some]
        return found

    def has(self, centroids: Points, lengths: Reals, pose: Pose) -> bool:
        return bool(self._has(centroids, lengths, pose, np.zeros(1, complex))[0])

    def _has(self, centroids: Points, lengths: Reals, pose: Pose, shifts: Points) -> Mask:
        alive = np.ones(len(shifts), bool)
        for at, length in zip(mapped(pose, centroids), lengths * scale_of(pose), strict=True):
            own = np.sort(np.append(_pixels(self.centroids[self._as_long(length)]), _ROW**2))
            sought = _pixels(at + shifts[alive])[:, None] + _NEAR
            alive[alive] = (own[own.searchsorted(sought).clip(max=len(own) - 1)] == sought).any(1)
            if not alive.any():
                break
        return alive

    def _as_long(self, length: float) -> Ints:
        order, lengths = self._sorted
        off = _ROUNDED[0] + _ROUNDED[1] * length
        return order[slice(*lengths.searchsorted([length - off, length + off]))]

    @cached_property
    def _sorted(self) -> tuple[Ints, Reals]:
        order = np.argsort(self.lengths)
        return order, self.lengths[order]


def _pixels(points: Points) -> Ints:
    rows, columns = np.rint([points.imag, points.real]).clip(-1, _ROW - 2).astype(np.int64)
    return np.asarray(rows * _ROW + columns)
