"""Which of a project's definitions a symbol is made of."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from zeroc.concepts.concept import Concept
from zeroc.concepts.library import spelled
from zeroc.concepts.syntax import parse_concepts
from zeroc.projects.stored import Written

TYPED = "text"
"""What an error calls definitions that lie in no file."""


def needed(names: Iterable[str], concepts: Sequence[Written]) -> list[Written]:
    """The definitions that some names need, each after those that it is made of."""
    known, seen = {one.name: one for one in concepts}, set[str]()
    found: list[Written] = []

    def visit(name: str) -> None:
        if (own := spelled(name, known)) and own not in seen:
            seen.add(own)
            for inner in _named(known[own].source):
                visit(inner)
            found.append(known[own])

    for name in names:
        visit(name)
    return found


@lru_cache(1024)
def _named(source: str) -> tuple[str, ...]:
    return tuple(name for one in parse_concepts(source, TYPED).values() for name in _names_in(one))


def _names_in(concept: str | Concept) -> Iterator[str]:
    if isinstance(concept, str):
        yield concept
        return
    strokes = concept.figure.strokes if concept.figure else {}
    for part, labels in concept.parts.items():
        yield from (label.name for label in labels if part not in strokes)
    counted = (count.what for count in concept.counts)
    for inner in (*concept.alternatives, *concept.rivals, *concept.absent, *counted):
        yield from _names_in(inner)
