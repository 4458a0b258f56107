"""The inputs of the networks. They describe any mask and know no primitive.

A mask is a bag of the 3×3 patterns around its cells, plus its box, colours and moments. A bag
does not grow with a stroke's length, so no receptive field bounds the size of an instance.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import final

import numpy as np
from numpy.typing import NDArray

from zeroc.pictures.picture import Picture
from zeroc.pictures.region import Region

Ints = NDArray[np.int64]
Floats = NDArray[np.float32]

NEIGHBOURS = np.array([(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)])
"""Steps to the eight neighbours. Step `i + 4` undoes step `i`."""

PATCH_BITS = 16
"""Around a cell: the neighbours of its colour, and those that are not background."""
MASK_BITS = 22
"""Around a cell: the neighbours in the mask, those of its colour, the sides of the box that
it lies on, and two bits for how often the mask shows this pattern."""
CONTACT_BITS = 19
"""Around a cell: the neighbours in its mask, the nine cells of the other, and how often."""

SIZE_FEATURES = 14
COLOR_FEATURES = 6
PAIR_FEATURES = 53

_BLOCK = 65536
_BIT = 1 << np.arange(9)
_POWERS = np.array([(1, 0), (0, 1), (2, 0), (1, 1), (0, 2), (2, 1), (1, 2), (2, 2)])


@final
@dataclass(frozen=True)
class Bags:
    """Bag `i` is the `sizes[i]` patterns that follow those of the bags before it."""

    patterns: Ints
    sizes: Ints

    @classmethod
    def of(cls, owners: Ints, patterns: Ints, count: int, bits: int) -> "Bags":
        """Sort patterns into `count` bags, and put in the top two bits how often each occurs."""
        keys, times = np.unique(owners << bits | patterns, return_counts=True)
        kept = keys & ((1 << bits) - 1) | (times > 1) << (bits - 2) | (times > 2) << (bits - 1)
        return cls(kept, np.bincount(keys >> bits, minlength=count))

    @classmethod
    def join(cls, many: Sequence["Bags"]) -> "Bags":
        return cls(
            np.concatenate([bags.patterns for bags in many]),
            np.concatenate([bags.sizes for bags in many]),
        )


@final
class Sheet:
    """A grid with a margin of background, flattened so that a neighbour is a fixed step away."""

    def __init__(self, picture: Picture) -> None:
        self.picture = picture
        height, width = picture.shape
        self.stride = width + 2
        padded = np.zeros((height + 2, width + 2), np.int32)
        padded[1:-1, 1:-1] = picture.cells
        self.flat = padded.ravel()
        self.steps = NEIGHBOURS[:, 0] * self.stride + NEIGHBOURS[:, 1]
        self.ink = self.flat.nonzero()[0]
        """The positions of the cells that are not background, in reading order."""

    def positions(self, rows: Ints, columns: Ints) -> Ints:
        return (rows + 1) * self.stride + columns + 1

    def coordinates(self, positions: Ints) -> tuple[Ints, Ints]:
        rows, columns = np.divmod(positions, self.stride)
        return rows - 1, columns - 1

    def alike(self, positions: Ints) -> Ints:
        """Eight bits for each cell: which neighbours have its colour."""
        flat, steps = self.flat, self.steps
        return _in_blocks(
            lambda at: (flat[at[:, None] + steps] == flat[at, None]) @ _BIT[:8], positions
        )

    def surroundings(self) -> Ints:
        """`alike` for each cell of `ink` and, where all eight are, again two steps away."""
        bits = self.alike(self.ink)
        deep = self.ink[bits == 255, None]
        bits[bits == 255] |= (self.flat[deep + 2 * self.steps] == self.flat[deep]) @ _BIT[:8] << 8
        return bits

    def patches(self, others: bool) -> Ints:
        """The pattern around each cell of `ink`. `others` lets it show cells of other colours."""
        filled = (self.flat[self.ink[:, None] + self.steps] != 0) @ _BIT[:8] if others else 0
        return self.alike(self.ink) | filled << 8


@final
class Masks:
    """The features of some regions of one sheet, computed for all of them at once."""

    def __init__(self, sheet: Sheet, regions: Sequence[Region]) -> None:
        self.sheet, self.regions = sheet, regions
        self.boxes = np.array([region.box for region in regions])
        self.areas = np.array([region.area for region in regions])
        self.extents = self.boxes[:, 2:] - self.boxes[:, :2]
        self.starts = np.cumsum(self.areas) - self.areas
        self.owners = np.arange(len(regions)).repeat(self.areas)
        within = np.concatenate([region.crop.ravel().nonzero()[0] for region in regions])
        self.rows, self.columns = np.divmod(within, self.extents[self.owners, 1])
        """Each cell's place in its region's box."""
        corners = sheet.positions(self.boxes[:, 0], self.boxes[:, 1])
        self.positions = corners[self.owners] + self.rows * sheet.stride + self.columns
        self._keys = self.owners * len(sheet.flat) + self.positions
        self._own = self._holds(self.owners, self.positions, sheet.steps)

    def _holds(self, owners: Ints, positions: Ints, steps: Ints) -> Ints:
        """One bit per step: whether the region `owners` has the cell that the step leads to."""

        def bits(cells: Ints) -> Ints:
            keys = cells[:, None] + steps
            found = self._keys.take(self._keys.searchsorted(keys), mode="clip")
            packed: Ints = (found == keys) @ _BIT[: len(steps)]
            return packed

        return _in_blocks(bits, owners * len(self.sheet.flat) + positions)

    @cached_property
    def patterns(self) -> Ints:
        """The pattern around every cell of every region."""
        last = self.extents[self.owners] - 1
        sides = (self.rows == 0) | (self.columns == 0) << 1
        sides = sides | (self.rows == last[:, 0]) << 2 | (self.columns == last[:, 1]) << 3
        patterns: Ints = self._own | self.sheet.alike(self.positions) << 8 | sides << 16
        return patterns

    def bags(self) -> Bags:
        return Bags.of(self.owners, self.patterns, len(self.regions), MASK_BITS)

    def sizes(self) -> Floats:
        """(regions, SIZE_FEATURES): how large each is, and what else its box holds."""
        cells, colors = self.sheet.picture.cells, self.sheet.flat[self.positions]
        first = colors[self.starts]
        alike = np.array(
            [
                np.count_nonzero(cells[region.window()] == color)
                for region, color in zip(self.regions, first.tolist(), strict=True)
            ]
        )
        room = self.extents[:, 0] * self.extents[:, 1]
        odd = np.add.reduceat(
            (colors != first[self.owners]) | (colors == 0), self.starts, dtype=int
        )
        lengths = np.column_stack([self.extents, self.areas])
        gaps = np.column_stack([room - self.areas, room - alike, odd])
        columns = [np.log(lengths.clip(max=64)) / 2, lengths.clip(max=8) / 4, gaps.clip(max=1)]
        columns += [np.log1p(gaps.clip(max=64)) / 2, self.extents == 1]
        return np.concatenate(columns, axis=1, dtype=np.float32)

    @cached_property
    def colors(self) -> Floats:
        """(regions, COLOR_FEATURES): the lowest and highest red, green and blue, from -2 to 2."""
        rgb = self.sheet.picture.rgb[self.sheet.coordinates(self.positions)]
        extremes = [np.minimum.reduceat(rgb, self.starts), np.maximum.reduceat(rgb, self.starts)]
        return np.concatenate(extremes, axis=1, dtype=np.float32) / np.float32(64) - np.float32(2)

    def measures(self) -> NDArray[np.float64]:
        """(regions, 19): box, area, colours and moments, which pairs are compared by."""
        powers = self.rows[:, None] ** _POWERS[:, 0] * self.columns[:, None] ** _POWERS[:, 1]
        moments = np.add.reduceat(powers, self.starts, dtype=np.float64)
        return np.column_stack([self.boxes, self.areas, self.colors * 64, moments])

    def contacts(self, pairs: Ints) -> Bags:
        """For each pair, the patterns around the first region's cells on or beside the second."""
        a, b = self.boxes[pairs[:, 0]], self.boxes[pairs[:, 1]]
        near = np.flatnonzero(((a[:, :2] <= b[:, 2:]) & (b[:, :2] <= a[:, 2:])).all(axis=1))
        # Walk the smaller region, so that a speck on a large field costs as little as the speck.
        flip = self.areas[pairs[near, 1]] * 9 < self.areas[pairs[near, 0]]
        walked = pairs[near, flip.astype(int)]
        pair = near.repeat(self.areas[walked])
        positions = self.positions[_ranges(self.starts[walked], self.areas[walked])]
        steps = np.append(self.sheet.steps, 0)
        if flip.any():
            flipped, span = flip.repeat(self.areas[walked]), len(self.sheet.flat)
            keys = pair * span + positions
            keys = np.concatenate([keys[~flipped], distinct(keys[flipped, None] + steps)])
            pair, positions = np.divmod(keys, span)
        own = self._holds(pairs[pair, 0], positions, steps)
        other = self._holds(pairs[pair, 1], positions, steps)
        met = (own >= 256) & (other != 0)
        return Bags.of(pair[met], own[met] & 255 | other[met] << 8, len(pairs), CONTACT_BITS)


def compare(a: NDArray[np.float64], b: NDArray[np.float64]) -> Floats:
    """(pairs, PAIR_FEATURES) differences between the measures of two masks, at three scales."""
    box_a, box_b = a[:, :4], b[:, :4]
    edges = box_a[:, [0, 0, 2, 2, 1, 1, 3, 3]] - box_b[:, [0, 2, 0, 2, 1, 3, 1, 3]]
    size_a, size_b = box_a[:, 2:] - box_a[:, :2], box_b[:, 2:] - box_b[:, :2]
    long_a, long_b = size_a.max(axis=1), size_b.max(axis=1)
    unlike = np.abs(a - b)
    differences = np.column_stack(
        [
            edges,
            edges[:, [0, 4]] + edges[:, [3, 7]],
            size_a - size_b,
            long_a - long_b,
            unlike[:, 4],
            unlike[:, 5:11].sum(axis=1),
            np.abs(a[:, 5:8] - b[:, 8:11]).sum(axis=1),
            unlike[:, 11:].sum(axis=1),
        ]
    ).astype(np.float32)
    scales = [
        differences.clip(-1, 1),
        differences.clip(-3, 3) / 2,
        np.arcsinh(differences.clip(-100, 100)) / 3,
        np.log([long_a / long_b, a[:, 4] / b[:, 4]]).T.clip(-1, 1) * 3,
    ]
    return np.concatenate(scales, axis=1, dtype=np.float32)


def distinct(keys: Ints) -> Ints:
    """`np.unique`, by sorting: its hash table is many times slower on millions of keys."""
    ordered = np.sort(keys, axis=None)
    return ordered[np.diff(ordered, prepend=-1) != 0]


def _in_blocks(compute: Callable[[Ints], Ints], cells: Ints) -> Ints:
    """Apply a function of cells to some at a time, which bounds its temporary arrays."""
    if len(cells) <= _BLOCK:
        return compute(cells)
    return np.concatenate([compute(cells[i : i + _BLOCK]) for i in range(0, len(cells), _BLOCK)])


def _ranges(starts: Ints, lengths: Ints) -> Ints:
    """`concatenate([arange(start, start + length), ...])` without a loop."""
    return np.arange(lengths.sum()) + (starts - (np.cumsum(lengths) - lengths)).repeat(lengths)
