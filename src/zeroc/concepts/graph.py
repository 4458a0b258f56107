"""A concept whose names are resolved: the graph G of Definition 2.1."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import final

from zeroc.concepts.concept import Count, Edge, Label
from zeroc.concepts.figure import Figure

OUTER = "outer parts"
"""The part of a clause's graph that holds all the parts around the clause. No file can name it."""


@final
@dataclass(frozen=True)
class Node:
    """One part of a graph."""

    labels: tuple[Label, ...]
    """Primitive concepts. Each is one term on the part's mask."""
    inner: "Graph | None" = None
    """The composed concept whose parts make up this one. Without it the part is a leaf."""
    checks: tuple[tuple[Label, "Graph"], ...] = ()
    """Further composed concepts, one term each: the part's mask is a match of it, or is not."""
    sealed: "Graph | None" = None
    """In place of `inner`, a concept that is matched by itself. Its match is one leaf."""


@final
@dataclass(frozen=True, eq=False)
class Clause:
    """One term: that the distinct matches of some graphs are as many as `count` says."""

    count: Count
    graphs: "tuple[Graph, ...]"

    @cached_property
    def watched(self) -> frozenset[str]:
        """The paths of the outer parts that it refers to."""
        ends = {end for one in self.graphs for e in one.edges for end in (e.first, e.second)}
        paths = ends.union(*(graph.watched for graph in self.graphs))
        return frozenset(p.partition(".")[2] for p in paths if p.startswith(f"{OUTER}."))


@final
@dataclass(frozen=True, eq=False)
class Graph:
    """Parts and relations. A primitive concept is a graph of one part, named after itself."""

    name: str
    nodes: Mapping[str, Node]
    edges: tuple[Edge, ...] = ()
    whole: bool = False
    figure: Figure | None = None
    alternatives: "tuple[Graph, ...]" = ()
    rivals: "tuple[Graph, ...]" = ()
    min_score: float | None = None
    clauses: tuple[Clause, ...] = ()
    symbols: "tuple[Graph, ...]" = ()
    """If a relation follows wires: the user's symbols, at which those end."""

    @property
    def plain(self) -> bool:
        """Whether its parts and their terms alone say where it is."""
        return bool(self.nodes) and not (self.figure or self.rivals) and self.min_score is None

    @cached_property
    def watched(self) -> frozenset[str]:
        """The paths that its clauses refer to."""
        return frozenset().union(*(clause.watched for clause in self.clauses))

    def uses(self) -> Iterator["Graph"]:
        """The concepts that this one names, or holds in place."""
        yield from self.alternatives + self.rivals
        yield from (graph for clause in self.clauses for graph in clause.graphs)
        for node in (node for name, node in self.nodes.items() if name != OUTER):
            yield from filter(None, [node.inner, node.sealed, *(one for _, one in node.checks)])

    def looks(self) -> dict[str, Figure]:
        """Its layout, or those of its alternatives, as they are drawn."""
        if self.figure:
            return {self.name: self.figure.drawn()}
        looks: dict[str, Figure] = {}
        for one in self.alternatives:
            for name, figure in one.looks().items():
                looks[f"{name} {len(looks) + 1}" if name in looks else name] = figure
        return looks

    def walk(self, prefix: str = "") -> Iterator[tuple[str, "Graph"]]:
        """This graph and every graph inside it, each with the prefix of its parts' paths."""
        yield prefix, self
        for name, node in self.nodes.items():
            if node.inner:
                yield from node.inner.walk(f"{prefix}{name}.")

    @cached_property
    def leaves(self) -> tuple[str, ...]:
        """The dotted paths of the parts that have a mask of their own."""
        paths: list[str] = []
        for name, node in self.nodes.items():
            paths += [f"{name}.{leaf}" for leaf in node.inner.leaves] if node.inner else [name]
        return tuple(paths)

    def columns(self, path: str) -> list[int]:
        """The indices into `leaves` of the part at a dotted path, or of all for ""."""
        return self._columns[path]

    def split(self, path: str) -> tuple[str, str]:
        """A path up to a sealed part, and the rest, which lies within that part's match."""
        outer = path
        while outer not in self._columns:
            outer = outer.rpartition(".")[0]
        return outer, path[len(outer) + 1 :]

    @cached_property
    def _columns(self) -> dict[str, list[int]]:
        columns: dict[str, list[int]] = {}
        for index, leaf in enumerate(self.leaves):
            steps = leaf.split(".")
            for depth in range(len(steps) + 1):
                columns.setdefault(".".join(steps[:depth]), []).append(index)
        return columns

    @cached_property
    def primitives(self) -> frozenset[str]:
        """The names of the primitive concepts and relations at every level."""
        names = {edge.relation for edge in self.edges}
        names.update(label.name for node in self.nodes.values() for label in node.labels)
        return frozenset(names.union(*(graph.primitives for graph in self.uses())))

    @cached_property
    def wired(self) -> "tuple[Graph, ...]":
        """The symbols that cut the wires of its relations at every level, with its own parts."""
        own = [node.sealed for _, one in self.walk() for node in one.nodes.values() if node.sealed]
        inner = [symbol for graph in self.uses() for symbol in graph.wired]
        return tuple(dict.fromkeys([*self.symbols, *inner, *own * bool(self.symbols or inner)]))

    @cached_property
    def names(self) -> frozenset[str]:
        """Its own name, and those of the composed concepts at every level."""
        return frozenset([self.name]).union(*(graph.names for graph in self.uses()))

    @cached_property
    def depth(self) -> int:
        return 1 + max((graph.depth for graph in self.uses()), default=0)
