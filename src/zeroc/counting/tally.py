"""Counting: each place goes to the concept that explains it best."""

import logging
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from zeroc import batch
from zeroc.concepts.library import spelled
from zeroc.counting.counts import Counts
from zeroc.counting.places import Page, Place
from zeroc.errors import LimitError, ZeroCError
from zeroc.match.boxes import near_pairs
from zeroc.match.match import Match
from zeroc.match.overlaps import resolve_overlaps, share_place
from zeroc.model import ImageLike, Model
from zeroc.outputs import identity
from zeroc.pictures.names import split_name
from zeroc.pictures.picture import Picture
from zeroc.pictures.read import Reader
from zeroc.routing import Router

NEAR = 0.4
"""A near miss has this share of the score that a match needs."""


def count(
    model: Model,
    concepts: Sequence[str],
    images: Sequence[ImageLike],
    min_score: float | None,
    whole: bool,
    background: int | str | None,
    jobs: int,
    progress: Callable[[int, int], object] | None,
) -> Counts:
    """See `Model.count`."""
    if not images or jobs < 1:
        raise ZeroCError("give at least one picture to count in, and at least one job")
    names = distinct_concepts(model, concepts)
    listed = list(_listed(model, images, background))
    job = counting_job(Router(model), names, min_score, whole, background)
    pages = []
    answers = batch.run(job, listed, len(listed), jobs)
    for done, (image, found) in enumerate(zip(listed, answers, strict=True), 1):
        for page in found:
            if isinstance(page, batch.Failure):
                raise ZeroCError(page.message)
            if isinstance(image, Picture):
                page = replace(page, read=partial(Reader(image.kind).read_one, image), file=None)
            pages.append(page)
        if progress:
            progress(done, len(listed))
    return Counts(names, tuple(pages))


def distinct_concepts(model: Model, names: Sequence[str]) -> tuple[str, ...]:
    """Each concept once, as the model spells it."""
    if not names:
        raise ZeroCError("name at least one concept to count")
    for name in names:
        model.check(name)
    known = [*model.concepts, *model.primitives]
    return tuple(dict.fromkeys(spelled(name, known) or name for name in names))


def distinct_pages(paths: Iterable[str]) -> list[str]:
    """The pages of files and folders. One that is named twice is counted once."""
    files: dict[object, str] = {}
    pages: dict[str, None] = {}
    for name in batch.pages_in(paths):
        file = split_name(name)[0]
        pages[files.setdefault(identity(file), file) + name.removeprefix(file)] = None
    return list(pages)


def counting_job(
    router: Router,
    concepts: Sequence[str],
    min_score: float | None,
    whole: bool,
    background: int | str | None,
) -> batch.Job:
    """A job that answers with a `Page`."""
    answer = partial(
        _count_page, concepts=concepts, min_score=min_score, whole=whole, background=background
    )
    return batch.Job(router, answer, background)


def least_score(model: Model, name: str, min_score: float | None = None) -> float:
    """The score that a match needs. An exact match is taken to need even odds."""
    own = model.concepts.get(name)
    scores = min_score, own and own.min_score, model.min_score
    return next((score for score in scores if score is not None), 0.5)


def contest(
    ask: Callable[[str, float | None], Sequence[Match]],
    min_score: float | None,
    floors: Mapping[str, float],
) -> tuple[list[Match], list[Match]]:
    """The matches and near misses that keep their places on a page.

    `ask` finds a concept with a least score. `floors` has that of each concept's near misses.
    """
    matches = resolve_overlaps(
        [match for name in floors for match in ask(name, min_score) if match.box]
    )
    try:
        doubtful = [match for name in floors for match in ask(name, floors[name]) if match.box]
    except LimitError as error:
        logging.getLogger("zeroc").warning("near misses were not sought: %s", error)
        doubtful = []
    boxes = (
        np.array([(one.ink or one).box for one in some], int).reshape(-1, 4)
        for some in (doubtful, matches)
    )
    pairs = zip(*near_pairs(next(boxes), next(boxes), -1), strict=True)
    taken = {int(one) for one, other in pairs if share_place(doubtful[one], matches[other])}
    return matches, resolve_overlaps(
        [one for index, one in enumerate(doubtful) if index not in taken]
    )


def _count_page(
    model: Model,
    image: ImageLike,
    concepts: Sequence[str],
    min_score: float | None,
    whole: bool,
    background: int | str | None,
) -> Page:
    def ask(name: str, least: float | None) -> Sequence[Match]:
        return model.detect(name, image, all=True, whole=whole, min_score=least)

    floors = {name: NEAR * least_score(model, name, min_score) for name in concepts}
    matches, misses = contest(ask, min_score, floors)
    picture = image.picture
    reader = Reader(picture.kind, max(picture.shape), background, tell=_told_already)
    return Page(
        picture.source,
        picture.given_shape,
        {name: sum(match.concept == name for match in matches) for name in concepts},
        _places(matches),
        _places(misses),
        partial(reader.read_one, picture.source),
        Path(split_name(picture.source)[0]),
    )


def _told_already(source: str, assumed: str) -> None:
    """The first reading said what it assumed."""


def _places(matches: Sequence[Match]) -> tuple[Place, ...]:
    return tuple(map(Place.of, sorted(matches, key=lambda match: -match.score)))


def _listed(
    model: Model, images: Sequence[ImageLike], background: int | str | None
) -> Iterator[str | Picture]:
    """Pages by name, and then the images that are in memory, numbered."""
    yield from distinct_pages(os.fspath(i) for i in images if isinstance(i, str | os.PathLike))
    held = (getattr(i, "picture", i) for i in images if not isinstance(i, str | os.PathLike))
    for number, image in enumerate(held, 1):
        for picture in model.read(image, background=background):
            yield (
                replace(picture, source=f"image {number}") if picture.source == "image" else picture
            )
