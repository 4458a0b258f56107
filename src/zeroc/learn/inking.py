"""Keeping an example's ink and words with its layout."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from functools import cached_property
from itertools import permutations
from typing import final

import cv2
import numpy as np

from zeroc.concepts.figure import Figure, Stroke
from zeroc.concepts.ink import DETAIL, FAINT, FOREIGN, LEAD, OWN, WORD, Border, Caption, Ink
from zeroc.errors import ZeroCError
from zeroc.ink.capture import Capture
from zeroc.ink.pattern import Pattern, pattern_of
from zeroc.ink.planes import (
    INKED,
    Mask,
    Pose,
    components,
    depth,
    dilated,
    hull,
    mapped,
    reached,
    ruled,
    warped,
)
from zeroc.ink.sighting import Sighting, Survey
from zeroc.ink.weighing import is_close
from zeroc.learn.incidental import may_be_spoiled, without_incidental
from zeroc.learn.voting import vote
from zeroc.match.copies import color_at
from zeroc.match.scene import Scene
from zeroc.packs.pack import Trace
from zeroc.pictures.region import Box
from zeroc.words.lines import LEGIBLE, Line, folded

_LARGE = 0.45
"""A piece of ink that spans this share of the box, and has no text in it, is no letter."""
_TEXT = 0.35
"""The share of a line's ink that the reader must take for text, if it could be mere strokes."""
_BARS_AND_RINGS = set("1Il|iOo0-_=.,'()[]+xXDV<>/\\ wWvMNmu")
"""What OCR makes of the strokes of a symbol."""
_FRAME = "[]{}| "
"""What it makes of the sides of a frame."""
_LONGER = 1.3
"""A piece that is so many times as long as the letters of its line may be a stroke."""
_FILLED = 0.05
"""Lettering that covers less of a symbol changes little in a comparison."""
_WORDS_ALONE = 0.25
"""If less than this share of the ink is no word, the words are the symbol."""
_INCIDENTAL = 0.3
"""A word beside a symbol that is lower than this share of it is a pin's number or the like."""
_MARK = 0.13
"""A word within it that is lower than this share is a mark, and is compared as ink."""
_HELD = 0.8
"""A word that has less of its ink in the box is a neighbour's, or a label."""
_SHEET = 10
"""A sheet's border is at least so many times as long as a symbol."""
_LETTERS, _NEAREST = (36, 18, 72), 30
"""The heights of the tallest letter at which a label is sought, and the lines that are read."""


@final
class Inker:
    """`warnings` says afterwards what was in doubt."""

    def __init__(self, scene: Scene, box: Box | None, trace: Trace, name: str) -> None:
        self._scene, self._trace, self._name = scene, trace, name
        corner, (height, width) = trace.corner + 0.5 + 0.5j, trace.figure.size
        frame = corner.imag - 2, corner.real - 2, corner.imag + height + 2, corner.real + width + 2
        top, left, bottom, right = box or map(round, frame)
        vectors = scene.picture.vectors if scene.picture.is_plotted else None
        self._capture = capture = Capture(scene.sheet, (top, left, bottom, right), vectors)
        rows, columns = np.indices(capture.ink.shape)
        self._points = mapped(capture.pose, columns + 1j * rows)
        self._text = scene.tracing.text_at(self._points, (top, left, bottom, right)) > 0.55
        self._middle, self._half = (
            complex(left + right - 1, top + bottom - 1) / 2,
            complex(right - left, bottom - top) / 2,
        )
        self._erased = np.zeros_like(capture.darkness)
        """The ink that lay on the example by chance. It is kept as words are: any may stand there."""
        self._surveyed: dict[Figure, list[Sighting]] = {}
        self.warnings: list[str] = []

    def inked(self, figure: Figure, label: str | None, words: bool | None) -> Figure:
        """`words` says whether the words in the box are the symbol's. By default its copies say."""
        tallest = 1.5 * min(self._half.real, self._half.imag)
        lines = [
            one
            for one in self._lines(0, tallest, False)
            if len(one.text) > 1 and self._is_word(one)
        ]
        if not self._are_all(lines, self._roles(lines)):
            lines = self._tag() or [one for one in self._lines(0, tallest) if self._is_word(one)]
        if [len(one.text) for one in lines] == [1] and self._are_all(lines, self._roles(lines)):
            lines = []  # A ring is no 0.
        lines += self._unread(lines)
        own_label = self._label(label, lines) if label else None
        if own_label:
            lines = [one for one in lines if abs(own_label.offset(one.middle)) > 0]
        figure = replace(figure, label=own_label and self._caption(own_label))
        inked = self._with_ink(figure, lines, own_label, words)
        if inked.ink and not self._is_sketch and not pattern_of(inked).is_word:
            inked = self._cleaned(inked, lambda: self._with_ink(figure, lines, own_label, words))
        if (
            not inked.ink
            or not inked.ink.captions
            or words is not None
            or pattern_of(inked).is_word
        ):
            return inked
        unsure, sightings = [one.text for one in lines if not one.is_sure], self._sightings(inked)
        kept, drawn = vote(pattern_of(inked), sightings, self._scene, unsure, self._is_sketch)
        if drawn:
            lines = [one for one in lines if one.text not in drawn]
            inked = self._with_ink(figure, lines, own_label, words)
        return replace(inked, words=tuple(kept))

    def _cleaned(self, figure: Figure, again: Callable[[], Figure]) -> Figure:
        """Without the ink that lies there by chance, if more places are then close copies."""
        assert figure.ink
        capture, roles = self._capture, np.pad(figure.ink.roles, self._capture.margin)
        if self._scene.picture.is_plotted and not may_be_spoiled(capture, roles, self._text):
            return figure
        before, sightings = capture.darkness, self._sightings(figure)
        clean = without_incidental(capture, roles, self._text, self._scene.sheet, sightings)
        if clean is None:
            return figure
        capture.show(clean)
        self._erased = before * (before > dilated(clean, 1) + INKED)
        cleaned = again()
        if cleaned.ink and _copies(self._sightings(cleaned)) > _copies(sightings):
            return cleaned
        capture.show(before)
        self._erased[:] = 0
        return figure

    def _sightings(self, figure: Figure) -> list[Sighting]:
        if figure not in self._surveyed:
            survey = Survey(self._scene.sheet, pattern_of(figure))
            self._surveyed[figure] = survey.search(self._scene.picture.is_plotted).sightings
        return self._surveyed[figure]

    def _with_ink(
        self, figure: Figure, lines: Sequence[Line], label: Line | None, words: bool | None
    ) -> Figure:
        capture, corner = self._capture, self._trace.corner
        spelled, labelled = self._ink_of(lines), self._ink_of([label] if label else [])
        roles = capture.roles(spelled | labelled | self._cut, self._text)
        own, bare = (roles == OWN) & capture.ink, self._are_all(lines, roles)
        if bare:
            roles = np.where(spelled, OWN, FOREIGN).astype(np.uint8)
        elif not own.any():
            return figure
        else:
            body, size = capture.body(own), max(np.ptp(np.nonzero(own), axis=1)) / capture.zoom
            small = [one for one in lines if not (words or one.height > _INCIDENTAL * size)]
            aside = [
                one
                for one in small
                if (self._ink_of([one]) & body).sum() < 0.8 * self._ink_of([one]).sum()
            ]
            marks = [one for one in small if one not in aside and one.height < _MARK * size]
            lines = [one for one in lines if one not in aside + marks]
            roles[self._ink_of(aside)] = FOREIGN
            roles[self._ink_of(lines)], roles[self._ink_of(marks)] = WORD, OWN
        darkness = np.maximum(capture.darkness, self._erased) * ~labelled
        roles[(self._erased > 0) & (not bare)] = WORD
        top, left, bottom, right = (
            np.subtract(capture.box, [corner.imag, corner.real] * 2).round(1).tolist()
        )
        captions = tuple(map(self._caption, lines))

        def ink() -> Ink:
            png = Ink.packed(darkness[capture.window], roles[capture.window])
            return Ink(png, (top, left, bottom, right), captions=captions)

        figure = replace(figure, ink=ink())
        figure = replace(figure, strokes=self._traced(figure, roles))
        pattern = Pattern(replace(figure, ink=ink()))
        margin = (pattern.shape[0] - pattern.ink.pixels.shape[0]) // 2
        kept = roles[capture.window]
        kept[(kept == OWN) & ~pattern.traced(wider=1.5)[margin:-margin, margin:-margin]] = DETAIL
        pattern = Pattern(replace(figure, ink=ink()))
        pose = np.array([[1, 0, corner.real], [0, 1, corner.imag], [0, 0, 1]]) @ pattern.home
        red, green, blue = (
            color_at(self._scene.picture, Sighting(pattern, pose, 1, b"", None))
            .round()
            .astype(int)
            .tolist()
        )
        required = tuple(one.text for one in captions) if bare or words else ()
        file = self._scene.picture.file
        whole = replace(ink(), color=(red, green, blue), border=self._border(), file=file)
        return replace(figure, ink=whole, words=required)

    @cached_property
    def _is_sketch(self) -> bool:
        top, left, bottom, right = map(round, self._capture.box)
        scene, box = self._scene, (top, left, bottom, right)
        return not scene.picture.is_plotted and scene.tracing.looseness(box) > 0.5

    def _border(self) -> Border | None:
        """A sketch has no exact copies, and the outer loop of a small figure is no border."""
        border, side = self._scene.sheet.border, 2 * max(self._half.real, self._half.imag)
        return border if border and border.size[1] > _SHEET * side and not self._is_sketch else None

    def _roles(self, words: Sequence[Line]) -> np.ndarray:
        return self._capture.roles(self._ink_of(words) | self._cut, self._text)

    @cached_property
    def _cut(self) -> Mask:
        """The ink of the words that only reach into the box."""

        capture, tallest = self._capture, min(_LETTERS[0], 2 * abs(self._half))
        cut = np.zeros_like(capture.ink)
        for line in self._lines(0.1, tallest):
            ink = self._ink_of([line]) & capture.ink
            if len(line.text) > 1 and ink.any() and self._is_word(line):
                cut |= ink & (capture.inside[ink].mean() < _HELD)
        return cut

    def _tag(self) -> list[Line]:
        """All the ink as one word, if it looks like text and is read as one."""
        capture = self._capture
        own = (self._roles([]) == OWN) & capture.ink
        count, labels = components(own)
        lettered = np.bincount(labels[own & self._text], minlength=count)
        letters = own & (lettered > _TEXT * np.bincount(labels[own], minlength=count))[labels]
        if letters.sum() <= (1 - _WORDS_ALONE) * own.sum():
            return []
        line = self._scene.lettering.read_at(self._band(letters, upright=True))
        return [line] if len(line.text) > 1 and line.sure > 0.95 and self._is_word(line) else []

    def _unread(self, lines: Sequence[Line]) -> list[Line]:
        """The lettering within the symbol that is in none of the `lines`, as far as it is legible.

        It may touch its frame, or be blurred. It is marked as unsure, and the copies decide on it.
        """
        capture = self._capture
        own = np.isin(self._roles(lines), (OWN, FAINT)) & capture.ink
        frame = hull(own & ~self._text)
        letters = own & self._text & (depth(frame) > 2 * capture.zoom)
        if letters.sum() < _FILLED * frame.sum() or not letters.any():
            return []
        line = self._scene.lettering.read_at(self._band(letters))
        text = line.text.strip(_FRAME)
        is_word = sum(one.isascii() and one.isalnum() for one in text) > 1 and line.sure > LEGIBLE
        return [line._replace(text=text, sure=LEGIBLE)] if is_word else []

    def _band(self, letters: Mask, upright: bool | None = None) -> Line:
        """The line that some letters fill. Unless told, it runs along their longer side."""
        points = self._points[letters]
        low, high = (complex(f(points.real), f(points.imag)) for f in (np.min, np.max))
        width, height = (high - low).real + 1, (high - low).imag + 1
        if upright or width >= height:
            return Line("", (low + high) / 2, width, height)
        return Line("", (low + high) / 2, height, width, -1j)

    def _are_all(self, lines: Sequence[Line], roles: np.ndarray) -> bool:
        """Whether the box holds little but these words."""
        ink = self._capture.ink & self._capture.inside
        own = ink & (roles == OWN)
        return bool(lines) and bool(
            own.sum() < _WORDS_ALONE * (own | self._ink_of(lines) & ink).sum()
        )

    def _traced(self, figure: Figure, roles: np.ndarray) -> dict[str, Stroke]:
        """The parts that lie on the symbol's ink, and not on a word, a wall or hatching."""
        if self._is_sketch:  # Its strokes vary in darkness, and its wires are not straight.
            return dict(figure.strokes)
        drawn, own = (
            dilated(np.isin(roles, some) & self._capture.ink, 1.5 * self._capture.zoom + 1)
            for some in ((OWN, LEAD, FAINT), (OWN,))
        )
        back, kept = np.linalg.inv(self._capture.pose), {}
        for name, stroke in figure.strokes.items():
            path = np.array(stroke.path) @ np.array([1j, 1]) + self._trace.corner
            steps = np.linspace(0, len(path) - 1, 40)
            at = mapped(back, np.interp(steps, np.arange(len(path)), path))
            pixels = np.clip(np.rint([at.imag, at.real]), 0, np.c_[own.shape].T - 1).astype(int)
            if drawn[*pixels].mean() > 0.3:  # What is surely the symbol's is no mere wire.
                weight = max(stroke.weight, 0.5 * (own[*pixels].mean() > 0.7))
                kept[name] = replace(stroke, weight=float(weight))
        return kept or dict(figure.strokes)

    def _lines(self, further: float, tallest: float, drawn: bool = True) -> Iterator[Line]:
        """Those in the box or a little `further`, the nearest first, beside what is `drawn`."""
        reach = self._half + (further + 2 * tallest) * (1 + 1j)
        unread = self._scene.lettering.around(
            self._middle, reach, tallest, 1, self._drawn if drawn else None
        )

        def gap(line: Line) -> float:
            steps = line.corners - self._middle
            beyond = np.hypot(
                (abs(steps.real) - self._half.real).clip(0),
                (abs(steps.imag) - self._half.imag).clip(0),
            )
            return float(beyond.min() if further else beyond.max() - 0.15 * line.height)

        near = sorted(
            (one for one in unread if gap(one.place) <= further), key=lambda one: gap(one.place)
        )
        return (one.read() for one in near[:_NEAREST])

    def _drawn(self, pose: Pose, shape: tuple[int, int]) -> Mask:
        capture = self._capture
        count, labels = components(capture.ink)
        rows, columns = np.nonzero(capture.ink & capture.inside)
        spans, owner = np.zeros(count), labels[rows, columns]
        for along, side in ((rows, self._half.imag), (columns, self._half.real)):
            low, high = np.full(count, np.inf), np.zeros(count)
            np.minimum.at(low, owner, along)
            np.maximum.at(high, owner, along)
            spans = np.maximum(
                spans, (high - low) / (2 * capture.zoom * max(side, abs(self._half) / 2))
            )
        lettered = np.bincount(owner, self._text[rows, columns], count) > 0.5 * np.bincount(
            owner, minlength=count
        )
        drawn = ((spans > _LARGE) & ~lettered)[labels] & capture.ink & capture.inside & ~self._text
        known = dilated(drawn, 1).view(np.uint8) * np.uint8(255)
        return np.asarray(warped(known, np.linalg.inv(capture.pose) @ pose, shape) > 100)

    def _is_word(self, line: Line) -> bool:
        ink = self._ink_of([line]) & self._capture.ink
        if not line.scanned or not ink.any():
            return bool(ink.any())
        rules = self._points[
            ruled(self._capture.ink, round(0.7 * line.length * self._capture.zoom))
        ]
        local = (rules - line.middle) / line.direction
        sides = local.imag[
            (abs(local.real) < 0.2 * line.length) & (abs(local.imag) < line.height / 2)
        ]
        if line.length > 1.3 * line.height and sides.size and np.ptp(sides) > 0.75 * line.height:
            return False  # It was read together with a frame.
        if line.text != line.text.strip(_FRAME) and self._text[ink].mean() < 1 - _TEXT:
            return False
        legible = line.is_sure and any(one.isascii() and one.isalnum() for one in line.text)
        plain = (
            len(set(line.text.lower())) < 2
            or set(filter(str.isascii, line.text)) <= _BARS_AND_RINGS
        )
        return legible and (self._text[ink].mean() > _TEXT * (1 + plain) or not plain)

    def _ink_of(self, lines: Sequence[Line]) -> Mask:
        """The pieces of ink that lie within some lines, without the strokes that cross them."""
        capture, found = self._capture, np.zeros(self._points.shape, bool)
        for line in lines:
            local = (self._points - line.middle) / line.direction
            area = (abs(local.real) < line.length / 2 + 1.5) & (
                abs(local.imag) < line.height / 2 + 1.5
            )
            attached = reached(capture.ink, ~area) & area
            if attached.sum() > 0.4 * (capture.ink & area).sum():  # Its letters touch a stroke.
                attached = ruled(capture.ink, round((line.length + 6) * capture.zoom))
            elif (attached & self._text).any():
                frame = ruled(capture.ink, round((line.height + 6) * capture.zoom))
                attached &= frame | ~dilated(self._text & ~frame, 1)
            found |= area & ~dilated(attached | self._strokes(area & ~attached, line), 1)
        return found

    def _strokes(self, area: Mask, line: Line) -> Mask:
        """The pieces of the symbol that were read together with some letters beside them."""
        ink = area & self._capture.ink
        count, labels, stats, _ = cv2.connectedComponentsWithStats(ink.view(np.uint8))
        shares = np.bincount(labels[ink & self._text], minlength=count) / stats[:, 4]
        sides, is_letter = stats[:, 2:4].max(axis=1), shares > 0.5
        if not line.scanned or is_letter.sum() < 2:
            return np.zeros(ink.shape, bool)
        is_stroke = (shares < _TEXT) & (sides > _LONGER * np.median(sides[is_letter]))
        return np.asarray(ink & is_stroke[labels])

    def _label(self, label: str, inside: Sequence[Line]) -> Line | None:
        read = list(inside)
        attempts = [(0.0, 0, True)] + [(0.0, tallest, False) for tallest in _LETTERS[:2]]
        attempts += [(max(4 * abs(self._half), 5 * tallest), tallest, True) for tallest in _LETTERS]
        for further, tallest, drawn in attempts:
            new = []
            for line in self._lines(further, tallest, drawn) if tallest else inside:
                if line.says(label):
                    return next((one for one in line.words() if one.says(label)), line)._replace(
                        text=label
                    )
                new.append(line)
            if stacked := _stacked(label, [one for one in new if one.is_sure]):
                return stacked
            read += new

        def likeness(line: Line) -> float:
            return SequenceMatcher(None, folded(line.text, True), folded(label, True)).ratio()

        scanned = [one for one in read if one.scanned and (likeness(one) > 0.5 or not one.is_sure)]
        plausible = [one for one in scanned if 0.3 < one.length / one.height / len(label) < 1.3]
        if best := max(plausible, key=likeness, default=None):
            self.warnings.append(
                f"{self._name}: the label reads {best.text!r} there, so others may be misread too"
            )
            return best._replace(text=label)
        near = ", ".join(list(dict.fromkeys(repr(one.text) for one in read if one.is_sure))[:5])
        if not any(one.scanned for one in read) and near:
            raise ZeroCError(f"{self._name}: no label {label!r} stands near it, but {near}")
        self.warnings.append(
            f"{self._name}: the label {label!r} cannot be read there, so none is sought"
        )
        return None

    def _caption(self, line: Line) -> Caption:
        at, turn = (
            line.middle - self._trace.corner,
            round(-np.degrees(np.angle(line.direction))) % 360,
        )
        sides = round(float(line.height), 1), round(float(line.length), 1)
        return Caption(line.text, (round(at.imag, 1), round(at.real, 1)), sides, turn)


def _copies(sightings: Sequence[Sighting]) -> int:
    return sum(is_close(one, one.pattern.standard) for one in sightings)


def _stacked(label: str, lines: Sequence[Line]) -> Line | None:
    """Two or three lines, one under the other, that together spell a label."""
    for some in (some for count in (2, 3) for some in permutations(lines[:8], count)):
        if folded("".join(one.text for one in some), True) == folded(label, True):
            corners = np.concatenate([one.corners for one in some]) / some[0].direction
            low, high = (complex(f(corners.real), f(corners.imag)) for f in (min, max))
            middle, sides = (low + high) / 2 * some[0].direction, high - low
            return some[0]._replace(text=label, middle=middle, length=sides.real, height=sides.imag)
    return None


def like_labelled(figure: Figure, other: Figure) -> Figure:
    """A figure whose label stands as far from its middle as that of another style does."""
    assert other.label
    row, column = (
        (np.add(other.label.at, np.subtract(figure.size, other.size) / 2)).round(1).tolist()
    )
    return replace(figure, label=other.label._replace(at=(row, column)))
