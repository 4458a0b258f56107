"""The network's input, and the lattice of sites on which it answers."""

from typing import final

import numpy as np
from numpy.typing import NDArray
from PIL import Image

CHANNELS = 4
SIDE = 64
"""Sites along a picture's longer side, until the size of its strokes is known."""
CELL = 3.1
"""The width of a ground cell, in sites, at which the network reads best."""


def contrast(rgb: NDArray[np.uint8]) -> NDArray[np.float32]:
    """(4, height, width) in [-1, 1]: each colour against the border's, and whether any differs.

    The square root lifts shadows, and dividing by the peak evens out exposure.
    """
    root = np.sqrt(rgb.transpose(2, 0, 1).astype(np.float32, order="C") / 255)
    border = np.concatenate([root[:, 0], root[:, -1], root[:, :, 0], root[:, :, -1]], axis=1)
    apart = root - np.median(border, axis=1)[:, None, None]
    apart /= max(np.abs(apart).max(), 0.1)
    return np.concatenate([apart, np.tanh(6 * np.abs(apart).max(axis=0, keepdims=True))])


@final
class Lattice:
    """Sites spread evenly over a picture, which may have more pixels than sites or fewer."""

    def __init__(self, picture_shape: tuple[int, int], side: int = SIDE) -> None:
        height, width = (
            2 * max(1, round(n * side / max(picture_shape) / 2)) for n in picture_shape
        )
        self.shape = height, width
        self.pixel_at = _nearest(self.shape, picture_shape)
        """For each site, the flat index of the pixel under its middle."""
        self.site_at = _nearest(picture_shape, self.shape)
        """For each pixel, the flat index of the site under its middle."""

    def resample(self, pixels: NDArray[np.float32]) -> NDArray[np.float32]:
        """(channels, height, width) to the network's input size: two by two values per site."""
        size = 2 * self.shape[0], 2 * self.shape[1]
        if max(pixels.shape[1:]) > max(size):
            planes = map(Image.fromarray, pixels)
            return np.array([one.resize(size[::-1], Image.Resampling.BILINEAR) for one in planes])
        return pixels.reshape(len(pixels), -1)[:, _nearest(size, pixels.shape[1:])]

    def witnesses(self, foreground: NDArray[np.bool_]) -> NDArray[np.int64]:
        """For each site, the flat index of a foreground pixel that it stands for, or -1."""
        found = np.full(self.shape, -1)
        found.flat[self.site_at[foreground]] = np.flatnonzero(foreground)
        return np.where(foreground.ravel()[self.pixel_at], self.pixel_at, found)


def _nearest(shape: tuple[int, int], other: tuple[int, ...]) -> NDArray[np.int64]:
    rows, columns = (
        (2 * np.arange(n) + 1) * m // (2 * n) for n, m in zip(shape, other, strict=True)
    )
    flat: NDArray[np.int64] = rows[:, None] * other[1] + columns
    return flat
