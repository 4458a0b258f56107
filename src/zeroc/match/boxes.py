"""Which boxes are near each other."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from zeroc import limits
from zeroc.errors import LimitError
from zeroc.pictures.region import Box

Ints = NDArray[np.int64]

_FEW = 100_000
"""Up to this many pairs, comparing them all is quicker than an index."""
_QUERIES = 256

_OWN_PLACE = 0.8
"""The share of the smaller of two boxes round one symbol that lies in the other."""


def gaps(a: Ints, b: Ints) -> Ints:
    """Empty cells between (..., 4) boxes: 0 if they touch, negative if they overlap."""
    apart = np.maximum(a[..., :2] - b[..., 2:], b[..., :2] - a[..., 2:])
    widest: Ints = np.maximum(apart[..., 0], apart[..., 1])
    return widest


def near(a: Ints, b: Ints, reach: int, relative: float = 0) -> NDArray[np.bool_]:
    """Whether boxes are within `reach`, plus a share of the larger one's longer side."""
    return gaps(a, b) <= (reach + relative * np.maximum(_side(a), _side(b)) if relative else reach)


def near_pairs(a: Ints, b: Ints, reach: int, relative: float = 0) -> tuple[Ints, Ints]:
    """The indices into `a` and `b` of the boxes that are `near`, sorted.

    Many boxes go through an R-tree, so that the cost follows the number of near pairs.
    """
    if len(a) * len(b) <= _FEW:
        rows, columns = near(a[:, None], b, reach, relative).nonzero()
        return rows, columns
    import shapely  # Slow to import, and small pictures never need it.

    def grown(boxes: Ints, margin: int) -> np.ndarray:
        by = (margin + relative * _side(boxes))[:, None] * np.array([-1, -1, 1, 1])
        return np.asarray(shapely.box(*(boxes + by).T))

    tree, queries, found, count = shapely.STRtree(grown(b, 0)), grown(a, max(reach, 0)), [], 0
    for start in range(0, len(a), _QUERIES):
        rows, columns = tree.query(queries[start : start + _QUERIES])
        rows += start
        found.append(np.sort((rows * len(b) + columns)[near(a[rows], b[columns], reach, relative)]))
        if (count := count + len(found[-1])) > 20 * limits.PAIRS:
            raise too_many_pairs()
    return np.divmod(np.concatenate(found), len(b))


def too_many_pairs() -> LimitError:
    return LimitError(f"too dense: more pairs of parts than the limit of {limits.PAIRS:,}")


def _side(boxes: Ints) -> Ints:
    return np.maximum(boxes[..., 2] - boxes[..., 0], boxes[..., 3] - boxes[..., 1])


def spread(counts: Ints) -> tuple[Ints, Ints]:
    """Each index repeated `counts` times, and beside it 0, 1, ... within its run."""
    owner = np.arange(len(counts)).repeat(counts)
    return owner, np.arange(len(owner)) - (np.cumsum(counts) - counts)[owner]


def lies_at(own: Box, box: Box | None, loose: bool = True) -> bool:
    """Whether a match's box is much like a given one, or fills a good part of it.

    A box that a person drew round a symbol is `loose`: it may have much room to spare.

    >>> lies_at((0, 0, 10, 10), (1, 1, 12, 12)), lies_at((0, 0, 10, 10), (2, 2, 12, 12))
    (True, False)
    """
    if box is None:
        return True
    common = max(own[0], box[0]), max(own[1], box[1]), min(own[2], box[2]), min(own[3], box[3])
    mine, given, shared = (max(0, b - t) * max(0, r - a) for t, a, b, r in (own, box, common))
    if shared >= max(0.9 * mine, given / (16 if loose else 4)):
        return True
    # The boxes of slanting neighbours overlap much, but each reaches beyond the other.
    is_beside = shared < _OWN_PLACE * min(mine, given)
    return shared >= 0.4 * (mine + given - shared) and not is_beside


def lying_pairs(some: Sequence[Box], others: Sequence[Box]) -> list[tuple[int, int]]:
    """The indices of the boxes that stand for the same places."""
    first, second = (np.array(boxes, int).reshape(-1, 4) for boxes in (some, others))
    pairs = zip(*(side.tolist() for side in near_pairs(first, second, -1)), strict=True)
    return [
        (a, b)
        for a, b in pairs
        if lies_at(some[a], others[b], False) or lies_at(others[b], some[a], False)
    ]
