"""The concepts of the `shapes` pack, drawn and found by plain geometry."""

import numpy as np
from numpy.typing import NDArray

from zeroc.pictures.region import Region
from zeroc.training.scenes.geometry import Grid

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
        ink = np.pad(grid == color, 2)
        for top, left, bottom, right in _boxes(ink):
            around = ink[top - 1 : bottom + 1, left - 1 : right + 1]
            content = around[1:-1, 1:-1]
            if content.all():
                if _stands_free(around):
                    found["solid-rect"].append(Region(top - 2, left - 2, content.copy()))
            elif content[outline(*content.shape)].all():
                found["rect"].append(Region(top - 2, left - 2, outline(*content.shape)))
            elif any(_is_e(view) for view in _sides(around)):
                found["e-shape"].append(Region(top - 2, left - 2, content.copy()))
    return found


def _boxes(ink: Stamp) -> list[list[int]]:
    """Boxes whose four corners show."""
    flips = [np.s_[::down, ::across] for down in (1, -1) for across in (1, -1)]
    top_left, top_right, bottom_left, bottom_right = (_corners(ink[flip])[flip] for flip in flips)
    firsts, lasts = np.argwhere(top_left), np.argwhere(bottom_right)
    first, last = np.nonzero((firsts[:, None] < lasts).all(axis=2))
    boxes = np.hstack([firsts[first], lasts[last]])
    boxes = boxes[top_right[boxes[:, 0], boxes[:, 3]] & bottom_left[boxes[:, 2], boxes[:, 1]]]
    listed: list[list[int]] = (boxes + np.array([0, 0, 1, 1])).tolist()
    return listed


def _corners(ink: Stamp) -> Stamp:
    """Cells that can be a top left corner: those not in a plain stroke, edge or area, and those
    in the bend of a wall that is three cells thick."""
    around = np.lib.stride_tricks.sliding_window_view(ink, (5, 5))
    near = around[..., 1:4, 1:4]
    plain = (near == near[..., :1]).all((2, 3)) | (near == near[..., :1, :]).all((2, 3))
    bend = near.all((2, 3)) & ~around[..., 0, 2] & ~around[..., 2, 0]
    return ink & np.pad(~plain | bend, 2)


def _sides(around: Stamp) -> list[Stamp]:
    """The four quarter turns."""
    return [around, around.T[::-1], around[::-1, ::-1], around.T[:, ::-1]]


def _stands_free(around: Stamp) -> bool:
    """Only thin strokes are attached to a block."""
    return not any((side[0, 1:-2] & side[0, 2:-1]).any() for side in _sides(around))


def _is_e(around: Stamp) -> bool:
    """A spine on the left and three separate arms, of which the outer two stop at the box."""
    content = around[1:-1, 1:-1]
    height, width = content.shape
    arms = content[:, -1].nonzero()[0].tolist()
    if width < 3 or len(arms) != 3 or not 2 <= arms[1] <= height - 3:
        return False
    stops = all(not around[r, -1] or around[r - 1, -1] or around[r + 1, -1] for r in (1, height))
    return stops and np.array_equal(content, comb(height, width, [0, arms[1], height - 1]))
