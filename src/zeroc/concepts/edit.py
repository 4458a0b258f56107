"""Changing a user's concept file without losing anything in it."""

import hashlib
import re
import tempfile
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import tomlkit
from filelock import FileLock, Timeout
from tomlkit.items import InlineTable

from zeroc import limits
from zeroc.concepts.concept import Concept
from zeroc.concepts.syntax import FORMAT, parse_concepts, read_text
from zeroc.concepts.write import format_concept
from zeroc.errors import LimitError, ZeroCError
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


def save_concepts(concepts: Sequence[Concept], path: Path, force: bool = False) -> None:
    """Add all of some definitions to a file, or none. Only `force` replaces one."""
    with locked(path):
        text = read_text(path) if path.exists() else ""
        for concept in concepts:
            text = with_concept(text, concept, path, force)
        write_bytes(path, text.encode())


def check_free(names: Sequence[str], path: Path) -> None:
    """Refuse, before any work, the names that only `force` could save."""
    known = parse_concepts(read_text(path), path) if path.exists() else {}
    for name in (name for name in names if name in known):
        raise _taken(name, path)


def _taken(name: str, source: object) -> ZeroCError:
    return ZeroCError(f"{source}: {name!r} is already defined; --force replaces it")


def with_concept(text: str, concept: Concept, source: object, force: bool = False) -> str:
    """A concept file's text with a definition added or replaced, and its comments kept."""
    known = parse_concepts(text, source)
    if concept.name not in known:
        before = text if text.strip() else f"format = {FORMAT}\n"
        changed = before + ("\n" if before.endswith("\n") else "\n\n") + format_concept(concept)
    elif force:
        if not concept.description:
            concept = replace(concept, description=known[concept.name].description)
        plain = _is_plain(concept) and _is_plain(known[concept.name])
        plain &= concept.description == known[concept.name].description
        changed = _replaced(text, concept) if plain else _rewritten(text, concept)
    else:
        raise _taken(concept.name, source)
    with suppress(tomllib.TOMLDecodeError):  # The check below refuses such a text.
        changed = _in_current_format(changed)
    if "\r\n" in text:
        changed = changed.replace("\r\n", "\n").replace("\n", "\r\n")
    if len(changed.encode()) > limits.CONCEPT_FILE_BYTES:
        raise LimitError(
            f"{source}: {concept.name!r} would take it past the limit of"
            f" {limits.CONCEPT_FILE_BYTES:,} bytes; save it in another file"
        )
    safe = False
    with suppress(ZeroCError):
        safe = parse_concepts(changed, source) == known | {concept.name: concept}
    if not safe:
        raise ZeroCError(f"{source}: cannot rewrite {concept.name!r} safely; delete it there first")
    return changed


def _is_plain(concept: Concept) -> bool:
    """Whether it has nothing but the keys that `_replaced` writes, and a description."""
    keys = tomllib.loads(format_concept(concept))[concept.name].keys()
    return bool(concept.parts) and keys <= {"parts", "relations", "whole", "description"}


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


def _rewritten(text: str, concept: Concept) -> str:
    """Write a definition over its tables. Its lines of comment stay."""
    header, body = format_concept(concept).split("\n", 1)
    lines: list[str] = []
    inside = False
    for line in text.splitlines(keepends=True):
        if line.lstrip().startswith("["):
            with suppress(tomllib.TOMLDecodeError):
                inside = concept.name in tomllib.loads(line)
        if inside and body:
            own = tomllib.loads(line) == {concept.name: {}}
            lines += [line if own else header + "\n", body]
            body = ""
        elif (
            not inside or line.lstrip().startswith("#") or (not line.strip() and lines[-1].strip())
        ):
            lines.append(line)
    return "".join(lines)


def _in_current_format(text: str) -> str:
    if "format" not in tomllib.loads(text):
        return f"format = {FORMAT}\n\n{text}"
    line = r"""(?m)^([ \t]*["']?format["']?[ \t]*=[ \t]*)["']?\d(\.0)?["']?"""
    return re.sub(line, rf"\g<1>{FORMAT}", text, count=1)
