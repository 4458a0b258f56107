"""Test pictures like the paper's HD-Letter and HD-Concept (appendix A.9). Never trained on."""

from dataclasses import dataclass
from typing import final

import numpy as np
from scipy import ndimage

from zeroc.pictures.region import Region
from zeroc.training.scenes.geometry import Grid
from zeroc.training.scenes.outlines import Stamp, comb, outline, turned

LETTERS = ("E", "F", "A")
HIERARCHICAL = ("concept1", "concept2", "concept3")


@final
@dataclass(frozen=True)
class Case:
    """A grid and where its one instance of `label` is."""

    grid: Grid
    label: str
    region: Region


def letter(label: str, height: int, width: int) -> Stamp:
    """An upright E, F or A."""
    stamp = comb(height, width, [0, height // 2] + [height - 1] * (label == "E"))
    stamp[:, -1] |= label == "A"
    return stamp


def letter_case(rng: np.random.Generator, label: str, distractors: int = 0, size: int = 16) -> Case:
    """A turned and mirrored letter, and distractors that do not touch it."""
    height = int(rng.integers(5 if label == "E" else 4, 11))
    stamp = turned(letter(label, height, int(rng.integers(3, 10 if label == "A" else 9))), rng)
    grid = np.zeros((size, size), np.int32)
    region = place(rng, grid, stamp, int(rng.integers(1, 3)))
    assert region
    add_distractors(rng, grid, distractors)
    return Case(grid, label, region)


def concept_case(rng: np.random.Generator, label: str, distractors: int = 0) -> Case:
    """Two rectangles and an E on 20×20. Without distractors the parts may touch and merge."""
    gap = 1 if distractors else 0
    while True:
        grid = np.zeros((20, 20), np.int32)
        e_shape = turned(letter("E", int(rng.integers(5, 9)), int(rng.integers(3, 9))), rng)
        outer = _within(rng, outline(*rng.integers(6, 19, size=2).tolist()), None, 0)
        assert outer
        inner = _within(rng, outline(*rng.integers(3, 15, size=2).tolist()), outer, gap)
        if not inner:
            continue
        host = {"concept1": None, "concept2": outer, "concept3": inner}[label]
        third = _within(rng, e_shape, host, gap)
        avoided = {"concept1": outer, "concept2": inner}.get(label)
        if not third or (avoided and _boxes_meet(third, avoided, gap)):
            continue
        for part in (outer, inner, third):
            grid[part.window()][part.crop] = rng.integers(1, 3)
        add_distractors(rng, grid, distractors, avoid=outer)
        return Case(grid, label, Region.union([outer, inner, third]))


def add_distractors(
    rng: np.random.Generator, grid: Grid, count: int, avoid: Region | None = None
) -> None:
    """Draw up to `count` of C, L, T, rectangle and block where there is room."""
    for _ in range(20 * count):
        height, width = rng.integers(3, 9, size=2).tolist()
        stamps = [
            comb(height, width, [0, height - 1]),
            comb(height, width, [0]),
            comb(height, width, [height // 2]),
            outline(height, width),
            np.ones((height, width), bool),
        ]
        stamp = turned(stamps[rng.integers(len(stamps))], rng)
        count -= place(rng, grid, stamp, int(rng.integers(1, 3)), avoid) is not None
        if not count:
            return


def place(
    rng: np.random.Generator, grid: Grid, stamp: Stamp, color: int, avoid: Region | None = None
) -> Region | None:
    """Draw a stamp where its box touches nothing, if one of a few random spots is free."""
    taken = ndimage.binary_dilation(grid != 0, np.ones((3, 3)))
    if avoid:
        taken[avoid.window()] = True
    for top, left in rng.integers(0, np.array(grid.shape) - stamp.shape + 1, (10, 2)).tolist():
        region = Region(top, left, stamp)
        if not taken[region.window()].any():
            grid[region.window()][stamp] = color
            return region
    return None


def _within(rng: np.random.Generator, stamp: Stamp, host: Region | None, gap: int) -> Region | None:
    box = (
        np.array(host.box) + np.array([1, 1, -1, -1]) * (1 + gap)
        if host
        else np.array([0, 0, 20, 20])
    )
    last = box[2:] - stamp.shape
    if (last < box[:2]).any():
        return None
    top, left = rng.integers(box[:2], last + 1).tolist()
    return Region(top, left, stamp)


def _boxes_meet(a: Region, b: Region, gap: int) -> bool:
    return all(a.box[i] < b.box[i + 2] + gap and b.box[i] < a.box[i + 2] + gap for i in (0, 1))
