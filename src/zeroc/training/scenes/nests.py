"""Plain training scenes of rectangles and E shapes that nest and touch, but share no cell."""

from itertools import permutations

import numpy as np

from zeroc.pictures.picture import Picture
from zeroc.pictures.region import Region
from zeroc.training.scenes import geometry
from zeroc.training.scenes.example import Example
from zeroc.training.scenes.outlines import Stamp, comb, outline, turned

_KINDS = {"rect": 0.48, "e-shape": 0.3, "comb": 0.15, "block": 0.07}


def nest_scene(rng: np.random.Generator, size: int = 20) -> Example:
    """Two to four shapes. Never a hierarchical concept, and never a relation of an `e-shape`."""
    grid = np.zeros((size, size), np.int32)
    colors = rng.permutation(9)[: rng.choice([1, 2, 2])] + 1
    placed: dict[Region, str] = {}
    wanted = rng.integers(2, 5)
    for _ in range(40):
        kind = str(rng.choice(list(_KINDS), p=list(_KINDS.values())))
        rects = [region for region in placed if placed[region] == "rect"]
        room = np.array([0, 0, size, size])
        if rects and rng.random() < 0.6:
            room = np.add(rects[rng.integers(len(rects))].box, [1, 1, -1, -1])
        elif placed and rng.random() < 0.7:  # The strip on one side of a shape.
            side = rng.integers(4)
            room[side] = list(placed)[rng.integers(len(placed))].box[(side + 2) % 4]
        stamp = _stamp(rng, kind, *(room[2:] - room[:2]).tolist())
        if stamp is None:
            continue
        top, left = (_near_ends(rng, room[i], room[i + 2] - stamp.shape[i]) for i in (0, 1))
        region = Region(top, left, stamp)
        trial = placed | {region: kind}
        kinds = ([r for r in trial if trial[r] == name] for name in ("rect", "e-shape"))
        if grid[region.window()].any() or geometry.holds_hierarchical(*kinds):
            continue
        grid[region.window()][stamp] = rng.choice(colors)
        placed = trial
        if len(placed) == wanted:
            break
    related = [(i, region) for i, region in enumerate(placed) if placed[region] != "e-shape"]
    relations = [
        (i, name, j)
        for (i, a), (j, b) in permutations(related, 2)
        for name in geometry.box_relations(a, b)
    ]
    concepts = [{kind} & {"rect", "e-shape"} for kind in placed.values()]
    return Example(Picture.from_grid(grid), list(placed), concepts, relations)


def _stamp(rng: np.random.Generator, kind: str, rows: int, columns: int) -> Stamp | None:
    """A shape that fits the room, or None."""
    if min(rows, columns) < 3:
        return None
    if kind == "rect":
        return outline(_near_ends(rng, 3, min(rows, 18)), _near_ends(rng, 3, min(columns, 18)))
    height, width = (_near_ends(rng, 3, min(room, 10)) for room in (rows, columns))
    if kind == "block":
        return np.ones((min(height, 7), min(width, 7)), bool)
    if kind == "e-shape":
        if max(height, width) < 5:
            return None
        if height < 5:
            height, width = width, height
        middle = height // 2 if rng.random() < 0.6 else int(rng.integers(2, height - 2))
        arms = [0, middle, height - 1]
    else:
        choices = [[0], [height // 2], [0, height - 1]] + [[0, height // 2]] * (height > 3)
        arms = choices[rng.integers(len(choices))]
    for _ in range(8):
        stamp = turned(comb(height, width, arms), rng)
        if stamp.shape[0] <= rows and stamp.shape[1] <= columns:
            return stamp
    return None


def _near_ends(rng: np.random.Generator, low: int, high: int) -> int:
    """A whole number from `low` to `high`, often one of the two."""
    return int((low, high)[rng.integers(2)] if rng.random() < 0.35 else rng.integers(low, high + 1))
