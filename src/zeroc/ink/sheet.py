"""A page for the ink matcher: its pixels at each octave, and the directions of their edges."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import product
from typing import NamedTuple, final

import cv2
import numpy as np
from numpy.typing import NDArray

from zeroc.concepts.ink import Border
from zeroc.ink import borders
from zeroc.ink.outlines import Anchors, outlines
from zeroc.ink.planes import Ints, Patch, Plane, Pose, mapped, polygon, scale_of, scaling
from zeroc.pictures.vectors import Word
from zeroc.store import Arrays, remembered

DIRECTIONS = 16
"""An edge's direction is signed, so that a line has two, and a ring's hole tells it from a dot."""
BORDER = 72
"""Blank pixels round the edges of a page, so that no probe of a symbol on it falls outside."""
_EDGE = 40
"""The least response of Sobel's filter: a step of ten grey levels, above the grain of a scan."""
_TILE = 128, 1024
"""What is filtered at once. It fits the processor's cache, and is often blank."""
_USUAL_OCTAVES = 4
_COARSE = 4
"""The pixels along one cell of the map of words."""
_TALLER = 1.3
"""The strokes of a word may be so many times as tall as its unpainted text."""
_LARGE = 30_000_000
"""The outlines of a page of so many pixels are kept in the store."""
_PAPER = 0.85
"""The quantile of a patch's brightness that is its paper. Even hatching leaves so much."""

_CODES = (1 + np.arange(256) % 255).astype(np.uint8)
_BITS = np.bitwise_or.reduce(
    1
    << np.rint((np.arange(256) - 1) * DIRECTIONS / 255 + np.c_[[-0.45, 0.45]]).astype(int)
    % DIRECTIONS
).astype(np.uint16)
"""For each of `Edges.angles`, the one or two directions that are near it."""


class Edges(NamedTuple):
    """Flat planes, with a `BORDER` all round."""

    width: int
    angles: NDArray[np.uint8]
    """The direction in which darkness grows, from 1 to 255 round the circle, or 0 off an edge."""
    bits: NDArray[np.uint16]
    """The directions that occur within one pixel."""
    anchors: list[Ints]
    """The pixels on the edges of each direction."""


@final
class Sheet:
    def __init__(self, gray: Plane, words: Callable[[], Iterable[Word]] = tuple) -> None:
        """`words` gives the text that its file holds."""
        self.shape, self._words = gray.shape, words
        self._octaves = [np.ascontiguousarray(gray)]
        self._edges: dict[int, Edges] = {}

    def octave(self, number: int) -> Plane:
        """The page, halved so many times."""
        while len(self._octaves) <= number:
            last = self._octaves[-1]
            even = last[: max(1, len(last) // 2 * 2), : max(1, last.shape[1] // 2 * 2)]
            size = [max(1, side // 2) for side in last.shape[::-1]]
            self._octaves.append(np.asarray(cv2.resize(even, size, interpolation=cv2.INTER_AREA)))
        return self._octaves[number]

    def patch(self, pose: Pose, shape: tuple[int, ...]) -> tuple[Patch, NDArray[np.bool_] | None]:
        """How much darker than the paper each pixel is, and which are off the page."""
        number = max(0, int(np.log2(scale_of(pose)) + 0.4))
        plane, pose = self.octave(number), scaling(0.5**number) @ pose
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        gray = cv2.warpAffine(
            plane, pose[:2], shape[::-1], flags=flags, borderMode=cv2.BORDER_REPLICATE
        )
        sample = gray.ravel()[::7]
        rank = int(_PAPER * len(sample))
        darkness = (np.float32(np.partition(sample, rank)[rank]) - gray).clip(0) / np.float32(255)
        corners = np.array([[0, 0, shape[1], shape[1]], [0, shape[0], 0, shape[0]], [1] * 4])
        corners = (pose @ corners)[:2].T
        if (corners >= 0).all() and (corners <= plane.shape[::-1]).all():
            return darkness, None
        sides = np.array([0, plane.shape[1], complex(*plane.shape[::-1]), 1j * len(plane)])
        off = ~polygon(mapped(np.linalg.inv(pose), sides - 0.5 - 0.5j), shape)
        darkness[off] = 0
        return darkness, off

    def edges(self, number: int) -> Edges:
        if number not in self._edges:
            self._edges[number] = _edges(self.octave(number))
        return self._edges[number]

    def letter_at(self, point: complex, painted: bool = True) -> int:
        """The height of the word of several letters that covers a point, or 0.

        One that is not `painted` lies roughly over the strokes that spell it.
        """
        row, column = int(point.imag // _COARSE), int(point.real // _COARSE)
        plane = self._lettered[int(painted)]
        return (
            int(plane[row, column]) if 0 <= row < len(plane) and 0 <= column < plane.shape[1] else 0
        )

    @cached_property
    def _lettered(self) -> Plane:
        planes = np.zeros((2, *np.add(self.shape, _COARSE) // _COARSE), np.uint8)
        for word in (one for one in self._words() if len(one.text) > 1):
            top, left, bottom, right = (max(0, round(side / _COARSE)) for side in word.box)
            height = _COARSE * min(bottom - top, right - left) * (1 if word.visible else _TALLER)
            planes[int(word.visible), top:bottom, left:right] = min(255, height)
        return planes

    @cached_property
    def border(self) -> Border | None:
        number = max(0, int(np.ceil(np.log2(max(self.shape) / borders.SIDE))))
        return borders.border_of(self.octave(number), 2**number)

    def prepare(self) -> None:
        """Find the edges and the outlines, which every search needs."""
        for number in range(_USUAL_OCTAVES):
            self.edges(number)
        _ = self.outlines

    @cached_property
    def outlines(self) -> tuple[Anchors, Anchors]:
        gray = self.octave(0)
        if gray.size < _LARGE:
            return outlines(gray)
        names = [f"{kind} {field}" for kind in ("stretch", "shape") for field in Anchors._fields]

        def made() -> Arrays:  # Complex numbers are stored as pairs.
            arrays = (np.ascontiguousarray(one) for kind in outlines(gray) for one in kind)
            return {
                name: one.view(float) if one.ndim == 1 else one
                for name, one in zip(names, arrays, strict=True)
            }

        kept = remembered(["outlines", gray], made)
        arrays = [
            kept[name].view(complex) if kept[name].ndim == 1 else kept[name] for name in names
        ]
        return Anchors(*arrays[:3]), Anchors(*arrays[3:])


def _edges(gray: Plane) -> Edges:
    shape = np.add(gray.shape, 2 * BORDER)
    angles, bits = np.zeros(shape, np.uint8), np.zeros(shape, np.uint16)
    found = [np.zeros(0, np.int32)]
    for top, left, bottom, right in _inked_tiles(gray):
        y, x = max(0, top - 2), max(0, left - 2)
        tile = cv2.GaussianBlur(gray[y : bottom + 2, x : right + 2], (3, 3), 0.6)
        across, down = (
            one[top - y : bottom - y, left - x : right - x] for one in cv2.spatialGradient(tile)
        )
        steep = cv2.add(cv2.convertScaleAbs(across), cv2.convertScaleAbs(down)) > _EDGE
        rows, columns = np.divmod(np.flatnonzero(steep).astype(np.int32), right - left)
        turns = np.arctan2(down[rows, columns], across[rows, columns]) / (2 * np.pi) + 0.5
        codes = _CODES[np.rint(turns * 255).astype(np.uint8)]
        found.append((rows + (top + BORDER)) * int(shape[1]) + columns + (left + BORDER))
        angles.ravel()[found[-1]] = codes
        own = np.zeros((bottom - top + 4, right - left + 4), np.uint16)
        own[rows + 2, columns + 2] = _BITS[codes]
        own = own[:-2] | own[1:-1] | own[2:]
        window = bits[
            top + BORDER - 1 : bottom + BORDER + 1, left + BORDER - 1 : right + BORDER + 1
        ]
        window |= own[:, :-2] | own[:, 1:-1] | own[:, 2:]
    pixels = np.concatenate(found)
    own = _BITS[angles.ravel()[pixels]]
    anchors = [pixels.compress(own & 1 << bit > 0) for bit in range(DIRECTIONS)]
    return Edges(int(shape[1]), angles.ravel(), bits.ravel(), anchors)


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
