"""Connected components of graphs and of grids.

SciPy and scikit-image have these too, but importing either takes longer than a small grid's
whole detection.
"""

import numpy as np
from numpy.typing import NDArray

from zeroc import limits
from zeroc.errors import LimitError
from zeroc.pictures.region import Region

Ints = NDArray[np.int64]


def connected_components(count: int, edges: Ints) -> Ints:
    """Each node's component in a graph of (edges, 2), numbered in the order of their first nodes.

    It hooks trees together and flattens them (Shiloach and Vishkin, 1982).

    >>> connected_components(5, np.array([[3, 0], [2, 4]])).tolist()
    [0, 1, 2, 0, 2]
    """
    leader, (first, second) = np.arange(count), edges.T
    while (apart := first != second).any():
        first, second = first[apart], second[apart]
        np.minimum.at(leader, np.maximum(first, second), np.minimum(first, second))
        while ((above := leader[leader]) != leader).any():
            leader = above
        first, second = leader[first], leader[second]
    numbers: Ints = ((leader == np.arange(count)).cumsum() - 1)[leader]
    return numbers


def label_components(cells: NDArray[np.integer | np.bool_], corners: bool = False) -> Ints:
    """Number from 1 the regions of one non-zero value, connected through sides or `corners` too.

    >>> label_components(np.array([[5, 0, 5], [5, 7, 7]])).tolist()
    [[1, 0, 2], [1, 3, 3]]
    """
    inked, starts = cells != 0, np.ones(cells.shape, bool)
    starts[:, 1:] = cells[:, 1:] != cells[:, :-1]
    starts &= inked
    runs = starts.cumsum().reshape(cells.shape) * inked
    steps: list[tuple[tuple[slice, slice], ...]] = [(np.s_[1:, :], np.s_[:-1, :])]
    steps += [(np.s_[1:, 1:], np.s_[:-1, :-1]), (np.s_[1:, :-1], np.s_[:-1, 1:])] * corners
    joins = [(cells[a] == cells[b]) & (starts[a] | starts[b]) for a, b in steps]
    below, above = (
        np.concatenate([runs[step[end]][joined] for step, joined in zip(steps, joins, strict=True)])
        for end in (0, 1)
    )
    return connected_components(int(starts.sum()) + 1, np.array([below, above]).T)[runs]


def labelled_regions(labels: NDArray[np.integer]) -> list[Region]:
    """The regions of `label_components`, in the order of their numbers."""
    cells = np.argwhere(labels)
    owners = labels[labels != 0]
    order = owners.argsort(kind="stable")
    return grouped_regions(owners[order], cells[order])


def grouped_regions(owners: NDArray[np.integer], cells: Ints) -> list[Region]:
    """One region for each owner of (n, 2) cells that are sorted by owner."""
    if not len(owners):
        return []
    new = np.append(True, owners[1:] != owners[:-1])
    starts, which = new.nonzero()[0], new.cumsum() - 1
    lows = np.minimum.reduceat(cells, starts)
    extents = np.maximum.reduceat(cells, starts) - lows + 1
    # Paint all crops into one buffer: a picture can hold thousands of small ones.
    areas = extents[:, 0] * extents[:, 1]
    ends, inner = np.cumsum(areas), cells - lows[which]
    if len(starts) > limits.CANDIDATES or ends[-1] > limits.MATCH_CELLS:
        raise LimitError(
            f"too dense: {len(starts):,} candidate parts in boxes of {ends[-1]:,} cells;"
            f" the limits are {limits.CANDIDATES:,} and {limits.MATCH_CELLS:,}"
        )
    buffer = np.zeros(ends[-1], bool)
    buffer[(ends - areas)[which] + inner[:, 0] * extents[which, 1] + inner[:, 1]] = True
    return [
        Region(top, left, buffer[end - height * width : end].reshape(height, width))
        for top, left, height, width, end in np.column_stack([lows, extents, ends]).tolist()
    ]
