"""A line of text on a page, and when two texts are the same word."""

import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from zeroc.pictures.luminance import Gray
from zeroc.pictures.vectors import Word

LEGIBLE = 0.5
"""A reading that is less sure is no word."""
_SURE = 0.85
"""A reading below this is marked as unsure."""
_SPACE = 0.75
"""The widest gap between two words of a line, as a share of its height."""
_RIM = 1.5
"""The pixels by which a letter's ink may reach beyond its box."""
_STROKE = 60
"""A stroke is this much darker than its ground."""
_LOOK_ALIKES = str.maketrans("OIL|\u2010\u2011\u2012\u2013\u2014\u2212", "0111------")


class Line(NamedTuple):
    text: str
    middle: complex
    """On the page, as x + iy."""
    length: float
    height: float
    direction: complex = 1
    sure: float = 1.0
    scanned: bool = False
    """Whether it was read by OCR."""

    @property
    def is_sure(self) -> bool:
        return self.sure >= _SURE

    def offset(self, point: complex) -> complex:
        """How far a point lies beyond it: along its length, plus i times across."""
        local = (point - self.middle) / self.direction
        return complex(
            max(0, abs(local.real) - self.length / 2), max(0, abs(local.imag) - self.height / 2)
        )

    @property
    def corners(self) -> np.ndarray:
        """Clockwise, from the top of its first letter."""
        across = (
            np.array([-1, 1, 1, -1]) * self.length + 1j * np.array([-1, -1, 1, 1]) * self.height
        )
        return np.asarray(self.middle + self.direction * across / 2)

    def words(self) -> list["Line"]:
        """Each in its place, as if all letters were of one width."""
        words, start, pitch = [], 0, self.length / max(1, len(self.text))
        for text in self.text.split(" "):
            shift = (start + len(text) / 2) * pitch - self.length / 2
            middle = self.middle + shift * self.direction
            words.append(self._replace(text=text, middle=middle, length=len(text) * pitch))
            start += len(text) + 1
        return words

    def says(self, text: str) -> bool:
        """Whether some of its whole words, in a row, are this text."""
        words, wanted = self.text.split(), folded(text, self.scanned)
        runs = (words[a:b] for a in range(len(words)) for b in range(a + 1, len(words) + 1))
        return any(folded("".join(run), self.scanned) == wanted for run in runs)


def folded(text: str, scanned: bool = False) -> str:
    """Without spaces. OCR cannot tell o from O or 0, so in a scan these are one."""
    text = "".join(unicodedata.normalize("NFKC", text).split())
    return text.upper().translate(_LOOK_ALIKES) if scanned else text


def lines_of(words: Iterable[Word], gray: Gray) -> list[Line]:
    """A page's own words, joined where they follow each other on one baseline."""
    lines: list[Line] = []
    for word in words:
        top, left, bottom, right = word.box
        way, middle = word.direction, complex(left + right - 1, top + bottom - 1) / 2
        cos, sin = abs(way.real), abs(way.imag)
        if abs(cos - sin) > 0.3:
            sides = np.linalg.solve([[cos, sin], [sin, cos]], [right - left, bottom - top]).clip(1)
        else:  # On a diagonal the box tells only their sum.
            sides = np.array([0.6 * len(word.text), 1]) * (right - left) / cos
            sides /= 1 + 0.6 * len(word.text)
        line = Line(word.text, middle, float(sides[0]), float(sides[1]), way)
        if lines and abs(lines[-1].direction - way) < 0.1:
            last = lines[-1]
            step, height = (middle - last.middle) / way, max(last.height, line.height)
            gap = step.real - (last.length + line.length) / 2
            is_next = abs(step.imag) < 0.45 * height and -0.3 * height < gap < _SPACE * height
            if is_next and not _are_parted(last, line, gap, gray):
                length = last.length + gap + line.length
                middle = last.middle + way * (length - last.length) / 2
                line = Line(f"{lines.pop().text} {line.text}", middle, length, height, way)
        lines.append(line)
    return lines


def _are_parted(first: Line, second: Line, gap: float, gray: Gray) -> bool:
    """Whether a stroke runs between them, as a frame does between its word and its label."""
    along = np.arange(_RIM, gap - _RIM)
    if not len(along):
        return False
    ends = first.middle + first.direction * first.length / 2
    start = ends + 1j * first.direction * ((second.middle - ends) / first.direction).imag / 2
    across = np.linspace(-0.3, 0.3, 3)[:, None] * min(first.height, second.height)
    at = start + first.direction * (along + 1j * across)
    rows, columns = np.rint([at.imag, at.real]).astype(int)
    seen = gray[rows.clip(0, len(gray) - 1), columns.clip(0, gray.shape[1] - 1)]
    return bool((seen.min(axis=1) < int(seen.max()) - _STROKE).all())
