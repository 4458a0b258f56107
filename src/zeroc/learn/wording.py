"""The words in and round an example's box, and the ink that spells them."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import cached_property
from itertools import permutations
from typing import final

import cv2
import numpy as np

from zeroc.concepts.ink import FAINT, LEAD, OWN
from zeroc.errors import ZeroCError
from zeroc.ink.capture import Capture
from zeroc.ink.planes import (
    INKED,
    Mask,
    Patch,
    Pose,
    components,
    depth,
    dilated,
    enclosed,
    hull,
    mapped,
    reached,
    rim,
    ruled,
    warped,
)
from zeroc.match.scene import Scene
from zeroc.pictures.lines import LEGIBLE, Line, folded
from zeroc.pictures.region import Box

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
_WIDEST = 3
"""No letter is so many times as wide as it is tall."""
_FILLED = 0.05
"""Lettering that covers less of a symbol changes little in a comparison."""
_WALL = 0.45
"""The wall of a frame reaches no further towards its middle."""
_SHORT = 3
"""A value of more signs looks like lettering."""
_WORDS_ALONE = 0.25
"""If less than this share of the ink is no word, the words are the symbol."""
_SHAVED = 0.04
"""A word that has more of its ink beyond the box is a neighbour's, or a label."""
_CLIPPED = 0.35
"""A word lies mostly in the box if less of its length reaches beyond it."""
_SPACE = 0.6
"""No gap between the letters of a word is wider than this share of their height."""
_SHADE = 0.1
"""Lettering makes a pixel at least this much darker."""
_LETTERS, _NEAREST = (36, 18, 72), 30
"""The heights of the tallest letter at which a label is sought, and the lines that are read."""


@final
class Wording:
    """`warnings` says afterwards what was in doubt."""

    def __init__(self, scene: Scene, capture: Capture, box: Box, name: str) -> None:
        self._scene, self._capture, self._name = scene, capture, name
        top, left, bottom, right = box
        rows, columns = np.indices(capture.ink.shape)
        self._points = mapped(capture.pose, columns + 1j * rows)
        self.text = scene.tracing.text_at(self._points, box) > 0.55
        """What the reader takes for lettering, unless the file tells."""
        sheet = scene.sheet
        self._is_told = sheet.bare is not sheet
        if self._is_told:
            whole, bare = (one.patch(capture.pose, rows.shape)[0] for one in (sheet, sheet.bare))
            self.text &= ~dilated(whole > bare + _SHADE, 2 * capture.zoom + 2)
            self.text &= ~reached(capture.ink, rim(rows.shape))  # A wire leads to no letter.
            self.text |= capture.letters
        self._middle, self._half = (
            complex(left + right - 1, top + bottom - 1) / 2,
            complex(right - left, bottom - top) / 2,
        )
        self.warnings: list[str] = []

    def lines(self) -> list[Line]:
        """Those that lie in the box."""
        tallest = 1.5 * min(self._half.real, self._half.imag)
        lines = [
            one
            for one in self._lines(0, tallest, False)
            if len(one.text) > 1 and self._is_word(one)
        ]
        if not self.are_all(lines, self.roles(lines)):
            lines = self._tag() or [one for one in self._lines(0, tallest) if self._is_word(one)]
        lines = self._unless_shape(lines)
        return self._unless_shape(lines + self._unread(lines))

    def _unless_shape(self, lines: list[Line]) -> list[Line]:
        is_one = len(lines) == 1 and _is_shape(lines[0])
        return [] if is_one and self.are_all(lines, self.roles(lines)) else lines

    def roles(self, words: Sequence[Line]) -> np.ndarray:
        (held, cut), ink = self._cut, self.ink_of(words)
        return self._capture.roles(ink | cut, self.text, ink | held)

    @cached_property
    def _cut(self) -> tuple[Mask, Mask]:
        """The ink of the words that lie mostly in the box, and of those that only reach into it."""
        capture, tallest = self._capture, min(_LETTERS[0], 2 * abs(self._half))
        written = self._scene.lettering.written(self._middle, self._half)
        cut = self.ink_of([one.place for one in written if self._gap(one.place, 0) > 0])
        held, cut = np.zeros_like(cut), cut & self._is_told
        for line in self._lines(0.1, tallest):
            ink = self.ink_of([line]) & capture.ink
            if len(line.text) < 2 or not ink.any() or not self._is_word(line):
                continue
            held |= ink & (self._gap(line, 0) < _CLIPPED * line.length)
            # OCR runs on into whatever is level with a label, across gaps that no word has.
            runs = dilated(ink & self.text, _SPACE * line.height * capture.zoom / 2)
            leaves = (ink & self.text & ~capture.inside).sum() > _SHAVED * ink.sum()
            cut |= ink & reached(runs, ~capture.inside) & leaves
        return held, cut

    def _tag(self) -> list[Line]:
        """All the ink as one word, if it looks like text and is read as one."""
        capture = self._capture
        own = (self.roles([]) == OWN) & capture.ink
        count, labels = components(own)
        lettered = np.bincount(labels[own & self.text], minlength=count)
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
        roles = self.roles(lines)
        own = np.isin(roles, (OWN, FAINT)) & capture.ink
        frame = hull(own & ~self.text & capture.body(own))
        letters = own & self.text & (depth(frame) > 2 * capture.zoom)
        if letters.any() and letters.sum() >= _FILLED * frame.sum():
            line = self._scene.lettering.read_at(self._band(letters))
            text = line.text.strip(_FRAME)
            is_word = len(text) > 1 and any(one.isascii() and one.isalnum() for one in text)
            if is_word and line.sure > LEGIBLE:
                return [line._replace(text=text, sure=LEGIBLE)]
        is_read = (self.ink_of(lines) & hull(own) & (depth(frame) > 2 * capture.zoom)).any()
        return [] if is_read or components(roles == LEAD)[0] <= 2 else self._value(own, frame)

    def _value(self, own: Mask, frame: Mask) -> list[Line]:
        """The marks in a wired frame, if they may be a short value, with room for a longer one."""
        depths = depth(frame)
        marks = own & (depths > _WALL * depths.max())
        count = components(dilated(marks, 2))[0] - 1
        if not 0 < count <= _SHORT or self._is_told or not enclosed(~own).any():
            return []
        marks = own & dilated(marks, 2 * self._capture.zoom) & ~ruled(own, round(3 * depths.max()))
        if not marks.any():
            return []
        band, room = self._band(marks), self._band(frame)
        read = self._scene.lettering.read_at(band)
        text = folded(read.text, True)
        if text.isdigit() and count == 1 and band.length < room.height:
            return [
                Line(text, band.middle, room.length / 2, band.length, room.direction, LEGIBLE, True)
            ]
        is_value = read.is_sure and len(text) > 1 and text[0].isdigit() and not _is_shape(read)
        return [read._replace(sure=LEGIBLE)] if is_value else []

    def _band(self, letters: Mask, upright: bool | None = None) -> Line:
        """The line that some letters fill. Unless told, it runs along their longer side."""
        points = self._points[letters]
        low, high = (complex(f(points.real), f(points.imag)) for f in (np.min, np.max))
        width, height = (high - low).real + 1, (high - low).imag + 1
        if upright or width >= height:
            return Line("", (low + high) / 2, width, height)
        return Line("", (low + high) / 2, height, width, -1j)

    def are_all(self, lines: Sequence[Line], roles: np.ndarray) -> bool:
        """Whether the box holds little but these words."""
        ink = self._capture.ink & self._capture.inside
        own, words = ink & (roles == OWN), ink & self.ink_of(lines)
        is_framed = 2 * words[enclosed(~dilated(own, 1))].sum() > words.sum()
        return bool(lines) and not is_framed and own.sum() < _WORDS_ALONE * (own | words).sum()

    def _lines(self, further: float, tallest: float, drawn: bool = True) -> Iterator[Line]:
        """Those in the box or a little `further`, the nearest first, beside what is `drawn`."""
        reach = self._half + (further + 2 * tallest) * (1 + 1j)
        unread = self._scene.lettering.around(
            self._middle, reach, tallest, 1, self._drawn if drawn else None
        )
        gaps = [(self._gap(one.place, further), one) for one in unread]
        near = sorted((one for one in gaps if one[0] <= further), key=lambda one: one[0])
        return (one.read() for _, one in near[:_NEAREST])

    def _gap(self, line: Line, further: float) -> float:
        """How far it lies from the box or, if no `further` ones are sought, reaches beyond it."""
        steps = line.corners - self._middle
        beyond = np.hypot(
            (abs(steps.real) - self._half.real).clip(0), (abs(steps.imag) - self._half.imag).clip(0)
        )
        return float(beyond.min() if further else beyond.max() - 0.15 * line.height)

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
        lettered = np.bincount(owner, self.text[rows, columns], count) > 0.5 * np.bincount(
            owner, minlength=count
        )
        drawn = ((spans > _LARGE) & ~lettered)[labels] & capture.ink & capture.inside & ~self.text
        known = dilated(drawn, 1).view(np.uint8) * np.uint8(255)
        return np.asarray(warped(known, np.linalg.inv(capture.pose) @ pose, shape) > 100)

    def _is_word(self, line: Line) -> bool:
        ink = self.ink_of([line]) & self._capture.ink
        if not line.scanned or not ink.any():
            return bool(ink.any())
        if line.length > _WIDEST * line.height * len(line.text):
            return False
        rules = self._points[
            ruled(self._capture.ink, round(0.7 * line.length * self._capture.zoom), line.direction)
        ]
        local = (rules - line.middle) / line.direction
        sides = local.imag[
            (abs(local.real) < 0.2 * line.length) & (abs(local.imag) < line.height / 2)
        ]
        if line.length > 1.3 * line.height and sides.size and np.ptp(sides) > 0.75 * line.height:
            return False  # It was read together with a frame.
        if line.text != line.text.strip(_FRAME) and self.text[ink].mean() < 1 - _TEXT:
            return False
        legible = line.is_sure and any(one.isascii() and one.isalnum() for one in line.text)
        plain = (
            self._is_told
            or len(set(line.text.lower())) < 2
            or set(filter(str.isascii, line.text)) <= _BARS_AND_RINGS
        )
        return legible and (self.text[ink].mean() > _TEXT * (1 + plain) or not plain)

    def ink_of(self, lines: Sequence[Line]) -> Mask:
        """The pieces of ink that lie within some lines, without the strokes that cross them."""
        capture, found = self._capture, np.zeros(self._points.shape, bool)
        for line in lines:
            local = (self._points - line.middle) / line.direction
            area = (abs(local.real) < line.length / 2 + 1.5) & (
                abs(local.imag) < line.height / 2 + 1.5
            )
            if self._is_told and not line.scanned:
                found |= area & capture.letters
                continue
            attached = reached(capture.ink, ~area) & area
            if attached.sum() > 0.4 * (capture.ink & area).sum():  # Its letters touch a stroke.
                attached &= ~dilated(self.text, 1) & (self._gap(line, 0) > 0)
                attached |= ruled(capture.ink, round((line.length + 6) * capture.zoom))
            elif (attached & self.text).any():
                frame = ruled(capture.ink, round((line.height + 6) * capture.zoom))
                attached &= frame | ~dilated(self.text & ~frame, 1)
            if line.scanned:
                attached |= self._strokes(area & ~attached)
            found |= area & ~dilated(attached, 1)
        return found

    def smoothed(self, darkness: Patch, lines: Sequence[Line]) -> Patch:
        """Without the bumps that blurred letters leave on a straight side of their frame."""
        zoom = self._capture.zoom
        for line in (one for one in lines if one.scanned and len(one.text) > 1):
            local = (self._points - line.middle) / line.direction
            area = (abs(local.real) < line.length / 2) & (abs(local.imag) < line.height / 2 + 1.5)
            run = round(0.8 * line.length * zoom) | 1
            kernel = np.ones((1, run) if abs(line.direction.real) > 0.7 else (run, 1), np.uint8)
            sides = cv2.morphologyEx(darkness, cv2.MORPH_OPEN, kernel)
            bumps = area & dilated(sides > INKED, 2 * zoom + 1) & ~self.ink_of([line])
            darkness = np.where(bumps, sides, darkness)
        return darkness

    def _strokes(self, area: Mask) -> Mask:
        """The pieces of the symbol that were read together with some letters beside them."""
        ink = area & self._capture.ink
        count, labels, stats, _ = cv2.connectedComponentsWithStats(ink.view(np.uint8))
        shares = np.bincount(labels[ink & self.text], minlength=count) / stats[:, 4]
        sides, is_letter = stats[:, 2:4].max(axis=1), shares > 0.5
        if is_letter.sum() < 2:
            return np.zeros(ink.shape, bool)
        is_stroke = (shares < _TEXT) & (sides > _LONGER * np.median(sides[is_letter]))
        return np.asarray(ink & is_stroke[labels])

    def label(self, label: str, inside: Sequence[Line]) -> Line | None:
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


def _is_shape(line: Line) -> bool:
    """A ring is no 0, and a zigzag no ww."""
    letters = set(line.text.lower())
    return len(line.text) == 1 or (line.scanned and len(letters) == 1 and letters < _BARS_AND_RINGS)


def _stacked(label: str, lines: Sequence[Line]) -> Line | None:
    """Two or three lines, one under the other, that together spell a label."""
    for some in (some for count in (2, 3) for some in permutations(lines[:8], count)):
        if folded("".join(one.text for one in some), True) == folded(label, True):
            corners = np.concatenate([one.corners for one in some]) / some[0].direction
            low, high = (complex(f(corners.real), f(corners.imag)) for f in (min, max))
            middle, sides = (low + high) / 2 * some[0].direction, high - low
            return some[0]._replace(text=label, middle=middle, length=sides.real, height=sides.imag)
    return None
