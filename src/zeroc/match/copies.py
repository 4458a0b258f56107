"""The copies of a learned symbol's ink on one page, as fits of its layout."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from zeroc.concepts.figure import Figure
from zeroc.concepts.ink import FIELDS
from zeroc.ink.borders import factor_between
from zeroc.ink.consensus import consensus
from zeroc.ink.letters import is_letter
from zeroc.ink.pattern import Pattern, pattern_of
from zeroc.ink.planes import mapped, scale_of
from zeroc.ink.sighting import CLOSE, Sighting, Survey, factor_of
from zeroc.ink.views import example_view, place_view
from zeroc.ink.weighing import Weight, hue_of, is_in_doubt, is_settled, weigh
from zeroc.ink.wholes import mere_parts
from zeroc.match.colors import color_at, shades_at
from zeroc.match.notes import wipe_notes, wipe_twins
from zeroc.match.scene import Scene
from zeroc.packs.pack import Fit, Kinds
from zeroc.pictures.region import Box
from zeroc.words.captions import Surroundings
from zeroc.words.patterns import fits_pattern

INK = "ink"
"""The name of the term."""
_PAPER = 2.5
"""The most pixels between a match's ink and its box. It has less if its example had."""
_RESIZED = 0.1
"""A copy whose size is off by more has its pen measured."""
_HINT = 2.0
"""A fit of the layout is looked at in the ink if it has less energy."""
_ALIGNED = 0.8
"""From this likeness, the example's ink tells a place's box better than a bent layout does."""
_GAUGES = 5
"""So many of the best places tell how blurred a scan is."""
_READINGS, _PAGE = 150, 8_000_000
"""Beyond so many places to so many pixels, only close copies are read, and only if they must be."""
_LEGIBLE = 10
"""OCR reads letters that are so many pixels tall."""
_EXACT = 0.985
"""A place of this likeness is no letter, even in a row of others."""
_STEMMED = 0.965, 0.25
"""Nor is one of this likeness in a scan, if its leads are off by no more."""
_TEXT = 0.94
"""The reader is this sure of letters. It is less so of a small symbol that stands beside some."""
_WIRED = 0.05
"""No letter's tail is as little unlike a symbol's lead."""
_LOOP = 32, 70
"""In a scan and in vectors. Wires may be short or have gaps, so a symbol with a lead is taken for a
letter only if it has fewer pixels than this, and no second lead."""
_WORTH_READING = 0.85, 0.3
"""The words are read at a place that has this likeness, and lacks no more than this."""


class Copy(NamedTuple):
    fit: Fit
    sighting: Sighting | None = None
    weight: Weight | None = None


def copies(figure: Figure, kinds: Kinds, scene: Scene, settled: bool) -> list[Copy]:
    """The tolerant search is made only without close copies, or where the ink leaves doubt."""
    pattern = pattern_of(figure)
    own = None if scene.picture.is_plotted else pattern.ink.border
    expected = factor_between(own, scene.sheet.border) if own else None
    # The example itself is a close copy in its own file, also if its page is not searched.
    expected = 1 if pattern.ink.file and scene.picture.file == pattern.ink.file else expected
    survey = _survey(pattern, expected, scene)
    fitted: dict[Sighting, Fit] = {}
    others: list[Fit] = []
    sightings = noted(survey.sightings, scene)
    if not (settled or expected or is_settled(sightings)) or is_in_doubt(sightings):
        fits = scene.tracing.fit(figure, kinds)
        hints, others = ([f for f in fits if (f.energy < _HINT) == side] for side in (True, False))
        hinted = survey.follow((fit.pose @ pattern.home, fit.energy) for fit in hints)
        fitted = dict(zip(hinted[::-1], hints[::-1], strict=True))
        sightings = noted(survey.sightings, scene)
        for one in sightings:
            one.is_judged, one.looseness = True, scene.tracing.looseness()
            one.is_letter |= _is_read_as_text(one, scene)
    verify(sightings, scene)
    found = []
    for sighting, weight in zip(sightings, weigh(sightings), strict=True):
        fit = posed(sighting, scene.picture.shape)
        if sighting in fitted and sighting.likeness < CLOSE:
            bent = fitted[sighting]
            fit = replace(bent, box=fit.box) if sighting.likeness > _ALIGNED else bent
        ink = weight.energy - fit.energy
        found.append(Copy(replace(fit, terms={**fit.terms, INK: ink}), sighting, weight))
    return found + [Copy(fit) for fit in others]


def _survey(pattern: Pattern, expected: complex | None, scene: Scene) -> Survey:
    """A scan is searched with an example as soft as itself, which its best places tell."""
    paths = scene.paths if pattern.ink.paths else None
    if scene.picture.is_plotted:
        return Survey(scene.sheet, pattern, expected).search(True, paths)
    pattern = pattern.scanned(abs(expected)) if expected else pattern
    survey = Survey(scene.sheet, pattern, expected).search(False, paths)
    best = [one.patch for one in survey.sightings[:_GAUGES] if one.likeness > _ALIGNED]
    soft = pattern.as_soft_as(best) if best else pattern
    return survey if soft is pattern else Survey(scene.sheet, soft, expected).search(False, paths)


def verify(sightings: list[Sighting], scene: Scene) -> None:
    """It knows exact copies in pixels, as on the example's own sheets. A bare word is read."""
    pack = next((pack for pack in scene.pool.packs if pack.verifies), None)
    if not (pack and sightings and sightings[0].expected) or scene.picture.is_plotted:
        return
    if sightings[0].pattern.is_word:
        return
    standard = consensus(sightings)
    places = [place_view(one, standard) for one in sightings]
    energies = pack.verify(example_view(sightings[0].pattern, standard), places)
    for sighting, energy in zip(sightings, energies, strict=True):
        sighting.verified = energy


def _note_paths(sighting: Sighting, scene: Scene) -> None:
    """At whatever size and angle it was found."""
    pattern = sighting.pattern
    if pattern.ink.paths and not sighting.shared and sighting.likeness > _ALIGNED and scene.paths:
        poses = (sighting.pose @ one for one in pattern.symmetries)
        sighting.shared = max(scene.paths.shared(*pattern.plotted, pose) for pose in poses)


def _is_stemmed(sighting: Sighting) -> bool:
    standard = sighting.pattern.standard
    is_like = not sighting.plotted and standard.leads > 0 and sighting.likeness > _STEMMED[0]
    return is_like and sighting.difference(standard).unwired < _STEMMED[1]


def _is_among_letters(sighting: Sighting, scene: Scene) -> bool:
    standard, sheet = sighting.pattern.standard, sighting.pattern.sought_on(scene.sheet)
    size, exact = sighting.pixels, sighting.likeness >= _EXACT
    if (exact and (sighting.plotted or standard.leads)) or _is_stemmed(sighting):
        return False
    if sighting.plotted and standard.leads and sighting.difference(standard).unwired < _WIRED:
        return False
    is_small = size < _LOOP[sighting.plotted] and standard.leads < 2
    return (is_small or (sighting.plotted and not standard.leads)) and is_letter(
        sheet, standard, sighting.pose, exact
    )


def _is_read_as_text(sighting: Sighting, scene: Scene) -> bool:
    """Blur joins letters, so that only the reader can tell the loop of one from a plain symbol."""
    standard = sighting.pattern.standard
    rows, columns = np.nonzero(standard.core & standard.ridge)
    if (
        not (standard.is_plain and len(rows))
        or sighting.likeness >= _EXACT
        or _is_stemmed(sighting)
    ):
        return False
    return bool(scene.tracing.text_at(mapped(sighting.pose, columns + 1j * rows)).mean() > _TEXT)


def is_worth_reading(sighting: Sighting) -> bool:
    if sighting.fitted is not None and sighting.fitted < 0.5:
        return True
    likeness, lack = _WORTH_READING
    return (
        sighting.likeness > likeness and sighting.difference(sighting.pattern.standard).lack < lack
    )


def noted(sightings: list[Sighting], scene: Scene) -> list[Sighting]:
    """With what only the page can tell of each: its colour and its words."""
    budget = _READINGS * (1 + scene.picture.gray.size // _PAGE)
    parts = () if scene.picture.is_plotted else mere_parts(sightings, scene.sheet)
    wipe_twins(sightings)
    for rank, one in enumerate(sightings):
        figure, one.plotted = one.pattern.figure, scene.picture.is_plotted
        _note_paths(one, scene)
        wipe_notes(one, scene)
        one.hue = hue_of(color_at(scene.picture, one)) if scene.picture.has_colors else 0
        if (standard := one.pattern.standard).is_plain and standard.core.any():
            one.shade = float(np.median(shades_at(scene.picture, one)[standard.core]))
        one.is_letter = standard.is_plain and _is_among_letters(one, scene)
        one.is_part = one in parts
        is_likely = rank < budget or (bool(figure.words) and one.likeness > CLOSE)
        captions = [caption.text for caption in one.pattern.ink.captions]
        legible = _legible(one, scene)
        words = [word for word in figure.words if word in legible or word not in captions]
        if (words or legible) and is_likely and is_worth_reading(one):
            around = Surroundings(scene.lettering, one)
            one.words = around.captions(legible)
            one.lettered = tuple(corner for line in around.spelled for corner in line.corners)
            one.worded = all(
                word in (one.words or ())
                or (word not in captions and any(fits_pattern(x, word) for x in around.lines()))
                for word in words
            )
        else:
            one.worded = not words
    return sightings


def _legible(sighting: Sighting, scene: Scene) -> list[str]:
    """The example's words that can be asked of a place. Its file may have told what OCR cannot."""
    ink = sighting.pattern.ink
    if not ink.unlettered or scene.sheet.bare is not scene.sheet:
        return [one.text for one in ink.captions]
    few = ink.captions if len(ink.captions) <= FIELDS else ()
    return [one.text for one in few if one.size[0] * sighting.size >= _LEGIBLE]


def posed(sighting: Sighting, shape: tuple[int, int]) -> Fit:
    """The layout at a sighting's pose. Its box fits the ink."""
    pattern, pose = sighting.pattern, sighting.pose
    placed = {name: mapped(pose, path) for name, path in pattern.paths.items()}
    paths = {
        name: np.column_stack([p.imag, p.real]).astype(np.float32) for name, p in placed.items()
    }
    size, mirrored = sighting.size, bool(np.linalg.det(pose) < 0)
    # A symbol of another size is often drawn with the same pen.
    pen = size * pattern.standard.boldness(sighting.patch) if abs(size - 1) > _RESIZED else size
    pen = float(np.clip(pen, min(1, size), max(1, size)))
    widths = {name: max(1, one.width * pen) for name, one in pattern.figure.strokes.items()}
    box = _bounds(
        np.append(mapped(pose, pattern.outline), () if pattern.is_word else sighting.lettered),
        scale_of(pose) / 2 + min(_PAPER, pattern.paper * scale_of(pose)),
        shape,
    )
    turn = float(np.degrees(-np.angle(factor_of(pose) * (-1 if mirrored else 1))))
    placing = pose @ np.linalg.inv(pattern.home)
    return Fit(
        paths, widths, dict.fromkeys(paths, 0.0), {}, box, turn % 360, size, mirrored, placing
    )


def _bounds(points: np.ndarray, margin: float, shape: tuple[int, int]) -> Box:
    low = np.rint([points.imag.min() - margin + 0.5, points.real.min() - margin + 0.5])
    high = np.rint([points.imag.max() + margin + 0.5, points.real.max() + margin + 0.5])
    low = low.clip(0, np.subtract(shape, 1))
    top, left, bottom, right = map(int, (*low, *high.clip(low + 1, shape)))
    return top, left, bottom, right
