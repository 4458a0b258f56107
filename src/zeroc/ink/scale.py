"""The energy of one sighting, on the scale that a document's close copies set.

Missing and extra ink are flaws of a place itself. A low likeness may also come of noise or clutter,
so in a picture of pixels the layout's learned fit has a say in that.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import final

import numpy as np

from zeroc.ink.comparison import BORROWED, LENT, Difference, Standard
from zeroc.ink.habit import Habit
from zeroc.ink.planes import scale_of
from zeroc.ink.sighting import Sighting

_ENERGIES = [0, 0.5, 1, 1.6, 3], [-4.6, -3, 0, 1.3, 3.8]
"""The energy at some amounts of flaw. The worst keeps a score of 0.02, for other pages to raise."""
_LACK, _EXCESS = 0.2, 0.45
"""What a place may lack and have besides if no other does so, as lengths over the symbol's size."""
_UNLIKE = 0.05, 3.0, 0.2
"""How far from 1 the likeness of a copy may be: a least amount, plus a multiple of what the closest
copies are off, up to a most."""
_SCANNED = 0.015
"""What the closest copies in a scan are usually off."""
_RICH = 0.06
"""Less resembles a symbol that is not plain, so it may be off by this much more."""
_TINY = (14, 24), (0.07, 0)
"""So may a wired symbol of these few pixels in a scan, since each of them is much of its edge."""
_USUAL, _FAR, _ODD = 0.05, 0.15, 0.6
"""A size this near to that of a close copy is usual. A plain symbol of any other size, and any
symbol of a size so far from theirs, may be off by only this share."""
_NOTHING, _WHOLE = 0.035, 1.5
"""A wired place in vectors that lacks and adds less ink than this may be off so many times as far:
something touched the example, or the symbol was redrawn."""
_COVERED = 0.02
"""What is taken from the likeness of a place when its covered edges are not counted."""
UNWIRED = 0.62
"""A plain symbol may lack one of two leads, but no more."""
_LOOSE = 0.7, 1.1
"""A chained symbol that lacks so much of its leads has this flaw."""
_WIRING = 0.7
"""The flaw of any other symbol that lacks all its leads."""
_SHARED = 0.5
"""A place that has more of its ink on long straight strokes may be an accident of them."""
_SPOILED = 0.3
"""Ink that lay on an example by chance makes its copies lack no more than this."""
_LETTER, _EMPTY = 1.3, 0.85
"""The flaws of being a letter, and of having no word where the example has one inside."""
_RUNS_ON = 1.2
"""That of a place whose strokes go on where the example's end."""
_LEANING = 0.85
"""That of a plain symbol which leans on a stroke where its example did not, like a pin's bubble."""
STRETCHED = 0.12
"""The logarithm of a proportion that is another."""
_BLUR = 2.5
"""The pixels by which a fit may miss a symbol's width."""
_FITS = -5.0, 3.0
"""The range of a fit's energy that counts. The second is also that of no fit."""
_DOUBTFUL = -2.0, 2.0
"""Between these energies of the ink alone, the fit is asked."""
_SAY = 0.5
"""The fit's share of the energy."""
_PRICES = ((0.4, 1.4), (0, 1.5)), ((0.5, 3.5), (0, 1.5)), ((0.4, 0.8), (0, 1.6))
"""In print, what a tolerant fit pays between these amounts of missing ink, of extra ink, and of
edges that run otherwise."""
_DETAILED = (80, 200), (0, 4)
"""A symbol of so many pixels shows its every detail, so all unlike edges cost this much more."""
_PRINTED = (0.5, 1), (1, 0)
"""The share of those prices that is paid, by looseness. Curves make any print a little loose."""
_HAND = (0.5, 1), (0, 0.35)
"""What a fit is forgiven, by looseness. Real hands stray further than those that it was taught."""
_FLAWLESS, _LETTER_SIZE = -0.3, 26
"""The highest energy of a place that differs by its proportions or its pen alone, unless it has so
few pixels that some letter would be as like it."""


@final
@dataclass(frozen=True)
class Scale:
    unlike: float
    sizes: np.ndarray
    """How the close copies are resized."""
    is_plain: bool
    trust: float
    """The share of the closest copies that the layout's fit finds."""
    habit: Habit | None

    @classmethod
    def of(
        cls, sightings: Sequence[Sighting], are_close: Iterable[bool], standard: Standard
    ) -> "Scale":
        close, is_home = list(compress(sightings, are_close)), bool(sightings[0].expected)
        offs = sorted(1 - one.difference(standard).likeness for one in close)[:5]
        off = np.median(offs or [_SCANNED if is_home else 1])
        least, times, most = _UNLIKE
        unlike = min(least + times * off + _RICH * (not standard.is_plain), most)
        judged = [one for one in close if one.is_judged]
        trust = np.mean([(one.fitted or 0) < 0 for one in judged] or [is_home and not close])
        sizes = np.array([one.resized for one in close] + [0.0] * is_home)
        return cls(
            float(unlike), sizes, standard.is_plain, float(trust), Habit.of(sightings, standard)
        )

    def strictly(self, sighting: Sighting, found: Difference) -> float:
        own, doubt = self._flaws(sighting, found)
        energy = _energy(own, doubt)
        is_loose_letter = sighting.is_letter and not sighting.pattern.standard.leads
        if sighting.plotted or not sighting.is_judged or is_loose_letter:
            return energy
        fit = np.clip(_FITS[1] if sighting.fitted is None else sighting.fitted, *_FITS)
        say = _SAY * (1 if fit < 0 else self.trust**2)
        return float(max((1 - say) * energy + say * fit, _energy(own)))

    def by_border(self, sighting: Sighting, found: Difference) -> float:
        """With no close copy on a sheet of the example's set, tolerance is for its size alone."""
        is_tolerant = sighting.is_judged and is_in_place(sighting, found)
        return (self.tolerantly if is_tolerant else self.strictly)(sighting, found)

    def is_in_doubt(self, sighting: Sighting, found: Difference) -> bool:
        own, doubt = self._flaws(sighting, found)
        return (
            own < 1
            and _DOUBTFUL[0] < _energy(own, doubt) < _DOUBTFUL[1]
            and found.borrowed < BORROWED
        )

    def is_resized(self, sighting: Sighting) -> bool:
        return self._gap(sighting) > _USUAL

    def _gap(self, sighting: Sighting) -> float:
        """Between its size and the nearest of a close copy."""
        return float(abs(self.sizes - sighting.resized).min(initial=np.inf))

    def tolerantly(self, sighting: Sighting, found: Difference) -> float:
        own, doubt = self._flaws(sighting, found)
        energy, is_copy = _energy(own, doubt), np.hypot(own, doubt) < 0.6
        is_copy &= not self.is_plain or found.likeness > 0.96
        if is_copy:
            return energy if sighting.fitted is None else min(sighting.fitted, energy)
        if sighting.fitted is None:
            energy = max(energy, 0.2)
        else:
            faults = found.lack, found.excess, 1 - found.uncovered
            prices = (np.interp(one, *its) for one, its in zip(faults, _PRICES, strict=True))
            price = sum(prices) + np.interp(sighting.pixels, *_DETAILED) * (1 - found.uncovered)
            energy = sighting.fitted + float(price * np.interp(sighting.looseness, *_PRINTED))
            energy -= float(np.interp(sighting.looseness, *_HAND))
        return min(energy, _FLAWLESS) if _is_flawless(sighting, found) else energy

    def _flaws(self, sighting: Sighting, found: Difference) -> tuple[float, float]:
        """The place's own, and those that may be noise. Each is 1 where it alone would decide."""
        framed, is_other = sighting.pattern.framed, not sighting.is_replica
        own = (
            found.lack / _LACK,
            found.excess / _EXCESS,
            _LOOSE[1] * (is_chained(sighting) and found.unwired > _LOOSE[0] and is_other),
            abs(stretch_of(sighting)) / (2 * STRETCHED),
        )
        pixels = sighting.pixels
        usual = _USUAL if sighting.plotted else max(_USUAL, 1 / pixels)
        gap = self._gap(sighting)
        is_usual, is_odd = gap < usual, gap > (usual if self.is_plain else _FAR)
        unlike = self.unlike * (_ODD if is_odd and len(self.sizes) else 1)
        if is_usual and not sighting.plotted and 0 < found.unwired < UNWIRED / 3:
            unlike += float(np.interp(pixels, *_TINY))
        if is_usual and sighting.plotted and max(found.lack, found.marked) < _NOTHING:
            unlike *= _WHOLE if found.unwired < UNWIRED / 4 and not found.leans else 1
        is_lone = sighting.plotted and is_usual and not (found.is_covered or sighting.is_letter)
        wiring = 1 / UNWIRED if self.is_plain and not framed else _WIRING
        doubts = (
            (1 - _likeness(found)) / unlike * is_other,
            self.habit.flaw(sighting, found) if self.habit and is_other else 0,
            found.unwired * wiring * (0.5 if is_lone else 1),
            _EMPTY * bool(framed and sighting.pattern.ink.captions and sighting.words == ()),
            1.5 if found.borrowed > BORROWED else found.borrowed * (found.borrowed > _SHARED),
            _LETTER * (sighting.is_letter and is_other),
            _RUNS_ON * found.runs_on,
            _LEANING * (self.is_plain and is_leaning(sighting, found)),
        )
        return float(np.linalg.norm(own, 3)), float(np.linalg.norm(doubts, 3))


def is_chained(sighting: Sighting) -> bool:
    """Whether it is on its example's sheets and has several leads, which its copies then have."""
    return bool(sighting.expected) and sighting.pattern.standard.leads > 1


def is_in_place(sighting: Sighting, found: Difference) -> bool:
    """Whether it has the size that the border leads one to expect, its wires, and its own ink."""
    is_wired = found.unwired < UNWIRED / 2 and not sighting.is_letter
    is_whole = found.borrowed < _SHARED and found.lack < _SPOILED
    return abs(sighting.resized) < _USUAL and is_wired and is_whole


def is_leaning(sighting: Sighting, found: Difference) -> bool:
    """Whether it leans on a stroke where its example did not. Words in it show that it is whole."""
    pattern = sighting.pattern
    return found.leans and pattern.standard.stands_free and not (pattern.framed and sighting.words)


def _is_flawless(sighting: Sighting, found: Difference) -> bool:
    """Whether it has the example's own ink and leads, and next to nothing else."""
    flaws = found.lack / 0.1, found.excess / 0.15, found.unwired / 0.2, found.borrowed / LENT
    is_large = sighting.pixels > _LETTER_SIZE
    return _likeness(found) > 0.92 and max(flaws) < 1 and is_large and not sighting.is_letter


def _likeness(found: Difference) -> float:
    """With or without the edges that other ink covers."""
    return max(found.likeness, found.uncovered - _COVERED)


def _energy(*flaws: float) -> float:
    """Mostly by the worst flaw."""
    return float(np.interp(np.linalg.norm(flaws, 3), *_ENERGIES))


def stretch_of(sighting: Sighting) -> float:
    """The logarithm of its width over its height, over the example's, as far as that is sure."""
    across, down = sighting.pose[0, :2] + 1j * sighting.pose[1, :2]
    plain, mirrored = abs(across - 1j * down), abs(across + 1j * down)
    standard = sighting.pattern.standard
    doubt = _BLUR / (min(standard.sides) * scale_of(sighting.pose))
    amount = np.log((plain + mirrored) / abs(plain - mirrored))
    return float(np.sign(abs(across) - abs(down)) * max(0, amount - doubt))
