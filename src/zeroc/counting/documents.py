"""The pages and the symbols that a user names, and the search of many pages."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby, islice
from typing import Any

from zeroc import batch
from zeroc.concepts.figure import Figure
from zeroc.concepts.library import spelled
from zeroc.counting.decide import sightings_in
from zeroc.counting.finds import Finds, find
from zeroc.errors import ZeroCError
from zeroc.finder import Finder, ImageLike
from zeroc.outputs import identity
from zeroc.pictures.names import split_name
from zeroc.pictures.picture import Picture
from zeroc.pictures.read import Reader
from zeroc.routing import Router


def distinct_concepts(model: Finder, names: Sequence[str]) -> tuple[str, ...]:
    """Each concept once, as the model spells it."""
    if not names:
        raise ZeroCError("name at least one concept to count")
    for name in names:
        model.check(name)
    known = [*model.concepts, *model.primitives]
    return tuple(dict.fromkeys(spelled(name, known) or name for name in names))


def distinct_pages(paths: Iterable[str]) -> list[str]:
    """The pages of files and folders, file by file. One that is named twice is counted once."""
    files: dict[object, tuple[str, dict[str, None]]] = {}
    for name in batch.pages_in(paths):
        file = split_name(name)[0]
        first, pages = files.setdefault(identity(file), (file, {}))
        pages[first + name.removeprefix(file)] = None
    return [page for _, pages in files.values() for page in pages]


def finds_on(
    pages: Sequence[str | Picture],
    router: Router,
    symbols: Sequence[str],
    min_score: float | None = None,
    whole: bool = False,
    background: int | str | None = None,
    jobs: int | None = 1,
    tolerant: bool = True,
) -> Iterator[list[Any]]:
    """For each page, its `Finds`, after any `batch.Note`; or a `batch.Failure`.

    A symbol's ink is first sought on all pages of a document. The costly tolerant search is then
    made only for the symbols of which the document has no close copy, and only if `tolerant`.
    """

    def run(pages: Sequence[Any], symbols: Sequence[str], settled: Any) -> Iterator[list[Any]]:
        answer = partial(
            find,
            symbols=symbols,
            min_score=min_score,
            whole=whole,
            background=background,
            settled=settled,
        )
        return batch.run(batch.Job(router, answer, background), pages, len(pages), jobs)

    def document_of(page: str | Picture) -> object:
        return split_name(page)[0] if isinstance(page, str) else id(page)

    if not tolerant:
        yield from run(pages, symbols, None)
        return
    documents = [list(some) for _, some in groupby(pages, document_of)]
    for several, some in groupby(documents, lambda document: len(document) > 1):
        listed = list(some)
        answers = run(
            [page for document in listed for page in document], symbols, None if several else ()
        )
        for document in listed if several else ():
            yield from _completed(document, list(islice(answers, len(document))), run)
        yield from answers


def _completed(
    pages: Sequence[Any], answers: list[list[Any]], run: Callable[..., Iterator[list[Any]]]
) -> list[list[Any]]:
    """One document's answers, with the tolerant search where it is needed."""
    read = [index for index, answer in enumerate(answers) if isinstance(answer[-1], Finds)]
    document = [answers[index][-1] for index in read]
    settled, wanting = unsettled(document)
    if wanting:
        for index, (*_, again) in zip(
            read, run([pages[i] for i in read], wanting, settled), strict=True
        ):
            answers[index][-1] = (
                answers[index][-1].joined(again) if isinstance(again, Finds) else again
            )
    return answers


def unsettled(document: Sequence[Finds]) -> tuple[frozenset[Figure], list[str]]:
    """The layouts that have close copies in a document, and the symbols that hold another one."""
    if not any(page.hurried for page in document):
        return frozenset(), []
    from zeroc.ink.weighing import is_settled  # A grid is counted without OpenCV.

    settled = frozenset(
        figure for figure, found in sightings_in(document).items() if is_settled(found)
    )
    wanting = (name for page in document for name, own in page.hurried.items() if own - settled)
    return settled, list(dict.fromkeys(wanting))


def search(
    model: Finder,
    symbols: Sequence[str],
    images: Sequence[ImageLike],
    min_score: float | None = None,
    whole: bool = False,
    background: int | str | None = None,
    jobs: int | None = 1,
    progress: Callable[[int, int], object] | None = None,
    tolerant: bool = True,
) -> Iterator[Finds]:
    """The finds on every page. The first failure ends it."""
    listed = list(listed_pages(model, images, background))
    answers = finds_on(listed, Router(model), symbols, min_score, whole, background, jobs, tolerant)
    for done, (image, found) in enumerate(zip(listed, answers, strict=True), 1):
        for page in found:
            if isinstance(page, batch.Failure):
                raise ZeroCError(page.message)
            if isinstance(image, Picture):
                page = replace(page, read=partial(Reader(image.kind).read_one, image), file=None)
            yield page
        if progress:
            progress(done, len(listed))


def listed_pages(
    model: Finder, images: Sequence[ImageLike], background: int | str | None
) -> Iterator[str | Picture]:
    """Pages by name, and then the images that are in memory, numbered."""
    yield from distinct_pages(os.fspath(i) for i in images if isinstance(i, str | os.PathLike))
    held = (getattr(i, "picture", i) for i in images if not isinstance(i, str | os.PathLike))
    for number, image in enumerate(held, 1):
        for picture in model.read(image, background=background):
            yield (
                replace(picture, source=f"image {number}") if picture.source == "image" else picture
            )
