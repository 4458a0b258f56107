"""A composed concept, as users of the Python interface get it."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, final

from zeroc.concepts.concept import Concept
from zeroc.concepts.figure import Figure
from zeroc.concepts.graph import Graph
from zeroc.concepts.wording import requirement
from zeroc.mistypes import explaining_types
from zeroc.notebook import Drawn

if TYPE_CHECKING:
    import networkx as nx


@final
@explaining_types
@dataclass(frozen=True)
class Definition(Drawn):
    """A composed concept as its file states it.

    >>> from zeroc import load
    >>> print(load().learn("ring", [[0, 1, 0], [1, 0, 1], [0, 1, 0]]).to_toml(), end="")
    [ring]
    parts = { shape = "shape = .#./#.#/.#." }
    """

    _concept: Concept
    known_as: tuple[str, ...] = ()
    """After `learn`: the concepts that have the same structure, as `compare` would say."""
    warnings: tuple[str, ...] = ()
    """After `learn`: why the concept may disappoint."""
    explained: int | None = None
    """After learning a rule: how many of the labelled pictures, or boxes, it agrees with."""
    unexplained: tuple[str, ...] = ()
    """The others, each by its name and with what is wrong."""
    resembles: tuple[str, ...] = ()
    """After `learn`: the concepts that find the same parts in the example, by other terms."""
    _graph: Graph | None = field(default=None, repr=False, compare=False)

    @property
    def name(self) -> str:
        return self._concept.name

    @property
    def parts(self) -> dict[str, list[str]]:
        return {part: list(map(str, labels)) for part, labels in self._concept.parts.items()}

    @property
    def relations(self) -> list[str]:
        return list(map(str, self._concept.relations))

    @property
    def description(self) -> str:
        return self._concept.description

    @property
    def conditions(self) -> list[str]:
        """Its `none` and `count`, and an `any` beside its parts, in words."""
        return list(map(requirement, self._concept.conditions))

    @property
    def min_score(self) -> float | None:
        """Its own threshold, if it has one."""
        return self._concept.min_score

    @property
    def figure(self) -> Figure | None:
        """Where the parts lay in the example."""
        return self._concept.figure

    @property
    def looks(self) -> dict[str, Figure]:
        """Each of its styles by name, with the parts of the layouts that it is made of."""
        return self._graph.looks() if self._graph else {}

    @property
    def alternatives(self) -> "list[str | Definition]":
        """Its `any`: names, and definitions that are written in place."""
        return [c if isinstance(c, str) else Definition(c) for c in self._concept.alternatives]

    @property
    def rivals(self) -> "list[str | Definition]":
        """Its `unlike`."""
        return [c if isinstance(c, str) else Definition(c) for c in self._concept.rivals]

    def to_toml(self) -> str:
        from zeroc.concepts.write import format_concept  # tomlkit is slow to import.

        return format_concept(self._concept)

    def to_networkx(self) -> "nx.MultiDiGraph":
        """A node for each part, with its `concepts`, and an edge for each relation.

        An edge's key is its text. It has a `relation`, and says whether that is `negated`.
        """
        import networkx as nx  # Slow to import.

        graph = nx.MultiDiGraph(name=self.name)
        graph.add_nodes_from((part, {"concepts": names}) for part, names in self.parts.items())
        for edge in self._concept.relations:
            ends = (end.partition(".")[0] for end in (edge.first, edge.second))
            graph.add_edge(*ends, str(edge), relation=edge.relation, negated=edge.negated)
        return graph

    def to_dict(self) -> dict[str, Any]:
        fields: dict[str, Any] = {"name": self.name, "parts": self.parts}
        fields["relations"] = self.relations
        concept = self._concept
        lists = {"any": concept.alternatives, "unlike": concept.rivals, "none": concept.absent}
        further: dict[str, Any] = {key: list(map(_entry, some)) for key, some in lists.items()}
        further["count"] = [
            _entry(what) | {"min": least, "max": most} for what, least, most in concept.counts
        ]
        further |= {"description": self.description, "warnings": list(self.warnings)}
        further["resembles"] = list(self.resembles)
        fields |= {key: value for key, value in further.items() if value}
        if self.explained is not None:
            fields |= {"explained": self.explained, "unexplained": list(self.unexplained)}
        return fields | {"whole": self._concept.whole, "known_as": list(self.known_as)}

    def save(self, path: str | Path, force: bool = False) -> None:
        """Add the definition to a concept file. Only `force` replaces one of the same name."""
        from zeroc.concepts.edit import save_concepts

        save_concepts([self._concept], Path(path), force)


def _entry(concept: str | Concept) -> Any:
    return concept if isinstance(concept, str) else Definition(concept).to_dict()
