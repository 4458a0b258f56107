"""The order in which a search assigns a graph's parts, and the symmetries that it skips."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache
from operator import eq
from typing import final

from zeroc.concepts.concept import Edge
from zeroc.concepts.graph import OUTER, Graph
from zeroc.packs.pool import Pool

_Terms = dict[tuple[str, str], set[str]]
"""The relations from one part to another."""


@final
@dataclass(frozen=True)
class Step:
    """The assignment of one part."""

    part: str
    edges: tuple[Edge, ...]
    """The relations that can be scored once this part has a mask."""
    anchor: Edge | None
    """One of them that keeps this part near an earlier one."""
    after: tuple[int, ...]
    """Earlier steps whose parts are interchangeable with this one, and so take earlier options."""


def head(path: str) -> str:
    return path.partition(".")[0]


def tail(path: str) -> str:
    return path.partition(".")[2]


@lru_cache(maxsize=1024)
def paths_within(graph: Graph, reached: frozenset[str]) -> dict[str, frozenset[str]]:
    """The paths within each part that a relation refers to, here or in an outer concept."""
    paths = reached | {end for edge in graph.edges for end in (edge.first, edge.second)}
    return {
        part: frozenset(tail(path) for path in paths if head(path) == part and tail(path))
        for part in graph.nodes
    }


@lru_cache(maxsize=1024)
def plan(
    graph: Graph, pool: Pool, reached: frozenset[str], plenty: tuple[int, ...]
) -> tuple[Step, ...]:
    """Start from the rarest part, and go on to those that are most tied to the parts so far.

    `reached` holds the paths that an outer concept refers to. Those parts cannot be swapped.
    `plenty` grows with each part's number of options.
    """
    common = dict(zip(graph.nodes, plenty, strict=True))
    local = [
        edge
        for edge in graph.edges
        if not edge.negated
        and pool.primitives[edge.relation].local
        and head(edge.first) != head(edge.second)
    ]
    order: list[str] = []

    def ties(part: str, edges: Collection[Edge], others: Collection[str]) -> int:
        ends = ((head(edge.first), head(edge.second)) for edge in edges)
        return sum((a == part and b in others) or (b == part and a in others) for a, b in ends)

    while len(order) < len(graph.nodes):
        left = [part for part in graph.nodes if part not in order]
        order.append(
            max(
                left,
                key=lambda part: (
                    part == OUTER,
                    ties(part, local, order),
                    ties(part, graph.edges, order),
                    -common[part],
                    ties(part, local, left),
                ),
            )
        )
    inside = paths_within(graph, reached)
    fixed = {head(path) for path in reached}
    kinds: dict[str, object] = {
        part: part if part in fixed else (graph.nodes[part], inside[part]) for part in order
    }
    terms = _terms(graph, pool)
    after: list[list[int]] = [[] for _ in order]
    for i, part in enumerate(order):  # Grochow and Kellis (2007): order each orbit, then fix it.
        for j in range(i + 1, len(order)):
            if _swappable(kinds, terms, part, order[j]):
                after[j].append(i)
        kinds[part] = part
    steps = []
    for index, part in enumerate(order):
        edges = tuple(
            edge
            for edge in graph.edges
            if max(order.index(head(edge.first)), order.index(head(edge.second))) == index
        )
        anchor = next((edge for edge in edges if edge in local), None)
        steps.append(Step(part, edges, anchor, tuple(after[index])))
    return tuple(steps)


def _terms(graph: Graph, pool: Pool) -> _Terms:
    terms: _Terms = {}
    for edge in graph.edges:
        ways = [(edge.first, edge.second), (edge.second, edge.first)]
        for a, b in ways[: 1 + pool.primitives[edge.relation].symmetric]:
            term = str(edge._replace(first=tail(a), second=tail(b)))
            terms.setdefault((head(a), head(b)), set()).add(term)
    return terms


def _swappable(kinds: dict[str, object], terms: _Terms, a: str, b: str) -> bool:
    """Whether some automorphism maps `a` to `b`."""

    def signature(part: str) -> object:
        ties = [(ends.index(part), sorted(held)) for ends, held in terms.items() if part in ends]
        return kinds[part], sorted(ties)

    if signature(a) != signature(b):
        return False
    swap = {a: b, b: a}
    if terms == {(swap.get(u, u), swap.get(v, v)): held for (u, v), held in terms.items()}:
        return True
    import networkx as nx  # Slow to import, and most graphs never need it.

    shapes = [nx.DiGraph((u, v, {"terms": held}) for (u, v), held in terms.items()) for _ in (a, b)]
    for shape, marked in zip(shapes, (a, b), strict=True):
        shape.add_nodes_from((p, {"kind": None if p == marked else kinds[p]}) for p in kinds)
    return bool(nx.is_isomorphic(*shapes, node_match=eq, edge_match=eq))
