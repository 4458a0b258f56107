"""Lessons for the verifier: examples on generated sheets, and the places that they are found at."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from zeroc.concepts.figure import Figure
from zeroc.concepts.ink import DETAIL, FAINT, OWN, WORD, Ink
from zeroc.ink.capture import Capture
from zeroc.ink.consensus import consensus
from zeroc.ink.pattern import Pattern
from zeroc.ink.planes import Plane, dilated, hull, mapped, warped
from zeroc.ink.scale import stretch_of
from zeroc.ink.sheet import Sheet
from zeroc.ink.sighting import Sighting, Survey
from zeroc.ink.views import example_view, place_view
from zeroc.packs.drawing.geometry import bounds
from zeroc.training.scenes.drawings.families import family_sheet
from zeroc.training.scenes.drawings.printing import printed
from zeroc.training.scenes.drawings.sheets import Instance
from zeroc.training.scenes.drawings.symbols import Rng

_EXAMPLES = 6
"""To each sheet. Drawing one takes as long as two searches."""
_PLOTTED = 0.25
"""The share of sheets whose examples come from a clean print with no words, as from a PDF."""
_READ = 0.7
"""The share of examples in which the words are read."""
_OTHER_SHAPE = 0.25
"""Another size or proportion is computed. The views, which are aligned, do not show it."""
UNIT = 200
"""Darkness is kept in a byte."""


class Pairs(NamedTuple):
    example: Plane
    places: Plane
    are_copies: np.ndarray


def draw_pairs(rng: Rng) -> Iterator[Pairs]:
    drawing = family_sheet(rng)
    gray, truth = printed(rng, drawing, blank=rng.random() < 0.7)
    page = source = Sheet(gray)
    text = truth[2]
    if rng.random() < _PLOTTED:
        source, text = Sheet(printed(rng, replace(drawing, words=[]), clean=True)[0]), 0 * text
    for own in rng.permutation(len(drawing.instances))[:_EXAMPLES]:
        example = drawing.instances[own]
        if (pattern := _pattern(rng, source, text, example)) is None:
            continue
        sightings = Survey(page, pattern, 1).search().sightings
        copies = [one for one in drawing.instances if one.kind == example.kind]
        answers = {one: _is_copy(one, example, copies) for one in sightings}
        kept = [one for one, answer in answers.items() if answer is not None]
        if kept:
            standard = consensus(sightings)
            places = np.array([place_view(one, standard) for one in kept])
            are_copies = np.array([answers[one] for one in kept])
            yield Pairs(_bytes(example_view(pattern, standard)), _bytes(places), are_copies)


def _pattern(rng: Rng, sheet: Sheet, text: Plane, example: Instance) -> Pattern | None:
    """As `learn` keeps it, but with the truth about words in place of OCR."""
    low, high = bounds(example.body if rng.random() < 0.85 else example.points)
    paper = rng.uniform(2.5, 6 + 0.06 * abs(high - low)) + rng.uniform(0, 2, 4)
    corners = np.array([low.imag, low.real, high.imag + 1, high.real + 1]) + paper * [-1, -1, 1, 1]
    top, left, bottom, right = map(round, corners)
    if min(top, left) < 0 or max(bottom, right) > min(sheet.shape):
        return None
    capture = Capture(sheet, (top, left, bottom, right))
    letters = dilated(warped(text, capture.pose, capture.ink.shape) > 60, 1)
    words = letters & (rng.random() < _READ)
    roles = capture.roles(words, letters & (rng.random() < _READ))
    own = np.isin(roles, (OWN, FAINT)) & capture.ink & capture.inside
    if not (roles[own] == OWN).any():
        return None
    roles[roles == OWN] = DETAIL  # There is no layout.
    roles[words & hull(own) & ~own] = WORD
    ink = Ink(Ink.packed(capture.darkness[capture.window], roles[capture.window]), capture.box)
    return Pattern(Figure({}, sheet.shape, ink=ink))


def _is_copy(sighting: Sighting, example: Instance, copies: list[Instance]) -> bool | None:
    """None if it makes no fair lesson."""
    if sighting.off_page is not None or abs(stretch_of(sighting)) > _OTHER_SHAPE:
        return None
    body = mapped(sighting.pose @ np.linalg.inv(sighting.pattern.home), example.body)
    (low, high), boxes = bounds(body), np.array([bounds(one.body) for one in copies])
    off = np.abs(boxes - [low, high]).max(axis=1).min() / abs(high - low)
    if off < 0.15:
        return True
    return False if off > 0.3 and abs(sighting.resized) < _OTHER_SHAPE else None


def _bytes(view: np.ndarray) -> Plane:
    return np.rint(view * UNIT).clip(0, 255).astype(np.uint8)
