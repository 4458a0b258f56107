"""One job: its documents, symbols, areas, verdicts and counts."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import final

from zeroc.counting.counts import Counts
from zeroc.counting.decide import Ruling, decide
from zeroc.counting.finds import Finds
from zeroc.counting.page import Page
from zeroc.counting.verdicts import Area, Verdict, is_within, overruled


@final
@dataclass
class Takeoff:
    """The command, `Model.count` and the workbench are views of it.

    Its counts follow from its fields as they are now, so removing a verdict or an area takes it
    back. Boxes refer to the images as they were given.

    >>> from zeroc import load
    >>> from zeroc.counting.documents import search
    >>> takeoff = Takeoff(("line",), list(search(load(), ["line"], [[[1, 0, 1]] * 3])))
    >>> takeoff.counts().totals
    {'line': 2}
    >>> takeoff.areas.append(Area("image 1", (0, 0, 3, 1), keep=False))
    >>> takeoff.counts().totals
    {'line': 1}
    """

    symbols: tuple[str, ...]
    pages: list[Finds] = field(default_factory=list)
    """Those of one document follow each other."""
    areas: list[Area] = field(default_factory=list)
    verdicts: list[Verdict] = field(default_factory=list)
    """In the order in which they were given."""
    thresholds: dict[str, float] = field(default_factory=dict)
    """New scores for symbols. They sort the places of pages that were searched with others."""

    def take(self, pages: Iterable[Finds]) -> Iterator[Page]:
        """Add pages as they come, and give their counts as soon as a document is complete."""
        for document in _documents(pages):
            self.pages += document
            yield from map(self._counted, document, self._rulings(document))

    def rulings(self) -> list[list[Ruling]]:
        """For each page, what becomes of its matches, from the best."""
        return [some for document in _documents(self.pages) for some in self._rulings(document)]

    def counts(self) -> Counts:
        return Counts(self.symbols, tuple(map(self._counted, self.pages, self.rulings())))

    def _rulings(self, document: Sequence[Finds]) -> Iterator[list[Ruling]]:
        for page, decided in zip(document, decide(document), strict=True):
            rulings = [self._sorted(r, page) for r in decided if r.match.concept in self.symbols]
            for index, verdict in enumerate(self.verdicts):
                if verdict.source == page.source and verdict.match.concept in self.symbols:
                    rulings = overruled(rulings, verdict, index)
            if areas := [area for area in self.areas if area.source == page.source]:
                rulings = [one for one in rulings if is_within(areas, one.match)]
            yield sorted(rulings, key=lambda one: -one.match.score)

    def _sorted(self, ruling: Ruling, page: Finds) -> Ruling:
        """The ruling under a threshold that has moved since the page was searched."""
        least = self.thresholds.get(ruling.match.concept)
        if least is None or least == page.thresholds[ruling.match.concept]:
            return ruling
        if ruling.match.score >= least:
            return ruling._replace(standing="counted")
        return ruling._replace(standing="near miss") if ruling.standing == "counted" else ruling

    def _counted(self, page: Finds, rulings: Sequence[Ruling]) -> Page:
        matches, misses, variants = (
            tuple(one.match for one in rulings if one.standing == standing)
            for standing in ("counted", "near miss", "variant")
        )
        counts = {name: sum(match.concept == name for match in matches) for name in self.symbols}
        return Page(
            page.source, page.shape, counts, matches, misses, page.read, page.file, variants
        )


def _documents(pages: Iterable[Finds]) -> Iterator[list[Finds]]:
    return (list(some) for _, some in groupby(pages, lambda page: page.document))
