"""A template fitted to the ink near each of its poses, by iterated closest points."""

from typing import NamedTuple

import numpy as np

from zeroc.compiled import compiled
from zeroc.packs.drawing.geometry import Ints, Points, Reals
from zeroc.packs.drawing.reading.page import Cells
from zeroc.packs.drawing.reading.strokes import Strokes
from zeroc.packs.drawing.search.nearby import KINK, Table, enter, gather, nearest
from zeroc.packs.drawing.search.poses import Poses
from zeroc.packs.drawing.search.template import COMPASS, Deformation, Samples

NEAR = 320
"""The most points of the page that one pose is compared with."""
_LETTER = 0.0012
"""The handicap of a point of text, as a squared distance."""
_PIXEL_STEP = 1.1
"""The mean distance between neighbouring pixels of a stroke, over all directions."""
_FAR = 0.25
"""The gap of a free end that no end of the page is near."""
_END_PULL = 0.15
"""The weight of a free end. It must hold its own against a whole stroke's pull."""
_EXTRA = 0.3
"""What unexplained ink counts beside missing ink. It is less, since clutter is common."""


class Fitted(NamedTuple):
    """One row per pose. Points are in the template's frame."""

    amplitudes: Reals
    """(poses, modes): how far it moved in each mode."""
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


class _Pulls(NamedTuple):
    """Two for each point: across its stroke, and along it."""

    directions: Points
    wanted: Reals
    """How far the point should lie in that direction from its place in the template."""
    weights: Reals


def fit_closest_points(
    strokes: Strokes,
    cells: Cells,
    samples: Samples,
    deformation: Deformation,
    poses: Poses,
    reaches: Reals,
    grain: int,
) -> Fitted:
    """Point-to-line ICP (Chen and Medioni, 1992), with one round for each of the `reaches`.

    The page is sampled at about `grain` points to the template's unit.
    """
    total, count = len(poses.factors), len(samples.points)
    out = Fitted(
        np.zeros((total, len(deformation.stiffness))),
        np.zeros((total, samples.part[-1] + 1), np.complex128),
        np.zeros((total, count), np.complex128),
        np.full(total, 9.0),
        np.full((total, NEAR), -1),
        np.zeros(total),
        np.zeros((total, count), np.int64),
        np.zeros((total, NEAR), np.int64),
        np.full((total, count), _FAR),
    )
    directions = np.column_stack([1j * samples.tangents, samples.tangents]).ravel()
    pulls = _Pulls(directions, np.zeros(2 * count), np.zeros(2 * count))
    reach, whole = np.abs(samples.points).max(), samples.shares.sum()
    _fit(strokes, cells, samples, deformation, poses, reaches, grain, reach, whole, pulls, out)
    return out


@compiled(nogil=True, fastmath=True)
def _fit(
    strokes: Strokes,
    cells: Cells,
    samples: Samples,
    deformation: Deformation,
    poses: Poses,
    reaches: Reals,
    grain: int,
    reach: float,
    whole: float,
    pulls: _Pulls,
    out: Fitted,
) -> None:
    """The template's points lie within `reach`, and their shares add up to `whole`."""
    theirs, ends = np.zeros((5, NEAR), np.float32), np.zeros(NEAR, np.complex128)
    for pose in range(len(poses.factors)):
        factor, centre, near = poses.factors[pose], poses.centres[pose], out.near[pose]
        stride = max(1, int(abs(factor) / grain))
        grown = 1 + abs(poses.stretches[pose])
        found, stride = gather(
            cells, samples.hull, reach * grown, factor, centre, stride, near[: 10 * grain]
        )
        near[found:], theirs[4, found : found + 8] = -1, 9
        if found < 3:
            continue
        pixel, inverse, loose = 1 / abs(factor), 1 / factor, 0
        spacing = out.spacing[pose] = _PIXEL_STEP * stride * pixel
        for column in range(found):
            at = (strokes.points[near[column]] - centre) * inverse
            tangent = strokes.tangents[near[column]] * inverse / pixel
            if poses.mirrored[pose]:
                at, tangent = at.conjugate(), tangent.conjugate()
            enter(theirs, column, at, tangent, _LETTER * strokes.text[strokes.piece[near[column]]])
            ends[loose] = at
            loose += strokes.free[near[column]]
        points, partners, gaps = out.points[pose], out.partners[pose], out.end_gaps[pose]
        for index, point in enumerate(samples.points):
            points[index] = point + poses.stretches[pose] * point.conjugate()
        missing = 0.0
        for step in range(len(reaches) + 1):
            limit = np.hypot(reaches[min(step, len(reaches) - 1)], pixel)
            missing = _pull(samples, points, theirs, found, spacing, limit, partners, pulls)
            _pull_ends(samples, points, ends[:loose], limit, gaps, pulls)
            if step < len(reaches):
                _move(samples, deformation, pulls, out.shifts[pose], out.amplitudes[pose], points)
            if 0 < step < len(reaches) and deformation.part_stiffness:
                _shift_parts(samples, deformation.part_stiffness, pulls, out.shifts[pose], points)
        extra = spacing * _claim(samples, whole, points, theirs, pixel, out.claims[pose, :found])
        out.misfit[pose] = missing / whole + _EXTRA * extra / (whole + extra)


@compiled(inner=True, fastmath=True)
def _pull(
    samples: Samples,
    points: Points,
    theirs: Table,
    found: int,
    spacing: float,
    limit: float,
    partners: Ints,
    pulls: _Pulls,
) -> float:
    """Ink pulls each point, but hardly from beyond the `limit`. It gives the length without ink."""
    missing = 0.0
    for index in range(len(points)):
        back = samples.tangents[index].conjugate()
        column = partners[index] = nearest(theirs, found, points[index], samples.tangents[index])
        at = complex(theirs[0, column], theirs[1, column])
        kink = KINK * (complex(theirs[2, column], theirs[3, column]) * back).imag
        local, wanted = (at - points[index]) * back, (at - samples.points[index]) * back
        past = max(0.0, abs(local.real) - spacing / 2)
        cost = local.imag**2 + past**2 + kink**2 / 3 + theirs[4, column] / 2
        closeness = limit**2 / (limit**2 + cost)
        missing += samples.shares[index] * (1 - closeness)
        pulls.wanted[2 * index], pulls.wanted[2 * index + 1] = wanted.imag, wanted.real
        pulls.weights[2 * index] = samples.shares[index] * closeness**2
        pulls.weights[2 * index + 1] = pulls.weights[2 * index] if past else 0
    return missing


@compiled(inner=True, fastmath=True)
def _pull_ends(
    samples: Samples, points: Points, ends: Points, limit: float, gaps: Reals, pulls: _Pulls
) -> None:
    """The ends of the page's strokes pull free ends along. Else a plus could be of any size."""
    for index in range(len(points)):
        if samples.free[index]:
            gaps[index], back = _FAR, samples.tangents[index].conjugate()
            for end in ends:
                local = (end - points[index]) * back
                gap = np.sqrt(local.real**2 + 4 * local.imag**2)
                if gap < gaps[index]:
                    gaps[index] = gap
                    pulls.wanted[2 * index + 1] = ((end - samples.points[index]) * back).real
                    pulls.weights[2 * index + 1] = _END_PULL / (1 + (gap / 2 / limit) ** 2) ** 2


@compiled(inner=True, fastmath=True)
def _move(
    samples: Samples,
    deformation: Deformation,
    pulls: _Pulls,
    shifts: Points,
    amplitudes: Reals,
    points: Points,
) -> None:
    """The amplitudes that balance the pulls against the stiffness, and the points they give."""
    modes = len(amplitudes)
    matrix, row = np.zeros((modes, modes)), np.zeros(modes)
    for one in range(modes):
        matrix[one, one], amplitudes[one] = deformation.stiffness[one], 0
    for pull in range(len(pulls.weights)):
        if pulls.weights[pull] > 1e-4:
            back = pulls.directions[pull].conjugate()
            rest = pulls.wanted[pull] - (shifts[samples.part[pull // 2]] * back).real
            for one in range(modes):
                row[one] = (deformation.modes[pull // 2, one] * back).real
            for one in range(modes):
                value = pulls.weights[pull] * row[one]
                amplitudes[one] += value * rest
                for other in range(one + 1):
                    matrix[one, other] += value * row[other]
    _solve(matrix, amplitudes)
    for index in range(len(points)):
        points[index] = samples.points[index]
        for one in range(modes):
            points[index] += deformation.modes[index, one] * amplitudes[one]


@compiled(inner=True, fastmath=True)
def _shift_parts(
    samples: Samples, stiffness: float, pulls: _Pulls, shifts: Points, points: Points
) -> None:
    """Each part follows what is left of its pulls."""
    weights, leanings = np.full(len(shifts), 2 * stiffness), np.zeros_like(shifts)
    shifts[:] = 0
    for pull in range(len(pulls.weights)):
        index, direction, weight = pull // 2, pulls.directions[pull], pulls.weights[pull]
        rest = (
            pulls.wanted[pull]
            - ((points[index] - samples.points[index]) * direction.conjugate()).real
        )
        weights[samples.part[index]] += weight
        leanings[samples.part[index]] += weight * direction**2
        shifts[samples.part[index]] += 2 * weight * rest * direction
    for part in range(len(shifts)):  # Solves weight · s + leaning · conj(s) = sum for s.
        total, leaning = shifts[part], leanings[part]
        shifts[part] = (weights[part] * total - leaning * total.conjugate()) / (
            weights[part] ** 2 - abs(leaning) ** 2
        )
    for index in range(len(points)):
        points[index] += shifts[samples.part[index]]


@compiled(inner=True, fastmath=True)
def _claim(
    samples: Samples, whole: float, points: Points, theirs: Table, pixel: float, claims: Ints
) -> float:
    """Give each of the page's points to the template's nearest, and count those that lie off it.

    Text counts for nothing, and ink outside the symbol for a quarter.
    """
    mine, extra = np.full((5, len(points) + 8), 9, np.float32), 0.0
    for index in range(len(points)):
        enter(mine, index, points[index], samples.tangents[index], 0)
    slack = 0.0025 + pixel**2 + (whole / len(points) / 2) ** 2
    for column in range(len(claims)):
        at = complex(theirs[0, column], theirs[1, column])
        tangent = complex(theirs[2, column], theirs[3, column])
        claims[column] = nearest(mine, len(points), at, tangent)
        offset = at - points[claims[column]]
        if offset.real**2 + offset.imag**2 > slack:
            beyond = -1.0
            for side in range(0, len(COMPASS), 2):
                beyond = max(beyond, (at * COMPASS[side].conjugate()).real - samples.hull[side])
            extra += (1 - theirs[4, column] / _LETTER) * (1.0 if beyond < 0.03 else 0.25)
    return extra


@compiled(inner=True, fastmath=True)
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
