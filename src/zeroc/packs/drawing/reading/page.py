"""A page or a window on it that has been read, with the indexes that every search of it shares."""

from functools import cached_property
from typing import NamedTuple, final

import numpy as np

from zeroc.compiled import compiled
from zeroc.packs.drawing.geometry import Ints, Plane, Points, Reals
from zeroc.packs.drawing.reading.anchors import Blobs, Rays, find_blobs, find_rays
from zeroc.packs.drawing.reading.layers import Layers
from zeroc.packs.drawing.reading.strokes import clean_fills, trace_strokes

CELL = 16
SURELY_TEXT = 0.9


class Cells(NamedTuple):
    """The points of the strokes by the square that they lie in, row by row."""

    order: Ints
    starts: Ints
    columns: int
    points: Points
    ranks: Ints
    """Multiples of a stride take every few points of a stroke. A free end has 0."""


class Pyramid(NamedTuple):
    """Grids of ever larger squares. A square's bits tell the directions of the ink around it."""

    bits: Plane
    sides: Reals
    """Of the squares at each level. It doubles every two levels."""
    layout: Ints
    """(levels, 3): where each level starts among the bits, its rows and its columns."""


class Index(NamedTuple):
    rays: Rays
    blobs: Blobs
    pyramid: Pyramid


@final
class Page:
    """Points are in the pixels of the layers."""

    def __init__(self, layers: Layers) -> None:
        clean_fills(layers)
        self.strokes = trace_strokes(layers)
        self.ink, self.fill, self.text = layers.ink, layers.fill, layers.text
        self.zoom, self.shape, self.pen = layers.zoom, layers.shape, self.strokes.pen
        self._origin = layers.origin
        self._indexes: dict[bool, Index] = {}

    def as_given(self, points: Points) -> Points:
        return (points + self._origin + 0.5 + 0.5j) / self.zoom - 0.5 - 0.5j

    def from_given(self, points: Points) -> Points:
        return (points + 0.5 + 0.5j) * self.zoom - self._origin - 0.5 - 0.5j

    @cached_property
    def axis(self) -> complex:
        """Four times the angle that most strokes have; its length is near 1 if nearly all do."""
        drawn = self.strokes.tangents[self.strokes.text[self.strokes.piece] < 0.5]
        return complex((drawn**4).sum() / max(1, len(drawn)))

    @cached_property
    def regularity(self) -> float:
        """The share of its long strokes that is dead straight: high in print, low by hand."""
        points, piece = self.strokes.points, self.strokes.piece
        long = (piece[:-24] == piece[24:]) & (self.strokes.text[piece[24:]] < 0.5)
        first, middle, last = points[:-24][long], points[12:-12][long], points[24:][long]
        bows = np.abs(((middle - first) * (last - first).conj()).imag)
        return float(((bows < 0.25 * np.abs(last - first)).sum() + 35) / (len(bows) + 50))

    @property
    def looseness(self) -> float:
        """From 0 in print to 1 by hand."""
        return float(np.interp(self.regularity, [0.75, 0.9], [1, 0]))

    @cached_property
    def cells(self) -> Cells:
        rows, columns = (side // CELL + 1 for side in self.ink.shape)
        points = self.strokes.points / CELL
        keys = points.imag.astype(int) * columns + points.real.astype(int)
        starts = np.append(0, np.bincount(keys, minlength=rows * columns).cumsum())
        order = np.argsort(keys, kind="stable")
        ranks = order * ~self.strokes.free[order]
        return Cells(order, starts, columns, self.strokes.points[order], ranks)

    def index(self, text: bool) -> Index:
        """Where symbols may be: anywhere but in what is surely text, unless that is asked for."""
        if text not in self._indexes:
            strokes = self.strokes
            wanted = (strokes.text < SURELY_TEXT) | text
            sides = 2 ** np.arange(1, max(2, np.log2(max(self.ink.shape)) - 3), 0.5)
            shapes = (np.array(self.ink.shape) / sides[:, None]).astype(int) + 3
            sizes = shapes.prod(axis=1)
            layout = np.column_stack([sizes.cumsum() - sizes, shapes])
            pyramid = Pyramid(np.zeros(sizes.sum(), np.uint8), sides, layout)
            chosen = wanted[strokes.piece]
            _mark(pyramid, strokes.points[chosen], np.angle(strokes.tangents[chosen]))
            self._indexes[text] = Index(
                find_rays(strokes, np.flatnonzero(wanted), self.ink),
                find_blobs(self.ink, self.fill, self.pen, None if text else self.text),
                pyramid,
            )
        return self._indexes[text]


@compiled(nogil=True)
def _mark(pyramid: Pyramid, points: Points, angles: Reals) -> None:
    """Set the bits of the two nearest of eight directions, in the nine squares round each point."""
    for level in range(len(pyramid.sides)):
        start, columns = pyramid.layout[level, 0], pyramid.layout[level, 2]
        for index in range(0, len(points), 1 + level // 3):
            below = int(np.floor(angles[index] * 8 / np.pi))
            bits = 1 << below % 8 | 1 << (below + 1) % 8
            at = points[index] / pyramid.sides[level]
            corner = start + int(at.imag) * columns + int(at.real)
            for down in range(3):
                for right in range(3):
                    pyramid.bits[corner + down * columns + right] |= bits
