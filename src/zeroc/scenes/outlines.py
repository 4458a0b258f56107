"""The concepts of the `shapes` pack, drawn and found by plain geometry."""

import numpy as np
from numpy.typing import NDArray

from zeroc.pictures.region import Region
from zeroc.scenes.geometry import Grid

Stamp = NDArray[np.bool_]


def outline(height: int, width: int) -> Stamp:
    """A hollow rectangle."""
    stamp = np.ones((height, width), bool)
    stamp[1:-1, 1:-1] = False
    return stamp


def comb(height: int, width: int, arms: list[int]) -> Stamp:
    """A spine on the left with a full-width arm in each of the given rows."""
    stamp = np.zeros((height, width), bool)
    stamp[:, 0] = stamp[arms] = True
    return stamp


def turned(stamp: Stamp, rng: np.random.Generator) -> Stamp:
    """A random quarter turn and mirror image."""
    return np.rot90(stamp[:, :: rng.choice([1, -1])], int(rng.integers(4))).copy()


def shapes(grid: Grid) -> dict[str, list[Region]]:
    """Every `rect`, `solid-rect` and `e-shape`, also where it touches others of its colour."""
    found: dict[str, list[Region]] = {"rect": [], "solid-rect": [], "e-shape": []}
    for color in np.unique(grid[grid != 0]):
        ink = np.pad(grid == color, 1)
        for top, left, bottom, right in _boxes(ink):
            around = ink[top - 1 : bottom + 1, left - 1 : right + 1]
            content = around[1:-1, 1:-1]
            if content.all():
                if _stands_free(around):
                    found["solid-rect"].append(Region(top - 1, left - 1, content.copy()))
            elif _is_rect(around):
                found["rect"].append(Region(top - 1, left - 1, outline(*content.shape)))
            elif any(_is_e(view) for view in _sides(around)):
                found["e-shape"].append(Region(top - 1, left - 1, content.copy()))
    return found


def _boxes(ink: Stamp) -> list[list[int]]:
    """Boxes with ink in four corners, none in the middle of a plain stroke, edge or area."""
    windows = np.lib.stride_tricks.sliding_window_view(ink, (3, 3))
    plain = (windows == windows[..., :1]).all((2, 3)) | (windows == windows[..., :1, :]).all((2, 3))
    corner = ink & ~np.pad(plain, 1)
    rows, columns = corner.nonzero()
    first, last = ((rows[:, None] < rows) & (columns[:, None] < columns)).nonzero()
    boxes = np.stack([rows[first], columns[first], rows[last], columns[last]], axis=1)
    boxes = boxes[corner[boxes[:, 0], boxes[:, 3]] & corner[boxes[:, 2], boxes[:, 1]]]
    listed: list[list[int]] = (boxes + np.array([0, 0, 1, 1])).tolist()
    return listed


def _sides(around: Stamp) -> list[Stamp]:
    """The four quarter turns."""
    return [around, around.T[::-1], around[::-1, ::-1], around.T[:, ::-1]]


def _stands_free(around: Stamp) -> bool:
    """Only thin strokes are attached to a block."""
    return not any((side[0, 1:-2] & side[0, 2:-1]).any() for side in _sides(around))


def _is_rect(around: Stamp) -> bool:
    """An unbroken outline, each corner of which shows from the inside or from the outside."""
    return all(
        side[1, 1:-1].all() and not (side[2, 2] and side[0, 1] and side[1, 0])
        for side in _sides(around)
    )


def _is_e(around: Stamp) -> bool:
    """A spine on the left and three separate arms, of which the outer two stop at the box."""
    content = around[1:-1, 1:-1]
    height, width = content.shape
    arms = content[:, -1].nonzero()[0].tolist()
    if width < 3 or len(arms) != 3 or not 2 <= arms[1] <= height - 3:
        return False
    stops = all(not around[r, -1] or around[r - 1, -1] or around[r + 1, -1] for r in (1, height))
    return stops and np.array_equal(content, comb(height, width, [0, arms[1], height - 1]))
