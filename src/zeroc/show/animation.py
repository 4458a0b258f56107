"""A GIF of masks settling."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from pathlib import Path

import numpy as np
from matplotlib import colormaps
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from zeroc.errors import ZeroCError
from zeroc.files import replacing
from zeroc.pictures.picture import Picture

_PANEL, _MARGIN, _CAPTION, _COLUMNS = 160, 6, 16, 5


def save_animation(
    picture: Picture, frames: Sequence[Mapping[str, NDArray[np.float32]]], path: Path
) -> None:
    """Write the picture beside one panel per part, from the frames that `Langevin` reports."""
    if not frames:
        raise ZeroCError(f"{picture.source}: nothing to animate: the picture is empty")
    runs = (enumerate(run) for _, run in groupby(frames, list))  # A parse may have several.
    images = [_draw(picture, frame, step) for run in runs for step, frame in run]
    durations = [120] * (len(images) - 1) + [2000]
    with replacing(path) as temporary:
        images[0].save(
            temporary, "GIF", save_all=True, append_images=images[1:], duration=durations, loop=0
        )


def _draw(picture: Picture, frame: Mapping[str, NDArray[np.float32]], step: int) -> Image.Image:
    panels = [(f"step {step}", picture.rgb)]
    shadow = 0.25 * picture.rgb.max(axis=2, keepdims=True)
    for index, (name, mask) in enumerate(frame.items()):
        color = 255 * np.array(colormaps["tab10"](index % 10)[:3])
        panels.append((name, (shadow + mask[..., None] * (color - shadow)).astype(np.uint8)))
    zoom = max(1, _PANEL // max(picture.shape))
    size = picture.shape[1] * zoom, picture.shape[0] * zoom
    across, down = max(size[0], _PANEL // 2) + _MARGIN, size[1] + _CAPTION + _MARGIN
    columns, rows = min(len(panels), _COLUMNS), -(-len(panels) // _COLUMNS)
    sheet = Image.new("RGB", (columns * across + _MARGIN, rows * down + _MARGIN), "white")
    for index, (caption, pixels) in enumerate(panels):
        left, top = _MARGIN + index % _COLUMNS * across, _MARGIN + index // _COLUMNS * down
        ImageDraw.Draw(sheet).text((left, top), caption, fill="black")
        panel = Image.fromarray(pixels).resize(size, Image.Resampling.NEAREST)
        sheet.paste(panel, (left, top + _CAPTION))
    return sheet
