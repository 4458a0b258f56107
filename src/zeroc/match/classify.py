"""Eq. 2: the best of several concepts for one picture."""

from collections.abc import Sequence
from dataclasses import replace

from zeroc.concepts.graph import Graph
from zeroc.match.energy import Solver
from zeroc.match.match import Match
from zeroc.match.matchers.bending import bending_for
from zeroc.match.matchers.matcher import threshold
from zeroc.match.overlaps import resolve_overlaps
from zeroc.match.scene import Scene
from zeroc.match.search import Search


def classify(
    graphs: Sequence[Graph], scene: Scene, solver: Solver, min_score: float | None
) -> tuple[Match, bool, dict[str, Match]]:
    """The winner, whether it is a match, and each concept's best match or nearest failure.

    Among exact matches the lowest energy wins, since more parts bring more satisfied terms. A
    score does not grow with the parts, so matches by score compete for their places.
    """
    if bending := bending_for(graphs, scene):
        best = {graph.name: bending.nearest(graph, scene, True) for graph in graphs}
        winner = min(graphs, key=lambda graph: best[graph.name].energy)
        found = bending.matches(winner, scene, False, False, min_score)
        return found[0] if found else best[winner.name], bool(found), best
    graded = any(threshold(graph, scene, min_score) is not None for graph in graphs)
    best, matches = {}, []
    for graph in graphs:
        every = not scene.pool.has_objects and min_score != 0
        found, nearest = solver.find(graph, scene, every, False, min_score)
        best[graph.name] = found[0] if found else nearest or Search().nearest(graph, scene)
        matches += found
    if not graded:
        return min(matches or best.values(), key=lambda one: one.energy), bool(matches), best
    # By score alone, so that a figure with one fault beats an exact but small piece of it.
    claims = [*matches, *(one for one in best.values() if not any(one is m for m in matches))]
    scored = [replace(one, fits=False) for one in claims]
    index = [id(one) for one in scored].index(id(resolve_overlaps(scored)[0]))
    return claims[index], index < len(matches), best
