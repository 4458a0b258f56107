"""One job: its documents, symbols, areas, verdicts and counts."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import final

from zeroc.counting.areas import Area, area_of, is_counted
from zeroc.counting.counts import Counts
from zeroc.counting.decide import Ruling, decide
from zeroc.counting.finds import Finds
from zeroc.counting.links import linked
from zeroc.counting.page import Page, box_of
from zeroc.counting.verdicts import Verdict, compared, overruled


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
    >>> takeoff.areas.append(Area((0, 0, 3, 1), keep=False))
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
    links: bool = False
    """Whether each page's wires are traced."""
    untaught: list[Finds] = field(default_factory=list)
    """If verdicts have amended concepts: the `pages`, as those concepts found them before."""

    def take(self, pages: Iterable[Finds]) -> Iterator[Page]:
        """Add pages as they come, and give their counts as soon as a document is complete."""
        for document in _documents(pages):
            self.pages += document
            yield from map(self._counted, document, self._rulings(document))

    def rulings(self) -> list[list[Ruling]]:
        """For each page, what becomes of its matches, from the best."""
        pages = [some for document in _documents(self.pages) for some in self._rulings(document)]
        if not self.untaught:
            return pages
        return list(map(compared, replace(self, pages=self.untaught, untaught=[]).rulings(), pages))

    def counts(self, rulings: Sequence[Sequence[Ruling]] | None = None) -> Counts:
        """Its `rulings` may be given, if they are at hand."""
        return Counts(
            self.symbols, tuple(map(self._counted, self.pages, rulings or self.rulings()))
        )

    def _rulings(self, document: Sequence[Finds]) -> Iterator[list[Ruling]]:
        for page, decided in zip(document, decide(document), strict=True):
            rulings = [self._sorted(r, page) for r in decided if r.match.concept in self.symbols]
            for index, verdict in enumerate(self.verdicts):
                if verdict.source == page.source and verdict.match.concept in self.symbols:
                    rulings = overruled(rulings, verdict, index)
            areas = [area for area in self.areas if area.is_on(page.source)]
            rulings = [one for one in rulings if is_counted(areas, one.match)]
            yield sorted(self._listed(rulings, areas), key=lambda one: -one.match.score)

    def _listed(self, rulings: Sequence[Ruling], areas: Sequence[Area]) -> Iterator[Ruling]:
        """With each match's area and verdict. Those that count are numbered from the top down."""
        counted = [one for one in rulings if one.standing == "counted"]
        order = sorted(counted, key=lambda one: (box_of(one.match), one.match.concept))
        numbers = {id(one): number for number, one in enumerate(order, 1)}
        for one in rulings:
            given = None if one.verdict is None else self.verdicts[one.verdict]
            verdict = ("added" if given.added else "accepted") if given and given.right else None
            area, number = area_of(areas, one.match), numbers.get(id(one))
            yield one._replace(match=replace(one.match, area=area, number=number, verdict=verdict))

    def _sorted(self, ruling: Ruling, page: Finds) -> Ruling:
        """The ruling under a threshold that has moved since the page was searched."""
        least = self.thresholds.get(ruling.match.concept)
        if least is None or least == page.thresholds.get(ruling.match.concept):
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
        counted = Page(
            page.source, page.shape, counts, matches, misses, page.read, page.file, variants
        )
        return linked(counted) if self.links else counted


def _documents(pages: Iterable[Finds]) -> Iterator[list[Finds]]:
    return (list(some) for _, some in groupby(pages, lambda page: page.document))
