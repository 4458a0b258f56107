"""Opening a document that the page has sent, or a new revision of one, in a worker."""

import io
from contextlib import suppress

from pydantic_core import to_json

from zeroc.errors import LimitError, ZeroCError
from zeroc.pictures import names
from zeroc.pictures.read import is_drawing
from zeroc.projects.revisions import revised
from zeroc.projects.workshop import Workshop, logged
from zeroc.server import limits
from zeroc.server.page import schemas


def open_document(workshop: Workshop, body: schemas.Opening) -> bytes:
    """Its pages, and the model that reads them: the one asked for, or as the command chooses."""
    content = workshop.content(body.document, body.name)
    if body.model and body.insist:
        return _listing(workshop, body, body.model, content)
    for model in filter(None, [body.model, workshop.own]):
        with suppress(ZeroCError):
            return _listing(workshop, body, model, content)
    model = "drawing" if is_drawing(content, body.name) else "grid"
    return _listing(workshop, body, model, content)


def _listing(workshop: Workshop, body: schemas.Opening, name: str, content: bytes) -> bytes:
    model = workshop.model(name)
    with logged() as notes:
        if model.kind == "drawing" and body.name.lower().endswith(names.PAGED_SUFFIXES):
            sources = list(names.pages(io.BytesIO(content), body.name, None))
        else:
            pictures = model.read(content, name=body.name, background=body.background)
            sources = [picture.source for picture in pictures]
    if len(sources) > limits.PAGES:
        raise LimitError(
            f"{body.name}: {len(sources):,} pages; the workbench's limit is {limits.PAGES:,},"
            " so split it or use zeroc count"
        )
    return to_json({"model": name, "sources": sources, "notes": notes})


def revision(workshop: Workshop, body: schemas.Revision) -> bytes:
    if not any(page.name == body.name for page in body.project.pages):
        raise ZeroCError(f"{body.name}: the project has no such document")
    project, dropped = revised(workshop, body.project, body.name, body.pages)
    changed = project.model_dump(include={"pages", "earlier", "verdicts"}, exclude_unset=True)
    return to_json({"changed": changed, "dropped": dropped})
