"""The pages of a PDF, vector or scanned, as a viewer shows them at 300 dpi."""

import ctypes
import math
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

import numpy as np
import pypdfium2 as pdfium
from pypdfium2 import raw

from zeroc.errors import ZeroCError
from zeroc.pictures.drawing import Drawing
from zeroc.pictures.luminance import DPI, check_page
from zeroc.pictures.pdf_objects import Frame, objects_of
from zeroc.pictures.picture import Picture
from zeroc.pictures.shown import Shown

MARK = "zeroc-"
"""An annotation whose name (/NM) starts so is a mark of ours, and no part of the drawing."""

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
        shown, frame = _rendered(page, height, width), _frame(page, height, width)
        # Flattened annotations are objects of the page, once it is loaded again.
        if raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY) == raw.FLATTEN_SUCCESS:
            page = document[index]
        objects = objects_of(page, frame)
    return Picture.from_drawing(Drawing.of(shown, objects), source)


def _rendered(page: pdfium.PdfPage, height: int, width: int) -> Shown:
    def band(top: int, bottom: int) -> np.ndarray:
        rgb = np.full((bottom - top, width, 3), 255, np.uint8)
        form, flags = raw.FPDFBitmap_BGR, raw.FPDF_ANNOT | raw.FPDF_REVERSE_BYTE_ORDER
        bitmap = raw.FPDFBitmap_CreateEx(width, bottom - top, form, rgb.ctypes.data, 3 * width)
        raw.FPDF_RenderPageBitmap(bitmap, page, 0, -top, width, height, 0, flags)
        raw.FPDFBitmap_Destroy(bitmap)
        return rgb

    return Shown.of_bands(height, width, band)


def _frame(page: pdfium.PdfPage, height: int, width: int) -> Frame:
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
