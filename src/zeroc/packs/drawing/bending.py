"""A template settled onto the ink near each of its poses, and what is then seen of every point."""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from zeroc.packs.drawing.geometry import Ints, Points, Reals
from zeroc.packs.drawing.page import CELL, Cells
from zeroc.packs.drawing.poses import Poses
from zeroc.packs.drawing.strokes import Strokes
from zeroc.packs.drawing.template import COMPASS, Freedom, Samples

NEAR = 320
"""The most points of the page that one pose is compared with."""
_KINK = 0.12
"""Crossing at a right angle is as bad as lying this far apart."""
_FAR = 0.25


class Settled(NamedTuple):
    """One row per pose. Points are in the template's frame."""

    amounts: Reals
    """(poses, ways): how far it moved in each way that it may."""
    shifts: Points
    """(poses, parts)"""
    points: Points
    """(poses, points): where they came to lie."""
    misfit: Reals
    """A rough cost: the share of the template without ink, and of ink without template."""
    near: Ints
    """(poses, NEAR): the page's points around it, and then -1."""
    spacing: Reals
    """The length that each of those stands for."""
    partners: Ints
    """(poses, points): the nearest of `near` in place and direction, as a column."""
    claims: Ints
    """(poses, NEAR): the nearest of the template's points."""
    end_gaps: Reals
    """(poses, points): from a free end to the nearest on the page."""


@njit(cache=True, nogil=True, fastmath=True)
def _gather(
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
    left, right = (
        max(0, int((centre.real - radius) / CELL)),
        min(columns, int((centre.real + radius) / CELL) + 1),
    )
    top, bottom = (
        max(0, int((centre.imag - radius) / CELL)),
        min(rows, int((centre.imag + radius) / CELL) + 1),
    )
    inverse, count = 1 / factor, 0
    across, down = max(hull[0], hull[8]) + 0.4, max(hull[4], hull[12]) + 0.4
    while left < right:
        count = 0
        for row in range(top, bottom):
            for slot in range(starts[row * columns + left], starts[row * columns + right]):
                if np.uint32(ranks[slot]) % np.uint32(stride) == 0:
                    at = (points[slot] - centre) * inverse
                    if (
                        abs(at.real) < across
                        and abs(at.imag) < down
                        and at.real**2 + at.imag**2 < (reach + 0.2) ** 2
                    ):
                        near[min(count, len(near) - 1)] = order[slot]
                        count += 1
        if count <= len(near) or stride > abs(factor) / 6:
            break
        stride = max(stride + 1, stride * count // len(near) + 1)
    return min(count, len(near)), stride


@njit(cache=True, nogil=True, fastmath=True)
def _nearest(table: NDArray[np.float32], count: int, at: complex, way: complex) -> int:
    """The column of x, y, way and handicap that is nearest. The cost's bits and the column share one integer, so
    that the loop is a plain minimum, which runs on vectors of eight."""
    x, y = np.float32(at.real), np.float32(at.imag)
    u, v = np.float32(way.real * _KINK), np.float32(way.imag * _KINK)
    best = np.int32(2**31 - 1)
    for column in range(np.uint64((count + 7) // 8 * 8)):
        dx, dy = table[0, column] - x, table[1, column] - y
        kink = table[2, column] * v - table[3, column] * u
        cost = np.float32(dx * dx + dy * dy + kink * kink + table[4, column])
        best = min(best, np.int32(cost.view(np.int32) & -4096 | np.int32(column)))
    return int(best & 4095)


@njit(cache=True, nogil=True, fastmath=True)
def _solve(matrix: Reals, target: Reals) -> None:
    """Cholesky's method in place, on the lower triangle."""
    size = len(target)
    for row in range(size):
        for column in range(row + 1):
            value = matrix[row, column]
            for inner in range(column):
                value -= matrix[row, inner] * matrix[column, inner]
            matrix[row, column] = (
                np.sqrt(max(value, 1e-9)) if row == column else value / matrix[column, column]
            )
        for inner in range(row):
            target[row] -= matrix[row, inner] * target[inner]
        target[row] /= matrix[row, row]
    for row in range(size - 1, -1, -1):
        for inner in range(row + 1, size):
            target[row] -= matrix[inner, row] * target[inner]
        target[row] /= matrix[row, row]


@njit(cache=True, nogil=True, fastmath=True)
def settle(
    strokes: Strokes,
    cells: Cells,
    samples: Samples,
    freedom: Freedom,
    poses: Poses,
    reaches: Reals,
    grain: int,
) -> Settled:
    """Iterated closest points. In each round, ink within that round's reach pulls the points
    across their strokes, and the ends of the page's strokes pull free ends along. The page
    is sampled at about `grain` points to the template's unit."""
    total, count, ways = len(poses.factors), len(samples.points), len(freedom.stiffness)
    parts, whole = samples.part[-1] + 1, samples.shares.sum()
    out = Settled(
        np.zeros((total, ways)),
        np.zeros((total, parts), np.complex128),
        np.zeros((total, count), np.complex128),
        np.full(total, 9.0),
        np.full((total, NEAR), -1),
        np.zeros(total),
        np.zeros((total, count), np.int64),
        np.zeros((total, NEAR), np.int64),
        np.full((total, count), _FAR),
    )
    theirs, mine = np.zeros((5, NEAR), np.float32), np.full((5, count + 8), 9, np.float32)
    matrix, target, row = np.zeros((ways, ways)), np.zeros(ways), np.zeros(ways)
    normals, wanted, pulls = (
        np.zeros(2 * count, np.complex128),
        np.zeros(2 * count),
        np.zeros(2 * count),
    )
    ends, sums = np.zeros(NEAR, np.int64), np.zeros((parts, 5))
    reach = np.abs(samples.points).max()
    for pose in range(total):
        factor, centre, mirrored = poses.factors[pose], poses.centres[pose], poses.mirrored[pose]
        near, points, amounts, shifts = (
            out.near[pose],
            out.points[pose],
            out.amounts[pose],
            out.shifts[pose],
        )
        stride = max(1, int(abs(factor) / grain))
        found, stride = _gather(
            cells, samples.hull, reach, factor, centre, stride, near[: 10 * grain]
        )
        near[found:] = -1
        if found < 3:
            continue
        pixel, flip, loose = 1 / abs(factor), -1 if mirrored else 1, 0
        spacing = out.spacing[pose] = 1.1 * stride * pixel
        inverse = 1 / factor
        for column in range(found):
            at = (strokes.points[near[column]] - centre) * inverse
            way = strokes.ways[near[column]] * inverse / pixel
            theirs[0, column], theirs[1, column] = at.real, at.imag * flip
            theirs[2, column], theirs[3, column] = way.real, way.imag * flip
            theirs[4, column] = 0.0012 * strokes.text[strokes.piece[near[column]]]
            ends[loose] = column
            loose += strokes.free[near[column]]
        for column in range(found, min(found + 8, NEAR)):
            theirs[4, column] = 9
        for index in range(count):
            points[index] = samples.points[index]
        missing = 0.0
        for step in range(len(reaches) + 1):
            limit = (reaches[min(step, len(reaches) - 1)] ** 2 + pixel**2) ** 0.5
            missing = 0.0
            for index in range(count):
                here, way = points[index], samples.ways[index]
                column = out.partners[pose, index] = _nearest(theirs, found, here, way)
                offset = complex(theirs[0, column], theirs[1, column]) - here
                kink = (complex(theirs[2, column], theirs[3, column]) * way.conjugate()).imag
                local = offset * way.conjugate()
                past = max(0.0, abs(local.real) - spacing / 2)
                cost = local.imag**2 + past**2 + (_KINK * kink) ** 2 / 3 + theirs[4, column] / 2
                closeness = limit**2 / (limit**2 + cost)
                missing += samples.shares[index] * (1 - closeness)
                normals[2 * index], normals[2 * index + 1] = 1j * way, way
                wanted[2 * index], wanted[2 * index + 1] = local.imag, local.real
                pulls[2 * index] = samples.shares[index] * closeness**2
                pulls[2 * index + 1] = pulls[2 * index] if past else 0
                if samples.free[index]:
                    gap = _FAR
                    for end in ends[:loose]:
                        local = (complex(theirs[0, end], theirs[1, end]) - here) * way.conjugate()
                        distance = np.sqrt(local.real**2 + 4 * local.imag**2)
                        if distance < gap:
                            gap, wanted[2 * index + 1] = distance, local.real
                            pulls[2 * index + 1] = 0.15 / (1 + (gap / 2 / limit) ** 2) ** 2
                    out.end_gaps[pose, index] = gap
            if step == len(reaches):
                break
            matrix[:], target[:] = 0, 0
            for one in range(ways):
                matrix[one, one] = freedom.stiffness[one]
            for pull in range(2 * count):
                if pulls[pull] > 1e-4:
                    index, normal = pull // 2, normals[pull].conjugate()
                    wanted[pull] += ((points[index] - samples.points[index]) * normal).real
                    rest = wanted[pull] - (shifts[samples.part[index]] * normal).real
                    for one in range(ways):
                        row[one] = (freedom.moves[index, one] * normal).real
                    for one in range(ways):
                        value = pulls[pull] * row[one]
                        target[one] += value * rest
                        for other in range(one + 1):
                            matrix[one, other] += value * row[other]
            _solve(matrix, target)
            for index in range(count):
                points[index] = samples.points[index]
                for one in range(ways):
                    amounts[one] = target[one]
                    points[index] += freedom.moves[index, one] * target[one]
            if freedom.part_stiffness and step:
                sums[:] = 0
                for pull in range(2 * count):
                    if pulls[pull] > 1e-4:
                        index, normal, own = pull // 2, normals[pull], sums[samples.part[pull // 2]]
                        rest = (
                            wanted[pull]
                            - ((points[index] - samples.points[index]) * normal.conjugate()).real
                        )
                        own[0] += pulls[pull] * normal.real**2
                        own[1] += pulls[pull] * normal.real * normal.imag
                        own[2] += pulls[pull] * normal.imag**2
                        own[3] += pulls[pull] * normal.real * rest
                        own[4] += pulls[pull] * normal.imag * rest
                for part in range(parts):
                    xx, xy, yy = (
                        sums[part, 0] + freedom.part_stiffness,
                        sums[part, 1],
                        sums[part, 2] + freedom.part_stiffness,
                    )
                    x, y = sums[part, 3], sums[part, 4]
                    shifts[part] = complex(yy * x - xy * y, xx * y - xy * x) / (xx * yy - xy**2)
                for index in range(count):
                    points[index] += shifts[samples.part[index]]
        for index in range(count):
            mine[0, index], mine[1, index] = points[index].real, points[index].imag
            mine[2, index], mine[3, index] = samples.ways[index].real, samples.ways[index].imag
            mine[4, index] = 0
        extra = 0.0
        for column in range(found):
            at, way = (
                complex(theirs[0, column], theirs[1, column]),
                complex(theirs[2, column], theirs[3, column]),
            )
            index = out.claims[pose, column] = _nearest(mine, count, at, way)
            offset = at - points[index]
            if offset.real**2 + offset.imag**2 > 0.0025 + pixel**2 + (whole / count / 2) ** 2:
                beyond = -1.0
                for side in range(0, 16, 2):
                    beyond = max(beyond, (at * COMPASS[side].conjugate()).real - samples.hull[side])
                drawn = 1 - strokes.text[strokes.piece[near[column]]]
                extra += spacing * drawn * (1.0 if beyond < 0.03 else 0.25)
        out.misfit[pose] = missing / whole + 0.3 * extra / (whole + extra)
    return out
