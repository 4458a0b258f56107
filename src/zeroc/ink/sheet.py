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
from zeroc.ink.planes import (
    Mask,
    Patch,
    Plane,
    Points,
    Pose,
    dilated,
    mapped,
    polygon,
    scale_of,
    scaling,
    warped,
)
from zeroc.pictures.lines import lines_of
from zeroc.pictures.region import Box
from zeroc.pictures.vectors import Word
from zeroc.store import remembered

_USUAL_OCTAVES = 4
_COARSE = 4
"""The pixels along one cell of the map of words."""
_HELD = 0.75
"""An area holds a word if it covers this share of its box."""
_SAMPLES = np.mgrid[0.1:0.9:5j, 0.1:0.9:5j].reshape(2, -1)
_LARGE = 30_000_000
"""The outlines of a page of so many pixels are kept in the store."""
_PAPER = 0.85
"""The quantile of a patch's brightness that is its paper. Even hatching leaves so much."""


@final
class Sheet:
    def __init__(
        self,
        gray: Plane,
        words: Callable[[], Iterable[Word]] = tuple,
        unlettered: Callable[[], Plane | None] = lambda: None,
    ) -> None:
        """`words` gives the text that its file holds, and `unlettered` the page without it."""
        self.shape, self._words, self._unlettered = gray.shape, words, unlettered
        self._octaves = [np.ascontiguousarray(gray)]
        self._edges: dict[int, Edges] = {}

    @cached_property
    def bare(self) -> "Sheet":
        """Without its lettering, if the file tells that apart."""
        gray = self._unlettered()
        return self if gray is None else Sheet(gray)

    def cropped(self, box: Box) -> "Sheet":
        window, corner = np.s_[box[0] : box[2], box[1] : box[3]], np.tile(box[:2], 2)
        return Sheet(
            self.octave(0)[window],
            lambda: [one._replace(box=tuple(one.box - corner)) for one in self._words()],
            lambda: None if self.bare is self else self.bare.octave(0)[window],
        )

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

    def letters_in(self, pose: Pose, area: Mask, lines: bool = False) -> Patch:
        """The darkness of the words, or the whole `lines`, that an area of a patch holds.

        It is 0 where anything else is drawn.
        """
        letters, back = np.zeros(area.shape, np.float32), np.linalg.inv(pose)
        if self.bare is self:
            return letters
        low, high = self._corners[lines]
        middle = mapped(pose, complex(*area.shape[::-1]) / 2)
        near = np.abs((low + high) / 2 - middle) < 0.7 * max(area.shape) * scale_of(pose)
        held = np.zeros_like(area)
        for first, sides in zip(low[near], (high - low)[near], strict=True):
            at = mapped(back, first + sides.real * _SAMPLES[0] + 1j * sides.imag * _SAMPLES[1])
            rows, columns = np.rint([at.imag, at.real]).astype(int)
            on = (rows >= 0) & (rows < len(area)) & (columns >= 0) & (columns < area.shape[1])
            if area[rows[on], columns[on]].sum() >= _HELD * len(at):
                wider = sides + 3 + 3j
                corners = first - (1.5 + 1.5j) + np.array([0, wider.real, wider, 1j * wider.imag])
                held |= polygon(mapped(back, corners), area.shape)
        if not held.any():
            return letters
        whole, bare = (one.patch(pose, area.shape)[0] for one in (self, self.bare))
        return np.where(held & (whole > 2 * dilated(bare, 1)), whole, letters)

    @cached_property
    def _corners(self) -> list[tuple[Points, Points]]:
        """The top left and the bottom right ones: of the words, and of their lines."""
        words = list(self._words())
        top, left, bottom, right = np.reshape([one.box for one in words], (-1, 4)).T - 0.5
        lines = np.reshape([one.corners for one in lines_of(words, self.octave(0))], (-1, 4))
        low, high = (
            end(lines.real, axis=1) + 1j * end(lines.imag, axis=1) for end in (np.min, np.max)
        )
        return [(left + 1j * top, right + 1j * bottom), (low, high)]

    def letter_at(self, point: complex) -> int:
        """The height of the word of several letters that covers a point, or 0."""
        row, column = int(point.imag // _COARSE), int(point.real // _COARSE)
        plane = self._lettered
        return (
            int(plane[row, column]) if 0 <= row < len(plane) and 0 <= column < plane.shape[1] else 0
        )

    def lettered(self, pose: Pose, shape: tuple[int, ...]) -> Mask:
        """Where such words lie in a patch."""
        return np.asarray(warped(self._lettered, scaling(1 / _COARSE) @ pose, shape) > 0)

    @cached_property
    def _lettered(self) -> Plane:
        plane = np.zeros(np.add(self.shape, _COARSE) // _COARSE, np.uint8)
        for word in (one for one in self._words() if len(one.text) > 1):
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
