"""The routes that keep projects and their documents."""

import tempfile
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, BinaryIO

from anyio import to_thread
from fastapi import APIRouter, Request
from starlette.requests import ClientDisconnect
from starlette.responses import StreamingResponse

from zeroc.errors import ZeroCError
from zeroc.projects import archive
from zeroc.projects.stored import Stored
from zeroc.server.concept_file import definitions
from zeroc.server.jobs import Setup
from zeroc.server.page import schemas

_CHUNK = 2**20


def project_routes(setup: Setup) -> APIRouter:
    router, shelf = APIRouter(), setup.workshop.shelf

    @router.get("/projects")
    def listed() -> list[dict[str, Any]]:
        projects = []
        for key, name in shelf.names().items():
            projects.append(
                entry := dict[str, Any](key=key, name=name, example=False, documents=[])
            )
            with suppress(ZeroCError):
                one = shelf.read(key)
                entry |= {"example": one.example, "documents": [*{p.name: 0 for p in one.pages}]}
        return projects

    @router.post("/projects")
    def start(body: Stored) -> str:
        return shelf.add(body)

    @router.get("/projects/{key}")
    def read(key: str) -> dict[str, Any]:
        """With each definition's values, which the editor works on."""
        project = shelf.read(key)
        concepts = [
            one.model_dump() | {"table": written.table}
            for one in project.concepts
            for written in definitions(one.source, project.name)
            if written.name == one.name
        ]
        return project.model_dump(exclude_unset=True) | {"concepts": concepts}

    @router.put("/projects/{key}")
    def keep(key: str, body: schemas.Keeping) -> None:
        shelf.keep(key, body.project, body.after)

    @router.delete("/projects/{key}")
    def delete(key: str) -> None:
        shelf.delete(key)

    @router.get("/projects/{key}/archive")
    def pack(key: str) -> StreamingResponse:
        project = shelf.read(key)

        def chunks() -> Iterator[bytes]:
            with tempfile.TemporaryFile() as file:
                archive.pack(shelf, project, file)
                file.seek(0)
                yield from iter(lambda: file.read(_CHUNK), b"")

        return StreamingResponse(chunks(), media_type="application/zip")

    @router.post("/archives")
    async def unpack(request: Request) -> str:
        with tempfile.TemporaryFile() as file:
            await _receive(request, file)
            project = await to_thread.run_sync(archive.unpack, file, "text", shelf)
        return await to_thread.run_sync(shelf.add, project)

    @router.post("/documents")
    async def receive(request: Request) -> str:
        with shelf.receiving() as arrival:
            await _receive(request, arrival.file)
        return arrival.digest

    return router


async def _receive(request: Request, file: BinaryIO) -> None:
    try:
        async for chunk in request.stream():
            file.write(chunk)
    except ClientDisconnect as error:
        raise ZeroCError("the upload was cancelled") from error
