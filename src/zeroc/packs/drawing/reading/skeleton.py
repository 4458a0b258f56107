"""A ridge thinned to one pixel and cut into branches between its junctions and ends."""

import numpy as np
from numpy.typing import NDArray

from zeroc.compiled import compiled
from zeroc.packs.drawing.geometry import Ints, Plane, Points

_ROWS = np.array([0, -1, -1, -1, 0, 1, 1, 1])
_COLUMNS = np.array([1, 1, 0, -1, -1, -1, 0, 1])
_SEEN, _ON = 1, 2


def _removable() -> NDArray[np.bool_]:
    """By the bits of its neighbours: whether a pixel is no end and joins nothing (Yokoi, 1975)."""
    on = (np.arange(256)[:, None] >> np.arange(8)) & 1
    off = 1 - on
    pieces = (off - off * np.roll(off, -1, 1) * np.roll(off, -2, 1))[:, ::2].sum(axis=1)
    tee = (on[:, ::2].sum(axis=1) == 3) & (on.sum(axis=1) == 3)  # Without it a T would be a Y.
    removable: NDArray[np.bool_] = (pieces == 1) & (on.sum(axis=1) > 1) & ~tee
    return removable


_REMOVABLE = _removable()


def branches(ridge: Plane, level: int) -> tuple[Points, Ints]:
    """The points along the crest of all that is above `level`, and where each branch starts.

    Branches that meet share their end point exactly. A last start closes the last branch.
    """
    state = np.zeros((ridge.shape[0] + 2, ridge.shape[1] + 2), np.uint8)
    np.greater(ridge, level, out=state[1:-1, 1:-1].view(bool))
    pixels = np.flatnonzero(state)
    flat, width = state.ravel(), state.shape[1]
    flat[pixels] = _ON
    steps = _ROWS * width + _COLUMNS
    rows, columns = np.divmod(pixels, width)
    # Taken row by row, a level crest of two pixels' width would be eaten up from its end.
    order = 4 * ridge[rows - 1, columns - 1].astype(np.uint16) + 2 * (columns % 2) + rows % 2
    _thin(flat, pixels[np.argsort(order.astype(np.uint16), kind="stable")], steps)
    walked, starts = _walk(flat, pixels[flat[pixels] > 0], steps)
    rows, columns = walked // width - 1, walked % width - 1
    total, moment = ridge[rows, columns].astype(float) ** 2, np.zeros(len(rows), complex)
    for down, right in zip(_ROWS, _COLUMNS, strict=True):
        at = (rows + down).clip(0, len(ridge) - 1), (columns + right).clip(0, width - 3)
        weight = ridge[at].astype(float) ** 2
        total, moment = total + weight, moment + weight * complex(right, down)
    return columns + 1j * rows + moment / total, starts


@compiled(nogil=True)
def _thin(state: Plane, pixels: Ints, steps: Ints) -> None:
    """Take pixels away in the order given, the lowest first, so that the crest stays."""
    changed = True
    while changed:
        changed = False
        for pixel in pixels:
            if state[pixel]:
                code = 0
                for bit in range(8):
                    if state[pixel + steps[bit]]:
                        code |= 1 << bit
                if _REMOVABLE[code]:
                    state[pixel] = 0
                    changed = True


@compiled(inner=True)
def _linked(state: Plane, pixel: int, steps: Ints, direction: int) -> bool:
    """A diagonal neighbour counts only if no straight one leads to it."""
    if not state[pixel + steps[direction]]:
        return False
    return direction % 2 == 0 or not (
        state[pixel + steps[direction - 1]] or state[pixel + steps[direction - 7]]
    )


@compiled(inner=True)
def _degree(state: Plane, pixel: int, steps: Ints) -> int:
    count = 0
    for direction in range(8):
        count += _linked(state, pixel, steps, direction)
    return count


@compiled(nogil=True)
def _walk(state: Plane, pixels: Ints, steps: Ints) -> tuple[Ints, Ints]:
    """Follow every branch from a junction or an end, and then what is left, which is loops."""
    walked, starts = [0][:0], [0]
    for loops in range(2):
        for first in pixels:
            if state[first] != _ON or (not loops and _degree(state, first, steps) == 2):
                continue
            for direction in range(8):
                if (
                    not _linked(state, first, steps, direction)
                    or state[first + steps[direction]] != _ON
                ):
                    continue
                before, here = first, first + steps[direction]
                walked.append(first)
                while here != first and _degree(state, here, steps) == 2:
                    walked.append(here)
                    state[here] = _SEEN
                    for turn in range(8):
                        if here + steps[turn] != before and _linked(state, here, steps, turn):
                            before, here = here, here + steps[turn]
                            break
                walked.append(here)
                starts.append(len(walked))
            state[first] = _SEEN
    return np.array(walked), np.array(starts)
