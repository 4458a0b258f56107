"""The pages of a PDF, vector or scanned, as luminance at 300 dpi."""

import ctypes
import math
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

import numpy as np
import pypdfium2 as pdfium
from numpy.typing import NDArray
from pypdfium2 import raw

from zeroc.errors import ZeroCError
from zeroc.pictures.luminance import DPI, bands, check_page

MARK = "zeroc-"
"""An annotation whose name (/NM) starts so is a mark of ours, and no part of the drawing."""

_LOCK = threading.Lock()  # PDFium is not thread-safe, even across documents.
_SCALE = DPI / 72 * (1 - 1e-9)  # Sizes are rounded up, and 612 points must give 2550 pixels.


def count_pages(file: BinaryIO, source: str) -> int:
    with opened(file, source) as document:
        return len(document)


def render(file: BinaryIO, index: int, source: str) -> NDArray[np.uint8]:
    """A page as a viewer shows it: cropped, turned, and with its annotations."""
    with opened(file, source) as document:
        page = document[index]
        width, height = (math.ceil(side * _SCALE) for side in page.get_size())
        check_page(height, width, source)
        _hide_marks(page)
        gray = np.empty((height, width), np.uint8)
        for top, bottom in bands(height, width):
            # A crop is given in points, and rounded up to pixels.
            crop = 0, (height - bottom - 0.5) / _SCALE, 0, (top - 0.5) / _SCALE
            bitmap = page.render(_SCALE, crop=crop, grayscale=True)
            gray[top:bottom] = bitmap.to_numpy()
            bitmap.close()
        return gray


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
