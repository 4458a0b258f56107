"""The directions of a page's edges."""

from collections.abc import Iterator
from functools import cached_property
from itertools import product
from typing import final

import cv2
import numpy as np
from numpy.typing import NDArray

from zeroc.ink.planes import Plane

DIRECTIONS = 16
"""An edge's direction is signed, so that a line has two, and a ring's hole tells it from a dot."""
MARGIN = 72
"""Blank pixels round the edges of a page, so that no probe of a symbol on it falls outside."""
_EDGE = 40
"""The least response of Sobel's filter: a step of ten grey levels, above the grain of a scan."""
_TILE = 128, 1024
"""What is filtered at once. It fits the processor's cache, and is often blank."""
_CODES = (1 + np.arange(256) % 255).astype(np.uint8)
_BITS = np.bitwise_or.reduce(
    1
    << np.rint((np.arange(256) - 1) * DIRECTIONS / 255 + np.c_[[-0.45, 0.45]]).astype(int)
    % DIRECTIONS
).astype(np.uint16)
"""For each of `Edges.angles`, the one or two directions that are near it."""


@final
class Edges:
    """Flat planes, with a `MARGIN` all round. Only a sweep needs more than their `bits`."""

    def __init__(self, gray: Plane) -> None:
        self.width = gray.shape[1] + 2 * MARGIN
        bits = np.zeros((len(gray) + 2 * MARGIN, self.width), np.uint16)
        self.bits = bits.ravel()
        """The directions that occur within one pixel."""
        self._tiles: list[tuple[NDArray[np.int32], NDArray[np.uint8]]] = []
        for top, left, bottom, right in _inked_tiles(gray):
            y, x = max(0, top - 2), max(0, left - 2)
            tile = cv2.GaussianBlur(gray[y : bottom + 2, x : right + 2], (3, 3), 0.6)
            window = np.s_[top - y : bottom - y, left - x : right - x]
            across, down = cv2.spatialGradient(tile)
            steep = np.zeros(tile.shape, bool)
            steep[window] = cv2.add(*map(cv2.convertScaleAbs, (across, down)))[window] > _EDGE
            at, side = np.flatnonzero(steep), tile.shape[1]
            turns = np.arctan2(down.take(at), across.take(at)) / (2 * np.pi) + 0.5
            codes = _CODES.take(np.rint(turns * 255).astype(np.uint8))
            at, y, x = at.astype(np.int32), y + MARGIN, x + MARGIN
            rows = at // side
            self._tiles.append((at + rows * (self.width - side) + (y * self.width + x), codes))
            # In one flat row with a blank rim, a pixel's neighbours are plain shifts.
            own, side = np.zeros((len(tile) + 4) * (side + 2) + 2, np.uint16), side + 2
            own[at + 2 * rows + (2 * side + 2)] = _BITS.take(codes)
            own = own[:-2] | own[1:-1] | own[2:]
            own = (own[: -2 * side] | own[side:-side] | own[2 * side :]).reshape(-1, side)
            bits[y - 1 :, x - 1 :][: len(own), :side] |= own

    @cached_property
    def angles(self) -> NDArray[np.uint8]:
        """The way in which darkness grows, from 1 to 255 round the circle, or 0 off an edge."""
        angles = np.zeros(len(self.bits), np.uint8)
        for pixels, codes in self._tiles:
            angles[pixels] = codes
        return angles

    @cached_property
    def anchors(self) -> list[NDArray[np.int32]]:
        """The pixels on the edges of each direction."""
        pixels = np.concatenate([np.zeros(0, np.int32), *(pixels for pixels, _ in self._tiles)])
        own = _BITS[self.angles[pixels]]
        return [pixels.compress(own & 1 << bit > 0) for bit in range(DIRECTIONS)]


def _inked_tiles(gray: Plane) -> Iterator[tuple[int, int, int, int]]:
    """Each is cut down to what is not white, with the blur round that."""
    for top, left in product(*map(range, (0, 0), gray.shape, _TILE)):
        y, x = max(0, top - 2), max(0, left - 2)
        bottom, right = min(top + _TILE[0], len(gray)), min(left + _TILE[1], gray.shape[1])
        a, b, width, height = cv2.boundingRect(~gray[y : bottom + 2, x : right + 2])
        box = max(top, y + b - 2), max(left, x + a - 2)
        end = min(bottom, y + b + height + 2), min(right, x + a + width + 2)
        if width and box[0] < end[0] and box[1] < end[1]:
            yield *box, *end
