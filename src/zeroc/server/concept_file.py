"""The one file that the workbench touches."""

from pathlib import Path

from zeroc.concepts.concept import Concept
from zeroc.concepts.edit import locked, with_concept
from zeroc.concepts.syntax import parse_concepts, read_text
from zeroc.concepts.write import format_concept
from zeroc.errors import ZeroCError
from zeroc.files import write_bytes
from zeroc.server.schemas import Definition

TYPED = "text"
"""What an error calls definitions that came with a request."""


class ConflictError(ZeroCError):
    """The file no longer holds what the client saw."""


def file_text(path: Path | None) -> str:
    return read_text(path) if path and path.exists() else ""


def read_concepts(path: Path | None) -> list[Definition]:
    return definitions(file_text(path), path)


def definitions(text: str, source: object = TYPED) -> list[Definition]:
    return [_definition(concept) for concept in parse_concepts(text, source).values()]


def save_concepts(path: Path, text: str, replaces: str) -> None:
    """Merge definitions into the file as it is now, unless one of them has changed there."""
    mine, seen = parse_concepts(text, TYPED), parse_concepts(replaces, "replaces")
    if not mine:
        raise ZeroCError("the text holds no definition to save")
    with locked(path):
        merged = file_text(path)
        theirs = parse_concepts(merged, path)
        for name, concept in mine.items():
            if theirs.get(name) == concept:
                continue
            if theirs.get(name) != seen.get(name):
                raise ConflictError(f"{path.name}: {name!r} was changed there meanwhile")
            merged = with_concept(merged, concept, path, force=True)
        write_bytes(path, merged.encode())


def _definition(concept: Concept) -> Definition:
    return Definition(
        name=concept.name,
        parts={part: list(map(str, labels)) for part, labels in concept.parts.items()},
        relations=list(map(str, concept.relations)),
        whole=concept.whole,
        text=format_concept(concept),
    )
