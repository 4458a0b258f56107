"""A figure prepared for searching: points along its parts, its anchors, and how it may bend.

A template has a frame of its own, in which it is one unit across, centred on 0, and has most of
its strokes along the axes.
"""

from functools import cached_property
from itertools import pairwise
from typing import NamedTuple, final

import numpy as np
from scipy.spatial import KDTree

from zeroc.concepts.figure import UNFRAMED, Figure
from zeroc.packs.drawing.geometry import (
    Ints,
    Plane,
    Points,
    Reals,
    along,
    as_xy,
    bounds,
    bow,
    flood,
    length,
    main_axis,
    paths_of,
    regularity,
    sample,
    stroke,
)
from zeroc.packs.drawing.reading.anchors import Blobs, Rays, find_blobs
from zeroc.packs.pack import Kinds
from zeroc.pictures.components import connected_components

OFFSETS = np.array([0, -0.035, 0.035, -0.07, 0.07, -0.12, 0.12])
"""Where, beside each point, the page's ink is compared with the example's."""
COMPASS = np.exp(2j * np.pi * np.arange(16) / 16)

SHIFT, GROWTH, STRETCH, SHEAR = slice(0, 2), slice(2, 4), 4, 5
AFFINE, PROPORTIONS, WOBBLE = slice(0, 6), slice(6, 16), slice(16, 26)
"""Where each kind lies among the modes. `GROWTH` is scaling and turning, as one complex number."""
CORE = 0.7
"""A part of this share of the greatest weight is the symbol's body. Lighter ones are its wires."""

_STIFFNESS = np.array([0.002] * 2 + [0.01, 0.02, 0.01, 0.15] + [0.12] * 10 + [0.6] * 10)
"""Of each mode. Pose is nearly free, other proportions are common, and only a hand wobbles."""
_PART_STIFFNESS = 0.25
_FINE, _COARSE = (1 / 20, 100), (1 / 9, 40)
"""The least spacing of the points along its parts, and about how many it may have in all."""
_RAYS, _BLOBS, _PROBES = 12, 3, 32
"""The most anchors and probes. The time of a search grows with each."""
_CANVAS = 240


class Samples(NamedTuple):
    points: Points
    tangents: Points
    shares: Reals
    """The length that each point stands for, times its part's weight."""
    part: Ints
    free: Reals
    """-1 at a first point and 1 at a last one where the ink ends, and else 0."""
    hull: Reals
    """How far the symbol without its wires reaches towards each point of the `COMPASS`."""


class Deformation(NamedTuple):
    """A linear deformation model: the modes in which a template may move, and what each costs."""

    modes: Points
    """(points, modes): how far one unit of each mode moves each point."""
    stiffness: Reals
    part_stiffness: float
    """Against shifting a part by itself, or 0 if none may."""


@final
class Template:
    def __init__(self, figure: Figure, kinds: Kinds) -> None:
        self.is_written = figure.size == UNFRAMED
        """Whether it was described in units of its own, and not traced from an example."""
        figure = figure.drawn()
        self.names, self.oriented = list(figure.strokes), figure.oriented
        self.transparent = figure.transparent
        strokes = list(figure.strokes.values())
        paths = paths_of(figure)
        self.weights = np.array([one.weight for one in strokes])
        self.filled = np.array([bool({"filled", "dot"} & set(kinds[name])) for name in self.names])
        self.lettered = np.array(["text" in kinds[name] for name in self.names])
        core = self.weights >= CORE * self.weights.max()
        axis, self.regularity = main_axis(paths), regularity(paths)
        low, high = bounds(np.concatenate(paths) / axis)
        first, last = bounds(
            np.concatenate([p for p, c in zip(paths, core, strict=True) if c]) / axis
        )
        size = max(_side(last - first), 0.7 * _side(high - low), 1.0)
        self.unit, centre = complex(axis * size), (first + last) / 2 * axis
        """One unit of the frame, in the example's pixels."""
        self.paths = [(path - centre) / self.unit for path in paths]
        self.widths = np.array([one.width for one in strokes]) / size
        self.lengths = np.array([length(path) for path in self.paths])
        height, width = self.size = figure.size
        frame = np.array([0, width, complex(width, height), 1j * height]) - (0.5 + 0.5j)
        self.frame = (frame - centre) / self.unit
        self.samples = self._sampled(core, *_FINE)
        self.reach = float(np.abs(self.samples.points).max())
        lines = ~self.filled[self.samples.part]
        self.pen = float(np.median(self.widths[self.samples.part[lines]])) if lines.any() else 0.05
        ink, fill, scale = self._drawn()
        middle = _CANVAS / 2 * (1 + 1j)
        beside = self.samples.points[:, None] + 1j * self.samples.tangents[:, None] * OFFSETS
        self.profile = sample(ink, beside * scale + middle)
        """(points, offsets): the example's ink."""
        centres, sizes, shapes = find_blobs(ink, fill, self.pen * scale)
        largest = np.argsort(-sizes)[:_BLOBS]
        largest = largest[sizes[largest] > 0.12 * scale]
        self.blobs = Blobs(
            (centres[largest] - middle) / scale, sizes[largest] / scale, shapes[largest]
        )
        self.rays = self._rays()
        self.mirrors_and_turns = self._symmetries(core)
        self.symmetries = self.mirrors_and_turns[: 1 if self.oriented else None]
        self.elastic = Deformation(_modes(self.samples.points), _STIFFNESS, _PART_STIFFNESS)
        self.path_modes = [_modes(path) for path in self.paths]
        self.frame_modes = _modes(self.frame)
        self.probes, self.blanks = self._probes()
        near = np.abs(self.samples.points[self.probes, None] - self.samples.points) < 0.22
        eighth = np.floor(np.angle(self.samples.tangents) * 8 / np.pi)[:, None] % 8 == np.arange(8)
        self.alone = (near @ eighth).sum(axis=1) <= 3
        """Whether the example has ink of only a few directions round each probe."""
        self.coarse = self._sampled(core, *_COARSE)
        """Fewer points, for a first fit that only stretches."""
        self.rigid = Deformation(
            _modes(self.coarse.points)[:, :SHEAR].copy(), _STIFFNESS[:SHEAR], 0.0
        )

    def _sampled(self, core: np.ndarray, finest: float, most: int) -> Samples:
        rows, spacing = [], max(finest, self.lengths.sum() / most)
        for number, (path, size) in enumerate(zip(self.paths, self.lengths, strict=True)):
            closed = len(path) > 3 and path[0] == path[-1]
            count = max(8 if closed else 2 + (size > 1.2 * spacing), round(size / spacing) + 1)
            shares = np.linspace(0, 1, count, endpoint=not closed)
            tangents = along(path, shares + 0.3 / count) - along(path, shares - 0.3 / count)
            free = np.zeros(count)
            free[[0, -1]] = (0, 0) if closed else (-1, 1)
            share = np.full(count, max(size, 0.02) / count * self.weights[number])
            rows.append(
                (
                    along(path, shares),
                    np.exp(1j * np.angle(tangents)),
                    share,
                    [number] * count,
                    free,
                )
            )
        points, tangents, shares, part, free = map(np.concatenate, zip(*rows, strict=True))
        dense, owner = self._dense
        ends = np.flatnonzero(free)
        gaps = np.abs(points[ends, None] - dense) - self.widths[owner] / 2
        gaps[part[ends, None] == owner] = np.inf
        free[ends[gaps.min(axis=1) < 0.015 + self.widths[part[ends]] / 2 + 1 / abs(self.unit)]] = 0
        free[~core[part] & (np.abs(points + free * tangents * 0.1) > np.abs(points) + 0.03)] = 0
        hull = (points[core[part], None] * COMPASS.conj()).real.max(axis=0)
        return Samples(points, tangents, shares, part, free, hull)

    @cached_property
    def attached(self) -> Reals:
        """For each part, the share of all ink that it is connected with."""
        dense, owner = self._dense
        reach = 0.02 + self.pen + 1 / abs(self.unit)
        touching = owner[KDTree(as_xy(dense)).query_pairs(min(reach, 0.12), output_type="ndarray")]
        group = connected_components(len(self.paths), touching)
        shares: Reals = np.bincount(group, self.lengths)[group] / max(self.lengths.sum(), 1e-6)
        return shares

    @cached_property
    def _dense(self) -> tuple[Points, Ints]:
        counts = (self.lengths * 70).astype(int) + 2
        shares = [np.linspace(0, 1, count) for count in counts]
        return np.concatenate(list(map(along, self.paths, shares))), np.arange(len(counts)).repeat(
            counts
        )

    def _drawn(self) -> tuple[Plane, Plane, float]:
        scale = _CANVAS / 2 / (self.reach + 0.15)
        ink, fill = np.zeros((2, _CANVAS, _CANVAS), np.uint8)
        for path, width, filled in zip(self.paths, self.widths, self.filled, strict=True):
            placed = path * scale + _CANVAS / 2 * (1 + 1j)
            stroke(ink, [placed], min(width, 1) * scale)
            if filled:
                flood(fill, [placed])
        return ink | fill, fill, scale

    def _rays(self) -> Rays:
        """From corners, junctions and true ends; long ones first, and of different strokes."""
        dense, owner = self._dense
        loose = self.samples.points[self.samples.free != 0]
        found = []
        for number, path in enumerate(self.paths):
            others, weight = dense[owner != number], self.weights[number]
            pairs = list(pairwise(path)) if len(path) < 3 or self.filled[number] else []
            if len(path) > 2 and path[0] != path[-1]:
                sharp = np.abs(np.diff(np.unwrap(np.angle(np.diff(path))))) > 0.9
                pairs = [(path[0], path[1]), (path[-2], path[-1])]
                pairs += pairwise(path[np.concatenate([[True], sharp, [True]])])
            if len(path) > 2 and path[0] == path[-1] and not pairs:
                pairs = list(pairwise(path))
            for a, b in pairs:
                for start, stop in ((a, b), (b, a)):
                    marked = np.append(loose, others if len(path) < 3 else start)
                    if np.abs(marked - start).min(initial=1) < 0.03 + self.widths[number]:
                        found.append((start, stop - start, weight))
            if len(path) == 2 or bow(path) < 0.02:  # Where other strokes end on this one.
                tips = np.array(
                    [p[end] for p in self.paths if p is not path for end in (0, -1)], complex
                )
                for tip in tips[np.abs(tips[:, None] - dense[owner == number]).min(axis=1) < 0.03]:
                    found += [(tip, end - tip, weight) for end in path[[0, -1]]]
        if not found:
            found = [(path[0], path[-1] - path[0], 1.0) for path in self.paths]
        origins, runs, weights = np.array(found).T
        merit = np.minimum(np.abs(runs), 0.6) * (0.5 + weights.real) * (np.abs(runs) > 0.05)
        chosen: list[int] = []
        while len(chosen) < _RAYS and merit.max() > 0:
            chosen.append(best := int(merit.argmax()))
            same = np.abs(origins - origins[best]) < 0.06
            merit *= np.where(same, 0.6 * (np.abs(np.angle(runs * runs[best].conj())) > 0.2), 1)
        # A wire may turn at once.
        least = np.abs(runs[chosen]) * np.where(weights.real[chosen] < 0.7, 0.5, 1)
        return Rays(origins[chosen], np.exp(1j * np.angle(runs[chosen])), least)

    def _symmetries(self, core: np.ndarray) -> list[tuple[complex, bool]]:
        """The turns, each after a mirroring or not, that leave it as it is."""
        dense, owner = self._dense
        tree, allowed = KDTree(as_xy(dense)), np.where(core[owner], 0.03, 0.25)
        found = [(1 + 0j, False)]
        for mirrored in (False, True):
            for turn in (1 + 0j, 1j, -1 + 0j, -1j)[not mirrored :]:
                moved = (dense.conj() if mirrored else dense) * turn
                if (tree.query(as_xy(moved))[0] < allowed).all():
                    found.append((turn, mirrored))
        return found

    def _probes(self) -> tuple[Ints, Points]:
        """Points for a quick test, each far from those before it; and spots of blank paper."""
        samples = self.samples
        weights = self.weights[samples.part] / self.weights.max()
        gaps, chosen = np.abs(samples.points) + 1, []
        for _ in range(min(_PROBES, len(gaps))):
            chosen.append(best := int((gaps * weights**2).argmax()))
            kinks = np.abs((samples.tangents * samples.tangents[best].conj()).imag)
            gaps = np.minimum(gaps, np.abs(samples.points - samples.points[best]) + 0.3 * kinks)
        steps = np.linspace(-0.6, 0.6, 7)
        spots = (steps[:, None] + 1j * steps).ravel()
        beyond = ((spots[:, None] * COMPASS.conj()).real - samples.hull).max(axis=1)
        clear = np.abs(spots[:, None] - samples.points).min(axis=1)
        return np.array(chosen), spots[(beyond < 0.15) & (clear > 0.13)]


def _side(diagonal: complex) -> float:
    return max(diagonal.real, diagonal.imag)


_KNOTS = np.linspace(-0.5, 0.5, 5)
_BUMPS = np.array([-1 - 1j, 1 - 1j, 0, -1 + 1j, 1 + 1j]) * 0.35


def _modes(points: Points) -> Points:
    """Shifting, scaling and turning; stretching and shearing; other proportions along each axis,
    which keep upright strokes upright; and a hand's wobble."""
    x, y, one = points.real[:, None], points.imag[:, None], np.ones(len(points))
    across, down = (np.exp(-(((at - _KNOTS) / 0.2) ** 2)) for at in (x, y))
    bumps = np.exp(-(np.abs((points[:, None] - _BUMPS) / 0.4) ** 2))
    affine = [one, 1j * one, points, 1j * points, points.conj(), 1j * points.conj()]
    return np.column_stack([*affine, across, 1j * down, bumps, 1j * bumps])
