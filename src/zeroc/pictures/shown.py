"""A drawing as a viewer shows it: its luminance, and its colours if it has any."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import final

import cv2
import numpy as np
from numpy.typing import NDArray

from zeroc.pictures import luminance
from zeroc.pictures.luminance import Gray
from zeroc.pictures.region import Box

_COLOR_PIXELS = 24_000_000
"""A larger page keeps its colours at a lower resolution than its luminance."""


@final
@dataclass(frozen=True, eq=False)
class Shown:
    luma: Gray
    rgb: NDArray[np.uint8] | None = None
    """The mean colour of each square of `step` pixels a side. None on a page of greys."""
    step: int = 1
    dpi: float = 0
    """As its file states, if it does."""

    @classmethod
    def of_bands(cls, height: int, width: int, band: Callable[[int, int], np.ndarray]) -> "Shown":
        """`band(top, bottom)` gives those rows as bytes of luminance or of RGB."""
        step = math.ceil(math.sqrt(height * width / _COLOR_PIXELS))
        luma, rgb = np.empty((height, width), np.uint8), None
        for first, last in luminance.bands(-(-height // step), width * step):
            top, bottom = first * step, min(last * step, height)
            pixels = band(top, bottom)
            if pixels.ndim == 2:
                luma[top:bottom] = pixels
            else:
                cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY, dst=luma[top:bottom])
            if rgb is None and pixels.ndim == 3 and _has_color(pixels, luma[top:bottom]):
                rgb = np.empty((-(-height // step), -(-width // step), 3), np.uint8)
                if top:
                    rgb[:first] = _reduced(luma[:top], step)
            if rgb is not None:
                rgb[first:last] = _reduced(pixels, step)
        return cls(luma, rgb, step)

    def colors(self, box: Box) -> NDArray[np.uint8]:
        """(height, width, 3) RGB of the part of a box that lies on the page. Do not write to it."""
        top, left, bottom, right = (max(0, int(side)) for side in box)
        luma = self.luma[top:bottom, left:right]
        if self.rgb is None or not luma.size:
            return np.repeat(luma[..., None], 3, axis=2)
        if self.step == 1:
            return self.rgb[top:bottom, left:right]
        step, (height, width) = self.step, luma.shape
        coarse = self.rgb[top // step : -(-bottom // step), left // step : -(-right // step)]
        fine = cv2.resize(coarse, None, fx=step, fy=step, interpolation=cv2.INTER_NEAREST_EXACT)
        ycc = cv2.cvtColor(fine[top % step :, left % step :][:height, :width], cv2.COLOR_RGB2YCrCb)
        ycc[..., 0] = luma
        return np.asarray(cv2.cvtColor(ycc, cv2.COLOR_YCrCb2RGB), np.uint8)


def _has_color(rgb: np.ndarray, luma: np.ndarray) -> bool:
    rows = 64  # These stay in the processor's cache.
    return any(
        cv2.norm(
            rgb[y : y + rows], cv2.cvtColor(luma[y : y + rows], cv2.COLOR_GRAY2RGB), cv2.NORM_INF
        )
        for y in range(0, len(rgb), rows)
    )


def _reduced(pixels: np.ndarray, step: int) -> np.ndarray:
    if step > 1:
        below, beside = (-side % step for side in pixels.shape[:2])
        whole = cv2.copyMakeBorder(pixels, 0, below, 0, beside, cv2.BORDER_REPLICATE)
        pixels = cv2.resize(whole, None, fx=1 / step, fy=1 / step, interpolation=cv2.INTER_AREA)
    return np.atleast_3d(pixels)
