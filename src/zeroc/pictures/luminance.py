"""A drawing's pixels as bytes, converted in bands so that a large sheet is held once."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from zeroc import limits
from zeroc.errors import LimitError, ZeroCError

if TYPE_CHECKING:
    from zeroc.pictures.shown import Shown

Gray = NDArray[np.uint8]

DPI = 300
"""The resolution at which a page with a size in inches, millimetres or points is rendered."""
BAND_PIXELS = 10_000_000
DEEP_MODES = ("I", "F", "I;16", "I;16B", "I;16L", "I;16N")
"""Pillow's modes of one channel with more than eight bits, which its `convert` would clip."""


def check_page(height: int, width: int, source: str) -> None:
    if height < 1 or width < 1:
        raise ZeroCError(f"{source}: the picture has no pixels")
    if height * width > limits.PAGE_PIXELS or max(height, width) > limits.PAGE_SIDE:
        raise LimitError(
            f"{source}: {height:,}×{width:,} pixels; the limit for a page is"
            f" {limits.PAGE_PIXELS:,}, and {limits.PAGE_SIDE:,} along a side"
        )


def bands(height: int, width: int, pixels: int | None = None) -> list[tuple[int, int]]:
    """The top and bottom rows of bands that cover a page."""
    rows = max(1, (pixels or BAND_PIXELS) // width)
    return [(top, min(top + rows, height)) for top in range(0, height, rows)]


def on_paper(height: int, width: int, band: Callable[[int, int], Image.Image]) -> "Shown":
    """A page whose bands of eight bits a channel come from `band(top, bottom)`.

    Transparency is white paper, or black paper if nothing would show on white.
    """
    from zeroc.pictures.shown import Shown

    clear = False

    def laid(paper: str, top: int, bottom: int) -> np.ndarray:
        nonlocal clear
        part = band(top, bottom)
        mode = "L" if part.mode in ("1", "L", "LA") else "RGB"
        if part.has_transparency_data:
            ink, part, clear = part.convert("RGBA"), Image.new(mode, part.size, paper), True
            part.paste(ink.convert(mode), mask=ink.getchannel("A"))
        return np.asarray(part if part.mode == mode else part.convert(mode))

    white = Shown.of_bands(height, width, partial(laid, "white"))
    if not clear or (white.luma if white.rgb is None else white.rgb).min() < 224:
        return white
    black = Shown.of_bands(height, width, partial(laid, "black"))
    return black if black.luma.any() else white


def of_image(image: Image.Image, source: str) -> "Shown":
    width, height = image.size
    check_page(height, width, source)
    image = Image.fromarray(of_deep(image, source)) if image.mode in DEEP_MODES else image
    return on_paper(height, width, lambda top, bottom: image.crop((0, top, width, bottom)))


def of_deep(image: Image.Image, source: str) -> Gray:
    width, height = image.size
    parts = [(0, top, width, bottom) for top, bottom in bands(height, width, BAND_PIXELS // 4)]
    ends = np.array([_ends(np.asarray(image.crop(part)), source) for part in parts])
    gray = np.empty((height, width), np.uint8)
    for part in parts:
        gray[part[1] : part[3]] = _scaled(np.asarray(image.crop(part)), ends.min(), ends.max())
    return gray


def of_array(array: np.ndarray, source: str) -> "Shown":
    """`array` is (height, width), or has two to four channels last."""
    height, width = array.shape[:2]
    check_page(height, width, source)
    ends = _ends(array, source)
    return on_paper(
        height, width, lambda top, bottom: Image.fromarray(_scaled(array[top:bottom], *ends))
    )


def eight_bits(array: np.ndarray, source: str) -> NDArray[np.uint8]:
    return _scaled(array, *_ends(array, source))


def _ends(array: np.ndarray, source: str) -> tuple[float, float]:
    low, high = float(array.min()), float(array.max())
    if not np.isfinite([low, high]).all():
        raise ZeroCError(f"{source}: some of its values are not numbers, or infinite")
    return low, high


def _scaled(values: np.ndarray, low: float, high: float) -> NDArray[np.uint8]:
    """Values that range from `low` to `high` in the whole picture, from 0 to 255.

    Files do not say how many of their bits are in use, so white is the first of 1, 255, 1023,
    4095 and so on that holds all values. Whole numbers up to 9 are labels: all but 0 are white.
    """
    if values.dtype.kind in "biu" and low >= 0 and high <= 9:
        return (values > 0) * np.uint8(255)
    if values.dtype == np.uint8:
        return np.ascontiguousarray(values)
    whites = (1, 255, 1023, 4095, 16383, 65535) if low >= 0 and not 1 < high < 64 else ()
    black, white = min(low, 0), next((white for white in whites if high <= white), high)
    scaled = np.empty(values.shape, np.uint8)
    for top, bottom in bands(len(values), values[0].size, 1 << 20):
        part = values[top:bottom].astype(float) - black
        scaled[top:bottom] = (part / (white - black or 1) * 255).round()
    return scaled
