"""Lines and polygons that were added as markups with no appearance. PDFium would not draw them."""

import ctypes
from typing import Any

import pypdfium2 as pdfium
from pypdfium2 import raw

_KINDS = raw.FPDF_ANNOT_LINE, raw.FPDF_ANNOT_POLYGON, raw.FPDF_ANNOT_POLYLINE
_UNSEEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW


def draw_markups(page: pdfium.PdfPage) -> None:
    """Add them to the page's paths, in memory."""
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        markup = raw.FPDFPage_GetAnnot(page, index)
        kind, is_drawn = raw.FPDFAnnot_GetSubtype(markup), raw.FPDFAnnot_HasKey(markup, b"AP")
        if kind in _KINDS and not is_drawn and not raw.FPDFAnnot_GetFlags(markup) & _UNSEEN:
            _draw(page, markup, kind)
        raw.FPDFPage_CloseAnnot(markup)


def _draw(page: pdfium.PdfPage, markup: Any, kind: int) -> None:
    points = (raw.FS_POINTF * max(2, raw.FPDFAnnot_GetVertices(markup, None, 0)))()
    if kind == raw.FPDF_ANNOT_LINE:
        raw.FPDFAnnot_GetLine(markup, points[0], points[1])
    else:
        raw.FPDFAnnot_GetVertices(markup, points, len(points))
    path = raw.FPDFPageObj_CreateNewPath(points[0].x, points[0].y)
    for point in points[1:]:
        raw.FPDFPath_LineTo(path, point.x, point.y)
    if kind == raw.FPDF_ANNOT_POLYGON:
        raw.FPDFPath_Close(path)
    for which, paint in (
        (raw.FPDFANNOT_COLORTYPE_Color, raw.FPDFPageObj_SetStrokeColor),
        (raw.FPDFANNOT_COLORTYPE_InteriorColor, raw.FPDFPageObj_SetFillColor),
    ):
        raw.FPDFAnnot_GetColor(markup, which, *(rgba := [ctypes.c_uint(v) for v in (0, 0, 0, 255)]))
        paint(path, *(channel.value for channel in rgba))
    raw.FPDFAnnot_GetBorder(markup, *(border := [ctypes.c_float(1) for _ in range(3)]))
    raw.FPDFPageObj_SetStrokeWidth(path, border[2].value)
    filled = kind == raw.FPDF_ANNOT_POLYGON and raw.FPDFAnnot_HasKey(markup, b"IC")
    raw.FPDFPath_SetDrawMode(path, raw.FPDF_FILLMODE_WINDING * bool(filled), True)
    raw.FPDFPage_InsertObject(page, path)
