"""What every matcher offers, and the score that it is held to."""

from dataclasses import replace
from typing import Protocol

from zeroc.concepts.graph import Graph
from zeroc.match.match import Match
from zeroc.match.scene import Scene


class Matcher(Protocol):
    def matches(
        self, graph: Graph, scene: Scene, every: bool, whole: bool, min_score: float | None
    ) -> list[Match]:
        """The best placement that reaches the `threshold`, or `every` distinct one, best first.

        `whole` keeps whole objects, in a pool that has objects.
        """

    def nearest(self, graph: Graph, scene: Scene, graded: bool) -> Match:
        """The best placement however poor: by score if `graded`, and else by energy."""


def threshold(graph: Graph, scene: Scene, min_score: float | None = None) -> float | None:
    """The least score: as asked, or the concept's, or the model's. None: an exact match."""
    scores = (min_score, graph.min_score, scene.pool.min_score, 0.5 if graph.figure else None)
    return next((score for score in scores if score is not None), None)


def judged(graph: Graph, scene: Scene, placement: Match) -> Match:
    """Where a score decides by default, it says whether a placement fits."""
    least = threshold(graph, scene)
    if least is None or not placement.region:
        return placement
    exact = placement.fits and scene.pool.min_score is None
    return replace(placement, fits=exact or placement.score >= least)
