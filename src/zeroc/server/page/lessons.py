"""Learning symbols from a box, from a legend, or unaided, in a worker."""

from typing import Any

from pydantic_core import to_json

import zeroc
from zeroc.counting.schedule import example_box
from zeroc.errors import ZeroCError
from zeroc.match.boxes import lies_at
from zeroc.match.scene import Scene
from zeroc.projects.stored import Box
from zeroc.projects.workshop import Workshop, as_boxed, shown
from zeroc.server.concept_file import definitions
from zeroc.server.page import schemas
from zeroc.server.page.searching import place_of, sheets

_TALLEST, _LONGEST = 1.0, 4.0
"""The height of a label's letters, and how far it reaches from a click, in symbols."""
_discovered: dict[tuple[str, ...], bytes] = {}


def learn(workshop: Workshop, body: schemas.Lesson) -> bytes:
    """A definition, and its parts where they lie in the example."""
    page, box, label = body.example.page, body.example.box, body.label
    with sheets.job():
        model, sheet = workshop.model(page.model, body.texts), sheets.of(workshop, page)
        scene, other = sheet.scene(), workshop.only(body.for_model) if body.for_model else None
        if body.label_at and box:
            label = _text_at(scene, body.label_at, box)
        learned = model.learn(
            body.name, scene, box=box, oriented=body.oriented, for_model=other, label=label
        )
        scene.is_settled = lambda _: True  # Only the example itself is sought.
        own = model.detect(body.name, scene, all=True)
    place = next((place_of(m, sheet.shown) for m in own if m.box and lies_at(m.box, box)), None)
    answer = {"definition": _written(learned), "place": place, "label": label}
    return to_json(
        answer | {"alike": learned.known_as + learned.resembles, "warnings": learned.warnings}
    )


def _text_at(scene: Scene, at: tuple[float, float], box: Box) -> str:
    zoom = scene.picture.frame.zoom
    point, side = complex(at[1], at[0]) * zoom, max(box[2] - box[0], box[3] - box[1]) * zoom
    lines = scene.lettering.around(point, _LONGEST * side * (1 + 1j), _TALLEST * side)
    near = min(lines, key=lambda one: abs(one.place.offset(point)), default=None)
    if not near or abs(near.place.offset(point)) > near.place.height or not near.read().text:
        raise ZeroCError(f"{scene.picture.source}: no text can be read there; click on the label")
    return near.read().text


def legend(workshop: Workshop, body: schemas.Legend) -> bytes:
    with sheets.job():
        model, sheet = workshop.model(body.page.model, body.texts), sheets.of(workshop, body.page)
        return to_json([_written(one) for one in model.learn_legend(sheet.scene(), body.box)])


def discover(workshop: Workshop, body: schemas.Discovery) -> bytes:
    """Each symbol that repeats, with its count and its best place."""
    key = tuple(page.key for page in body.pages)
    if key not in _discovered:
        model = workshop.model(body.pages[0].model)
        pictures = [as_boxed(workshop.picture(page))[0] for page in body.pages]
        counts, offers, seen = model.discover(*pictures), [], list(map(shown, pictures))
        for name, total in counts.totals.items():
            own = [
                (at, m) for at, p in enumerate(counts.pages) for m in p.matches if m.concept == name
            ]
            at, best = max(own, key=lambda one: one[1].sighting.likeness if one[1].sighting else 0)
            example = {"page": body.pages[at], "box": example_box(best)}
            offer = {"definition": _written(model.concepts[name]), "count": total}
            offers.append(offer | {"place": place_of(best, seen[at]), "example": example})
        _discovered[key] = to_json(offers)
    return _discovered[key]


def _written(definition: "zeroc.Definition") -> Any:
    return definitions(definition.to_toml())[0]
