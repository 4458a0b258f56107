"""The routes. See docs/workbench.md."""

import mimetypes
from pathlib import Path
from typing import Any

from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from zeroc.errors import ConflictError, LimitError, ZeroCError
from zeroc.server import jobs, schemas
from zeroc.server.concept_file import definitions, read_concepts, save_concepts
from zeroc.server.guard import Guard, refusal
from zeroc.server.page.counting import count_routes
from zeroc.server.page.projects import project_routes
from zeroc.server.page.routes import page_routes
from zeroc.server.workers import EndingError, Workers

_JSON = "application/json"
_STATUS: dict[type, int] = {ConflictError: 409, EndingError: 503}
_REFUSALS: dict[int | str, dict[str, Any]] = {
    413: {"model": schemas.Refusal, "description": "Past a limit of size or time"},
    422: {"model": schemas.Refusal, "description": "Bad input"},
}


def create_app(workers: Workers, host: str, token: str | None = None) -> FastAPI:
    """The API and the page. `host` is a name that requests may use besides the loopback's."""
    # FastAPI's own documentation pages load scripts from the internet.
    app = FastAPI(title="ZeroC workbench", version="1", docs_url=None, redoc_url=None)
    app.add_middleware(Guard, host=host, token=token)
    for kind in (ZeroCError, RequestValidationError, HTTPException, Exception):
        app.add_exception_handler(kind, _refuse)
    for router in (_solver_routes(workers), _concept_routes(workers.setup.concepts)):
        app.include_router(router, prefix="/api", responses=_REFUSALS)
    for router in (page_routes(workers), project_routes(workers.setup), count_routes(workers)):
        app.include_router(router, prefix="/page", include_in_schema=False)
    mimetypes.add_type("text/javascript", ".js")  # Windows' registry may say otherwise.
    app.mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True))
    return app


def _solver_routes(workers: Workers) -> APIRouter:
    router = APIRouter()

    @router.get("/models", response_model=schemas.Models)
    async def models() -> Response:
        """The models, with their primitives and built-in concepts."""
        return Response(workers.catalog, media_type=_JSON)

    @router.post("/read", response_model=schemas.Pictures)
    async def read(body: schemas.ReadRequest, request: Request) -> Response:
        """The pictures in a file as a model sees them: one, or each grid of an ARC task."""
        answer = await workers.run(jobs.read, body, request.is_disconnected)
        return Response(answer, media_type=_JSON)

    @router.post("/detect", response_model=schemas.Matches)
    async def detect(body: schemas.DetectRequest, request: Request) -> Response:
        """A concept's matches, or else the nearest failure."""
        answer = await workers.run(jobs.detect, body, request.is_disconnected)
        return Response(answer, media_type=_JSON)

    @router.post("/export", responses={200: {"content": {_JSON: {}, "image/png": {}}}})
    async def export(body: schemas.ExportRequest, request: Request) -> Response:
        """A concept's matches as COCO annotations or as a figure."""
        answer = await workers.run(jobs.export, body, request.is_disconnected)
        return Response(answer, media_type=_JSON if body.format == "coco" else "image/png")

    @router.post("/learn", response_model=schemas.Learned)
    async def learn(body: schemas.LearnRequest, request: Request) -> Response:
        """A definition from examples and counter-examples. The server does not keep it."""
        answer = await workers.run(jobs.learn, body, request.is_disconnected)
        return Response(answer, media_type=_JSON)

    return router


def _concept_routes(path: Path | None) -> APIRouter:
    router = APIRouter()

    @router.get("/concepts")
    def concepts() -> schemas.ConceptFile:
        """The definitions that the concept file holds now."""
        return schemas.ConceptFile(file=path.name if path else None, concepts=read_concepts(path))

    conflict = {"model": schemas.Refusal, "description": "The file's definition has changed"}

    @router.patch("/concepts", responses={409: conflict})
    def save(body: schemas.SaveRequest) -> schemas.ConceptFile:
        """Add or replace definitions in the concept file, and keep all else in it."""
        if path is None:
            raise ZeroCError("there is no file to save to; start with --concepts FILE")
        save_concepts(path, body.text, body.replaces)
        return concepts()

    @router.post("/definitions")
    def split(body: schemas.ParseRequest) -> schemas.Definitions:
        """The definitions in a text. Their names are not checked against any model."""
        return schemas.Definitions(concepts=definitions(body.text))

    return router


async def _refuse(request: Request, error: Exception) -> Response:
    if isinstance(error, ZeroCError):
        return refusal(
            _STATUS.get(type(error), 413 if isinstance(error, LimitError) else 422), str(error)
        )
    if isinstance(error, RequestValidationError):
        deepest = max(error.errors(), key=lambda one: len(one["loc"]))
        steps = [
            str(step) for step in deepest["loc"][1:] if step not in ("File", "list[list[int]]")
        ]
        where = "body" if deepest["type"] == "json_invalid" else ".".join(steps) or "body"
        return refusal(422, f"{where}: {deepest['msg']}")
    if isinstance(error, HTTPException):
        return refusal(error.status_code, f"{request.method} {request.url.path}: {error.detail}")
    return refusal(500, "ZeroC failed on this request; the server's terminal has the details")
