"""Files of pixels: PNG, JPEG, TIFF with one page or many, GIF, BMP and WebP."""

import ctypes
import struct
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from typing import TYPE_CHECKING, BinaryIO

import numpy as np
from PIL import ExifTags, Image, ImageOps, ImageSequence

from zeroc import limits
from zeroc.errors import LimitError, ZeroCError
from zeroc.pictures import luminance
from zeroc.pictures.picture import TooLargeError, tell

if TYPE_CHECKING:
    from zeroc.pictures.shown import Shown

SUFFIXES = (".png", ".gif", ".bmp", ".jpg", ".jpeg", ".webp", ".tif", ".tiff")
_FORMATS = ("PNG", "GIF", "BMP", "JPEG", "WEBP", "TIFF")
_TAG = ExifTags.Base
_PRINTED = 100, 2400
"""Resolutions that tell a size on paper. Programs write 72 or 96 when they know none."""
_LIBTIFF = threading.Lock()


def frames(file: BinaryIO, source: str) -> list[int]:
    """The frames that are pages: all of a TIFF but its thumbnails and masks, or else the first."""
    with _opened(file, 0, source) as image:
        if image.format != "TIFF":
            return [0]
        pages = []
        for frame, page in enumerate(ImageSequence.Iterator(image)):
            if not page.getexif().get(_TAG.NewSubfileType, 0) & 0b101:
                pages.append(frame)
            if frame > limits.PAGES:
                raise LimitError(f"{source}: more pages than the limit of {limits.PAGES:,}")
        # Pillow takes the end of a file that is cut short for the end of its pages.
        if page.tag_v2.next:  # type: ignore[attr-defined]
            raise ZeroCError(f"{source}: damaged picture: its last pages are missing")
        return pages or [0]


def load(file: BinaryIO, frame: int, source: str) -> Image.Image:
    """A frame in its own mode, upright."""
    with _opened(file, frame, source) as image:
        if image.width * image.height > limits.PIXELS:
            raise TooLargeError(
                f"{source}: more pixels than the limit of {limits.PIXELS:,};"
                " use --model drawing for a large sheet"
            )
        image.load()
        ImageOps.exif_transpose(image, in_place=True)
        return image


def load_page(file: BinaryIO, frame: int, source: str) -> "Shown":
    """A frame as a page of a drawing, upright and with square pixels."""
    from zeroc.pictures.shown import Shown

    with _opened(file, frame, source) as image:
        luminance.check_page(image.height, image.width, source)
        stretch, dpi = _stretch(image), float(max(image.info.get("dpi", [0])))
        dpi = dpi if _PRINTED[0] <= dpi <= _PRINTED[1] else 0
        large = image.width * image.height > limits.PIXELS
        if large and image.format in ("PNG", "TIFF", "JPEG") and len(image.getbands()) > 1:
            shown, orientation = _streamed(file, frame, str(image.format), source)
        else:
            image.load()
            shown = luminance.of_image(image, source)
            orientation = image.getexif().get(_TAG.Orientation, 1)
    del image
    if orientation == 1 and stretch == 1:
        return replace(shown, dpi=dpi)

    def upright(pixels: np.ndarray) -> Image.Image:
        page = Image.fromarray(pixels)
        page.getexif()[_TAG.Orientation] = orientation
        ImageOps.exif_transpose(page, in_place=True)
        return page

    page, step = upright(shown.luma), shown.step
    width, height = round(page.width / min(stretch, 1)), round(page.height * max(stretch, 1))
    luminance.check_page(height, width, source)
    luma = np.asarray(page.resize((width, height), Image.Resampling.BILINEAR))
    if shown.rgb is None:
        return Shown(luma, dpi=dpi)
    rgb = upright(shown.rgb).resize(
        (-(-width // step), -(-height // step)), Image.Resampling.BILINEAR
    )
    return Shown(luma, np.asarray(rgb), step, dpi)


def _stretch(image: Image.Image) -> float:
    """A pixel's height over its width. A fax has 204 pixels an inch across, and 98 down."""
    stated = (image.info.get(key) for key in ("dpi", "resolution", "aspect", "jfif_density"))
    across, down = map(float, next(filter(None, stated), (0, 0)))
    ratio = across / down if min(across, down) > 0 else 1
    if not 1.1 < max(ratio, 1 / ratio) <= 4.5:
        return 1
    return 1 / ratio if image.getexif().get(_TAG.Orientation) in (5, 6, 7, 8) else ratio


def _streamed(file: BinaryIO, frame: int, form: str, source: str) -> tuple["Shown", int]:
    """A page and its orientation by libvips, since Pillow would hold four bytes for each pixel."""
    import pyvips

    from zeroc.pictures.shown import Shown

    file.seek(0)
    stream = pyvips.SourceCustom()
    stream.on_read(file.read)
    stream.on_seek(file.seek)
    options = {"access": "sequential", "fail_on": "truncated"}
    try:
        if form == "TIFF":
            image = pyvips.Image.tiffload_source(stream, page=frame, **options)
        elif form == "JPEG":
            image = pyvips.Image.jpegload_source(stream, **options)
        else:
            image = pyvips.Image.pngload_source(stream, **options)
        orientation = image.get("orientation") if image.get_typeof("orientation") else 1
        image = image.colourspace("srgb")
        image = image.flatten(background=255) if image.hasalpha() else image
        region, width = pyvips.Region.new(image.cast("uchar")), image.width

        def band(top: int, bottom: int) -> np.ndarray:
            rows = [region.fetch(0, y, width, min(16, bottom - y)) for y in range(top, bottom, 16)]
            return np.frombuffer(b"".join(rows), np.uint8).reshape(-1, width, 3)

        return Shown.of_bands(image.height, width, band), orientation
    except pyvips.Error as error:
        raise ZeroCError(f"{source}: damaged picture: its pixels cannot be read") from error


@contextmanager
def _libtiff_heard(source: str) -> Iterator[None]:
    """libtiff prints a line for each fault, and may go on. Pillow has no setting for that."""
    listen = getattr(ctypes.CDLL(Image.core.__file__), "TIFFSetErrorHandler", None)
    if listen is None:  # It is hidden on Windows.
        yield
        return
    listen.argtypes, listen.restype = [ctypes.c_void_p], ctypes.c_void_p
    faults: list[bytes] = []
    handler = ctypes.CFUNCTYPE(None, ctypes.c_char_p)(lambda module: faults.append(module or b""))
    with _LIBTIFF:
        before = listen(handler)
        try:
            yield
        finally:
            listen(before)
    if any(b"Decode" in module for module in faults):
        tell(source, "some of its rows are damaged, and were read as well as could be")


@contextmanager
def _opened(file: BinaryIO, frame: int, source: str) -> Iterator[Image.Image]:
    file.seek(0)
    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(file, formats=_FORMATS)
            with _libtiff_heard(source) if image.format == "TIFF" else nullcontext():
                image.seek(frame)
                yield image
    except ZeroCError:
        raise
    except Image.DecompressionBombError as error:
        raise TooLargeError(
            f"{source}: more pixels than the limit of {limits.PAGE_PIXELS:,} for a page"
        ) from error
    except Image.UnidentifiedImageError as error:
        raise ZeroCError(
            f"{source}: not a readable picture; ZeroC reads {', '.join(SUFFIXES)},"
            " .pdf, .dxf and .svg, and grids as .json, .txt, .csv, .tsv and .npy"
        ) from error
    except (OSError, SyntaxError, ValueError, TypeError, EOFError, KeyError, struct.error) as error:
        raise ZeroCError(f"{source}: damaged picture: {error}") from error
