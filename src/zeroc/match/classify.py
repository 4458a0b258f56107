"""Eq. 2: the best of several concepts for one picture."""

from collections.abc import Sequence
from dataclasses import replace

from zeroc.concepts.graph import Graph
from zeroc.match.compete import settle
from zeroc.match.energy import Solver
from zeroc.match.fitted import fitted_alone
from zeroc.match.placement import Placement
from zeroc.match.scene import Scene
from zeroc.match.search import Search, threshold


def classify(
    graphs: Sequence[Graph], scene: Scene, solver: Solver, min_score: float | None
) -> tuple[Placement, bool, dict[str, Placement]]:
    """The winner, whether it is a match, and each concept's best match or nearest failure.

    Among exact matches the lowest energy wins, since more parts bring more satisfied terms. A
    score does not grow with the parts, so matches by score compete for their places.
    """
    if best := fitted_alone(graphs, scene):
        winner = min(best.values(), key=lambda one: one.energy)
        fits = winner.score >= (threshold(winner.graph, scene, min_score) or 0)
        return replace(winner, fits=fits), fits, best
    graded = any(threshold(graph, scene, min_score) is not None for graph in graphs)
    matches = []
    for graph in graphs:
        every = bool(scene.pool.tracer and min_score != 0)
        found, nearest = solver.find(graph, scene, every, False, min_score)
        best[graph.name] = found[0] if found else nearest or Search().nearest(graph, scene)
        matches += found
    if not graded:
        return min(matches or best.values(), key=lambda one: one.energy), bool(matches), best
    # By score alone, so that a figure with one fault beats an exact but small piece of it.
    claims = [*matches, *(one for one in best.values() if not any(one is m for m in matches))]
    scored = [replace(one, fits=False) for one in claims]
    index = [id(one) for one in scored].index(id(settle(scored)[0]))
    return claims[index], index < len(matches), best
