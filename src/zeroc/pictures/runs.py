"""Sets of cells as runs along their rows, which take memory by outline and not by box."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

Runs = NDArray[np.int64]
"""(runs, 2): the first place of each run and the one past it. A place numbers a cell."""

_ROW = 2**32
_ORIGIN = 2**30
"""Added to a column, which may be negative."""


def nib(width: float) -> int:
    """The cells across a pen."""
    return max(1, round(width))


def of_mask(mask: NDArray[np.bool_], top: int, left: int) -> Runs:
    rows, columns = np.diff(mask, axis=1, prepend=False, append=False).nonzero()
    return ((rows + top) * _ROW + columns + left + _ORIGIN).reshape(-1, 2)


def of_path(path: NDArray[np.float32], width: float, filled: bool, box: Sequence[int]) -> Runs:
    """What a round pen covers within a box. The runs are unsorted, and overlap."""
    side = nib(width)
    corners = np.floor(path.astype(float) + 1 - side / 2)
    if filled:
        corners = np.vstack([corners, corners[:1]])
    along = np.append(0, np.abs(np.diff(corners, axis=0)).max(axis=1).cumsum())
    steps = np.arange(along[-1] + 1)
    rows, columns = (np.floor(np.interp(steps, along, x) + 0.5).astype(int) for x in corners.T)
    inset = _insets(side)
    rows, columns = rows[:, None] + np.arange(side), columns[:, None]
    starts, ends = np.maximum(columns + inset, box[1]), np.minimum(columns + side - inset, box[3])
    kept = (rows >= box[0]) & (rows < box[2]) & (starts < ends)
    drawn = np.column_stack([starts[kept], ends[kept]]) + (rows[kept] * _ROW + _ORIGIN)[:, None]
    if not filled:
        return drawn
    import cv2  # Slow to import, and grids never need it.

    inside = np.zeros((box[2] - box[0], box[3] - box[1]), np.uint8)
    cv2.fillPoly(inside, [(corners + side // 2 - box[:2])[:, ::-1].astype(np.int32)], 1)
    return np.vstack([drawn, of_mask(inside > 0, box[0], box[1])])


@cache
def _insets(side: int) -> NDArray[np.int64]:
    """How far each row of a disc starts from the edge of its square."""
    half = np.sqrt((side / 2) ** 2 - (np.arange(side) - (side - 1) / 2) ** 2)
    return np.ceil(side / 2 - half - 0.5).astype(int)


def merged(several: Sequence[Runs]) -> Runs:
    """The union, as sorted runs that do not meet."""
    starts, ends = np.sort(np.vstack(several), axis=0).T
    apart = starts[1:] > ends[:-1]
    return np.column_stack([starts[np.append(True, apart)], ends[np.append(apart, True)]])


def shared(first: Runs, second: Runs) -> int:
    """The number of cells in both."""
    return int(
        np.diff(first).sum() + np.diff(second).sum() - np.diff(merged([first, second])).sum()
    )


def cells(runs: Runs) -> NDArray[np.int64]:
    """(cells, 2) rows and columns."""
    lengths = runs[:, 1] - runs[:, 0]
    places = np.arange(lengths.sum()) + (runs[:, 1] - lengths.cumsum()).repeat(lengths)
    return np.column_stack([places // _ROW, places % _ROW - _ORIGIN])
