"""A picture of a grid as that grid: its cells are found, and colours become numbers."""

from dataclasses import replace

import numpy as np
from PIL import Image

from zeroc import limits
from zeroc.errors import NotPixelArtError, ZeroCError
from zeroc.pictures import colors
from zeroc.pictures.panels import grids_within, without_margins
from zeroc.pictures.picture import Picture, TooLargeError
from zeroc.pictures.sketches import is_blurred, is_sketch
from zeroc.pictures.tiling import Packed, Tiling, enlarged, tiling_of

ADVICE = "use --model drawing for a drawing, or --model objects or 3d for a photograph"
_UNSMOOTHED = f"{ADVICE}, or save a grid as a PNG without smoothing"
SKETCH = f"read each pixel as a cell, though it looks drawn with a pen; {ADVICE}"

AS_CELLS = "zeroc-cells"
"""The key of a PNG's text which says that each pixel is a cell already."""

_SCREEN = 48, 16_000_000
"""The shortest longer side, and the most pixels, of a picture that is searched for a grid."""


def pixel_art(image: Image.Image, source: str, background: int | str | None) -> tuple[Picture, str]:
    """The grid, and what was assumed in reading it.

    The background is transparency if there is any, and else the most common colour.
    """
    pixels, labels = colors.pixels_of(image, source)
    if image.info.get(AS_CELLS):
        rows, columns = (np.arange(side + 1) for side in pixels.shape)
        trimmed = tiling = Tiling(pixels, rows, columns, (1, 1))
    else:
        tiling = _cells(pixels, colors.is_noisy(pixels, image.format in ("JPEG", "MPO")), source)
        trimmed = without_margins(tiling)
    wanted = colors.named(background, source) if background is not None else None
    if wanted is None or (colors.channels(trimmed.cells)[..., :3] == wanted).all(axis=2).any():
        tiling = trimmed
    if max(tiling.cells.shape) > limits.GRID_SIDE:
        (height, width), side = tiling.cells.shape, limits.GRID_SIDE
        raise TooLargeError(
            f"{source}: {height}×{width} cells; the limit is {side}×{side}; {ADVICE}"
        )
    shades, numbers, counts = np.unique(
        _by_opacity(tiling.cells), return_inverse=True, return_counts=True
    )
    if len(shades) > limits.COLORS:
        raise NotPixelArtError(
            f"{source}: over the limit of {limits.COLORS} colours for pixel art; {_UNSMOOTHED}"
        )
    numbers = numbers.reshape(tiling.cells.shape)
    palette = colors.channels(shades)[:, :3].copy()
    unreduced = max(tiling.pitch) < 2 and not labels and not image.info.get(AS_CELLS)
    if len(shades) > 10 and unreduced and is_blurred(palette[numbers]):
        raise NotPixelArtError(f"{source}: its edges are blurred; {_UNSMOOTHED}")
    behind = shades == 0
    if behind.any():
        palette[0] = 255 if palette[1:].max(initial=0) < 128 else 0
    if wanted is not None or labels:
        chosen = (palette == (wanted or 0)).all(axis=1)
        if wanted is not None and not chosen.any():
            raise ZeroCError(f"{source}: no pixel has the background colour {background!r}")
        behind |= chosen
    if not behind.any():
        behind[counts.argmax()] = True
    cells = np.where(behind[numbers], 0, numbers + 1).astype(np.int32)
    size = image.height, image.width
    picture = Picture(source, palette[numbers], cells, tiling.rows, tiling.columns, _size=size)
    return picture, SKETCH if unreduced and is_sketch(picture) else tiling.assumed


def _cells(pixels: Packed, noisy: bool, source: str) -> Tiling:
    """The whole picture is tried first, and then its panels."""
    searched = max(pixels.shape) >= _SCREEN[0] and pixels.size <= _SCREEN[1]
    exact = tiling_of(pixels, "exact") if not noisy else None
    whole = exact or enlarged(pixels)
    doubtful = max(whole.cells.shape) > 32 or (whole.line and whole.evidence < 40)
    if searched and (noisy or doubtful):
        clean = None if noisy else tiling_of(pixels, "tolerant")
        found = grids_within(pixels, "tolerant")
        if clean and not any(one.beats(clean) for one in found):
            found = [clean]
        if not found and noisy and (flat := colors.flattened(pixels)) is not None:
            rough = tiling_of(flat, "noisy")
            for one in [rough] if rough else grids_within(flat, "noisy"):
                if (cells := colors.averaged(one, pixels)) is not None:
                    found.append(replace(one, cells=cells))
        found = [one for one in found if one.beats(whole)]
        if len(found) > 1:
            raise ZeroCError(f"{source}: it shows {len(found)} grids; crop it to one of them")
        if found:
            return _noting_the_rest(found[0], pixels)
    if noisy and (whole.pitch == (1, 1) and max(pixels.shape) > 32):
        raise NotPixelArtError(f"{source}: it shows no cells of flat colour; {_UNSMOOTHED}")
    return whole


def _noting_the_rest(tiling: Tiling, pixels: Packed) -> Tiling:
    """Round a grid, a few flat colours may be more cells. Many are lettering, or one a margin."""
    (top, bottom), (left, right) = tiling.rows[[0, -1]], tiling.columns[[0, -1]]
    rest = pixels[:top], pixels[bottom:], pixels[:, :left], pixels[:, right:]
    if not 2 < len(np.unique(np.concatenate([side.ravel() for side in rest]))) <= 12:
        return tiling
    return replace(tiling, assumed=f"read only the grid in the box {top},{left},{bottom},{right}")


def _by_opacity(cells: Packed) -> Packed:
    """Each cell as transparent, faint or solid, beside the most opaque of them."""
    alpha = cells >> 24
    level = np.where(2 * alpha > alpha.max(), np.uint32(255 << 24), np.uint32(254 << 24))
    return np.where(8 * alpha <= alpha.max(), np.uint32(0), cells & 0xFFFFFF | level)
