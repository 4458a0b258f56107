"""Labels in the fonts that come with Matplotlib, as outlines or as a plotter's single strokes."""

import string
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import final

import cv2
import matplotlib
import numpy as np
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import TextPath
from skimage.morphology import skeletonize

from zeroc.packs.drawing.geometry import Points, flood, from_xy, length, simplified
from zeroc.packs.drawing.reading.skeleton import branches

PLOTTED = ("DejaVuSans", "DejaVuSans", "DejaVuSansMono", "cmss10")
"""Fonts without serifs, whose skeletons make a plotter's lettering."""
PRINTED = (
    *PLOTTED,
    *(
        "DejaVuSans-Bold",
        "DejaVuSans-Oblique",
        "DejaVuSerif",
        "DejaVuSerif-Italic",
        "cmr10",
        "cmb10",
    ),
    *("STIXGeneral", "STIXGeneralBol", "STIXGeneralItalic", "STIXGeneralBolIta", "cmtt10"),
)
_SIZE = 72
_UPPER, _LOWER, _DIGITS = string.ascii_uppercase, string.ascii_lowercase, string.digits
_FORMS = (
    [(_UPPER, 1, 2), (_DIGITS, 1, 2)],
    [(_DIGITS, 1, 3), (_UPPER + _LOWER, 0, 2)],
    [(_DIGITS, 1, 2)],
    [(_UPPER, 2, 6)],
    [(_UPPER, 1, 1), (_LOWER, 0, 7)],
    [("+-/(", 0, 1), (_DIGITS, 1, 2), (".,", 0, 1), (_UPPER + _DIGITS, 1, 2)],
    [(_UPPER + _LOWER + _DIGITS + "=.-:[]", 4, 12)],
)
"""Of labels: runs of characters, each with its least and greatest length."""


@final
@dataclass(frozen=True)
class Lettering:
    """Some text. Its capitals are one unit high, and it starts at 0 on the base line."""

    outlines: list[Points]
    skeleton: list[Points]
    width: float

    def moved(self, factor: complex, shift: complex, narrow: float = 1) -> "Lettering":
        outlines, skeleton = (
            [(path.real * narrow + 1j * path.imag) * factor + shift for path in paths]
            for paths in (self.outlines, self.skeleton)
        )
        return Lettering(outlines, skeleton, self.width * narrow * abs(factor))


def random_word(rng: np.random.Generator) -> str:
    runs = _FORMS[rng.integers(len(_FORMS))]
    return "".join(
        letters[index]
        for letters, least, most in runs
        for index in rng.integers(len(letters), size=rng.integers(least, most + 1))
    )


def lettered(text: str, font: str, spacing: float, subscript: bool = False) -> Lettering:
    outlines, skeleton, at = [], [], 0.0
    for index, character in enumerate(text):
        small = subscript and index > 0
        glyph = _glyph(character, font).moved(0.7 if small else 1, at + 0.25j * small)
        outlines += glyph.outlines
        skeleton += glyph.skeleton
        at += glyph.width + spacing
    return Lettering(outlines, skeleton, at - spacing)


@cache
def _glyph(character: str, font: str) -> Lettering:
    file = Path(matplotlib.get_data_path(), "fonts", "ttf", f"{font}.ttf")
    drawn = TextPath((0, 0), character, _SIZE, FontProperties(fname=file))
    outlines = [from_xy(np.asarray(polygon)).conj() for polygon in drawn.to_polygons()]
    xs = np.concatenate(outlines).real
    corner = 8 - xs.min() + 1j * _SIZE
    canvas = np.zeros((2 * _SIZE, 2 * _SIZE), np.uint8)
    flood(canvas, [outline + corner for outline in outlines])
    thin = skeletonize(canvas > 0).astype(np.float32)
    points, starts = branches(
        (cv2.GaussianBlur(thin, (0, 0), 1) * 400).clip(0, 255).astype("u1"), 70
    )
    paths = [simplified(path, 0.6) - corner for path in np.split(points, starts[1:-1]) if len(path)]
    ends = [end for path in paths for end in (path[0], path[-1])]
    skeleton = [  # Without the spurs that serifs and corners leave.
        path
        for path in paths
        if length(path) > 7 or (ends.count(path[0]) > 1) == (ends.count(path[-1]) > 1)
    ]
    unit = 1 / (0.7 * _SIZE)
    return Lettering(outlines, skeleton, np.ptp(xs)).moved(unit, -xs.min() * unit)
