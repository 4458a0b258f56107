"""How a place differs from a symbol's ink, once the two are aligned."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from typing import final

import cv2
import numpy as np

from zeroc.concepts.ink import FAINT, FOREIGN, LEAD, OWN
from zeroc.ink.planes import (
    INKED,
    Mask,
    Patch,
    blurred,
    components,
    depth,
    dilated,
    hull,
    reached,
    rim,
    slopes,
    straight_runs,
)

TRUST = np.zeros(OWN + 1, np.float32)
TRUST[[FOREIGN, FAINT, LEAD, OWN]] = 0.15, 0.7, 0.6, 1
"""How much the ink of each role counts in finding a copy. Words are read instead."""
_PLAIN = 0.12
"""A symbol is plain if less than this share of its ink lies within its outline."""
_FADED = 0.36
"""A stroke that keeps this share of its darkness is still there, as in a blotchy scan."""
_DARKER = 0.42
"""Ink is extra where it is this much darker than the symbol's."""
_SLACK = 0.016
"""How far a stroke may stray, as a share of the symbol's size, and at least a pixel."""


@final
@dataclass(frozen=True, eq=False)
class Difference:
    """Lengths are shares of the symbol's size."""

    likeness: float
    """The mean squared cosine between the edges of the two: 1 in a copy."""
    missing: Mask
    extra: Mask
    lack: float
    """The longest stretch of the symbol's ink that the place lacks, and a little for all others."""
    excess: float
    """The same for ink in the symbol that neither it has, nor a stroke that passes through."""


@final
class Standard:
    """What the copies of a symbol show, in the frame of its pattern."""

    def __init__(self, darkness: Patch, roles: np.ndarray, inside: Mask, free: Mask) -> None:
        """`inside` is the example's box. Any ink may stand where it is `free`."""
        self.darkness, self.roles, self.inside, self.free = darkness, roles, inside, free
        self.key = hashlib.blake2b(roles.tobytes(), digest_size=8).digest()
        self.ridge = (darkness > 0.6 * INKED) & (darkness >= 0.8 * dilated(darkness, 1))
        inked = (darkness > 0.5 * dilated(darkness, 1.5)) & (darkness > 0.5 * INKED)
        self.core = inked & np.isin(roles, (OWN, FAINT))
        self.required = self.ridge & (roles != FOREIGN)
        self.hull = hull(self.core if self.core.any() else inked)
        left, top, width, height = cv2.boundingRect(self.hull.view(np.uint8))
        self.size = float(max(4, width, height))
        self.centre = complex(left + (width - 1) / 2, top + (height - 1) / 2)
        self.reach = 0.3 * min(width, height) + 0.08 * self.size + 1
        """Two sightings whose centres are nearer than this are of one place."""
        depths = depth(inked)
        middles = depths[inked & (depths >= dilated(depths, 1)) & (roles != FOREIGN)]
        self.pen = max(1.5, 2 * float(np.median(middles)) - 0.7) if len(middles) else 2.0
        self.slack = max(1.0, _SLACK * self.size)
        inner = self.core & (depth(self.hull) > 1.5 * self.pen + 1)
        self.is_plain = bool(inner.sum() < _PLAIN * self.core.sum())
        """Whether it is a mere outline, such as a ring, which only its size tells from others."""
        self._at = np.flatnonzero(self.required)
        self._weights = TRUST[roles.ravel()[self._at]]
        self._peaks = dilated(darkness, 1).ravel()[self._at]
        self._mass = blurred(darkness, self.pen).ravel()[self._at] / self._peaks
        slope = slopes(blurred(darkness, 0.7))
        steep = np.abs(slope)
        trust = dilated(TRUST[roles] * (roles != FOREIGN) * inked, 1.5)
        trust *= cv2.erode(inside.view(np.uint8), np.ones((3, 3), np.uint8))
        crest = (steep > 0.75 * dilated(steep, 1)) & (steep > 0.2 * steep.max()) & (trust > 0)
        self._edges = np.flatnonzero(crest)
        self._slopes, self._shares = slope[crest], (trust * np.sqrt(steep))[crest]
        self._shares /= max(self._shares.sum(), 1e-6)

    def likeness(self, seen: Patch) -> float:
        theirs = slopes(blurred(seen, 0.7)).ravel()[self._edges] / self._slopes
        steep = np.abs(theirs) + 1e-6
        return float(((theirs.real / steep).clip(0) ** 2 * (steep / 0.3).clip(max=1)) @ self._shares)

    def normalised(self, patch: Patch) -> Patch:
        ratios = dilated(patch, self.slack).ravel()[self._at] / self._peaks
        return patch / np.float32(max(0.06, np.median(ratios) if len(ratios) else 1))

    def difference(self, patch: Patch, off_page: Mask | None = None) -> Difference:
        seen = self.normalised(patch)
        peaks = dilated(seen, self.slack).ravel()[self._at]
        widths = blurred(seen, self.pen).ravel()[self._at] / peaks.clip(0.3) / self._mass
        pen = float(np.percentile(widths, 40)) if len(widths) else 1.0
        wider = self.pen * (np.clip(pen, 0.3, 2.5) ** 1.4 - 1) / 2
        missing = self.required & self.lacking(seen, max(0, -wider))
        missing &= True if off_page is None else ~dilated(off_page, 1)
        extra = self._extra(seen, self.slack + max(0, wider))
        lack = self._length(missing, TRUST[self.roles], 0.7 * self.pen)
        excess = self._length(extra, None, self.pen)
        return Difference(self.likeness(seen), missing, extra, lack, excess)

    def lacking(self, seen: Patch, thinner: float = 0) -> Mask:
        return np.asarray(dilated(seen, self.slack + thinner) < _FADED * self.darkness)

    def _extra(self, seen: Patch, slack: float) -> Mask:
        allowed = np.where(self._holes, self.darkness + 0.12, dilated(self.darkness, slack))
        extra = (seen > allowed + _DARKER) & ~self.free
        near = dilated(self.hull, slack + 1)
        if not (extra & near).any():
            return extra & near
        ink = (seen > INKED) & (seen > 0.45 * dilated(seen, 1.5))
        passing = straight_runs(seen, ink, 1, 0.12 * max(seen.shape))[0]
        extra &= ~dilated(passing, self.pen / 2)
        extra &= ~reached(extra, rim(seen.shape)) | self.hull
        return reached(extra, near) & self.inside

    @cached_property
    def _holes(self) -> Mask:
        """The middles of the small holes, which a pixel of slack would close."""
        paper = self.darkness < 0.5
        enclosed = paper & ~reached(paper, rim(paper.shape)) & self.hull
        depths = depth(enclosed)
        return enclosed & (depths >= dilated(depths, 2)) & (depths > 1.5)

    def _length(self, mask: Mask, weights: Patch | None, pen: float) -> float:
        if not mask.any():
            return 0.0
        count, labels = components(dilated(mask, 1))
        areas = np.bincount(labels[mask], None if weights is None else weights[mask], count)
        return float(0.75 * areas.max() + 0.25 * areas.sum()) / pen / self.size
