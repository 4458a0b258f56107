"""Layouts that are put together from other layouts, or bounded."""

from collections.abc import Sequence
from dataclasses import replace

from zeroc.concepts.concept import Concept
from zeroc.concepts.graph import Graph, Node
from zeroc.concepts.where import Where
from zeroc.errors import ZeroCError


def assembled(graph: Graph, where: Where) -> Graph:
    """A graph with a layout, in which each part that names another layout is that one's parts.

    They keep their names, coordinates and relations.
    """
    assert graph.figure
    nodes: dict[str, Node] = {}
    strokes, edges = dict(graph.figure.strokes), list(graph.edges)
    for part, node in graph.nodes.items():
        at, shared = where / "parts" / part, node.sealed
        if part in graph.figure.strokes:
            if node.inner or shared:
                raise at.error(f"part {part!r} has a path in the layout, so it must be a primitive")
            added = {part: node}
        elif shared and shared.figure and not (node.labels or node.checks):
            added = dict(shared.nodes)
            strokes |= shared.figure.strokes
            edges += shared.edges
        else:
            raise at.error(f"part {part!r} has no place in the layout, and no layout of its own")
        for name in sorted(nodes.keys() & added):
            raise at.error(f"two parts of the layout are named {name!r}; rename one")
        nodes |= added

    def own(path: str) -> str:
        name = path.rpartition(".")[2]
        if name not in nodes:
            raise where.error(f"a relation must name one part of {path!r}, which has a layout")
        return name

    return replace(
        graph,
        nodes=nodes,
        edges=tuple(
            edge._replace(first=own(edge.first), second=own(edge.second)) for edge in edges
        ),
        figure=replace(graph.figure, strokes={name: strokes[name] for name in nodes}),
    )


def bounded(concept: Concept, sizes: Sequence[float] | None, angles: Sequence[float]) -> Concept:
    """The concept with limits on the size and the turn of each of its styles."""
    if sizes and (len(sizes) != 2 or not 0.01 <= sizes[0] <= 1 <= sizes[1] <= 100):
        raise ZeroCError("give the least and the greatest size, with 1 between them: 0.9,1.1")
    if not all(abs(angle) <= 360 for angle in angles):
        raise ZeroCError("give angles in degrees, such as 0,90,180,270")
    styles = (s if isinstance(s, str) else bounded(s, sizes, angles) for s in concept.alternatives)
    least, turns = (float(sizes[0]), float(sizes[1])) if sizes else None, tuple(map(float, angles))
    figure = concept.figure and replace(concept.figure, sizes=least, angles=turns)
    return replace(concept, figure=figure, alternatives=tuple(styles))
