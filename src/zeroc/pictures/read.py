"""Whatever a user calls an image, as pictures. See docs/input.md."""

import io
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tokenize import TokenError
from typing import TYPE_CHECKING, Any, BinaryIO, final

import numpy as np
from PIL import Image, ImageOps

from zeroc import limits
from zeroc.errors import NotPixelArtError, ZeroCError
from zeroc.files import decode, read_whole, reading
from zeroc.pictures import luminance, names, raster
from zeroc.pictures.picture import Kind, Picture, tell
from zeroc.pictures.pixel_art import SKETCH, pixel_art
from zeroc.pictures.tables import text_rows
from zeroc.pictures.text import json_grids, number_grid

if TYPE_CHECKING:
    from zeroc.pictures.shown import Shown

TEXT_SUFFIXES = (".json", ".txt", ".csv", ".tsv")
IMAGE_SUFFIXES = raster.SUFFIXES
VECTOR_SUFFIXES = (*names.PLOTTED_SUFFIXES, ".svg")
SUFFIXES = (*TEXT_SUFFIXES, ".npy", *IMAGE_SUFFIXES, *VECTOR_SUFFIXES)

_Unread = dict[str, Callable[[], Picture]]
"""How to read each picture of an image, by name."""


def is_drawing(image: Any, name: str = "image") -> bool:
    """Whether an image, or its first page, is no grid and so belongs to the `drawing` model.

    It costs nothing for a PDF, an SVG, text or a large sheet, and else one reading as a grid.
    What cannot be read at all is no drawing. `name` is the file name of bytes.
    """
    if isinstance(image, Picture):
        return image.kind == "drawing"
    path = names.split_name(os.fspath(image) if isinstance(image, str | os.PathLike) else name)[0]
    if path.lower().endswith((*TEXT_SUFFIXES, *VECTOR_SUFFIXES)):
        return path.lower().endswith(VECTOR_SUFFIXES)
    assumed: list[str] = []
    try:
        next(Reader(tell=lambda _, note: assumed.append(note)).each(image, name))
    except ZeroCError as error:
        return isinstance(error, NotPixelArtError)
    return SKETCH in assumed


@final
@dataclass(frozen=True)
class Reader:
    """Reads pictures for one kind of model."""

    kind: Kind = "grid"
    working_size: int = 512
    background: int | str | None = None
    tell: Callable[[str, str], None] = tell
    """Called with each picture's name and what was assumed in reading it, if anything."""
    layers: tuple[str, ...] = ()
    """Of a PDF or a DXF, as `layers.chosen_layers` takes them."""

    def each(self, image: Any, name: str = "image") -> Iterator[Picture]:
        """The pictures in a file, nested list, array, tensor or PIL image, read one at a time.

        A document has many, and so has an ARC task. Bytes are the content of the file `name`.
        """
        with self._opened(image, name) as unread:
            for read in unread.values():
                yield read()

    def read(self, image: Any) -> list[Picture]:
        return list(self.each(image))

    def decode(self, content: bytes, source: str) -> list[Picture]:
        """The pictures in a file's content. The name's ending tells the format."""
        return list(self.each(content, source))

    def read_one(self, image: Any) -> Picture:
        with self._opened(image, "image") as unread:
            first, *others = unread
            if others:
                what = "pages" if first.lower().endswith(("pdf#1", "tif#1", "tiff#1")) else "grids"
                raise ZeroCError(f"{image}: holds {len(unread)} {what}; name one, as in {first}")
            return unread[first]()

    @contextmanager
    def _opened(self, image: Any, name: str) -> Iterator[_Unread]:
        if isinstance(image, bytes):
            yield self._in_file(io.BytesIO(image), *names.split_name(name))
        elif isinstance(image, str | os.PathLike):
            path, picked = names.split_name(os.fspath(image))
            with reading(Path(path), limits.DOCUMENT_BYTES) as file:
                yield self._in_file(file, path, picked)
        else:
            yield {name: partial(self._from_value, image, name)}

    def _in_file(self, file: BinaryIO, path: str, picked: str | None) -> _Unread:
        suffix = Path(path).suffix.lower()
        if suffix in VECTOR_SUFFIXES and self.kind != "drawing":
            raise NotPixelArtError(f"{path}: a PDF, DXF or SVG needs --model drawing")
        if suffix not in TEXT_SUFFIXES:
            pages = names.pages(file, path, picked).items()
            return {name: partial(self._page, file, suffix, index, name) for name, index in pages}
        content = read_whole(file, limits.TEXT_BYTES, path)
        if not content:
            raise ZeroCError(f"{path}: the file is empty")
        text = decode(content, path)
        try:
            grids = json_grids(text, path)
        except ZeroCError:
            if suffix == ".json" or text.lstrip().startswith("{"):
                raise
            rows, assumed = text_rows(text, path)
            picture = self._from_grid(rows, path)
            self.tell(path, assumed)
            return {path: lambda: picture}
        keys = {f"{path}#{k}" if k else path: k for k in names.grids(list(grids), path, picked)}
        return {name: partial(self._from_grid, grids[key], name) for name, key in keys.items()}

    def _page(self, file: BinaryIO, suffix: str, index: int, source: str) -> Picture:
        file.seek(0)
        if suffix == ".npy":
            return self._from_array(_npy(file, source), source)
        if self.kind != "drawing":
            return self._from_image(raster.load(file, index, source), source)
        if suffix in names.PLOTTED_SUFFIXES:
            from zeroc.pictures import pdf

            return pdf.read_page(
                names.as_pdf(file, names.split_name(source)[0]), index, source, self.layers
            )
        if suffix == ".svg":
            from zeroc.pictures import svg

            return svg.read(read_whole(file, limits.FILE_BYTES, source), source)
        return _drawing(raster.load_page(file, index, source), source)

    def _from_value(self, image: Any, source: str) -> Picture:
        if isinstance(image, Picture):
            if image.kind != self.kind:
                raise ZeroCError(f"{image.source}: it was read for another kind of model")
            return image
        if isinstance(image, Image.Image):
            upright = image.getexif().get(0x0112, 1) == 1
            return self._from_image(image if upright else ImageOps.exif_transpose(image), source)
        if hasattr(image, "detach"):
            tensor = image.detach().cpu()  # NumPy has no floats of the smaller kinds.
            image = (tensor.float() if tensor.is_floating_point() else tensor).numpy()
        return self._from_array(image, source)

    def _from_image(self, image: Image.Image, source: str) -> Picture:
        if not image.width or not image.height:
            raise ZeroCError(f"{source}: the picture has no pixels")
        if self.kind == "drawing":
            return _drawing(luminance.of_image(image, source), source)
        if self.kind == "grid":
            picture, assumed = pixel_art(image, source, self.background)
            self.tell(source, assumed)
            return picture
        if image.mode in luminance.DEEP_MODES:
            image = Image.fromarray(luminance.of_deep(image, source))
        given = image.height, image.width
        image = image.convert("RGBA" if image.has_transparency_data else "RGB")
        image.thumbnail((self.working_size, self.working_size), Image.Resampling.LANCZOS)
        if image.mode == "RGBA":
            image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image)
        return Picture.from_rgb(np.array(image.convert("RGB")), source, given)

    def _from_array(self, array: Any, source: str) -> Picture:
        if not isinstance(array, np.ndarray) or array.dtype.kind not in "biuf" or not array.size:
            return self._from_grid(array, source)
        if array.ndim == 3 and array.shape[2] not in (3, 4) and array.shape[0] in (1, 3, 4):
            array = np.moveaxis(array, 0, 2)
        if array.ndim == 3 and array.shape[2] == 1:
            array = array[..., 0]
        if array.ndim == 3 and array.shape[2] not in (3, 4):
            raise ZeroCError(f"{source}: an array of shape {array.shape} is no grid or RGB picture")
        if self.kind == "drawing" and array.ndim in (2, 3):
            return _drawing(luminance.of_array(array, source), source)
        if array.ndim != 3:
            return self._from_grid(array, source)
        if array.min() < 0:
            raise ZeroCError(f"{source}: an RGB picture has no values below 0; undo its scaling")
        pixels = array if array.dtype == np.uint8 else luminance.eight_bits(array, source)
        return self._from_image(Image.fromarray(pixels), source)

    def _from_grid(self, rows: Any, source: str) -> Picture:
        grid = number_grid(rows, source)
        if self.kind != "grid":
            raise ZeroCError(f"{source}: a grid of numbers needs --model grid")
        background = str(self.background or 0)
        if not background.isdecimal() or len(background) > 8:
            raise ZeroCError(f"{source}: a grid's background is a number, not {background!r}")
        return Picture.from_grid(grid, source, int(background))


def _drawing(shown: "Shown", source: str) -> Picture:
    from zeroc.pictures.drawing import Drawing  # A grid is read without OpenCV.

    return Picture.from_drawing(Drawing.of(shown), source)


def _npy(file: BinaryIO, source: str) -> Any:
    try:
        return np.lib.format.read_array(file, allow_pickle=False)
    except (
        EOFError,
        MemoryError,
        OverflowError,
        SyntaxError,
        TokenError,
        TypeError,
        ValueError,
    ) as error:
        raise ZeroCError(f"{source}: not a NumPy array of numbers: {error}") from error
