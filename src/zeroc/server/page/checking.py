"""Which definitions cannot be used, or would stop working if others were saved."""

from collections.abc import Iterable
from functools import cache

from pydantic_core import to_json

import zeroc
from zeroc.concepts.syntax import parse_concepts
from zeroc.errors import ZeroCError
from zeroc.projects.texts import TYPED
from zeroc.projects.workshop import Workshop
from zeroc.server.concept_file import file_text
from zeroc.server.page import schemas


def check(workshop: Workshop, body: schemas.Check) -> bytes:
    """By name, the fault of each new definition, and of each in the file that they would break.

    For the file, a definition is sound if any model can use it.
    """
    new = parse_concepts(body.text, TYPED)
    if body.others is not None:
        model = workshop.model(body.model, [*body.others, body.text], reads=False)
        return to_json({name: line for name in new if (line := _fault(name, [model]))})
    order = sorted(workshop.offered(), key=lambda name: name != body.model)
    saved = file_text(workshop.shelf.concepts)

    @cache
    def knowing(name: str, *texts: str) -> "zeroc.Model":
        return workshop.model(name, texts, reads=False)

    def fault(name: str, *texts: str) -> str | None:
        return _fault(name, (knowing(model, *texts) for model in order))

    names = [*new, *parse_concepts(saved, workshop.shelf.concepts)]
    faults = {name: line for name in names if (line := fault(name, saved, body.text))}
    return to_json({n: line for n, line in faults.items() if n in new or not fault(n, saved)})


def _fault(name: str, models: Iterable["zeroc.Model"]) -> str | None:
    """The first model's, unless one can use it."""
    faults = []
    for model in models:
        try:
            model.check(name)
        except ZeroCError as error:
            faults.append(str(error))
        else:
            return None
    return faults[0]
