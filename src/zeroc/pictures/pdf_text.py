"""The words of a PDF's page, as far as a viewer shows ink where they stand."""

import ctypes

import numpy as np
import pypdfium2 as pdfium
from pypdfium2 import raw

from zeroc.pictures.luminance import Gray
from zeroc.pictures.vectors import Frame, Word

_LETTER = np.dtype(
    [
        *[("code", "u4"), ("box", "f8", 4), ("origin", "c16"), ("em", "c16")],
        *[("painted", "?"), ("stroked", "?"), ("object", "i8")],
    ]
)
"""`em` runs along the baseline, and is as long as the font is large."""
_UNPAINTED = raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP
_PRIVATE, _UNKNOWN = (0xE000, 0xF8FF), 0xFFFD
"""The codes that mean nothing outside one font, and the sign that stands for them."""
_INK = 37
"""A letter shows if its box holds a pixel that is this much darker than white."""


def letters_of(page: pdfium.PdfPage, frame: Frame) -> np.ndarray:
    """In reading order, and in the pixels to which `frame` leads."""
    text, rows = page.get_textpage(), []
    handle, numbers = text.raw, [ctypes.c_double() for _ in range(6)]
    styles: dict[int | None, tuple[complex, bool]] = {None: (0, False)}
    for index in range(text.count_chars()):
        thing = raw.FPDFText_GetTextObject(handle, index)  # None for a space that PDFium put in.
        if (address := ctypes.cast(thing, ctypes.c_void_p).value) not in styles:
            raw.FPDFText_GetMatrix(handle, index, matrix := raw.FS_MATRIX())
            raw.FPDFTextObj_GetFontSize(thing, size := ctypes.c_float())
            raw.FPDFPageObj_GetFillColor(thing, *(rgba := [ctypes.c_uint(255) for _ in range(4)]))
            painted = (
                rgba[3].value > 0 and raw.FPDFTextObj_GetTextRenderMode(thing) not in _UNPAINTED
            )
            styles[address] = (frame[0] * matrix.a + frame[1] * matrix.b) * size.value, painted
        raw.FPDFText_GetCharBox(handle, index, *numbers[:4])
        raw.FPDFText_GetCharOrigin(handle, index, *numbers[4:])
        left, right, bottom, top, x, y = (number.value for number in numbers)
        a, b, origin = (
            frame[0] * x + frame[1] * y + frame[2]
            for x, y in ((left, bottom), (right, top), (x, y))
        )
        box = min(a.imag, b.imag), min(a.real, b.real), max(a.imag, b.imag), max(a.real, b.real)
        code = raw.FPDFText_GetUnicode(handle, index)
        rows.append((code, box, origin, *styles[address], False, address or 0))
    text.close()
    return np.array(rows, _LETTER)


def words_of(letters: np.ndarray, gray: Gray) -> tuple[Word, ...]:
    """Runs of letters along one baseline, most of which have ink in their boxes."""
    codes = np.where(letters["code"] < 0x110000, letters["code"], 0).astype("<u4")
    codes[letters["painted"] & (codes >= _PRIVATE[0]) & (codes <= _PRIVATE[1])] = _UNKNOWN
    text = codes.tobytes().decode("utf-32-le", "replace")
    kept = np.flatnonzero([letter.isprintable() and not letter.isspace() for letter in text])
    kept = kept[np.abs(letters["em"][kept]) > 0]
    if not len(kept):
        return ()
    letters = letters[kept]
    em, boxes = letters["em"], np.ascontiguousarray(letters["box"])
    steps = np.diff(letters["origin"]) / em[:-1]
    joined = (np.diff(kept) == 1) & (np.abs(np.angle(em[1:] / em[:-1])) < 0.2)
    joined &= (np.abs(steps.imag) < 0.6) & (steps.real > -0.1) & (steps.real < 1.6)
    joined &= letters["painted"][1:] == letters["painted"][:-1]
    firsts = np.flatnonzero(np.append(True, ~joined))
    counts = np.diff(firsts, append=len(kept))
    shares = np.add.reduceat(inked_boxes(boxes, gray, _INK), firsts, dtype=int) / counts
    low, high = np.minimum.reduceat(boxes[:, :2], firsts), np.maximum.reduceat(boxes[:, 2:], firsts)
    painted = letters["painted"][firsts]
    # An unpainted text only roughly covers the strokes that spell it.
    shown = shares >= np.where(painted, 0.75, 0.5)
    ways, stroked = (em / np.abs(em))[firsts], letters["stroked"][firsts]
    columns = kept[firsts], counts, np.hstack([low, high]), ways, painted, stroked
    return tuple(
        Word(text[first : first + count], tuple(box), *rest)
        for first, count, box, *rest in zip(*(c[shown].tolist() for c in columns), strict=True)
    )


def inked_boxes(boxes: np.ndarray, gray: Gray, darkness: int) -> np.ndarray:
    """Whether each box holds a pixel of some darkness."""
    sides = np.nan_to_num(np.add(boxes, [0, 0, 1, 1])).clip(0, gray.shape * 2).astype(int).tolist()
    return np.array(
        [gray[t:b, a:r].min(initial=255) <= 255 - darkness for t, a, b, r in sides], bool
    )
