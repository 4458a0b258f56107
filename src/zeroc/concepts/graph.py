"""A concept whose names are resolved: the graph G of Definition 2.1."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import final

from zeroc.concepts.concept import Edge, Label


@final
@dataclass(frozen=True, eq=False)
class Node:
    """One part of a graph."""

    labels: tuple[Label, ...]
    """Primitive concepts. Each is one term on the part's mask."""
    inner: "Graph | None" = None
    """The composed concept whose parts make up this one. Without it the part is a leaf."""
    checks: tuple[tuple[Label, "Graph"], ...] = ()
    """Further composed concepts, one term each: the part's mask is a match of it, or is not."""


@final
@dataclass(frozen=True, eq=False)
class Graph:
    """Parts and relations. A primitive concept is a graph of one part, named after itself."""

    name: str
    nodes: Mapping[str, Node]
    edges: tuple[Edge, ...] = ()
    whole: bool = False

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
        for node in self.nodes.values():
            names.update(label.name for label in node.labels)
            names.update(*(graph.primitives for _, graph in node.checks))
            names.update(node.inner.primitives if node.inner else ())
        return frozenset(names)
