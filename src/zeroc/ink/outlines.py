"""The outlines of the ink, as straight stretches and as whole holes and islands."""

from typing import NamedTuple

import cv2
import numpy as np

from zeroc.ink.planes import Plane, Points, Reals

_WINDOW, _DARKER = 25, 22
"""Ink is this many grey levels darker than the mean of a square of that side."""
_STRAY = 1.5
"""How far an outline may stray from a straight stretch, in pixels."""
_SHORTEST, _LONGEST = 6, 900


class Anchors(NamedTuple):
    middles: Points
    axes: Points
    """A stretch from end to end, or a shape's long axis with the length of the root of its area."""
    traits: Reals
    """What no similarity changes: nothing of a stretch, and three numbers of a shape."""

    def take(self, which: np.ndarray) -> "Anchors":
        return Anchors(self.middles[which], self.axes[which], self.traits[which])


def outlines(gray: Plane) -> tuple[Anchors, Anchors]:
    mode = cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV
    ink = cv2.adaptiveThreshold(gray, 1, *mode, _WINDOW, _DARKER)
    polygons, shapes = [np.zeros((0, 1, 2), np.int32)], []
    for outline in cv2.findContours(ink, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        if (length := cv2.arcLength(outline, True)) > 3 * _SHORTEST:
            polygons.append(corners := cv2.approxPolyDP(outline, _STRAY, True))
            if length < 4 * _LONGEST and (m := cv2.moments(outline))["m00"] > _SHORTEST**2 / 2:
                hole = cv2.contourArea(outline, oriented=True) > 0
                spread = m["mu20"] + m["mu02"], m["mu20"] - m["mu02"], 2 * m["mu11"]
                shapes.append((m["m00"], m["m10"], m["m01"], *spread, hole))
    corners = np.concatenate(polygons)[:, 0] @ np.array([1, 1j])
    counts = np.array([len(one) for one in polygons[1:]], int)
    following = np.arange(len(corners)) + 1
    following[counts.cumsum() - 1] -= counts
    steps = corners[following] - corners
    stretches = Anchors(corners + steps / 2, steps, np.zeros((len(steps), 0)))
    area, x, y, spread, *bias, hole = np.array(shapes).reshape(-1, 7).T
    way = (bias[0] + 1j * bias[1]) / spread
    traits = np.column_stack(
        [np.arctanh(np.abs(way).clip(max=0.999)), np.log(spread / area**2), hole]
    )
    axes = np.sqrt(area) * np.exp(0.5j * np.angle(way))
    fitting = (np.abs(steps) >= _SHORTEST) & (np.abs(steps) < _LONGEST)
    return stretches.take(fitting), Anchors((x + 1j * y) / area, axes, traits)
