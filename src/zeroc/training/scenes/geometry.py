"""What each grid primitive means, in plain geometry. It labels training scenes."""

from collections.abc import Iterator, Sequence
from itertools import permutations

import numpy as np
from numpy.typing import NDArray

from zeroc.pictures.region import Region

Grid = NDArray[np.int32]

LONG = 6
"""From this length on, one cell past a junction can count as an overshoot."""


def lines(grid: Grid, thick: bool = False) -> list[Region]:
    """Maximal straight runs of two or more cells of one colour.

    A line is one cell wide somewhere: at least one of its steps is in no 2×2 block of its
    colour. `thick` gives the other runs instead.
    """
    across = [Region(r, c, np.ones((1, n), bool)) for r, c, n in _runs(grid, thick)]
    return across + [Region(r, c, np.ones((n, 1), bool)) for c, r, n in _runs(grid.T, thick)]


def _runs(grid: Grid, thick: bool) -> Iterator[tuple[int, int, int]]:
    step = (grid[:, 1:] == grid[:, :-1]) & (grid[:, 1:] != 0)
    block = step[1:] & step[:-1] & (grid[1:, 1:] == grid[:-1, 1:])
    thin = step.copy()
    thin[1:] &= ~block
    thin[:-1] &= ~block
    changes = np.argwhere(np.diff(step, axis=1, prepend=False, append=False)).tolist()
    for (row, start), (_, stop) in zip(changes[::2], changes[1::2], strict=True):
        if thin[row, start:stop].any() != thick:
            yield row, start, stop - start + 1


def direction(region: Region) -> str | None:
    """Whether a mask is one straight stroke that is "horizontal" or "vertical"."""
    height, width = region.crop.shape
    if min(height, width) > 1 or region.area < max(2, height, width):
        return None
    return "horizontal" if height == 1 else "vertical"


def line_relations(a: Region, b: Region) -> set[str]:
    """The relations of the `lines` pack that hold between two masks. All are symmetric."""
    first, second = direction(a), direction(b)
    if not first or not second:
        return set()
    if first == second:
        along = 1 if first == "horizontal" else 0
        beside = min(a.box[along + 2], b.box[along + 2]) - max(a.box[along], b.box[along])
        apart = a.box[1 - along] != b.box[1 - along]
        return {"parallel", "facing"} if beside >= 2 and apart else {"parallel"}
    across, down = (a, b) if first == "horizontal" else (b, a)
    row, column = across.box[0], down.box[1]
    # How far the junction lies inside each line's nearer end: -1 is the cell just past it.
    depths = (
        min(column - across.box[1], across.box[3] - 1 - column),
        min(row - down.box[0], down.box[2] - 1 - row),
    )
    if min(depths) < -1 or depths == (-1, -1):
        return set()
    found = {("perp-edge", "perp-mid", "cross")[sum(depth > 0 for depth in depths)]}
    if depths[0] <= (across.area >= LONG) and depths[1] <= (down.area >= LONG):
        found.add("near-corner")
    return found


def holds_f(strokes: Sequence[Region]) -> bool:
    """Whether some line has one line at a corner and another in a T, as in F, E and A."""
    met: list[set[str]] = [set() for _ in strokes]
    for i, a in enumerate(strokes):
        for j in range(i):
            relations = line_relations(a, strokes[j])
            met[i] |= relations
            met[j] |= relations
    return any({"perp-edge", "perp-mid"} <= relations for relations in met)


def box_relations(a: Region, b: Region) -> set[str]:
    """The relations of the `shapes` pack that hold from `a` to `b`."""
    (t1, l1, b1, r1), (t2, l2, b2, r2) = a.box, b.box
    if t2 < t1 and l2 < l1 and b1 < b2 and r1 < r2:
        return {"inside"}
    return {"non-overlap"} if b1 <= t2 or b2 <= t1 or r1 <= l2 or r2 <= l1 else set()


def holds_hierarchical(rects: Sequence[Region], e_shapes: Sequence[Region]) -> bool:
    """Whether the shapes form concept1, concept2 or concept3."""
    apart, within = {"non-overlap"}, {"inside"}
    return any(
        (box_relations(e, inner), box_relations(e, outer))
        in [(apart, apart), (apart, within), (within, within)]
        for e in e_shapes
        for inner, outer in permutations(rects, 2)
        if box_relations(inner, outer) == within
    )


def layout_relations(grid: Grid, a: Region, b: Region) -> set[str]:
    """The relations of the `layout` pack that hold from `a` to `b`."""
    length, other = max(a.crop.shape), max(b.crop.shape)
    colors = {*grid[a.window()][a.crop].tolist(), *grid[b.window()][b.crop].tolist()}
    steps = ((0, 0), (0, 1), (1, 0), (0, -1), (-1, 0))
    near = all(a.box[i] <= b.box[i + 2] and b.box[i] <= a.box[i + 2] for i in (0, 1))
    holds = {
        "touches": near
        and any(b.shared(Region(a.box[0] + r, a.box[1] + c, a.crop)) for r, c in steps),
        "same-color": len(colors) == 1,
        "same-shape": np.array_equal(a.crop, b.crop),
        "same-length": length == other,
        "longer": length > other,
        "much-longer": 2 * length >= 3 * other,
        "above": _before(a, b, 0),
        "left-of": _before(a, b, 1),
    }
    return {name for name, true in holds.items() if true}


def _before(a: Region, b: Region, axis: int) -> bool:
    """`a` comes first, and they share one row or column at most; two if either is long."""
    start, stop, other_start, other_stop = (
        a.box[axis],
        a.box[axis + 2],
        b.box[axis],
        b.box[axis + 2],
    )
    slack = 1 + (max(stop - start, other_stop - other_start) >= LONG)
    return start + stop < other_start + other_stop and stop - other_start <= slack
