"""The paths and pictures that PDFium lists for a page, whether they show or not.

PDFium answers one small question a call, and a page may have a million segments. So compiled loops
call its functions by their addresses, which is a hundred times as fast as `ctypes`.
"""

import ctypes
from typing import Any, NamedTuple

import numpy as np
import pypdfium2 as pdfium
from llvmlite import ir
from numba import types
from numba.extending import intrinsic
from numpy.typing import NDArray
from pypdfium2 import raw

from zeroc.compiled import compiled
from zeroc.pictures.vectors import Frame

LINE, CURVE, MOVE = raw.FPDF_SEGMENT_LINETO, raw.FPDF_SEGMENT_BEZIERTO, raw.FPDF_SEGMENT_MOVETO
CLOSES = 4
"""Added to the kind of a segment that closes its subpath."""

PATH = np.dtype(
    [
        ("address", np.int64),
        ("stop", np.int64),
        ("width", np.float64),
        ("stroke", np.uint8, 4),
        ("fill", np.uint8, 4),
        ("dashed", np.bool_),
    ],
    align=True,
)
"""Where a path's segments stop, and its paint as RGBA. What is not painted has an alpha of 0."""
_PATH, _IMAGE, _FORM = raw.FPDF_PAGEOBJ_PATH, raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_FORM
_TEXT, _UNPAINTED = raw.FPDF_PAGEOBJ_TEXT, raw.FPDF_TEXTRENDERMODE_INVISIBLE


class Objects(NamedTuple):
    """In pixels, as x + iy, with the page's top left corner at 0."""

    points: NDArray[np.complex128]
    """Of each segment. A curve has three."""
    kinds: NDArray[np.uint8]
    paths: np.ndarray
    """Of the type `PATH`, in drawing order."""
    pictures: NDArray[np.float64]
    """(pictures, 5): top, left, bottom, right, and its own pixels along one of the page's."""
    texts: NDArray[np.int64]
    """(text objects, 2): the address of each, and how many paths are drawn before it."""


class _Api(NamedTuple):
    FPDFPage_CountObjects: int
    FPDFPage_GetObject: int
    FPDFFormObj_CountObjects: int
    FPDFFormObj_GetObject: int
    FPDFPageObj_GetType: int
    FPDFPageObj_GetMatrix: int
    FPDFPageObj_GetStrokeColor: int
    FPDFPageObj_GetFillColor: int
    FPDFPageObj_GetStrokeWidth: int
    FPDFPageObj_GetDashCount: int
    FPDFPath_GetDrawMode: int
    FPDFPath_CountSegments: int
    FPDFPath_GetPathSegment: int
    FPDFPathSegment_GetPoint: int
    FPDFPathSegment_GetType: int
    FPDFPathSegment_GetClose: int
    FPDFImageObj_GetImagePixelSize: int
    FPDFPath_SetDrawMode: int
    FPDFTextObj_SetTextRenderMode: int


def _address(pointer: Any) -> int:
    return ctypes.cast(pointer, ctypes.c_void_p).value or 0


_API = _Api(*(_address(getattr(raw, name)) for name in _Api._fields))


def objects_of(page: pdfium.PdfPage, frame: Frame) -> Objects:
    """`frame` maps the page's own space to pixels."""
    return Objects(*_walk(_API, _address(page.raw), frame))


def unpaint(paths: NDArray[np.int64], texts: NDArray[np.int64]) -> None:
    """Leave the objects at these addresses out of their page's next rendering."""
    _unpaint(_API, np.ascontiguousarray(paths), np.ascontiguousarray(texts))


def _caller(result: Any) -> Any:
    """Calls a C function, given by its address, whose arguments are all integers or pointers."""

    @intrinsic
    def call(_: Any, address: Any, arguments: Any) -> Any:
        def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
            words = [builder.extract_value(values[1], n) for n in range(len(arguments))]
            kind = ir.FunctionType(context.get_value_type(result), [word.type for word in words])
            return builder.call(builder.inttoptr(values[0], kind.as_pointer()), words)

        return result(address, arguments), generate

    return call


_int, _pointer = _caller(types.int32), _caller(types.intp)


@compiled(inner=True)
def _mapped(frame: Frame, x: float, y: float) -> complex:
    return frame[0] * x + frame[1] * y + frame[2]


@compiled(inner=True)
def _within(frame: Frame, m: np.ndarray) -> Frame:
    """The frame of an object that has the PDF matrix `m`."""
    across, down = frame[0] * m[0] + frame[1] * m[1], frame[0] * m[2] + frame[1] * m[3]
    return across, down, _mapped(frame, m[4], m[5])


@compiled(inner=True)
def _paint(function: int, thing: int, ints: np.ndarray, rgba: np.ndarray) -> None:
    at = np.intp(ints.ctypes.data)
    if not _int(function, (thing, at, at + 4, at + 8, at + 12)):
        ints[0], ints[1], ints[2], ints[3] = 0, 0, 0, 255
    for channel in range(4):
        rgba[channel] = ints[channel]


@compiled(inner=True)
def _leaves(api: _Api, page: int, frame: Frame) -> list[tuple[int, int, Frame]]:
    """The objects in drawing order, through all forms: each with its type and frame."""
    matrix = np.zeros(6, np.float32)
    waiting, leaves = [(page, frame)][:0], [(page, page, frame)][:0]
    for index in range(_int(api.FPDFPage_CountObjects, (page,)) - 1, -1, -1):
        waiting.append((_pointer(api.FPDFPage_GetObject, (page, index)), frame))
    while waiting:
        thing, outer = waiting.pop()
        kind = _int(api.FPDFPageObj_GetType, (thing,)) + 0  # As wide as an address.
        if _int(api.FPDFPageObj_GetMatrix, (thing, np.intp(matrix.ctypes.data))):
            inner = _within(outer, matrix)
            if kind == _FORM:
                for index in range(_int(api.FPDFFormObj_CountObjects, (thing,)) - 1, -1, -1):
                    waiting.append((_pointer(api.FPDFFormObj_GetObject, (thing, index)), inner))
            elif kind in (_PATH, _IMAGE, _TEXT):
                leaves.append((thing, kind, inner))
    return leaves


@compiled()
def _unpaint(api: _Api, paths: np.ndarray, texts: np.ndarray) -> None:
    for thing in paths:
        _int(api.FPDFPath_SetDrawMode, (thing, 0, 0))
    for thing in texts:
        _int(api.FPDFTextObj_SetTextRenderMode, (thing, _UNPAINTED))


@compiled()
def _walk(api: _Api, page: int, frame: Frame) -> tuple[Any, Any, Any, Any, Any]:
    leaves, segments, drawn, written = _leaves(api, page, frame), 0, 0, 0
    for thing, kind, _ in leaves:
        written += kind == _TEXT
        if kind == _PATH:
            segments += _int(api.FPDFPath_CountSegments, (thing,))
            drawn += 1
    points, kinds = np.empty(segments, np.complex128), np.empty(segments, np.uint8)
    paths, pictures = np.zeros(drawn, PATH), np.zeros((len(leaves) - drawn - written, 5))
    texts = np.zeros((written, 2), np.int64)
    ints, floats = np.zeros(4, np.uint32), np.zeros(2, np.float32)
    used, drawn, placed, written = 0, 0, 0, 0
    for thing, kind, inner in leaves:
        if kind == _TEXT:
            texts[written, 0], texts[written, 1] = thing, drawn
            written += 1
            continue
        to_ints, to_floats = np.intp(ints.ctypes.data), np.intp(floats.ctypes.data)
        scale = abs((inner[0].conjugate() * inner[1]).imag) ** 0.5
        if kind == _IMAGE:
            _int(api.FPDFImageObj_GetImagePixelSize, (thing, to_ints, to_ints + 4))
            middle = _mapped(inner, 0.5, 0.5)
            down = (abs(inner[0].imag) + abs(inner[1].imag)) / 2
            across = (abs(inner[0].real) + abs(inner[1].real)) / 2
            row = pictures[placed]
            row[0], row[2] = middle.imag - down, middle.imag + down
            row[1], row[3] = middle.real - across, middle.real + across
            row[4] = (float(ints[0]) * ints[1]) ** 0.5 / max(scale, 1e-9)
            placed += 1
            continue
        for index in range(_int(api.FPDFPath_CountSegments, (thing,))):
            segment = _pointer(api.FPDFPath_GetPathSegment, (thing, index))
            _int(api.FPDFPathSegment_GetPoint, (segment, to_floats, to_floats + 4))
            points[used] = _mapped(inner, floats[0], floats[1])
            closes = _int(api.FPDFPathSegment_GetClose, (segment,)) != 0
            kinds[used] = _int(api.FPDFPathSegment_GetType, (segment,)) + CLOSES * closes
            used += 1
        path = paths[drawn]
        _int(api.FPDFPath_GetDrawMode, (thing, to_ints, to_ints + 4))
        filled, stroked = ints[0], ints[1]
        if filled:
            _paint(api.FPDFPageObj_GetFillColor, thing, ints, path.fill)
        if stroked:
            _paint(api.FPDFPageObj_GetStrokeColor, thing, ints, path.stroke)
            _int(api.FPDFPageObj_GetStrokeWidth, (thing, to_floats))
            path.width = abs(floats[0]) * scale
            path.dashed = _int(api.FPDFPageObj_GetDashCount, (thing,)) > 0
        path.address, path.stop = thing, used
        drawn += 1
    return points, kinds, paths, pictures, texts
