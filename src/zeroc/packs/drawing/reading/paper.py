"""A page made even: its paper white, its ink black, and its usual pen a few pixels wide."""

from dataclasses import dataclass
from typing import final

import cv2
import numpy as np
from numpy.typing import NDArray

from zeroc.packs.drawing.geometry import Plane

_CELL = 16
"""The light is estimated once per square of this side."""
_WIDEST_FILL = 17
"""In such squares. A dark area that is wider counts as shadow, unless it is very dark."""
_SAMPLE = 2_000_000
_SMALL = 2_000_000
"""Up to this many pixels, a page of thin strokes is enlarged."""


@final
@dataclass(frozen=True)
class Paper:
    gray: Plane
    light: NDArray[np.float32]
    """The paper's brightness in each square."""
    contrast: float
    """The share of the light that strong ink takes away."""
    pen: float
    """The width of the usual stroke, in pixels."""

    @classmethod
    def of(cls, gray: Plane) -> "Paper":
        """`gray` has dark ink on light paper."""
        light = _light(gray)
        step = max(1, gray.size // _SAMPLE)
        height, width = gray.shape
        rows, columns = np.arange(height), np.arange(width)
        across = _darkness(gray[::step], light[np.ix_(rows[::step] // _CELL, columns // _CELL)])
        down = _darkness(gray[:, ::step], light[np.ix_(rows // _CELL, columns[::step] // _CELL)])
        inked = across[across > max(0.12, 0.4 * across.max())]
        contrast = max(0.25, float(np.percentile(inked, 80))) if len(inked) else 1.0
        pen = _pen([across, down.T], contrast)
        if pen > 8 and _all_solid(across[:, ::step] > 0.5 * contrast, pen / step):
            pen = 3 + pen / 12
        return cls(gray, light, contrast, pen)

    @property
    def zoom(self) -> float:
        """The enlargement at which the network reads best."""
        if self.pen < 2.8 and self.gray.size <= _SMALL:
            return 2.0
        return 1 / max(1, np.ceil(self.pen / (7.5 if self.gray.size <= _SMALL else 5.5)))

    def darkness(self, top: int, left: int, bottom: int, right: int) -> NDArray[np.float32]:
        """A window at the given size: 0 on paper, and about 1 on strong ink."""
        shift = np.array([[1, 0, left + 0.5 - _CELL / 2], [0, 1, top + 0.5 - _CELL / 2]]) / _CELL
        window = self.gray[top:bottom, left:right]
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        light = cv2.warpAffine(
            self.light, shift, window.shape[::-1], flags=flags, borderMode=cv2.BORDER_REPLICATE
        )
        return _darkness(window, light) / np.float32(self.contrast)


def _darkness(gray: Plane, light: np.ndarray) -> NDArray[np.float32]:
    darkness: NDArray[np.float32] = 1 - gray / light
    return darkness


def _light(gray: Plane) -> NDArray[np.float32]:
    height, width = gray.shape
    quarter = cv2.resize(gray, (-(-width // 4), -(-height // 4)), interpolation=cv2.INTER_AREA)
    brightest = cv2.dilate(quarter, np.ones((4, 4), np.uint8), anchor=(0, 0))
    closed = cv2.morphologyEx(
        np.ascontiguousarray(brightest[::4, ::4]),
        cv2.MORPH_CLOSE,
        np.ones((_WIDEST_FILL, _WIDEST_FILL), np.uint8),
    ).astype(np.float32)
    usual = max(1.0, float(np.percentile(closed, 75)))
    light: NDArray[np.float32] = np.where(closed < 0.35 * usual, np.float32(usual), closed)
    return light


def _all_solid(inked: NDArray[np.bool_], run: float) -> bool:
    """Whether no piece of ink is much longer than wide: those are filled shapes, and no strokes."""
    areas = cv2.connectedComponentsWithStats(inked.view(np.uint8))[2][1:, cv2.CC_STAT_AREA]
    return bool(areas @ (areas < 4 * run**2) > 0.7 * areas.sum())


def _pen(scans: list[NDArray[np.float32]], contrast: float) -> float:
    """The typical length of a run of ink along rows and columns. Long runs lie along a stroke."""
    runs = []
    for scan in scans:
        edges = np.flatnonzero(np.diff(scan > 0.5 * contrast, axis=1, prepend=False, append=False))
        runs.append(edges[1::2] - edges[::2])
    ordered = np.sort(np.concatenate(runs))
    return (
        float(ordered[len(ordered) // 5 : len(ordered) * 3 // 5 + 1].mean()) if len(ordered) else 3
    )
