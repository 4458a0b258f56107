"""The pages and the symbols that a user names, and the search of many pages."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from zeroc import batch
from zeroc.concepts.library import spelled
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


def finding(
    router: Router,
    symbols: Sequence[str],
    min_score: float | None,
    whole: bool,
    background: int | str | None,
) -> batch.Job:
    """A job that answers with a page's `Finds`."""
    answer = partial(find, symbols=symbols, min_score=min_score, whole=whole, background=background)
    return batch.Job(router, answer, background)


def search(
    model: Finder,
    symbols: Sequence[str],
    images: Sequence[ImageLike],
    min_score: float | None = None,
    whole: bool = False,
    background: int | str | None = None,
    jobs: int = 1,
    progress: Callable[[int, int], object] | None = None,
) -> Iterator[Finds]:
    """The finds on every page. The first failure ends it."""
    listed = list(_listed(model, images, background))
    job = finding(Router(model), symbols, min_score, whole, background)
    answers = batch.run(job, listed, len(listed), jobs)
    for done, (image, found) in enumerate(zip(listed, answers, strict=True), 1):
        for page in found:
            if isinstance(page, batch.Failure):
                raise ZeroCError(page.message)
            if isinstance(image, Picture):
                page = replace(page, read=partial(Reader(image.kind).read_one, image), file=None)
            yield page
        if progress:
            progress(done, len(listed))


def _listed(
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
