"""A desk of the page as a `Takeoff`. The server keeps the finds, so a verdict needs no worker."""

import threading
from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import replace
from math import log
from sys import float_info
from typing import Any, NamedTuple, final

from zeroc.counting.areas import Area
from zeroc.counting.counts import Counts
from zeroc.counting.finds import Finds
from zeroc.counting.takeoff import Takeoff
from zeroc.counting.verdicts import Verdict, by_hand, ruling_at
from zeroc.errors import ZeroCError
from zeroc.match.match import Match, Part
from zeroc.packs.pack import Fit
from zeroc.pictures.frame import Frame
from zeroc.pictures.region import Region
from zeroc.server import limits
from zeroc.server.page import schemas
from zeroc.server.page.pages import is_enlarged


class Search(NamedTuple):
    """What a worker found on one page."""

    key: str
    answer: bytes
    """For the page. Its places are the `candidates` of the finds."""
    finds: Finds
    """In the pixels that the page shows."""
    frame: Frame
    """The way back to the image as given."""


def candidates(finds: Finds) -> list[Match]:
    return list({id(one): one for one in finds.matches + finds.doubtful + finds.nearest}.values())


def _key(match: Match) -> object:
    """It stays the same when a count weighs the match anew."""
    return match.concept, id(match.parts), id(match.region)


@final
class Takeoffs:
    """It keeps the searches of the last desk, and as many others as a document may have pages."""

    def __init__(self) -> None:
        self._searches: OrderedDict[str, Search] = OrderedDict()
        self._lock = threading.Lock()

    def keep(self, search: Search) -> None:
        with self._lock:
            self._searches[search.key] = search._replace(answer=b"")
            self._searches.move_to_end(search.key)

    def rulings(self, desk: schemas.Desk) -> dict[str, Any]:
        """By search, each ruling's standing, and the indices of its place and of its verdict."""
        takeoff, searches = self._takeoff(desk)
        pages = {}
        for search, rulings in zip(searches, takeoff.rulings(), strict=True):
            places = {_key(one): at for at, one in enumerate(candidates(search.finds))}
            spot = desk.spot if desk.spot and desk.spot.source == search.finds.source else None
            boxed = spot and ruling_at(rulings, spot.concept, spot.box)
            pages[search.key] = [
                {"place": places.get(_key(one.match)), "standing": one.standing}
                | {"score": one.match.score, "differs": one.match.differs}
                | {"verdict": one.verdict, "boxed": one is boxed}
                for one in rulings
            ]
        return pages

    def counts(self, desk: schemas.Desk) -> Counts:
        """In the pixels of the images as they were given."""
        takeoff, searches = self._takeoff(desk)
        if not searches or len(searches) < len(desk.searches):
            raise ZeroCError("the server has restarted; export again when the pages are searched")
        counts, pages = takeoff.counts(), []
        for page, (*_, frame) in zip(counts.pages, searches, strict=True):
            lists = "matches", "near_misses", "variants"
            framed: Any = {key: tuple(m.framed(frame) for m in getattr(page, key)) for key in lists}
            pages.append(page if is_enlarged(frame) else replace(page, shape=frame.shape, **framed))
        return replace(counts, pages=tuple(pages))

    def _takeoff(self, desk: schemas.Desk) -> tuple[Takeoff, Sequence[Search]]:
        """Without the pages whose searches are no longer kept."""
        with self._lock:
            searches = [self._searches[key] for key in desk.searches if key in self._searches]
            for search in searches:
                self._searches.move_to_end(search.key)
            while len(self._searches) > len(searches) + limits.PAGES:
                self._searches.popitem(last=False)
        pages = [search.finds for search in searches]
        shapes = {page.source: page.shape for page in pages}
        verdicts = [
            Verdict(
                one.source, _match(one.place, shapes.get(one.source)), one.right, one.place.added
            )
            for one in desk.verdicts
        ]
        areas = [Area(one.box, "", one.source, one.keep) for one in desk.areas]
        return Takeoff(tuple(desk.symbols), pages, areas, verdicts, desk.thresholds), searches


def _match(place: schemas.Place, shape: tuple[int, int] | None) -> Match:
    """The match that the work folder has stored with a verdict."""
    height, width = shape or (1, 1)
    top, left, bottom, right = place.box
    box = max(top, 0), max(left, 0), min(bottom, height), min(right, width)
    match = by_hand(place.concept, box if box[0] < box[2] and box[1] < box[3] else (0, 0, 1, 1))
    regions = {
        name: Region.from_cells(part.pixels)
        if part.pixels
        else Region.from_paths(part.paths, part.width, part.filled, shape)
        for name, part in place.parts.items()
        if part.pixels or part.paths
    }
    fit = None
    if place.turn is not None and place.size is not None:
        fit = Fit({}, {}, {}, {}, place.box, place.turn, place.size, bool(place.mirrored))
    return replace(
        match,
        region=Region.union(regions.values()) if regions else match.region,
        parts={name: Part(region) for name, region in regions.items()},
        energy=place.energy,
        cost=-log(max(place.score, float_info.min)),
        fit=fit,
    )
