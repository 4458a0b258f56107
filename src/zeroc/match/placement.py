"""What a solver finds: masks for the parts of a graph."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import exp, inf
from typing import NamedTuple, final

from zeroc.concepts.concept import Edge, Label
from zeroc.concepts.graph import Graph
from zeroc.match.boxes import Ints
from zeroc.match.degrees import Reals
from zeroc.packs.pack import Fit
from zeroc.pictures.region import Region


@final
@dataclass(frozen=True)
class PlacedPart:
    region: Region | None
    """None if the part was not found."""
    labels: Sequence[tuple[Label, float]]
    inner: "Placement | None"
    flaw: str = ""
    """Why the part had to be completed, if it had to."""


class Tally(NamedTuple):
    """What a clause found around one placement."""

    energy: float
    found: Sequence[int] = ()
    """The masks of the distinct inner matches."""
    or_more: bool = False
    """Whether counting stopped, as further matches would change nothing."""
    orphaned: bool = False
    """Whether it refers to a part that is missing."""


@final
@dataclass(frozen=True)
class Placement:
    """A mask for every part of a graph, and every term's energy."""

    graph: Graph
    region: Region | None
    parts: Mapping[str, PlacedPart]
    relations: Sequence[tuple[Edge, float]]
    energy: float
    fits: bool
    """Whether it is a match by default: every term is satisfied, or the score is high enough."""
    cost: float = 0.0
    """-log of the score."""
    whole: bool = False
    terms: Mapping[str, float] = field(default_factory=dict)
    """The energies of the placement as a whole, by name."""
    ink: Region | None = None
    """What it explains, and competes for."""
    fit: Fit | None = None
    """Where the graph's layout was fitted."""
    tallies: Sequence[Tally] = ()
    """Of each of the graph's clauses."""

    @property
    def score(self) -> float:
        return exp(-self.cost)

    def at(self, path: str) -> Region | None:
        """The mask of the part at a dotted path."""
        name, _, rest = path.partition(".")
        part = self.parts[name]
        return part.inner.at(rest) if rest and part.inner else part.region

    def leaves(self) -> dict[str, Region | None]:
        return {path: self.at(path) for path in self.graph.leaves}


class Outcome(NamedTuple):
    """What a solver found: matches, the best first, or else the closest failure."""

    matches: list[Placement]
    nearest: Placement | None = None


class Budget(NamedTuple):
    """What a search may spend on faults."""

    graded: bool
    """Whether it sums costs and takes completed parts. If not, it sums energies."""
    most: float


EXACT = Budget(graded=False, most=0)
NEAREST = Budget(graded=False, most=inf)


@final
@dataclass
class Options:
    """The ways to place one part, or a whole graph."""

    masks: Ints
    """(options, leaves)"""
    sums: Reals
    """Energies or costs, as the budget says."""
    ends: dict[str, Ints] = field(default_factory=dict)
    """Each option's mask for the part itself, under "", and for paths within it."""
