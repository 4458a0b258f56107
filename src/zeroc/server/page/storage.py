"""The folder that keeps the page's work and its documents from one run to the next."""

import hashlib
import json
import time
import uuid
from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import final

from zeroc.concepts.edit import locked
from zeroc.errors import ZeroCError
from zeroc.files import make_folder, read_bytes, replacing, write_bytes
from zeroc.server import limits
from zeroc.server.concept_file import ConflictError
from zeroc.server.page.schemas import Work

_GRACE_SECONDS = 600
"""Another server may have received a document that its page has yet to record."""


@final
@dataclass(frozen=True)
class Storage:
    folder: Path

    @property
    def _documents(self) -> Path:
        return self.folder / "documents"

    @property
    def _work(self) -> Path:
        return self.folder / "work.json"

    async def receive(self, content: AsyncIterator[bytes]) -> str:
        """Keep a document under the digest of its content, and return that."""
        self._make()
        digest, arriving = hashlib.sha256(), self._documents / uuid.uuid4().hex
        with replacing(arriving) as temporary, temporary.open("wb") as file:
            async for chunk in content:
                digest.update(chunk)
                file.write(chunk)
        arriving.replace(self.document(digest.hexdigest()))
        return digest.hexdigest()

    def document(self, digest: str) -> Path:
        return self._documents / digest

    def content(self, digest: str, name: str) -> bytes:
        if not self.document(digest).exists():
            raise ZeroCError(f"{name}: the server no longer has it; open the file again")
        return read_bytes(self.document(digest), limits.DOCUMENT_BYTES)

    def work(self) -> bytes:
        """The last `Work` that was kept, as JSON."""
        if not self._work.exists():
            return b"null"
        content = read_bytes(self._work, 2 * limits.REQUEST_BYTES)
        try:
            Work.model_validate(json.loads(content))
        except ValueError as error:
            raise ZeroCError(f"{self._work}: it is damaged; move it away to start anew") from error
        return content

    def keep(self, new: Work) -> None:
        """Refuse to write over what another tab did unseen."""
        self._make()
        with locked(self._work):
            if kept := json.loads(self.work()):
                tab, revision = new.revision.partition(":")[0], kept["revision"]
                if revision != new.after and revision.partition(":")[0] != tab:
                    raise ConflictError("the work was changed in another tab")
            write_bytes(self._work, json.dumps(new.model_dump()).encode())

    def sweep(self) -> None:
        """Delete the documents that the work no longer mentions."""
        work = self.work().decode()
        for path in self._documents.glob("*"):
            with suppress(OSError):
                if path.name not in work and time.time() > path.stat().st_mtime + _GRACE_SECONDS:
                    path.unlink()

    def _make(self) -> None:
        if not self._documents.is_dir():
            make_folder(self._documents)
            self._documents.chmod(0o700)
