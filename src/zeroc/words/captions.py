"""The words that stand in and beside a sighting of a symbol."""

from collections.abc import Callable, Container
from difflib import SequenceMatcher
from functools import cached_property
from typing import final

import numpy as np

from zeroc.concepts.ink import Caption
from zeroc.ink.planes import Mask, Pose, depth, dilated, mapped, warped
from zeroc.ink.sighting import Sighting
from zeroc.pictures.lines import LEGIBLE, Line, folded
from zeroc.words.labels import Offer, unlikeness
from zeroc.words.lettering import Lettering, Unread
from zeroc.words.shown import SHOWN, likeness_of

_TALLER = 1.6
"""A copy's letters may be so many times as tall as the example's."""
_SAME_INK = 0.96
"""A tag whose ink has this likeness to the example's is its word, or part of a longer one."""
_OVERRULES = 0.95
"""A word whose every letter has this likeness to the example's is the same, however it is read."""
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
        self.spelled: list[Line] = []
        """The lines that were found to say what a caption does."""

    @cached_property
    def inside(self) -> list[Line]:
        """In reading order."""
        standard = self._pattern.standard
        spare = standard.hull & ~dilated(standard.darkness > 0.1, standard.slack + 1)
        if (
            not (standard.normalised(self._sighting.patch)[spare] > 0.5).any()
            and not self._pattern.is_word
        ):
            return []
        lines = [one.read() for one in self._find(lambda place: self._gap(place.middle) == 0)]
        lines = [
            one
            for one in lines
            if one.sure > LEGIBLE and (not one.scanned or any(map(str.isalnum, one.text)))
        ]
        if any(one.is_sure and len(one.text) > 1 for one in lines):  # The rest is hatching.
            lines = [
                one
                for one in lines
                if not one.scanned
                or ((one.is_sure or len(one.text) > 2) and set(one.text) - set("1Il|i "))
            ]
        way = max(lines, key=lambda one: one.length).direction if lines else 1
        height = max((one.height for one in lines), default=1)
        first = min(((one.middle / way).imag for one in lines), default=0)
        return sorted(
            lines,
            key=lambda one: (
                round(((one.middle / way).imag - first) / height),
                (one.middle / way).real,
            ),
        )

    def captions(self, texts: Container[str]) -> tuple[str, ...] | None:
        """What stands for some of the example's captions. None if one is there, but illegible."""
        read = [self._shown(one) for one in self._pattern.ink.captions if one.text in texts]
        return None if None in read else tuple(filter(None, read))

    def _shown(self, caption: Caption) -> str | None:
        """OCR misreads small and slanting words, so the example's own ink may overrule it."""
        text = self.read_as(caption)
        if text == caption.text or self._pattern.is_word or self._sighting.plotted:
            return text
        is_shown = likeness_of(caption, self._sighting) > (_OVERRULES if text else SHOWN)
        return caption.text if is_shown else text

    def lines(self) -> list[Line]:
        """All that stand in it, or as near to it as the example's words may."""
        gaps = [self._own_gap(one) + 1.5 * one.size[0] for one in self._pattern.ink.captions]
        reach = self._sighting.size * max(gaps) if gaps else 0.3 * self._sighting.pixels
        return [one.read() for one in self._find(lambda place: self._apart(place) <= reach)]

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
        placed = (
            (self._misplaced(label, one.place), one)
            for one in self._find(lambda place: self._misplaced(label, place) < _DEAREST)
        )
        nearest = sorted(placed, key=lambda one: one[0])[:_OFFERS]
        offers = []
        for cost, unread in nearest:
            if cost < _DEAREST and (line := unread.read()).text and line.sure > LEGIBLE:
                pieces = [line] + line.words() * (" " not in label.text and " " in line.text)
                best = min(pieces, key=lambda one: unlikeness(one.text, label.text))
                offers.append(Offer(cost + unlikeness(best.text, label.text) + 1 - line.sure, best))
        return tuple(one for one in offers if one.cost < _DEAREST)

    def read_as(self, caption: Caption) -> str | None:
        at, height = self._where(caption), caption.size[0] * self._sighting.size
        gap = self._own_gap(caption) * self._sighting.size
        if self._pattern.is_word:
            return self._read_tag(caption)
        reach = gap + 1.2 * height if gap else 0
        near = self._find(lambda place: self._apart(place) <= reach)
        near.sort(key=lambda one: abs(one.place.offset(at)))
        written = [one for one in near[_OFFERS:] if one.place.text]  # These cost nothing.
        lines = [one.read() for one in near[:_OFFERS] + written]
        for line in (line for line in lines if line.says(caption.text)):
            self.spelled.append(line)
            return caption.text
        lines.sort(key=lambda one: not (one.is_sure and 0.7 < one.height / height < 1.4))
        if not lines:
            return ""
        if lines[0].is_sure:
            return lines[0].text
        texts = folded(lines[0].text, True), folded(caption.text, True)
        fits = abs(lines[0].length / (caption.size[1] * self._sighting.size) - 1) < 0.2
        alike = SequenceMatcher(None, *texts).ratio() > 0.6
        return caption.text if fits and alike else None

    def _read_tag(self, caption: Caption) -> str | None:
        """The whole word at a tag's place. Where OCR is unsure, the ink decides."""
        place, parts = self._place(caption), len(caption.text.split())
        for line in (one.place for one in self._lettering.written(place.middle, 1 + 1j)):
            if abs(line.offset(place.middle)) < 0.3 * place.height:
                words = sorted(line.words(), key=lambda word: abs(word.offset(place.middle)))[
                    :parts
                ]
                return (
                    caption.text
                    if line.says(caption.text) and (parts > 1 or words[0].says(caption.text))
                    else words[0].text
                )
        read = self._lettering.read_at(place._replace(length=place.length + 1.5 * place.height))
        found, wanted = folded(read.text, True), folded(caption.text, True)
        before, held, after = found.partition(wanted)
        if read.says(caption.text) or (held and not any(map(_is_letter, before[-1:] + after[:1]))):
            return caption.text
        if self._sighting.likeness > _SAME_INK and not self._has_neighbour(place):
            return caption.text
        return read.text if read.is_sure else None

    def _has_neighbour(self, tag: Line) -> bool:
        """Whether the ink goes on, as a longer word's would."""
        ends = tag.middle + tag.direction * (tag.length / 2 + 0.35 * tag.height) * np.array([-1, 1])
        steps = np.linspace(-0.2, 0.2, 5)[:, None] + 1j * np.linspace(-0.75, 0.75, 16)
        for end in ends:
            at = mapped(
                np.linalg.inv(self._sighting.pose), end + steps * tag.direction * tag.height
            )
            seen = self._pattern.standard.normalised(self._sighting.patch)
            rows, columns = np.rint([at.imag, at.real]).astype(int)
            inked = (
                seen[rows.clip(0, len(seen) - 1), columns.clip(0, seen.shape[1] - 1)].max(axis=0)
                > 0.5
            )
            if inked[3:-3].mean() > 0.5 and not (inked[0] or inked[-1]):  # A wall is taller.
                return True
        return False

    def _misplaced(self, label: Caption, line: Line) -> float:
        """In heights of the label: how far from where it stood, or else from the symbol."""
        size, centre = self._sighting.size, self._sighting.centre
        height = label.size[0] * size
        step = complex(*label.at[::-1]) - complex(
            mapped(self._pattern.home, self._pattern.standard.centre)
        )
        turned = [self._where(label), centre + step * size]
        off = min(abs(line.offset(at)) for at in turned) / height
        further = max(0, self._apart(line) - self._own_gap(label) * size) / height
        if further > _FURTHER or self._gap(line.middle) == 0:
            return np.inf
        return float(
            0.5 * min(off, 2 + off / 10) + 0.5 * further + 2 * abs(np.log(line.height / height))
        )

    def _where(self, caption: Caption) -> complex:
        return complex(mapped(self._placing, complex(*caption.at[::-1])))

    @cached_property
    def _outline(self) -> np.ndarray:
        """The points of its hull's rim, on the page."""
        rows, columns = np.nonzero(depth(np.pad(self._pattern.standard.hull, 1))[1:-1, 1:-1] == 1)
        return mapped(self._sighting.pose, (columns + 1j * rows)[::2])

    def _gap(self, point: complex) -> float:
        """From the symbol's hull, in the page's pixels."""
        at, hull = (
            complex(mapped(np.linalg.inv(self._sighting.pose), point)),
            self._pattern.standard.hull,
        )
        row, column = round(at.imag), round(at.real)
        if 0 <= row < hull.shape[0] and 0 <= column < hull.shape[1] and hull[row, column]:
            return 0.0
        return float(np.abs(self._outline - point).min(initial=1e6)) + 0.01

    def _apart(self, line: Line) -> float:
        if self._gap(line.middle) == 0:
            return 0.0
        local = (self._outline - line.middle) / line.direction
        beyond = (
            (abs(local.real) - line.length / 2).clip(0),
            (abs(local.imag) - line.height / 2).clip(0),
        )
        return float(np.hypot(*beyond).min(initial=1e6)) + 0.01

    def _own_gap(self, caption: Caption) -> float:
        """That of a caption in the example, in its pixels."""
        return self._apart(self._place(caption)) / self._sighting.size

    def _place(self, caption: Caption) -> Line:
        size, way = self._sighting.size, np.exp(-1j * np.radians(caption.turn))
        way = complex(mapped(self._placing, way) - mapped(self._placing, 0))
        return Line(
            "", self._where(caption), caption.size[1] * size, caption.size[0] * size, way / abs(way)
        )

    def _find(self, wanted: Callable[[Line], bool]) -> list[Unread]:
        """Among the file's own text, and only if that has none, in the pixels."""
        written = self._lettering.written(self._sighting.centre, self._window[0])
        return [one for one in written if wanted(one.place)] or [
            one for one in self._seen if wanted(one.place)
        ]

    @cached_property
    def _seen(self) -> list[Unread]:
        return self._lettering.around(self._sighting.centre, *self._window, self._body)

    @cached_property
    def _window(self) -> tuple[complex, float, complex]:
        """How far its words may reach, how tall they may be, and how the page is tilted."""
        captions = [*self._pattern.ink.captions, *filter(None, [self._label])]
        size, extent = self._sighting.size, self._sighting.pixels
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
        return reach * (1 + 1j), tallest, tilt

    def _body(self, pose: Pose, shape: tuple[int, int]) -> Mask:
        body = dilated(self._pattern.body, 1).view(np.uint8) * np.uint8(255)
        return np.asarray(
            dilated(warped(body, np.linalg.inv(self._sighting.pose) @ pose, shape), 1) > 127
        )


def _is_letter(sign: str) -> bool:
    return sign.isascii() and sign.isalnum()
