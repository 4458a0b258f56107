"""Changing a user's concept file without losing anything in it."""

import hashlib
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import tomlkit
from filelock import FileLock, Timeout
from tomlkit.items import InlineTable

from zeroc.concepts.concept import Concept
from zeroc.concepts.syntax import FORMAT, format_concept, parse_concepts, read_text
from zeroc.errors import ZeroCError
from zeroc.files import write_bytes


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keep other ZeroC processes from changing a concept file. No lock is left beside it."""
    name = hashlib.sha256(bytes(path.resolve())).hexdigest()[:24]
    lock = FileLock(Path(tempfile.gettempdir(), f"zeroc-{name}.lock"), timeout=30, mode=0o666)
    try:
        lock.acquire()
    except Timeout as error:
        raise ZeroCError(f"{path}: another command has been writing it for 30 s") from error
    except OSError as error:
        raise ZeroCError(
            f"{path}: cannot lock it with {lock.lock_file}: {error.strerror}"
        ) from error
    try:
        yield
    finally:
        lock.release()


def save_concept(concept: Concept, path: Path, force: bool = False) -> None:
    """Add a definition to a file, which is made if need be. Only `force` replaces one."""
    with locked(path):
        text = read_text(path) if path.exists() else ""
        write_bytes(path, with_concept(text, concept, path, force).encode())


def with_concept(text: str, concept: Concept, source: object, force: bool = False) -> str:
    """A concept file's text with a definition added or replaced, and its comments kept."""
    known = parse_concepts(text, source)
    if concept.name not in known:
        before = text if text.strip() else f"format = {FORMAT}\n"
        changed = before + ("\n" if before.endswith("\n") else "\n\n") + format_concept(concept)
    elif force:
        changed = _replaced(text, concept)
    else:
        raise ZeroCError(f"{source}: {concept.name!r} is already defined; --force replaces it")
    if "\r\n" in text:
        changed = changed.replace("\r\n", "\n").replace("\n", "\r\n")
    if parse_concepts(changed, source) != known | {concept.name: concept}:
        raise ZeroCError(f"{source}: cannot rewrite {concept.name!r} safely; delete it there first")
    return changed


def _replaced(text: str, concept: Concept) -> str:
    """Rewrite one table's values in place, so that the comments around them stay."""
    document = tomlkit.parse(text)
    table: Any = document[concept.name]
    parts = {
        name: str(labels[0]) if len(labels) == 1 else [str(label) for label in labels]
        for name, labels in concept.parts.items()
    }
    written: Any = tomlkit.parse(format_concept(concept))[concept.name]
    keys = {key.lower(): key for key in table}
    old_parts = table[keys["parts"]]
    if isinstance(old_parts, InlineTable):
        table[keys["parts"]] = tomlkit.inline_table()
        table[keys["parts"]].update(parts)
    else:  # A table of its own, or dotted keys.
        old_parts.update(parts)
        for name in old_parts.keys() - parts.keys():
            del table[keys["parts"]][name]
    for key in ("relations", "whole"):
        if key in written:
            table[keys.get(key, key)] = written.item(key)
        elif key in keys:
            del table[keys[key]]
    return document.as_string()
