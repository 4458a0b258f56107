"""What definitions look like, with the layouts that they are made of."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import chain
from typing import Any

from pydantic_core import to_json

from zeroc.concepts.concept import Label
from zeroc.concepts.definition import Definition
from zeroc.errors import ZeroCError
from zeroc.match.falsehoods import FILLED
from zeroc.projects.workshop import Workshop
from zeroc.server.page import schemas
from zeroc.server.writing import from_table


def looks(workshop: Workshop, body: schemas.Looks) -> bytes:
    """For each concept, its styles in the form of matches. A faulty one has none."""
    names, texts = [], list(body.texts)
    for number, concept in enumerate(body.concepts):
        names.append(concept if isinstance(concept, str) else f"(table {number})")
        if isinstance(concept, dict):
            with suppress(ZeroCError):
                texts.append(from_table(names[-1], concept))
    known = workshop.model(body.model, texts, reads=False).concepts
    return to_json([list(_styles(known[name], known)) if name in known else [] for name in names])


def _styles(definition: Definition, known: Mapping[str, Definition]) -> Iterator[dict[str, Any]]:
    patches = _patches(definition, known)
    for figure in definition.looks.values():
        margin, (height, width), filled = 0.08 * max(figure.size), figure.size, next(patches, [])
        parts = {
            name: {"paths": [stroke.path], "filled": name in filled}
            for name, stroke in figure.strokes.items()
        }
        yield {"box": [-margin, -margin, height + margin, width + margin], "parts": parts}


def _patches(what: str | Definition, known: Mapping[str, Definition]) -> Iterator[list[str]]:
    """For each style, the parts whose paths are the outlines of patches of ink."""
    definition = known.get(what) if isinstance(what, str) else what
    if definition and definition.figure:
        parts, own = definition.parts, definition.figure.strokes
        shared = (next(_patches(parts[name][0], known), []) for name in parts if name not in own)
        filled = (name for name in own if not FILLED.isdisjoint(map(Label, parts[name])))
        yield [*filled, *chain(*shared)]
    elif definition and not definition.parts:
        for one in definition.alternatives:
            yield from _patches(one, known)
