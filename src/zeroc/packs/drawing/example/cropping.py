"""The strokes that lie in a box, how deep they lie, and which of them touch."""

import cv2
import numpy as np
from scipy.spatial import KDTree

from zeroc.errors import LimitError
from zeroc.packs.drawing.geometry import Ints, Points, Reals, as_xy, from_xy
from zeroc.packs.drawing.reading.page import Page
from zeroc.packs.drawing.reading.parts import Part
from zeroc.pictures.components import connected_components

_MOST_POINTS = 20_000
_DAB = 0.4, 3
"""The area of a dab, in squares of the pen. Less is dust, and more has been traced."""


def pieces_in(page: Page, low: complex, high: complex) -> list[Part]:
    """The stretches of strokes that lie in a box. A fill's outline stays in one piece."""
    strokes = page.strokes
    inside = np.flatnonzero(depth_in(strokes.points, low, high) <= 1)
    if len(inside) > _MOST_POINTS:
        raise LimitError("too much ink for one symbol; pick the example with --box")
    outline = strokes.outline[strokes.piece[inside]]
    owner = np.where(outline < 0, strokes.piece[inside], -1 - outline)
    breaks = np.flatnonzero((np.diff(inside) > 1) | (np.diff(owner) != 0)) + 1
    pieces = []
    for run in np.split(inside, breaks):
        if len(run) > 1:
            number, path = strokes.piece[run[0]], strokes.points[run]
            filled = bool(strokes.outline[number] >= 0 and path[0] == path[-1])
            pieces.append(Part(path, strokes.width[number], strokes.text[number], filled))
    return pieces


def specks(page: Page, parts: list[Part]) -> list[Part]:
    """Dabs of the pen, such as the dot of an i, which are too short to have been traced."""
    _, blots, sizes, centres = cv2.connectedComponentsWithStats((page.ink > 127).view(np.uint8))
    areas = sizes[:, cv2.CC_STAT_AREA] / page.pen**2
    for part in parts:
        rows, columns = np.clip([part.path.imag, part.path.real], 0, np.c_[blots.shape].T - 1)
        areas[blots[rows.round().astype(int), columns.round().astype(int)]] = 0
    dabs = from_xy(centres[(areas > _DAB[0]) & (areas < _DAB[1])])
    return [Part(at + np.linspace(-0.4, 0.4, 5) * page.pen, page.pen, 0.3) for at in dabs]


def depth_in(points: Points, low: complex, high: complex) -> Reals:
    """0 in the middle of a box, and 1 on its edge."""
    offsets, half = points - (low + high) / 2, (high - low) / 2
    depth: Reals = np.maximum(np.abs(offsets.real) / half.real, np.abs(offsets.imag) / half.imag)
    return depth


def touching(parts: list[Part], pen: float) -> Ints:
    """The number of each part's group of parts that touch."""
    owner = np.arange(len(parts)).repeat([len(part.path) for part in parts])
    points = as_xy(np.concatenate([part.path for part in parts]))
    return connected_components(
        len(parts), owner[KDTree(points).query_pairs(1 + pen, output_type="ndarray")]
    )
