"""The `search` solver: the minimum of Eq. 3 over the masks that the packs propose or complete."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from math import inf, log
from typing import final, get_args

import numpy as np

from zeroc.concepts.concept import Label
from zeroc.concepts.graph import Graph
from zeroc.errors import LimitError
from zeroc.match.boxes import near_pairs
from zeroc.match.candidates import Candidates, check_count
from zeroc.match.compete import Assigned, beats, distinct, rank, settle, share_place
from zeroc.match.degrees import DEAREST, VIOLATED
from zeroc.match.energy import charged, place_all
from zeroc.match.fitted import fitted
from zeroc.match.masks import MISSING
from zeroc.match.placement import EXACT, NEAREST, Budget, Outcome, Placement
from zeroc.match.scene import Scene
from zeroc.packs.manifest import Primitive, Role
from zeroc.pictures.region import Box, Region

RIVALLED = "a look-alike explains it better"

_TIES = 5000
"""Once no term can be improved, this many more matches are compared for wholeness."""
_LADDER = (0.5, 0.15, 0.03)
"""The scores that are tried in turn when any will do. Below the last, only the best is sought."""


@final
@dataclass(frozen=True)
class Search:
    """Repeatable, and exact within a budget. The nearest failure comes from a beam."""

    def find(
        self,
        graph: Graph,
        scene: Scene,
        every: bool = False,
        whole: bool = False,
        min_score: float | None = None,
    ) -> Outcome:
        """The best match, or `every` distinct one; with `whole`, only whole objects."""
        matches = self.matches(graph, scene, every, whole, min_score)
        if matches:
            return Outcome(matches)
        pieces = self.matches(graph, scene, min_score=min_score) if whole else []
        nearest = (
            replace(pieces[0], whole=False) if pieces else self.nearest(graph, scene, min_score)
        )
        return Outcome([], nearest)

    def matches(
        self,
        graph: Graph,
        scene: Scene,
        every: bool = False,
        whole: bool = False,
        min_score: float | None = None,
    ) -> list[Placement]:
        """Those with at least `min_score`, or those that fit, the best first."""
        least, whole = threshold(graph, scene, min_score), whole or graph.whole
        candidates(scene).recognise(graph)
        traced_whole = whole and scene.pool.tracer
        if not (graph.alternatives or graph.rivals or traced_whole):
            return _own(graph, scene, every, whole, min_score)
        if (graph, whole, min_score) not in scene.matches:
            if graph.alternatives:
                found = self._alternatives(graph, scene, whole, min_score)
            else:
                found = _own(graph, scene, True, whole, min_score)
            if traced_whole:
                found = [m for m in found if m.region and scene.wholes.stands_alone(m.region)]
            if graph.rivals and found:
                found = self._rivalled(graph, scene, found)
                found = [m for m in found if m.fits or (least is not None and m.score >= least)]
            scene.matches[graph, whole, min_score] = found
        return scene.matches[graph, whole, min_score][: None if every else 1]

    def near(
        self, graph: Graph, scene: Scene, box: Box | None, min_score: float | None = None
    ) -> list[Placement]:
        """Every match in a box, and perhaps others. A sheet may hold thousands elsewhere."""
        view = scene.around(box) if box and _is_local(graph) else scene
        return self.matches(graph, view, True, False, min_score)

    def nearest(self, graph: Graph, scene: Scene, min_score: float | None = None) -> Placement:
        """The best placement when terms may be violated and parts may be missing."""
        candidates(scene).recognise(graph)
        graded = threshold(graph, scene, min_score) is not None
        if graph.alternatives:
            each = (self.nearest(one, scene, 0 if graded else None) for one in graph.alternatives)
            best = min(each, key=rank)
            best = _judged(graph, scene, replace(best, graph=replace(best.graph, name=graph.name)))
        elif not graph.nodes:
            best = _judged(graph, scene, _of_picture(graph, scene))
        elif graph.figure:
            empty = Placement(graph, None, {}, (), VIOLATED * len(graph.nodes), False, inf)
            best = (_own(graph, scene, False, False, 0) or [empty])[0]
        else:
            budget = Budget(True, inf) if graded else NEAREST
            best = _judged(graph, scene, _closest(graph, scene, budget))
        return self._rivalled(graph, scene, [best])[0] if graph.rivals and best.ink else best

    def candidates(self, scene: Scene, concepts: Sequence[str]) -> list[Region]:
        """The proposals that are one of these concepts."""
        masks = dict.fromkeys(mask for name in concepts for mask in scene.scorer.instances(name))
        return [scene.masks.regions[mask] for mask in masks]

    def label(self, scene: Scene, *regions: Region) -> str:
        """Scores every label. Of those that hold, junctions and other structure come first."""
        masks = [scene.masks.numbers([region]) for region in regions]

        def order(one: Primitive) -> tuple[float, int, bool, float]:
            energy = (
                scene.scorer.concept(Label(one.name), *masks)
                if one.arity == 1
                else scene.scorer.relation(one.name, False, *masks)
            )[0]
            return max(energy, 0), get_args(Role).index(one.role), not one.joins, energy

        known = (p for p in scene.pool.primitives.values() if p.arity == len(masks) and p.plain)
        return min(known, key=order).name

    def _alternatives(
        self, graph: Graph, scene: Scene, whole: bool, min_score: float | None
    ) -> list[Placement]:
        least = graph.min_score if min_score is None else min_score
        found = []
        for one in graph.alternatives:
            named: dict[Graph, Graph] = {}
            for match in self.matches(one, scene, True, whole, least):
                named.setdefault(match.graph, replace(match.graph, name=graph.name))
                match = replace(match, graph=named[match.graph])
                found.append(match if graph.min_score is None else _judged(graph, scene, match))
        return settle(found)

    def _rivalled(self, graph: Graph, scene: Scene, found: list[Placement]) -> list[Placement]:
        """The matches, with a price on those whose place a rival would take."""
        rivals = [m for one in graph.rivals for m in self.matches(one, scene, every=True)]
        mine, theirs = (
            np.array([m.ink.box for m in some if m.ink], int).reshape(-1, 4)
            for some in (found, rivals)
        )
        pairs = zip(*near_pairs(mine, theirs, -1), strict=True)
        lost = {int(own) for own, rival in pairs if beats(rivals[rival], found[own])}
        found = [
            charged(m, RIVALLED, VIOLATED + max(0, -m.energy), m.cost + DEAREST) if i in lost else m
            for i, m in enumerate(found)
        ]
        return sorted(found, key=rank)


def threshold(graph: Graph, scene: Scene, min_score: float | None = None) -> float | None:
    """The least score: as asked, or the concept's, or the model's. None: an exact match."""
    scores = (min_score, graph.min_score, scene.pool.min_score, 0.5 if graph.figure else None)
    return next((score for score in scores if score is not None), None)


def candidates(scene: Scene) -> Candidates:
    return Candidates(
        scene, lambda graph, least: Search().matches(graph, scene, True, False, least)
    )


def _is_local(graph: Graph) -> bool:
    """Whether it is layouts alone, whose matches depend on no far one."""
    others = (*graph.alternatives, *graph.rivals)
    return (
        bool(graph.figure or graph.alternatives)
        and not graph.clauses
        and all(map(_is_local, others))
    )


def _judged(graph: Graph, scene: Scene, placement: Placement) -> Placement:
    """Where a score decides by default, it says whether a placement fits."""
    least = threshold(graph, scene)
    if least is None or not placement.region:
        return placement
    exact = placement.fits and scene.pool.min_score is None
    return replace(placement, fits=exact or placement.score >= least)


def _own(
    graph: Graph, scene: Scene, every: bool, whole: bool, min_score: float | None
) -> list[Placement]:
    """The matches of a graph's own parts and relations."""
    least = threshold(graph, scene, min_score)
    if not graph.nodes:
        only = _judged(graph, scene, _of_picture(graph, scene))
        return [only] * (only.fits if min_score is None else only.score >= min_score)
    if least is None:
        return _assigned(graph, scene, every, whole, EXACT)
    if graph.figure:
        found = sorted(distinct(fitted(graph, scene, least, every)), key=lambda one: one.cost)
    elif least > 0:
        found = _assigned(graph, scene, every, whole, Budget(True, -log(least)))
    else:
        found = []
        with suppress(LimitError):  # The beam always has an answer.
            for rung in _LADDER:
                if every or not found:
                    found = _assigned(graph, scene, every, whole, Budget(True, -log(rung)))
        if not found:
            best = _closest(graph, scene, Budget(True, inf))
            found = [best] if best.region and (best.whole or not whole) else []
    if (
        min_score is None
        and scene.pool.min_score is None
        and not graph.figure
        and (every or not found)
    ):
        inks = {one.ink for one in found}  # A concept's own score only adds to its exact matches.
        found += [m for m in _assigned(graph, scene, every, whole, EXACT) if m.ink not in inks]
    return [_judged(graph, scene, one) for one in found]


def _of_picture(graph: Graph, scene: Scene) -> Placement:
    """A concept without parts lies on what it counts, or else on the border of the picture."""
    (placed,) = place_all(graph, scene, np.zeros((1, 0), int))
    counted = scene.masks.union([mask for tally in placed.tallies for mask in tally.found])
    bottom, right = np.subtract(scene.picture.shape, 1)
    border = [(0, 0), (0, right), (bottom, right), (bottom, 0), (0, 0)]
    region = scene.masks.regions[counted] if counted else Region.from_paths([border], 1)
    if not (counted or scene.pool.tracer):
        region = Region.from_cells(region.cells())
    return replace(placed, region=region, ink=region)


def _assigned(
    graph: Graph, scene: Scene, every: bool, whole: bool, budget: Budget
) -> list[Placement]:
    """The matches within a budget. They are distinct if they cover different cells."""
    problem, scorer = candidates(scene).problem(graph, budget), scene.scorer
    stretches = bool(scene.pool.tracer)  # Its proposals overlap, so that only all tell the best.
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
                total = round(terms + scene.wholes.cost(leaves, piece, problem.bound - terms), 6)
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
        claims = settle(claims)
    elif every and budget.graded:  # Exact matches stay distinct, as they are by default.
        exact = [m for m in _assigned(graph, scene, True, whole, EXACT) if m.cost <= budget.most]
        inks, flawed = {m.ink for m in exact}, distinct(claims)
        flawed = [c for c in flawed if c.ink not in inks]
        flawed = [c for c in flawed if not any(share_place(c, m) for m in exact)]
        return sorted(exact + _built(graph, scene, flawed), key=lambda m: round(m.cost, 6))
    return _built(graph, scene, claims if every else claims[:1])


def _built(graph: Graph, scene: Scene, claims: Sequence[Assigned]) -> list[Placement]:
    return place_all(graph, scene, np.array([claim.leaves for claim in claims])) if claims else []


def _closest(graph: Graph, scene: Scene, budget: Budget) -> Placement:
    closest = candidates(scene).problem(graph, budget).closest()
    found = closest.masks.any(axis=1) | (not closest.masks.any())
    masks, sums = closest.masks[found], closest.sums[found]
    tied = masks[sums < sums[0] + 0.4]
    # Of equal failures, the most compact is the likeliest to be a damaged instance.
    boxes = np.where(tied[..., None] == MISSING, np.nan, scene.masks.boxes(tied))
    spans = np.fmax.reduce(boxes[..., 2:], axis=1) - np.fmin.reduce(boxes[..., :2], axis=1)
    tied = tied[np.argsort(spans.sum(axis=1), kind="stable")[: 32 if budget.graded else 4]]
    return min(place_all(graph, scene, tied), key=lambda m: m.cost if budget.graded else m.energy)
