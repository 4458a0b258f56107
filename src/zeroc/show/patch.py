"""A window on a picture, with the parts that lie in it coloured."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import final

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image, ImageDraw

from zeroc.pictures.picture import Kind, Picture
from zeroc.pictures.region import Box, Region

PART_COLORS = np.array(
    [
        (230, 159, 0),
        (86, 180, 233),
        (0, 158, 115),
        (240, 228, 66),
        (204, 121, 167),
        (213, 94, 0),
        (0, 114, 178),
        (170, 220, 130),
    ],
    np.uint8,
)
"""Seven colours of Okabe and Ito, which stay apart under colour blindness, and a light green."""

Parts = Sequence[Region | None]
"""The parts of one match, in order. A missing one keeps its colour from the others."""


@final
@dataclass(frozen=True)
class Patch:
    """It holds no reference to the picture, and of a drawing only as many pixels as are shown."""

    kind: Kind
    rgb: NDArray[np.uint8]
    ink: NDArray[np.bool_]
    numbers: NDArray[np.int32]
    """For each pixel, the position of its part in its match, or -1."""
    window: Box
    zoom: float

    @classmethod
    def of(
        cls, picture: Picture, pieces: Sequence[Parts], side: int, window: Box | None = None
    ) -> "Patch":
        """A drawing's window is resized to be `side` long. Other pictures keep their cells."""
        top, left, bottom, right = window = window or (0, 0, *picture.shape)
        cut, zoom = np.s_[top:bottom, left:right], 1.0
        if picture.kind == "drawing":
            zoom = side / max(bottom - top, right - left)
            gray = _resized(picture.gray[cut], zoom)
            rgb, ink = np.dstack([gray] * 3), gray < 0.7 * np.median(gray)
            if picture.has_colors and zoom > 0.2:
                rgb = np.asarray(Image.fromarray(picture.colors(window)).resize(gray.shape[::-1]))
        else:
            rgb = picture.rgb[cut].copy()
            ink = picture.cells[cut] != 0 if picture.kind == "grid" else rgb[..., 0] < 0
        numbers = Image.new("I", ink.shape[::-1], -1)
        for parts in reversed(pieces):
            for number, region in reversed(list(enumerate(parts))):
                if region:
                    _stamp(numbers, region, number, window, zoom)
        return cls(picture.kind, rgb, ink, np.asarray(numbers), window, zoom)

    @property
    def smoothing(self) -> str:
        """Matplotlib's interpolation for these pixels."""
        return "antialiased" if self.kind == "drawing" else "nearest"

    def painted(self) -> NDArray[np.uint8]:
        """The parts in their colours, and all else muted."""
        colors, inside = PART_COLORS[self.numbers % len(PART_COLORS)], self.numbers[..., None] >= 0
        if not inside.any():
            return self.rgb
        if self.kind == "grid":
            rest = np.where(self.ink[..., None], (92, 96, 106), (24, 26, 32))
        elif self.kind == "drawing":
            shaded = colors * (0.25 + self.rgb / 340)  # The ink shows through.
            colors, rest = shaded.astype(np.uint8), 115 + 0.55 * self.rgb
        else:
            colors, rest = 0.45 * self.rgb + 0.55 * colors, 0.7 * self.rgb
        return np.where(inside, colors, rest).astype(np.uint8)

    def spots(self, points: ArrayLike) -> NDArray[np.float64]:
        """x and y in the patch of (n, 2) rows and columns of the picture."""
        return _spots(points, self.window, self.zoom)


def around(box: Box, picture: Picture, least: int = 0) -> Box:
    """A square window with a box in its middle, cut to the picture."""
    top, left, bottom, right = box
    side = max(least, round(1.4 * max(bottom - top, right - left)) + 2)
    down, across = (side - bottom + top) // 2, (side - right + left) // 2
    height, width = picture.shape
    return (
        max(0, top - down),
        max(0, left - across),
        min(height, bottom + down),
        min(width, right + across),
    )


def _resized(gray: NDArray[np.uint8], zoom: float) -> NDArray[np.uint8]:
    size = max(1, round(gray.shape[1] * zoom)), max(1, round(gray.shape[0] * zoom))
    resized = np.asarray(Image.fromarray(gray).resize(size, reducing_gap=2))
    return darkened(resized, zoom, float(np.median(resized)))


def darkened(gray: NDArray[np.uint8], zoom: float, paper: float) -> NDArray[np.uint8]:
    """A reduction would fade thin strokes on light paper away."""
    if zoom >= 1 or paper <= 127:
        return gray
    return (paper * (gray / paper).clip(max=1) ** np.clip(0.6 / zoom, 1, 4)).astype(np.uint8)


def _spots(points: ArrayLike, window: Box, zoom: float) -> NDArray[np.float64]:
    return ((np.asarray(points, float) - window[:2] + 0.5) * zoom - 0.5)[:, ::-1]


def _stamp(numbers: Image.Image, region: Region, number: int, window: Box, zoom: float) -> None:
    if not region.paths:
        top, left, bottom, right = ((np.array(region.box) - 2 * window[:2]) * zoom).astype(int)
        mask = Image.fromarray(region.crop).resize((max(1, right - left), max(1, bottom - top)))
        numbers.paste(number, (left, top), mask)
    pen = ImageDraw.Draw(numbers)
    for path in region.paths:
        points = _spots(path if len(path) > 1 else [*path, *path], window, zoom).round()
        width = max(2, round(region.width * zoom))
        pen.line(points.ravel().tolist(), number, width, "curve")
        for x, y in points[[0, -1]].tolist():
            pen.circle((x, y), (width - 1) / 2, number)
