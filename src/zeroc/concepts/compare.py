"""Structural equivalence (Definition 2.2) and graph edit distance."""

from __future__ import annotations

import time
from collections.abc import Collection
from dataclasses import dataclass
from operator import eq
from typing import TYPE_CHECKING, Any, final

from zeroc.concepts.graph import Graph

if TYPE_CHECKING:  # It is slow to import, and `detect` never needs it.
    import networkx as nx

_SECONDS = 5.0


@final
@dataclass(frozen=True)
class Comparison:
    equivalent: bool
    """Whether the graphs are isomorphic and their composed parts are equivalent in turn."""
    distance: int
    """The fewest parts and related pairs to add, drop or relabel, counted through all levels."""
    exact: bool
    """False if the search for a shorter edit was cut off, so that `distance` is an upper bound."""


def compare(first: Graph, second: Graph, symmetric: Collection[str]) -> Comparison:
    """Names of parts and of composed concepts do not count. `symmetric` lists relations."""
    import networkx as nx

    classes: dict[Graph, nx.DiGraph] = {}
    a, b = _unfolded(first, symmetric, classes), _unfolded(second, symmetric, classes)
    if _isomorphic(a, b):
        return Comparison(equivalent=True, distance=0, exact=True)
    if len(a) + len(b) > 60:  # Too large to search: drop one graph and add the other.
        return Comparison(False, len(a) + len(b) + (a.size() + b.size()) // 2, exact=False)
    start = time.monotonic()
    distance = nx.graph_edit_distance(
        a,
        b,
        node_match=eq,
        edge_subst_cost=lambda x, y: 0.5 * (x != y),
        edge_del_cost=lambda _: 0.5,
        edge_ins_cost=lambda _: 0.5,
        timeout=_SECONDS,
    )
    return Comparison(False, round(distance), exact=time.monotonic() - start < _SECONDS)


def equivalent(first: Graph, second: Graph, symmetric: Collection[str]) -> bool:
    classes: dict[Graph, nx.DiGraph] = {}
    return _isomorphic(_unfolded(first, symmetric, classes), _unfolded(second, symmetric, classes))


def _isomorphic(a: nx.DiGraph, b: nx.DiGraph) -> bool:
    import networkx as nx

    def fingerprint(graph: nx.DiGraph) -> list[str]:
        return sorted(
            repr((kind, sorted(sorted(terms) for *_, terms in graph.out_edges(part, data="terms"))))
            for part, kind in graph.nodes(data="kind")
        )

    return fingerprint(a) == fingerprint(b) and nx.is_isomorphic(a, b, node_match=eq, edge_match=eq)


def _unfolded(
    graph: Graph, symmetric: Collection[str], classes: dict[Graph, nx.DiGraph]
) -> nx.DiGraph:
    """One node per part at every level, and both directions of one edge per related pair.

    `classes` numbers the equivalence classes of the concepts that parts are checked against.
    """
    import networkx as nx

    unfolded = nx.DiGraph()

    def connect(a: str, b: str, term: str, mutual: bool) -> None:
        for start, end, way in ((a, b, ">"), (b, a, "<")):
            unfolded.add_edge(start, end)
            terms: Any = unfolded.edges[start, end].setdefault("terms", set())
            terms.add(term if mutual else f"{term} {way}")

    def class_of(other: Graph) -> int:
        if other not in classes:
            classes[other] = _unfolded(other, symmetric, classes)
        return next(i for i, one in enumerate(classes.values()) if _isomorphic(one, classes[other]))

    if graph.alternatives or graph.rivals or graph.figure:
        lists = [sorted(set(map(class_of, some))) for some in (graph.alternatives, graph.rivals)]
        figure = graph.figure
        layout = figure and (sorted(map(repr, figure.strokes.values())), figure.oriented)
        unfolded.add_node(".", kind=(lists, layout, graph.whole))
    for prefix, inner in graph.walk():
        for name, node in inner.nodes.items():
            checks = sorted((label.negated, class_of(other)) for label, other in node.checks)
            checks += [(False, class_of(node.sealed))] if node.sealed else []
            unfolded.add_node(prefix + name, kind=(sorted(node.labels), checks, inner.whole))
            if prefix:
                connect(prefix[:-1], prefix + name, "has part", mutual=False)
        for edge in inner.edges:
            term = f"{edge.negated} {edge.relation} {edge.value} {edge.tolerance}"
            (a, in_a), (b, in_b) = (graph.split(prefix + end) for end in (edge.first, edge.second))
            connect(a, b, f"{term} {in_a} {in_b}", edge.relation in symmetric and in_a == in_b)
    return unfolded
