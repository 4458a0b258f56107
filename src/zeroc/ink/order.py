"""What a vector page's drawing order says about the ink in a box.

Most programs draw a symbol's paths one after the other, and its wires and texts at other times.
"""

from typing import NamedTuple

import cv2
import numpy as np

from zeroc.ink.planes import Mask, Pose, mapped, scale_of
from zeroc.pictures.hatching import hatching
from zeroc.pictures.vectors import Vectors

_NEAR = 1.0
"""Paths within so many sides of the box, such as the numbers of pins, do not end a run."""
_SLACK = 2.0
"""The pixels by which a path may leave the box and still lie in it."""
_SHIFT = 4


class Order(NamedTuple):
    """Masks of a patch."""

    run: Mask
    """The longest run of consecutive paths that lie in the box."""
    passing: Mask
    """The paths that leave the box."""
    hatched: Mask
    """Where nothing but hatching is drawn."""


def drawing_order(vectors: Vectors, box: tuple[float, ...], pose: Pose, text: Mask) -> Order:
    """`pose` lays the patch on the page, and `text` is its lettering."""
    if not len(vectors):
        return Order(*np.zeros((3, *text.shape), bool))
    low, high, back = np.array(box[:2]), np.array(box[2:]), np.linalg.inv(pose)
    first, last = vectors.boxes[:, :2], vectors.boxes[:, 2:]
    gaps = np.maximum(low - last, first - high).max(axis=1)
    within = ((first > low - _SLACK) & (last < high + _SLACK)).all(axis=1)
    shades = hatching(vectors)
    within &= ~shades
    runs = np.cumsum(gaps > _NEAR * (high - low).max())

    def painted(some: np.ndarray, fills: bool) -> Mask:
        canvas = np.zeros(text.shape, np.uint8)
        for index in some:
            at = mapped(back, vectors.subpath(index))
            points = (np.c_[at.real, at.imag].clip(-1e4, 1e4) * 2**_SHIFT).astype(np.int32)
            pen = np.clip((max(1.0, float(vectors.width[index])) + 1.5) / scale_of(pose), 2, 99)
            cv2.polylines(canvas, [points], False, (1,), round(pen), cv2.LINE_8, _SHIFT)
            if fills and vectors.filled[index]:
                cv2.fillPoly(canvas, [points], (1,), cv2.LINE_8, _SHIFT)
        return canvas.view(bool)

    masks = [painted(np.flatnonzero(within & (runs == one)), True) for one in set(runs[within])]
    run = max(masks, key=lambda mask: (mask & ~text).sum(), default=np.zeros_like(text))
    passing, hatched = (
        painted(np.flatnonzero(some & (gaps < 0)), False) for some in (~within & ~shades, shades)
    )
    return Order(run, passing, hatched & ~np.any([passing, *masks], axis=0))
