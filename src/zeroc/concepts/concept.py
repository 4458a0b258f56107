"""A concept as it is written: named parts and the relations between them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple, final

from zeroc.concepts.figure import Figure
from zeroc.errors import ZeroCError

WORD = "word"
"""The concept whose pattern is a text."""
AREA = "area"
"""The concept whose pattern is a number of cells."""


def check_name(name: str) -> None:
    """Refuse what no concept can be called, whatever the model."""
    words = name.lower().split()
    if not name.isprintable() or name != name.strip() or "," in name or words[:1] in ([], ["not"]):
        raise ZeroCError(f"{name!r} cannot name a concept: use a word or two, without a comma")
    if name == "format":
        raise ZeroCError(f"{name!r} is the name of a primitive or keyword; choose another")


class Label(NamedTuple):
    """A concept that a part must be, or must not be."""

    name: str
    negated: bool = False
    pattern: str = ""
    """The cells that a shape has: rows of "#" and ".", with "/" between them. Or a word or area."""

    def __str__(self) -> str:
        return f"{'not ' * self.negated}{self.name}" + f" = {self.pattern}" * bool(self.pattern)


class Edge(NamedTuple):
    """A relation that two parts must have, or must not have. A dotted path reaches into a part."""

    first: str
    relation: str
    second: str
    negated: bool = False
    value: float | None = None
    """What a measure should be."""
    tolerance: float | None = None
    """How far it may be off. None: as far as the model says."""

    def within(self, prefix: str) -> "Edge":
        """As it is seen from further out, where its parts' paths have this prefix."""
        return self._replace(first=prefix + self.first, second=prefix + self.second)

    @property
    def amount(self) -> str:
        text = "" if self.value is None else f" = {self.value:.15g}"
        return text + ("" if self.tolerance is None else f" ± {self.tolerance:.15g}")

    def __str__(self) -> str:
        return f"{'not ' * self.negated}{self.first} {self.relation} {self.second}{self.amount}"


class Count(NamedTuple):
    """How often an inner concept must be found. Its relations may name the parts around it."""

    what: "str | Concept"
    least: int = 0
    most: int | None = None


@final
@dataclass(frozen=True)
class Concept:
    """A definition. Its names are not yet checked against any model."""

    name: str
    parts: Mapping[str, tuple[Label, ...]]
    """Empty if the concept is one of its `alternatives`, or only counts what a picture holds."""
    relations: tuple[Edge, ...] = ()
    whole: bool = False
    """Whether only whole objects match, and no piece of a larger one."""
    figure: Figure | None = None
    """Where the parts lay in the example."""
    alternatives: "tuple[str | Concept, ...]" = ()
    """`any` in a file: concepts by name, or written in place. Beside parts or relations, they
    are inner concepts, of which one must be found."""
    rivals: "tuple[str | Concept, ...]" = ()
    """`unlike` in a file: look-alikes, which take away the places that they explain better."""
    min_score: float | None = None
    """The least score of a match by default. None: as the model says."""
    absent: "tuple[str | Concept, ...]" = ()
    """`none` in a file: inner concepts that must not be found."""
    counts: tuple[Count, ...] = ()
    description: str = ""

    @property
    def is_choice(self) -> bool:
        """Whether it is nothing but one of its alternatives."""
        return bool(self.alternatives) and not (self.parts or self.relations)

    @property
    def conditions(self) -> tuple[Count, ...]:
        """Its `none`, its `count`, and an `any` that stands beside parts, all as counts."""
        choice = Concept(self.name, {}, alternatives=self.alternatives)
        beside = [Count(choice, 1)] * bool(self.alternatives and not self.is_choice)
        return (*(Count(one, 0, 0) for one in self.absent), *self.counts, *beside)
