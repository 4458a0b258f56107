"""The pages of a PDF, vector or scanned, as a viewer shows them at 300 dpi."""

import ctypes
import io
import math
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any, BinaryIO

import numpy as np
import pypdfium2 as pdfium
from pypdfium2 import raw

from zeroc.errors import ZeroCError
from zeroc.pictures.drawing import Drawing
from zeroc.pictures.luminance import DPI, check_page
from zeroc.pictures.picture import Picture
from zeroc.pictures.shown import Shown

if TYPE_CHECKING:
    from zeroc.pictures.pdf_objects import Frame, Objects

MARK = "zeroc-"
"""An annotation whose name (/NM) starts so is a mark of ours, and no part of the drawing."""

_LOGOS = 0.05
"""Pictures that cover less of a page are logos and stamps on a vector drawing."""
_LOCK = threading.Lock()  # PDFium is not thread-safe, even across documents.
_SCALE = DPI / 72 * (1 - 1e-9)  # Sizes are rounded up, and 612 points must give 2550 pixels.


def count_pages(file: BinaryIO, source: str) -> int:
    with opened(file, source) as document:
        return len(document)


def read_page(file: BinaryIO, index: int, source: str) -> Picture:
    """A page as a viewer shows it: cropped, turned, and with its annotations."""
    with opened(file, source) as document:
        page = document[index]
        width, height = (math.ceil(side * _SCALE) for side in page.get_size())
        check_page(height, width, source)
        _hide_marks(page)
        shown, pictures = _rendered(page, height, width), list(_pictures(page))
        alone = pdfium.PdfDocument.new()
        alone.import_pages(document, [index])
        alone.save(content := io.BytesIO())
        alone.close()
    covered = sum(abs(one.a * one.d - one.b * one.c) for one, _ in pictures) * _SCALE**2
    objects = partial(_objects, content.getvalue(), height, width)
    plotted = covered < _LOGOS * height * width
    return Picture.from_drawing(Drawing.of(shown, objects, plotted), source)


def _objects(content: bytes, height: int, width: int) -> "Objects":
    from zeroc.pictures.pdf_objects import objects_of

    with opened(io.BytesIO(content), "a page") as document:
        # Flattened annotations are objects of the page, once it is loaded again.
        raw.FPDFPage_Flatten(page := document[0], raw.FLAT_NORMALDISPLAY)
        page = document[0]
        return objects_of(page, _frame(page, height, width))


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
        raw.FPDFBitmap_Destroy(bitmap)
        return rgb

    return Shown.of_bands(height, width, band)


def _frame(page: pdfium.PdfPage, height: int, width: int) -> "Frame":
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
            raise ZeroCError(f"{source}: damaged, without pages, or not a PDF") from error
        try:
            # PDFium would show what is left of such a file, with blank pages for the rest.
            if not complete and not raw.FPDF_DocumentHasValidCrossReferenceTable(document):
                raise ZeroCError(f"{source}: damaged PDF: its end is missing")
            yield document
        except pdfium.PdfiumError as error:
            raise ZeroCError(f"{source}: damaged PDF: the page cannot be read") from error
        finally:
            document.close()


def _hide_marks(page: pdfium.PdfPage) -> None:
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation, name = raw.FPDFPage_GetAnnot(page, index), (ctypes.c_ushort * 512)()
        raw.FPDFAnnot_GetStringValue(annotation, b"NM", name, ctypes.sizeof(name))
        if bytes(name).startswith(MARK.encode("utf-16-le")):
            raw.FPDFAnnot_SetFlags(annotation, raw.FPDF_ANNOT_FLAG_HIDDEN)
        raw.FPDFPage_CloseAnnot(annotation)
