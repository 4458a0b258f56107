"""The ink in a box, and the role of each of its pixels."""

from typing import final

import numpy as np

from zeroc.concepts.ink import FAINT, FOREIGN, LEAD, OWN
from zeroc.ink.planes import (
    INKED,
    Mask,
    components,
    depth,
    dilated,
    hull,
    reached,
    scaling,
    similarity,
    straight_runs,
)
from zeroc.ink.sheet import Sheet
from zeroc.pictures.region import Box

SMALLEST, LARGEST = 40, 128
"""The pixels along the longer side of the ink that is kept. A small example is enlarged, so that
a pixel of tolerance is a small share of it."""
_MARGIN = 0.3
"""How far beyond the box a stroke is followed, as a share of its longer side."""
_PALE = 0.62
"""Ink below this share of the strong ink's darkness may be hatching or a ruled grid."""
_OUTSIDE = 0.3
"""A piece that has this share of its ink beyond the box is a neighbour's."""


@final
class Capture:
    """A box and its surroundings, at the size at which its ink is kept."""

    def __init__(self, sheet: Sheet, box: Box) -> None:
        top, left, bottom, right = box
        side = max(bottom - top, right - left)
        self.zoom = zoom = float(np.clip(side, SMALLEST, LARGEST) / side)
        height, width = (max(1, round(length * zoom)) for length in (bottom - top, right - left))
        self.margin = margin = round(_MARGIN * side * zoom)
        self.box = top, left, top + height / zoom, left + width / zoom
        self.pose = similarity(1, complex(left, top)) @ scaling(1 / zoom)
        self.pose = self.pose @ similarity(1, -margin * (1 + 1j))
        darkness = sheet.patch(self.pose, (height + 2 * margin, width + 2 * margin))[0]
        self.window = np.s_[margin:-margin, margin:-margin]
        self.inside = np.zeros(darkness.shape, bool)
        self.inside[self.window] = True
        ridges = darkness[self.inside & (darkness >= dilated(darkness, 1) * 0.9)]
        strong = ridges[ridges >= 0.3 * ridges.max(initial=0)]
        self.darkness = darkness / np.float32(max(0.05, np.percentile(np.append(strong, 0), 85)))
        self.ink = (self.darkness > 0.75 * INKED) & (self.darkness > 0.45 * dilated(self.darkness, 1.5))

    def roles(self, words: Mask, text: Mask) -> np.ndarray:
        """Of all ink but the `words` that were read. Other `text` is the symbol's if it lies within."""
        darkness, inside, ink = self.darkness, self.inside, self.ink & ~words
        if not (ink & inside).any():
            return np.zeros(ink.shape, np.uint8)
        side, depths = max(darkness.shape) - 2 * self.margin, depth(ink)
        pen = 2 * float(np.median(depths[ink & dilated(inside, 1) & (depths >= dilated(depths, 1))].tolist() or 1))
        beyond = min(self.margin - 1, round(max(3 * self.zoom, 0.06 * side)))
        least = beyond + 0.04 * side + pen
        entering, crossing = straight_runs(darkness, ink, self.margin - beyond, least)
        entering, crossing = (dilated(one, max(0, pen / 2 - 1)) for one in (entering, crossing))
        rest = ink & ~entering & (dilated(darkness, 1) > _PALE)
        count, labels = components(rest)
        areas, within, lettered = (
            np.bincount(labels[some], minlength=count) for some in (rest, rest & inside, rest & text)
        )
        stray = within < (1 - _OUTSIDE) * areas
        stray[within.argmax()] &= within.max() < 0.5 * within.sum()
        own = rest & inside & ~stray[labels]
        drawn = own & (lettered < 0.5 * within)[labels]
        if drawn.sum() > 0.25 * own.sum():
            own = drawn | reached(own, hull(drawn)) & hull(drawn)
        if not own.any():
            own = ink & inside
        roles = np.full(ink.shape, FOREIGN, np.uint8)
        roles[reached(ink & ~entering & ~rest & ~text, dilated(hull(own), 2))] = FAINT
        roles[reached(entering & ink & ~crossing, dilated(own, pen + 1) | hull(own))] = LEAD
        roles[own] = OWN
        # The soft rim of a stroke has the role of the stroke.
        return np.asarray(np.where(ink, roles, dilated(roles * ink, 1)))
