"""Whether a place has the very ink of one of its example's words, whatever OCR makes of that."""

from itertools import product

import cv2
import numpy as np

from zeroc.concepts.ink import Caption
from zeroc.ink.planes import Patch, Pose, blurred, dilated, mapped, scale_of, similarity, warped
from zeroc.ink.sighting import Sighting

SHOWN = 0.75
"""The likeness from which a word that cannot be read is taken for the example's."""
_HEIGHT, _LETTER, _OFF = 24, 14, 8
"""In the pixels at which words are compared: their height, a letter's width, and how far one may
stand from its place."""
_SQUARE = 0.2
"""A word within so many radians of a quarter turn stands on a page that is not turned."""
_TURNED = set("013689EHIMNOSWXZbdlnopqsuxz-+<>/")
"""The signs that are signs upside down, too."""


def likeness_of(caption: Caption, sighting: Sighting) -> float:
    """The correlation of the least alike letter. A word may stay upright when its symbol turns."""
    pattern, pixel = sighting.pattern, 1 / scale_of(sighting.pose)
    middle = complex(mapped(np.linalg.inv(pattern.home), complex(*caption.at[::-1])))
    factor = np.exp(-1j * np.radians(caption.turn)) * caption.size[0] / pattern.pixel / _HEIGHT
    length = max(_LETTER, round(_HEIGHT * caption.size[1] / caption.size[0]))
    shape, spare = (_HEIGHT + 2 * _OFF, length + 2 * _OFF), ~dilated(pattern.body, 1)
    centred = similarity(1, -complex(shape[1] - 1, shape[0] - 1) / 2)
    wanted = warped(
        blurred(pattern.darkness * spare, 0.7 * pixel), similarity(factor, middle) @ centred, shape
    )[_OFF:-_OFF, _OFF:-_OFF]
    seen = blurred(sighting.patch * spare, 0.5 * pixel)
    ways = product(pattern.symmetries, (1, 1j, -1, -1j), (False, True))
    poses = (one @ similarity(factor * turn, middle, mirrored) for one, turn, mirrored in ways)
    readable = (one for one in poses if _is_readable(caption.text, sighting.pose @ one))
    views = (warped(seen, one @ centred, shape) for one in readable)
    return max((_least_alike(wanted, view) for view in views), default=0) * bool(np.ptp(wanted))


def _least_alike(word: Patch, view: Patch) -> float:
    """Where the whole word fits best."""
    left, top = cv2.minMaxLoc(cv2.matchTemplate(view, word, cv2.TM_CCOEFF_NORMED))[3]
    view = view[top : top + _HEIGHT, left:]
    starts = np.linspace(0, word.shape[1] - _LETTER, 2 * word.shape[1] // _LETTER - 1).astype(int)
    letters = (np.s_[:, start : start + _LETTER] for start in starts)
    return min(cv2.matchTemplate(view[x], word[x], cv2.TM_CCOEFF_NORMED).item() for x in letters)


def _is_readable(text: str, pose: Pose) -> bool:
    """No word is mirrored. One turns over with its symbol only if no 6 becomes a 9 that way."""
    way, may_turn = complex(*pose[:2, 0]), len(text) > 1 and not set(text) <= _TURNED
    is_upright = abs(np.angle([-way, way / 1j])).min() > _SQUARE
    return bool(np.linalg.det(pose) > 0 and (may_turn or is_upright))
