"""Teach `diagonal` and `acute-angle` from 200 pictures, then find a triangle and a Z.

No training picture holds either: a stroke there takes part in one acute angle at most.
Run it with a folder for the pack: python examples/new_primitives.py out
"""

import sys
from itertools import combinations
from pathlib import Path

import numpy as np

import zeroc

STEPS = np.array([(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)])
SIZE = 20

CONCEPTS = """
[triangle]
parts = { slope = "diagonal", base = "line", side = "line" }
relations = ["slope acute-angle base", "slope acute-angle side", "base perp-edge side"]

[Z]
parts = { top = "line", slope = "diagonal", bottom = "line" }
relations = ["top acute-angle slope", "bottom acute-angle slope", "top parallel bottom"]
"""


def stroke(start, direction, length):
    return [
        tuple(cell) for cell in (start + np.arange(length)[:, None] * STEPS[direction % 8]).tolist()
    ]


def acute(a, b):
    """Whether two strokes share an end and leave it 45 degrees apart."""
    return any(
        p[0] == q[0] and np.abs(np.subtract(p[1], q[1])).sum() == 1
        for p in (a, a[::-1])
        for q in (b, b[::-1])
    )


def figure(rng):
    """One stroke, or two that meet at any angle: at their ends or anywhere along the first."""
    direction = rng.integers(8)
    first = stroke(rng.integers(SIZE, size=2), direction, rng.integers(4, 11))
    if rng.random() < 0.15:
        return [first]
    start = first[0] if rng.random() < 0.8 else first[rng.integers(2, len(first) - 1)]
    turn = rng.choice([1, -1, 1, -1, 2, -2, 3, -3])
    return [first, stroke(np.array(start), direction + turn, rng.integers(4, 11))]


def scene(rng):
    """A few figures that keep clear of each other, with every stroke and angle labelled."""
    grid, strokes = np.zeros((SIZE, SIZE), int), []
    for _ in range(30):
        drawn = figure(rng)
        cells = np.concatenate(drawn)
        if cells.min() >= 0 and cells.max() < SIZE:
            around = (cells[:, None] + STEPS).reshape(-1, 2).clip(0, SIZE - 1)
            if not grid[tuple(around.T)].any():
                grid[tuple(cells.T)] = rng.integers(1, 10)
                strokes += drawn
    masks = []
    for cells in strokes:
        mask = np.zeros(grid.shape, bool)
        mask[tuple(np.transpose(cells))] = True
        masks.append(("diagonal" if np.subtract(cells[0], cells[1]).all() else "line", mask))
    pairs = combinations(enumerate(strokes), 2)
    return zeroc.Labelled(
        grid, masks, [(i, "acute-angle", j) for (i, a), (j, b) in pairs if acute(a, b)]
    )


def unseen():
    """A triangle on the left, a Z on the right, and a lone angle below."""
    grid = np.zeros((18, 22), int)
    for color, start, direction, length in [
        (2, (1, 1), 1, 8),
        (2, (1, 1), 2, 8),
        (2, (8, 1), 0, 8),
        (3, (1, 12), 0, 8),
        (3, (1, 19), 3, 8),
        (3, (8, 12), 0, 8),
        (4, (16, 5), 0, 9),
        (4, (16, 5), 7, 6),
    ]:
        grid[tuple(np.transpose(stroke(np.array(start), direction, length)))] = color
    return grid


def main(folder, steps=None):
    folder.mkdir(parents=True, exist_ok=True)
    pack = folder / "angles.safetensors"
    scores = zeroc.train(scene, pack, scenes=200, symmetric=["acute-angle"], steps=steps)
    print("F1 on held-out scenes:", scores)
    model = zeroc.load("grid", pack).with_concepts(CONCEPTS)
    found = {
        name: [m.box for m in model.detect(name, unseen(), all=True)] for name in ("triangle", "Z")
    }
    print("Boxes of the matches:", found)
    return scores, found


if __name__ == "__main__":
    main(Path(sys.argv[1] if len(sys.argv) > 1 else "out"))
