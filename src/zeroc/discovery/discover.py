"""Learning the examples that a document offers by itself."""

from collections import Counter
from collections.abc import Container, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count
from typing import NamedTuple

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
from zeroc.discovery.repeats import repeats
from zeroc.errors import ZeroCError
from zeroc.finder import Finder
from zeroc.ink.letters import is_letter
from zeroc.ink.pattern import Pattern, pattern_of
from zeroc.ink.planes import blurred, dilated, enclosed, slopes
from zeroc.learn.example import Example
from zeroc.learn.figure import FigureLearner
from zeroc.learn.terms import Terms
from zeroc.learn.twins import copies_in, twins
from zeroc.match.scene import Scene
from zeroc.pictures.picture import Picture
from zeroc.pictures.region import Box
from zeroc.routing import Router

PREFIX = "symbol-"
_SLANTED = 0.3
"""A symbol without a loop has at least this share of its edges at a slant of 9° or more."""


class Candidate(NamedTuple):
    page: str | Picture
    box: Box
    """At working size."""
    is_fixed: bool
    """Whether it stands at the same place on most pages, as a cell of a title block does."""


def candidates_in(
    model: Finder, pages: Sequence[str | Picture], jobs: int | None
) -> list[Candidate]:
    """An example of each shape that repeats, the commonest first."""
    places: list[tuple[str | Picture, Blob]] = []
    answers = batch.run(batch.Job(Router(model), _blobs), pages, len(pages), jobs)
    for page, (*_, found) in zip(pages, answers, strict=True):
        places += [] if isinstance(found, batch.Failure) else [(page, blob) for blob in found]
    groups = repeats([blob for _, blob in places])[: limits.DISCOVERED]
    spots = Counter(blob.box for _, blob in places)
    often = max(2, len(pages) / 2)
    return [
        Candidate(
            places[group[0]][0],
            places[group[0]][1].box,
            bool(np.median([spots[places[at][1].box] for at in group]) > often),
        )
        for group in groups
    ]


def _blobs(model: Finder, image: Scene) -> list[Blob]:
    return blobs_on(image.picture)


def repeated_symbols(
    model: Finder, library: Library, terms: Terms, candidates: Sequence[Candidate]
) -> list[Concept]:
    """Those of the examples that are no words, and not known already. Each page is read once."""
    learned: dict[int, Concept] = {}
    names = [*zip(candidates, free_names(library.concepts), strict=False)]
    for page in dict.fromkeys(one.page for one in candidates):
        (scene,) = model.batch([page])
        for rank, (candidate, name) in enumerate(names):
            if candidate.page != page:
                continue
            with suppress(ZeroCError):
                learner = FigureLearner(name, library, terms, words=False)
                concept = learner.learn([Example(scene, candidate.box)], [])
                figure, known = concept.figure, list(library.symbols())
                if (
                    figure
                    and figure.ink
                    and _is_telling(pattern_of(figure), candidate.is_fixed)
                    and not _is_letter(library.graph_of(concept), scene, candidate.box)
                    and not twins(figure, scene, candidate.box, known)
                ):
                    learned[rank], library = concept, library.extended({name: concept})
    return [learned[rank] for rank in sorted(learned)]


def _is_letter(symbol: Graph, scene: Scene, box: Box) -> bool:
    """Whether it is a mere outline in a row of others, as in text that is drawn as paths."""
    return any(
        one.pattern.standard.is_plain and is_letter(scene.sheet, one.pattern.standard, one.pose)
        for _, one in copies_in(box, scene, [symbol])
    )


def _is_telling(pattern: Pattern, is_fixed: bool) -> bool:
    """Whether it is more than a word, a junction's dot, a cell, or wires that meet or bend."""
    standard = pattern.standard
    core, area = standard.core, standard.hull.sum()
    is_dot = core.sum() > 0.85 * area > 0.5 * standard.size**2 and LEAD in standard.roles
    slope = slopes(blurred(standard.darkness, 1))[dilated(core, 1)]
    slanted = np.abs(slope) @ (np.cos(4 * np.angle(slope)) < 0.8) / np.abs(slope).sum()
    has_loop = enclosed(~core).sum() > 0.1 * area
    if pattern.is_word or is_dot or (is_fixed and slanted < _SLANTED):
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
            concept = FigureLearner(name, library, terms).learn([Example(scene, row.box)], [])
            learned[name] = replace(concept, description=row.text)
    if not learned:
        raise ZeroCError(
            f"{Example(scene, box)}: no symbol there has a name to its right; box the legend's rows"
        )
    return list(learned.values())
