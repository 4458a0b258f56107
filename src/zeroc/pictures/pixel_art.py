"""Pixel art as a grid: an enlargement is undone and colours become numbers."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor

from zeroc import limits
from zeroc.errors import NotPixelArtError, ZeroCError
from zeroc.pictures.picture import ARC_PALETTE, Picture, TooLargeError, at_centres

Ints = NDArray[np.int64]

_NOT_PIXEL_ART = "use --model drawing for a drawing, or --model objects or 3d for a photograph"


def pixel_art(image: Image.Image, source: str, background: int | str | None) -> Picture:
    """The background is transparency if there is any, and else the most common colour."""
    image = image.convert("RGBA")
    if image.getcolors(limits.COLORS) is None:
        image.paste(0, mask=image.getchannel("A").point(lambda alpha: 255 * (alpha == 0)))
    if image.getcolors(limits.COLORS) is None:
        raise NotPixelArtError(
            f"{source}: over the limit of {limits.COLORS} colours for pixel art; {_NOT_PIXEL_ART}"
        )
    rgba = np.asarray(image)
    packed = np.where(
        rgba[..., 3] < 128, np.uint32(0), rgba.view("<u4")[..., 0] | np.uint32(255 << 24)
    )
    rows, columns = _edges(packed)
    packed = at_centres(packed, rows, columns)
    if max(packed.shape) > limits.GRID_SIDE:
        (height, width), side = packed.shape, limits.GRID_SIDE
        raise TooLargeError(
            f"{source}: {height}×{width} cells; the limit is {side}×{side}; {_NOT_PIXEL_ART}"
        )
    colors, numbers, counts = np.unique(packed, return_inverse=True, return_counts=True)
    numbers = numbers.reshape(packed.shape)
    palette = colors.astype("<u4").view(np.uint8).reshape(-1, 4)[:, :3].copy()
    if len(colors) > 10 and _smoothed(palette[numbers]):
        raise NotPixelArtError(f"{source}: its edges are blurred; {_NOT_PIXEL_ART}")
    behind = colors == 0
    if behind.any():
        palette[0] = 255 if palette[1:].max(initial=0) < 128 else 0
    if background is not None:
        wanted = (palette == _color(background, source)).all(axis=1)
        if not wanted.any():
            raise ZeroCError(f"{source}: no pixel has the background colour {background!r}")
        behind |= wanted
    elif not behind.any():
        behind[counts.argmax()] = True
    cells = np.where(behind[numbers], 0, numbers + 1).astype(np.int32)
    return Picture(source, palette[numbers], cells, rows, columns)


def _color(background: int | str, source: str) -> tuple[int, ...]:
    name = str(background)
    if name.isdecimal() and int(name) < len(ARC_PALETTE):
        return list(ARC_PALETTE.values())[int(name)]
    try:
        return ImageColor.getrgb(name)[:3]
    except ValueError as error:
        raise ZeroCError(
            f"{source}: background {name!r} is no colour; give a name, #rrggbb or 0 to 9"
        ) from error


def _edges(packed: NDArray[np.uint32]) -> tuple[Ints, Ints]:
    """Where the cells of an enlarged picture start, along the rows and along the columns."""
    sizes = packed.shape
    changes = [
        (packed[1:] != packed[:-1]).any(axis=1).nonzero()[0] + 1,
        (packed[:, 1:] != packed[:, :-1]).any(axis=0).nonzero()[0] + 1,
    ]
    rows, columns = _ruled(packed, changes[0]), _ruled(packed.T, changes[1])
    if rows is not None and columns is not None:
        centres = at_centres(packed, rows, columns)
        if (
            centres != centres[0, 0]
        ).any():  # Else it is blank graph paper, and itself the drawing.
            return rows, columns
    steps = np.concatenate([np.diff(at) for at in changes])
    factor = int(np.gcd.reduce(np.concatenate([*changes, sizes])))
    # A screenshot may start and end within a cell, or be scaled by any factor.
    if len(steps) >= 3 and steps.min() >= 3 and steps.min() > factor:
        for pitch in _pitches(steps):
            fitted = [_lattice(at, size, pitch) for at, size in zip(changes, sizes, strict=True)]
            if pitch > factor + 0.5 and fitted[0] is not None and fitted[1] is not None:
                return fitted[0], fitted[1]
    return np.arange(0, sizes[0] + 1, factor), np.arange(0, sizes[1] + 1, factor)


def _ruled(packed: NDArray[np.uint32], changes: Ints) -> Ints | None:
    """Row edges, if hairlines of one colour part three or more rows of equal, plain cells."""
    starts = np.append(0, changes)
    widths = np.diff(starts, append=len(packed))
    hair = 6 * widths <= widths.max()
    cells, lines = widths[~hair], packed[starts[hair]]
    if len(cells) < 3 or np.ptp(cells) > 2 or (hair[1:] == hair[:-1]).any() or np.ptp(lines):
        return None
    return np.concatenate([[0], starts[~hair][1:], [len(packed)]])


def _pitches(steps: Ints) -> list[float]:
    """Cell sizes under which the narrowest stripe is one cell, refined on ever wider ones."""
    if (steps % steps.min() == 0).all():
        return [float(steps.min())]
    if len(steps) < 5:
        return []
    pitches = []
    for pitch in (steps.min() + 0.5, steps.min() + 0.1, steps.min() + 0.9, steps.min() - 0.5):
        cells = pixels = 0
        for step in np.sort(steps).tolist():
            cells, pixels = cells + max(1, round(step / pitch)), pixels + step
            pitch = pixels / cells if cells >= 4 else pitch
        pitches.append(float(pitch))
    return pitches


def _lattice(changes: Ints, size: int, pitch: float) -> Ints | None:
    """Cell edges through all changes, if each stripe is within a pixel of whole cells."""
    steps = np.diff(changes)
    if (np.abs(steps - np.round(steps / pitch) * pitch) > 1).any():
        return None
    stops = np.concatenate([[0], changes, [size]])
    counts = np.round(np.diff(stops) / pitch).clip(min=1)
    known = np.concatenate([[0], np.cumsum(counts)])
    return np.interp(np.arange(known[-1] + 1), known, stops).round().astype(np.int64)


def _smoothed(rgb: NDArray[np.uint8]) -> bool:
    """Whether most changes of colour are ramps, as after a smooth enlargement."""
    light = rgb.sum(axis=2, dtype=int)
    slopes = [np.sign(np.diff(view, axis=0)) for view in (light, light.T)]
    ramps = sum(int((slope[1:] * slope[:-1] > 0).sum()) for slope in slopes)
    return ramps > 0.42 * sum(np.count_nonzero(slope) for slope in slopes)
