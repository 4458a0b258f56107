"""Whether a place is a letter in a line of text, as the loop of an 8 or a P is."""

import cv2
import numpy as np

from zeroc.concepts.ink import LEAD
from zeroc.ink.comparison import Standard
from zeroc.ink.planes import INKED, Pose, mapped, scale_of, similarity
from zeroc.ink.sheet import Sheet

_REACH, _SIDE = 3.0, 28
"""How far the ink is followed, in sizes of the symbol, and the pixels that it is given."""
_STUB = 1.25
"""A loose piece of so many times the symbol's size is more than the symbol."""
_OBLONG = 2.4
"""No letter but a mere stroke is so many times as long as it is wide."""
_OWN = 0.1
"""A piece of ink that holds this share of the symbol is not its neighbour."""
_UNLIKE = 0.25
"""A piece whose sides or area differ by this share is no second copy."""
_GAP, _LEVEL, _TALLER = 0.7, 0.14, 1.7
"""In heights of a letter: the widest gap to the next, and how far their feet or heads may differ.
And how many times as tall as the other one of the two may be."""


def is_letter(sheet: Sheet, standard: Standard, pose: Pose, exact: bool = False) -> bool:
    """Its ink is tied to no wire, and is of a row with more such pieces.

    An `exact` copy of the symbol may stand in a row of others, so it needs an unlike neighbour.
    """
    if max(standard.sides) > _OBLONG * min(standard.sides) > 4 * _OBLONG * standard.pen:
        return False
    tilt = 0.25 * np.angle(complex(*pose[:2, 0]) ** 4)
    tilts = (tilt, 0)[: 1 + (abs(tilt) > _LEVEL)]  # The pose of a ring says little of the page's.
    return any(_is_in_row(sheet, standard, pose, np.exp(1j * one), exact) for one in tilts)


def _is_in_row(sheet: Sheet, standard: Standard, pose: Pose, tilt: complex, exact: bool) -> bool:
    zoom = _SIDE / (standard.size * scale_of(pose))
    half, centre = round(_REACH * _SIDE), complex(mapped(pose, standard.centre))
    window = similarity(tilt / zoom, centre) @ similarity(1, -half * (1 + 1j))
    darkness = sheet.patch(window, (2 * half + 1, 2 * half + 1))[0]
    rows, columns = np.nonzero(standard.core & standard.ridge)
    at = mapped(np.linalg.inv(window) @ pose, columns + 1j * rows)
    own = tuple(np.rint([at.imag, at.real]).astype(int).clip(0, 2 * half))
    if not len(rows):
        return False
    ink = darkness > INKED * np.median(darkness[own])
    _, labels, stats, _ = cv2.connectedComponentsWithStats(ink.view(np.uint8))
    shares = np.bincount(labels[own], minlength=len(stats))[1:] / len(rows)
    if not shares.any():
        return False
    piece = 1 + shares.argmax()
    low, sides = stats[:, :2], stats[:, 2:4]
    high = low + sides
    loose = (low > 0).all(axis=1) & (high <= 2 * half).all(axis=1)
    if not loose[1:][shares > _OWN].all():
        return False
    if not exact and (standard.roles == LEAD).any() and sides[piece].max() > _STUB * _SIDE:
        return True  # Where the symbol has a wire, it has a tail or a second loop.
    for along, across in ((0, 1), (1, 0)):
        height, heights = sides[piece, across], sides[:, across]
        gaps = np.maximum(low[:, along] - high[piece, along], low[piece, along] - high[:, along])
        level = np.minimum(*(abs(end[:, across] - end[piece, across]) for end in (low, high)))
        alike = (heights < _TALLER * height) & (height < _TALLER * heights)
        beside = alike & (level < _LEVEL * height + 1) & (gaps > -2) & (gaps < _GAP * height)
        beside[1:] &= shares < _OWN
        if exact:
            beside &= (np.abs(stats[:, 2:] / stats[piece, 2:] - 1) > _UNLIKE).any(axis=1)
        if beside[1:].any():
            return True
    return False
