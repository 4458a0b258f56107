"""Pages as a PDF with an annotation for each match."""

import io
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from PIL import Image
from pypdf import PageObject, PdfReader, PdfWriter, generic
from pypdf.errors import PyPdfError
from pypdfium2 import PdfPosConv, raw

from zeroc import limits
from zeroc.counting.page import Page, box_of
from zeroc.errors import ZeroCError
from zeroc.files import reading
from zeroc.match.match import Match
from zeroc.pictures import pdf
from zeroc.pictures.luminance import DPI

Color = tuple[int, int, int]
Colors = Mapping[str, Color]
"""By concept."""

_LEAST_INCHES = 8


def annotated(
    content: bytes | Path, pages: Mapping[int, Page], colors: Colors, source: str
) -> PdfWriter:
    """A copy of a PDF, with the matches of some of its pages, which are given by index.

    PDFium writes the copy and places the marks, so they agree with what it rendered, however the
    page is cropped, turned, scaled or damaged. Earlier marks on those pages are dropped.
    """
    plain, frames = io.BytesIO(), {}
    with _opened(content) as file, pdf.opened(file, source) as document:
        document.save(plain, flags=raw.FPDF_REMOVE_SECURITY)
        for index, page in pages.items():
            sheet = document[index]
            converter = PdfPosConv(sheet, (0, 0, *page.shape[::-1], 0))
            frames[index] = [_frame(converter, match) for match in page.matches]
            sheet.close()
    try:
        writer = PdfWriter(clone_from=PdfReader(plain))
        for index, page in pages.items():
            _drop_marks(writer.pages[index])
            for number, (match, frame) in enumerate(zip(page.matches, frames[index], strict=True)):
                mark = _annotation(writer, match, frame, colors[match.concept], number)
                writer.add_annotation(index, mark)
    except (IndexError, KeyError, PyPdfError, RecursionError) as error:
        raise ZeroCError(f"{source}: too damaged to be marked: {error}") from error
    return writer


def as_pdf(image: Image.Image) -> bytes:
    """A page that the image fills."""
    content = io.BytesIO()
    image.save(content, "PDF", resolution=min(DPI, max(image.size) / _LEAST_INCHES), quality=90)
    return content.getvalue()


def _opened(content: bytes | Path) -> Any:
    if isinstance(content, bytes):
        return io.BytesIO(content)
    return reading(content, limits.DOCUMENT_BYTES)


def _frame(converter: PdfPosConv, match: Match) -> list[float]:
    """Left, bottom, right and top, in the page's own space."""
    top, left, bottom, right = box_of(match)
    xs, ys = zip(converter.to_page(left, top), converter.to_page(right, bottom), strict=True)
    return [min(xs), min(ys), max(xs), max(ys)]


def _drop_marks(page: PageObject) -> None:
    listed = page.annotations
    kept = [
        one
        for one in (listed if isinstance(listed, list) else ())
        if isinstance(fields := one.get_object(), dict)
        and not str(fields.get("/NM", "")).startswith(pdf.MARK)
    ]
    page.annotations = generic.ArrayObject(kept)  # Pages may share one array.


def _annotation(
    writer: PdfWriter, match: Match, frame: list[float], color: Color, number: int
) -> generic.DictionaryObject:
    """A tinted square round the frame. Many viewers show none without an appearance stream."""
    left, bottom, right, top = frame
    pen = (2 * (right - left + top - bottom)) ** 0.5 / 9
    rect = [left - 2 * pen, bottom - 2 * pen, right + 2 * pen, top + 2 * pen]
    width, height = rect[2] - rect[0], rect[3] - rect[1]
    rgb = [channel / 255 for channel in color]
    ink = " ".join(f"{channel:.3f}" for channel in rgb)
    outline = f"{pen / 2:.4f} {pen / 2:.4f} {width - pen:.4f} {height - pen:.4f} re"
    look = generic.DecodedStreamObject()
    look.set_data(f"/Tint gs {ink} rg {ink} RG {pen:.4f} w {outline} B".encode())
    form = {"/Type": "/XObject", "/Subtype": "/Form", "/BBox": [0, 0, width, height]}
    look.update(_object(form | {"/Resources": {"/ExtGState": {"/Tint": {"/ca": 0.18}}}}))
    texts = {
        "/NM": f"{pdf.MARK}{number + 1}",
        "/T": "ZeroC",
        "/Subj": match.concept,
        "/Contents": f"{match.concept}, score {match.score:.2f}",
    }
    fields = {"/Type": "/Annot", "/Subtype": "/Square", "/Rect": rect, "/C": rgb, "/F": 4}
    fields |= {"/BS": {"/W": pen}, "/AP": {"/N": writer._add_object(look)}}
    return _object(fields | {key: generic.TextStringObject(text) for key, text in texts.items()})


def _object(value: Any) -> Any:
    """Plain values as those of a PDF. A plain string is a name."""
    match value:
        case generic.PdfObject():
            return value
        case dict():
            return generic.DictionaryObject({_object(k): _object(v) for k, v in value.items()})
        case list():
            return generic.ArrayObject(map(_object, value))
        case str():
            return generic.NameObject(value)
        case int():
            return generic.NumberObject(value)
    return generic.FloatObject(value)
