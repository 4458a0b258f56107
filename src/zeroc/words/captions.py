"""The words that stand in and beside a sighting of a symbol."""

from difflib import SequenceMatcher
from functools import cached_property
from typing import final

import numpy as np

from zeroc.concepts.ink import Caption
from zeroc.ink.planes import Mask, Pose, depth, dilated, mapped, scale_of, warped
from zeroc.ink.sighting import Sighting
from zeroc.words.labels import Offer, unlikeness
from zeroc.words.lettering import Lettering, Unread
from zeroc.words.lines import Line, folded

_TALLER = 1.6
"""A copy's letters may be so many times as tall as the example's."""
_LEGIBLE = 0.5
"""A reading that is less sure is no word."""
_FURTHER = 2.5
"""A label may stand so many times its height further from its symbol than the example's does."""
_OFFERS, _DEAREST = 3, 3.2
"""The nearest lines that are read as a symbol's label, and the cost past which none is."""


@final
class Surroundings:
    def __init__(self, lettering: Lettering, sighting: Sighting) -> None:
        self._lettering, self._sighting, self._pattern = lettering, sighting, sighting.pattern
        self._placing = sighting.pose @ np.linalg.inv(self._pattern.home)
        self._label = self._pattern.figure.label

    @cached_property
    def inside(self) -> list[Line]:
        """In reading order."""
        lines = [one.read() for one in self._near if self._gap(one.place.middle) == 0]
        lines = [one for one in lines if one.sure > _LEGIBLE and any(map(str.isalnum, one.text))]
        way = max(lines, key=lambda one: one.length).direction if lines else 1
        height = max((one.height for one in lines), default=1)
        first = min(((one.middle / way).imag for one in lines), default=0)
        return sorted(
            lines,
            key=lambda one: (round(((one.middle / way).imag - first) / height), (one.middle / way).real),
        )

    def captions(self) -> tuple[str, ...] | None:
        """What stands for each of the example's captions. None if one is there, but illegible."""
        read = [self.read_as(caption) for caption in self._pattern.ink.captions]
        return None if None in read else tuple(filter(None, read))

    def lines(self) -> list[Line]:
        """All that stand in it, or as near to it as the example's words may."""
        gaps = [self._own_gap(one) + 1.5 * one.size[0] for one in self._pattern.ink.captions]
        reach = self._sighting.size * max(gaps, default=0.3 * self._extent / self._sighting.size)
        return [one.read() for one in self._near if self._apart(one.place) <= reach]

    def offers(self) -> tuple[Offer, ...]:
        """The lines that may be its label, each with a cost."""
        label = self._label
        assert label
        if self._own_gap(label) == 0:
            others = [caption.text for caption in self._pattern.ink.captions]
            lines = [one for one in self.inside if not any(map(one.says, others))]
            lines = lines or self.inside
            if not lines:
                return ()
            text, sure = " ".join(one.text for one in lines), min(one.sure for one in lines)
            return (Offer(0, lines[0]._replace(text=text, sure=sure)),)
        placed = ((self._misplaced(label, one.place), one) for one in self._near)
        nearest = sorted(placed, key=lambda one: one[0])[:_OFFERS]
        offers = []
        for cost, unread in nearest:
            if cost < _DEAREST and (line := unread.read()).text and line.sure > _LEGIBLE:
                pieces = [line] + line.words() * (" " not in label.text and " " in line.text)
                best = min(pieces, key=lambda one: unlikeness(one.text, label.text))
                offers.append(Offer(cost + unlikeness(best.text, label.text) + 1 - line.sure, best))
        return tuple(one for one in offers if one.cost < _DEAREST)

    def read_as(self, caption: Caption) -> str | None:
        at, height = self._where(caption), caption.size[0] * self._sighting.size
        gap = self._own_gap(caption) * self._sighting.size
        if self._pattern.is_word:
            near = [one for one in self._near if abs(one.place.offset(at)) < 0.3 * height]
        else:
            reach = gap + 1.2 * height if gap else 0
            near = [one for one in self._near if self._apart(one.place) <= reach]
        near.sort(key=lambda one: abs(one.place.offset(at)))
        lines = [one.read() for one in near[:_OFFERS]]
        if self._pattern.is_word and " " not in caption.text:
            lines = [min(one.words(), key=lambda word: abs(word.offset(at))) for one in lines]
        if any(line.says(caption.text) for line in lines):
            return caption.text
        if not lines:
            return caption.text if self._pattern.is_word else ""
        if lines[0].is_sure:
            return lines[0].text
        texts = folded(lines[0].text, True), folded(caption.text, True)
        fits = abs(lines[0].length / (caption.size[1] * self._sighting.size) - 1) < 0.2
        alike = self._pattern.is_word or SequenceMatcher(None, *texts).ratio() > 0.6
        return caption.text if fits and alike else None

    def _misplaced(self, label: Caption, line: Line) -> float:
        """In heights of the label: how far from where it stood, or else from the symbol."""
        size, centre = self._sighting.size, self._sighting.centre
        height = label.size[0] * size
        step = complex(*label.at[::-1]) - complex(mapped(self._pattern.home, self._pattern.standard.centre))
        turned = [self._where(label), centre + step * size]
        off = min(abs(line.offset(at)) for at in turned) / height
        further = max(0, self._apart(line) - self._own_gap(label) * size) / height
        if further > _FURTHER or self._gap(line.middle) == 0:
            return np.inf
        return float(0.5 * min(off, 2 + off / 10) + 0.5 * further + 2 * abs(np.log(line.height / height)))

    def _where(self, caption: Caption) -> complex:
        return complex(mapped(self._placing, complex(*caption.at[::-1])))

    @cached_property
    def _extent(self) -> float:
        return self._pattern.standard.size * scale_of(self._sighting.pose)

    @cached_property
    def _outline(self) -> np.ndarray:
        """The points of its hull's rim, on the page."""
        rows, columns = np.nonzero(depth(np.pad(self._pattern.standard.hull, 1))[1:-1, 1:-1] == 1)
        return mapped(self._sighting.pose, (columns + 1j * rows)[::2])

    def _gap(self, point: complex) -> float:
        """From the symbol's hull, in the page's pixels."""
        at, hull = complex(mapped(np.linalg.inv(self._sighting.pose), point)), self._pattern.standard.hull
        row, column = round(at.imag), round(at.real)
        if 0 <= row < hull.shape[0] and 0 <= column < hull.shape[1] and hull[row, column]:
            return 0.0
        return float(np.abs(self._outline - point).min(initial=1e6)) + 0.01

    def _apart(self, line: Line) -> float:
        if self._gap(line.middle) == 0:
            return 0.0
        local = (self._outline - line.middle) / line.direction
        beyond = (abs(local.real) - line.length / 2).clip(0), (abs(local.imag) - line.height / 2).clip(0)
        return float(np.hypot(*beyond).min(initial=1e6)) + 0.01

    def _own_gap(self, caption: Caption) -> float:
        """That of a caption in the example, in its pixels."""
        size, way = self._sighting.size, np.exp(-1j * np.radians(caption.turn))
        way = complex(mapped(self._placing, way) - mapped(self._placing, 0))
        place = Line("", self._where(caption), caption.size[1] * size, caption.size[0] * size, way / abs(way))
        return self._apart(place) / size

    @cached_property
    def _near(self) -> list[Unread]:
        captions = [*self._pattern.ink.captions, *filter(None, [self._label])]
        size, extent = self._sighting.size, self._extent
        tallest = _TALLER * size * max((one.size[0] for one in captions), default=0) or 0.6 * extent
        reach = 0.6 * extent + (0.6 * extent if self._pattern.figure.words and not captions else 0)
        for one in captions:
            gap, (height, length) = self._own_gap(one), one.size
            beyond = gap + _FURTHER * height + max(2 * length, 6 * height) if gap else 2 * height
            reach = max(reach, 0.6 * extent + beyond * size)
        across = complex(*self._sighting.pose[:2, 0])
        tilt = complex(np.exp(0.25j * np.angle(across**4)))
        # Labels are mostly upright, even on a symbol that is turned. A skewed page tilts them all.
        tilt = tilt if self._pattern.is_word or abs(np.angle(tilt)) < 0.06 else 1
        return self._lettering.around(self._sighting.centre, reach * (1 + 1j), tallest, tilt, self._body)

    def _body(self, pose: Pose, shape: tuple[int, int]) -> Mask:
        body = dilated(self._pattern.body, 1).view(np.uint8) * np.uint8(255)
        return np.asarray(dilated(warped(body, np.linalg.inv(self._sighting.pose) @ pose, shape), 1) > 127)
