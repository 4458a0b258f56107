"""The paths of a vector page that shade an area, and so belong to no symbol."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from zeroc.pictures.vectors import Vectors

_LINES = 16
"""The fewest lines of a hatching. A symbol's own grille has fewer."""
_PITCH, _PENS = 12, 3
"""The widest step between them: a millimetre at 300 dpi, or so many pens on an enlarged page. Pins
and wires stand further apart."""
_PAPER = 1.5
"""The least paper between them. Strokes that lie closer fill a shape."""
_PARALLEL = 0.1
"""Twice the angle, in radians, within which two strokes run the same way."""


@lru_cache(1)  # Each example on a page asks several times.
def hatching(vectors: Vectors) -> NDArray[np.bool_]:
    """For each subpath, whether it is one of many close parallels that are drawn in a row."""
    first, last = vectors.points[vectors.starts[:-1]], vectors.points[vectors.starts[1:] - 1]
    ways = np.exp(1j * np.angle(last - first))
    straight = vectors.stroked & (np.diff(vectors.starts) == 2)
    goes_on = straight[1:] & straight[:-1] & (np.abs(np.diff(ways**2)) < _PARALLEL)
    goes_on &= np.isclose(vectors.width[1:], vectors.width[:-1], 0.01)
    cuts = np.concatenate([[0], np.flatnonzero(~goes_on) + 1, [len(vectors)]])
    hatched = np.zeros(len(vectors), bool)
    for at in np.flatnonzero(np.diff(cuts) >= _LINES):
        run = slice(cuts[at], cuts[at + 1])
        steps = np.diff(np.sort((first[run] / ways[run.start]).imag))
        steps = steps[steps > 0.5]  # A line may be drawn in several pieces.
        if len(steps) + 1 >= _LINES:
            pen = vectors.width[run.start]
            hatched[run] = pen + _PAPER < np.median(steps) < max(_PITCH, _PENS * pen)
    return hatched
