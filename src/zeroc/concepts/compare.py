"""Structural equivalence (Definition 2.2) and graph edit distance."""

from __future__ import annotations

import time
from collections.abc import Callable, Collection
from dataclasses import dataclass
from importlib import import_module
from operator import eq
from typing import TYPE_CHECKING, Any, final

from zeroc.concepts.graph import OUTER, Graph

if TYPE_CHECKING:  # It is slow to import, and `detect` never needs it.
    import networkx as nx

_SECONDS = 5.0
_Locate = Callable[[str], tuple[str, str]]
"""From a path to its node, and to the rest of the path within a sealed part."""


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
    import_module("scipy.optimize")  # NetworkX would load it within the search's seconds.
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
        layout = figure and (
            sorted(map(repr, figure.strokes.values())),
            figure.oriented,
            figure.transparent,
            figure.words,
        )
        unfolded.add_node(".", kind=(lists, layout, graph.whole))

    def add(graph: Graph, owner: str, outer: _Locate | None = None) -> None:
        """The parts and terms of a graph, which belong to the node `owner` unless that is ""."""
        prefix = owner and f"{owner}."

        def locate(path: str) -> tuple[str, str]:
            if outer and path.startswith(f"{OUTER}."):
                return outer(path.partition(".")[2])
            part, within = graph.split(path)
            return prefix + part, within

        def attach(name: str, kind: object, to: str = owner) -> str:
            unfolded.add_node(prefix + name, kind=kind)
            if to:
                connect(to, prefix + name, "has part", mutual=False)
            return prefix + name

        for name, node in graph.nodes.items():
            if name != OUTER:
                checks = sorted((label.negated, class_of(other)) for label, other in node.checks)
                checks += [(False, class_of(node.sealed))] if node.sealed else []
                part = attach(name, (sorted(node.labels), checks, graph.whole))
                if node.inner:
                    add(node.inner, part)
        for number, edge in enumerate(graph.edges):
            term = f"{edge.negated} {edge.relation} {edge.value} {edge.tolerance}"
            (a, in_a), (b, in_b) = locate(edge.first), locate(edge.second)
            mutual = edge.relation in symmetric and in_a == in_b
            if edge.first.startswith(OUTER) and edge.second.startswith(OUTER):
                stated = attach(f"relation {number}", term)  # It holds in this clause alone.
                connect(stated, a, f"first {in_a}", mutual=False)
                connect(stated, b, f"{'first' if mutual else 'second'} {in_b}", mutual=False)
            else:
                connect(a, b, f"{term} {in_a} {in_b}", mutual)
        for number, clause in enumerate(graph.clauses):
            counter = attach(f"count {number}", clause.count[1:])
            for case, inner in enumerate(clause.graphs):
                lone = len(clause.graphs) == 1
                add(
                    inner,
                    counter if lone else attach(f"any {number} {case}", "any", counter),
                    locate,
                )

    add(graph, "")
    return unfolded
