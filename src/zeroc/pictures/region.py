"""A mask, stored as the crop of its bounding box or as the paths of a pen."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from math import floor
from typing import Any, NamedTuple, final

import numpy as np
from numpy.typing import ArrayLike, NDArray

from zeroc.pictures import runs

Box = tuple[int, int, int, int]
"""Top, left, bottom, right. The last two are exclusive."""


class Region:
    """A non-empty set of cells. Regions with the same cells, or the same paths, are equal."""

    paths: tuple[NDArray[np.float32], ...] = ()
    """(points, 2) rows and columns of each stroke. Empty for a region made of cells."""
    width: float = 1.0
    """Of the widest stroke."""
    filled: bool = False

    def __init__(self, top: int, left: int, crop: NDArray[np.bool_]) -> None:
        """`crop` must be tight: each of its four borders holds a cell."""
        self.crop = crop
        self.box: Box = (top, left, top + crop.shape[0], left + crop.shape[1])
        self.area = int(np.count_nonzero(crop))
        self._key: tuple[Box, Any] = (
            self.box,
            (crop if crop.size < 256 else np.packbits(crop)).tobytes(),
        )

    @classmethod
    def from_cells(cls, cells: NDArray[np.integer] | Sequence[Sequence[int]]) -> "Region":
        """Build a region from (n, 2) rows and columns."""
        points = np.asarray(cells)
        low = points.min(axis=0)
        crop = np.zeros(points.max(axis=0) - low + 1, bool)
        crop[points[:, 0] - low[0], points[:, 1] - low[1]] = True
        return cls(int(low[0]), int(low[1]), crop)

    @classmethod
    def from_mask(cls, mask: NDArray[np.bool_], top: int = 0, left: int = 0) -> "Region":
        """Build a region from a non-empty mask whose first cell lies at (`top`, `left`)."""
        rows, columns = np.flatnonzero(mask.any(axis=1)), np.flatnonzero(mask.any(axis=0))
        crop = mask[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1].copy()
        return cls(top + int(rows[0]), left + int(columns[0]), crop)

    @staticmethod
    def from_paths(
        paths: Iterable[ArrayLike],
        width: float,
        filled: bool = False,
        shape: tuple[int, int] | None = None,
    ) -> "Region":
        """What a round pen draws along (n, 2) rows and columns, within a picture's `shape`.

        Its cells are worked out only on demand, and take memory by length and not by box.

        >>> Region.from_paths([[(5, 2), (5, 9)]], width=3).box
        (4, 1, 7, 11)
        """
        return _Sparse([_pen(path, float(width), filled, shape) for path in paths], [], shape)

    @classmethod
    def union(cls, regions: Iterable["Region"]) -> "Region":
        """The cells of at least one region: the maximum of masks in Definition 2.1."""
        members = list(regions)
        if len(members) == 1:
            return members[0]
        if sparse := [member for member in members if isinstance(member, _Sparse)]:
            patches = [member for member in members if not isinstance(member, _Sparse)]
            patches += [patch for member in sparse for patch in member.patches]
            return _Sparse([pen for one in sparse for pen in one.pens], patches, sparse[0].shape)
        tops, lefts, bottoms, rights = zip(*(member.box for member in members), strict=True)
        top, left = min(tops), min(lefts)
        crop = np.zeros((max(bottoms) - top, max(rights) - left), bool)
        for member in members:
            crop[member.window(top, left)] |= member.crop
        return cls(top, left, crop)

    def window(self, top: int = 0, left: int = 0) -> tuple[slice, slice]:
        """The slices of this region's box in an array that starts at (`top`, `left`)."""
        box = self.box
        return slice(box[0] - top, box[2] - top), slice(box[1] - left, box[3] - left)

    def cells(self) -> NDArray[np.int64]:
        """(area, 2) rows and columns, in reading order."""
        return np.argwhere(self.crop) + self.box[:2]

    def mask(self, shape: tuple[int, ...]) -> NDArray[np.bool_]:
        """The region as a mask of a whole picture."""
        mask = np.zeros(shape[:2], bool)
        mask[self.window()] = self.crop
        return mask

    def shared(self, other: "Region") -> int:
        """The number of cells in both regions."""
        (t1, l1, b1, r1), (t2, l2, b2, r2) = self.box, other.box
        top, left, bottom, right = max(t1, t2), max(l1, l2), min(b1, b2), min(r1, r2)
        if top >= bottom or left >= right:
            return 0
        if self.paths or other.paths:
            return runs.shared(self.runs, other.runs)
        mine = self.crop[top - t1 : bottom - t1, left - l1 : right - l1]
        theirs = other.crop[top - t2 : bottom - t2, left - l2 : right - l2]
        return int(np.count_nonzero(mine & theirs))

    @cached_property
    def runs(self) -> runs.Runs:
        return runs.of_mask(self.crop, *self.box[:2])

    @property
    def least_area(self) -> int:
        """A lower bound on the area that takes no time."""
        return self.area

    def widened(self) -> "Region":
        """The cells that another tracing of the same ink may take. Cells are exact already."""
        return self

    def iou(self, other: "Region") -> float:
        """Intersection over union."""
        shared = self.shared(other)
        return shared / (self.area + other.area - shared)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Region) and self._key == other._key

    def __lt__(self, other: "Region") -> bool:
        return self._key < other._key

    def __hash__(self) -> int:
        return hash(self._key)

    def __repr__(self) -> str:
        return f"Region(box={self.box}, area={self.area})"


class _Pen(NamedTuple):
    path: NDArray[np.float32]
    width: float
    filled: bool
    box: Box


def _pen(path: ArrayLike, width: float, filled: bool, shape: tuple[int, int] | None) -> _Pen:
    points = np.asarray(path, np.float32).reshape(-1, 2)
    rows, columns = points.T.tolist()
    side = runs.nib(width)
    top, left = floor(min(rows) + 1 - side / 2), floor(min(columns) + 1 - side / 2)
    bottom, right = (floor(max(along) + 1 - side / 2) + side for along in (rows, columns))
    if shape and (min(top, left) < 0 or bottom > shape[0] or right > shape[1]):
        inside = points.clip(0, np.array(shape, np.float32) - 1)
        top, left, bottom, right = _pen(inside, width, filled, None).box
        box = max(top, 0), max(left, 0), min(bottom, shape[0]), min(right, shape[1])
        return _Pen(inside, width, filled, box)
    return _Pen(points, width, filled, (top, left, bottom, right))


@final
class _Sparse(Region):
    """Strokes, and any regions of cells that were joined to them."""

    def __init__(
        self, pens: Sequence[_Pen], patches: Sequence[Region], shape: tuple[int, int] | None
    ) -> None:
        self.pens, self.patches, self.shape = pens, patches, shape
        self.paths = tuple(pen.path for pen in pens)
        self.width = max(pen.width for pen in pens)
        self.filled = all(pen.filled for pen in pens)
        boxes = [pen.box for pen in pens] + [patch.box for patch in patches]
        tops, lefts, bottoms, rights = zip(*boxes, strict=True)
        self.box = (min(tops), min(lefts), max(bottoms), max(rights))
        marks = {pen.path.tobytes() + b"%a %d" % (pen.width, pen.filled) for pen in pens}
        marks |= {repr(patch._key).encode() for patch in patches}
        self._key = (self.box, b"|".join(sorted(marks)))

    @cached_property
    def runs(self) -> runs.Runs:
        drawn = [runs.of_path(pen.path, pen.width, pen.filled, pen.box) for pen in self.pens]
        return runs.merged(drawn + [patch.runs for patch in self.patches])

    @cached_property
    def area(self) -> int:  # type: ignore[override]
        return int(np.diff(self.runs).sum())

    @property
    def crop(self) -> NDArray[np.bool_]:  # type: ignore[override]
        top, left, bottom, right = self.box
        crop = np.zeros((bottom - top, right - left), bool)
        crop[tuple((self.cells() - (top, left)).T)] = True
        return crop

    def cells(self) -> NDArray[np.int64]:
        return runs.cells(self.runs)

    def mask(self, shape: tuple[int, ...]) -> NDArray[np.bool_]:
        mask = np.zeros(shape[:2], bool)
        mask[tuple(self.cells().T)] = True
        return mask

    @property
    def least_area(self) -> int:
        return max(
            max(bottom - top, right - left) * runs.nib(width) // 3
            for _, width, _, (top, left, bottom, right) in self.pens
        )

    def widened(self) -> Region:
        return self._widened

    @cached_property
    def _widened(self) -> Region:
        pens = [_pen(pen.path, 2 * pen.width + 2, pen.filled, self.shape) for pen in self.pens]
        return _Sparse(pens, self.patches, self.shape)

    def __repr__(self) -> str:
        return f"Region(box={self.box}, paths={len(self.paths)})"
