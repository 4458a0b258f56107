"""Which pieces are text, once the reader's view of each is weighed with what it is joined to.

Seen by itself, a small ring is an "o" and a wavy stroke an "m". But wires end on symbols and not on
letters, and letters stand beside other letters.
"""

import numpy as np
from scipy.spatial import KDTree
from scipy.special import expit, logit

from zeroc.packs.drawing.geometry import Ints, Points, Reals, as_xy
from zeroc.pictures.components import connected_components

_WIRE = 13
"""The pixels of surely drawn stroke that make a wire."""
_GLYPH = 60
"""The side of the largest letter, in pixels."""


def glyphs(points: Points, owner: Ints) -> tuple[Reals, Ints]:
    """The size of each group of points, and the pairs that stand like letters in a word."""
    count, xy = owner.max() + 1, as_xy(points)
    low, high = np.full((count, 2), np.inf, np.float32), np.full((count, 2), -np.inf, np.float32)
    np.minimum.at(low, owner, xy)
    np.maximum.at(high, owner, xy)
    sizes = (high - low).max(axis=1).astype(float) + 1
    small = np.flatnonzero(sizes < _GLYPH)
    gaps, nearest = KDTree((low + high)[small] / 2).query((low + high)[small] / 2, 5)
    first, second = small[np.isfinite(gaps).nonzero()[0]], small[nearest[np.isfinite(gaps)]]
    larger, smaller = (pick(sizes[first], sizes[second]) for pick in (np.maximum, np.minimum))
    beside = (
        (gaps[np.isfinite(gaps)] < 1.2 * larger) & (smaller > 0.55 * larger) & (first != second)
    )
    return sizes, np.column_stack([first, second])[beside]


def weigh_text(points: Points, starts: Ints, branch: Ints, seen: Reals) -> Reals:
    """The chance that each piece is text, from the chance that the reader has `seen`."""
    if not len(seen):
        return seen
    counts = np.diff(starts)
    tips = points[np.column_stack([starts[:-1], starts[1:] - 1])]
    places, nodes = np.unique(tips, return_inverse=True)
    nodes, odds = nodes.reshape(-1, 2), logit(seen.clip(0.01, 0.99))

    def at_nodes(values: np.ndarray) -> np.ndarray:
        return np.bincount(nodes.ravel(), values.repeat(2), len(places))

    # A letter is one thing, and a word speaks for each of its letters. Bars make no word.
    glyph = connected_components(len(places), nodes)[nodes[:, 0]]
    sizes, pairs = glyphs(points[::2], glyph.repeat(counts)[::2])
    mean = np.bincount(glyph, seen * counts) / np.bincount(glyph, counts)
    spans = np.bincount(glyph, np.abs(tips[:, 1] - tips[:, 0]))
    bar = (np.bincount(glyph) == 1) & (spans > 0.88 * np.bincount(glyph, counts - 1))
    letters = np.bincount(pairs[:, 0], ((mean > 0.6) & ~bar)[pairs[:, 1]], len(sizes)).clip(max=2)
    worded = letters > 0
    wired = (np.bincount(branch, counts * (seen < 0.2)) >= _WIRE)[branch]
    wired &= ~worded[glyph]
    apart = ((sizes < _GLYPH) & (np.bincount(glyph, wired) == 0))[glyph]
    whole = logit(mean.clip(0.01, 0.99)) + np.where(worded, 0.5 + letters, -1.5 - 5 * bar)
    odds = np.where(apart, (odds + whole[glyph]) / 2 + np.where(worded, 0.7, -0.7)[glyph], odds)

    # What a wire ends on is drawn, and so is all that lies between two wires.
    odds = np.where(wired, np.minimum(odds - 4, odds / 4 - 2), odds)
    doubtful = odds > -0.5
    stem = connected_components(len(places), nodes[~wired & ~doubtful])
    wires, doubts = (np.bincount(stem, at_nodes(kind))[stem] for kind in (wired, doubtful))
    ended = (wires == 1) & (doubts > 0)
    cluster = connected_components(len(places), nodes[~wired])
    between = np.bincount(cluster, ended & (at_nodes(wired) > 0))[cluster[nodes[:, 0]]] >= 2
    first = ended[nodes].any(axis=1) & doubtful
    first = np.bincount(branch, first)[branch] > 0
    second = (at_nodes(first) > 0)[nodes].any(axis=1)
    odds -= np.select([doubtful & between, first, second], [5.5, 4, 1.5])

    # A short piece that leads into text belongs to it.
    lettered = at_nodes((odds > 1) * counts) > 4
    stub = (counts < 9) & ~wired & (lettered & (at_nodes(odds < -1) <= 1))[nodes].any(axis=1)
    chances: Reals = expit(np.where(stub, np.maximum(odds, 1.3), odds))
    return chances
