"""An example and a place as the verifier sees them: aligned, in a square of one size."""

import cv2
import numpy as np

from zeroc.concepts.ink import FOREIGN, LEAD, WORD
from zeroc.ink.comparison import Standard
from zeroc.ink.pattern import Pattern
from zeroc.ink.planes import Patch
from zeroc.ink.sighting import Sighting

SIDE = 64
"""A usual symbol in a scan keeps all its pixels."""
LAYERS = ("own", "leads", "foreign", "words", "box", "place")
_BLACK = 1.25
"""The darkest ink that the network was shown."""


def example_view(pattern: Pattern, standard: Standard) -> Patch:
    """All layers but the last. The box is 1 within it, and a half in the rest of the patch."""
    ink, words = pattern.darkness, pattern.roles == WORD
    leads, foreign = standard.roles == LEAD, (standard.roles == FOREIGN) & ~words
    layers = [ink * one for one in (~(leads | foreign | words), leads, foreign, words)]
    return np.array([_squared(one) for one in (*layers, np.where(pattern.inside, 1, 0.5))])


def place_view(sighting: Sighting, standard: Standard) -> Patch:
    return _squared(standard.normalised(sighting.patch).clip(max=_BLACK))


def _squared(plane: np.ndarray) -> Patch:
    height, width = (max(1, round(side * SIDE / max(plane.shape))) for side in plane.shape)
    top, left, square = (SIDE - height) // 2, (SIDE - width) // 2, np.zeros((SIDE, SIDE), "f4")
    square[top : top + height, left : left + width] = cv2.resize(
        plane.astype(np.float32), (width, height), interpolation=cv2.INTER_AREA
    )
    return square
