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
    Run,
    blurred,
    components,
    depth,
    dilated,
    drawn,
    enclosed,
    hollows,
    hull,
    reached,
    rim,
    ruled,
    slopes,
    straight_runs,
)

TRUST = np.zeros(OWN + 1, np.float32)
TRUST[[FOREIGN, FAINT, LEAD, OWN]] = 0.15, 0.7, 0.6, 1
"""How much the ink of each role counts in finding a copy. Words are read instead."""
_PLAIN = 0.12
"""A symbol is plain if less than this share of its ink lies within its outline."""
_SHORT = 2.8
"""Or if it has a loop, and its strokes are less than so many times as long as it is."""
_LEADS = 0.6
"""The most that leads count in finding and comparing a symbol, beside 1 for its own ink."""
_OWN = 0.7
"""A place is off by at least this share of what it is off without the leads."""
_STROKE = 1.4
"""A symbol whose own ink is no longer than so many times its size is told only by its leads."""
_STEM = 0.3
"""The share of the symbol's size at which a lead counts a third as much as at its start."""
_DOTTED = 0.8
"""Where the edge of a lead is this dark, the dot of a junction covers it."""
_WIRED, _BESIDE = 0.3, 0.5
"""What a lead counts in a symbol that is not plain, and extra ink that only touches the symbol."""
BORROWED = 0.75
"""A place that has this share of its ink on long straight strokes is an accident of them."""
LENT = 0.3
"""A smaller share is no flaw at all."""
_ASKEW = 0.4
"""The sine of the widest angle between such a stroke and the ink that it lends."""
_BLURRED, _CLOSED = 5, (0.22, 0.5)
"""A ring of fewer pens across may show no paper. A place whose middle is so much darker, beside its
wall, has that much extra ink."""
_LEANS = 0.12, 0.45
"""The share of a symbol's ink that lies on a stroke which it touches. More is a whole side."""
_HALO = 0.12
"""Ink within this share of a symbol's size all but touches it."""
_BUSY = 0.1
"""Where this share of the surroundings is other ink, as on hatching, only a fill is extra."""
_RIM = 0.07
"""Ink that comes within this share of a patch's side from its rim runs on beyond it."""
_TIP = 0.7
"""The end of a stroke has less than this share of the ink that is near most of it."""
_WALL, _HIDDEN = 1.3, 0.4
"""A fill that comes from outside and is thicker than twice so many pens is a wall. It may hide this
share of a symbol's edges."""
_HOPELESS = 0.6
"""A place that lacks more is not examined further."""
_FADED = 0.36
"""A stroke that keeps this share of its darkness is still there, as in a blotchy scan."""
_DARKER = 0.42
"""Ink is extra where it is this much darker than the symbol's."""
_BLACK = 1.2
"""Blur pales a thin stroke and not a fill, so ink that is darker than this is only black."""
_SLACK = 0.016
"""How far a stroke may stray, as a share of the symbol's size, and at least a pixel."""


def trust_in(darkness: Patch, roles: np.ndarray) -> Patch:
    """How much each pixel counts."""
    own, leads = (darkness[np.isin(roles, some)].sum() for some in ((OWN, FAINT), LEAD))
    trust = TRUST.copy()
    trust[LEAD] = min(trust[LEAD], _LEADS * own / max(leads, 1))
    return np.asarray(trust[roles])


@final
@dataclass(frozen=True, eq=False)
class Difference:
    """Lengths are shares of the symbol's size."""

    likeness: float
    """The mean squared cosine between the edges of the two: 1 in a copy."""
    uncovered: float
    """The same, where no other ink covers those edges."""
    unwired: float
    """How unlike the symbol's leads the place is, from 0 to 1."""
    lack: float
    """The longest stretch of the symbol's ink that the place lacks, and a little for all others."""
    excess: float
    """The same for ink in the symbol that neither it has, nor a stroke that passes through."""
    marked: float
    """The same, with the slanted strokes through its middle that may strike it out."""
    borrowed: float
    """The share of its ink that lies on long straight strokes, as a cell of a table does."""
    leans: bool
    """Whether it touches a long straight stroke that passes by, as a pin's bubble does its chip."""
    touched: float
    """The length of the other ink that touches it from outside, or all but does."""
    runs_on: bool
    """Whether other ink goes on from both its free ends, as from a T among wires."""
    is_covered: bool
    """Whether so much other ink lies on it that only a fill can be told to be its own."""
    packed: np.ndarray

    def remainder(self, shape: tuple[int, ...]) -> tuple[Mask, Mask]:
        """The ink that it lacks, and that which marks or covers it."""
        missing, extra = np.unpackbits(self.packed, axis=-1, count=shape[1]).view(bool)
        return missing, extra


@final
class Standard:
    """What the copies of a symbol show, in the frame of its pattern."""

    def __init__(
        self, darkness: Patch, roles: np.ndarray, inside: Mask, free: Mask, worded: bool
    ) -> None:
        """`inside` is the example's box. Any ink may stand where it is `free`."""
        self.darkness, self.roles, self.inside, self.free = darkness, roles, inside, free
        self.worded = worded
        self.key = hashlib.blake2b(roles.tobytes(), digest_size=8).digest()
        self.ridge = (darkness > 0.6 * INKED) & (darkness >= 0.8 * dilated(darkness, 1))
        inked = (darkness > 0.5 * dilated(darkness, 1.5)) & (darkness > 0.5 * INKED)
        self.core = inked & np.isin(roles, (OWN, FAINT))
        self.required = self.ridge & (roles != FOREIGN)
        self.hull = hull(self.core if self.core.any() else inked)
        left, top, width, height = cv2.boundingRect(self.hull.view(np.uint8))
        self.sides, self.size = (max(1, height), max(1, width)), float(max(4, width, height))
        self.centre = complex(left + (width - 1) / 2, top + (height - 1) / 2)
        self.reach = 0.3 * min(width, height) + 0.08 * self.size + 1
        """Two sightings whose centres are nearer than this are of one place."""
        self.crossing = inked & self.hull & (roles == FOREIGN)
        """The ink that only passes through it, as a wire may through a ring."""
        depths = depth(inked)
        middles = depths[inked & (depths >= dilated(depths, 1)) & (roles != FOREIGN)]
        self.pen = max(1.5, 2 * float(np.median(middles)) - 0.7) if len(middles) else 2.0
        self.slack = max(1.0, _SLACK * self.size)
        inner = self.core & (depth(self.hull) > 1.5 * self.pen + 1)
        short = self.core.sum() < _SHORT * (self.pen + 0.7) * self.size
        short &= bool(self._holes.any())
        self.is_plain = not worded and bool(short or inner.sum() < _PLAIN * self.core.sum())
        """Whether it is a mere outline, such as a ring, which only its size tells from others."""
        self._trust = trust_in(darkness * inside, roles) * np.where(
            (roles == LEAD) & (not self.is_plain), _WIRED, 1
        )
        self._at = np.flatnonzero(self.required)
        self._peaks = dilated(darkness, 1).ravel()[self._at]
        self._mass = blurred(darkness, self.pen).ravel()[self._at] / self._peaks
        slope = slopes(blurred(darkness, 0.7))
        steep = np.abs(slope)
        trust = dilated(self._trust * (roles != FOREIGN) * inked, 1.5)
        trust *= cv2.erode(
            (inside | dilated(roles == LEAD, 2)).view(np.uint8), np.ones((3, 3), np.uint8)
        )
        trust *= ~dilated(self.crossing, 1.5)
        crest = (steep > 0.75 * dilated(steep, 1)) & (steep > 0.2 * steep.max()) & (trust > 0)
        self._edges = np.flatnonzero(crest)
        # A wire may soon turn a corner, so a lead counts most where it starts.
        is_stroke = self.core.sum() < _STROKE * (self.pen + 0.7) * self.size
        nearness = np.exp(-depth(~self.hull) / (_STEM * self.size) * (not is_stroke))
        leads = dilated(roles == LEAD, 1) & ~dilated(self.hull, 2)
        self._leads = (leads * nearness)[crest]
        trust *= inside * np.where(leads, nearness, 1)
        self._slopes, self._shares = slope[crest], (trust * np.sqrt(steep))[crest]
        self._shares /= max(self._shares.sum(), 1e-6)

    def likeness(self, seen: Patch) -> float:
        return self._mean(self._cosines(seen), self._visible(self._walls(seen)))

    def unwalled(self, patch: Patch) -> Patch:
        """With the symbol's own ink in place of any wall, which would draw an alignment to it."""
        if (walls := self._walls(patch / max(float(patch.max()), 0.06))) is None:
            return patch
        return np.where(walls, self.darkness * np.float32(self.contrast(patch)), patch)

    def _walls(self, seen: Patch) -> Mask | None:
        dark, radius = seen > _DOTTED, max(3, _WALL * self.pen)
        border = np.concatenate([dark[0], dark[:, -1], dark[-1], dark[:, 0]]).tobytes()
        if b"\1" * round(2 * radius) not in border:
            return None
        cores = depth(dark) > radius
        walls = dilated(reached(cores, dilated(rim(seen.shape), 1)), radius + 2) & dark
        return walls if walls.any() else None

    def _visible(self, walls: Mask | None) -> np.ndarray:
        """The shares of the edges, without those that a wall hides."""
        if walls is None:
            return self._shares
        hidden = dilated(walls, 1).ravel()[self._edges]
        return np.asarray(self._shares * ~(hidden & (self._shares @ hidden < _HIDDEN)))

    def _mean(self, cosines: np.ndarray, shares: np.ndarray) -> float:
        """Leads alone make no likeness, or every wire would have some."""
        own = shares * (self._leads == 0)
        means = (float(cosines @ one / max(one.sum(), 1e-6)) for one in (shares, own))
        return min(next(means), 1 - _OWN * (1 - next(means)))

    def _cosines(self, seen: Patch) -> np.ndarray:
        theirs = slopes(blurred(seen, 0.7)).ravel()[self._edges] / self._slopes
        steep = np.abs(theirs) + 1e-6
        cosines = (theirs.real / steep).clip(0) ** 2 * (steep / 0.3).clip(max=1)
        dotted = (self._leads > 0) & (seen.ravel()[self._edges] > _DOTTED)
        return np.asarray(np.where(dotted, 1, cosines))

    def contrast(self, patch: Patch) -> float:
        ratios = dilated(patch, self.slack).ravel()[self._at] / self._peaks
        return max(0.06, float(np.median(ratios))) if len(ratios) else 1.0

    def boldness(self, patch: Patch) -> float:
        """How wide the strokes of a place are, over the symbol's, in the pattern's pixels."""
        mass = blurred(self.normalised(patch), self.pen).ravel()[self._at] / self._peaks
        return float(np.median(mass / self._mass)) if len(mass) else 1.0

    def normalised(self, patch: Patch) -> Patch:
        return patch / np.float32(self.contrast(patch))

    def difference(self, patch: Patch, off_page: Mask | None, pixel: float) -> Difference:
        """`pixel` is the side of one of the page's pixels, in those of the patch."""
        seen, slack = self.normalised(patch), max(self.slack, 0.9 * pixel)
        peaks = dilated(seen, slack).ravel()[self._at]
        widths = blurred(seen, self.pen).ravel()[self._at] / peaks.clip(0.3) / self._mass
        pen = float(np.percentile(widths, 40)) if len(widths) else 1.0
        wider = self.pen * (np.clip(pen, 0.3, 2.5) ** 1.4 - 1) / 2
        missing = self.required & self.lacking(seen, slack - self.slack + max(0, -wider))
        missing &= True if off_page is None else ~dilated(off_page, 1)
        missing &= self.roles != LEAD
        lack = self._length(missing, self._trust, 0.7 * self.pen)
        slack += max(0, wider)
        allowed = np.where(self._holes, self.darkness + 0.12, dilated(self._unfaded, slack))
        darker = seen.clip(max=_BLACK) > allowed + _DARKER
        other = darker & ~self.free
        walls = self._walls(seen)
        shares = self._visible(walls)
        if walls is not None and self._shares @ walls.ravel()[self._edges] < _HIDDEN:
            other &= ~dilated(walls, 1)
        extra, borrowed, is_covered = np.zeros_like(other), 0.0, False
        struck, leans = extra, False
        if lack < _HOPELESS and (other & dilated(self.hull, slack + 2)).any():
            ink = (seen > INKED) & (seen > 0.45 * dilated(seen, 1.5))
            runs = straight_runs(seen, ink, 1, 0.12 * max(seen.shape))
            passing = drawn(runs, seen.shape, 1 + self.pen / 2)
            extra, is_covered = self._extra(other, passing, slack)
            borrowed = min(passing[self.core].mean(), self._along(runs))
            leans = self._leans(runs, ink, darker & self._halo)
            slanted = [one for one in runs if np.cos(4 * np.angle(one.stop - one.start)) < 0.3]
            through = [
                one for one in slanted if one.crosses and one.apart(self.centre) < 0.1 * self.size
            ]
            struck = (
                other & self.hull & drawn(through, seen.shape, 1 + self.pen / 2) & (not is_covered)
            )
        weights = np.where(self.hull, 1, _BESIDE)
        excess, marked = (self._length(one, weights, self.pen) for one in (extra, extra | struck))
        excess, marked = (one + self._is_closed(seen) * _CLOSED[1] for one in (excess, marked))
        cosines = self._cosines(seen)
        bare = shares * (1 - 0.8 * dilated(darker, slack + 1).ravel()[self._edges])
        return Difference(
            self._mean(cosines, shares),
            self._mean(cosines, bare),
            float((1 - cosines) @ self._leads / max(self._leads.sum(), 1e-6)),
            lack,
            excess,
            marked,
            float(borrowed),
            leans,
            float((darker & self._halo).sum() / self.pen / self.size),
            self._runs_on(other),
            is_covered,
            np.packbits([missing, other & self.hull if is_covered else extra | struck], axis=-1),
        )

    def _leans(self, runs: list[Run], ink: Mask, beside: Mask) -> bool:
        """On a stroke that crosses the patch, or on a thin level or upright one that may end."""
        by = [one for one in runs if one.crosses and one.apart(self.centre) > 0.3 * self.size]
        if by and drawn(by, ink.shape, 1 + self.pen / 2)[self.core].mean() > _LEANS[0]:
            return True
        if not (self.is_plain and beside.any()):
            return False
        rules = ruled(ink, round(1.3 * self.size)) & ~dilated(self.roles == LEAD, self.pen)
        rules = reached(rules, beside)
        is_thin = 0.4 * self.size < (rules & beside).sum() / self.pen < 1.5 * self.size
        is_thin &= not rules[round(self.centre.imag), round(self.centre.real)]
        return bool(is_thin and _LEANS[0] < dilated(rules, 1)[self.core].mean() < _LEANS[1])

    def _runs_on(self, other: Mask) -> bool:
        if len(self._tips) != 2 or not all(other[tip].sum() > self.pen for tip in self._tips):
            return False
        around = ~dilated(self.hull, 2 * self.pen)
        return bool(other[around].mean() < 2 * _BUSY)

    @cached_property
    def _halo(self) -> Mask:
        return np.asarray(dilated(self.hull, max(2 * self.pen + 1, _HALO * self.size)) & ~self.hull)

    @cached_property
    def _tips(self) -> list[Mask]:
        """The paper round each free end of a plain symbol that is wired elsewhere."""
        ink, middles = self.darkness > INKED, self.core & self.ridge
        if not (self.is_plain and self.leads and middles.any()) or self._holes.any():
            return []
        mass = blurred(ink.astype(np.float32), 1.5 * self.pen)
        count, labels = components(middles & (mass < _TIP * np.median(mass[middles])))
        return [dilated(labels == one, 1.5 * self.pen + 1) & ~ink for one in range(1, count)]

    def _along(self, runs: list[Run]) -> float:
        """The share of its edges that run as some straight stroke does. Hatching lends no other."""
        ways = np.angle([one.stop - one.start for one in runs])
        is_along = (np.abs(np.cos(np.angle(self._slopes)[:, None] - ways)) < _ASKEW).any(axis=1)
        own = self._shares * (self._leads == 0)
        return float(own @ is_along / max(own.sum(), 1e-6))

    def lacking(self, seen: Patch, thinner: float = 0) -> Mask:
        return np.asarray(dilated(seen, self.slack + thinner) < _FADED * self.darkness)

    def _extra(self, other: Mask, passing: Mask, slack: float) -> tuple[Mask, bool]:
        """Of the `other` ink, what is the place's own; and whether a note or hatching covers it."""
        near, rest = dilated(self.hull, slack + 1), other & ~passing
        solid = dilated(depth(other) > max(2, self.pen), self.pen) & other & self.hull
        around = ~dilated(near, self.pen)
        # At the rim, the crests of a cloud or the tops of letters may pass for a straight stroke.
        trail = rest | other & rim(rest.shape, round(_RIM * max(rest.shape)))
        trail = dilated(trail, slack + self.pen / 2 + 1)
        trailing = reached(trail, rim(rest.shape)) & rest
        if other[around].sum() > _BUSY * around.sum() or (trailing & near).sum() > 2 * self.pen:
            return np.asarray(solid), True
        return np.asarray(solid | reached(rest & ~trailing, near) & self.inside), False

    @cached_property
    def _unfaded(self) -> Patch:
        """With every stroke at full darkness, as a blotchy example's copies may have it."""
        peaks = dilated(self.darkness * self.ridge, 1.5)
        fills = dilated(depth(self.ridge) > self.pen, self.pen + 2)
        return np.where(fills | (peaks < INKED), self.darkness, self.darkness / peaks.clip(INKED))

    @cached_property
    def rooms(self) -> Mask:
        """The paper that its ink encloses."""
        return enclosed(~dilated(self.darkness > 0.5 * INKED, 1)) & self.hull

    @cached_property
    def leads(self) -> int:
        return components(dilated(self.ridge & (self.roles == LEAD), 1))[0] - 1

    @cached_property
    def stands_free(self) -> bool:
        """Whether its example had ink round it, and yet leaned on none."""
        around = np.isin(self.roles, (FOREIGN, LEAD)) & self.ridge
        touched = dilated(around & (self.roles == FOREIGN), 1 + self.pen / 2)[self.core]
        return bool(around.any() and touched.sum() < 2 * _LEANS[0] * len(touched))

    def _is_closed(self, seen: Patch) -> bool:
        """Whether a ring that blur has all but filled is a dot there."""
        if not self._eye.any():
            return False
        wall = dilated(self._eye, self.pen) & ~dilated(self._eye, 1) & self.hull
        own, theirs = (one[wall].mean() - one[self._eye].mean() for one in (self.darkness, seen))
        return bool(theirs < own - _CLOSED[0])

    @cached_property
    def _eye(self) -> Mask:
        """The middle of such a ring."""
        if not self.is_plain or self._holes.any() or self.size > _BLURRED * self.pen:
            return np.zeros(self.hull.shape, bool)
        depths = hollows(self.darkness) * self.hull
        return np.asarray(depths > max(0.1, 0.6 * depths.max()))

    @cached_property
    def _holes(self) -> Mask:
        """The middles of the small holes, which a pixel of slack would close."""
        holes = enclosed(self.darkness < 0.5) & self.hull
        depths = depth(holes)
        return holes & (depths >= dilated(depths, 2)) & (depths > 1.5)

    def _length(self, mask: Mask, weights: np.ndarray, pen: float) -> float:
        if not mask.any():
            return 0.0
        count, labels = components(dilated(mask, 1))
        areas = np.bincount(labels[mask], weights[mask], count)
        return float(0.75 * areas.max() + 0.25 * areas.sum()) / pen / self.size
