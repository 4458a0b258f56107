"""Layouts that are put together from other layouts."""

from dataclasses import replace

from zeroc.concepts.graph import Graph, Node
from zeroc.concepts.where import Where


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
