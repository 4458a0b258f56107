"""A page at every zoom, in tiles, so that a browser never holds a whole sheet."""

import io
from dataclasses import replace
from typing import final

import numpy as np
from PIL import Image
from pydantic_core import to_json

from zeroc.errors import ZeroCError
from zeroc.pictures.picture import Picture
from zeroc.projects.stored import Reference
from zeroc.projects.workshop import Recent, Workshop, shown
from zeroc.server.images import as_rows
from zeroc.server.page import schemas
from zeroc.show.patch import darkened

SIDE = 512
_THUMBNAIL = 160
_EDITABLE = 128
"""The most cells along the side of a grid that can be drawn on."""


@final
class _Pyramid:
    def __init__(self, workshop: Workshop, page: Reference, picture: Picture) -> None:
        self.picture = picture = replace(shown(picture), source=page.source)
        self._drawing = picture.kind == "drawing"
        self._levels = [Image.fromarray(picture.gray if self._drawing else picture.rgb)]
        self._paper = float(np.median(picture.rgb[::16, ::16, 0]))

    def tile(self, level: int, row: int, column: int) -> Image.Image:
        image = self._level(level)
        left, top = column * SIDE, row * SIDE
        if left >= image.width or top >= image.height:
            raise ZeroCError(f"{self.picture.source}: it has no such tile")
        box = left, top, min(left + SIDE, image.width), min(top + SIDE, image.height)
        return self._shown(image.crop(box), level)

    def thumbnail(self) -> Image.Image:
        level = (max(self.picture.shape) // (2 * _THUMBNAIL)).bit_length()
        return self._shown(self._level(level), level)

    def _level(self, level: int) -> Image.Image:
        while len(self._levels) <= level:
            self._levels.append(self._levels[-1].reduce(2))
        return self._levels[level]

    def _shown(self, image: Image.Image, level: int) -> Image.Image:
        if not self._drawing:
            return image
        return image.point(
            darkened(np.arange(256, dtype=np.uint8), 2**-level, self._paper).tolist()
        )


_pyramids = Recent(_Pyramid)


def size(workshop: Workshop, page: Reference) -> bytes:
    """A page's size, and its rows if it is a grid that can be drawn on."""
    picture = _pyramids.of(workshop, page).picture
    rows = as_rows(picture) if max(picture.shape) <= _EDITABLE else None
    return to_json({"shape": picture.shape, "rows": rows, "tile": SIDE})


def tile(workshop: Workshop, body: schemas.Tile) -> bytes:
    pyramid = _pyramids.of(workshop, body.page)
    if body.level is None:
        return png(pyramid.thumbnail())
    return png(pyramid.tile(body.level, body.row, body.column))


def png(image: Image.Image) -> bytes:
    content = io.BytesIO()
    image.save(content, "PNG", compress_level=1)
    return content.getvalue()
