"""Which boxes are near each other."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from zeroc import limits
from zeroc.errors import LimitError

Ints = NDArray[np.int64]

_TILE = 8


def gaps(a: Ints, b: Ints) -> Ints:
    """Empty cells between (..., 4) boxes: 0 if they touch, negative if they overlap."""
    apart = np.maximum(a[..., :2] - b[..., 2:], b[..., :2] - a[..., 2:])
    widest: Ints = np.maximum(apart[..., 0], apart[..., 1])
    return widest


def near_pairs(a: Ints, b: Ints, reach: int) -> tuple[Ints, Ints]:
    """The indices into `a` and `b` of the boxes at most `reach` apart, sorted.

    Many boxes are first sorted into tiles, so that the cost follows the number of near pairs.
    """
    if len(a) * len(b) <= 100_000:
        rows, columns = (gaps(a[:, None], b) <= reach).nonzero()
        return rows, columns
    grown = (a + np.array([-1, -1, 1, 1]) * (reach + 1)).clip(min=0)
    side = int(max(grown.max(), b.max())) // _TILE + 1
    first, second = _tiles(grown, side), _tiles(b, side)
    if first.sum(axis=0) @ second.sum(axis=0) > 20 * limits.PAIRS:
        raise too_many_pairs()
    sharing = first @ second.T
    sharing.sort_indices()
    rows, columns = (indices.astype(np.int64) for indices in sharing.nonzero())
    near = gaps(a[rows], b[columns]) <= reach
    return rows[near], columns[near]


def too_many_pairs() -> LimitError:
    return LimitError(f"too dense: more pairs of parts than the limit of {limits.PAIRS:,}")


def _tiles(boxes: Ints, side: int) -> csr_array:
    """(boxes, tiles): 1 where a box reaches into a tile."""
    low = boxes[:, :2] // _TILE
    extent = (boxes[:, 2:] - 1).clip(min=0) // _TILE - low + 1
    owner, within = spread(extent[:, 0] * extent[:, 1])
    row, column = np.divmod(within, extent[owner, 1])
    tile = (low[owner, 0] + row) * side + low[owner, 1] + column
    return csr_array((np.ones(len(tile), np.int64), (owner, tile)), shape=(len(boxes), side * side))


def spread(counts: Ints) -> tuple[Ints, Ints]:
    """Each index repeated `counts` times, and beside it 0, 1, ... within its run."""
    owner = np.arange(len(counts)).repeat(counts)
    return owner, np.arange(len(owner)) - (np.cumsum(counts) - counts)[owner]
