"""Whatever a user calls an image, as pictures. See docs/input.md."""

import io
import os
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any, final

import numpy as np
from PIL import Image, ImageOps

from zeroc import limits
from zeroc.errors import LimitError, ZeroCError, suggest
from zeroc.files import decode, read_bytes
from zeroc.pictures.picture import Kind, Picture
from zeroc.pictures.pixel_art import pixel_art
from zeroc.pictures.text import json_grids, number_grid, text_rows

TEXT_SUFFIXES = (".json", ".txt", ".csv", ".tsv")
IMAGE_SUFFIXES = (".png", ".gif", ".bmp", ".jpg", ".jpeg", ".webp", ".tif", ".tiff")
SUFFIXES = (*TEXT_SUFFIXES, ".npy", *IMAGE_SUFFIXES)
_FORMATS = ("PNG", "GIF", "BMP", "JPEG", "WEBP", "TIFF")


@final
@dataclass(frozen=True)
class Reader:
    """Reads pictures for one kind of model."""

    kind: Kind = "grid"
    working_size: int = 512
    background: int | str | None = None

    def read(self, image: Any) -> list[Picture]:
        """The pictures in a file, nested list, array, tensor or PIL image. An ARC task has many."""
        if isinstance(image, Picture):
            if image.kind != self.kind:
                raise ZeroCError(f"{image.source}: it was read for another kind of model")
            return [image]
        if isinstance(image, str | os.PathLike):
            return self._read_path(os.fspath(image))
        if isinstance(image, Image.Image):
            return [self._from_image(ImageOps.exif_transpose(image), "image")]
        if hasattr(image, "detach"):
            image = image.detach().cpu().numpy()
        return [self._from_array(image, "image")]

    def read_one(self, image: Any) -> Picture:
        pictures = self.read(image)
        if len(pictures) > 1:
            raise ZeroCError(
                f"{image}: holds {len(pictures)} grids; name one, as in {pictures[0].source}"
            )
        return pictures[0]

    def decode(self, content: bytes, source: str) -> list[Picture]:
        """The pictures in a file's content. The name's ending tells the format."""
        suffix = Path(source).suffix.lower()
        if not content:
            raise ZeroCError(f"{source}: the file is empty")
        if suffix == ".npy":
            return [self._from_array(_npy(content, source), source)]
        if suffix not in TEXT_SUFFIXES:
            return [self._decode_image(content, source)]
        if len(content) > limits.TEXT_BYTES:
            raise LimitError(f"{source}: larger than the limit of {limits.TEXT_BYTES >> 20} MB")
        text = decode(content, source)
        if suffix != ".json" and not text.lstrip().startswith(("[[", "[\n", "[\r", "{")):
            return [self._from_grid(text_rows(text, source), source)]
        grids = json_grids(text, source).items()
        return [
            self._from_grid(rows, f"{source}#{name}" if name else source) for name, rows in grids
        ]

    def _read_path(self, name: str) -> list[Picture]:
        file, _, grid = name.rpartition("#")
        if not file.lower().endswith(".json") or Path(name).exists():
            return self.decode(read_bytes(Path(name), limits.FILE_BYTES), name)
        pictures = self._read_path(file)
        chosen = [picture for picture in pictures if picture.source == name]
        if not chosen:
            names = [picture.source.rpartition("#")[2] for picture in pictures]
            raise ZeroCError(f"{file}: it has no grid {grid!r}{suggest(grid, names)}")
        return chosen

    def _decode_image(self, content: bytes, source: str) -> Picture:
        too_large = LimitError(f"{source}: more pixels than the limit of {limits.PIXELS:,}")
        try:
            with warnings.catch_warnings(action="ignore"):
                image = Image.open(io.BytesIO(content), formats=_FORMATS)
                if image.width * image.height > limits.PIXELS:
                    raise too_large
                image.load()
                ImageOps.exif_transpose(image, in_place=True)
        except Image.DecompressionBombError as error:
            raise too_large from error
        except Image.UnidentifiedImageError as error:
            endings = ", ".join(SUFFIXES)
            raise ZeroCError(f"{source}: not a readable picture; ZeroC reads {endings}") from error
        except LimitError:
            raise
        except (OSError, SyntaxError, ValueError) as error:
            raise ZeroCError(f"{source}: damaged picture: {error}") from error
        return self._from_image(image, source)

    def _from_image(self, image: Image.Image, source: str) -> Picture:
        if not image.width or not image.height:
            raise ZeroCError(f"{source}: the picture has no pixels")
        if image.mode.startswith("I"):
            image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
        if self.kind == "grid":
            return pixel_art(image, source, self.background)
        given = image.height, image.width
        image = image.convert("RGBA" if image.has_transparency_data else "RGB")
        image.thumbnail((self.working_size, self.working_size), Image.Resampling.LANCZOS)
        if image.mode == "RGBA":
            image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image)
        return Picture.from_rgb(np.array(image.convert("RGB")), source, given)

    def _from_array(self, array: Any, source: str) -> Picture:
        if not isinstance(array, np.ndarray) or array.ndim != 3 or array.dtype.kind not in "biuf":
            return self._from_grid(array, source)
        if array.shape[2] not in (3, 4) and array.shape[0] in (1, 3, 4):
            array = np.moveaxis(array, 0, 2)
        if array.shape[2] == 1:
            return self._from_grid(array[..., 0], source)
        if array.shape[2] not in (3, 4) or not ((array >= 0) & (array <= 255)).all():
            raise ZeroCError(f"{source}: an array of shape {array.shape} is no grid or RGB picture")
        if array.dtype.kind in "bf" and array.max(initial=0) <= 1:
            array = array * 255.0
        return self._from_image(Image.fromarray(array.round().astype(np.uint8)), source)

    def _from_grid(self, rows: Any, source: str) -> Picture:
        grid = number_grid(rows, source)
        if self.kind != "grid":
            raise ZeroCError(f"{source}: a grid of numbers needs --model grid")
        background = str(self.background or 0)
        if not background.isdecimal() or len(background) > 8:
            raise ZeroCError(f"{source}: a grid's background is a number, not {background!r}")
        return Picture.from_grid(grid, source, int(background))


def _npy(content: bytes, source: str) -> Any:
    try:
        return np.lib.format.read_array(io.BytesIO(content), allow_pickle=False)
    except (EOFError, MemoryError, ValueError) as error:
        raise ZeroCError(f"{source}: not a NumPy array of numbers: {error}") from error
