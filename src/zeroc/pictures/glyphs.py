"""Which of a vector page's paths spell text.

Plotters and CAD programs write letters as strokes or as filled outlines. They draw a word's letters
one after the other, side by side and on one baseline, and each letter the same way every time.
"""

import numpy as np
from numpy.typing import NDArray

from zeroc.pictures.components import Ints, connected_components
from zeroc.pictures.vectors import Vectors

Reals = NDArray[np.float64]

_LARGEST = 90
"""The side of the largest letter, in pixels."""
_LAGS = (1, 2, 3)
"""How far apart in drawing order two strokes of a letter, or two letters of a word, may be."""
_PAIR = 0.6
"""The chance that two unlike things side by side are a word, if nothing else says so."""


def text_chances(vectors: Vectors) -> Reals:
    """The chance that each subpath is part of a letter."""
    if not len(vectors) or vectors.spelling.any():  # Such a file tells of all its text.
        return vectors.spelling.astype(float)
    glyph = _glyphs(vectors)
    count = glyph.max() + 1
    low, high = np.full((count, 2), np.inf), np.full((count, 2), -np.inf)
    np.minimum.at(low, glyph, vectors.boxes[:, :2])
    np.maximum.at(high, glyph, vectors.boxes[:, 2:])
    sides = (high - low).max(axis=1)
    walked = np.append(0, np.abs(np.diff(vectors.points)).cumsum())
    lengths = np.bincount(glyph, walked[vectors.starts[1:] - 1] - walked[vectors.starts[:-1]])
    corners = np.bincount(glyph, np.diff(vectors.starts))
    shape = np.unique(corners + 1j * np.rint(lengths), return_inverse=True)[1]
    shaped = (corners > 2) & (sides < _LARGEST)  # A bar is no evidence of text.

    pairs = _side_by_side(low, high)
    word = connected_components(count, pairs)
    kinds = np.unique(word[shaped] + 1j * shape[shaped]).real.astype(int)
    variety = np.bincount(kinds, minlength=count)[word]
    known = shaped & np.isin(shape, shape[variety > 2])
    chances = np.where(np.bincount(word, known)[word] > 0, 1, _PAIR * (variety > 1))
    # A dot or a dash belongs to the letters between which it is drawn.
    for first, last in pairs[pairs[:, 1] - pairs[:, 0] > 1].tolist():
        chances[first:last][sides[first:last] < sides[first]] = chances[first]
    return np.asarray(chances[glyph])


def _glyphs(vectors: Vectors) -> Ints:
    """Numbers, in drawing order, for the groups of small subpaths that overlap."""
    low, high = vectors.boxes[:, :2], vectors.boxes[:, 2:]
    small, pairs = (high - low).max(axis=1) < _LARGEST, []
    for lag in _LAGS:
        meet = ((low[lag:] < high[:-lag] + 0.5) & (low[:-lag] < high[lag:] + 0.5)).all(axis=1)
        firsts = np.flatnonzero(meet & small[lag:] & small[:-lag])
        pairs.append(np.column_stack([firsts, firsts + lag]))
    groups = connected_components(len(low), np.concatenate(pairs))
    return np.asarray(np.unique(groups, return_index=True)[1].argsort().argsort()[groups])


def _side_by_side(low: Reals, high: Reals) -> Ints:
    """Pairs of glyphs of like height that have an edge in line, and little space between them."""
    pairs, extents = [], high - low
    small = extents.max(axis=1) < _LARGEST
    for lag in _LAGS:
        taller = np.maximum(extents[lag:], extents[:-lag])
        alike = np.minimum(extents[lag:], extents[:-lag]) > 0.55 * taller
        offset = np.minimum(np.abs(low[lag:] - low[:-lag]), np.abs(high[lag:] - high[:-lag]))
        gap = np.maximum(low[lag:] - high[:-lag], low[:-lag] - high[lag:])[:, ::-1]
        beside = alike & (offset < 0.1 * taller) & (gap > 0) & (gap < 0.8 * taller)
        firsts = np.flatnonzero(beside.any(axis=1) & small[lag:] & small[:-lag])
        pairs.append(np.column_stack([firsts, firsts + lag]))
    return np.concatenate(pairs)
