"""Marked copies of the inputs: one PDF, one picture, or a folder with a copy of each file."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont
from pypdf import PdfWriter

from zeroc.counting import overlay
from zeroc.counting.annotations import annotated, as_pdf, joined
from zeroc.counting.overlay import Look
from zeroc.counting.page import Page, box_of
from zeroc.errors import LimitError, ZeroCError, printable
from zeroc.files import make_folder, replacing
from zeroc.pictures.luminance import DPI
from zeroc.pictures.names import PAGED_SUFFIXES, PLOTTED_SUFFIXES, page_number, plotted, split_name
from zeroc.pictures.picture import Picture
from zeroc.pictures.read import IMAGE_SUFFIXES

_LEAST_SIDE = 800
"""A smaller picture is enlarged by a whole factor, so that the marks have room."""
_LEAST_INCHES = 8
"""The side of a PDF's page for a picture that does not state its own size."""
_NAMED = 12
"""In a picture with more matches, a key stands in for the name at each."""
_WEBP_SIDE = 16_383


def is_folder(target: Path) -> bool:
    return target.is_dir() or not target.suffix


def destinations(target: Path, sources: Sequence[str]) -> dict[str, Path]:
    """The marked copy of each file that the named pages lie in."""
    files = list(dict.fromkeys(split_name(source)[0] for source in sources))
    if not is_folder(target):
        if target.suffix.lower() not in (".pdf", *IMAGE_SUFFIXES):
            raise ZeroCError(f"{target}: mark a .pdf, a picture such as a .png, or a folder")
        if target.suffix.lower() != ".pdf" and len(sources) > 1:
            raise ZeroCError(
                f"{target}: a picture cannot hold {len(sources)} pages; mark a .pdf or a folder"
            )
        return dict.fromkeys(files, target)
    copies: dict[str, Path] = {}
    taken: set[str] = set()
    for file in files:
        stem, suffix, number = Path(file).stem, Path(file).suffix.lower(), 1
        suffix = ".png" if suffix in set(IMAGE_SUFFIXES) - set(PAGED_SUFFIXES) else ".pdf"
        name = stem + suffix
        while name.casefold() in taken:
            name = f"{stem}-{(number := number + 1)}{suffix}"
        taken.add(name.casefold())
        copies[file] = target / name
    return copies


def check_size(target: Path, shape: tuple[int, int]) -> None:
    if target.suffix.lower() == ".webp" and max(shape) > _WEBP_SIDE:
        raise LimitError(f"{target}: a WebP holds {_WEBP_SIDE:,} pixels a side; mark a .png")


def save_marks(pages: Sequence[Page], look: Look, copies: dict[str, Path]) -> None:
    """Write each page's file where `destinations` says."""
    grouped: dict[Path, list[Page]] = {}
    for page in pages:
        grouped.setdefault(copies[split_name(page.source)[0]], []).append(page)
    for path, members in grouped.items():
        make_folder(path.parent)
        with replacing(path) as temporary:
            if path.suffix.lower() == ".pdf":
                marked_pdf(members, look).write(temporary)
                continue
            destinations(path, [page.source for page in members])  # An ARC task has many.
            image = _marked_picture(members[0], look)
            check_size(path, image.size)
            image.save(temporary, Image.registered_extensions()[path.suffix.lower()])


def marked_pdf(pages: Sequence[Page], look: Look) -> PdfWriter:
    files: dict[str, list[Page]] = {}
    for page in pages:
        files.setdefault(split_name(page.source)[0], []).append(page)
    return joined(copy for file, some in files.items() for copy in _copies(file, some, look))


def _copies(file: str, pages: Sequence[Page], look: Look) -> Iterator[PdfWriter]:
    if (path := pages[0].file) and file.lower().endswith(PLOTTED_SUFFIXES):
        with plotted(path, file) as content:
            yield annotated(content, {page_number(p.source) - 1: p for p in pages}, look, file)
        return
    for page in pages:
        image = _shown(picture := page.read())
        dpi = picture.dpi * image.width / picture.shape[1] if picture.dpi else 0
        dpi = dpi or min(DPI, max(image.size) / _LEAST_INCHES)
        yield annotated(as_pdf(image, dpi), {0: page}, look, page.source)


def _shown(picture: Picture) -> Image.Image:
    """In its own colours. A drawing keeps its working size, and all others that of the image."""
    shape = picture.given_shape
    if picture.kind == "grid":
        pixels = picture.spread(picture.rgb, margin=255)
    else:
        pixels = picture.colors((0, 0, *picture.shape))
        pixels = pixels if picture.has_colors else pixels[..., 0]
        shape = picture.shape if picture.kind == "drawing" else shape
    zoom = max(1, _LEAST_SIDE // max(shape))
    smoothing = Image.Resampling.NEAREST if picture.kind == "grid" else Image.Resampling.BICUBIC
    return Image.fromarray(pixels).resize((shape[1] * zoom, shape[0] * zoom), smoothing)


def _marked_picture(page: Page, look: Look) -> Image.Image:
    from matplotlib import font_manager  # A PDF is marked without it.

    image = _shown(page.read()).convert("RGB")
    zoom, pen = image.width / page.shape[1], ImageDraw.Draw(image, "RGBA")
    width = min(4, max(2, max(image.size) // 900))
    if look.faded:
        paper = np.median(np.asarray(image.reduce(8)).reshape(-1, 3), axis=0).astype(int).tolist()
        mask = Image.new("L", image.size)
        for cover in overlay.covers_on(page):
            corners = [(p.real * zoom, p.imag * zoom) for p in (*cover, *cover[:2])]
            ImageDraw.Draw(mask).polygon(corners, round(255 * overlay.FADED))
            ImageDraw.Draw(mask).line(corners, round(255 * overlay.FADED), 5, "curve")
        image.paste(tuple(paper), mask=mask)
        return image
    for points, color in overlay.wires_on(page, look):
        for point in points * zoom:
            pen.circle((point.real, point.imag), width, color)
    font = ImageFont.truetype(font_manager.findfont("DejaVu Sans"), 6 * width)
    is_named = len(look.colors) > 1 and len(page.matches) <= _NAMED
    if len(look.colors) > 1 and not is_named:
        key = overlay.key_on(page, look, np.asarray(image.convert("L").reduce(8)) < 235)
        first, last = key.corner * zoom, (key.corner + key.size) * zoom
        pen.rectangle((first.real, first.imag, last.real, last.imag), "white", "black")
        for row, (color, text) in enumerate(key.lines, 1):
            at, letters = first + key.pitch * zoom * complex(0.4, row), 0.75 * key.pitch * zoom
            pen.text((at.real, at.imag), f"■ {text}", color, font.font_variant(size=letters), "ls")
    for match, color, is_counted in reversed(list(overlay.marks_on(page, look))):
        top, left, bottom, right = (round(side * zoom) for side in box_of(match))
        corner = left - 2 * width, top - 2 * width
        frame = *corner, right + 2 * width - 1, bottom + 2 * width - 1
        tint = (*color, round(255 * overlay.TINT)) if is_counted else None
        pen.rectangle(frame, tint, color, width if is_counted else 1)
        caption = [str(match.number or "?"), match.concept * is_named]
        spot = max(0, corner[0]), max(7 * width, corner[1])
        pen.text(spot, printable(" ".join(caption)), color, font, "ld")
    return image
