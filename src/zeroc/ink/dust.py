"""The specks on a scan. Where they lie all over the paper, one may lie on an example too."""

import numpy as np

from zeroc.ink.planes import Mask, dilated, similarity, spans_of
from zeroc.ink.sheet import Sheet

_REACH = 700
"""Specks are sought within so many pixels of a point."""
_DARK = 0.25
"""A paler speck would not count as ink."""
_LARGEST, _CLEAR = 8, 8
"""A speck spans no more pixels, and lies twice so many from other ink, as no full stop does."""
_FEW = 6
"""Fewer dots may be a part of the drawing."""
_BLUR = 1
"""The pixels by which a speck seems larger beside a symbol's strokes."""


def dust_near(sheet: Sheet, point: complex) -> int:
    """The pixels across the largest speck there, or 0 on clean paper."""
    corner = complex(round(point.real), round(point.imag)) - _REACH * (1 + 1j)
    darkness = sheet.patch(similarity(1, corner), (2 * _REACH, 2 * _REACH))[0]
    ink = (darkness > _DARK) & (darkness > 0.45 * dilated(darkness, 1.5))
    sides = spans_of(dilated(ink, _CLEAR))[1] - 2 * _CLEAR
    specks = sides[1:][sides[1:] <= _LARGEST]
    return int(specks.max()) + _BLUR if len(specks) >= _FEW else 0


def dabs_in(ink: Mask, side: float) -> Mask:
    """The pieces that are no larger than a speck of this side."""
    labels, sides = spans_of(dilated(ink, 1))
    return np.asarray(ink & (sides <= side + 2)[labels])
