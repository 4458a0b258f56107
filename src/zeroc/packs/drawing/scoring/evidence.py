"""What is measured about each candidate. The judge learns what the measures are worth."""

import numpy as np

from zeroc.compiled import compiled
from zeroc.packs.drawing.geometry import Plane, Points, Reals
from zeroc.packs.drawing.reading.page import Page
from zeroc.packs.drawing.reading.strokes import Strokes
from zeroc.packs.drawing.scoring.columns import (
    LIKENESS,
    OF_LIKENESS,
    OF_POINT,
    OF_SAMPLE,
    OF_STRAY,
    POINT,
    STRAY,
    Evidence,
    Floats,
)
from zeroc.packs.drawing.search.candidates import Candidates
from zeroc.packs.drawing.search.fitting import NEAR, Fitted
from zeroc.packs.drawing.search.poses import Poses
from zeroc.packs.drawing.search.template import (
    AFFINE,
    COMPASS,
    OFFSETS,
    PROPORTIONS,
    SHEAR,
    STRETCH,
    WOBBLE,
    Samples,
    Template,
)

_STRAYS = 32
_EXPLAINED, _AROUND = 0.025, 0.3
"""Ink this near the template is its own. Other ink is stray up to this far outside its hull."""
_SEEN_THROUGH = 0.1
"""What stray ink counts in a transparent layout. With none, any tangle would hold its strokes."""
_STYLE_MODES = [7, 9, 12, 14]
"""The modes that move the inner strokes, to either side of the middle along each axis."""


def gather_evidence(page: Page, template: Template, candidates: Candidates) -> Evidence:
    poses, fitted, samples = candidates.poses, candidates.fitted, template.samples
    count, size, amplitudes = len(poses.factors), np.abs(poses.factors), fitted.amplitudes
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
    affine = samples.points + amplitudes[:, AFFINE] @ template.elastic.modes[:, AFFINE].T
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
        fitted,
        affine,
        points,
        likeness,
    )
    points[..., OF_POINT.weight :] = own[:, OF_SAMPLE.weight :]
    whole = samples.shares.sum()
    _of_strays(page.strokes, samples, own, whole / len(own) / 2, poses, fitted, strays)
    if template.is_written:  # A description leaves out the value or the tag that a symbol holds.
        is_held = (strays[..., OF_STRAY.text] > 0.5) & (strays[..., OF_STRAY.outside] < 0)
        strays[..., OF_STRAY.length] *= ~is_held
    if template.transparent:
        strays[..., OF_STRAY.length] *= _SEEN_THROUGH
    parts = [
        counts,
        np.minimum(template.lengths, 3),
        np.log(template.lengths + 0.02) / 2,
        members @ samples.shares / whole,
        template.weights,
        template.filled,
        template.lettered,
        np.abs(members @ samples.tangents**2) / counts,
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
        np.abs((samples.shares * samples.tangents**4).sum()) / whole,
        min((samples.hull[:8] + samples.hull[8:]).min(), 1),
        template.regularity,
        any(mirrored for _, mirrored in template.mirrors_and_turns),
        page.regularity * 2 - 1,
    )
    upright = np.exp(4j * np.angle(poses.factors))
    bending = [
        np.abs(amplitudes[:, STRETCH]) * 6,
        np.abs(amplitudes[:, SHEAR]) * 10,
        np.linalg.norm(amplitudes[:, PROPORTIONS], axis=1) * 10,
        np.linalg.norm(amplitudes[:, WOBBLE], axis=1) * 20,
        np.abs(fitted.shifts).max(axis=1) * 20,
        np.abs(fitted.shifts).mean(axis=1) * 40,
        (upright * np.conj(page.axis)).real,
    ]
    style = [
        scale,
        upright.real,
        upright.imag,
        amplitudes[:, STRETCH],
        *amplitudes[:, _STYLE_MODES].T,
    ]
    tables = (np.column_stack(one).astype(np.float32) for one in (setting, bending, style))
    likeness[:, OF_LIKENESS.rigid_misfit] = candidates.stiff_misfit * 3
    likeness[:, OF_LIKENESS.misfit] = fitted.misfit * 3
    return Evidence(
        points,
        members.astype(np.float32),
        np.column_stack(parts).astype(np.float32),
        strays,
        next(tables),
        likeness,
        *tables,
    )


@compiled(inner=True, fastmath=True)
def _ink_at(ink: Plane, at: complex) -> float:
    """Between pixels, by linear interpolation. -1 beyond the page."""
    if not (0 <= at.real < ink.shape[1] - 1 and 0 <= at.imag < ink.shape[0] - 1):
        return -1.0
    row, column = int(at.imag), int(at.real)
    down, right = at.imag - row, at.real - column
    above = ink[row, column] * (1 - right) + ink[row, column + 1] * right
    below = ink[row + 1, column] * (1 - right) + ink[row + 1, column + 1] * right
    return float(above * (1 - down) + below * down) / 255


@compiled(nogil=True, fastmath=True, inline="always")
def _flipped(point: complex, mirrored: bool) -> complex:
    return point.conjugate() if mirrored else point


@compiled(nogil=True, fastmath=True, inline="always")
def _tally(sums: Reals, weight: float, a: float, b: float) -> None:
    """The sums from which a correlation follows."""
    for index, value in enumerate((1.0, a, b, a * a, b * b, a * b)):
        sums[index] += weight * value


@compiled(nogil=True, fastmath=True)
def _of_points(
    strokes: Strokes,
    ink: Plane,
    samples: Samples,
    own: Reals,
    profile: Reals,
    poses: Poses,
    fitted: Fitted,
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
            here, tangent, row = (
                fitted.points[pose, index],
                samples.tangents[index],
                out[pose, index],
            )
            column, share = fitted.partners[pose, index], samples.shares[index]
            point = max(0, fitted.near[pose, column])
            piece = strokes.piece[point]
            theirs = _flipped((strokes.points[point] - centre) * inverse, mirrored)
            local = (theirs - here) * tangent.conjugate()
            gap = np.hypot(local.imag, max(0.0, abs(local.real) - fitted.spacing[pose] / 2))
            kink = (
                _flipped(strokes.tangents[point] * inverse * size, mirrored) * tangent.conjugate()
            ).imag
            for step in range(len(OFFSETS)):
                beside[step] = _ink_at(
                    ink, _flipped(here + 1j * tangent * OFFSETS[step], mirrored) * factor + centre
                )
                if beside[step] >= 0:
                    _tally(sums[0], share, beside[step], profile[index, step])
                stiff = samples.points[index] + 1j * tangent * OFFSETS[step]
                unbent = _ink_at(ink, _flipped(stiff, mirrored) * factor + centre)
                if unbent >= 0:
                    _tally(sums[1], share, unbent, profile[index, step])
            row[OF_POINT.gap] = min(gap * 15, 3)
            row[OF_POINT.gap_in_pixels] = np.log1p(gap * size) / 2
            row[OF_POINT.kink] = abs(kink)
            filled, outline = own[index, OF_SAMPLE.filled], strokes.outline[piece] >= 0
            row[OF_POINT.text], row[OF_POINT.faint] = (
                strokes.text[piece],
                1 - strokes.strength[point],
            )
            row[OF_POINT.extra_fill] = outline and not filled
            row[OF_POINT.missing_fill] = filled and not outline
            if not outline and not filled and gap < 0.05:
                row[OF_POINT.wider] = np.log(
                    strokes.width[piece] / size / own[index, OF_SAMPLE.width]
                )
                heavier, matched = heavier + row[OF_POINT.wider] * share, matched + share
            row[OF_POINT.pale], row[OF_POINT.off_page] = 1 - max(beside[0], 0), beside[0] < 0
            row[OF_POINT.filled] = filled
            for ring in range(1, 4):
                first = max(beside[2 * ring - 1], 0) - profile[index, 2 * ring - 1]
                second = max(beside[2 * ring], 0) - profile[index, 2 * ring]
                row[OF_POINT.wider + ring] = (first + second) / 2
                row[OF_POINT.unlike] += (abs(first) + abs(second)) / 4
            row[OF_POINT.rigid_gap] = min(
                abs(((theirs - samples.points[index]) * tangent.conjugate()).imag) * 15, 3
            )
            row[OF_POINT.bend] = abs(here - affine[pose, index]) * 20
            rival = samples.points[fitted.claims[pose, column]]
            row[OF_POINT.shared] = min(
                abs(((rival - samples.points[index]) * tangent.conjugate()).imag) * 10, 2
            )
            if samples.free[index]:
                past = here + tangent * samples.free[index] * (
                    0.07 + own[index, OF_SAMPLE.width] / 2 + 1 / size
                )
                row[OF_POINT.free_end], row[OF_POINT.end_gap] = 1, fitted.end_gaps[pose, index] * 8
                row[OF_POINT.overrun] = max(
                    0.0, _ink_at(ink, _flipped(past, mirrored) * factor + centre)
                )
        for row in out[pose]:
            row[OF_POINT.wider] = (
                min(max(row[OF_POINT.wider] - heavier / matched, -1.5), 1.5)
                if row[OF_POINT.wider]
                else 0
            )
            for ring in range(4):
                more = row[OF_POINT.wider + ring]
                row[OF_POINT.wider + ring], row[OF_POINT.narrower + ring] = (
                    max(more, 0),
                    max(-more, 0),
                )
        for kind in range(2):
            for column in range(1, 6):
                sums[kind, column] /= max(sums[kind, 0], 1e-6)
            _, a, b, aa, bb, ab = sums[kind]
            likeness[pose, OF_LIKENESS.uncorrelated + kind] = 2 - 2 * (ab - a * b) / np.sqrt(
                (aa - a * a) * (bb - b * b) + 1e-4
            )
        likeness[pose, OF_LIKENESS.log_pen] = heavier / matched
        likeness[pose, OF_LIKENESS.other_pen] = min(abs(heavier / matched) * 3, 1)


@compiled(nogil=True, fastmath=True)
def _of_strays(
    strokes: Strokes,
    samples: Samples,
    own: Reals,
    step: float,
    poses: Poses,
    fitted: Fitted,
    out: Floats,
) -> None:
    """Where there are more stray points than rows, each row stands for several."""
    places, gaps, outside = np.zeros(NEAR, np.complex128), np.zeros(NEAR), np.zeros(NEAR)
    for pose in range(len(out)):
        factor, centre, mirrored = poses.factors[pose], poses.centres[pose], poses.mirrored[pose]
        near, size, count, loose = fitted.near[pose], abs(factor), 0, [0][:0]
        explained = _EXPLAINED + 0.5 / size
        while count < len(near) and near[count] >= 0:
            count += 1
        for column in range(count):
            at = places[column] = _flipped(
                (strokes.points[near[column]] - centre) / factor, mirrored
            )
            index = fitted.claims[pose, column]
            local = (at - fitted.points[pose, index]) * samples.tangents[index].conjugate()
            slack = 0.0 if local.real * samples.free[index] > 0 else step
            gaps[column] = np.hypot(local.imag, max(0.0, abs(local.real) - slack))
            outside[column] = -1
            for side in range(len(COMPASS)):
                outside[column] = max(
                    outside[column], (at * COMPASS[side].conjugate()).real - samples.hull[side]
                )
            if gaps[column] >= explained and outside[column] < _AROUND:
                loose.append(column)
        rows = min(len(loose), out.shape[1])
        for number in range(rows):
            column, row = loose[(2 * number + 1) * len(loose) // (2 * rows)], out[pose, number]
            point, index = near[column], fitted.claims[pose, column]
            piece = strokes.piece[point]
            tangent = _flipped(strokes.tangents[point] / factor * size, mirrored)
            first, last = strokes.starts[piece], strokes.starts[piece + 1] - 1
            tips = abs(strokes.points[first] - centre), abs(strokes.points[last] - centre)
            shared = 0
            for other in range(count):
                shared += gaps[other] < explained and strokes.piece[near[other]] == piece
            row[OF_STRAY.length] = fitted.spacing[pose] * len(loose) / rows
            row[OF_STRAY.gap] = min(gaps[column] * 8, 3)
            row[OF_STRAY.gap_in_pixels] = np.log1p(gaps[column] * size) / 2
            row[OF_STRAY.outside] = outside[column] * 6
            row[OF_STRAY.text], row[OF_STRAY.strength] = (
                strokes.text[piece],
                strokes.strength[point],
            )
            row[OF_STRAY.fill] = strokes.outline[piece] >= 0
            row[OF_STRAY.by_free_end] = abs(samples.free[index])
            row[OF_STRAY.weight] = own[index, OF_SAMPLE.weight]
            row[OF_STRAY.kink] = abs((tangent * samples.tangents[index].conjugate()).imag)
            row[OF_STRAY.radial] = abs((tangent * places[column].conjugate()).real) / (
                abs(places[column]) + 1e-3
            )
            row[OF_STRAY.piece_length] = np.log((last - first + 1) / size) / 2
            row[OF_STRAY.piece_reach] = min(max(tips) / size, 2)
            row[OF_STRAY.piece_explained] = min(shared * fitted.spacing[pose] * 5, 2)
            row[OF_STRAY.wider] = (
                np.log(strokes.width[piece] / size / own[index, OF_SAMPLE.width])
                / 2
                * (1 - row[OF_STRAY.fill])
                * (1 - own[index, OF_SAMPLE.filled])
            )
            row[OF_STRAY.piece_ends] = strokes.free[first] or strokes.free[last]
            if row[OF_STRAY.fill] and outside[column] > 0 and row[OF_STRAY.piece_reach] > 0.8:
                row[OF_STRAY.length] = 0  # A large fill beside the symbol, such as a wall.
