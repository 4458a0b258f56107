"""Bending of a handwritten character: a layout is laid on all the ink of a picture."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import final

from zeroc.concepts.graph import Graph
from zeroc.match.match import Match
from zeroc.match.matchers.fitting import place_fits
from zeroc.match.matchers.matcher import Matcher, threshold
from zeroc.match.scene import Scene


@final
@dataclass(frozen=True)
class CharacterBending:
    """Each concept has one placement, that of its best style. Get one from `bending_for`."""

    best: Mapping[str, Match]

    def matches(
        self, graph: Graph, scene: Scene, every: bool, whole: bool, min_score: float | None
    ) -> list[Match]:
        best = self.best[graph.name]
        least = threshold(best.graph, scene, min_score) or 0
        return [replace(best, fits=True)] if best.score >= least else []

    def nearest(self, graph: Graph, scene: Scene, graded: bool) -> Match:
        return self.best[graph.name]


def bending_for(graphs: Sequence[Graph], scene: Scene) -> Matcher | None:
    """The matcher for concepts that are all plain layouts, if the picture is one such character."""
    styles = [(graph, style) for graph in graphs for style in graph.alternatives or [graph]]
    figures = [style.figure for _, style in styles if style.figure]
    if len(figures) < len(styles) or any(g.rivals or g.clauses for pair in styles for g in pair):
        return None
    best: dict[str, Match] = {}
    for (graph, style), fit in zip(styles, scene.tracing.bend(figures), strict=False):
        (placed,) = place_fits(replace(style, name=graph.name), scene, [fit])
        best[graph.name] = min(placed, best.get(graph.name, placed), key=lambda one: one.energy)
    return CharacterBending(best) if best else None
