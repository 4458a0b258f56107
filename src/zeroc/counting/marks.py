"""Marked copies of the inputs: one PDF, one picture, or a folder with a copy of each file."""

import io
from collections.abc import Iterable, Sequence
from itertools import cycle
from pathlib import Path

from matplotlib import font_manager
from PIL import Image, ImageDraw, ImageFont
from pypdf import PdfReader, PdfWriter

from zeroc.counting.annotations import Colors, annotated, as_pdf
from zeroc.counting.page import Page, box_of
from zeroc.errors import ZeroCError, printable
from zeroc.files import make_folder, replacing
from zeroc.pictures.names import PAGED_SUFFIXES, split_name
from zeroc.pictures.read import IMAGE_SUFFIXES

COLORS = [(213, 94, 0), (0, 114, 178), (0, 158, 115), (170, 60, 170), (200, 150, 0), (220, 30, 90)]
COLORS += [(60, 170, 230), (110, 70, 30), (110, 150, 20), (90, 80, 220)]
_LEAST_SIDE = 800
"""A smaller picture is enlarged by a whole factor, so that the marks have room."""


def colors_of(concepts: Iterable[str]) -> Colors:
    return dict(zip(concepts, cycle(COLORS), strict=False))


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


def save_marks(pages: Sequence[Page], colors: Colors, copies: dict[str, Path]) -> None:
    """Write each page's file where `destinations` says."""
    grouped: dict[Path, list[Page]] = {}
    for page in pages:
        grouped.setdefault(copies[split_name(page.source)[0]], []).append(page)
    for path, members in grouped.items():
        make_folder(path.parent)
        with replacing(path) as temporary:
            if path.suffix.lower() == ".pdf":
                marked_pdf(members, colors).write(temporary)
                continue
            destinations(path, [page.source for page in members])  # An ARC task has many.
            form = Image.registered_extensions()[path.suffix.lower()]
            _marked_picture(members[0], colors).save(temporary, form)


def marked_pdf(pages: Sequence[Page], colors: Colors) -> PdfWriter:
    """The first file keeps all that belongs to a PDF as a whole, such as its layers."""
    files: dict[str, list[Page]] = {}
    for page in pages:
        files.setdefault(split_name(page.source)[0], []).append(page)
    copies = (copy for file, some in files.items() for copy in _copies(file, some, colors))
    writer = next(copies)
    for copy in copies:
        copy.write(content := io.BytesIO())
        writer.append(PdfReader(content))
    return writer


def _copies(file: str, pages: Sequence[Page], colors: Colors) -> Iterable[PdfWriter]:
    if (path := pages[0].file) and file.lower().endswith(".pdf"):
        indexed = {int(page.source.rpartition("#")[2]) - 1: page for page in pages}
        yield annotated(path, indexed, colors, file)
    else:
        for page in pages:
            yield annotated(as_pdf(_picture(page)), {0: page}, colors, page.source)


def _picture(page: Page) -> Image.Image:
    picture = page.read()
    if picture.kind == "grid":
        pixels = picture.spread(picture.rgb, margin=255)
    else:
        pixels = picture.gray if picture.kind == "drawing" else picture.rgb
    zoom = max(1, _LEAST_SIDE // max(page.shape))
    smoothing = Image.Resampling.NEAREST if picture.kind == "grid" else Image.Resampling.BICUBIC
    return Image.fromarray(pixels).resize((page.shape[1] * zoom, page.shape[0] * zoom), smoothing)


def _marked_picture(page: Page, colors: Colors) -> Image.Image:
    image = _picture(page).convert("RGB")
    zoom, pen = image.width // page.shape[1], ImageDraw.Draw(image, "RGBA")
    width = min(4, max(2, max(image.size) // 900))
    font = ImageFont.truetype(font_manager.findfont("DejaVu Sans"), 6 * width)
    for match in reversed(page.matches):
        top, left, bottom, right = (side * zoom for side in box_of(match))
        color, corner = colors[match.concept], (left - 2 * width, top - 2 * width)
        frame = *corner, right + 2 * width - 1, bottom + 2 * width - 1
        pen.rectangle(frame, (*color, 46), color, width)
        if len(colors) > 1:
            spot = max(0, corner[0]), max(7 * width, corner[1])
            pen.text(spot, printable(match.concept), color, font, "ld")
    return image
