"""The places that the page shows, written by the functions of `zeroc count`."""

import io
from functools import partial

import numpy as np
from pydantic_core import to_json

from zeroc.counting.counts import Counts
from zeroc.counting.marks import marked_pdf
from zeroc.counting.places import Page, Place
from zeroc.counting.table import as_csv
from zeroc.pictures.picture import Picture
from zeroc.pictures.region import Region
from zeroc.server.jobs import Setup
from zeroc.server.page import schemas
from zeroc.server.page.pages import picture_of
from zeroc.show.coco import Annotated, Mask, as_coco


def export(setup: Setup, body: schemas.Export) -> bytes:
    concepts = tuple(body.colors)
    pages = tuple(_page(setup, shown, concepts) for shown in body.pages)
    if body.format == "csv":
        return as_csv(pages)
    if body.format == "json":
        return to_json(Counts(concepts, pages).to_dict())
    if body.format == "pdf":
        marked_pdf(pages, body.colors).write(content := io.BytesIO())
        return content.getvalue()
    annotated = (
        Annotated(page.source, page.shape, concepts, map(_mask, page.matches, shown.matches))
        for page, shown in zip(pages, body.pages, strict=True)
    )
    return to_json(as_coco(annotated))


def _page(setup: Setup, shown: schemas.Shown, concepts: tuple[str, ...]) -> Page:
    """A drawing is worked on as given, so it need not be read again."""
    read, page = partial(picture_of, setup, shown.page), shown.page
    picture = None if setup.bare(page.model).kind == "drawing" else read()
    matches, misses = (
        tuple(_place(place, picture, shown.shape) for place in some)
        for some in (shown.matches, shown.near_misses)
    )
    return Page(
        page.source,
        picture.given_shape if picture else shown.shape,
        {name: sum(place.concept == name for place in matches) for name in concepts},
        matches,
        misses,
        read,
        setup.storage.document(page.document) if page.document and page.image is None else None,
    )


def _place(place: schemas.Place, picture: Picture | None, shape: tuple[int, int]) -> Place:
    """Its regions are in the pixels as given. One that was added by hand fills its box."""
    regions = [
        Region.from_cells(part.pixels)
        if part.pixels
        else Region.from_paths(part.paths, part.width, part.filled, shape)
        for part in place.parts.values()
        if part.pixels or part.paths
    ]
    top, left, bottom, right = box = place.box
    regions = regions or [Region(top, left, np.ones((bottom - top, right - left), bool))]
    if picture:
        box, regions = picture.given_box(box), list(map(picture.as_given, regions))
    pose = place.turn, place.size, place.mirrored
    return Place(place.concept, place.score, box, *pose, tuple(regions))


def _mask(place: Place, sent: schemas.Place) -> Mask:
    return Mask(place.concept, Region.union(filter(None, place.regions)), place.score, sent.energy)
