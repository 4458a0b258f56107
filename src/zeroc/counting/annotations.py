"""Pages as a PDF with an annotation for each match, and one for the key."""

import io
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, BinaryIO, NamedTuple

import numpy as np
from PIL import Image
from pypdf import PageObject, PdfReader, PdfWriter, generic
from pypdf.errors import PyPdfError
from pypdfium2 import raw

from zeroc.counting import overlay
from zeroc.counting.overlay import Color, Key, Look, Mark
from zeroc.counting.page import Page
from zeroc.errors import ZeroCError
from zeroc.pictures import pdf
from zeroc.pictures.pdf_structure import shown_layers
from zeroc.pictures.pdf_values import pdf_value
from zeroc.pictures.vectors import Frame

_DIGIT = 0.556
"""The width of a digit in Helvetica."""
_PREVIEW = 400
"""The pixels along a page as it is searched for a blank place."""
_RESOURCES = {
    "/ExtGState": {
        "/Tint": {"/ca": overlay.TINT},
        "/Fade": {"/ca": overlay.FADED, "/CA": overlay.FADED},
    },
    "/Font": {
        "/Plain": {
            "/Type": "/Font",
            "/Subtype": "/Type1",
            "/BaseFont": "/Helvetica",
            "/Encoding": "/WinAnsiEncoding",
        }
    },
}


class _Drawn(NamedTuple):
    """An annotation, in the pixels of its page."""

    subtype: str
    bounds: tuple[float, float, float, float]
    """Left, top, right and bottom."""
    operators: str
    color: Color
    subject: str
    note: str


def annotated(file: BinaryIO, pages: Mapping[int, Page], look: Look, source: str) -> PdfWriter:
    """A copy of a PDF, with the matches of some of its pages, which are given by index.

    PDFium writes the copy and places the marks, so they agree with what it rendered, however the
    page is cropped, turned, scaled or damaged. Earlier marks on those pages are dropped.
    """
    plain, views = io.BytesIO(), {}
    with pdf.opened(file, source) as document:
        document.save(plain, flags=raw.FPDF_REMOVE_SECURITY)
        for index, page in pages.items():
            sheet = document[index]
            pdf.hide_marks(sheet)
            preview = sheet.render(_PREVIEW / max(sheet.get_size()), grayscale=True).to_numpy()
            views[index] = (
                pdf.frame_of(sheet, *page.shape),
                preview.reshape(preview.shape[:2]) < 250,
            )
            sheet.close()
    try:
        writer = PdfWriter(clone_from=PdfReader(plain))
        resources = writer._add_object(pdf_value(_RESOURCES))
        for index, page in pages.items():
            _drop_marks(writer.pages[index])
            frame, ink = views[index]
            for number, drawn in enumerate(_drawn_on(page, look, ink), 1):
                writer.add_annotation(index, _annotation(writer, drawn, frame, resources, number))
    except (IndexError, KeyError, PyPdfError, RecursionError) as error:
        raise ZeroCError(f"{source}: too damaged to be marked: {error}") from error
    return writer


def joined(copies: Iterator[PdfWriter]) -> PdfWriter:
    """One PDF, in which the layers of each copy are shown and hidden as they were."""
    writer = next(copies)
    for copy in copies:
        copy.write(content := io.BytesIO())
        writer.append(reader := PdfReader(content))
        if theirs := reader.root_object.get("/OCProperties"):
            _add_layers(writer, theirs.get_object().clone(writer))
    return writer


def as_pdf(image: Image.Image, dpi: float) -> BinaryIO:
    """A page that the image fills."""
    image.save(content := io.BytesIO(), "PDF", resolution=dpi, quality=90)
    return content


def _add_layers(writer: PdfWriter, theirs: Any) -> None:
    root: Any = writer.root_object
    mine = root.setdefault(
        pdf_value("/OCProperties"), pdf_value({"/OCGs": [], "/D": {}})
    ).get_object()
    layers, usual = list(theirs.get("/OCGs", ())), theirs.get("/D", {})
    shown = shown_layers(theirs)
    hidden = [one for one in layers if one not in shown]
    added = {
        "/OFF": hidden,
        "/ON": shown,
        "/Order": usual.get("/Order", layers),
        "/AS": usual.get("/AS", ()),
    }
    mine["/OCGs"].extend(layers)
    for key, some in added.items():
        mine["/D"].setdefault(pdf_value(key), pdf_value([])).get_object().extend(some)


def _drawn_on(page: Page, look: Look, ink: np.ndarray) -> Iterator[_Drawn]:
    if look.faded:
        for match, cover in zip(page.matches, overlay.covers_on(page), strict=True):
            outline = f"/Fade gs 1 g 1 G 1 j 5 w {_polyline(cover)} b"
            yield _Drawn(
                "/Stamp", _bounds(cover, 3), outline, (255, 255, 255), match.concept, "counted"
            )
        return
    pen = max(page.shape) / 700
    for number, (points, color) in enumerate(overlay.wires_on(page, look), 1):
        dots = " ".join(_polyline([point, point + 0.1]) for point in _thinned(points, pen / 2))
        wire = f"{_rgb(color)} RG 1 J {pen:.2f} w {dots} S"
        yield _Drawn("/Stamp", _bounds(points, pen), wire, color, "net", f"net {number}")
    yield from map(_framed, overlay.marks_on(page, look))
    yield _keyed(overlay.key_on(page, look, ink))


def _thinned(points: np.ndarray, step: float) -> np.ndarray:
    return np.asarray(points[np.unique(np.round(points / step), return_index=True)[1]])


def _framed(mark: Mark) -> _Drawn:
    """A tinted square round the match, with its number above it."""
    (left, top, right, bottom), pen, ink = mark.frame, mark.pen, _rgb(mark.color)
    sides = left + pen / 2, top + pen / 2, right - left - pen, bottom - top - pen
    square = " ".join(f"{side:.2f}" for side in sides) + " re"
    paint = f"/Tint gs {square} B" if mark.is_counted else f"[{3 * pen:.2f}] 0 d {square} S"
    operators = f"{ink} rg {ink} RG q {pen:.2f} w {paint} Q"
    if number := mark.match.number:
        size = 7 * pen
        operators += " " + _written(str(number), complex(left, top - pen), size)
        top, right = top - size, max(right, left + _DIGIT * size * len(str(number)))
    note = f"{number}: {mark.note}" if number else mark.note
    return _Drawn(
        "/Square", (left, top, right, bottom), operators, mark.color, mark.match.concept, note
    )


def _keyed(key: Key) -> _Drawn:
    corners, pitch = (
        key.corner + np.array([0, key.size.real, key.size, 1j * key.size.imag]),
        key.pitch,
    )
    operators = [f"1 g 0 G {pitch / 20:.2f} w {_polyline(corners)} b"]
    for row, (color, text) in enumerate(key.lines, 1):
        at = key.corner + pitch * complex(0.4, row)
        swatch = at + 0.6 * pitch * np.array([0, 1, 1 - 1j, -1j])
        letters = _written(text, at + pitch, 0.75 * pitch)
        operators += [_rgb(color), "rg", _polyline(swatch), "f 0 g", letters]
    note = "\n".join(text for _, text in key.lines)
    return _Drawn(
        "/Stamp", _bounds(corners, pitch / 20), " ".join(operators), (0, 0, 0), "key", note
    )


def _written(text: str, at: complex, size: float) -> str:
    """Helvetica has few letters, so any script but plain Latin is drawn as DejaVu's outlines."""
    if text.isascii():
        place = f"1 0 0 -1 {at.real:.2f} {at.imag:.2f} Tm"
        return f"BT /Plain {size:.2f} Tf {place} <{text.encode().hex()}> Tj ET"
    from matplotlib.path import Path  # These take longer than a count.
    from matplotlib.textpath import TextPath

    outlines = Path.to_polygons(TextPath((0, 0), text.replace("$", r"\$"), size=size))
    return " ".join([*(_polyline(one @ np.array([1, -1j]) + at) for one in outlines), "f"])


def _polyline(points: Iterable[complex]) -> str:
    return " ".join(f"{p.real:.2f} {p.imag:.2f} {'l' if n else 'm'}" for n, p in enumerate(points))


def _bounds(points: np.ndarray, by: float) -> tuple[float, float, float, float]:
    return (
        points.real.min() - by,
        points.imag.min() - by,
        points.real.max() + by,
        points.imag.max() + by,
    )


def _rgb(color: Color) -> str:
    return " ".join(f"{channel / 255:.3f}" for channel in color)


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
    writer: PdfWriter, drawn: _Drawn, frame: Frame, resources: Any, number: int
) -> generic.DictionaryObject:
    """Many viewers show none without an appearance stream. `frame` leads to the page's pixels."""
    back = np.linalg.inv(np.array([np.real(frame), np.imag(frame), [0, 0, 1]]))
    left, top, right, bottom = drawn.bounds
    corners = back[:2] @ [[left, right], [top, bottom], [1, 1]]
    look = generic.DecodedStreamObject()
    look.set_data(drawn.operators.encode())
    form = {"/Type": "/XObject", "/Subtype": "/Form", "/BBox": list(drawn.bounds)}
    look.update(pdf_value(form | {"/Matrix": back[:2].T.ravel().tolist(), "/Resources": resources}))
    texts = {
        "/NM": f"{pdf.MARK}{number}",
        "/T": "ZeroC",
        "/Subj": drawn.subject,
        "/Contents": drawn.note,
    }
    fields = {
        "/Type": "/Annot",
        "/Subtype": drawn.subtype,
        "/Rect": [*corners.min(axis=1), *corners.max(axis=1)],
        "/C": [channel / 255 for channel in drawn.color],
        "/F": 4,
        "/AP": {"/N": writer._add_object(look.flate_encode())},
    }
    return pdf_value(fields | {key: generic.TextStringObject(text) for key, text in texts.items()})
