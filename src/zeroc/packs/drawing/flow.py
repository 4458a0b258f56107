"""One handwritten character bent onto another by soft assignment, from coarse to fine.

This is coherent point drift (Myronenko and Song, 2010), with points that have a direction and know
where strokes end and meet. Its settings were chosen on Omniglot's background alphabets.
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy.sparse.csgraph import shortest_path

from zeroc.concepts.figure import Figure
from zeroc.packs.drawing.geometry import Ints, Points, Reals, along, length

_POINTS, _MODES = 64, 20


class Settings(NamedTuple):
    coarse: float = 0.2
    fine: float = 0.1
    steps: int = 14
    stiffness: float = 0.15
    direction: float = 0.25
    ends: float = 0.1
    joints: float = 0.05
    affine: float = 0.5
    reach: float = 0.55
    loose: float = 0.4
    along: float = 0.4
    squared: float = 0.4


class Character(NamedTuple):
    """Evenly spaced points, centred on 0 and at a mean square distance of about 1."""

    points: Points
    part: Ints
    sides: Ints
    """(points, 2): the points before and after each, in its part."""
    marks: NDArray[np.float32]
    """(2, points): how near each is to a free end, and to a junction."""
    modes: Reals
    """(points, modes): the smooth fields that it may bend by. Each costs its amount squared."""
    centre: complex
    scales: complex
    """The pixels to a unit, across and down."""
    ink: float
    """The length of its strokes, in units."""


def character(figure: Figure, settings: Settings, turn: complex = 1, mirrored: bool = False) -> Character:
    paths = [np.array(stroke.path) @ np.array([1j, 1]) for stroke in figure.strokes.values()]
    paths = [(-path.conj() if mirrored else path) * turn for path in paths]
    lengths = np.array([length(path) for path in paths]) + 1e-3
    counts = np.maximum(2, np.rint(lengths / lengths.sum() * _POINTS).astype(int))
    given = np.concatenate([along(p, (np.arange(n) + 0.5) / n) for p, n in zip(paths, counts, strict=True)])
    part, centre = np.arange(len(paths)).repeat(counts), given.mean()
    size = np.std(given) + 0.5
    across, down = (size * (np.std(x) / size * 1.4 + 0.15) ** settings.squared for x in (given.real, given.imag))
    points = (given - centre).real / across + 1j * (given - centre).imag / down
    order = np.arange(len(points))
    sides = np.column_stack([order - 1, order + 1]).clip(0, len(points) - 1)
    sides = np.where(part[sides] == part[:, None], sides, order[:, None])
    step = lengths.sum() / len(points)

    # A tip is free if no other ink lies round it, and a junction if that leaves it in two ways.
    dense = [along(path, np.linspace(0, 1, int(ink) + 2)) for path, ink in zip(paths, lengths, strict=True)]
    tips = np.array([path[end] for path in paths for end in (0, -1) if path[0] != path[-1]], complex)
    radius = max(3.0, 0.14 * size)
    arms = (np.abs(tips[:, None] - np.concatenate(dense)) < radius).sum(axis=1) / (radius + 1)
    near = np.exp(-((np.abs(given[:, None] - tips) / (0.25 * size)) ** 2))
    marks = [(near * kind.clip(0, 1)).max(axis=1, initial=0) for kind in (3.2 - 2 * arms, 2 * arms - 4.4)]

    apart = np.abs(given[:, None] - given)
    walk = shortest_path(np.where(apart < 1.5 * step, apart + 1e-6, 0), directed=False)
    fields = (
        1
        + settings.affine**2 * (points[:, None] * points.conj()).real
        + 0.25 * np.exp(-0.5 * (apart / size / settings.reach) ** 2)
        + settings.loose**2 * np.exp(-0.5 * (walk / size / settings.along) ** 2)
    )
    values, vectors = (one[..., -_MODES:] for one in np.linalg.eigh(fields))
    modes = np.ascontiguousarray(vectors * np.sqrt(values.clip(0)))
    scales = complex(across, down)
    return Character(points, part, sides, np.array(marks, np.float32), modes, complex(centre), scales, lengths.sum() / size)


@njit(cache=True, nogil=True, fastmath=True)
def _table(points: Points, sides: Ints, marks: NDArray[np.float32], settings: Settings) -> NDArray[np.float32]:
    """(6, points): place, direction and marks, scaled so that distances are costs."""
    table = np.empty((6, len(points)), np.float32)
    for index in range(len(points)):
        way = (points[sides[index, 1]] - points[sides[index, 0]]) ** 2
        way *= settings.direction / (abs(way) + 1e-9)
        table[0, index], table[1, index] = points[index].real, points[index].imag
        table[2, index], table[3, index] = way.real, way.imag
    table[4], table[5] = marks[0] * settings.ends * 2, marks[1] * settings.joints * 2
    return table


@njit(cache=True, nogil=True, fastmath=True)
def _distances(mine: NDArray[np.float32], theirs: NDArray[np.float32], out: NDArray[np.float32]) -> None:
    for row in range(out.shape[0]):
        out[row] = 0
        for kind in range(6):
            value = mine[kind, row]
            for column in range(out.shape[1]):
                out[row, column] += (value - theirs[kind, column]) ** 2


@njit(cache=True, nogil=True, fastmath=True)
def flow(mine: Character, theirs: Character, settings: Settings) -> tuple[Points, Points]:
    """Where my points come to lie on theirs, and the amount of each mode."""
    count, others = len(mine.points), len(theirs.points)
    target = _table(theirs.points, theirs.sides, theirs.marks, settings)
    points, amounts = mine.points.copy(), np.zeros((mine.modes.shape[1], 2))
    shares, pulls = np.empty((count, others), np.float32), np.empty((count, 2))
    weights = np.empty(count)
    for step in range(settings.steps):
        blur = settings.coarse * (settings.fine / settings.coarse) ** (step / (settings.steps - 1))
        _distances(_table(points, mine.sides, mine.marks, settings), target, shares)
        sharpness, columns = np.float32(1 / (16 * blur**2)), np.full(others, 1e-3, np.float32)
        for row in range(count):
            for column in range(others):
                share = np.float32(1) / (np.float32(1) + shares[row, column] * sharpness)
                shares[row, column] = ((share * share) ** 2) ** 2
                columns[column] += shares[row, column]
        columns = np.float32(1) / columns
        for row in range(count):
            own = np.float32(1 / (shares[row].sum() + 1e-3))
            total, x, y = np.float32(1e-9), np.float32(0), np.float32(0)
            for column in range(others):
                share = shares[row, column] * (own + columns[column])
                total, x, y = total + share, x + share * target[0, column], y + share * target[1, column]
            weights[row] = total
            pulls[row, 0] = x - total * mine.points[row].real
            pulls[row, 1] = y - total * mine.points[row].imag
        matrix = mine.modes.T @ (mine.modes * weights.reshape(-1, 1))
        matrix += np.eye(len(matrix)) * (settings.stiffness * count * blur)
        amounts = np.linalg.solve(matrix, mine.modes.T @ pulls)
        moves = mine.modes @ amounts
        points = mine.points + moves[:, 0] + 1j * moves[:, 1]
    return points, amounts[:, 0] + 1j * amounts[:, 1]


@njit(cache=True, nogil=True, fastmath=True)
def faults(mine: Character, theirs: Character, points: Points, settings: Settings) -> tuple[Reals, Reals]:
    """What is wrong at each of my points where they lie, and at each of theirs: (points, kinds)."""
    apart = np.empty((len(points), len(theirs.points)), np.float32)
    own = _table(points, mine.sides, mine.marks, settings)
    target = _table(theirs.points, theirs.sides, theirs.marks, settings)
    _distances(own, target, apart)
    first, second = _unlike(own, target, apart), _unlike(target, own, apart.T.copy())
    for index in range(len(points)):
        before, after = mine.sides[index]
        change = (points[after] - points[before]) / (mine.points[after] - mine.points[before] + 1e-9)
        first[index, 6], first[index, 7] = abs(np.log(abs(change) + 1e-3)), abs(np.angle(change))
    return first, second[:, :6]


@njit(cache=True, nogil=True, fastmath=True)
def _unlike(own: NDArray[np.float32], other: NDArray[np.float32], apart: NDArray[np.float32]) -> Reals:
    found = np.zeros((len(apart), 8))
    for index in range(len(apart)):
        unlike = own[:, index] - other[:, apart[index].argmin()]
        gap = np.hypot(unlike[0], unlike[1])
        found[index, 0], found[index, 1] = gap, min(gap, 0.6) ** 2
        found[index, 2], found[index, 3] = np.hypot(unlike[2], unlike[3]), abs(unlike[4])
        found[index, 4], found[index, 5] = abs(unlike[5]), apart[index].min()
    return found
