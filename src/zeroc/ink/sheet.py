"""A page for the ink matcher: its pixels at each octave, and the directions of their edges."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import NamedTuple, final

import cv2
import numpy as np
from numpy.typing import NDArray

from zeroc.concepts.ink import Border
from zeroc.ink import borders
from zeroc.ink.outlines import Anchors, outlines
from zeroc.ink.planes import Ints, Patch, Plane, Pose, scale_of, scaling
from zeroc.pictures.vectors import Word
from zeroc.store import Arrays, remembered

DIRECTIONS = 16
"""An edge's direction is signed, so that a line has two, and a ring's hole tells it from a dot."""
BORDER = 72
"""Blank pixels round the edges of a page, so that no probe of a symbol on it falls outside."""
_EDGE = 40
"""The least response of Sobel's filter: a step of ten grey levels, above the grain of a scan."""
_BAND = 4_000_000
"""Pixels that are filtered at once."""
_USUAL_OCTAVES = 4
_COARSE = 4
"""The pixels along one cell of the map of words."""
_LARGE = 30_000_000
"""The outlines of a page of so many pixels are kept in the store."""
_PAPER = 0.85
"""The quantile of a patch's brightness that is its paper. Even hatching leaves so much."""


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
        page = np.diag([*(np.array(plane.shape[::-1]) / 2), 1])
        grid = np.stack([*np.indices(shape)[::-1], np.ones(shape)], -1) @ pose.T + [0.5, 0.5, 0]
        off = (np.abs(grid[..., :2] / page.diagonal()[:2] - 1) > 1).any(axis=2)
        darkness[off] = 0
        return darkness, off

    def edges(self, number: int) -> Edges:
        if number not in self._edges:
            self._edges[number] = _edges(self.octave(number))
        return self._edges[number]

    def letter_at(self, point: complex) -> int:
        """The height of the word of several letters that covers a point, or 0."""
        row, column = int(point.imag // _COARSE), int(point.real // _COARSE)
        plane = self._lettered
        return (
            int(plane[row, column]) if 0 <= row < len(plane) and 0 <= column < plane.shape[1] else 0
        )

    @cached_property
    def _lettered(self) -> Plane:
        plane = np.zeros(np.add(self.shape, _COARSE) // _COARSE, np.uint8)
        for word in (one for one in self._words() if one.visible and len(one.text) > 1):
            top, left, bottom, right = (max(0, round(side / _COARSE)) for side in word.box)
            plane[top:bottom, left:right] = min(255, _COARSE * min(bottom - top, right - left))
        return plane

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
    height, width = gray.shape
    wide = width + 2 * BORDER
    angles = np.zeros((height + 2 * BORDER) * wide, np.uint8)
    found, step = [], max(16, _BAND // width)
    for top in range(0, height, step):
        first = max(0, top - 2)
        band = cv2.GaussianBlur(gray[first : top + step + 2], (3, 3), 0.6)
        across, down = (one[top - first :][:step] for one in cv2.spatialGradient(band))
        steep = cv2.add(cv2.convertScaleAbs(across), cv2.convertScaleAbs(down)) > _EDGE
        at = np.flatnonzero(steep)
        turns = np.arctan2(down.ravel()[at], across.ravel()[at]) / (2 * np.pi) + 0.5
        found.append((at // width + top + BORDER) * wide + at % width + BORDER)
        angles[found[-1]] = 1 + np.rint(turns * 255).astype(int) % 255
    pixels = np.concatenate(found)
    share = (angles[pixels] - 1) * np.float32(DIRECTIONS / 255)
    below, above = (np.rint(share + side).astype(np.uint8) % DIRECTIONS for side in (-0.45, 0.45))
    own = np.uint16(1) << below | np.uint16(1) << above
    bits = np.zeros(len(angles), np.uint16)
    bits[pixels] = own
    for shift in (1, wide):
        spread = bits.copy()
        spread[shift:] |= bits[:-shift]
        spread[:-shift] |= bits[shift:]
        bits = spread
    pixels = pixels.astype(np.int32)
    return Edges(wide, angles, bits, [pixels[own >> bit & 1 > 0] for bit in range(DIRECTIONS)])
