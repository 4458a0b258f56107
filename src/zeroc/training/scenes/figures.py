"""Random figures of connected strokes, and other drawings of them. Never trained on."""

from itertools import combinations

import numpy as np

from zeroc.pictures.components import label_components, labelled_regions
from zeroc.pictures.region import Region
from zeroc.training.scenes import geometry
from zeroc.training.scenes.hd import add_distractors, place
from zeroc.training.scenes.outlines import Stamp, turned

_LATTICE = 7


def random_figure(rng: np.random.Generator, strokes: int) -> Stamp:
    """A figure on every other row and column, so that no two strokes lie side by side."""
    while True:
        grid = np.zeros((2 * _LATTICE - 1, 2 * _LATTICE - 1), np.int32)
        grid[2 * rng.integers(_LATTICE), 2 * rng.integers(_LATTICE)] = 1
        for _ in range(20 * strokes):
            row, column = 2 * rng.choice(np.argwhere(grid[::2, ::2]))
            view, at, through = (grid, row, column) if rng.random() < 0.5 else (grid.T, column, row)
            before, after = 2 * rng.integers(0, 4, size=2) * (rng.random(2) < 0.6)
            view[at, max(0, through - before) : through + after + 1] = 1
            if len(geometry.lines(grid)) == strokes:
                return Region.from_mask(grid != 0).crop


def redrawn(rng: np.random.Generator, figure: Stamp) -> Stamp:
    """The figure with other distances between its strokes, turned and mirrored."""
    for axis in (0, 1):
        times = np.ones(figure.shape[axis], int)
        times[1::2] = rng.integers(1, 4, size=len(times[1::2]))
        figure = figure.repeat(times, axis)
    return turned(figure, rng)


def among_distractors(
    rng: np.random.Generator, figure: Stamp, size: int
) -> tuple[geometry.Grid, Region]:
    """A figure among simple shapes and random figures. None of them has the figure's junctions."""
    strokes = len(geometry.lines(figure.astype(np.int32)))
    while True:
        grid = np.zeros((size, size), np.int32)
        region = place(rng, grid, figure, int(rng.integers(1, 10)))
        assert region
        alone = grid.copy()
        add_distractors(rng, grid, 2)
        for count in (strokes, max(2, strokes - 1), strokes + 1):
            place(rng, grid, random_figure(rng, count), int(rng.integers(1, 10)))
        others = labelled_regions(label_components(grid - alone))
        if all(_junctions(other.crop) != _junctions(figure) for other in others):
            return grid, region


def _junctions(figure: Stamp) -> list[str]:
    pairs = combinations(geometry.lines(figure.astype(np.int32)), 2)
    kinds = {"perp-edge", "perp-mid", "cross"}
    return sorted(name for a, b in pairs for name in geometry.line_relations(a, b) & kinds)
