"""The log-odds of each relation, and the value of each measure, computed from geometry."""

from collections.abc import Sequence
from functools import cached_property
from typing import final

import numpy as np
import shapely

from zeroc.packs.drawing.geometry import Ints, Reals
from zeroc.packs.drawing.primitives.outline import SURE, Outline, within

_PARALLEL, _SQUARE = 16.0, 22.0
"""Degrees off at which lines are as likely as not to be parallel, or at a right angle."""


def _above(margin: Reals, tolerance: Reals | float) -> Reals:
    """Log-odds that are 0 where a margin equals its tolerance, and sure at twice that."""
    odds: Reals = (SURE * (margin / tolerance - 1)).clip(-2 * SURE, SURE)
    return odds


def _all(*odds: Reals) -> Reals:
    least: Reals = np.minimum.reduce(odds)
    return least


@final
class Pairs:
    """Each attribute is (2, pairs): of the first and of the second of each pair."""

    def __init__(self, outlines: Sequence[Outline], pairs: Ints) -> None:
        self._outlines, self._pairs = outlines, pairs.T
        ends = np.array([one.axis for one in outlines], complex).reshape(-1, 2)[self._pairs]
        self.starts, self.chords = ends[..., 0], ends[..., 1] - ends[..., 0]
        self.sizes = np.maximum(np.abs(self.chords), 1)
        self.widths = np.array([one.width for one in outlines])[self._pairs]
        self.lines = np.array([one.line for one in outlines])[self._pairs].min(axis=0)
        self.boxes = np.array([one.region.box for one in outlines]).reshape(-1, 4)[self._pairs]

    @cached_property
    def angle(self) -> Reals:
        degrees: Reals = (
            np.abs(np.angle((self.chords[0] * self.chords[1].conj()) ** 2)) * 90 / np.pi
        )
        return degrees

    @property
    def ratio(self) -> Reals:
        ratio: Reals = self.sizes[0] / self.sizes[1]
        return ratio

    @property
    def distance(self) -> Reals:
        first, second = self.starts + self.chords / 2
        distance: Reals = np.abs(first - second) / self.sizes[1]
        return distance

    def relations(self) -> dict[str, Reals]:
        return self._of_lines() | self._of_sizes() | self._of_areas()

    def _of_lines(self) -> dict[str, Reals]:
        (a, b), between = self.chords, self.starts[1] - self.starts[0]
        turn = (a.conj() * b).imag
        turn = np.where(np.abs(turn) < 1e-6, 1e-6, turn)
        shares = np.array([(between.conj() * b).imag, (between.conj() * a).imag]) / turn
        # How far the junction lies inside each line's nearer end.
        depths = np.minimum(shares, 1 - shares) * self.sizes
        slack = 1 + self.widths.mean(axis=0) + 0.1 * np.minimum(self.sizes, 1.5 * self.sizes[::-1])
        slack = np.minimum(slack, 0.3 * self.sizes)
        at_end, inner = within(depths, slack), _above(depths, slack)
        square = _all(self.lines, within(90 - self.angle, _SQUARE))
        parallel = _all(self.lines, within(self.angle, _PARALLEL))
        other = np.array([between, between + b]) / np.where(a, a, 1)
        beside = np.minimum(other.real.max(axis=0), 1) - np.maximum(other.real.min(axis=0), 0)
        apart = np.abs(other.imag.mean(axis=0)) * self.sizes[0]
        facing = _above(beside * self.sizes[0], 0.2 * self.sizes.min(axis=0))
        return {
            "parallel": parallel,
            "facing": _all(parallel, facing, _above(apart, self.widths.mean(axis=0) / 2)),
            "perp-edge": _all(square, *at_end),
            "perp-mid": _all(square, np.minimum(at_end, inner[::-1]).max(axis=0)),
            "cross": _all(self.lines, _above(self.angle, 12), *inner),
            "near-corner": _all(square, *within(depths, 1.7 * slack)),
        }

    def _of_sizes(self) -> dict[str, Reals]:
        growth = np.log(self.ratio)
        odds = {
            "same-length": within(growth, 0.15),
            "longer": _above(growth, 0.08),
            "much-longer": _above(growth - 0.23, 0.1),
        }
        for name, axis in (("above", 0), ("left-of", 1)):
            start, stop = self.boxes[..., axis], self.boxes[..., axis + 2]
            slack = 1 + self.widths.sum(axis=0) + 0.15 * (stop - start).max(axis=0)
            ahead = np.diff(start + stop, axis=0)[0] / 2
            odds[name] = _all(within((stop[0] - start[1]).clip(0), slack), _above(ahead, 1))
        return odds

    def _of_areas(self) -> dict[str, Reals]:
        """Only pairs whose boxes are near or alike are looked at closely."""
        low, high = self.boxes[..., :2], self.boxes[..., 2:]
        slack = 1.5 + 0.05 * self.sizes.min(axis=0)
        gaps = (low.max(axis=0) - high.min(axis=0)).max(axis=1).astype(float)
        near = np.flatnonzero(gaps < 2 * slack)
        inks, hulls = self._geometry(near, "ink"), self._geometry(near, "hull")
        gaps[near] = (shapely.distance(*inks) - self.widths[:, near].mean(axis=0)).clip(0)
        inside, overlap = np.zeros((2, len(gaps)), bool)
        inside[near], overlap[near] = (
            shapely.contains_properly(hulls[1], inks[0]),
            shapely.intersects(*hulls),
        )
        unlike = np.abs(np.diff(high - low, axis=0)[0]).max(axis=1).astype(float)
        tolerance = 1.5 + 0.1 * self.sizes.max(axis=0)
        for pair in np.flatnonzero(unlike < 1.5 * tolerance):
            first, second = (self._outlines[end].ink for end in self._pairs[:, pair])
            shift = np.diff(low[:, pair] + high[:, pair], axis=0)[0, ::-1] / 2
            with np.errstate(invalid="ignore"):  # Shapely 2.0 warns here without cause.
                moved = shapely.transform(first, shift.__add__)
                unlike[pair] = shapely.hausdorff_distance(moved, second)
        return {
            "touches": within(gaps, slack),
            "inside": np.where(inside, SURE, -SURE),
            "non-overlap": np.where(overlap, -SURE, SURE),
            "same-shape": within(unlike, tolerance),
        }

    def _geometry(self, rows: Ints, name: str) -> np.ndarray:
        found = np.empty((2, len(rows)), object)
        for side, ends in zip(found, self._pairs[:, rows], strict=True):
            side[:] = [getattr(self._outlines[end], name) for end in ends]
        return found
