"""A concept as it is written: named parts and the relations between them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple, final

from zeroc.concepts.figure import Figure


class Label(NamedTuple):
    """A concept that a part must be, or must not be."""

    name: str
    negated: bool = False
    pattern: str = ""
    """The cells that a shape has: rows of "#" and ".", with "/" between them."""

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

    def __str__(self) -> str:
        text = f"{'not ' * self.negated}{self.first} {self.relation} {self.second}"
        text += "" if self.value is None else f" = {self.value:.15g}"
        return text + ("" if self.tolerance is None else f" ± {self.tolerance:.15g}")


@final
@dataclass(frozen=True)
class Concept:
    """A definition. Its names are not yet checked against any model."""

    name: str
    parts: Mapping[str, tuple[Label, ...]]
    """Empty if the concept is one of its `alternatives`."""
    relations: tuple[Edge, ...] = ()
    whole: bool = False
    """Whether only whole objects match, and no piece of a larger one."""
    figure: Figure | None = None
    """Where the parts lay in the example."""
    alternatives: "tuple[str | Concept, ...]" = ()
    """`any` in a file: concepts by name, or written in place."""
    rivals: "tuple[str | Concept, ...]" = ()
    """`unlike` in a file: look-alikes, which take away the places that they explain better."""
    min_score: float | None = None
    """The least score of a match by default. None: as the model says."""

    @property
    def format(self) -> int:
        """The oldest format of concept file that can hold it."""
        measured = any(edge.value is not None for edge in self.relations)
        measured |= any(label.pattern for labels in self.parts.values() for label in labels)
        newer = self.figure or self.alternatives or self.rivals or self.min_score is not None
        return 2 if measured or newer else 1
