"""The columns of the evidence, by name: `row[OF_POINT.gap]`.

Trained weights depend on their order. Each is scaled to lie mostly between 0 and 3. Lengths are
shares of the symbol's side, and a point's partner is the nearest point of the page's strokes.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class PointColumns(NamedTuple):
    """Of a point of the fitted template. Those before `filled` are 0 in a flawless copy."""

    gap: int  # To its partner.
    gap_in_pixels: int
    kink: int  # The sine of the angle between their tangents.
    text: int  # The chance that its partner is text.
    unlike: int  # How far the ink beside it differs from the example's.
    rigid_gap: int  # The gap before any bending.
    bend: int  # How far it moved beyond an affine map.
    shared: int  # How far off another point lies that takes the same ink.
    end_gap: int  # From a free end to the nearest on the page.
    overrun: int  # The ink just past a free end.
    faint: int  # The reader's doubt of its partner.
    pale: int  # The lack of ink under it.
    wider: int  # Its partner's width over its own, beside the other points'.
    more_near: int  # More ink than the example has, at three distances to its sides.
    more_middle: int
    more_far: int
    narrower: int
    less_near: int
    less_middle: int
    less_far: int
    extra_fill: int
    missing_fill: int
    filled: int
    off_page: int
    free_end: int
    weight: int  # This and the next two are the last of `SampleColumns`.
    clearance: int
    outside: int


class SampleColumns(NamedTuple):
    """Of a point of the template, wherever it is laid."""

    width: int
    filled: int
    weight: int
    clearance: int  # To the nearest other part.
    outside: int  # Beyond the convex hull of the symbol's body; negative within it.


class StrayColumns(NamedTuple):
    """Of a point of the page that the template leaves unexplained."""

    length: int  # Of the ink that it stands for.
    gap: int  # To the template's nearest point.
    gap_in_pixels: int
    outside: int
    text: int
    strength: int
    fill: int
    by_free_end: int  # This, `weight`, `kink` and `wider` refer to that nearest point.
    weight: int
    kink: int
    radial: int  # How nearly it leads away from the middle, as a wire does.
    piece_length: int
    piece_reach: int  # From the middle to its piece's farther end.
    piece_explained: int
    wider: int
    piece_ends: int  # Whether its piece has a free end.


class PartColumns(NamedTuple):
    """Of a part of the template."""

    points: int
    length: int
    log_length: int
    share: int  # Of the template's weighed ink.
    weight: int
    filled: int
    lettered: int
    straightness: int
    radius: int  # Its mean distance from the middle.
    free_ends: int
    attached: int  # The share of the ink that it is connected with.


class LikenessColumns(NamedTuple):
    """Of a candidate's ink as a whole."""

    uncorrelated: int  # One minus its correlation with the example's ink.
    rigid_uncorrelated: int  # The same before any bending.
    log_pen: int  # The width of its strokes over the example's.
    other_pen: int
    rigid_misfit: int
    misfit: int


OF_POINT = PointColumns(*range(28))
OF_SAMPLE = SampleColumns(*range(5))
OF_STRAY = StrayColumns(*range(16))
OF_PART = PartColumns(*range(11))
OF_LIKENESS = LikenessColumns(*range(6))


Floats = NDArray[np.float32]

POINT, PART, STRAY, LIKENESS = len(OF_POINT), len(OF_PART) - 1, len(OF_STRAY) - 1, len(OF_LIKENESS)
SETTING, BENDING, STYLE = 11, 7, 8
"""The numbers of measures. A part's first column and a stray's only weigh the others."""
GAP, KINK, BEND, PALE, LESS, MORE, FILL, WEIGHT = 0, 2, 6, 11, 16, 12, 20, 25
"""Columns of a point. `MORE` and `LESS` start four each: width, and ink at three distances."""
FAULTS = OF_POINT.filled
"""A point's first measures are 0 in a flawless copy. The others say what kind of point it is."""


class Evidence(NamedTuple):
    points: Floats
    """(candidates, points, POINT): how the page looks at each point of the template."""
    members: Floats
    """(parts, points): 1 where a point belongs to a part."""
    parts: Floats
    """(parts, 1 + PART): the number of its points, and what each part is like."""
    strays: Floats
    """(candidates, strays, 1 + STRAY): the length and nature of ink that the template leaves."""
    setting: Floats
    """(candidates, SETTING): how rich and regular the template is, and how the page is drawn."""
    likeness: Floats
    """(candidates, LIKENESS): the ink as a whole, beside the example's."""
    bending: Floats
    """(candidates, BENDING)"""
    style: Floats
    """(candidates, STYLE): size, direction and proportions, which copies on one page share."""
