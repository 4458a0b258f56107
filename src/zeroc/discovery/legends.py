"""The rows of a legend: each a symbol, and the name that is written to its right."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from zeroc.ink.planes import Mask, dilated, inked, reached, rim, ruled
from zeroc.match.scene import Scene
from zeroc.pictures.lines import LEGIBLE, Line
from zeroc.pictures.region import Box
from zeroc.words.strips import letter_height

_LETTERS = 4
"""A name has at least so many. Fewer are the letters of a symbol."""
_RULE = 9
"""A straight stroke of so many letters' heights that reaches the box's edge, or a stroke that does,
is a rule of the table."""
_ACROSS, _FURTHEST = 1.5, 25
"""In letters' heights: the widest gap within a symbol, and between it and its name."""
_WORDS = 6
"""The most that are kept in a name."""


class Row(NamedTuple):
    box: Box
    text: str

    @property
    def name(self) -> str:
        """
        >>> Row((0, 0, 1, 1), "TRANSFORMER, PAD MOUNTED. SEE NOTE 3").name
        'transformer-pad-mounted'
        """
        return "-".join(re.findall(r"\w+", re.split(r"\. |[:;(]", self.text)[0].lower())[:_WORDS])


def legend_rows(scene: Scene, box: Box) -> list[Row]:
    """In reading order."""
    top, left, bottom, right = box
    gray = np.ascontiguousarray(scene.picture.gray[top:bottom, left:right])
    ink, letter, corner = inked(gray), letter_height(gray), complex(left, top)
    half = complex(right - left, bottom - top) / 2
    unread = scene.lettering.around(corner + half, half + 2 * letter * (1 + 1j), 1.5 * letter)
    level = [
        one
        for one in unread
        if one.place.direction.real > 0.9 and one.place.length > 2.2 * one.place.height
    ]
    lines = [line._replace(middle=line.middle - corner) for line in (one.read() for one in level)]
    lines = [
        one for one in lines if one.sure > LEGIBLE and sum(map(str.isalpha, one.text)) >= _LETTERS
    ]
    ink &= ~dilated(_rules(ink, letter), 1)
    lines = [one for one in lines if not _is_framed(one, ink)]
    for line in lines:
        ink[_window(line, 0.25)] = False
    rows: dict[Line, list[Box]] = {}
    for blob in _blobs(ink, letter):
        if name := _name_of(blob, lines, letter):
            rows.setdefault(name, []).append(blob)
    found = []
    for name, blobs in sorted(rows.items(), key=lambda row: row[0].middle.imag):
        sides = np.array(blobs)
        by = max(2, round(letter / 4))
        around = (
            np.r_[sides[:, :2].min(axis=0) - by, sides[:, 2:].max(axis=0) + by] + [top, left] * 2
        )
        t, a, b, r = around.clip(0, scene.picture.shape * 2).tolist()
        found.append(
            Row((t, a, b, r), " ".join(_paragraph(name, [*filter(lambda x: x not in rows, lines)])))
        )
    return [row for row in found if row.name]


def _rules(ink: Mask, letter: float) -> Mask:
    long = ruled(ink, round(3 * letter))
    _, labels, stats, _ = cv2.connectedComponentsWithStats(long.view(np.uint8))
    spans = stats[:, 2:4] / ink.shape[::-1]
    table = (spans.max(axis=1) > 0.7) & (stats[:, 2:4].max(axis=1) > _RULE * letter)
    return np.asarray(
        long & table[labels] | reached(long, rim(ink.shape)) & ruled(ink, round(_RULE * letter))
    )


def _window(line: Line, wider: float) -> tuple[slice, slice]:
    half = complex(line.length, line.height) / 2 + wider * line.height * (1 + 1j)
    low, high = line.middle - half, line.middle + half + 1 + 1j
    return np.s_[
        max(0, round(low.imag)) : max(0, round(high.imag)),
        max(0, round(low.real)) : max(0, round(high.real)),
    ]


def _is_framed(line: Line, ink: Mask) -> bool:
    """Whether it is written in a symbol."""
    around = ink[_window(line, 1.6)]
    if line.length > 6 * line.height or min(around.shape) < 3:
        return False
    outside = reached(~dilated(around, 1), rim(around.shape))
    row = len(around) // 2
    return not dilated(outside, line.height / 2)[row, around.shape[1] // 2] and bool(
        ruled(around, round(line.length)).any()
    )


def _blobs(ink: Mask, letter: float) -> Iterator[Box]:
    kernel = np.ones((max(1, round(letter / 5)) | 1, round(_ACROSS * letter) | 1), np.uint8)
    joined = cv2.morphologyEx(ink.view(np.uint8), cv2.MORPH_CLOSE, kernel)
    for left, top, width, height, _ in cv2.connectedComponentsWithStats(joined)[2][1:].tolist():
        if max(width, height) > 0.8 * letter:
            yield top, left, top + height, left + width


def _name_of(blob: Box, lines: list[Line], letter: float) -> Line | None:
    """The first line of the nearest text to its right."""
    top, _, bottom, right = blob

    def gap(line: Line) -> float:
        return line.middle.real - line.length / 2 - right

    beside = [one for one in lines if top - 0.6 * letter < one.middle.imag < bottom + 0.6 * letter]
    beside = [one for one in beside if 0.5 * letter < gap(one) < _FURTHEST * letter]
    column = [one for one in beside if gap(one) < min(map(gap, beside)) + letter]
    nearest = min(column, key=lambda one: abs(2 * one.middle.imag - top - bottom), default=None)
    above = [one for one in lines if nearest and _follows(nearest, one)]
    return above[0] if above else nearest


def _follows(line: Line, other: Line) -> bool:
    step = (line.middle - line.length / 2) - (other.middle - other.length / 2)
    return abs(step.real) < other.height and 0.5 < step.imag / other.height < 1.75


def _paragraph(line: Line | None, lines: list[Line]) -> Iterator[str]:
    while line:
        yield line.text
        line = next((one for one in lines if _follows(one, line)), None)
