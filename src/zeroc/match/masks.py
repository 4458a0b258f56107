"""The masks of one picture, numbered so that a search can hold them in arrays."""

from collections.abc import Iterable
from typing import final

import numpy as np
from numpy.typing import NDArray

from zeroc import limits
from zeroc.errors import LimitError
from zeroc.match.boxes import Ints
from zeroc.pictures.region import Region

MISSING = 0
"""The number of the empty mask, for a part that was not found. It violates every term."""


@final
class Masks:
    def __init__(self) -> None:
        self.regions = [Region(0, 0, np.zeros((0, 0), bool))]
        self._numbers: dict[Region, int] = {}
        self._cells = 0
        self._table = np.zeros((0, 5), np.int64)
        self._clashes: dict[tuple[int, int], bool] = {}

    def number(self, region: Region | None) -> int:
        """The number of a mask, which is new if the mask is."""
        if region is None:
            return MISSING
        number = self._numbers.setdefault(region, len(self.regions))
        if number == len(self.regions):
            self.regions.append(region)
            self._cells += 0 if region.paths else region.crop.size
            if self._cells > limits.MATCH_CELLS:
                raise LimitError(
                    f"too dense: its matches' boxes pass the limit of {limits.MATCH_CELLS:,} cells"
                )
        return number

    def numbers(self, regions: Iterable[Region | None]) -> Ints:
        return np.array([self.number(region) for region in regions], int)

    def union(self, masks: list[int]) -> int:
        if len(masks) == 1:
            return masks[0]
        present = [self.regions[mask] for mask in masks if mask != MISSING]
        return self.number(Region.union(present) if present else None)

    def boxes(self, masks: Ints) -> Ints:
        return self._rows(masks)[..., :4]

    def clash(self, first: Ints, second: Ints) -> NDArray[np.bool_]:
        """Whether two masks are the same stroke or object: they share over half of the smaller."""
        a, b = self._rows(first), self._rows(second)
        common = np.maximum(np.minimum(a[:, 2:4], b[:, 2:4]) - np.maximum(a[:, :2], b[:, :2]), 0)
        clashing: NDArray[np.bool_] = 2 * common[:, 0] * common[:, 1] > np.minimum(a[:, 4], b[:, 4])
        unsure = (clashing & (first != second)).nonzero()[0]
        if len(unsure):
            pairs = zip(first[unsure].tolist(), second[unsure].tolist(), strict=True)
            clashing[unsure] = [self._clash(pair) for pair in pairs]
        return clashing

    def _clash(self, pair: tuple[int, int]) -> bool:
        if pair not in self._clashes:
            a, b = self.regions[pair[0]], self.regions[pair[1]]
            self._clashes[pair] = 2 * a.shared(b) > min(a.area, b.area)
        return self._clashes[pair]

    def _rows(self, masks: Ints) -> Ints:
        if len(self._table) < len(self.regions):
            new = [(*region.box, region.least_area) for region in self.regions[len(self._table) :]]
            self._table = np.vstack([self._table, new])
        return self._table.take(masks, axis=0)
