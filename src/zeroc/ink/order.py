"""What a vector page's drawing order says about the ink in a box.

Most programs draw a symbol's paths one after the other, and its wires and texts at other times.
"""

from functools import partial
from typing import NamedTuple

import cv2
import numpy as np

from zeroc.ink.planes import Ints, Mask, Patch, Pose, dilated, mapped, scale_of
from zeroc.pictures.hatching import hatching
from zeroc.pictures.vectors import Vectors

_NEAR = 1.0
"""Paths within so many sides of the box, such as the numbers of pins, do not end a run."""
_SLACK = 2.0
"""The pixels by which a path may leave the box and still lie in it."""
_WHOLE = 0.9
"""The share of a path that lies on a symbol if it is the symbol's, and the other way round."""
_MANY = 2000
"""A symbol has fewer paths."""
_SHIFT = 4


class Order(NamedTuple):
    """Masks of a patch."""

    run: Mask
    """The longest run of consecutive paths that lie in the box."""
    passing: Mask
    """The paths that leave the box."""
    paths: Ints
    """The numbers of the run's subpaths."""


def drawing_order(vectors: Vectors, box: tuple[float, ...], pose: Pose, text: Mask) -> Order:
    """`pose` lays the patch on the page, and `text` is its lettering."""
    if not len(vectors):
        return Order(np.zeros_like(text), np.zeros_like(text), np.zeros(0, int))
    low, high = np.array(box[:2]), np.array(box[2:])
    first, last = vectors.boxes[:, :2], vectors.boxes[:, 2:]
    gaps = np.maximum(low - last, first - high).max(axis=1)
    within = ((first > low - _SLACK) & (last < high + _SLACK)).all(axis=1)
    runs, drawn = np.cumsum(gaps > _NEAR * (high - low).max()), ~hatching(vectors)
    drawn &= ~vectors.spelling
    painted = partial(_painted, vectors, pose, text.shape)
    each = [drawn & within & (runs == one) for one in set(runs[drawn & within])] or [within & False]
    run = max(each, key=lambda one: (painted(one, True) & ~text).sum())
    passing = painted(drawn & ~within & (gaps < 0), False)
    return Order(painted(run, True), passing, np.flatnonzero(run))


def own_paths(vectors: Vectors, box: tuple[float, ...], pose: Pose, own: Mask, leads: Mask) -> Ints:
    """The subpaths that draw a symbol's `own` ink and its `leads`, if one run draws all of it."""
    kept, near = [], dilated(own | leads, 1)
    for index in drawing_order(vectors, box, pose, ~own).paths[:_MANY]:
        points = mapped(np.linalg.inv(pose), vectors.subpath(index))
        steps = np.append(0, np.abs(np.diff(points)).cumsum())
        at = np.interp(np.linspace(0, steps[-1], 20), steps, points)
        rows, columns = np.rint([at.imag, at.real]).astype(int).clip(0, np.c_[own.shape].T - 1)
        if steps[-1] * scale_of(pose) > _SLACK and near[rows, columns].mean() > _WHOLE:
            kept.append(index)
    canvas = _painted(vectors, pose, own.shape, np.isin(np.arange(len(vectors)), kept), True)
    return np.array(kept if canvas[own].sum() > _WHOLE * own.sum() else [], int)


def unhatched(darkness: Patch, vectors: Vectors, pose: Pose) -> Patch:
    """A patch without its hatching. What is bolder stays, as a font's letters have no paths."""
    corners = mapped(pose, np.array([0, complex(*darkness.shape[::-1])]))
    low, high = np.c_[corners.imag, corners.real]
    near = ((vectors.boxes[:, 2:] > low) & (vectors.boxes[:, :2] < high)).all(axis=1)
    if not (shades := near & hatching(vectors)).any():
        return darkness
    painted = partial(_painted, vectors, pose, darkness.shape)
    side = int(np.ceil((max(1, vectors.width[shades].max()) + 1.5) / scale_of(pose)))
    bolder = cv2.morphologyEx(darkness, cv2.MORPH_OPEN, np.ones((side | 1,) * 2, np.uint8))
    bare = painted(shades, False) & ~painted(near & ~shades & vectors.stroked, False)
    return np.where(bare, bolder, darkness)


def _painted(vectors: Vectors, pose: Pose, shape: tuple[int, ...], some: Mask, fills: bool) -> Mask:
    canvas, back = np.zeros(shape, np.uint8), np.linalg.inv(pose)
    for index in np.flatnonzero(some):
        at = mapped(back, vectors.subpath(index))
        points = (np.c_[at.real, at.imag].clip(-1e4, 1e4) * 2**_SHIFT).astype(np.int32)
        pen = np.clip((max(1.0, float(vectors.width[index])) + 1.5) / scale_of(pose), 2, 99)
        cv2.polylines(canvas, [points], False, (1,), round(pen), cv2.LINE_8, _SHIFT)
        if fills and vectors.filled[index]:
            cv2.fillPoly(canvas, [points], (1,), cv2.LINE_8, _SHIFT)
    return canvas.view(bool)
