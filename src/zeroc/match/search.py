"""The `search` solver: the minimum of Eq. 3 over the masks that the packs propose or complete."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import final, get_args

import numpy as np

from zeroc.concepts.concept import Label
from zeroc.concepts.graph import Graph
from zeroc.match.boxes import near_pairs
from zeroc.match.candidates import Candidates
from zeroc.match.degrees import DEAREST, VIOLATED
from zeroc.match.energy import charged, place_all
from zeroc.match.match import RIVALLED, Match, Outcome
from zeroc.match.matchers.assigning import PartAssignment
from zeroc.match.matchers.fitting import LayoutFitting
from zeroc.match.matchers.matcher import Matcher, judged, threshold
from zeroc.match.overlaps import beats, rank, resolve_overlaps
from zeroc.match.scene import Scene
from zeroc.packs.manifest import Primitive, Role
from zeroc.pictures.region import Box, Region


@final
@dataclass(frozen=True)
class Search:
    """It hands a graph's own parts to a matcher, and settles its alternatives and rivals."""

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
    ) -> list[Match]:
        """Those with at least `min_score`, or those that fit, the best first."""
        least, whole = threshold(graph, scene, min_score), whole or graph.whole
        self._cut_wires(graph, scene)
        candidates(scene).recognise(graph)
        alone = whole and not scene.pool.has_objects
        if not (graph.alternatives or graph.rivals or alone):
            return _own(graph, scene, every, whole, min_score)
        key = graph, whole, min_score, scene.is_settled
        if key not in scene.matches:
            if graph.alternatives:
                found = self._alternatives(graph, scene, whole, min_score)
            else:
                found = _own(graph, scene, True, whole, min_score)
            if alone:
                found = [m for m in found if m.region and scene.wholes.stands_alone(m.region)]
            if graph.rivals and found:
                found = self._rivalled(graph, scene, found)
                found = [m for m in found if m.fits or (least is not None and m.score >= least)]
            scene.matches[key] = found
        return scene.matches[key][: None if every else 1]

    def near(
        self, graph: Graph, scene: Scene, box: Box | None, min_score: float | None = None
    ) -> list[Match]:
        """Every match in a box, and perhaps others. A sheet may hold thousands elsewhere."""
        view = scene.around(box) if box and _is_local(graph) else scene
        return self.matches(graph, view, True, False, min_score)

    def nearest(self, graph: Graph, scene: Scene, min_score: float | None = None) -> Match:
        """The best placement when terms may be violated and parts may be missing."""
        candidates(scene).recognise(graph)
        graded = threshold(graph, scene, min_score) is not None
        if graph.alternatives:
            each = (self.nearest(one, scene, 0 if graded else None) for one in graph.alternatives)
            best = min(each, key=rank)
            best = judged(graph, scene, replace(best, graph=replace(best.graph, name=graph.name)))
        elif not graph.nodes:
            best = _of_picture(graph, scene)
        else:
            best = matcher_for(graph).nearest(graph, scene, graded)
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

    def _cut_wires(self, graph: Graph, scene: Scene) -> None:
        """Let the symbols contest their places, as in a count, before any wire is followed."""
        symbols = [one for one in graph.wired if not one.wired]
        if not scene.symbols.issuperset(symbols):
            found = [m for one in symbols for m in self.matches(one, scene, every=True)]
            scene.cut_wires(frozenset(symbols), found, resolve_overlaps(found))

    def _alternatives(
        self, graph: Graph, scene: Scene, whole: bool, min_score: float | None
    ) -> list[Match]:
        least = graph.min_score if min_score is None else min_score
        found = []
        for one in graph.alternatives:
            named: dict[Graph, Graph] = {}
            for match in self.matches(one, scene, True, whole, least):
                named.setdefault(match.graph, replace(match.graph, name=graph.name))
                match = replace(match, graph=named[match.graph])
                found.append(match if graph.min_score is None else judged(graph, scene, match))
        return resolve_overlaps(found)

    def _rivalled(self, graph: Graph, scene: Scene, found: list[Match]) -> list[Match]:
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


def matcher_for(graph: Graph) -> Matcher:
    """A graph has a layout only in a pool that can fit one."""
    return LayoutFitting() if graph.figure else PartAssignment(candidates)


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


def _own(
    graph: Graph, scene: Scene, every: bool, whole: bool, min_score: float | None
) -> list[Match]:
    """The matches of a graph's own parts and relations."""
    if graph.nodes:
        return matcher_for(graph).matches(graph, scene, every, whole, min_score)
    only = _of_picture(graph, scene)
    return [only] * (only.fits if min_score is None else only.score >= min_score)


def _of_picture(graph: Graph, scene: Scene) -> Match:
    """A concept without parts lies on what it counts, or else on the border of the picture."""
    (placed,) = place_all(graph, scene, np.zeros((1, 0), int))
    counted = scene.masks.union([mask for tally in placed.tallies for mask in tally.found])
    bottom, right = np.subtract(scene.picture.shape, 1)
    border = [(0, 0), (0, right), (bottom, right), (bottom, 0), (0, 0)]
    region = scene.masks.regions[counted] if counted else Region.from_paths([border], 1)
    if not (counted or scene.pool.reads_pages):
        region = Region.from_cells(region.cells())
    return judged(graph, scene, replace(placed, region=region, ink=region))
