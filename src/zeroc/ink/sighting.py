"""The places on a page at which a pattern may lie, each cut out in the pattern's own frame."""

import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import final

import cv2
import numpy as np

from zeroc.ink.anchors import anchored
from zeroc.ink.comparison import BORROWED, Difference, Standard
from zeroc.ink.paths import Paths
from zeroc.ink.pattern import Pattern
from zeroc.ink.planes import Mask, Patch, Pose, mapped, scale_of, similarity
from zeroc.ink.proposals import Proposal, propose
from zeroc.ink.sheet import Sheet

_WORTH, _RIVAL, _POSES = 0.66, 0.08, 3
"""The least merit that is aligned; and how much less than the best of its place, for how many."""
_FEW, _PAGE = 12, 12_000_000
"""A search ends after so many places in a row, to so many pixels, that are no copy."""
_BANKED = 0.6, 0.8, 0.15, 0.35
"""A copy between two others has this likeness, and this without the edges that they cover. It lacks
no more of its ink, and of its leads."""
_FLANKED, _PITCH = 0.8, 0.4
"""A neighbour in a bank touches this much of its length, within this share of its width."""
_ALIKE, CLOSE = 0.72, 0.93
"""The likeness of a place that is kept, and that of a copy."""
_PROMISING, _LACKING = 0.85, 0.4
"""The search goes on while it finds places of this likeness that lack no more than this."""
_COPY, _NEARLY = 0.98, 0.04
"""The likeness of a good copy, and how much less than the best is promising in a plain symbol."""
_COVERED = 0.7
"""A place of this merit may be a copy under other ink, which draws an alignment out of shape."""
_CRISP = 0.85, 0.92
"""Vectors have no noise, so a copy at another size or angle shows this share of its edges: of any
symbol, and of a plain one."""
_HIDDEN, _BETTER = 0.5, 0.004
"""The least likeness of such a place. A symmetric one keeps its first pose, and so the side of its
label, unless another is this much more alike."""
_UNFILLED = 0.1
"""One that lacks more, as a length over its size, has the same outline and another fill."""
_RECURRING = 2048
"""The places whose alignment and difference are remembered: the sheets of a set have much alike."""
_FACTORS = 5
"""The further sizes and angles at which a whole page is searched, once a copy has shown them."""


@final
@dataclass(eq=False)
class Sighting:
    """It holds so few pixels that a whole document's can be kept."""

    pattern: Pattern
    pose: Pose
    """From the pattern's pixels to the page's."""
    likeness: float
    packed: bytes
    off_page: Mask | None
    fitted: float | None = None
    """The energy of the layout's fit, if the tolerant search was made and found this place."""
    is_judged: bool = False
    """Whether that search was made."""
    verified: float | None = None
    """The verifier's energy, in a scan of the example's set."""
    looseness: float = 0.0
    """Of the page's strokes, from 0 in print to 1 by hand. It is known once that search is made."""
    hue: complex = 0
    """Its ink's colour, with the saturation as its length."""
    shade: float = 255
    """How dark a viewer shows its ink, if it is a plain symbol."""
    plotted: bool = False
    """Whether the page is drawn in vectors, and so has no noise."""
    shared: float = 0.0
    """How much of the example's paths the page draws there, by their lengths."""
    expected: float | None = None
    """The size of a copy, in the example's own file, or in a scan with the border of its sheet."""
    words: tuple[str, ...] | None = None
    """What stands where the example's words do. None if that was not read, or not surely."""
    lettered: tuple[complex, ...] = ()
    """The corners of the example's words, where they were found."""
    is_letter: bool = False
    """Whether it stands in a row of loose pieces of ink, as a letter does."""
    is_part: bool = False
    """Whether the page shows a larger symbol round it."""
    worded: bool = True
    """Whether it has the words that its concept asks for."""
    _differences: dict[bytes, Difference] = field(default_factory=dict)

    @property
    def patch(self) -> Patch:
        return _unpacked(self.packed, self.pattern.shape)

    @property
    def centre(self) -> complex:
        return complex(mapped(self.pose, self.pattern.standard.centre))

    @property
    def size(self) -> float:
        return scale_of(self.pose) / self.pattern.pixel

    @property
    def pixels(self) -> float:
        """Along its longer side, on the page."""
        return self.pattern.standard.size * scale_of(self.pose)

    @property
    def resized(self) -> float:
        """The logarithm of its size, over that which the example would have on this page."""
        return float(np.log(self.size / (self.expected or 1)))

    @property
    def is_replica(self) -> bool:
        """Whether it is drawn with the very paths of the example, and is as filled."""
        return self.shared == 1 and self.difference(self.pattern.standard).lack < _UNFILLED

    @property
    def is_misspelled(self) -> bool:
        """Whether other words stand where the example's do, or none."""
        return self.words not in (None, tuple(one.text for one in self.pattern.ink.captions))

    def wipe(self, where: Mask) -> None:
        """Forget the ink there that the symbol does not have."""
        patch, standard = self.patch, self.pattern.standard
        own = standard.darkness * np.float32(standard.contrast(patch))
        self.packed, self._differences = _packed(np.where(where, np.minimum(patch, own), patch)), {}
        self.likeness = _likeness_of(standard, self.packed)

    def difference(self, standard: Standard) -> Difference:
        if standard.key not in self._differences:
            pixel = 1 / scale_of(self.pose)
            self._differences[standard.key] = (
                _difference(standard, self.packed, round(pixel, 3))
                if self.off_page is None
                else standard.difference(self.patch, self.off_page, pixel)
            )
        return self._differences[standard.key]


@final
class Survey:
    """The sightings of one pattern on one page. Of two at one place, the more alike is kept."""

    def __init__(self, sheet: Sheet, pattern: Pattern, expected: complex | None = None) -> None:
        """The size and turn of a copy may be `expected`, from the borders of the two sheets."""
        self._pattern, self._standard, self._expected = pattern, pattern.standard, expected
        self._sheet, self._cut = pattern.sought_on(sheet), partial(pattern.cut_from, sheet)
        self._factors: list[complex] = []
        self._found: list[Sighting] = []
        self._best = _COPY if expected else 0.0
        self._few = _FEW * (1 + sheet.shape[0] * sheet.shape[1] // _PAGE)
        self._places = _Places(self._standard.reach)

    def search(self, plotted: bool = False, paths: Paths | None = None) -> "Survey":
        """At the example's size and quarter turns, and then wherever its outline fits."""
        if paths and self._pattern.ink.paths:
            self._replicate(paths)
        self._sweep(self._pattern.pixel * (self._expected or 1))
        least = _CRISP[self._standard.is_plain] if plotted else 0
        outlined = [one for one in anchored(self._sheet, self._pattern) if one.merit > least]
        self._align(outlined, sure=0.86)
        self._follow()
        self._spread()
        return self

    def follow(self, hints: Iterable[tuple[Pose, float]]) -> list[Sighting]:
        """Look at the rough poses of a layout's fits, which come with their energies."""
        hinted = []
        for rough, energy in hints:
            centre, standard = self._standard.centre, self._standard
            poses = [
                rough @ similarity(turn, centre, mirrored) @ similarity(1, -centre)
                for turn, mirrored in self._pattern.turns
            ]
            alike = [standard.likeness(standard.normalised(self._cut(pose)[0])) for pose in poses]
            best = {0, int(np.argmax(alike))}
            kept = self._keep(max((self._sighted(poses[i]) for i in best), key=_likeness))
            kept.fitted = energy if kept.fitted is None else min(energy, kept.fitted)
            hinted.append(kept)
        self._follow()
        return hinted

    @property
    def sightings(self) -> list[Sighting]:
        return sorted(self._found, key=_likeness, reverse=True)

    def _replicate(self, paths: Paths) -> None:
        """Keep each place that has the example's paths and shows them, however it is covered."""
        pattern = self._pattern
        for pose in paths.poses(*pattern.plotted, pattern.home):
            if pattern.figure.oriented and not np.allclose(pose[:2, :2], pattern.home[:2, :2]):
                continue
            known = self._places.find(complex(mapped(pose, self._standard.centre)), pattern.pixel)
            least = _HIDDEN if known is None else self._found[known].likeness + _BETTER
            if least < 1 and (new := self._seen(pose)).likeness > least:
                new.shared = 1
                if new.is_replica:
                    self._keep(new)

    def _sweep(self, factor: complex) -> None:
        self._factors.append(factor)
        self._align(propose(self._sheet, self._pattern, factor), CLOSE, swept=True)

    def _follow(self) -> None:
        """A sheet has few sizes and angles, so two copies show where to look for the rest."""
        close = max(CLOSE, self._promising + _NEARLY / 2)
        while len(self._factors) <= _FACTORS:
            factors = np.array([factor_of(one.pose) for one in self._found if self._is(one, close)])
            new = [one for one in factors if not _is_near(one, np.array(self._factors)).any()]
            votes = Counter({one: int(_is_near(one, factors).sum()) for one in new})
            if not votes or max(votes.values()) < min(2, len(factors) - len(new) + 1):
                return self._sweep_upright(np.abs(factors))
            best = votes.most_common(1)[0][0]
            self._sweep(complex(np.abs(factors[_is_near(best, factors)]).mean() * best / abs(best)))

    def _sweep_upright(self, scales: np.ndarray) -> None:
        """Slanting copies show the sheet's scale, at which others may stand along its walls."""
        if len(scales) and not _is_near(np.median(scales), np.array(self._factors)).any():
            self._sweep(complex(np.median(scales)))

    def _align(self, proposals: Sequence[Proposal], sure: float, swept: bool = False) -> None:
        """From the best place down, until several in a row are no copy."""
        failures = 0
        for group in self._grouped(proposals, sure):
            each = (self._sighted(one.pose(self._pattern)) for one in group)
            best = max(_until(each, lambda one: one.likeness > 0.985), key=_likeness)
            if swept and best.likeness < _COPY and group[0].merit > _COVERED:
                pose = group[0].pose(self._pattern)
                best = max(best, self._sighted(pose, True), self._seen(pose), key=_likeness)
            if best.likeness > _ALIKE:
                self._keep(best)
            # What seems to be a cell of a grid may prove to be drawn in black on a grey one.
            is_promising = best.likeness > _COPY or self._is(best, self._promising)
            failures = 0 if is_promising else failures + 1
            if failures > self._few:
                return

    def _spread(self) -> None:
        """Copies in a bank hide each other's edges, so each is asked for the next beside it."""
        (height, width), found = self._standard.sides, self._found
        across, slack = 1j * height if height < width else width, self._standard.pen
        waiting = [one for one in found if may_be_banked(one)]
        banked = set(waiting)
        while waiting:
            copy = waiting.pop()
            for side in (across, -across) * (copy.difference(self._standard).touched > _FLANKED):
                steps = np.arange(-slack, _PITCH * abs(side)) * side / abs(side) + side
                new = max((self._seen(copy.pose @ similarity(1, x)) for x in steps), key=_likeness)
                known = self._places.find(new.centre, scale_of(new.pose))
                if (known is None or found[known] not in banked) and may_be_banked(new):
                    banked.add(kept := self._keep(new))
                    waiting += [kept] * may_be_banked(kept)

    def _grouped(self, proposals: Sequence[Proposal], sure: float) -> list[list[Proposal]]:
        """The best few poses of each place, but for one that is `sure` already."""
        body = self._standard.centre - self._pattern.middle
        places, groups = _Places(self._standard.reach), list[list[Proposal]]()
        for one in (one for one in proposals if one.merit > _WORTH):
            at = one.centre + one.factor * (body.conjugate() if one.mirrored else body)
            if self._is_lettering(at, abs(one.factor)):
                continue
            known = self._places.find(at, abs(one.factor))
            if known is not None and (
                self._found[known].likeness > sure or self._found[known].is_replica
            ):
                continue
            if (index := places.find(at, abs(one.factor))) is not None:
                group = groups[index]
                rival = len(group) < _POSES and one.merit > group[0].merit - _RIVAL
                group += [one] * bool(rival and not any(one.repeats(other) for other in group))
            else:
                places.add(at, abs(one.factor))
                groups.append([one])
        return groups

    def _is_lettering(self, at: complex, scale: float) -> bool:
        """Whether it would be a letter, or the loop of one, in the file's own text."""
        standard = self._standard
        return not standard.worded and scale * standard.size < self._sheet.letter_at(at)

    @property
    def _promising(self) -> float:
        """Thousands of letters are fairly like a mere loop, so its copies set the bar."""
        is_loop = self._standard.is_plain and self._standard.leads < 2
        return max(_PROMISING, self._best - _NEARLY) if is_loop else _PROMISING

    def _is(self, sighting: Sighting, alike: float) -> bool:
        """Whether it is so alike by ink of its own."""
        if sighting.likeness <= alike:
            return False
        found = sighting.difference(self._standard)
        return found.borrowed < BORROWED and found.lack < _LACKING

    def _keep(self, new: Sighting) -> Sighting:
        self._best = max(self._best, min(new.likeness, _COPY))
        index = self._places.find(new.centre, scale_of(new.pose))
        if index is None:
            self._places.add(new.centre, scale_of(new.pose))
            self._found.append(new)
            return new
        kept = self._found[index]
        if (new.is_replica, new.likeness) > (kept.is_replica, kept.likeness):
            vars(kept).update(vars(new), fitted=kept.fitted)
        return kept

    def _sighted(self, pose: Pose, rigid: bool = False) -> Sighting:
        return self._seen(pose @ _correction(self._pattern, _packed(self._cut(pose)[0]), rigid))

    def _seen(self, pose: Pose) -> Sighting:
        patch, off_page = self._cut(pose)
        packed = _packed(patch)
        likeness = _likeness_of(self._standard, packed)
        expected = abs(self._expected) if self._expected else None
        return Sighting(self._pattern, pose, likeness, packed, off_page, expected=expected)


@final
class _Places:
    """Numbered points, each with a scale, and a grid that finds one near another point."""

    def __init__(self, reach: float) -> None:
        self._reach, self._cell = reach, 4 * reach
        self._grid: dict[tuple[int, int], list[tuple[int, complex, float]]] = {}
        self._count = 0

    def add(self, at: complex, scale: float) -> None:
        reach = self._reach * scale
        rows, columns = (
            range(int((side - reach) // self._cell), int((side + reach) // self._cell) + 1)
            for side in (at.imag, at.real)
        )
        for cell in ((row, column) for row in rows for column in columns):
            self._grid.setdefault(cell, []).append((self._count, at, scale))
        self._count += 1

    def find(self, at: complex, scale: float) -> int | None:
        near = self._grid.get((int(at.imag // self._cell), int(at.real // self._cell)), ())
        for index, other, its in near:
            if abs(at - other) < self._reach * its and 0.7 < scale / its < 1.43:
                return index
        return None


def may_be_banked(sighting: Sighting) -> bool:
    """Whether it is a closed, wired copy, but for what may stand side by side with it."""
    standard, (likeness, uncovered, lack, unwired) = sighting.pattern.standard, _BANKED
    if standard.leads < 2 or not standard.rooms.any() or sighting.likeness < likeness:
        return False
    found = sighting.difference(standard)
    return found.uncovered > uncovered and found.lack < lack and found.unwired < unwired


def _packed(patch: Patch) -> bytes:
    return zlib.compress((cv2.convertScaleAbs(patch, alpha=255, beta=1.5) & 252).tobytes(), 1)


def _unpacked(packed: bytes, shape: tuple[int, ...]) -> Patch:
    levels = np.frombuffer(zlib.decompress(packed), np.uint8)
    return np.divide(levels.reshape(shape), 255, dtype=np.float32)


@lru_cache(_RECURRING)
def _correction(pattern: Pattern, packed: bytes, rigid: bool) -> Pose:
    patch = pattern.standard.unwalled(_unpacked(packed, pattern.shape))
    return pattern.aligners[rigid].correction(patch)


@lru_cache(_RECURRING)
def _likeness_of(standard: Standard, packed: bytes) -> float:
    return standard.likeness(standard.normalised(_unpacked(packed, standard.darkness.shape)))


@lru_cache(_RECURRING)
def _difference(standard: Standard, packed: bytes, pixel: float) -> Difference:
    return standard.difference(_unpacked(packed, standard.darkness.shape), None, pixel)


def _likeness(one: Sighting) -> float:
    return one.likeness


def _until(sightings: Iterable[Sighting], enough: Callable[[Sighting], bool]) -> Iterable[Sighting]:
    for one in sightings:
        yield one
        if enough(one):
            return


def factor_of(pose: Pose) -> complex:
    """The size and the turn of a pose, as `similarity` takes them."""
    across, down = pose[0, :2] + 1j * pose[1, :2]
    return complex(max((across - 1j * down) / 2, (across + 1j * down) / 2, key=abs))


def _is_near(factor: complex, others: np.ndarray) -> np.ndarray:
    """Whether a search at one would find the other, in one of its quarter turns."""
    ratios = np.log((others / factor) ** 4) / 4
    return np.asarray(np.abs(ratios) < 0.05)
