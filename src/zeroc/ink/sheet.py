"""A page for the ink matcher: its pixels at each octave, and the directions of their edges."""

from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import chain
from typing import final

import cv2
import numpy as np

from zeroc.concepts.ink import Border
from zeroc.ink import borders
from zeroc.ink.edges import Edges
from zeroc.ink.outlines import Anchors, outlines
from zeroc.ink.planes import Mask, Patch, Plane, Pose, mapped, polygon, scale_of, scaling, warped
from zeroc.pictures.vectors import Word
from zeroc.store import remembered

_USUAL_OCTAVES = 4
_COARSE = 4
"""The pixels along one cell of the map of words."""
_TALLER = 1.3
"""The strokes of a word may be so many times as tall as its unpainted text."""
_LARGE = 30_000_000
"""The outlines of a page of so many pixels are kept in the store."""
_PAPER = 0.85
"""The quantile of a patch's brightness that is its paper. Even hatching leaves so much."""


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

    def patch(self, pose: Pose, shape: tuple[int, ...]) -> tuple[Patch, Mask | None]:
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
            self._edges[number] = Edges(self.octave(number))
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

    def lettered(self, pose: Pose, shape: tuple[int, ...]) -> Mask:
        """Where the painted ones of such words lie in a patch."""
        return np.asarray(warped(self._lettered[1], scaling(1 / _COARSE) @ pose, shape) > 0)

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
            _ = self.edges(number).anchors
        _ = self.outlines

    @cached_property
    def outlines(self) -> tuple[Anchors, Anchors]:
        gray = self.octave(0)
        if gray.size < _LARGE:
            return outlines(gray)
        names = [f"{kind} {field}" for kind in ("stretch", "shape") for field in Anchors._fields]

        kept = remembered(
            ["outlines", gray], lambda: dict(zip(names, chain(*outlines(gray)), strict=True))
        )
        arrays = [kept[name] for name in names]
        return Anchors(*arrays[:3]), Anchors(*arrays[3:])
