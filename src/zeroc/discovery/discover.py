"""Learning the examples that a document offers by itself."""

from collections.abc import Container, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count
from typing import NamedTuple

import cv2
import numpy as np
from scipy import ndimage
from skimage.morphology import skeletonize

from zeroc import batch, limits
from zeroc.concepts.concept import Concept
from zeroc.concepts.graph import Graph
from zeroc.concepts.ink import FOREIGN, LEAD
from zeroc.concepts.library import Library
from zeroc.discovery.blobs import Blob, blobs_on
from zeroc.discovery.legends import legend_rows
from zeroc.discovery.repeats import one_of_each_size, repeats
from zeroc.errors import ZeroCError
from zeroc.finder import Finder
from zeroc.ink.letters import is_letter
from zeroc.ink.pattern import Pattern, pattern_of
from zeroc.ink.planes import blurred, dilated, enclosed, inked, rim, slopes
from zeroc.learn.example import Example
from zeroc.learn.figure import FigureLearner
from zeroc.learn.terms import Terms
from zeroc.learn.twins import copies_in, twins
from zeroc.match.scene import Scene
from zeroc.pictures.lines import Line
from zeroc.pictures.picture import Picture
from zeroc.pictures.region import Box
from zeroc.routing import Router

PREFIX = "symbol-"
_TALLEST = 70
"""The pixels down the box of a lone letter."""
_MARKS = set("0OoXx")
"""What a ring or a cross is read as."""
_SLANTED = 0.3
"""A symbol without a loop has at least this share of its edges at a slant of 9° or more."""


class Candidate(NamedTuple):
    page: str | Picture
    box: Box
    """At working size."""
    is_resized: bool
    """Whether an earlier one has its shape, at another size."""


def candidates_in(
    model: Finder, pages: Sequence[str | Picture], jobs: int | None
) -> list[Candidate]:
    """An example of each shape that repeats, the commonest first."""
    places: list[tuple[str | Picture, Blob]] = []
    answers = batch.run(batch.Job(Router(model), _blobs), pages, len(pages), jobs)
    for page, (*_, found) in zip(pages, answers, strict=True):
        places += [] if isinstance(found, batch.Failure) else [(page, blob) for blob in found]
    blobs = [blob for _, blob in places]
    return [
        Candidate(places[at][0], blobs[at].box, at != group[0])
        for group in repeats(blobs)
        for at in one_of_each_size(group, blobs)
    ][: limits.DISCOVERED]


def _blobs(model: Finder, image: Scene) -> list[Blob]:
    return blobs_on(image.picture, bool(image.sheet.border))


def repeated_symbols(
    model: Finder, library: Library, terms: Terms, candidates: Sequence[Candidate]
) -> list[Concept]:
    """Those of the examples that are no words, and not known already. Each page is read once."""
    learned: dict[int, Concept] = {}
    names = [*zip(candidates, free_names(library.concepts), strict=False)]
    for page in dict.fromkeys(one.page for one in candidates):
        (scene,) = model.batch([page])
        for rank, (candidate, name) in enumerate(names):
            if candidate.page != page or _is_character(scene, candidate.box):
                continue
            with suppress(ZeroCError):
                learner = FigureLearner(name, library, terms, words=False, is_clean=True)
                concept = learner.learn([Example(scene, candidate.box)], [])
                figure, known = concept.figure, list(library.symbols())
                if (
                    figure
                    and figure.ink
                    and (pattern_of(figure).standard.is_plain or not candidate.is_resized)
                    and _is_telling(pattern_of(figure))
                    and not _is_letter(library.graph_of(concept), scene, candidate.box)
                    and not twins(figure, scene, candidate.box, known)
                ):
                    learned[rank], library = concept, library.extended({name: concept})
    return [learned[rank] for rank in sorted(learned)]


def _is_character(scene: Scene, box: Box) -> bool:
    """Whether it is loose ink that spells something, as the letters along a sheet's border do."""
    top, left, bottom, right = box
    ink = inked(scene.picture.gray[top:bottom, left:right])
    if bottom - top > _TALLEST or not ink.any() or (ink & rim(ink.shape)).any():
        return False
    x, y, width, height = cv2.boundingRect(ink.view(np.uint8))
    middle = complex(left + x + (width - 1) / 2, top + y + (height - 1) / 2)
    line = scene.lettering.read_at(Line("", middle, width, height))
    return line.is_sure and line.text.isascii() and line.text.isalnum() and line.text not in _MARKS


def _is_letter(symbol: Graph, scene: Scene, box: Box) -> bool:
    """Whether it is a mere outline in a row of others, as in text that is drawn as paths."""
    return any(
        one.pattern.standard.is_plain and is_letter(scene.sheet, one.pattern.standard, one.pose)
        for _, one in copies_in(box, scene, [symbol])
    )


def _is_telling(pattern: Pattern) -> bool:
    """Whether it is more than a word, a junction's dot, or wires that meet or bend."""
    standard = pattern.standard
    core, area = standard.core, standard.hull.sum()
    is_dot = core.sum() > 0.85 * area > 0.5 * standard.size**2 and LEAD in standard.roles
    slope = slopes(blurred(standard.darkness, 1))[dilated(core, 1)]
    slanted = np.abs(slope) @ (np.cos(4 * np.angle(slope)) < 0.8) / max(np.abs(slope).sum(), 1e-6)
    has_loop = enclosed(~core).sum() > 0.1 * area
    if pattern.is_word or is_dot:
        return False
    line = skeletonize((standard.darkness > 0.4) & (standard.roles != FOREIGN) & pattern.inside)
    ends = (line & (ndimage.convolve(line.astype(int), np.ones((3, 3), int)) == 2)).sum()
    is_bend = ends <= 2 and standard.is_plain
    return bool(has_loop or (slanted > _SLANTED and not is_bend))


def free_names(taken: Container[str]) -> Iterator[str]:
    return (name for number in count(1) if (name := f"{PREFIX}{number}") not in taken)


def legend_symbols(scene: Scene, box: Box, library: Library, terms: Terms) -> list[Concept]:
    """Each under its own name, and a number if that is taken."""
    learned: dict[str, Concept] = {}
    for row in legend_rows(scene, box):
        names = (row.name + f"-{number}" * (number > 1) for number in count(1))
        name = next(one for one in names if one not in {*learned, *library.concepts, "format"})
        with suppress(ZeroCError):
            learner = FigureLearner(name, library, terms, is_clean=True)
            concept = learner.learn([Example(scene, row.box)], [])
            learned[name] = replace(concept, description=row.text)
    if not learned:
        raise ZeroCError(
            f"{Example(scene, box)}: no symbol there has a name to its right; box the legend's rows"
        )
    return list(learned.values())
