"""One handwritten character bent onto another by soft assignment, from coarse to fine.

This is coherent point drift (Myronenko and Song, 2010), with points that have a direction and know
where strokes end. Its settings were chosen on Omniglot's background alphabets.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse.csgraph import shortest_path

from zeroc.compiled import compiled
from zeroc.packs.drawing.geometry import Ints, Points, Reals, along, length
from zeroc.pictures.components import connected_components

Table = NDArray[np.float32]

_POINTS, _MODES = 64, 20
_BLURS = np.geomspace(0.2, 0.1, 14)
_STIFFNESS = 0.15
_DIRECTION, _END = 0.25, 0.2
"""What another direction counts for, and an end beside no end, as distances."""


class Character(NamedTuple):
    """Evenly spaced points, centred on 0 and at a distance of about 1 from it."""

    points: Points
    part: Ints
    sides: Ints
    """(points, 2): the points before and after each, in its part."""
    ends: Reals
    """How near each is to a free end."""
    modes: Reals
    """(points, modes): the smooth fields that it may bend by. Each costs its amount squared."""
    centre: complex
    scales: complex
    """The pixels to a unit, across and down."""
    ink: float
    """The length of its strokes, in units."""
    pieces: int
    """The number of groups of strokes that touch."""

    def in_pixels(self, points: Points) -> Points:
        placed = points.real * self.scales.real + 1j * points.imag * self.scales.imag
        return np.asarray(placed + self.centre, complex)


def character(paths: list[Points]) -> Character:
    lengths = np.array([length(path) for path in paths]) + 1e-3
    counts = np.maximum(2, np.rint(lengths / lengths.sum() * _POINTS).astype(int))
    given = np.concatenate(list(map(along, paths, ((np.arange(n) + 0.5) / n for n in counts))))
    part, centre, size = np.arange(len(paths)).repeat(counts), given.mean(), np.std(given) + 0.5
    across, down = (size * (np.std(x) / size * 1.4 + 0.15) ** 0.4 for x in (given.real, given.imag))
    points = (given - centre).real / across + 1j * (given - centre).imag / down
    order = np.arange(len(points))
    sides = np.column_stack([order - 1, order + 1]).clip(0, len(points) - 1)
    sides = np.where(part[sides] == part[:, None], sides, order[:, None])

    # A tip is free if ink leaves it in only one way.
    dense = list(map(along, paths, (np.linspace(0, 1, int(ink) + 2) for ink in lengths)))
    tips = np.array([p[end] for p in paths for end in (0, -1) if p[0] != p[-1]], complex)
    radius = max(3.0, 0.14 * size)
    arms = (np.abs(tips[:, None] - np.concatenate(dense)) < radius).sum(axis=1) / (radius + 1)
    near = np.exp(-((np.abs(given[:, None] - tips) / (0.25 * size)) ** 2))
    ends = (near * (3.2 - 2 * arms).clip(0, 1)).max(axis=1, initial=0)

    # Points move together as a whole, as neighbours on the paper, and as neighbours on a stroke.
    apart, step = np.abs(given[:, None] - given) / size, lengths.sum() / size / len(points)
    walk = shortest_path(np.where(apart < 1.5 * step, apart + 1e-6, 0), directed=False)
    fields = 1 + 0.25 * (points[:, None] * points.conj()).real
    fields += 0.25 * np.exp(-0.5 * (apart / 0.55) ** 2) + 0.16 * np.exp(-0.5 * (walk / 0.4) ** 2)
    values, vectors = (one[..., -_MODES:] for one in np.linalg.eigh(fields))
    return Character(
        points,
        part,
        sides,
        ends,
        np.ascontiguousarray(vectors * np.sqrt(values.clip(0))),
        complex(centre),
        complex(across, down),
        float(lengths.sum() / size),
        int(connected_components(len(apart), np.argwhere(apart < 1.6 * step + 2 / size)).max()) + 1,
    )


@compiled(nogil=True, fastmath=True)
def _table(points: Points, sides: Ints, ends: Reals) -> Table:
    """(5, points): place, direction and end, scaled so that distances are costs."""
    table = np.empty((5, len(points)), np.float32)
    for index in range(len(points)):
        tangent = (points[sides[index, 1]] - points[sides[index, 0]]) ** 2
        tangent *= _DIRECTION / (abs(tangent) + 1e-9)
        table[0, index], table[1, index] = points[index].real, points[index].imag
        table[2, index], table[3, index] = tangent.real, tangent.imag
        table[4, index] = ends[index] * _END
    return table


@compiled(nogil=True, fastmath=True)
def distances(mine: Character, points: Points, theirs: Character) -> Table:
    """Squared, from each of my points, where they now lie, to each of theirs."""
    own, other = (
        _table(points, mine.sides, mine.ends),
        _table(theirs.points, theirs.sides, theirs.ends),
    )
    squares = np.zeros((len(points), len(theirs.points)), np.float32)
    for row in range(len(squares)):
        for kind in range(len(own)):
            value = own[kind, row]
            for column in range(squares.shape[1]):
                squares[row, column] += (value - other[kind, column]) ** 2
    return squares


@compiled(nogil=True, fastmath=True)
def pulled(mine: Character, points: Points, theirs: Character, blur: float) -> tuple[Reals, Reals]:
    """The equations for the modes' amplitudes, when each point is shared among its neighbours."""
    shares, one = distances(mine, points, theirs), np.float32(1)
    sharpness, columns = np.float32(1 / (16 * blur**2)), np.full(shares.shape[1], 1e-3, np.float32)
    for row in range(len(shares)):
        for column in range(len(columns)):
            shares[row, column] = (one / (one + shares[row, column] * sharpness)) ** 8
            columns[column] += shares[row, column]
    modes = mine.modes
    matrix, pulls = np.zeros((modes.shape[1], modes.shape[1])), np.zeros((modes.shape[1], 2))
    for row in range(len(shares)):
        own, weight, pull = 1 / (shares[row].sum() + 1e-3), 0.0, 0j
        for column in range(len(columns)):
            share = shares[row, column] * (own + one / columns[column])
            weight, pull = weight + share, pull + share * (theirs.points[column] - mine.points[row])
        for first in range(len(matrix)):
            pulls[first, 0] += modes[row, first] * pull.real
            pulls[first, 1] += modes[row, first] * pull.imag
            for second in range(len(matrix)):
                matrix[first, second] += weight * modes[row, first] * modes[row, second]
    return matrix, pulls


def flow(mine: Character, theirs: Character) -> Points:
    """Where my points come to lie on theirs."""
    points, stiffness = mine.points, np.eye(mine.modes.shape[1]) * _STIFFNESS * len(mine.points)
    for blur in _BLURS:
        matrix, pulls = pulled(mine, points, theirs, blur)
        moves = mine.modes @ np.linalg.solve(matrix + stiffness * blur, pulls)
        points = mine.points + moves.view(complex)[:, 0]
    return points
