"""Pictures in and out of JSON."""

import base64
import io
from dataclasses import replace

import numpy as np
import PIL.Image
from PIL.PngImagePlugin import PngInfo

import zeroc
from zeroc.errors import LimitError, ZeroCError
from zeroc.pictures.picture import ARC_PALETTE, Picture
from zeroc.pictures.pixel_art import AS_CELLS
from zeroc.server import limits
from zeroc.server.schemas import File, Image


def pictures_in(model: "zeroc.Model", image: Image, source: str = "image") -> list[Picture]:
    """The pictures of a request's image. `source` names a bare grid."""
    if isinstance(image, File):
        pictures, source = _decode(model, image), image.name
    else:
        pictures = [replace(picture, source=source) for picture in model.read(image)]
    if len(pictures) > limits.GRIDS:
        raise LimitError(
            f"{source}: {len(pictures)} grids; the workbench's limit is {limits.GRIDS}"
        )
    for picture in pictures:
        if picture.kind == "grid" and max(picture.shape) > limits.GRID_SIDE:
            (height, width), side = picture.shape, limits.GRID_SIDE
            raise LimitError(
                f"{picture.source}: {height}×{width} cells; the workbench's limit is {side}×{side}"
            )
    return pictures


def picture_in(model: "zeroc.Model", image: Image, source: str = "image") -> Picture:
    first, *others = pictures_in(model, image, source)
    if others:
        raise ZeroCError(f"the file holds {1 + len(others)} grids; name one, as in {first.source}")
    return first


def as_rows(picture: Picture) -> list[list[int]] | None:
    """A grid's colour numbers, if its colours have numbers."""
    if picture.kind != "grid":
        return None
    if np.array_equal(Picture.from_grid(picture.cells).rgb, picture.rgb):
        return picture.cells.tolist()
    ink = picture.cells > 0
    same = (picture.rgb[..., None, :] == np.array(list(ARC_PALETTE.values()))).all(axis=3)
    return (same.argmax(axis=2) * ink).tolist() if same[ink, 1:].any(axis=1).all() else None


def as_image(picture: Picture) -> Image:
    """An image at working size that reads as the same picture."""
    if rows := as_rows(picture):
        return rows
    pixels, notes = picture.gray if picture.kind == "drawing" else picture.rgb, PngInfo()
    if picture.kind == "grid":
        notes.add_text(AS_CELLS, "yes")
        ink = picture.cells > 0
        counts = np.bincount(picture.cells.ravel())
        if counts[0] <= counts[1:].max():  # Only transparency marks a background that is rare.
            pixels = np.dstack([pixels, ink * np.uint8(255)])
    content = io.BytesIO()
    PIL.Image.fromarray(pixels).save(content, "PNG", compress_level=1, pnginfo=notes)
    return File(name="picture.png", content=base64.b64encode(content.getvalue()).decode())


def _decode(model: "zeroc.Model", file: File) -> list[Picture]:
    try:
        content = base64.b64decode(file.content, validate=True)
    except ValueError as error:
        raise ZeroCError(f"{file.name}: its content is not base64") from error
    if len(content) > limits.FILE_BYTES:
        raise LimitError(f"{file.name}: larger than the limit of {limits.FILE_BYTES >> 20} MB")
    return model.read(content, name=file.name)
