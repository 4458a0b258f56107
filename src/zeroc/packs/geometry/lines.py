"""Lines that the networks do not propose: diagonal ones, and those with a flaw."""

from collections.abc import Iterator
from typing import final

import numpy as np
from numpy.typing import NDArray

from zeroc import limits
from zeroc.errors import LimitError
from zeroc.packs.pack import Completion
from zeroc.pictures.components import Ints, grouped_regions
from zeroc.pictures.region import Region

_GAP = 1.7
"""The cost of the first cell that a line lacks, times the line's length."""
_STUB = 0.1
"""The cost of one cell past a line's end."""
_CUT = 0.4
"""The cost of an end past which the ink goes on further."""
_BURIED = 0.22
"""The cost of a line that is nowhere one cell wide."""

_GAPS = 2
_OVERSHOOT = 6
"""From this length on, a line owns the one cell by which it passes a junction."""


@final
class Mended(Region):
    """A line as it would be without its flaw. It is never equal to a mask of the picture."""

    def __init__(self, top: int, left: int, crop: NDArray[np.bool_]) -> None:
        super().__init__(top, left, crop)
        self._key = (self.box, b"mended")


def diagonals(cells: NDArray[np.integer]) -> list[Region]:
    """Maximal diagonal runs of three or more cells of one colour that are thin somewhere."""
    found = []
    for way in (1, -1):
        grid = np.pad(cells[:, ::way], 1)
        here = grid[1:-1, 1:-1]
        thin = (grid[2:, 2:] == here) & (grid[2:, 1:-1] != here) & (grid[1:-1, 2:] != here)
        rows, columns = here.nonzero()
        order = np.lexsort((rows, columns - rows))
        rows, columns = rows[order], columns[order]
        runs = (grid[rows, columns] != here[rows, columns]).cumsum()
        kept = ((np.bincount(runs) >= 3) & (np.bincount(runs, thin[rows, columns]) > 0))[runs]
        columns = columns if way == 1 else cells.shape[1] - 1 - columns
        found += grouped_regions(runs[kept], np.column_stack([rows, columns])[kept])
    return found


def completions(cells: NDArray[np.integer]) -> dict[Region, Completion]:
    """Lines with gaps, stretches of lines between junctions, and lines within thicker ink."""
    found: dict[Region, Completion] = {}
    for upright in (False, True):
        grid = np.pad(cells.T if upright else cells, 2)
        for row in np.flatnonzero(grid.any(axis=1)).tolist():
            for color in set(grid[row].tolist()) - {0}:
                for start, inked, flaw, cost, spare in _flawed(grid[row - 2 : row + 3] == color):
                    top, left = (start - 2, row - 2) if upright else (row - 2, start - 2)
                    crop = inked[:, None] if upright else inked[None]
                    line = Mended(top, left, np.ones_like(crop))
                    new = Completion(Region.from_mask(crop, top, left), flaw, cost, spare)
                    found[line] = min(found.get(line, new), new, key=lambda one: one.cost)
                    if len(found) > limits.CANDIDATES:
                        raise LimitError(
                            f"too dense for a forgiving match: more ways to complete its lines"
                            f" than the limit of {limits.CANDIDATES:,}"
                        )
    return found


def _flawed(band: NDArray[np.bool_]) -> Iterator[tuple[int, NDArray[np.bool_], str, float, int]]:
    """The flawed lines along the middle of five rows: start, inked cells, flaw, cost and spare."""
    own, side = band[2], band[1] + 2 * band[3]
    steps = own[:-1] & own[1:]
    thin = steps & (side[:-1] & side[1:] == 0)
    beside = (side != np.roll(side, 1)) | (side != np.roll(side, -1))
    before, after = np.roll(own, 1), np.roll(own, -1)
    meets = (side > 0) & beside | (band[0] | band[4]) & (side == 0) & own
    stops = own & ~(before & after) | meets & (own | before | after)
    inked, chains = own.tolist(), (~(own | before & after | stops)).cumsum()
    places = stops.nonzero()[0]
    for chain in np.split(places, np.diff(chains[places]).nonzero()[0] + 1):
        for start, end in _spans(chain.tolist(), inked):
            gaps = end - start + 1 - sum(inked[start : end + 1])
            cuts = [_beyond(inked, start, -1), _beyond(inked, end, 1)]
            buried = not gaps and not thin[start:end].any()
            if gaps or any(cuts) or buried:
                flaw = "has a gap" if gaps else "goes on" if any(cuts) else "lies in thicker ink"
                cost = _GAP * gaps**2 / (end - start + 1) + _BURIED * buried
                cost += _STUB * cuts.count(1) + _CUT * cuts.count(2)
                swell = [
                    cut == 2 and not thin[at]
                    for cut, at in zip(cuts, (start - 2, end + 1), strict=True)
                ]
                cost -= (_CUT - _STUB) * sum(swell)  # A stroke ends where it runs into a patch.
                stubs = [
                    cut == 1 and side[at] > 0 for cut, at in zip(cuts, (start, end), strict=True)
                ]
                spare = int(sum(stubs)) * (end - start + 1 + sum(cuts) >= _OVERSHOOT)
                yield start, own[start : end + 1], flaw, cost, spare


def _spans(stops: list[int], inked: list[bool]) -> Iterator[tuple[int, int]]:
    for index, start in enumerate(stops):
        for end in stops[index + 1 :]:
            shown = sum(inked[start : end + 1])
            if end - start + 1 - shown > _GAPS:
                break
            if shown >= 2 and 2 * shown > end - start + 1:
                yield start, end


def _beyond(inked: list[bool], end: int, step: int) -> int:
    """Whether the ink goes on past an end: by 0, by 1, or by 2 cells or more."""
    return (inked[end] and inked[end + step]) * (1 + inked[end + 2 * step])


def segment(region: Region) -> tuple[int, int, int, int, int]:
    """A straight mask's first cell, step and number of steps. Any other has no step."""
    (top, left, _, right), (height, width) = region.box, region.crop.shape
    if region.area == max(height, width) > 1:
        if height == 1 or width == 1:
            return top, left, int(width == 1), int(height == 1), region.area - 1
        if height == width and region.crop.diagonal().all():
            return top, left, 1, 1, height - 1
        if height == width and region.crop[:, ::-1].diagonal().all():
            return top, right - 1, 1, -1, height - 1
    return top, left, 0, 0, 0


def line_relations(first: Ints, second: Ints) -> dict[str, NDArray[np.bool_]]:
    """Which relations hold between (pairs, 5) segments."""
    offset, a, b = second[:, :2] - first[:, :2], first[:, 2:4], second[:, 2:4]
    lengths = np.array([first[:, 4], second[:, 4]])

    def cross(u: Ints, v: Ints) -> Ints:
        return u[:, 0] * v[:, 1] - u[:, 1] * v[:, 0]

    turn, both = cross(a, b), lengths.all(axis=0)
    # Where the lines meet along each, and how far inside its nearer end: -1 is the cell past it.
    along = np.array([cross(offset, b), cross(offset, a)]) / np.where(turn, turn, 1)
    depths = np.minimum(along, lengths - along)
    meet = both & (turn != 0) & (depths.min(axis=0) >= -1) & (depths.max(axis=0) > -1)
    square, inner = meet & ((a * b).sum(axis=1) == 0), (depths > 0).sum(axis=0)
    start = (offset * a).sum(axis=1) / (a * a).sum(axis=1).clip(min=1)
    beside = np.minimum(lengths[0], start + lengths[1]) - np.maximum(0, start) >= 1
    return {
        "parallel": both & (turn == 0),
        "facing": both & (turn == 0) & beside & (cross(offset, a) != 0),
        "perp-edge": square & (inner == 0),
        "perp-mid": square & (inner == 1),
        "cross": meet & (inner == 2),
        "near-corner": square & (depths <= (lengths + 1 >= _OVERSHOOT)).all(axis=0),
    }
