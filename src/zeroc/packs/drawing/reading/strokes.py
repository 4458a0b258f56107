"""A page's ink as points along the middle of its strokes and round the edge of its fills."""

from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from zeroc import limits
from zeroc.compiled import compiled
from zeroc.errors import LimitError
from zeroc.packs.drawing.geometry import Ints, Plane, Points, Reals, from_xy, sample
from zeroc.packs.drawing.reading.layers import Layers
from zeroc.packs.drawing.reading.lettering import weigh_text
from zeroc.packs.drawing.reading.skeleton import branches

Bools = NDArray[np.bool_]

_RIDGE, _DOUBTFUL = 85, 50
_CORNER = np.radians(33)


class Strokes(NamedTuple):
    """Points about a pixel apart, in pieces that run between junctions, corners and ends."""

    points: Points
    tangents: Points
    """The direction at each point, of length 1."""
    strength: Reals
    """How sure the reader is of each point."""
    free: Bools
    """Whether the ink ends at a point."""
    piece: Ints
    """The piece of each point."""
    starts: Ints
    """Where each piece starts among the points, and where the last one stops."""
    width: Reals
    """Of each piece, as are all that follow."""
    text: Reals
    """The chance that it is text."""
    outline: Ints
    """The number of the fill that it goes round, or -1 for a stroke."""

    def path(self, piece: int | np.integer) -> Points:
        return self.points[self.starts[piece] : self.starts[piece + 1]]

    @property
    def pen(self) -> float:
        """The usual width of a stroke."""
        widths = self.width[self.piece[self.outline[self.piece] < 0]]
        return float(np.median(widths)) if len(widths) else 3.0


def trace_strokes(layers: Layers) -> Strokes:
    if _count(layers.ridge, _RIDGE) > 3 * limits.STROKE_PIXELS:
        raise LimitError(
            f"too dense: its strokes pass the limit of {limits.STROKE_PIXELS:,} pixels"
        )
    points, starts = branches(layers.ridge, _RIDGE)
    rings = _outlines(layers.fill)
    outline = np.append(np.full(len(starts) - 1, -1), np.arange(len(rings)))
    starts = np.append(starts, len(points) + np.cumsum([len(ring) for ring in rings], dtype=int))
    points = np.concatenate([points, *rings])
    ends = np.append(starts[:-1], starts[1:] - 1)
    _, node, degree = np.unique(points[ends], return_inverse=True, return_counts=True)
    loose = (degree[node] == 1).reshape(2, -1)
    points, tangents, starts, branch, free = _cut(points, starts, loose, outline >= 0)
    _refuse_texture(points[starts[:-1]])
    counts = np.diff(starts)
    piece = np.arange(len(counts)).repeat(counts)
    edge = outline[branch] >= 0
    strength = np.where(edge[piece], 1.0, sample(layers.ridge, points))
    text = np.bincount(piece, sample(layers.text, points), len(counts)) / counts
    text = weigh_text(points, starts, branch, text * ~edge) * ~edge
    width = np.where(edge, 1.0, _widths(points, tangents, starts, layers.ink))
    beyond = points[free != 0] + (tangents * free * (width[piece] / 2 + 2))[free != 0]
    free[free != 0] = sample(layers.ink, beyond) < 0.5
    return Strokes(
        points, tangents, strength, free != 0, piece, starts, width, text, outline[branch]
    )


def clean_fills(layers: Layers) -> None:
    """The reader doubts a fill's corners. Those of a sure fill become fill, and hold no strokes."""
    doubtful = (layers.fill > _DOUBTFUL).view(np.uint8)
    for contour in cv2.findContours(doubtful, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        if cv2.contourArea(contour, oriented=True) < 0:  # A hole's contour runs the other chord.
            left, top, width, height = cv2.boundingRect(contour)
            window = np.s_[top : top + height, left : left + width]
            within = np.zeros((height, width), np.uint8)
            cv2.drawContours(within, [contour], -1, (1,), cv2.FILLED, offset=(-left, -top))
            patch = (within & doubtful[window]).view(bool)
            if layers.fill[window][patch].max() > 140:
                layers.fill[window][patch], layers.ridge[window][patch] = 255, 0


def _refuse_texture(firsts: Points) -> None:
    """Small print has up to 650 strokes in a square of 256 pixels, and a halftone has 4,000."""
    counts = np.unique(firsts.real // 256 + 1j * (firsts.imag // 256), return_counts=True)[1]
    if counts[counts > 1000].sum() > limits.TEXTURE_STROKES:
        raise LimitError(
            f"too dense: a halftone or noise passes the limit of {limits.TEXTURE_STROKES:,}"
            " crowded strokes; crop it away or paint it white"
        )


def _count(plane: Plane, level: int) -> int:
    return int(np.count_nonzero(plane[::3] > level)) * 3


def _outlines(fill: Plane) -> list[Points]:
    solid = (fill > 127).view(np.uint8)
    contours = cv2.findContours(solid, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]
    rings = [from_xy(contour) for contour in contours if len(contour) >= 10]
    return [np.append(ring, ring[0]) for ring in rings]


@compiled(inner=True)
def _at(path: Points, index: int, closed: bool) -> complex:
    last = len(path) - 1
    return complex(path[index % last if closed else min(max(index, 0), last)])


@compiled(inner=True)
def _turn(path: Points, index: int, reach: Any, closed: bool) -> float:
    """A plain number for the `reach` would be a literal, and each of those is compiled anew."""
    before, after = _at(path, index - reach, closed), _at(path, index + reach, closed)
    turn = (after - path[index]) * (path[index] - before).conjugate()
    return abs(float(np.arctan2(turn.imag, turn.real)))


@compiled(inner=True)
def _corners(path: Points, closed: bool) -> list[int]:
    """Where a path turns sharply. An arc turns twice as far over twice the reach; a corner not."""
    count = len(path) - 1
    turns = np.zeros(count + 1)
    for index in range(0 if closed else 3, count if closed else count - 2):
        turns[index] = _turn(path, index, np.int64(4), closed)
    corners = [0][:0]
    for index in range(count):
        turn = turns[index]
        if turn > _CORNER / 2 and (not closed or count > 16):
            peak = True
            for other in range(index - 3, index + 4):
                near = turns[other % count if closed else min(max(other, 0), count)]
                peak &= near < turn or (near == turn and other >= index)
            if not peak:
                continue
            close, far = (
                _turn(path, index, np.int64(2), closed),
                _turn(path, index, np.int64(8), closed),
            )
            if turn > _CORNER:
                sharp = close > 0.62 * turn or 0.68 * far < turn < 2
            else:  # A slight corner shows only between long, straight strokes.
                wide = _turn(path, index, np.int64(14), closed)
                sharp = 12 < index < count - 12 and 0.7 * _CORNER < wide < 1.2 * far
            if sharp:
                corners.append(index)
    return corners


@compiled(nogil=True)
def _cut(
    points: Points, starts: Ints, loose: Bools, rings: Bools
) -> tuple[Points, Points, Ints, Ints, Ints]:
    """Smooth branches, drop spurs and cut the rest at corners.

    It gives points, tangents, the starts and branches of pieces, and -1 or 1 at a loose first or
    last point.
    """
    room = len(points) * 3 // 2 + 2
    kept, tangents, free = (
        np.empty(room, np.complex128),
        np.empty(room, np.complex128),
        np.zeros(room, np.int64),
    )
    cuts, owners, used = [0], [0][:0], 0
    for branch in range(len(starts) - 1):
        raw = points[starts[branch] : starts[branch + 1]]
        count, closed = len(raw) - 1, raw[0] == raw[-1]
        if count < 3 and (loose[0, branch] or loose[1, branch] or closed):
            continue
        path = raw.copy()
        for index in range(0 if rings[branch] else 1, count + 1 if rings[branch] else count):
            path[index] = (
                _at(raw, index - 1, closed) + 2 * raw[index] + _at(raw, index + 1, closed)
            ) / 4
        stops = _corners(path, closed)
        if closed and rings[branch] and len(stops):
            stops.append(stops[0] + count)
        else:
            if not len(stops) or stops[0]:
                stops.insert(0, 0)
            stops.append(count)
        free[used] = -1 * loose[0, branch]
        for number in range(len(stops) - 1):
            first, last = stops[number], stops[number + 1]
            for index in range(first, last + 1):
                chord = _at(path, min(index + 3, last), closed) - _at(
                    path, max(index - 3, first), closed
                )
                kept[used], tangents[used] = (
                    _at(path, index, closed),
                    chord / abs(chord) if chord else 1,
                )
                used += 1
            cuts.append(used)
            owners.append(branch)
        free[used - 1] = loose[1, branch]
    return kept[:used], tangents[:used], np.array(cuts), np.array(owners), free[:used]


@compiled(nogil=True)
def _widths(points: Points, tangents: Points, starts: Ints, ink: Plane) -> Reals:
    """Of three cuts across a piece, the middling one's ink."""
    widths, cuts = np.zeros(len(starts) - 1), np.zeros(3)
    for piece in range(len(widths)):
        for number in range(3):
            index = starts[piece] + (starts[piece + 1] - starts[piece]) * (3 + 2 * number) // 10
            cuts[number] = 0
            for side in (-1j, 1j):
                for step in range(24):
                    at = points[index] + tangents[index] * side * (step / 2 + 0.25)
                    row, column = round(at.imag), round(at.real)
                    if not (0 <= row < ink.shape[0] and 0 <= column < ink.shape[1]):
                        break
                    cuts[number] += ink[row, column] / 510
                    if ink[row, column] < 100 and step:
                        break
        widths[piece] = max(1.0, min(max(cuts[0], cuts[1]), max(min(cuts[0], cuts[1]), cuts[2])))
    return widths
