"""The page's routes that are one job each."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

from fastapi import APIRouter, Request, Response

from zeroc.concepts.syntax import FORMAT
from zeroc.errors import ZeroCError
from zeroc.limits import PROJECT_BYTES
from zeroc.projects.stored import Reference
from zeroc.server import limits, writing
from zeroc.server.concept_file import definitions, delete_concept
from zeroc.server.jobs import Setup
from zeroc.server.page import schemas
from zeroc.server.schemas import Definition
from zeroc.server.workers import Lane, Workers

BYTES = "application/octet-stream"
_JOBS: dict[str, tuple[str, type, Lane]] = {
    "open": ("documents.open_document", schemas.Opening, "viewer"),
    "revision": ("documents.revision", schemas.Revision, "viewer"),
    "size": ("tiles.size", Reference, "viewer"),
    "tile": ("tiles.tile", schemas.Tile, "viewer"),
    "learn": ("lessons.learn", schemas.Lesson, "reader"),
    "legend": ("lessons.legend", schemas.Legend, "reader"),
    "discover": ("lessons.discover", schemas.Discovery, "scout"),
    "looks": ("looks.looks", schemas.Looks, "viewer"),
    "check": ("checking.check", schemas.Check, "viewer"),
}
"""By route: the job, its request, and the worker that keeps what it needs."""


def page_routes(workers: Workers) -> APIRouter:
    router = APIRouter()
    for route, (job, schema, lane) in _JOBS.items():
        router.post(f"/{route}")(_endpoint(workers, job, schema, lane))

    @router.get("/limits")
    def sizes() -> dict[str, int]:
        return {"document": limits.DOCUMENT_BYTES, "archive": PROJECT_BYTES, "format": FORMAT}

    @router.post("/revise")
    def revise(body: schemas.Edit) -> Definition:
        text = writing.with_comments(writing.from_table(body.name, body.table), body.source)
        return definitions(text)[0]

    @router.post("/unsave")
    def unsave(body: schemas.Named) -> None:
        if workers.setup.concepts is None:
            raise ZeroCError("there is no concept file; start with --concepts FILE")
        delete_concept(workers.setup.concepts, body.name)

    return router


def _endpoint(workers: Workers, job: str, schema: Any, lane: Lane) -> Callable[..., Any]:
    async def endpoint(body: schema, request: Request) -> Response:
        answer = await workers.run(call, (job, body), request.is_disconnected, lane)
        return Response(answer, media_type=BYTES)

    return endpoint


def call(setup: Setup, task: tuple[str, Any]) -> Any:
    """Jobs are imported in the worker, so that the server itself starts quickly."""
    module, name = task[0].split(".")
    return getattr(import_module(f"{__package__}.{module}"), name)(setup.workshop, task[1])
