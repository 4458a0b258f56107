"""The one file that the workbench touches."""

import tomllib
from contextlib import suppress
from pathlib import Path

import tomlkit

from zeroc.concepts.concept import Concept
from zeroc.concepts.edit import locked, with_concept
from zeroc.concepts.syntax import parse_concepts, read_text
from zeroc.concepts.write import format_concept
from zeroc.errors import ConflictError, ZeroCError
from zeroc.files import write_bytes
from zeroc.projects.stored import Written
from zeroc.projects.texts import TYPED, needed
from zeroc.server.schemas import Definition
from zeroc.server.writing import blocks, has_comments


def file_text(path: Path | None) -> str:
    return read_text(path) if path and path.exists() else ""


def read_concepts(path: Path | None) -> list[Definition]:
    return definitions(file_text(path), path)


def definitions(text: str, source: object = TYPED) -> list[Definition]:
    concepts, written = parse_concepts(text, source), blocks(text)
    return [_definition(concept, written.get(name)) for name, concept in concepts.items()]


def save_concepts(path: Path, text: str, replaces: str) -> None:
    """Merge definitions into the file as it is now, unless one of them has changed there."""
    mine, seen = parse_concepts(text, TYPED), parse_concepts(replaces, "replaces")
    if not mine:
        raise ZeroCError("the text holds no definition to save")
    with locked(path):
        merged = file_text(path)
        theirs = parse_concepts(merged, path)
        sent, read, stored = map(blocks, (text, replaces, merged))
        for name, concept in mine.items():
            if theirs.get(name) not in (concept, seen.get(name)):
                raise ConflictError(f"{path.name}: {name!r} was changed there meanwhile")
            # Comments in the file that the client has not seen are kept.
            there = stored.get(name, "").replace("\r\n", "\n")
            known = not has_comments(there) or there == read.get(name)
            if theirs.get(name) != concept:
                merged = with_concept(merged, concept, path, force=True)
            if known and name in sent:
                merged = _spliced(merged, concept, sent[name])
        write_bytes(path, merged.encode())


def delete_concept(path: Path, name: str) -> None:
    with locked(path):
        text = file_text(path)
        known = [Written(name=one.name, source=one.text) for one in definitions(text, path)]
        for one in known:
            if one.name != name and name in (inner.name for inner in needed([one.name], known)):
                raise ZeroCError(
                    f"{path.name}: {one.name!r} is made of {name!r}; delete that first"
                )
        document = tomlkit.parse(text)
        document.pop(name, None)
        write_bytes(path, document.as_string().encode())


def _definition(concept: Concept, source: str | None) -> Definition:
    text = format_concept(concept)
    return Definition(
        name=concept.name,
        parts={part: list(map(str, labels)) for part, labels in concept.parts.items()},
        relations=list(map(str, concept.relations)),
        whole=concept.whole,
        text=text,
        source=f"{source}\n".replace("\r\n", "\n") if source else text,
        table=tomllib.loads(text)[concept.name],
    )


def _spliced(text: str, concept: Concept, block: str) -> str:
    """A file's text with a definition written as in `block`, if that changes nothing else."""
    old = blocks(text).get(concept.name)
    block = block.replace("\r\n", "\n").replace("\n", "\r\n" if "\r\n" in text else "\n")
    changed = text.replace(old, block) if old else text
    with suppress(ZeroCError):
        if parse_concepts(changed, TYPED) == parse_concepts(text, TYPED) | {concept.name: concept}:
            return changed
    return text
