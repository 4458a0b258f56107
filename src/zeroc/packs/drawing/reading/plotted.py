"""The layers of a vector page, computed from its paths and from how a viewer shows them.

The middle of a stroke is its path. Other ink, such as a font's letters or a line that is drawn as a
slender fill, is traced along its medial axis. Hatching is not traced.
"""

from typing import final

import cv2
import numpy as np
from numpy.typing import NDArray

from zeroc.packs.drawing.geometry import SHIFT, Ints, Plane, fixed
from zeroc.pictures.glyphs import text_chances
from zeroc.pictures.hatching import hatching
from zeroc.pictures.vectors import Vectors

_BROAD = 15
"""Ink of this breadth in pixels is a fill or a tint, and no stroke."""
_DOT = 5
"""The breadth of the smallest fill."""
_SLENDER = 2.2
"""A narrower patch whose area is this many times the square of its breadth is a heavy stroke."""
_SHOWN = 50
"""The least contrast, of 255, on a dash of a dashed stroke."""
_NEAR = np.ones((3, 3), np.uint8)
_FAR = 1e6
"""Points further off the page would overflow OpenCV's coordinates."""


@final
class Plot:
    """A page's vectors, in the pixels of its layers."""

    def __init__(self, vectors: Vectors, zoom: float) -> None:
        points = (vectors.points + 0.5 + 0.5j) * zoom - (0.5 + 0.5j)
        self._points = fixed(points.real.clip(-_FAR, _FAR) + 1j * points.imag.clip(-_FAR, _FAR))
        self._starts, self._dashed = vectors.starts, vectors.dashed
        self._pens = np.maximum(vectors.width, 1) * zoom * vectors.stroked
        boxes = vectors.boxes * zoom
        self._boxes = boxes + (self._pens[:, None] / 2 + 2) * [-1, -1, 1, 1]
        self._text = np.rint(255 * text_chances(vectors)).astype(int)
        dabs = ((boxes[:, 2:] - boxes[:, :2]).max(axis=1) < self._pens) & (self._pens >= _DOT)
        self._solid, self._stroked = (vectors.filled | dabs) & (self._text < 255), vectors.stroked
        self._hatched = hatching(vectors)
        self._words = _pixel_boxes([word.box for word in vectors.words if word.visible], zoom)
        self._pictures = _pixel_boxes(vectors.pictures, zoom)

    def pictured(self, corner: Ints, shape: tuple[int, ...]) -> NDArray[np.bool_]:
        """Where a tile shows a picture of pixels."""
        return _covered(self._pictures, corner, shape).view(bool)

    def layers(self, corner: Ints, darkness: np.ndarray) -> list[Plane]:
        """Ink, ridge, text and fill of the tile whose top left pixel is `corner`."""
        here = _reaching(self._boxes, corner, darkness.shape)
        shift = (corner[::-1] << SHIFT).astype(np.int32)
        paths = {n: self._points[self._starts[n] : self._starts[n + 1]] - shift for n in here}
        middles, dashes, pens, solid, text = np.zeros((5, *darkness.shape), np.uint8)
        strokes = here[self._stroked[here]]
        traced = strokes[~self._hatched[strokes]]
        for plane, some in ((middles, ~self._dashed[traced]), (dashes, self._dashed[traced])):
            cv2.polylines(
                plane, [paths[n] for n in traced[some]], False, (255,), 1, cv2.LINE_AA, SHIFT
            )

        def draw(plane: Plane, some: Ints, closed: bool, value: int = 255) -> None:
            """With a pen that is a pixel wider on each side than the path's own."""
            widths = np.ceil(self._pens[some] + 1).clip(2, 1000).astype(int)
            for width in np.unique(widths).tolist():
                lines = [paths[n] for n in some[widths == width]]
                cv2.polylines(plane, lines, closed, (value,), width, cv2.LINE_8, SHIFT)

        draw(pens, strokes, False)
        draw(solid, here[self._solid[here]], True)
        for number in here[self._solid[here]]:
            cv2.fillPoly(solid, [paths[number]], (255,), cv2.LINE_8, SHIFT)
        for chance in np.unique(self._text[here][self._text[here] > 0]).tolist():
            draw(text, here[self._text[here] == chance], False, chance)
        text |= 255 * _covered(self._words, corner, text.shape) & ~_above(middles, 0)

        ink = _ink(darkness)
        dark = _above(ink, 127)
        # Some plotters fill a shape with strokes that lie side by side.
        solid |= _opened(_above(middles, 0) & dark, _DOT + 2)
        fill = _fills(solid & dark)
        middles = cv2.max(middles, dashes & _above(cv2.dilate(ink, _NEAR), _SHOWN))
        middles = cv2.addWeighted(middles, 1.5, middles, 0, 0)
        others = _above(ink, 100) & ~pens & ~cv2.dilate(fill, _NEAR)
        ridge = cv2.max(middles, _medial(others)) & ~fill
        return [cv2.max(ink, middles), ridge, text, fill]


def _ink(darkness: np.ndarray) -> Plane:
    """From 0 to 255. A pale tint is paper to what is drawn on it."""
    levels = cv2.convertScaleAbs(np.maximum(darkness, 0), alpha=255)
    tint = cv2.morphologyEx(levels, cv2.MORPH_OPEN, np.ones((_BROAD, _BROAD), np.uint8))
    tint &= ~_above(tint, 127)
    return np.asarray(cv2.divide(levels - tint, ~tint, scale=255), np.uint8)


def _fills(patches: Plane) -> Plane:
    """The patches that look like filled shapes: those that are compact, and what is broad."""
    if not patches.any():
        return patches
    _, labels, sizes, _ = cv2.connectedComponentsWithStats(patches)
    inside = patches > 0
    breadths = np.zeros(len(sizes), np.float32)
    np.maximum.at(breadths, labels[inside], 2 * _depths(patches)[inside])
    compact = (breadths >= _DOT) & (sizes[:, cv2.CC_STAT_AREA] < _SLENDER * breadths**2)
    fill = np.zeros_like(patches)
    fill[inside] = 255 * compact[labels[inside]]
    if (breadths[~compact] >= _BROAD).any():
        corners = np.ones((_BROAD, _BROAD), np.uint8)
        fill |= cv2.dilate(_opened(patches, _BROAD), corners) & patches
    return fill


def _medial(ink: Plane) -> Plane:
    """A ridge whose crest is the medial axis."""
    if not ink.any():
        return ink
    heights = cv2.GaussianBlur(np.sqrt(_depths(ink)), (5, 5), 1)
    return np.asarray(cv2.convertScaleAbs(heights, alpha=30, beta=180) & ink, np.uint8)


def _depths(plane: Plane) -> np.ndarray:
    return np.minimum(cv2.distanceTransform(plane, cv2.DIST_L2, 3), len(plane))


def _above(plane: np.ndarray, level: int) -> Plane:
    return np.asarray(cv2.threshold(plane, level, 255, cv2.THRESH_BINARY)[1], np.uint8)


def _opened(plane: Plane, breadth: int) -> Plane:
    square = np.ones((breadth * 3 // 4 | 1,) * 2, np.uint8)
    return np.asarray(cv2.morphologyEx(plane, cv2.MORPH_OPEN, square), np.uint8)


def _pixel_boxes(boxes: object, zoom: float) -> Ints:
    return np.rint(np.array(boxes).reshape(-1, 4) * zoom + [-1, -1, 1, 1]).astype(np.int64)


def _reaching(boxes: np.ndarray, corner: Ints, shape: tuple[int, ...]) -> Ints:
    """The numbers of the boxes that reach into a tile."""
    some = np.flatnonzero((boxes[:, 2] > corner[0]) & (boxes[:, 0] < corner[0] + shape[0]))
    return some[(boxes[some, 3] > corner[1]) & (boxes[some, 1] < corner[1] + shape[1])]


def _covered(boxes: Ints, corner: Ints, shape: tuple[int, ...]) -> Plane:
    """1 in the boxes, and 0 in the rest of a tile."""
    plane = np.zeros(shape, np.uint8)
    local = boxes[_reaching(boxes, corner, shape)] - np.tile(corner, 2)
    for top, left, bottom, right in local.clip(0).tolist():
        plane[top:bottom, left:right] = 1
    return plane
