"""Counting what a document offers by itself, to see which of it are symbols."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

from zeroc.concepts.concept import Concept
from zeroc.concepts.library import Library
from zeroc.counting.areas import Area, check_areas
from zeroc.counting.counts import Counts
from zeroc.counting.documents import search
from zeroc.counting.page import box_of
from zeroc.counting.takeoff import Takeoff
from zeroc.discovery.blobs import is_marginal
from zeroc.discovery.discover import candidates_in, free_names, repeated_symbols
from zeroc.finder import Finder
from zeroc.learn.terms import Terms
from zeroc.pictures.picture import Picture
from zeroc.pictures.region import Box

_SAME = 8
"""The pixels within which two boxes are taken for one place."""

Pages = Sequence[str | Picture]


def repeated(
    model: Finder,
    library: Library,
    terms: Terms,
    pages: Pages,
    jobs: int | None,
    progress: Callable[[int, int], object] | None,
) -> tuple[list[Concept], Counts]:
    """The symbols that keep two places or more in a contest of all, numbered from the commonest."""
    learned = repeated_symbols(model, library, terms, candidates_in(model, pages, jobs))
    names, pupil = tuple(concept.name for concept in learned), model._knowing(learned)
    finds = list(search(pupil, names, pages, jobs=jobs, progress=progress, tolerant=False))
    counts = Takeoff(names, finds).counts()
    kept = [name for name in names if counts.totals[name] > 1 and not _is_of_form(name, counts)]
    kept.sort(key=lambda name: -counts.totals[name])
    renamed = dict(zip(kept, free_names(library.concepts), strict=False))
    concepts = [replace(one, name=renamed[one.name]) for one in learned if one.name in renamed]
    return concepts, Takeoff(tuple(kept), finds).counts().renamed(renamed)


def _is_of_form(name: str, counts: Counts) -> bool:
    """Whether it mostly stands at the same places of every page's margin, as in a title block."""
    places = Counter(
        (tuple(side // _SAME for side in box), is_marginal(box, (0, 0, *page.shape)))
        for page in counts.pages
        for box in (box_of(match) for match in page.matches if match.concept == name)
    )
    often = max(2, len(counts.pages) / 2)
    fixed = sum(count for (_, marginal), count in places.items() if marginal and count > often)
    return fixed > places.total() / 2


def legend_among(pages: Pages, legend: Box | Area) -> tuple[str | Picture, Area]:
    """The first page that a legend is on, and the area that leaves it out there."""
    area = legend if isinstance(legend, Area) else Area(legend)
    sources = [page if isinstance(page, str) else page.source for page in pages]
    check_areas([area], sources)
    at = next(at for at, source in enumerate(sources) if area.is_on(source))
    return pages[at], Area(area.box, "", sources[at], False)
