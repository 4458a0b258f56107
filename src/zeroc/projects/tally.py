"""A project's `Takeoff`, from the results that a plan has."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import log
from sys import float_info
from typing import Any

from zeroc.counting.counts import Counts
from zeroc.counting.finds import Finds
from zeroc.counting.takeoff import Takeoff
from zeroc.counting.verdicts import Verdict, by_hand
from zeroc.match.match import Match, Part
from zeroc.packs.pack import Fit
from zeroc.pictures.region import Region
from zeroc.projects.ledger import Plan, Searches, areas_of, joined
from zeroc.projects.stored import Page, Place


def takeoff_of(plan: Plan, pages: Sequence[Page]) -> Takeoff:
    """Of those of some pages that were read. Its verdicts have the indices of the project's."""
    project, pages = plan.project, [page for page in pages if page.source in plan.readings]
    pages = [page for page in pages if plan.readings[page.source].finds]

    def finds(*layers: Searches) -> list[Finds]:
        return [_finds(plan, page.source, layers) for page in pages]

    taught = finds(plan.searches)
    shapes = {(page.source, page.model): its.shape for page, its in zip(pages, taught, strict=True)}
    verdicts = [
        Verdict(one.source if shape else "", _match(one.place, shape), one.right, one.place.added)
        for one in project.verdicts
        for shape in [shapes.get((one.source, one.model))]
    ]
    areas = [area for page in pages for area in areas_of(page)]
    untaught = finds(plan.searches, plan.untaught) if plan.untaught else []
    return Takeoff(project.sought, taught, areas, verdicts, untaught=untaught)


def _finds(plan: Plan, source: str, layers: Sequence[Searches]) -> Finds:
    """A symbol comes after those that are made of it, since they hold sightings of it too."""
    searches = {name: one for layer in layers for name, one in layer.get(source, {}).items()}
    order = sorted(searches.values(), key=lambda one: -len(one.symbol.texts if one.symbol else ()))
    found = [plan.results[one.key].finds for one in order]
    own = tuple(filter(None, found))
    if own:
        return joined(own)
    read = plan.readings[source].finds
    assert read
    return replace(read, thresholds={}, matches=(), doubtful=(), nearest=(), sightings={})


def as_given(plan: Plan, counts: Counts) -> Counts:
    """In the pixels of the images as they were given."""
    pages = []
    for page in counts.pages:
        if frame := plan.readings[page.source].frame:
            lists = "matches", "near_misses", "variants"
            framed: Any = {key: tuple(m.framed(frame) for m in getattr(page, key)) for key in lists}
            page = replace(page, shape=frame.shape, **framed)
        pages.append(page)
    return replace(counts, pages=tuple(pages))


def failures(plan: Plan, source: str) -> Mapping[str, str]:
    """Why each symbol could not be sought on a page."""
    return {name: one.error for name, one in plan.found(plan.searches, source).items() if one.error}


def _match(place: Place, shape: tuple[int, int] | None) -> Match:
    """The match that is stored with a verdict."""
    height, width = shape or (1, 1)
    top, left, bottom, right = place.box
    box = max(top, 0), max(left, 0), min(bottom, height), min(right, width)
    match = by_hand(place.concept, box if box[0] < box[2] and box[1] < box[3] else (0, 0, 1, 1))
    regions = {
        name: Region.from_cells(part.pixels)
        if part.pixels
        else Region.from_paths(part.paths, part.width, part.filled, shape)
        for name, part in place.parts.items()
        if shape and (part.pixels or part.paths)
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
        label=place.label,
        words=place.words,
        unsure=place.unsure,
    )
