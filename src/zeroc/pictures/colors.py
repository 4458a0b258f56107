"""Colours as single numbers, and the flat colours that lie under a JPEG's noise."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor

from zeroc import limits
from zeroc.errors import ZeroCError
from zeroc.pictures import luminance
from zeroc.pictures.picture import ARC_PALETTE, Picture
from zeroc.pictures.tiling import Packed, Tiling

_ALIKE = 28
"""Noisy colours are one if no channel differs by more."""


def pack(rgba: NDArray[np.uint8]) -> Packed:
    packed = np.ascontiguousarray(rgba).view("<u4")[..., 0]
    return packed if rgba[..., 3].all() else np.where(rgba[..., 3] == 0, np.uint32(0), packed)


def channels(packed: Packed) -> NDArray[np.uint8]:
    return np.ascontiguousarray(packed, "<u4").view(np.uint8).reshape(*packed.shape, 4)


def pixels_of(image: Image.Image, source: str) -> tuple[Packed, bool]:
    """A picture's colours, and whether they stand for labels of which 0 is the background.

    Values of more than eight bits that differ keep different colours.
    """
    if image.mode not in luminance.DEEP_MODES:
        image = image.convert("RGB") if image.mode == "LAB" else image
        return pack(np.asarray(image.convert("RGBA"))), False
    array = np.asarray(image)
    known = np.isfinite(array)
    array = np.where(known, array, 0)
    values = np.unique(array)
    whole = bool((values == values.round()).all())
    labels = whole and values[0] == 0 and values[-1] < limits.COLORS
    if labels:
        shades = Picture.from_grid(values[None].astype(int)).rgb[0]
    else:
        grays = luminance.eight_bits(values[None].astype(float), source)[0]
        if len(np.unique(grays)) < len(values) <= 256:
            grays = np.linspace(0, 255, len(values)).round().astype(np.uint8)
        shades = np.stack([grays] * 3, axis=1)
    palette = pack(np.pad(shades, ((0, 0), (0, 1)), constant_values=255))
    return palette[values.searchsorted(array)] * known, bool(labels)


def named(background: int | str, source: str) -> tuple[int, ...]:
    name = str(background)
    if name.isdecimal() and len(name) < 9 and int(name) < len(ARC_PALETTE):
        return list(ARC_PALETTE.values())[int(name)]
    try:
        return ImageColor.getrgb(name)[:3]
    except ValueError as error:
        raise ZeroCError(
            f"{source}: background {name!r} is no colour; give a name, #rrggbb or 0 to 9"
        ) from error


def is_noisy(pixels: Packed, lossy: bool) -> bool:
    """Whether many changes of colour are too faint to be meant, beside strong ones."""
    rows = channels(pixels[:: 1 + pixels.size // 500_000])[..., :3].astype(np.int16)
    steps = _largest(np.abs(np.diff(rows, axis=1)))
    faint = np.count_nonzero((steps > 0) & (steps <= 8))
    if steps.max(initial=0) < 48 or faint < (0.02 if lossy else 0.3) * np.count_nonzero(steps):
        return False
    return lossy or len(np.unique(pixels[:: 1 + pixels.size // 500_000])) > 10


def flattened(pixels: Packed) -> Packed | None:
    """Each pixel as the nearest of the colours of the picture's flat areas, if it has such."""
    rgb = channels(pixels)[..., :3]
    height, width = (side // 3 * 3 for side in pixels.shape)
    ninths = [rgb[i:height:3, j:width:3] for i in range(3) for j in range(3)]
    flat = _largest(np.maximum.reduce(ninths) - np.minimum.reduce(ninths)) <= 10
    if not flat.size or flat.mean() < 0.1:
        return None
    palette = _palette(ninths[4][flat], 2)
    if not 2 <= len(palette) <= limits.COLORS:
        return None
    cube = np.indices((32, 32, 32)).reshape(3, -1).T * 8 + 4
    table = _snapped(cube, palette).reshape(32, 32, 32)
    flattened: Packed = table[rgb[..., 0] >> 3, rgb[..., 1] >> 3, rgb[..., 2] >> 3]
    return flattened


def averaged(tiling: Tiling, pixels: Packed) -> Packed | None:
    """The colours of noisy cells, from their middles. None if they are not few and distinct."""
    at = [
        [(edges[:-1] + share * np.diff(edges)).astype(int) for share in (0.35, 0.45, 0.55, 0.65)]
        for edges in (tiling.rows, tiling.columns)
    ]
    samples = [channels(pixels[np.ix_(i, j)])[..., :3] for i in at[0] for j in at[1]]
    means = np.mean(samples, axis=0).round().reshape(-1, 3)
    palette = _palette(means.astype(np.uint8), 1)
    apart = _largest(np.abs(palette[:, None] - palette)) + 255 * np.eye(len(palette))
    if not 2 <= len(palette) <= limits.COLORS or apart.min() < 1.4 * _ALIKE:
        return None
    return _snapped(means, palette).reshape(tiling.cells.shape)


def _largest(rgb: np.ndarray) -> np.ndarray:
    return np.maximum(np.maximum(rgb[..., 0], rgb[..., 1]), rgb[..., 2])


def _palette(rgb: NDArray[np.uint8], fewest: int) -> np.ndarray:
    """The commonest colour, then the commonest of those unlike it, and so on."""
    opaque = np.pad(rgb, ((0, 0), (0, 1)), constant_values=255)
    values, counts = np.unique(pack(opaque), return_counts=True)
    left, palette = channels(values)[:, :3].astype(int), list[np.ndarray]()
    for _ in range(4 * limits.COLORS):
        if not len(left):
            break
        alike = _largest(np.abs(left - left[counts.argmax()])) <= _ALIKE
        if counts[alike].sum() >= fewest:
            palette.append(np.average(left[alike], axis=0, weights=counts[alike]).round())
        left, counts = left[~alike], counts[~alike]
    return np.array(palette).reshape(-1, 3)


def _snapped(rgb: np.ndarray, palette: np.ndarray) -> Packed:
    nearest = ((palette**2).sum(axis=1) - 2 * rgb @ palette.T).argmin(axis=1)
    return pack(np.pad(palette, ((0, 0), (0, 1)), constant_values=255).astype(np.uint8))[nearest]
