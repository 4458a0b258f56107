"""The page's routes."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

from anyio import to_thread
from fastapi import APIRouter, Request, Response
from pydantic_core import to_json
from starlette.requests import ClientDisconnect

from zeroc.errors import ZeroCError
from zeroc.server import limits, writing
from zeroc.server.concept_file import definitions
from zeroc.server.jobs import Setup
from zeroc.server.page import schemas
from zeroc.server.page.takeoffs import Takeoffs
from zeroc.server.schemas import Definition
from zeroc.server.workers import Lane, Workers

_BYTES = "application/octet-stream"
_JOBS: dict[str, tuple[str, type, Lane | None]] = {
    "open": ("pages.open_document", schemas.Opening, "viewer"),
    "size": ("tiles.size", schemas.Page, "viewer"),
    "tile": ("tiles.tile", schemas.Tile, "viewer"),
    "learn": ("review.learn", schemas.Lesson, "reader"),
    "correct": ("review.correct", schemas.Correction, "reader"),
    "looks": ("looks.looks", schemas.Looks, "viewer"),
    "check": ("checking.check", schemas.Check, None),
}
"""By route: the job, its request, and the worker that keeps what it needs."""


def page_routes(workers: Workers) -> APIRouter:
    router = APIRouter(include_in_schema=False)
    for route, (job, schema, lane) in _JOBS.items():
        router.post(f"/{route}")(_endpoint(workers, job, schema, lane))

    takeoffs = Takeoffs()

    @router.post("/search")
    async def search(body: schemas.Search, request: Request) -> Response:
        found = await workers.run(_call, ("review.search", body), request.is_disconnected, "reader")
        takeoffs.keep(found)
        return Response(found.answer, media_type=_BYTES)

    @router.post("/rulings")
    def rulings(body: schemas.Desk) -> Response:
        return Response(to_json(takeoffs.rulings(body)), media_type=_BYTES)

    @router.post("/export")
    async def export(body: schemas.Export, request: Request) -> Response:
        task = "exports.export", (body, await to_thread.run_sync(takeoffs.counts, body.desk))
        answer = await workers.run(_call, task, request.is_disconnected, "viewer")
        return Response(answer, media_type=_BYTES)

    @router.post("/documents")
    async def receive(request: Request) -> str:
        try:
            return await workers.setup.storage.receive(request.stream())
        except ClientDisconnect as error:
            raise ZeroCError("the upload was cancelled") from error

    @router.get("/limits")
    def sizes() -> dict[str, int]:
        return {"document": limits.DOCUMENT_BYTES}

    @router.get("/work")
    def work() -> Response:
        return Response(workers.setup.storage.work(), media_type="application/json")

    @router.put("/work")
    def keep(body: schemas.Work) -> None:
        workers.setup.storage.keep(body)

    @router.post("/revise")
    def revise(body: schemas.Revision) -> Definition:
        text = writing.with_comments(writing.from_table(body.name, body.table), body.source)
        return definitions(text)[0]

    return router


def _endpoint(workers: Workers, job: str, schema: Any, lane: Lane | None) -> Callable[..., Any]:
    async def endpoint(body: schema, request: Request) -> Response:
        answer = await workers.run(_call, (job, body), request.is_disconnected, lane)
        return Response(answer, media_type=_BYTES)

    return endpoint


def _call(setup: Setup, task: tuple[str, Any]) -> Any:
    """Jobs are imported in the worker, so that the server itself starts quickly."""
    module, name = task[0].split(".")
    return getattr(import_module(f"{__package__}.{module}"), name)(setup, task[1])
