"""Assignment of proposed parts: each part of a graph takes one of the masks that packs propose."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from math import inf, log
from typing import final

import numpy as np

from zeroc.concepts.graph import Graph
from zeroc.errors import LimitError
from zeroc.match.budget import EXACT, NEAREST, Budget
from zeroc.match.candidates import Candidates, check_count
from zeroc.match.energy import place_all
from zeroc.match.masks import MISSING
from zeroc.match.match import Match
from zeroc.match.matchers.matcher import judged, threshold
from zeroc.match.overlaps import Assigned, resolve_overlaps, share_place
from zeroc.match.scene import Scene

_TIES = 5000
"""Once no term can be improved, this many more matches are compared for wholeness."""
_LADDER = (0.5, 0.15, 0.03)
"""The scores that are tried in turn when any will do. Below the last, only the best is sought."""


@final
@dataclass(frozen=True)
class PartAssignment:
    """Exact within a budget. The nearest failure comes from a beam."""

    candidates: Callable[[Scene], Candidates]

    def matches(
        self, graph: Graph, scene: Scene, every: bool, whole: bool, min_score: float | None
    ) -> list[Match]:
        least = threshold(graph, scene, min_score)
        if least is None:
            return self._within(graph, scene, every, whole, EXACT)
        if least > 0:
            found = self._within(graph, scene, every, whole, Budget(True, -log(least)))
        else:
            found = []
            with suppress(LimitError):  # The beam always has an answer.
                for rung in _LADDER:
                    if every or not found:
                        found = self._within(graph, scene, every, whole, Budget(True, -log(rung)))
            if not found:
                best = self.nearest(graph, scene, True)
                found = [best] if best.region and (best.whole or not whole) else []
        if min_score is None and scene.pool.min_score is None and (every or not found):
            inks = {one.ink for one in found}  # A concept's own score only adds to exact matches.
            exact = self._within(graph, scene, every, whole, EXACT)
            found += [one for one in exact if one.ink not in inks]
        return [judged(graph, scene, one) for one in found]

    def nearest(self, graph: Graph, scene: Scene, graded: bool) -> Match:
        budget = Budget(True, inf) if graded else NEAREST
        closest = self.candidates(scene).problem(graph, budget).closest()
        found = closest.masks.any(axis=1) | (not closest.masks.any())
        masks, sums = closest.masks[found], closest.sums[found]
        tied = masks[sums < sums[0] + 0.4]
        # Of equal failures, the most compact is the likeliest to be a damaged instance.
        boxes = np.where(tied[..., None] == MISSING, np.nan, scene.masks.boxes(tied))
        spans = np.fmax.reduce(boxes[..., 2:], axis=1) - np.fmin.reduce(boxes[..., :2], axis=1)
        tied = tied[np.argsort(spans.sum(axis=1), kind="stable")[: 32 if graded else 4]]
        best = min(place_all(graph, scene, tied), key=lambda m: m.cost if graded else m.energy)
        return judged(graph, scene, best)

    def _within(
        self, graph: Graph, scene: Scene, every: bool, whole: bool, budget: Budget
    ) -> list[Match]:
        """The matches within a budget. They are distinct if they cover different cells."""
        problem, scorer = self.candidates(scene).problem(graph, budget), scene.scorer
        stretches = not scene.pool.has_objects  # They overlap, so that only all tell the best.
        found: dict[int, tuple[float, list[int]]] = {}
        seen, patience = 0, _TIES
        for block in problem.within():
            for leaves, terms in zip(block.masks.tolist(), block.sums.tolist(), strict=True):
                if terms > problem.bound - 1e-6 or not any(leaves):
                    continue
                seen += 1
                piece = scene.wholes.energy(graph, leaves)
                if whole and piece:
                    continue
                total = round(terms + piece, 2)
                if budget.graded:
                    total = round(
                        terms + scene.wholes.cost(leaves, piece, problem.bound - terms), 6
                    )
                if total < problem.bound:
                    cells = scene.masks.union([scorer.shown(leaf) for leaf in leaves])
                    found[cells] = min(found.get(cells, (inf, [])), (total, leaves))
                if not every:
                    problem.bound = min(problem.bound, total + 0.1 * stretches)
                    patience -= terms < problem.floors[0] + 1e-6
            if patience < 0 or (not every and seen > _TIES and budget.graded):
                break
            check_count(graph, seen // 4 if whole or budget.graded else seen)
        claims = [
            Assigned(scene.masks.regions[cells], total, total, False, leaves)
            for cells, (total, leaves) in found.items()
        ]
        claims.sort(key=lambda claim: (claim.cost, claim.ink))
        if every:
            claims = scene.wholes.without_pieces(graph, claims)
        if stretches:
            claims = resolve_overlaps(claims)
        elif every and budget.graded:  # Exact matches stay distinct, as they are by default.
            exact = [
                m for m in self._within(graph, scene, True, whole, EXACT) if m.cost <= budget.most
            ]
            inks, flawed = {m.ink for m in exact}, resolve_overlaps(claims, by_ink=False)
            flawed = [c for c in flawed if c.ink not in inks]
            flawed = [c for c in flawed if not any(share_place(c, m) for m in exact)]
            return sorted(exact + _built(graph, scene, flawed), key=lambda m: round(m.cost, 6))
        return _built(graph, scene, claims if every else claims[:1])


def _built(graph: Graph, scene: Scene, claims: Sequence[Assigned]) -> list[Match]:
    return place_all(graph, scene, np.array([claim.leaves for claim in claims])) if claims else []
