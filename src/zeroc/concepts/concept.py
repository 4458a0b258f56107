"""A concept as it is written: named parts and the relations between them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple, final


class Label(NamedTuple):
    """A concept that a part must be, or must not be."""

    name: str
    negated: bool = False

    def __str__(self) -> str:
        return f"not {self.name}" if self.negated else self.name


class Edge(NamedTuple):
    """A relation that two parts must have, or must not have. A dotted path reaches into a part."""

    first: str
    relation: str
    second: str
    negated: bool = False

    def __str__(self) -> str:
        return f"{'not ' if self.negated else ''}{self.first} {self.relation} {self.second}"


@final
@dataclass(frozen=True)
class Concept:
    """A definition. Its names are not yet checked against any model."""

    name: str
    parts: Mapping[str, tuple[Label, ...]]
    relations: tuple[Edge, ...] = ()
    whole: bool = False
    """Whether only whole objects match, and no piece of a larger one."""
