"""The page's points round a pose, in the template's frame, and the nearest of them to a point."""

import numpy as np
from numpy.typing import NDArray

from zeroc.compiled import compiled
from zeroc.packs.drawing.geometry import Ints, Reals
from zeroc.packs.drawing.reading.page import CELL, Cells

Table = NDArray[np.float32]
"""(5, points): x, y, the two parts of the direction, and a handicap. Columns come in eights."""

KINK = 0.12
"""Crossing at a right angle is as bad as lying this far apart."""


@compiled(inner=True, fastmath=True)
def gather(
    cells: Cells,
    hull: Reals,
    reach: float,
    factor: complex,
    centre: complex,
    stride: int,
    near: Ints,
) -> tuple[int, int]:
    """Fill `near` with every few points round a pose. It gives their number and the stride."""
    order, starts, columns, points, ranks = cells
    radius, rows = abs(factor) * (reach + 0.2), (len(starts) - 1) // columns
    left = max(0, int((centre.real - radius) / CELL))
    right = min(columns, int((centre.real + radius) / CELL) + 1)
    top = max(0, int((centre.imag - radius) / CELL))
    bottom = min(rows, int((centre.imag + radius) / CELL) + 1)
    inverse, count = 1 / factor, 0
    across, down = max(hull[0], hull[8]) + 0.4, max(hull[4], hull[12]) + 0.4
    while left < right:
        count = 0
        for row in range(top, bottom):
            for slot in range(starts[row * columns + left], starts[row * columns + right]):
                if np.uint32(ranks[slot]) % np.uint32(stride) == 0:
                    at = (points[slot] - centre) * inverse
                    inside = abs(at.real) < across and abs(at.imag) < down
                    if inside and at.real**2 + at.imag**2 < (reach + 0.2) ** 2:
                        near[min(count, len(near) - 1)] = order[slot]
                        count += 1
        if count <= len(near) or stride > abs(factor) / 6:
            break
        stride = max(stride + 1, stride * count // len(near) + 1)
    return min(count, len(near)), stride


@compiled(nogil=True, fastmath=True, inline="always")
def enter(table: Table, column: int, at: complex, tangent: complex, handicap: float) -> None:
    table[0, column], table[1, column], table[4, column] = at.real, at.imag, handicap
    table[2, column], table[3, column] = tangent.real, tangent.imag


@compiled(inner=True, fastmath=True)
def nearest(table: Table, count: int, at: complex, tangent: complex) -> int:
    """The column that is nearest in place and direction.

    A cost's bits and its column share one integer, so the loop is a minimum that runs on vectors.
    """
    x, y = np.float32(at.real), np.float32(at.imag)
    u, v = np.float32(tangent.real * KINK), np.float32(tangent.imag * KINK)
    best = np.int32(2**31 - 1)
    for column in range(np.uint64((count + 7) // 8 * 8)):
        dx, dy = table[0, column] - x, table[1, column] - y
        kink = table[2, column] * v - table[3, column] * u
        cost = np.float32(dx * dx + dy * dy + kink * kink + table[4, column])
        best = min(best, np.int32(cost.view(np.int32) & -4096 | np.int32(column)))
    return int(best & 4095)
