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
from zeroc.ink.planes import INKED, Plane, dilated, hull, mapped, warped
from zeroc.ink.scale import stretch_of
from zeroc.ink.sheet import Sheet
from zeroc.ink.sighting import Sighting, Survey
from zeroc.ink.views import example_view, place_view
from zeroc.packs.drawing.geometry import bounds, stroke
from zeroc.training.scenes.drawings.families import family_sheet
from zeroc.training.scenes.drawings.printing import printed
from zeroc.training.scenes.drawings.sheets import POINTS, Instance
from zeroc.training.scenes.drawings.symbols import Rng

_EXAMPLES = 6
"""To each sheet. Drawing one takes as long as two searches."""
_PLOTTED = 0.25
"""The share of sheets whose examples come from a clean print with no words, as from a PDF."""
_READ = 0.7
"""The share of examples in which the words are read."""
_OTHER_SHAPE = 0.25
"""Another size or proportion is computed. The views, which are aligned, do not show it."""
_LOOSE = 0.2
"""The share of boxes that are drawn with room to spare."""
_SEEN, _NEAR = 2, 0.25
"""A difference shows if it is a stroke of so many pixels, within this share of the size."""
UNIT = 200
"""Darkness is kept in a byte."""


class Pairs(NamedTuple):
    example: Plane
    places: Plane
    are_copies: np.ndarray


def draw_pairs(rng: Rng) -> Iterator[Pairs]:
    drawing = family_sheet(rng)
    gray, truth = printed(rng, drawing, blank=rng.random() < 0.7)
    page, plot = Sheet(gray), Sheet(printed(rng, replace(drawing, words=[]), clean=True)[0])
    source, text = (plot, 0 * gray) if rng.random() < _PLOTTED else (page, truth[2])
    bodies = np.zeros_like(gray)
    for one in drawing.instances:
        stroke(bodies, list(one.body.reshape(-1, POINTS)), drawing.style.pen + 2)
    for own in rng.permutation(len(drawing.instances))[:_EXAMPLES]:
        example = drawing.instances[own]
        if (pattern := _pattern(rng, source, text, example, source is plot)) is None:
            continue
        sightings = Survey(page, pattern, 1).search().sightings
        copies = [one for one in drawing.instances if one.kind == example.kind]
        answers = {one: _is_copy(one, example, copies) for one in sightings}
        kept = [
            one
            for one, answer in answers.items()
            if answer or (answer is not None and _shows_otherwise(one, plot, bodies))
        ]
        if kept:
            standard = consensus(sightings)
            places = np.array([place_view(one, standard) for one in kept])
            are_copies = np.array([answers[one] for one in kept])
            yield Pairs(_bytes(example_view(pattern, standard)), _bytes(places), are_copies)


def _pattern(
    rng: Rng, sheet: Sheet, text: Plane, example: Instance, plotted: bool
) -> Pattern | None:
    """As `learn` keeps it, but with the truth about words in place of OCR."""
    low, high = bounds(example.body if rng.random() < 0.85 else example.points)
    paper = rng.uniform(2.5, 6 + 0.06 * abs(high - low)) + rng.uniform(0, 2, 4)
    paper += rng.uniform(0, 0.25, 4) * abs(high - low) * (rng.random() < _LOOSE)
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
    pixels = Ink.packed(capture.darkness[capture.window], roles[capture.window])
    ink = Ink(pixels, capture.box, file="plot" if plotted else "")
    return Pattern(Figure({}, sheet.shape, ink=ink)).scanned(1)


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


def _shows_otherwise(sighting: Sighting, plot: Sheet, bodies: Plane) -> bool:
    """Whether a place that is no copy can be told from what was kept of the example.

    What sets it apart may lie beyond the view, or may have been taken for the example's clutter.
    """
    pattern, standard = sighting.pattern, sighting.pattern.standard
    own, seen = (
        standard.normalised(plot.patch(pose, pattern.shape)[0]) > INKED
        for pose in (pattern.home, sighting.pose)
    )
    drawn = warped(bodies, sighting.pose, pattern.shape) > 0
    if drawn[standard.core].mean() < 0.5:
        return True  # An accident of wires or letters.
    slack, near = (
        1 / pattern.pixel,
        dilated(standard.hull, _NEAR * standard.size + 3 / pattern.pixel),
    )
    lacked = own & standard.core & ~dilated(seen, slack)
    added = seen & (drawn & near | standard.hull) & ~dilated(own, slack)
    return bool((lacked | added).sum() > _SEEN * standard.pen / pattern.pixel)


def _bytes(view: np.ndarray) -> Plane:
    return np.rint(view * UNIT).clip(0, 255).astype(np.uint8)
