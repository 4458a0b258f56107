"""What is measured about each candidate. The judge learns what the measures are worth."""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from zeroc.packs.drawing.geometry import Plane, Points, Reals
from zeroc.packs.drawing.reading.page import Page
from zeroc.packs.drawing.reading.strokes import Strokes
from zeroc.packs.drawing.search.candidates import Candidates
from zeroc.packs.drawing.search.fitting import Settled
from zeroc.packs.drawing.search.poses import Poses
from zeroc.packs.drawing.search.template import COMPASS, OFFSETS, Samples, Template

Floats = NDArray[np.float32]

POINT, PART, STRAY, SETTING, LIKENESS, BENDING, STYLE = 28, 10, 15, 11, 6, 7, 8
"""The numbers of measures."""
GAP, KINK, BEND, PALE, LESS, MORE, FILL, WEIGHT = 0, 2, 6, 11, 16, 12, 20, 25
"""Columns of a point. `MORE` and `LESS` start four each: width, and ink at three distances."""
FAULTS = 22
"""A point's first measures are 0 in a flawless copy. The others say what kind of point it is."""
_STRAYS = 32


class Evidence(NamedTuple):
    points: Floats
    """(candidates, points, POINT): how the page looks at each point of the template."""
    members: Floats
    """(parts, points): 1 where a point belongs to a part."""
    parts: Floats
    """(parts, 1 + PART): the number of its points, and what each part is like."""
    strays: Floats
    """(candidates, strays, 1 + STRAY): the length and nature of ink that the template leaves."""
    setting: Floats
    """(candidates, SETTING): how rich and regular the template is, and how the page is drawn."""
    likeness: Floats
    """(candidates, LIKENESS): the ink as a whole, beside the example's."""
    bending: Floats
    """(candidates, BENDING)"""
    style: Floats
    """(candidates, STYLE): size, direction and proportions, which copies on one page share."""


def gather_evidence(page: Page, template: Template, candidates: Candidates) -> Evidence:
    poses, settled, samples = candidates.poses, candidates.settled, template.samples
    count, size, amounts = len(poses.factors), np.abs(poses.factors), settled.amounts
    members = (samples.part == np.arange(len(template.names))[:, None]) * 1.0
    counts = members.sum(axis=1)
    gaps = np.abs(samples.points[:, None] - samples.points) + 9.0 * (members.T @ members > 0)
    own = np.column_stack(
        [
            template.widths[samples.part],
            template.filled[samples.part],
            template.weights[samples.part],
            np.minimum(gaps.min(axis=1), 0.3) * 5,
            ((samples.points[:, None] * COMPASS.conj()).real - samples.hull).max(axis=1) * 5,
        ]
    )
    affine = samples.points + amounts[:, :6] @ template.supple.moves[:, :6].T
    points = np.zeros((count, len(samples.points), POINT), np.float32)
    strays = np.zeros((count, _STRAYS, 1 + STRAY), np.float32)
    likeness = np.zeros((count, LIKENESS), np.float32)
    _of_points(
        page.strokes,
        page.ink,
        samples,
        own,
        template.profile,
        poses,
        settled,
        affine,
        points,
        likeness,
    )
    _of_strays(page.strokes, samples, own, poses, settled, strays)
    whole = samples.shares.sum()
    parts = [
        counts,
        np.minimum(template.lengths, 3),
        np.log(template.lengths + 0.02) / 2,
        members @ samples.shares / whole,
        template.weights,
        template.filled,
        template.lettered,
        np.abs(members @ samples.ways**2) / counts,
        members @ np.abs(samples.points) / counts * 2,
        members @ np.abs(samples.free) / 2,
        template.attached,
    ]
    scale = np.log(size / page.zoom / abs(template.unit))
    setting = np.broadcast_arrays(
        np.log(size / 40),
        np.log(abs(template.unit) / 40),
        np.log(template.pen * 15),
        np.log(page.pen / size * 15),
        np.log(whole / 3),
        np.log(len(template.names) / 5),
        np.abs((samples.shares * samples.ways**4).sum()) / whole,
        min((samples.hull[:8] + samples.hull[8:]).min(), 1),
        template.regularity,
        any(mirrored for _, mirrored in template.mirrors_and_turns),
        page.regularity * 2 - 1,
    )
    upright = np.exp(4j * np.angle(poses.factors))
    bending = [
        np.abs(amounts[:, 4]) * 6,
        np.abs(amounts[:, 5]) * 10,
        np.linalg.norm(amounts[:, 6:16], axis=1) * 10,
        np.linalg.norm(amounts[:, 16:], axis=1) * 20,
        np.abs(settled.shifts).max(axis=1) * 20,
        np.abs(settled.shifts).mean(axis=1) * 40,
        (upright * np.conj(page.axis)).real,
    ]
    style = [scale, upright.real, upright.imag, amounts[:, 4], *amounts[:, [7, 9, 12, 14]].T]
    tables = (np.column_stack(one).astype(np.float32) for one in (setting, bending, style))
    likeness[:, 4], likeness[:, 5] = candidates.stiff_misfit * 3, settled.misfit * 3
    return Evidence(
        points,
        members.astype(np.float32),
        np.column_stack(parts).astype(np.float32),
        strays,
        next(tables),
        likeness,
        *tables,
    )


@njit(cache=True, nogil=True, fastmath=True)
def _ink_at(ink: Plane, at: complex) -> float:
    """Between pixels, by linear interpolation. -1 beyond the page."""
    if not (0 <= at.real < ink.shape[1] - 1 and 0 <= at.imag < ink.shape[0] - 1):
        return -1.0
    row, column = int(at.imag), int(at.real)
    down, right = at.imag - row, at.real - column
    above = ink[row, column] * (1 - right) + ink[row, column + 1] * right
    below = ink[row + 1, column] * (1 - right) + ink[row + 1, column + 1] * right
    return float(above * (1 - down) + below * down) / 255


@njit(cache=True, nogil=True, fastmath=True, inline="always")
def _flipped(point: complex, mirrored: bool) -> complex:
    return point.conjugate() if mirrored else point


@njit(cache=True, nogil=True, fastmath=True, inline="always")
def _tally(sums: Reals, weight: float, a: float, b: float) -> None:
    """The sums from which a correlation follows."""
    for index, value in enumerate((1.0, a, b, a * a, b * b, a * b)):
        sums[index] += weight * value


@njit(cache=True, nogil=True, fastmath=True)
def _of_points(
    strokes: Strokes,
    ink: Plane,
    samples: Samples,
    own: Reals,
    profile: Reals,
    poses: Poses,
    settled: Settled,
    affine: Points,
    out: Floats,
    likeness: Floats,
) -> None:
    beside = np.zeros(len(OFFSETS))
    for pose in range(len(out)):
        factor, centre, mirrored = poses.factors[pose], poses.centres[pose], poses.mirrored[pose]
        size, inverse = abs(factor), 1 / factor
        sums, heavier, matched = np.zeros((2, 6)), 0.0, 1e-3
        for index in range(len(samples.points)):
            here, way, row = settled.points[pose, index], samples.ways[index], out[pose, index]
            column, share = settled.partners[pose, index], samples.shares[index]
            point = max(0, settled.near[pose, column])
            piece = strokes.piece[point]
            theirs = _flipped((strokes.points[point] - centre) * inverse, mirrored)
            local = (theirs - here) * way.conjugate()
            gap = np.hypot(local.imag, max(0.0, abs(local.real) - settled.spacing[pose] / 2))
            kink = (_flipped(strokes.ways[point] * inverse * size, mirrored) * way.conjugate()).imag
            for step in range(len(OFFSETS)):
                beside[step] = _ink_at(
                    ink, _flipped(here + 1j * way * OFFSETS[step], mirrored) * factor + centre
                )
                if beside[step] >= 0:
                    a, b = beside[step], profile[index, step]
                    _tally(sums[0], share, a, b)
                stiff = samples.points[index] + 1j * way * OFFSETS[step]
                a, b = (
                    _ink_at(ink, _flipped(stiff, mirrored) * factor + centre),
                    profile[index, step],
                )
                if a >= 0:
                    _tally(sums[1], share, a, b)
            row[GAP] = min(gap * 15, 3)
            row[1] = np.log1p(gap * size) / 2
            row[KINK] = abs(kink)
            filled, outline = own[index, 1], strokes.outline[piece] >= 0
            row[3], row[10] = strokes.text[piece], 1 - strokes.strength[point]
            row[FILL], row[FILL + 1] = outline and not filled, filled and not outline
            if not outline and not filled and gap < 0.05:
                row[MORE] = np.log(strokes.width[piece] / size / own[index, 0])
                heavier, matched = heavier + row[MORE] * share, matched + share
            row[PALE], row[22], row[23] = 1 - max(beside[0], 0), filled, beside[0] < 0
            for ring in range(1, 4):
                first = max(beside[2 * ring - 1], 0) - profile[index, 2 * ring - 1]
                second = max(beside[2 * ring], 0) - profile[index, 2 * ring]
                row[MORE + ring] = (first + second) / 2
                row[4] += (abs(first) + abs(second)) / 4
            row[5] = min(abs(((theirs - samples.points[index]) * way.conjugate()).imag) * 15, 3)
            row[BEND] = abs(here - affine[pose, index]) * 20
            rival = samples.points[settled.claims[pose, column]]  # Two strokes take the same ink.
            row[7] = min(abs(((rival - samples.points[index]) * way.conjugate()).imag) * 10, 2)
            if samples.free[index]:
                past = here + way * samples.free[index] * (0.07 + own[index, 0] / 2 + 1 / size)
                row[24], row[8] = 1, settled.end_gaps[pose, index] * 8
                row[9] = max(0.0, _ink_at(ink, _flipped(past, mirrored) * factor + centre))
            row[WEIGHT:] = own[index, 2:]
        for row in out[pose]:
            row[MORE] = min(max(row[MORE] - heavier / matched, -1.5), 1.5) if row[MORE] else 0
            for ring in range(4):
                more = row[MORE + ring]
                row[MORE + ring], row[LESS + ring] = max(more, 0), max(-more, 0)
        for kind in range(2):
            _, a, b, aa, bb, ab = sums[kind] / max(sums[kind, 0], 1e-6)
            likeness[pose, kind] = 2 - 2 * (ab - a * b) / np.sqrt(
                (aa - a * a) * (bb - b * b) + 1e-4
            )
        likeness[pose, 2], likeness[pose, 3] = heavier / matched, min(abs(heavier / matched) * 3, 1)


@njit(cache=True, nogil=True, fastmath=True)
def _of_strays(
    strokes: Strokes, samples: Samples, own: Reals, poses: Poses, settled: Settled, out: Floats
) -> None:
    """Where there are more stray points than rows, each row stands for several."""
    step = samples.shares.sum() / len(samples.points) / 2
    for pose in range(len(out)):
        factor, centre, mirrored = poses.factors[pose], poses.centres[pose], poses.mirrored[pose]
        near, size = settled.near[pose][settled.near[pose] >= 0], abs(factor)
        places, gaps, outside = (
            np.zeros(len(near), np.complex128),
            np.zeros(len(near)),
            np.zeros(len(near)),
        )
        for column in range(len(near)):
            at = places[column] = _flipped(
                (strokes.points[near[column]] - centre) / factor, mirrored
            )
            index = settled.claims[pose, column]
            local = (at - settled.points[pose, index]) * samples.ways[index].conjugate()
            slack = 0.0 if local.real * samples.free[index] > 0 else step
            gaps[column] = np.hypot(local.imag, max(0.0, abs(local.real) - slack))
            outside[column] = -1
            for side in range(len(COMPASS)):
                outside[column] = max(
                    outside[column], (at * COMPASS[side].conjugate()).real - samples.hull[side]
                )
        explained = gaps < 0.025 + 0.5 / size
        loose, pieces = np.flatnonzero(~explained & (outside < 0.3)), strokes.piece[near]
        rows = min(len(loose), out.shape[1])
        for number in range(rows):
            column, row = loose[(2 * number + 1) * len(loose) // (2 * rows)], out[pose, number]
            point, piece, index = near[column], pieces[column], settled.claims[pose, column]
            way = _flipped(strokes.ways[point] / factor * size, mirrored)
            first, last = strokes.starts[piece], strokes.starts[piece + 1] - 1
            tips = abs(strokes.points[first] - centre), abs(strokes.points[last] - centre)
            shared = 0
            for other in range(len(near)):
                shared += explained[other] and pieces[other] == piece
            row[0] = settled.spacing[pose] * len(loose) / rows
            row[1], row[2] = min(gaps[column] * 8, 3), np.log1p(gaps[column] * size) / 2
            row[3] = outside[column] * 6
            row[4], row[5], row[6] = (
                strokes.text[piece],
                strokes.strength[point],
                strokes.outline[piece] >= 0,
            )
            row[7] = abs(samples.free[index])
            row[8] = own[index, 2]
            row[9] = abs((way * samples.ways[index].conjugate()).imag)
            row[10] = abs((way * places[column].conjugate()).real) / (abs(places[column]) + 1e-3)
            row[11] = np.log((last - first + 1) / size) / 2
            row[12] = min(max(tips) / size, 2)
            row[13] = min(shared * settled.spacing[pose] * 5, 2)
            row[14] = (
                np.log(strokes.width[piece] / size / own[index, 0])
                / 2
                * (1 - row[6])
                * (1 - own[index, 1])
            )
            row[15] = strokes.free[first] or strokes.free[last]
            if row[6] and outside[column] > 0 and row[12] > 0.8:
                row[0] = 0  # A large fill beside the symbol, such as a wall, is no part of it.
