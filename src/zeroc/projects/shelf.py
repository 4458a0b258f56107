"""The work folder: a file for each project, and each document under the digest of its content."""

import hashlib
import json
import os
import re
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO, final

from typer import get_app_dir

from zeroc import limits
from zeroc.concepts.edit import locked
from zeroc.concepts.syntax import parse_concepts, read_text
from zeroc.concepts.write import format_concept
from zeroc.errors import ConflictError, ZeroCError
from zeroc.files import make_folder, read_bytes, replacing, write_bytes
from zeroc.projects.migration import projects_in
from zeroc.projects.stored import Stored, Written, checked, digest

_GRACE_SECONDS = 600
"""Another server may have received a document that its page has yet to record."""


@final
@dataclass(frozen=True)
class Shelf:
    folder: Path
    concepts: Path | None = None
    """The concept file that goes with it."""

    @classmethod
    def of(cls, work: Path | None, concepts: Path | None) -> "Shelf":
        """By default each concept file has its own, among the user's settings."""
        key = hashlib.sha256(bytes(concepts.resolve()) if concepts else b"").hexdigest()
        return cls(work or Path(get_app_dir("zeroc"), "workbench", key[:16]), concepts)

    def keys(self) -> list[str]:
        """Of its projects, the one that was changed last first."""
        self._migrate()
        files = (self.folder / "projects").glob("[0-9a-f]*.json")
        return [one.stem for one in sorted(files, key=lambda one: -one.stat().st_mtime_ns)]

    def read(self, key: str) -> Stored:
        if not self._file(key).exists():
            raise ConflictError("this project is not on the server")
        return checked(parsed(self._file(key)), self._file(key))

    def add(self, project: Stored) -> str:
        """Keep a new project under a name that no other has, and give its key."""
        taken, name, number = set(self.names().values()), project.name, 1
        while name in taken and not project.example:
            name = f"{project.name[:190]} ({(number := number + 1)})"
        self._make("projects")
        key = uuid.uuid4().hex
        write_bytes(self._file(key), project.model_copy(update={"name": name}).as_json())
        return key

    def names(self) -> dict[str, str]:
        """By key. A damaged project has the name of its file, and hides no other."""
        names = {key: self._file(key).name for key in self.keys()}
        for key in names:
            with suppress(ZeroCError):
                names[key] = self.read(key).name
        return names

    def keep(self, key: str, project: Stored, after: str) -> None:
        """Refuse to write over what another tab did since the revision `after`."""
        with locked(self._file(key)):
            revision = self.read(key).revision
            if revision != after and revision.partition(":")[0] != project.revision.split(":")[0]:
                raise ConflictError("the project was changed in another tab")
            write_bytes(self._file(key), project.as_json())

    def delete(self, key: str) -> None:
        with locked(self._file(key)):
            self._file(key).unlink(missing_ok=True)
        self.sweep()

    def document(self, digest: str) -> Path:
        return self.folder / "documents" / digest

    @contextmanager
    def receiving(self) -> Iterator["Arrival"]:
        """A file to write a document into. Once the block ends, it has its `digest`."""
        self._make("documents")
        arriving = self.document(uuid.uuid4().hex)
        with replacing(arriving) as temporary, temporary.open("wb+") as file:
            arrival = Arrival(file)
            yield arrival
            file.seek(0)
            arrival.digest = hashlib.file_digest(file, "sha256").hexdigest()
        arriving.replace(self.document(arrival.digest))

    def sweep(self) -> None:
        """Delete the documents that no project mentions."""
        texts = (read_bytes(self._file(key), limits.PROJECT_TEXT_BYTES) for key in self.keys())
        mentioned = {one for text in texts for one in documents_in(text)}
        for path in (self.folder / "documents").glob("*"):
            with suppress(OSError):
                is_old = time.time() > path.stat().st_mtime + _GRACE_SECONDS
                if is_old and path.name not in mentioned:
                    path.unlink()

    def _file(self, key: str) -> Path:
        if not re.fullmatch("[0-9a-f]{32}", key):
            raise ConflictError("this project is not on the server")
        return self.folder / "projects" / f"{key}.json"

    def _make(self, name: str) -> None:
        if not (self.folder / name).is_dir():
            make_folder(self.folder / name)
            (self.folder / name).chmod(0o700)

    def _migrate(self) -> None:
        """The old file is set aside last, so a migration that is cut short is done again."""
        old = self.folder / "work.json"
        if not old.exists():
            return
        with locked(old):
            if not old.exists():
                return
            file, kept = self.concepts, parsed(old)
            known = parse_concepts(read_text(file), file) if file and file.exists() else {}
            saved = [Written(name=name, source=format_concept(one)) for name, one in known.items()]
            projects = projects_in(kept, saved, old)
            self._make("projects")
            for age, project in enumerate(reversed(projects)):
                path = self._file(digest(project.name, kept.get("revision"))[:32])
                write_bytes(path, project.as_json())
                os.utime(path, (time.time() - age,) * 2)
            old.replace(old.with_name("work-before-projects.json"))


@dataclass
class Arrival:
    file: BinaryIO
    digest: str = ""


def documents_in(text: bytes) -> set[str]:
    """The digests in a project's JSON."""
    return {one.decode() for one in re.findall(rb'"document": ?"([0-9a-f]{64})"', text)}


def parsed(source: object, content: bytes | None = None) -> Any:
    """The JSON in a file, or in what was read of one."""
    if content is None:
        content = read_bytes(Path(str(source)), limits.PROJECT_TEXT_BYTES)
    try:
        return json.loads(content)
    except (ValueError, RecursionError) as error:
        raise ZeroCError(f"{source}: it is damaged; move it away to start anew") from error
