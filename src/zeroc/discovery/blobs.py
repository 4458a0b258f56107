"""The things on a page that may be symbols."""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from zeroc.ink.planes import Mask, Patch, blurred, dilated, inked, ruled
from zeroc.pictures.glyphs import text_chances
from zeroc.pictures.hatching import hatching
from zeroc.pictures.picture import Picture
from zeroc.pictures.region import Box
from zeroc.pictures.vectors import Vectors
from zeroc.words.strips import letter_height, rows_of_letters

SIDE = 20
"""The pixels along a blob's thumbnail."""
_SIZES = 0.45, 16
"""The least and the greatest symbol, in heights of the page's letters, as are the next."""
_GAP, _WIRE, _LEAD = 0.5, 2.0, 0.6
"""The widest gap in a symbol; the shortest straight wire; and the leads that a blob is given."""
_BRIDGED = 3
"""A path may join any of so many runs that were drawn just before it."""
_ZONE, _TITLE = 0.02, 0.1
"""How far a sheet's border reaches into it, and a title block, as shares of its length."""
_JUNCTION = 0.9
"""A filled circle of up to this size is the dot of a junction."""


class Blob(NamedTuple):
    box: Box
    """With a little paper round it, at working size."""
    size: int
    thumbnail: Patch
    """Its ink in a square, blurred, as a vector of length 1."""


def blobs_on(picture: Picture, has_border: bool) -> list[Blob]:
    letter = letter_height(picture.gray)
    vectors = picture.vectors if picture.is_plotted else None
    pieces = _runs(vectors, letter) if vectors else _patches(picture.gray, letter)
    x, y, across, down = cv2.boundingRect(inked(picture.gray).view(np.uint8))
    blobs = []
    for (top, left), mask in pieces:
        size, (height, width) = max(mask.shape), mask.shape
        is_dot = size < _JUNCTION * letter and mask[1:-1, 1:-1].mean() > 0.6
        own = top, left, top + height, left + width
        is_within = not (has_border and is_marginal(own, (y, x, y + down, x + across), _ZONE))
        if _SIZES[0] * letter < size < _SIZES[1] * letter and is_within and not is_dot:
            by = round(max(3, 0.06 * size) if vectors else _LEAD * letter)
            box = top - by, left - by, top + height + by, left + width + by
            top, left, bottom, right = np.clip(box, 0, picture.shape * 2).tolist()
            if top < bottom and left < right:
                blobs.append(Blob((top, left, bottom, right), size, _thumbnail(mask)))
    return blobs


def is_marginal(box: Box, sheet: Box, share: float = _TITLE) -> bool:
    middle, (low, high) = np.reshape(box, (2, 2)).mean(axis=0), np.reshape(sheet, (2, 2))
    return bool(min(*(middle - low), *(high - middle)) < share * max(high - low))


def _runs(vectors: Vectors, letter: float) -> Iterator[tuple[tuple[int, int], Mask]]:
    """The runs of paths that are drawn one after the other, and close to each other."""
    steps = np.diff(vectors.points, append=0)
    slanted = np.minimum(abs(steps.real), abs(steps.imag)) > 0.05 * abs(steps) + 0.05
    slanted[vectors.starts[1:] - 1] = False
    shaped = np.add.reduceat(slanted, vectors.starts[:-1]) > 0
    closed = vectors.points[vectors.starts[:-1]] == vectors.points[vectors.starts[1:] - 1]
    shaped |= closed & (np.diff(vectors.starts) > 3)
    shaped |= _framing(vectors)
    sizes = (vectors.boxes[:, 2:] - vectors.boxes[:, :2]).max(axis=1)
    is_drawn = (text_chances(vectors) < 0.9) & ~hatching(vectors)
    is_drawn &= sizes < np.where(shaped, _SIZES[1], 2 * _WIRE) * letter
    runs: list[list[int]] = []
    bounds: list[list[float]] = []
    for index in np.flatnonzero(is_drawn).tolist():
        box = vectors.boxes[index].tolist()
        run = [index]
        # A path may bridge the last few runs, as a link does the poles of a switch.
        while near := [
            at
            for at in range(-min(_BRIDGED, len(runs)), 0)
            if _gap(bounds[at], box) < _GAP * letter
            and _side(_joined(bounds[at], box)) < _SIZES[1] * letter
        ]:
            run, box = runs.pop(near[-1]) + run, _joined(bounds.pop(near[-1]), box)
        runs.append(run)
        bounds.append(box)
    for run, (top, left, bottom, right) in zip(runs, bounds, strict=True):
        is_stroke = len(run) == 1 and np.diff(vectors.starts[run[0] : run[0] + 2]) == 2
        is_stroke |= min(bottom - top, right - left) < 1
        if (
            (shaped[run].any() or len(run) > 3)
            and not is_stroke
            and max(bottom - top, right - left) < _SIZES[1] * letter
        ):
            corner = int(top) - 1, int(left) - 1
            mask = np.zeros((int(bottom - top) + 4, int(right - left) + 4), np.uint8)
            for index in run:
                at = vectors.subpath(index) - complex(*corner[::-1])
                points = [np.rint(np.c_[at.real, at.imag]).astype(np.int32)]
                cv2.polylines(mask, points, False, (1,), 2)
                if vectors.filled[index]:
                    cv2.fillPoly(mask, points, (1,))
            yield corner, mask.view(bool)


def _framing(vectors: Vectors) -> Mask:
    """The paths that are one of four in a row whose ends all meet, as the sides of a tag may be."""
    framing = np.zeros(len(vectors), bool)
    if len(vectors) >= 4:
        ends = vectors.points[np.c_[vectors.starts[:-1], vectors.starts[1:] - 1]]
        fours = sliding_window_view(ends, 4, axis=0).reshape(-1, 8)
        meet = [(abs(fours - end[:, None]) < 1.5).sum(axis=1) == 2 for end in fours.T]
        framing[np.flatnonzero(np.all(meet, axis=0))[:, None] + np.arange(4)] = True
    return framing


def _joined(first: list[float], second: list[float]) -> list[float]:
    return [*map(min, first[:2], second[:2]), *map(max, first[2:], second[2:])]


def _side(box: list[float]) -> float:
    return max(box[2] - box[0], box[3] - box[1])


def _gap(first: list[float], second: list[float]) -> float:
    return max(
        first[0] - second[2], second[0] - first[2], first[1] - second[3], second[1] - first[3]
    )


def _patches(gray: np.ndarray, letter: float) -> Iterator[tuple[tuple[int, int], Mask]]:
    """What is left without words and straight wires. A wire stays where it bounds a small loop."""
    ink = inked(gray)
    ink &= ~rows_of_letters(ink, letter)
    _, labels, stats, _ = cv2.connectedComponentsWithStats((~ink).view(np.uint8), connectivity=4)
    sides = np.sort(stats[:, 2:4], axis=1)
    wires = ruled(ink, round(_WIRE * letter))
    tables = dilated(ruled(ink, round(_SIZES[1] * letter / 2)), 2)
    is_loop = (sides[:, 1] < _SIZES[1] * letter / 2.5) & (sides[:, 0] > 2)
    is_loop &= np.bincount(labels[tables], minlength=len(stats)) < sides[:, 1] * 1.5
    is_loop[0] = False
    loops = dilated(is_loop[labels], max(3, letter / 5)) & ink
    rest = cv2.morphologyEx(
        (ink & ~dilated(wires, 1)).view(np.uint8), cv2.MORPH_OPEN, np.ones((2, 2), np.uint8)
    )
    drawn = loops | rest.view(bool)
    _, labels, stats, _ = cv2.connectedComponentsWithStats(
        dilated(drawn, _GAP * letter / 2).view(np.uint8)
    )
    for number, (left, top, width, height, _) in enumerate(stats.tolist()):
        window = np.s_[top : top + height, left : left + width]
        if number and (own := drawn[window] & (labels[window] == number)).sum() > 2 * letter:
            x, y, width, height = cv2.boundingRect(own.view(np.uint8))
            if min(width, height) > letter / 4:
                yield (top + y, left + x), own[y : y + height, x : x + width]


def _thumbnail(mask: Mask) -> Patch:
    spare = max(mask.shape) - np.array(mask.shape)
    square = np.pad(mask, np.c_[spare // 2, spare - spare // 2]).astype(np.float32)
    small = blurred(
        np.pad(cv2.resize(square, (SIDE - 4,) * 2, interpolation=cv2.INTER_AREA), 2), 0.7
    )
    return np.asarray((small - small.mean()) / (small.std() * SIDE + 1e-6))
