"""The pages of a PDF, vector or scanned, as a viewer shows them. Coordinates count at 300 dpi."""

import ctypes
import hashlib
import io
import math
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any, BinaryIO, final

import numpy as np
import pypdfium2 as pdfium
from pypdfium2 import raw

from zeroc.errors import ZeroCError
from zeroc.pictures import fineness
from zeroc.pictures.drawing import Drawing
from zeroc.pictures.luminance import DPI, Gray
from zeroc.pictures.pdf_markups import draw_markups
from zeroc.pictures.pdf_structure import check_streams, is_portfolio, with_layers
from zeroc.pictures.pdf_text import letters_of, words_of
from zeroc.pictures.picture import Picture
from zeroc.pictures.shown import Shown
from zeroc.pictures.vectors import Frame, Vectors, Word
from zeroc.store import Arrays, remembered

MARK = "zeroc-"
"""An annotation whose name (/NM) starts so is a mark of ours, and no part of the drawing."""

_LOGOS = 0.05
"""Pictures that cover less of a page are logos and stamps on a vector drawing."""
_SCANNED = 0.5
"""A picture that covers this share of a page is a scan."""
_USUAL = 0.45, 1.2
"""A scan of between so many times 300 dpi is read at 300, and any other at its own resolution."""
_LARGE = 40_000_000
"""A page of fewer pixels is rendered quickly. It is neither reduced nor kept in the store."""
_TAIL = 65_536
"""The last bytes of a PDF list where its objects lie, and so tell it from any other."""
_LOCK = threading.RLock()  # PDFium is not thread-safe, even across documents.
_SCALE = DPI / 72 * (1 - 1e-9)  # Sizes are rounded up, and 612 points must give 2550 pixels.


def count_pages(file: BinaryIO, source: str) -> int:
    with opened(file, source) as document:
        if document.count_attachments() and is_portfolio(file):
            raise ZeroCError(f"{source}: it is a portfolio; save the files in it, and name those")
        return len(document)


def read_page(file: BinaryIO, index: int, source: str, layers: Sequence[str] = ()) -> Picture:
    """A page as a viewer shows it: cropped, turned, and with its annotations and form fields."""
    file.seek(max(0, file.seek(0, io.SEEK_END) - _TAIL))
    fingerprint = hashlib.blake2b(file.read(), digest_size=4).hexdigest()
    with opened(file, source) as document:
        has_markups = raw.FPDFPage_GetAnnotCount(document[index]) > 0
    if layers or has_markups:
        file, index = with_layers(file, index, layers, source)
    with opened(file, source) as document:
        document.init_forms()
        if document.formenv:
            raw.FPDF_RemoveFormFieldHighlight(document.formenv)
        page = document[index]
        width, height = (math.ceil(side * _SCALE) for side in page.get_size())
        hide_marks(page)
        alone = pdfium.PdfDocument.new()
        alone.import_pages(document, [index])
        alone.save(content := io.BytesIO())
        alone.close()
        check_streams(content.getvalue(), source)
        draw_markups(page)
        contents = _Contents(content.getvalue())

        def with_letters() -> Arrays:
            planes = _planes(page, (height, width), source)
            return planes | contents.text(planes["luma"].shape)

        if height * width < _LARGE:
            planes = _planes(page, (height, width), source)
        else:
            file.seek(0)
            digest = hashlib.file_digest(file, "sha256").digest()  # type: ignore[call-overload]
            contents.key.extend([digest, str(index), str(pdfium.PDFIUM_INFO)])
            planes = remembered(contents.key, with_letters)
    shown = Shown(planes["luma"], planes.get("rgb"), int(planes["step"][0]))
    contents.kept.update({name: planes[name] for name in ("letters", "spelling") if name in planes})
    gray, plotted = planes.get("gray", shown.luma), bool(planes["plotted"][0])
    drawing = Drawing(shown, gray, contents, plotted, fingerprint if plotted else "")
    return Picture.from_drawing(drawing, source, (height, width))


def _planes(page: pdfium.PdfPage, shape: tuple[int, int], source: str) -> Arrays:
    """The page as it looks, and as ink."""
    shares = [(abs(m.a * m.d - m.b * m.c) * _SCALE**2, one) for m, one in _pictures(page)]
    plotted = sum(area for area, _ in shares) < _LOGOS * shape[0] * shape[1]
    area, picture = max(shares, key=lambda one: one[0], default=(0, None))
    render, pixels = partial(_rendered, page), shape[0] * shape[1]
    if area > _SCANNED * pixels:
        raw.FPDFImageObj_GetImagePixelSize(picture, *(sides := (ctypes.c_uint(), ctypes.c_uint())))
        zoom = (sides[0].value * sides[1].value / area) ** 0.5
        if zoom < _USUAL[1] and (zoom > _USUAL[0] or pixels < _LARGE):
            zoom = 1
        shown = fineness.rendered(render, *shape, min(zoom, fineness.largest_zoom(*shape, source)))
    else:
        shown = fineness.rendered_finely(render, *shape, source)
    planes: Arrays = {"luma": shown.luma, "step": np.array([shown.step])}
    planes["plotted"] = np.array([plotted])
    if (gray := Drawing.of(shown, None, plotted).gray) is not shown.luma:
        planes["gray"] = gray
    return planes if shown.rgb is None else planes | {"rgb": shown.rgb}


@final
@dataclass(frozen=True, eq=False)
class _Contents:
    content: bytes
    """The page as a PDF of its own."""
    key: list[bytes | str] = field(default_factory=list)
    """Of a large page in the store. The content would not do, as PDFium dates each copy."""
    kept: Arrays = field(default_factory=dict)
    """Its `text`, once that is known."""

    def words(self, gray: Gray) -> tuple[Word, ...]:
        return words_of(self.text(gray.shape)["letters"], gray)

    def text(self, shape: tuple[int, ...]) -> Arrays:
        """Its letters, and the numbers of the paths that spell some."""
        if not self.kept:
            with self._page() as page:
                frame = frame_of(page, *shape)
                letters, spelling = letters_of(page, frame), np.zeros(0, int)
                if (~letters["painted"] & (letters["em"] != 0)).any():
                    from zeroc.pictures.pdf_objects import objects_of  # These load Numba.
                    from zeroc.pictures.pdf_spelling import spelled

                    letters, spelling = spelled(letters, objects_of(page, frame))
            self.kept.update(letters=letters, spelling=spelling)
        return self.kept

    def unlettered(self, gray: Gray) -> Gray:
        def planes() -> Arrays:
            from zeroc.pictures.pdf_objects import objects_of, unpaint

            spelling = self.text(gray.shape)["spelling"]
            with self._page() as page:
                objects = objects_of(page, frame_of(page, *gray.shape))
                unpaint(objects.paths["address"][spelling], objects.texts[:, 0])
                shown = _rendered(page, *gray.shape)
            return {"gray": np.maximum(gray, Drawing.of(shown, None, True).gray)}

        return (remembered([*self.key, "unlettered"], planes) if self.key else planes())["gray"]

    def vectors(self, words: tuple[Word, ...], luma: Gray, gray: Gray) -> Vectors:
        from zeroc.pictures.pdf_objects import objects_of  # These load Numba.
        from zeroc.pictures.visible import visible

        with self._page() as page:
            objects = objects_of(page, frame_of(page, *gray.shape))
        return visible(objects, self.text(gray.shape)["spelling"], words, luma, gray)

    @contextmanager
    def _page(self) -> Iterator[pdfium.PdfPage]:
        with opened(io.BytesIO(self.content), "a page") as document:
            # Flattened annotations are objects of the page, once it is loaded again.
            raw.FPDFPage_Flatten(page := document[0], raw.FLAT_NORMALDISPLAY)
            draw_markups(page := document[0])
            yield page


def _pictures(page: pdfium.PdfPage) -> Iterator[tuple[pdfium.PdfMatrix, Any]]:
    """Each picture of pixels, through all forms, with the matrix that places it."""
    count, get = raw.FPDFPage_CountObjects, raw.FPDFPage_GetObject
    waiting: list[tuple[Any, ...]] = [(page.raw, count, get, pdfium.PdfMatrix())]
    for holder, count, get, outer in waiting:
        for thing in (get(holder, index) for index in range(count(holder))):
            kind = raw.FPDFPageObj_GetType(thing)
            if kind in (raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_FORM):
                raw.FPDFPageObj_GetMatrix(thing, own := raw.FS_MATRIX())
                matrix = pdfium.PdfMatrix.from_raw(own).multiply(outer)
                if kind == raw.FPDF_PAGEOBJ_IMAGE:
                    yield matrix, thing
                else:
                    waiting.append(
                        (thing, raw.FPDFFormObj_CountObjects, raw.FPDFFormObj_GetObject, matrix)
                    )


def _rendered(page: pdfium.PdfPage, height: int, width: int) -> Shown:
    def band(top: int, bottom: int) -> np.ndarray:
        rgb = np.full((bottom - top, width, 3), 255, np.uint8)
        form, flags = raw.FPDFBitmap_BGR, raw.FPDF_ANNOT | raw.FPDF_REVERSE_BYTE_ORDER
        bitmap = raw.FPDFBitmap_CreateEx(width, bottom - top, form, rgb.ctypes.data, 3 * width)
        raw.FPDF_RenderPageBitmap(bitmap, page, 0, -top, width, height, 0, flags)
        if page.formenv:
            raw.FPDF_FFLDraw(page.formenv, bitmap, page, 0, -top, width, height, 0, flags)
        raw.FPDFBitmap_Destroy(bitmap)
        return rgb

    return Shown.of_bands(height, width, band)


def frame_of(page: pdfium.PdfPage, height: int, width: int) -> Frame:
    """From the page's own space to pixels."""
    converter = pdfium.PdfPosConv(page, (0, 0, width, height, 0))
    corners = [(0, 0), (width, 0), (0, height)]
    own = [(*converter.to_page(*corner), 1) for corner in corners]
    across, down, origin = np.linalg.solve(own, [complex(*corner) for corner in corners]).tolist()
    return across, down, origin


@contextmanager
def opened(file: BinaryIO, source: str) -> Iterator[pdfium.PdfDocument]:
    file.seek(max(0, file.seek(0, 2) - 4096))
    complete = b"%%EOF" in file.read()
    with _LOCK:
        try:
            document = pdfium.PdfDocument(file)
        except pdfium.PdfiumError as error:
            if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
                raise ZeroCError(
                    f"{source}: the PDF is locked; save a copy without the password"
                ) from error
            raise ZeroCError(
                f"{source}: damaged, without pages, or not a PDF; export it again"
            ) from error
        try:
            # PDFium would show what is left of such a file, with blank pages for the rest.
            if not complete and not raw.FPDF_DocumentHasValidCrossReferenceTable(document):
                raise ZeroCError(f"{source}: damaged PDF: its end is missing")
            yield document
        except pdfium.PdfiumError as error:
            raise ZeroCError(f"{source}: damaged PDF: the page cannot be read") from error
        finally:
            document.close()


def hide_marks(page: pdfium.PdfPage) -> None:
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation, name = raw.FPDFPage_GetAnnot(page, index), (ctypes.c_ushort * 512)()
        raw.FPDFAnnot_GetStringValue(annotation, b"NM", name, ctypes.sizeof(name))
        if bytes(name).startswith(MARK.encode("utf-16-le")):
            raw.FPDFAnnot_SetFlags(annotation, raw.FPDF_ANNOT_FLAG_HIDDEN)
        raw.FPDFPage_CloseAnnot(annotation)
