"""Guesses at where a template lies: each of its anchors on each of the page's, quickly tested."""

import cmath
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from zeroc.compiled import compiled
from zeroc.packs.drawing.geometry import Points, Reals
from zeroc.packs.drawing.reading.anchors import Blobs, Rays
from zeroc.packs.drawing.reading.page import Page, Pyramid
from zeroc.packs.drawing.search.template import Template

SMALLEST = 9.0
"""Pixels of the layers across a symbol."""
SIZES = (1 / 10, 12.0)
"""The range of a match's size, relative to its example's."""
ORIENTED = np.radians(22)

_STEP = 1.16
"""From one size that is tried to the next. The fit makes up the rest."""
_LEAST_MERIT = 0.45
"""A pose must keep this share of its probes. Much lower, and any clutter would pass."""
_SLACK, _MISSES = 0.085, 0.2
"""A pose is dropped once it has missed the first, plus the second's share of the probes so far."""
_CLUTTER = 0.45
"""The cost of a probe amid ink of every direction, where finding its own says little."""
_STRETCH = 0.9
"""The logarithm of the most by which a closed shape's proportions may differ."""
_STRETCHES, _FEW = (0.0, 0.2, -0.2), 3000
"""The proportions that are tried from strokes. A page of more rays gets only the first."""
_TURNS = 24
_CIRCLE = np.arange(_TURNS) * 2 * np.pi / _TURNS
_COMPASS = np.exp(1j * _CIRCLE)
_MOST = 400_000


class Poses(NamedTuple):
    """A template's point z lies at `factor * z + centre`, after z is conjugated if mirrored."""

    factors: Points
    centres: Points
    mirrored: NDArray[np.bool_]
    stretches: Reals
    """How much longer, and narrower, than the template it is expected to be."""

    def take(self, rows: np.ndarray) -> "Poses":
        return Poses(*(column[rows] for column in self))

    def place(self, points: Points) -> Points:
        """(poses, points) on the page, from (points,) or (poses, points) in the frame."""
        local = np.where(self.mirrored[:, None], points.conj(), points)
        placed: Points = local * self.factors[:, None] + self.centres[:, None]
        return placed


class _Probes(NamedTuple):
    points: Points
    eighths: Reals
    """Their directions, in eighths of a half turn."""
    weights: Reals
    alone: Reals
    """What it costs if ink of every direction lies round a probe, as in dense clutter."""
    blanks: Points
    allowed: Reals
    """The share that may have been missed by each."""


def guess_poses(page: Page, template: Template) -> tuple[Poses, Reals]:
    """The poses under which most of a template has ink near it, and how well each did."""
    rays, blobs, pyramid = page.index(
        template.lengths @ template.lettered > 0.4 * template.lengths.sum()
    )
    samples, own = template.samples, abs(template.unit) * page.zoom
    weights = template.weights[samples.part] * np.where(template.lettered[samples.part], 0.2, 1)
    # The page's pen cannot draw a much smaller copy.
    legible = page.pen * min(0.4 / template.pen, 8)
    low = max(SMALLEST, own * SIZES[0], min(own / 1.5, legible))
    high = min(own * SIZES[1], 1.2 * max(page.ink.shape))
    sizes = own * _STEP ** np.arange(np.ceil(np.log(low / own) / np.log(_STEP)), 40)
    sizes = sizes[sizes <= high]
    upright = template.unit / abs(template.unit) if template.oriented else 0j
    both = not template.oriented and not any(mirror for _, mirror in template.symmetries)
    found = []
    stretches = _STRETCHES[: None if len(rays.runs) < _FEW else 1]
    for mirrored, stretch in product((False, True)[: 1 + both], stretches if len(sizes) else ()):

        def seen(points: Points, mirrored: bool = mirrored, stretch: float = stretch) -> Points:
            points = points + stretch * points.conj()
            return points.conj() if mirrored else points

        at = template.probes
        eighths = np.angle(seen(samples.tangents[at])) * 8 / np.pi
        probes = _Probes(
            seen(samples.points[at]),
            eighths,
            weights[at] / weights[at].sum(),
            _CLUTTER * template.alone,
            seen(template.blanks),
            _SLACK + _MISSES * np.cumsum(weights[at] / weights[at].sum()),
        )
        directions = seen(template.rays.directions)
        own_rays = Rays(
            seen(template.rays.origins),
            directions / abs(directions),
            template.rays.runs * abs(directions),
        )
        (centres, areas, shapes), some = template.blobs, slice(0 if stretch else None)
        own_blobs = Blobs(seen(centres[some]), areas[some], seen(shapes[some]))
        table = _search(probes, own_rays, own_blobs, rays, blobs, pyramid, sizes, upright)
        table[:, 2:] += -0.25 * abs(stretch), stretch
        found.append(np.column_stack([table, np.full(len(table), mirrored)]))
    factors, centres, merits, stretches, mirrors = np.vstack([np.zeros((0, 5), complex), *found]).T
    return Poses(factors, centres, mirrors != 0, stretches.real.copy()), merits.real


@compiled(nogil=True, fastmath=True)
def _search(
    probes: _Probes,
    own_rays: Rays,
    own_blobs: Blobs,
    rays: Rays,
    blobs: Blobs,
    pyramid: Pyramid,
    sizes: Reals,
    upright: complex,
) -> Points:
    """(poses, 4): factor, centre, merit and stretch. When the table is full, its worse half goes.

    Its helpers are closures, since handing arrays to a function costs more than a test does.
    """
    bits, sides, layout = pyramid
    points, eighths, weights, alone, blanks, allowed = probes

    def level_of(size: float) -> int:
        """The squares are about a fourteenth of the symbol."""
        return min(max(round(2 * np.log2(size / 14)) - 2, 0), len(sides) - 1)

    def bits_at(level: int, at: complex) -> int:
        """-1 beyond the page."""
        row, column, columns = np.uint64(at.imag + 1), np.uint64(at.real + 1), layout[level, 2]
        if min(at.imag, at.real) < 0 or at.imag >= layout[level, 1] - 2 or at.real >= columns - 2:
            return -1
        return int(bits[np.uint64(layout[level, 0]) + row * np.uint64(columns) + column])

    def missed(
        level: int, pose: tuple[complex, complex, float], turn: float, patient: bool
    ) -> float:
        """The share of the probes without ink of their direction. Most poses leave after a few."""
        scale, share = 1 / sides[level], 0.0
        across, down = pose[0] * (scale * (1 + pose[2])), pose[0] * (1j * scale * (1 - pose[2]))
        centre = pose[1] * scale
        for index in range(len(points)):
            found = bits_at(level, points[index].real * across + points[index].imag * down + centre)
            absent = 0.4 if found < 0 else 1 - (found >> (int(eighths[index] + turn) & 7) & 1)
            share += weights[index] * (absent + alone[index] * (found == 255))
            if share > allowed[index] and not patient:
                return 1.0
        return share

    def inked(level: int, pose: tuple[complex, complex, float]) -> float:
        """The share of the paper that should be blank, and is not."""
        scale, count = 1 / sides[level], 0
        for index in range(len(blanks)):
            at = blanks[index] + pose[2] * blanks[index].conjugate()
            count += bits_at(level, (at * pose[0] + pose[1]) * scale) > 0
        return count / (len(blanks) + 4)

    table, count, floor = np.empty((_MOST, 4), np.complex128), 0, _LEAST_MERIT
    levels, least = [level_of(size) for size in sizes], np.cos(ORIENTED)
    own_turns = [cmath.phase(one) for one in own_rays.directions]
    for anchor in range(len(rays.origins) + len(blobs.centres)):
        blob = anchor - len(rays.origins)
        angle = cmath.phase(rays.directions[anchor]) if blob < 0 else 0.0
        for choice in range(len(own_turns) if blob < 0 else len(own_blobs.sizes) * _TURNS):
            if blob < 0:
                turn, rotation = (
                    angle - own_turns[choice],
                    rays.directions[anchor] * own_rays.directions[choice].conjugate(),
                )
                origin, own = rays.origins[anchor], own_rays.origins[choice]
                largest, stretch = 1.6 * rays.runs[anchor] / own_rays.runs[choice], 0.0
            else:
                turn, rotation = _CIRCLE[choice % _TURNS], _COMPASS[choice % _TURNS]
                origin, own = blobs.centres[blob], own_blobs.centres[choice // _TURNS]
                unlike = (
                    blobs.shapes[blob] * rotation.conjugate() ** 2
                    - own_blobs.shapes[choice // _TURNS]
                )
                if abs(unlike.real) > _STRETCH or abs(unlike.imag) > 0.5:
                    continue
                stretch = np.tanh(unlike.real / 2)
                own += stretch * own.conjugate()
                largest = blobs.sizes[blob] / own_blobs.sizes[choice // _TURNS]
                largest /= np.sqrt(1 - stretch**2)
                if not sizes[0] <= largest <= sizes[-1]:
                    continue
            if upright and (rotation * upright.conjugate()).real < least:
                continue
            turn = turn * 8 / np.pi + 32.5
            for step in range(len(sizes) if blob < 0 else 1):
                size, level = (
                    (sizes[step], levels[step]) if blob < 0 else (largest, level_of(largest))
                )
                if size > largest:
                    break
                factor = rotation * size
                centre = origin - own * factor
                pose, fine = (factor, centre, stretch), max(0, level - 3)
                merit = 1 - missed(level, pose, turn, False) - 0.15 * abs(stretch)
                if merit > floor:
                    merit -= 0.5 * inked(fine, pose)
                if merit > floor:
                    merit -= 0.5 * missed(fine, pose, turn, True)
                if merit > floor:
                    table[count, 0], table[count, 1] = factor, centre
                    table[count, 2], table[count, 3] = merit, stretch
                    count += 1
                while count == _MOST:
                    floor, count = floor + 0.05, 0
                    for row in range(_MOST):
                        if table[row, 2].real > floor:
                            for column in range(4):
                                table[count, column] = table[row, column]
                            count += 1
    return table[:count]
