"""Letters under the conditions that the peers are compared on."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy import ndimage

from zeroc.pictures.region import Region
from zeroc.training.scenes.hd import Case, add_distractors, letter_case, place
from zeroc.training.scenes.outlines import comb, turned

_SIDES = ndimage.generate_binary_structure(2, 1)


def uneven(rng: np.random.Generator, label: str) -> Case:
    """A letter whose bar is anywhere, and whose free arms have any length."""
    height, width = int(rng.integers(5, 11)), int(rng.integers(3, 9))
    arms = [0, int(rng.integers(2, height - 2))] + [height - 1] * (label == "E")
    stamp = comb(height, width, arms)
    if label == "A":
        stamp[: rng.integers(arms[1] + 2, height + 1), -1] = True
    else:
        for row in arms:
            stamp[row, rng.integers(3, width + 1) :] = False
    grid = np.zeros((16, 16), np.int32)
    region = place(rng, grid, turned(Region.from_mask(stamp).crop, rng), int(rng.integers(1, 3)))
    assert region
    add_distractors(rng, grid, 1)
    return Case(grid, label, region)


def touching(rng: np.random.Generator, label: str, same_color: bool) -> Case:
    """A letter and a distractor that shares a cell's side with it, but no cell."""
    while True:
        case = letter_case(rng, label)
        ink, other = case.grid != 0, np.zeros_like(case.grid)
        add_distractors(rng, other, 1)
        if not other[ink].any() and other[ndimage.binary_dilation(ink, _SIDES)].any():
            color = case.grid.max()
            case.grid[other != 0] = color if same_color else 3 - color
            return case


def gap(rng: np.random.Generator, label: str) -> Case:
    """A letter without one of its cells, never a stroke's free end, and a distractor."""
    case = letter_case(rng, label, 1)
    mask = case.region.mask(case.grid.shape)
    inner = np.argwhere(mask & (ndimage.convolve(mask.astype(int), _SIDES, mode="constant") > 2))
    cell = tuple(rng.choice(inner))
    case.grid[cell] = mask[cell] = False
    return Case(case.grid, label, Region.from_mask(mask))


def strays(rng: np.random.Generator, label: str) -> Case:
    """A letter with three more cells of its colour in or next to its box, and a distractor."""
    case = letter_case(rng, label, 1)
    near = np.zeros(case.grid.shape, bool)
    near[case.region.window()] = True
    free = np.argwhere(ndimage.binary_dilation(near, np.ones((3, 3))) & (case.grid == 0))
    case.grid[tuple(rng.choice(free, 3, replace=False).T)] = case.grid[
        tuple(case.region.cells()[0])
    ]
    return case


CONDITIONS: dict[str, Callable[[np.random.Generator, str], Case]] = {
    "clean": letter_case,
    "cluttered": partial(letter_case, distractors=3),
    "uneven strokes": uneven,
    "touching another colour": partial(touching, same_color=False),
    "touching its own colour": partial(touching, same_color=True),
    "a gap": gap,
    "stray cells": strays,
}
