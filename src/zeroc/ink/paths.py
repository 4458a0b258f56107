"""The places at which a vector page draws a symbol with the very paths of its example.

Most programs draw each copy from one list of paths. Such a place is sighted whatever lies on it.
Where a file has that habit, a place that is drawn otherwise is probably something else.
"""

from typing import final

import numpy as np

from zeroc.ink.planes import Ints, Mask, Points, Pose, Reals, mapped, scale_of, similarity
from zeroc.pictures.vectors import Vectors

_ROUNDED = 0.5, 0.02
"""Files round their points, so a length may be off by so many pixels and by this share."""
_CIRCLE = 8, 0.1
"""A path of more points, whose distances from its middle differ by less than this share, is a
circle. It may start anywhere."""
_MOST = 10_000
"""The places that are given in one pose. More are the strokes of a pattern that fills an area."""
_ROW = 1 << 24
_NEAR = (np.arange(-1, 2)[:, None] * _ROW + np.arange(-1, 2)).ravel()
"""The steps from a pixel's number to those round it."""


@final
class Paths:
    """A page's subpaths. One is known by its length and by two points: its centroid and its tip.

    So it does not matter where it starts, or which way it runs.
    """

    def __init__(self, vectors: Vectors) -> None:
        points, firsts = vectors.points, vectors.starts[:-1]
        steps = np.append(np.abs(np.diff(points)), 0)
        steps[vectors.starts[1:] - 1] = 0
        middles = (points + np.roll(points, -1)) / 2
        self._vectors, self.lengths = vectors, np.add.reduceat(steps, firsts)
        self._centroids = np.add.reduceat(steps * middles, firsts) / self.lengths.clip(1e-9)
        self._order = np.argsort(self.lengths)
        self._sorted = self.lengths[self._order]
        self._known: dict[tuple[int, int], Ints] = {}

    def points_of(self, index: int) -> tuple[complex, complex]:
        """Its centroid, and the point that is furthest from that."""
        points, centroid = self._vectors.subpath(index), complex(self._centroids[index])
        radii = np.abs(points - centroid)
        is_circle = len(points) > _CIRCLE[0] and np.ptp(radii) < _CIRCLE[1] * radii.max()
        return centroid, centroid if is_circle else complex(points[radii.argmax()])

    def poses(self, points: Points, lengths: Reals, pose: Pose) -> list[Pose]:
        """The shifts, quarter turns and mirrorings of a `pose` that lay some paths on its own."""
        found, anchor = list[Pose](), complex(mapped(pose, points[0, 0]))
        lengths = lengths * scale_of(pose)
        places = self._centroids[self._order[slice(*self._as_long(lengths[0]))]]
        places = places[np.unique(_pixels(places), return_index=True)[1]]
        for turn, mirrored in ((1j**n, m) for m in (False, True) for n in range(4)):
            turned, some = similarity(turn, 0, mirrored) @ similarity(1, -anchor) @ pose, places
            for pair, length in zip(mapped(turned, points), lengths, strict=True):
                some = some[self._has(some[:, None] + pair, length).all(axis=1)]
            found += [similarity(1, at) @ turned for at in some[:_MOST]]
        return found

    def shared(self, points: Points, lengths: Reals, pose: Pose) -> float:
        """The share of some paths, by their lengths, that a pose lays on its own."""
        each = zip(mapped(pose, points), lengths * scale_of(pose), strict=True)
        has = [self._has(pair, length).all() for pair, length in each]
        return float(lengths[has].sum() / lengths.sum().clip(1e-9))

    def _has(self, points: Points, length: float) -> Mask:
        """Whether each is, to a pixel, the centroid or a corner of a path of that length."""
        if (span := self._as_long(length)) not in self._known:
            some, starts = self._order[slice(*span)], self._vectors.starts
            counts = starts[some + 1] - starts[some]
            corners = np.arange(counts.sum()) + (starts[some + 1] - counts.cumsum()).repeat(counts)
            pixels = _pixels(np.append(self._centroids[some], self._vectors.points[corners]))
            self._known[span] = np.sort(np.append(pixels, 2 * _ROW**2))
        own, sought = self._known[span], _pixels(points)[..., None] + _NEAR
        return np.asarray((own[own.searchsorted(sought)] == sought).any(axis=-1))

    def _as_long(self, length: float) -> tuple[int, int]:
        off = _ROUNDED[0] + _ROUNDED[1] * length
        first, last = self._sorted.searchsorted([length - off, length + off]).tolist()
        return first, last


def _pixels(points: Points) -> Ints:
    rows, columns = np.rint([points.imag, points.real]).clip(-1, _ROW - 2).astype(np.int64)
    return np.asarray(rows * _ROW + columns)
