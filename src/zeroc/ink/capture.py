"""The ink in a box, and the role of each of its pixels."""

from typing import final

import cv2
import numpy as np

from zeroc.concepts.ink import FAINT, FOREIGN, LEAD, OWN
from zeroc.ink.banks import flanking
from zeroc.ink.framing import boxed_in
from zeroc.ink.junctions import short_leads, stubs, undotted
from zeroc.ink.order import Order, drawing_order, unhatched
from zeroc.ink.planes import (
    INKED,
    Mask,
    Patch,
    Run,
    box_holds,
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
    scaling,
    similarity,
    spans_of,
    straight_runs,
    warped,
)
from zeroc.ink.sheet import Sheet
from zeroc.ink.stems import mark_stems
from zeroc.pictures.region import Box
from zeroc.pictures.vectors import Vectors

SMALLEST, LARGEST = 40, 128
"""The pixels along the longer side of the ink that is kept. A small example is enlarged, so that
a pixel of tolerance is a small share of it."""
_MARGIN = 0.3
"""How far beyond the box a stroke is followed, as a share of its longer side."""
_PALE = 0.62
"""Ink below this share of the strong ink's darkness may be hatching or a ruled grid."""
_OUTSIDE = 0.3
"""A piece that has this share of its ink beyond the box is a neighbour's."""
_MAIN = 0.35
"""But not if it has this share of the ink in the box that is no lettering."""
_FEET = 0.3
"""No more of a box's ink is the feet of such letters. More is a symbol that looks like text."""
_REST = 0.15
"""A piece at the edge of the box that touches a letter, with less of the ink, is that letter's."""
_SMALL = 0.3
"""Lettering beside a symbol that spans less of it than this is no part of it."""
_CENTRED, _SOLID = 0.04, 0.7
"""How far a bar's middle may be from the axis, in sizes of the symbol; and how solid it is."""
_GAP = 0.1
"""A lead ends within this share of the box from the symbol, as that of an open contact does."""
_IN_ORDER = 0.6
"""The share of what looks like the symbol that one run of paths must draw, to be believed."""
_AXIS = 0.2
"""The one stroke that crosses a box is a wire if it passes this near to the symbol's middle."""
_ASIDE = 0.45
"""A lead points to within this share of the symbol's size from its middle."""
_STRAYS = 0.2
"""How far the middle of a wire may be from its line, in pens."""
_STUB = 0.25
"""A free end is a lead if it is longer than this share of the symbol."""
_EYELET, _HOLLOW, _FEW = 2.5, 0.15, 4
"""A small round hole is less than so many pens wide, and this much paler than its wall. More than
a few are the cells of hatching."""
_GAIN = 0.4
"""The symbol has at least this share of the strongest ink's darkness. Paler specks are noise."""
_HATCHED = 14
"""More strokes than this enter a box on hatching."""
_CELL = 0.03
"""On hatching, no paper is further from ink than this share of the surroundings."""
_ROOM = 0.1
"""A blank area of less than this share of the largest is a gap in hatching or a letter."""
_CLOSED = 0.25
"""A symbol is closed if it encloses this share of its outline."""
_SIDE = 3.5
"""A side of it is longer than so many pens, and the foot of a lead is not."""
_RUNS_ON = 1.3
"""A row of dashes that is so many times as long as the box is no part of the symbol."""
_SHADED = 0.47
"""This share of the paper round a box must be hatched, as a wall or a note may hide the rest."""


@final
class Capture:
    """A box and its surroundings, at the size at which its ink is kept."""

    def __init__(self, sheet: Sheet, box: Box, vectors: Vectors | None = None) -> None:
        top, left, bottom, right = box
        side = max(bottom - top, right - left)
        self.zoom = zoom = float(np.clip(side, SMALLEST, LARGEST) / side)
        height, width = (max(1, round(length * zoom)) for length in (bottom - top, right - left))
        self.margin = margin = round(_MARGIN * side * zoom)
        self.box = top, left, top + height / zoom, left + width / zoom
        self.pose = similarity(1, complex(left, top)) @ scaling(1 / zoom)
        self.pose = self.pose @ similarity(1, -margin * (1 + 1j))
        darkness = sheet.bare.patch(self.pose, (height + 2 * margin, width + 2 * margin))[0]
        darkness = unhatched(darkness, vectors, self.pose) if vectors else darkness
        self.window = np.s_[margin:-margin, margin:-margin]
        self.inside = np.zeros(darkness.shape, bool)
        self.inside[self.window] = True
        letters = sheet.letters_in(self.pose, self.inside)
        self.letters, darkness = letters > darkness, np.maximum(darkness, letters)
        """The file's own words in the box. Those that only reach into it are left out."""
        level = self._scale(darkness, self.inside, 0.05)
        if not vectors and self.ink.any():
            darkness = darkness * ~flanking(self.ink, self._holes(), self.inside, _pen(self.ink))
            self._scale(darkness, self.inside, 0.05)
        # A heavy wall in the box must not make the symbol itself look pale.
        nothing = np.zeros(darkness.shape, bool)
        self._vectors: Vectors | None = None
        self._is_plotted = vectors is not None
        roles = self.roles(self.letters, nothing)
        own, pen = self.ink & np.isin(roles, (OWN, FAINT)), _pen(self.ink) if self.ink.any() else 1
        darkness = undotted(darkness, own, self.ink & ~own, margin, pen)
        darkness = _wired(darkness, roles * (self.ink & self.inside))
        self._scale(darkness, self.inside & np.isin(roles, (OWN, FAINT)), _GAIN * level)
        self._vectors = vectors

    def _scale(self, darkness: Patch, where: Mask, least: float) -> float:
        """Make the strong ink among some pixels black, and give the darkness that it had."""
        ridges = darkness[
            (where if where.any() else self.inside) & (darkness >= dilated(darkness, 1) * 0.9)
        ]
        strong = ridges[ridges >= 0.3 * ridges.max(initial=0)]
        level = max(least, float(np.percentile(np.append(strong, 0), 85)))
        self.show(darkness / np.float32(level))
        return level

    def show(self, darkness: Patch) -> None:
        """Take this for what the box and its surroundings hold."""
        self.darkness = darkness
        self.ink = (darkness > 0.75 * INKED) & (darkness > 0.45 * dilated(darkness, 1.5))

    def holds(self, point: complex) -> bool:
        """Whether a point of the page lies in the box."""
        return box_holds(self.box, point)

    def roles(self, words: Mask, text: Mask, held: Mask | None = None) -> np.ndarray:
        """Of all ink but the `words` that were read. `text` is what looks like lettering.

        `held` are the words that lie mostly in the box, if those are not the same.
        """
        inside, ink = self.inside, self.ink & ~words
        if not (ink & inside).any():
            return np.zeros(ink.shape, np.uint8)
        pen = _pen(ink)
        runs, roles = self._runs(ink, pen), np.full(ink.shape, FOREIGN, np.uint8)
        if (island := self._island(pen)).any():
            roles[ink & island] = OWN
        else:
            entering = drawn(runs, ink.shape, max(1, pen / 2)) & ~self._eyelets(pen)
            ending = [one for one in runs if not one.crosses]
            ending = [one for one in ending if text[drawn([one], ink.shape, 0)].mean() < 0.5]
            tips = drawn([one._replace(start=one.stop) for one in ending], ink.shape, pen + 1)
            rest = ink & ~entering & ~_dashes(ink, self.side, pen)
            own, doubtful = self._pieces(rest, text, words, tips)
            crossing = [one for one in runs if one.crosses]
            passing = drawn(crossing, ink.shape, pen)
            own |= self._outline(own, pen) & ink & ~passing
            if words.any() and not (own | doubtful | ink & inside & ~passing).any():
                return roles  # A tag that stands beside a wall.
            own = next(one for one in (own, doubtful, ink & inside) if one.any())
            # A wire may run right through a symbol, unless it is one of many.
            few = components(entering & rim(ink.shape, self.margin))[0] <= _HATCHED
            leads, fills = self._wires(ink, hull(own | doubtful), ending, crossing * few, pen)
            roles[leads], roles[doubtful], roles[own | fills] = LEAD, FAINT, OWN
            if self._vectors:
                order = drawing_order(self._vectors, self.box, self.pose, text | words)
                _amend(roles, ink & inside, order, text, pen)
            roles[(roles == OWN) & text & ~self.body(roles == OWN)] = FAINT
            mark_stems(roles, ink, self.margin, pen)
            if not self._is_plotted:
                known = self.ink & ((roles != FOREIGN) | (words if held is None else held))
                boxed = boxed_in(known & inside, self.ink & ~known, inside)
                roles[boxed], ink = FAINT, ink | boxed
        # The soft rim of a stroke has the role of the stroke.
        return np.asarray(np.where(ink, roles, dilated(roles * ink, 1)))

    @property
    def side(self) -> int:
        """The longer one of the box."""
        return int(max(self.ink.shape)) - 2 * self.margin

    def _holes(self) -> Mask:
        """The paper that ink encloses within the box."""
        holes = enclosed(~self.ink)
        return holes & ~reached(holes, ~self.inside)

    def _runs(self, ink: Mask, pen: float) -> list[Run]:
        """The straight strokes that come into the box."""
        beyond = min(self.margin - 1, round(max(3 * self.zoom, 0.06 * self.side)))
        least = beyond + 0.04 * self.side + pen
        runs = straight_runs(self.darkness, ink, self.margin - beyond, least)
        known = drawn(runs, ink.shape, pen)
        runs += short_leads(self.darkness, ink, known, self.margin, beyond + round(pen), pen)
        runs += stubs(self.darkness, ink, drawn(runs, ink.shape, pen), self.margin, pen)
        return [one if one.crosses else _to_its_end(one, self.darkness, pen) for one in runs]

    def _wires(
        self, ink: Mask, body: Mask, ending: list[Run], crossing: list[Run], pen: float
    ) -> tuple[Mask, Mask]:
        """The leads of a body, and its fills that a wire runs through."""
        near = dilated(body, pen + _GAP * self.side)
        middle = complex(np.mean(np.argwhere(body) @ [1j, 1]))
        axis = pen + 1 + _AXIS * self.side * (len(crossing) < 4 * pen)
        leads = [one for one in ending if near[int(one.stop.imag), int(one.stop.real)]]
        if all(one.aside(middle) > _ASIDE * _size(body) for one in leads) and _abreast(leads, pen):
            leads = []  # The wire has turned a corner.
        ends, through = (
            drawn(some, ink.shape, max(1, pen / 2))
            for some in (leads, [one for one in crossing if one.apart(middle) < axis])
        )
        fills = dilated(depth(ink) > pen + 1, pen + 1) & body & through & self.inside
        return ink & (ends | through & ~body), fills

    def _outline(self, own: Mask, pen: float) -> Mask:
        """The sides of a frame that fills the box, if they were taken for a wire or a neighbour."""
        holes = self._holes()
        rooms = self._rooms(holes) if holes.sum() > _CLOSED * self.inside.sum() else holes & False
        sides = dilated(rooms, pen) & ~rooms & self.ink & self.inside & ~own
        labels, spans = spans_of(sides)
        return np.asarray(sides & (spans > _SIDE * pen)[labels])

    def body(self, own: Mask) -> Mask:
        """What lies within a symbol's ink. The number of a pin lies outside a closed one."""
        rooms = self._rooms(own)
        return dilated(rooms, _pen(self.ink) + 1) if rooms.any() else hull(own)

    def _rooms(self, own: Mask) -> Mask:
        """The hull of the paper that a symbol encloses, if it is a closed one."""
        whole = hull(own)
        labels = components(enclosed(~self.ink) & whole)[1]
        areas = np.bincount(labels[labels > 0], minlength=labels.max() + 1)
        rooms = hull((areas > _ROOM * whole.sum())[labels])
        return np.asarray(rooms & (rooms.sum() > _CLOSED * whole.sum()))

    def _pieces(self, ink: Mask, text: Mask, words: Mask, tips: Mask) -> tuple[Mask, Mask]:
        """Of the ink that no wire explains: what is surely the symbol's, and what may be.

        A ring at one of the `tips` of the wires is no letter, whatever it looks like.
        """
        pen = _pen(self.ink)
        rings = reached(self._holes(), dilated(tips, pen))
        cut = self._cut_letters(text) & ~dilated(rings, pen)
        ink, cut = ink & ~cut, cut | words & self.ink
        count, labels, stats, _ = cv2.connectedComponentsWithStats(ink.view(np.uint8))
        strong = dilated(self.darkness, 1) > _PALE
        within, lettered, dark = (
            np.bincount(labels[ink & self.inside & some], minlength=count)
            for some in (ink, text, strong)
        )
        areas, spans = stats[:, cv2.CC_STAT_AREA], stats[:, 2:4].max(axis=1)
        kept = within > (1 - _OUTSIDE) * areas
        kept[within.argmax()] |= within.max() > 0.5 * within.sum()
        kept |= within - lettered > _MAIN * (within - lettered).sum()
        rests = (
            np.bincount(
                labels[dilated(cut, 1) & dilated(~self.inside, _GAP * len(ink) / 2)],
                minlength=count,
            )
            > 0
        )
        kept &= ~rests | (within > _REST * within[kept].sum())
        letters = kept & (lettered > 0.5 * within)
        if within[kept & ~letters].sum() < 0.25 * within[kept].sum():
            letters[:] = False
        letters[labels[tips & dilated(enclosed(~self.ink), pen)]] = False
        sure = kept & ~letters & (dark > 0.3 * within)
        body = hull(sure[labels] & ink & self.inside)
        inner = np.bincount(labels[ink & dilated(body, 1)], minlength=count) > 0.6 * areas
        sure |= letters & inner & (dark > 0.3 * within)
        sure |= (within == areas) & (dark > 0.3 * within) & _stacked(stats, body)
        small = spans < _SMALL * _size(body)
        aside = letters & ~inner & (small | (within < areas)) | ~sure & ~inner & (
            spans < 0.08 * len(ink)
        )
        return sure[labels] & ink & self.inside, (kept & ~sure & ~aside)[labels] & ink & self.inside

    def _cut_letters(self, text: Mask) -> Mask:
        """The letters that the box cuts off. Their feet may touch the symbol."""
        ink = self.ink
        count, labels = components(ink & text)
        areas, within = (np.bincount(labels[one], minlength=count) for one in (ink, self.inside))
        cut = (within < (1 - _OUTSIDE) * areas)[labels] & ink & text
        return np.asarray(cut & ((cut & self.inside).sum() < _FEET * (ink & self.inside).sum()))

    def _eyelets(self, pen: float) -> Mask:
        """The walls of small holes. A wire would seem to run on along them, past the hole."""
        darkness, holes = self.darkness, hollows(self.darkness) > _HOLLOW
        _, labels, stats, _ = cv2.connectedComponentsWithStats(holes.view(np.uint8))
        sides = stats[:, 2:4]
        is_small = (sides.max(axis=1) < _EYELET * pen) & (
            sides.max(axis=1) < 1.6 * sides.min(axis=1)
        )
        small = is_small[labels] & holes & self.inside & (dilated(darkness, pen) > _PALE)
        return np.asarray(dilated(small, pen) & (small.sum() > 0 and components(small)[0] <= _FEW))

    def _island(self, pen: float) -> Mask:
        """A symbol that hides hatching: the large blank areas, and the strokes round them."""
        paper = self.darkness < 0.5 * dilated(self.darkness, 2).clip(0.4, 1)
        depths = depth(paper)
        around, most = paper & ~dilated(self.inside, 1), _CELL * max(paper.shape)
        narrow = around & ~dilated(depths > most, most)
        if narrow.sum() <= _SHADED * around.sum():
            return np.zeros(paper.shape, bool)
        cell = np.percentile(depths[narrow], 85)
        blank = depths > cell + 0.5
        blank &= ~reached(blank, ~self.inside)
        labels = components(blank)[1]
        areas = np.bincount(labels[blank], minlength=1 + labels.max())
        blank &= (areas > _ROOM * areas.max())[labels]
        rooms = reached(depths > 1.2, blank)
        island = hull(rooms & ~reached(rooms, ~self.inside) | dilated(blank, cell))
        return np.asarray(
            dilated(island, pen + 1.5) & self.inside & (island.sum() > 0.15 * self.inside.sum())
        )


def _dashes(ink: Mask, side: int, pen: float) -> Mask:
    """Those of a level or upright line that runs on beyond a box of this side."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(ink.view(np.uint8))
    short, long = np.sort(stats[:, 2:4]).T
    dashes = ((short < 2 * pen + 1) & (short < long) & (long < _SMALL * side))[labels] & ink
    return reached(dashes, ruled(dilated(dashes, _GAP * side / 2), round(_RUNS_ON * side)))


def _stacked(stats: np.ndarray, body: Mask) -> Mask:
    """Which pieces are bars across the body's axis. Those of an earth look like lettering."""
    x, y, width, height = cv2.boundingRect(body.view(np.uint8))
    sides = stats[:, 2:4]
    offsets = np.abs(stats[:, :2] + sides / 2 - [x + width / 2, y + height / 2])
    is_across = (offsets < 1 + _CENTRED * max(width, height)) & (sides > sides[:, ::-1])
    is_across &= offsets[:, ::-1] < max(width, height)
    return np.asarray(is_across.any(axis=1) & (stats[:, 4] > _SOLID * sides.prod(axis=1)))


def _size(body: Mask) -> int:
    return int(max(cv2.boundingRect(body.view(np.uint8))[2:]))


def _pen(ink: Mask) -> float:
    """The usual width of its strokes."""
    depths = depth(ink)
    return 2 * float(np.median(depths[ink & (depths >= dilated(depths, 1))]))


def _wired(darkness: Patch, roles: np.ndarray) -> Patch:
    """With a wire at each free end of a closed symbol's two leads, as its copies may have."""
    labels = components(np.isin(roles, (OWN, LEAD)))[1]
    own = labels == 1 + np.bincount(labels.ravel(), minlength=2)[1:].argmax()
    if not enclosed(~own).any():
        return darkness
    darkness, pen = darkness.copy(), _pen(own)
    for ink, role, plane in ((own, roles, darkness), (own.T, roles.T, darkness.T)):
        rows = np.flatnonzero(ink.any(axis=1))
        left, right = ink[rows].argmax(axis=1), ink.shape[1] - ink[rows, ::-1].argmax(axis=1)
        axis = float(np.median((left + right)[:5])) / 2
        body = rows[(right - left > pen + 2) | (np.abs((left + right) / 2 - axis) > pen / 2 + 1)]
        if (
            len(body)
            and min(body[0] - rows[0], rows[-1] - body[-1]) > _STUB * np.ptp(body) + 1.5 * pen
        ):
            across = np.s_[max(0, round(axis - pen - 1)) : round(axis + pen + 1)]
            first, last = (rows[0] + body[0]) // 2, (rows[-1] + body[-1] + 1) // 2
            if LEAD not in role[:first]:
                plane[:first, across] = plane[first, across]
            if LEAD not in role[last:]:
                plane[last:, across] = plane[last, across]
    return darkness


def _abreast(runs: list[Run], pen: float) -> bool:
    """Whether they are all of one stroke, which comes in from one side."""
    return all(abs(runs[0].start - one.start) < 2 * pen + 2 for one in runs)


def _to_its_end(run: Run, darkness: Patch, pen: float) -> Run:
    """A run may go on in the blur of a stroke that turns off. It ends where its middle strays."""
    length, half = round(abs(run.stop - run.start)), round(pen) + 1
    heading = (run.stop - run.start) / abs(run.stop - run.start or 1)
    pose = similarity(heading, run.start - 1j * half * heading)
    strip = warped(darkness, pose, (2 * half + 1, length + 1))
    strip = (strip - 0.5 * strip.max(axis=0)).clip(1e-6)
    middles, steps = np.arange(len(strip)) @ strip / strip.sum(axis=0), np.arange(length + 1)
    first = max(length // 2, 2 * half)
    if length <= first:
        return run
    line = np.polyval(np.polyfit(steps[:first], middles[:first], 1), steps)
    last = steps[(np.abs(middles - line) < _STRAYS * pen) | (steps < first)].max()
    return run._replace(stop=run.start + float(last) * heading)


def _amend(roles: np.ndarray, ink: Mask, order: Order, text: Mask, pen: float) -> None:
    """Correct the roles by the drawing order, if that agrees with most of them."""
    own, run = ink & (roles == OWN), ink & order.run
    agreed = (own & run).sum()
    if agreed <= _IN_ORDER * (own & ~text & (run | ~order.passing)).sum() or 5 * agreed < own.sum():
        return
    body = hull(run & (roles != LEAD) & ~(text & (roles == FOREIGN)))
    beside = ink & ~dilated(body, 1) & ~run
    roles[own & ~run & ~text] = FAINT
    roles[beside & (text | ~order.passing & (roles == LEAD))] = FOREIGN
    passing = beside & order.passing & np.isin(roles, (OWN, FAINT))
    roles[passing] = FOREIGN
    roles[reached(passing, dilated(body, 3))] = LEAD
    loops = dilated(enclosed(~run), pen + 2) & (roles == LEAD)
    roles[run & ((body | loops) & ~text | (roles == FAINT))] = OWN
