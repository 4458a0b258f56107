"""A mask, stored as the crop of its bounding box."""

from collections.abc import Iterable, Sequence
from typing import final

import numpy as np
from numpy.typing import NDArray

Box = tuple[int, int, int, int]
"""Top, left, bottom, right. The last two are exclusive."""


@final
class Region:
    """A non-empty set of cells. Regions with the same cells are equal and hash alike."""

    __slots__ = ("_key", "area", "box", "crop")

    def __init__(self, top: int, left: int, crop: NDArray[np.bool_]) -> None:
        """`crop` must be tight: each of its four borders holds a cell."""
        self.crop = crop
        self.box: Box = (top, left, top + crop.shape[0], left + crop.shape[1])
        self.area = int(np.count_nonzero(crop))
        self._key = (self.box, (crop if crop.size < 256 else np.packbits(crop)).tobytes())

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

    @classmethod
    def union(cls, regions: Iterable["Region"]) -> "Region":
        """The cells of at least one region: the maximum of masks in Definition 2.1."""
        members = list(regions)
        if len(members) == 1:
            return members[0]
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
        mine = self.crop[top - t1 : bottom - t1, left - l1 : right - l1]
        theirs = other.crop[top - t2 : bottom - t2, left - l2 : right - l2]
        return int(np.count_nonzero(mine & theirs))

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
