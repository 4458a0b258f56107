"""The cells of flat colour that fill a rectangle of pixels, with or without lines between them."""

from dataclasses import dataclass, replace
from typing import Literal, final

import numpy as np
from numpy.typing import NDArray

from zeroc import limits
from zeroc.pictures.lattice import Ints, Seams, best_pitches

Packed = NDArray[np.uint32]
"""A colour as one number for each pixel or cell. 0 is transparent."""
Care = Literal["exact", "tolerant", "noisy"]
"""Whether every pixel counts; or specks, a frame and round corners do not; or nor do lines."""

_EVIDENCE = {"exact": 3.0, "tolerant": 5.0, "noisy": 10.0}
_SMALL = 32
"""A picture of at most so many cells along a side is taken at its word: its lines are cells."""


@final
@dataclass(frozen=True)
class Tiling:
    cells: Packed
    rows: Ints
    columns: Ints
    """The edges of the cells, in pixels."""
    pitch: tuple[float, float]
    line: int = 0
    """The width of the lines between cells."""
    evidence: float = 0.0
    assumed: str = ""
    """What was decided where the picture could also be read otherwise."""

    def beats(self, other: "Tiling") -> bool:
        """Whether it explains a picture better: by larger cells, or by like ones more exactly."""
        ratio = np.prod(self.pitch) / np.prod(other.pitch)
        needed = other.evidence if ratio > 1.7 else 1.5 * other.evidence + 5
        return bool(ratio > 0.8 and self.evidence > needed)

    def part(self, top: int, left: int, bottom: int, right: int) -> "Tiling":
        rows, columns = self.rows[top : bottom + 1], self.columns[left : right + 1]
        return replace(self, cells=self.cells[top:bottom, left:right], rows=rows, columns=columns)


def changes_in(pixels: np.ndarray) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Where a row differs from the next, and the same for the transposed picture."""
    return pixels[1:] != pixels[:-1], (pixels[:, 1:] != pixels[:, :-1]).T


def enlarged(pixels: Packed) -> Tiling:
    """The picture as an enlargement by the largest whole factor, which may be 1."""
    changes = [np.flatnonzero(differs.any(axis=1)) + 1 for differs in changes_in(pixels)]
    factor = int(np.gcd.reduce(np.concatenate([*changes, pixels.shape])))
    rows, columns = (np.arange(0, size + 1, factor) for size in pixels.shape)
    return Tiling(pixels[::factor, ::factor], rows, columns, (factor, factor))


def tiling_of(pixels: Packed, care: Care) -> Tiling | None:
    """The cells, if there is evidence enough of their size."""
    differs = changes_in(pixels)
    if care != "exact":
        differs = _straight(differs[0]), _straight(differs[1])
    changes = [np.flatnonzero(one.any(axis=1)) + 1 for one in differs]
    if not 0 < max(map(len, changes)) <= 3 * limits.GRID_SIDE:
        return None
    plain = _fit(pixels, changes, 0, care)
    steps = np.unique(
        np.concatenate(
            [np.diff(at, prepend=0, append=n) for at, n in zip(changes, pixels.shape, strict=True)]
        )
    )
    fits = (
        _fit(pixels, changes, line, care) for line in steps[1.25 * steps <= steps[-1]][:12].tolist()
    )
    ruled = max(filter(None, fits), key=lambda one: round(min(one.pitch)), default=None)
    fine = plain or enlarged(pixels)
    if ruled is None or min(ruled.pitch) < 1.4 * min(fine.pitch):
        return plain
    if 0 < 7 * ruled.line <= min(ruled.pitch) and ruled.line <= 6:
        return ruled
    if max(fine.cells.shape) <= _SMALL or min(fine.pitch) > max(6, 1.5 * ruled.line):
        return plain
    if min(fine.pitch) > 6 and max(fine.cells.shape) <= 2 * _SMALL:
        return plain
    if max(fine.cells.shape) <= 2 * _SMALL:
        return replace(ruled, assumed="took its thin lines for borders between cells")
    return ruled


def _straight(differs: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """The changes that run straight for some pixels, away from the corners."""
    runs = differs[:, 3:] & differs[:, 2:-1] & differs[:, 1:-2] & differs[:, :-3]
    corner = _corner(differs.shape)
    for rows in (slice(corner), slice(-corner, None)):
        runs[rows, :corner] = runs[rows, -corner:] = False
    return runs


def _corner(shape: tuple[int, ...]) -> int:
    return 2 + min(shape) // 10


def _fit(pixels: Packed, changes: list[Ints], line: int, care: Care) -> Tiling | None:
    frame = 0 if care == "exact" else 2
    rows, columns = (
        Seams.of(at, size, line, frame) for at, size in zip(changes, pixels.shape, strict=True)
    )
    widest = max(rows.width, columns.width)
    if rows.first >= rows.last or columns.first >= columns.last:
        return None
    rim = max(max(one.first, one.size - one.last) for one in (rows, columns))
    if widest > 3 * line or rim > widest + 2 + frame // 2:
        return None
    between = _between_cells(pixels, rows, columns, care)
    if between is None:
        return None
    down, across = between
    seams = len(down.starts) + len(across.starts)
    slack = 0.5 * bool(widest or care == "noisy")
    height, width, evidence = best_pitches(down, across, slack)
    finest = min(height, width)
    needed = _EVIDENCE[care] * (2 if finest < (3 if care == "exact" and not widest else 6) else 1)
    if evidence < max(needed, seams / 4) or seams < 2:
        return None
    if finest < {"exact": 0, "tolerant": 3, "noisy": 5}[care]:
        return None
    if max(pixels.shape) <= _SMALL and finest < 3:
        return None
    if not (down.scatter_as(height) and across.scatter_as(width)):
        return None
    edges = down.edges(height), across.edges(width)
    if min(np.diff(edges[0]).min(), np.diff(edges[1]).min()) < 1:
        return None
    clear = _clear(rows), _clear(columns)
    cells = pixels[np.ix_(_nearest(clear[0], edges[0]), _nearest(clear[1], edges[1]))]
    tiling = Tiling(cells, *edges, (height, width), widest, evidence)
    if (cells == cells[0, 0]).all():  # Blank graph paper is itself the drawing.
        return None
    if not line and care == "exact":
        return _unless_whole(tiling, pixels, seams)
    return tiling if care == "exact" else _unless_flawed(tiling, pixels, clear, care)


def _unless_whole(tiling: Tiling, pixels: Packed, seams: int) -> Tiling | None:
    """A few blocks are no reason to doubt an enlargement by a whole factor."""
    whole = enlarged(pixels)
    (height, width), small = tiling.pitch, max(whole.cells.shape) <= _SMALL
    if small and (seams < 5 or height % 1 or width % 1):
        return whole
    if small and height != width and not height % whole.pitch[0] and min(tiling.pitch) < 3:
        return whole
    if height != width and not max(height, width) % min(height, width):
        return replace(tiling, assumed=f"took its cells to be {height:g}×{width:g} pixels")
    return tiling


def _between_cells(
    pixels: Packed, rows: Seams, columns: Seams, care: Care
) -> tuple[Seams, Seams] | None:
    """The seams that part cells, or None if some thin stroke is part of the drawing.

    A line between cells shows wherever it parts two of one colour, or nowhere. Lines that run
    through the whole picture elsewhere, as a plot's do, are no seams.
    """
    parting, through = [], []
    for view, seams, other in ((pixels, rows, columns), (pixels.T, columns, rows)):
        probed = view[:, np.add(*other.stripes) // 2]
        before, after = probed[seams.starts - 1], probed[seams.stops]
        same, lined = before == after, np.zeros(before.shape, bool)
        for offset in range(seams.width):
            inside = probed[np.minimum(seams.starts + offset, seams.stops)]
            lined |= same & (inside != before)
        keys = before + (np.arange(len(before), dtype=np.int64)[:, None] << 32)
        if care != "noisy" and lined.any() and np.isin(keys[lined], keys[same & ~lined]).any():
            return None
        parting.append(~same.all(axis=1))
        through.append(2 * lined.sum(axis=1) > same.sum(axis=1))
    parts, runs = np.concatenate(parting), np.concatenate(through)
    if care != "noisy" and (runs & ~parts).any() and 2 * (runs & parts).sum() < parts.sum():
        wide = np.concatenate([s.stops > s.starts for s in (rows, columns)])
        if 2 * (wide & parts).sum() < parts.sum():
            return rows.only(parting[0]), columns.only(parting[1])
    return rows, columns


def _clear(seams: Seams) -> Ints:
    """The pixels along one axis that belong to no line."""
    return np.concatenate([np.arange(*stripe) for stripe in zip(*seams.stripes, strict=True)])


def _nearest(clear: Ints, edges: Ints) -> Ints:
    """For each cell, the middle one of its clear pixels."""
    at = clear.searchsorted(edges)
    return clear[((at[:-1] + at[1:]) // 2).clip(max=len(clear) - 1)]


def _unless_flawed(
    tiling: Tiling, pixels: Packed, clear: tuple[Ints, Ints], care: Care
) -> Tiling | None:
    """The tiling if it leaves out no more than specks and round corners."""
    edges = tiling.rows, tiling.columns
    owners = [e.searchsorted(at, "right") - 1 for e, at in zip(edges, clear, strict=True)]
    wrong = pixels[np.ix_(*clear)] != tiling.cells[np.ix_(*owners)]
    reach = _corner(pixels.shape)
    outer = [(e[:-1] < reach) | (e[1:] > e[-1] - reach) for e in edges]
    corners = np.outer(*outer)
    in_corner = corners[np.ix_(*owners)]
    cells, inner = tiling.cells, tiling.cells[~corners]
    if not inner.size:
        return None
    behind = commonest(inner)
    ink = (cells != behind).mean() * wrong.size
    if (wrong & ~in_corner).sum() > (0.05 if care == "noisy" else 0.01) * ink:
        return None
    if care != "noisy" and (wrong & in_corner).any():
        # What a round corner cuts off has a colour that the grid lacks.
        tips = pixels[[0, 0, -1, -1], [0, -1, 0, -1]]
        if not any(a == b != behind for a, b in tips.reshape(2, 2)):
            return None
        at = np.nonzero(wrong & in_corner)
        mixed = np.zeros_like(corners)
        mixed[owners[0][at[0]], owners[1][at[1]]] = True
        cut = corners & ~np.isin(cells, inner) & (mixed | np.isin(cells, tips))
        inward = [
            np.where(2 * e[1:] < e[-1], c[c.searchsorted(e[1:]) - 1], c[c.searchsorted(e[:-1])])
            for e, c in zip(edges, clear, strict=True)
        ]
        left = pixels[np.ix_(*inward)]
        known = np.isin(left, cells[~cut]) | ((left >> 24 == 255) & ~np.isin(left, tips) & mixed)
        cells = np.where(cut, np.where(known & _flat(pixels, inward), left, behind), cells)
    return replace(tiling, cells=cells)


def _flat(pixels: Packed, at: list[Ints]) -> NDArray[np.bool_]:
    """Whether each of these pixels equals its neighbour on the side of the nearest corner."""
    rows = np.where(2 * at[0] < len(pixels), at[0] - 1, at[0] + 1).clip(0, len(pixels) - 1)
    flat: NDArray[np.bool_] = pixels[np.ix_(*at)] == pixels[np.ix_(rows, at[1])]
    return flat


def commonest(colors: Packed) -> np.uint32:
    values, counts = np.unique(colors, return_counts=True)
    return np.uint32(values[counts.argmax()])
