"""What `detect`, `classify`, `parse` and `label` answer."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, final

from zeroc.concepts.concept import Concept, Edge, Label, check_name
from zeroc.concepts.definition import Definition
from zeroc.errors import ZeroCError
from zeroc.match.match import Match, Part, Piece, Relation
from zeroc.mistypes import explaining_types
from zeroc.notebook import Drawn
from zeroc.pictures.picture import Picture
from zeroc.pictures.region import Region

if TYPE_CHECKING:
    import networkx as nx


@final
class Matches(list[Match], Drawn):
    """A concept's matches in one image, the best first.

    >>> from zeroc import load
    >>> matches = load().detect("F", [[1, 1, 1], [1, 0, 0], [1, 0, 0]])
    >>> len(matches), matches.nearest.broken
    (0, ('bar is missing',))
    """

    def __init__(
        self, matches: Iterable[Match], picture: Picture, concept: str, nearest: Match | None
    ) -> None:
        super().__init__(matches)
        self.picture, self.concept = picture, concept
        self.nearest = nearest
        """The closest failure when there is no match, unless no part at all was found."""

    def to_dict(self) -> dict[str, Any]:
        return {
            "source": self.picture.source,
            "concept": self.concept,
            "matches": [match.to_dict() for match in self],
            "nearest": self.nearest.to_dict() if self.nearest else None,
        }


@final
@dataclass(frozen=True)
class Classification(Drawn):
    """The best of some concepts for one image (Eq. 2)."""

    picture: Picture = field(repr=False, compare=False)
    label: str
    fits: bool
    energies: Mapping[str, float]
    """The energy of each concept's best match, or else of its nearest failure."""
    match: Match
    """The label's best match or nearest failure."""

    def to_dict(self) -> dict[str, Any]:
        verdict = {"label": self.label, "fits": self.fits, "energies": dict(self.energies)}
        return {"source": self.picture.source} | verdict


@final
class Labelling(str):
    """The name of the best label for one mask or two. It is only the nearest, unless it `fits`."""

    energies: Mapping[str, float]
    """Of every label. Negative where it holds."""

    @classmethod
    def of(cls, name: str, energies: Mapping[str, float]) -> "Labelling":
        labelling = cls(name)
        labelling.energies = energies
        return labelling

    @property
    def fits(self) -> bool:
        return self.energies[self] < 0


@final
@explaining_types
@dataclass(frozen=True, eq=False, repr=False)
class Parse(Piece, Drawn):
    """An image explained as parts and the relations between them (Algorithm 1).

    It is a concept too, which any model with the same primitives can look for (Algorithm 4).

    >>> from zeroc import load
    >>> corner = load().parse([[1, 0, 0], [1, 0, 0], [1, 1, 1]])
    >>> load().detect(corner, [[0, 2, 2, 2], [0, 0, 0, 2]])[0].box
    (0, 1, 2, 4)
    """

    parts: Mapping[str, Part]
    relations: tuple[Relation, ...]
    unexplained: tuple[Piece, ...] = ()
    """The pieces of the foreground that no part holds, where the model knows the foreground."""

    @classmethod
    def of(cls, match: Match, rest: Sequence[Region] = ()) -> "Parse":
        """From the match of the graph that explains the picture."""
        where: dict[str, Any] = {"frame": match.frame, "_picture": match.picture}
        left = tuple(Piece(region, **where) for region in rest)
        return cls(match.region, match.parts, match.relations, left, **where)

    def named(self, name: str = "parse") -> Definition:
        """Its graph as a concept of this name."""
        check_name(name)
        if not self.parts:
            raise ZeroCError(f"{self.picture.source}: its parse has no parts, so it is no concept")
        return self._defined(name)

    def save(self, path: str | Path, name: str = "parse", force: bool = False) -> None:
        """Add its graph to a concept file. Only `force` replaces a concept of the same name."""
        self.named(name).save(path, force)

    def to_networkx(self) -> "nx.MultiDiGraph":
        """As `Definition.to_networkx`, with each node's `mask` and each edge's `energy`."""
        graph = self._defined("parse").to_networkx()
        for name, part in self.parts.items():
            graph.nodes[name]["mask"] = part.mask
        for relation in self.relations:
            graph.edges[*relation.between, str(relation)]["energy"] = relation.energy
        return graph

    def to_dict(self) -> dict[str, Any]:
        return {
            "source": self.picture.source,
            "parts": {name: part.to_dict() for name, part in self.parts.items()},
            "relations": [relation.to_dict() for relation in self.relations],
            "unexplained": [piece.to_dict() for piece in self.unexplained],
        }

    def _defined(self, name: str) -> Definition:
        parts = {
            key: (Label(part.inner.concept),) if part.inner else tuple(x for x, _ in part.labels)
            for key, part in self.parts.items()
        }
        edges = tuple(Edge(one.between[0], one.relation, one.between[1]) for one in self.relations)
        return Definition(Concept(name, parts, edges))
