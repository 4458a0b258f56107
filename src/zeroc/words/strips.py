"""Lines of text among the ink of a drawing: small pieces that stand in a row or a column.

A network that finds text takes rings and arrows for letters, and joins them to their labels. Here
the symbol's own ink is known and taken away first, and so are long strokes.
"""

from typing import NamedTuple

import cv2
import numpy as np

from zeroc.ink.planes import Mask, Patch, dilated, inked, ruled
from zeroc.pictures.components import connected_components
from zeroc.pictures.luminance import Gray
from zeroc.pictures.region import Box
from zeroc.words.ocr import recognise

_INKED, _FAINTEST = 0.5, 0.11
"""Ink has this share of the darkness near it, and at least this much."""
_RULE = 1.5
"""A straight run of so many times the tallest letter's height is a wire or a rule."""
_SPACE = 0.75
"""The widest gap within a line, as a share of its height."""
_BLOT = 8
"""Small letters run together into pieces of up to so many times their height."""
_SMALLEST = 5
"""The least height of a letter, in pixels."""
_USUAL = 30
"""The height of a letter of 2.5 mm at 300 dpi."""
_MARGIN = 0.3
"""The paper that is read round a line, as a share of its height."""
_SURE = 0.9
"""A reading below this is also tried the other way up."""


class Strip(NamedTuple):
    box: Box
    """In the patch."""
    upright: bool
    pixels: Gray
    """Its own ink, on white, with a margin."""

    def read(self) -> tuple[str, float, complex]:
        """Its text, how sure that is, and the way that it reads."""
        best = "", -1.0, 1 + 0j
        for quarters in (0, 2) if self.upright else (3, 1):
            text, sure = recognise(np.ascontiguousarray(np.rot90(self.pixels, quarters)))
            if sure > best[1] + (1 - _SURE) * (best[1] >= 0):
                best = text, sure, 1j**quarters
            if sure >= _SURE:
                break
        return best


def letter_height(gray: Gray) -> float:
    """That of most capitals: the commonest size of a loose piece of ink."""
    stats = cv2.connectedComponentsWithStats(inked(gray).view(np.uint8))[2][1:]
    widths, heights, areas = stats[:, 2:].T
    heights = heights[(heights >= _SMALLEST) & (heights < 150) & (areas < 0.85 * widths * heights)]
    votes = np.convolve(np.bincount(heights, minlength=3), [1, 2, 1], "same")
    return float((votes * np.arange(len(votes)) ** 0.5).argmax() if len(heights) > 2 else _USUAL)


def rows_of_letters(ink: Mask, height: float) -> Mask:
    """Of a whole page: the loose pieces of about a letter's height that stand with others."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(ink.view(np.uint8))
    low, sides = stats[:, 1::-1], stats[:, 3:1:-1]
    pieces = np.flatnonzero((sides.min(axis=1) < 1.7 * height) & (sides.max(axis=1) < 5 * height))
    is_letter = np.zeros(len(stats), bool)
    is_letter[pieces] = sides[pieces].max(axis=1) < 1.3 * height
    for *_, members in _rows(low[pieces], (low + sides)[pieces], 1.7 * height):
        is_letter[pieces[members]] |= len(members) > 1
    return np.asarray(is_letter[labels] & ink)


def strips(darkness: Patch, tallest: float, known: Mask | None = None) -> list[Strip]:
    """The lines whose letters are at most `tallest`, apart from ink that is `known`."""
    free = darkness if known is None else darkness * ~known
    ink = (free > _INKED * dilated(free, max(2, tallest / 8))) & (free > _FAINTEST)
    rules = ruled(ink, round(_RULE * tallest))
    _, labels, stats, _ = cv2.connectedComponentsWithStats((ink & ~rules).view(np.uint8))
    low, sides = stats[:, 1::-1], stats[:, 3:1:-1]
    small = (
        (sides.min(axis=1) <= tallest) & (sides.max(axis=1) <= _BLOT * tallest) & (stats[:, 4] > 1)
    )
    pieces = np.flatnonzero(small[1:]) + 1
    low, high = low[pieces], (low + sides)[pieces]
    found, taken = [], np.zeros(len(pieces), bool)
    for _, upright, members in sorted(_rows(low, high, tallest), key=lambda row: -row[0]):
        if not taken[members].any():
            taken[members] = True
            first, last = low[members].min(axis=0), high[members].max(axis=0)
            box = int(first[0]), int(first[1]), int(last[0]), int(last[1])
            found.append(Strip(box, upright, _pixels(free, labels, pieces[members], box, upright)))
    return found


def _rows(
    low: np.ndarray, high: np.ndarray, tallest: float
) -> list[tuple[float, bool, np.ndarray]]:
    """Each way to read pieces as a line: its merit, whether it is upright, and the pieces."""
    rows = []
    for across in (0, 1):
        along, heights = 1 - across, (high - low)[:, across]
        order = np.argsort(low[:, across], kind="stable")
        stops = low[order, across].searchsorted(high[order, across])
        counts = (stops - np.arange(len(order)) - 1).clip(0)
        first = np.arange(len(order)).repeat(counts)
        second = first + 1 + np.arange(len(first)) - (counts.cumsum() - counts)[first]
        a, b = order[first], order[second]
        taller, shorter = np.maximum(heights[a], heights[b]), np.minimum(heights[a], heights[b])
        shared = np.minimum(high[a], high[b]) - np.maximum(low[a], low[b])
        beside = (shared[:, across] > 0.6 * shorter) & (-shared[:, along] < _SPACE * taller)
        line = connected_components(len(low), np.column_stack([a, b])[beside & (taller <= tallest)])
        order = np.argsort(line, kind="stable")
        for members in np.split(order, np.flatnonzero(np.diff(line[order])) + 1) * bool(len(order)):
            height = high[members, across].max() - low[members, across].min()
            if _SMALLEST <= height <= 1.3 * tallest:
                # A letter is as tall as its line, and seldom wider than that.
                full = heights[members] > 0.65 * height
                slim = (high - low)[members, along] < 1.05 * heights[members]
                length = high[members, along].max() - low[members, along].min()
                merit = full @ (0.4 + 0.6 * slim) + 0.2 * length / height + 0.3 * along
                rows.append((float(merit), bool(along), members))
    return rows


def _pixels(darkness: Patch, labels: np.ndarray, own: np.ndarray, box: Box, upright: bool) -> Gray:
    top, left, bottom, right = box
    window = np.s_[max(0, top - 2) : bottom + 2, max(0, left - 2) : right + 2]
    shown = darkness[window] * dilated(np.isin(labels[window], own), 2)
    margin = round(_MARGIN * (bottom - top if upright else right - left))
    return np.asarray(255 - 255 * np.pad(shown / shown.max(), max(0, margin - 2)), np.uint8)
