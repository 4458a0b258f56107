"""`none` and `count`: one term for how often an inner concept is found around a placement."""

from collections.abc import Callable
from dataclasses import replace
from math import log
from typing import final

import numpy as np

from zeroc import limits
from zeroc.concepts.graph import OUTER, Clause, Graph
from zeroc.errors import LimitError
from zeroc.match.assignment import Assignment
from zeroc.match.boxes import Ints
from zeroc.match.budget import EXACT, Budget
from zeroc.match.degrees import VIOLATED, term_energy
from zeroc.match.energy import part_masks
from zeroc.match.masks import MISSING
from zeroc.match.match import Tally
from zeroc.match.overlaps import Assigned, resolve_overlaps
from zeroc.match.scene import Scene

_OFF = 2.0
"""The log-odds against a count for each sure match too many or too few."""
_SURE = 6.0
_BEYOND = 10
"""Counting goes on for this many matches past the last that can matter."""

_Row = tuple[int, ...]


@final
class Counter:
    """Inner matches are those that a search finds by default, whatever the outer budget is.

    They are sought for many outer placements at once, and none takes an outer part's place.
    """

    def __init__(
        self, scene: Scene, outer: Graph, clause: Clause, problem: Callable[..., Assignment]
    ) -> None:
        self._scene, self._outer, self._clause, self._problem = scene, outer, clause, problem
        least = scene.pool.min_score
        self._budget = EXACT if least is None else Budget(True, -log(max(least, 0.5)))
        _, least, most = clause.count
        self._enough = 2 if most == 0 else (most or least) + _BEYOND
        if not outer.nodes:  # What is counted is the match.
            self._enough = limits.MATCHES
        self._tallies: dict[_Row, Tally] = {}

    def __call__(self, masks: Ints) -> list[Tally]:
        rows = list(map(tuple, masks.tolist()))
        new = [row for row in dict.fromkeys(rows) if row not in self._tallies]
        if len(self._tallies) + len(new) > 4 * limits.MATCHES:
            raise LimitError(
                f"too many places to count around in {self._outer.name!r}: the limit is"
                f" {4 * limits.MATCHES:,}, so tie its parts with relations"
            )
        if new:
            outer, whole = np.array(new, int), np.ones(len(new), bool)
            for path in self._clause.watched:
                whole &= part_masks(self._outer, self._scene, outer, path) != MISSING
            self._tallies |= dict.fromkeys(new, Tally(VIOLATED, orphaned=True))
            found = self._found(outer[whole]) if whole.any() else {}
            self._tallies |= {row: self._tally(claims) for row, claims in found.items()}
        return [self._tallies[row] for row in rows]

    def _found(self, outer: Ints) -> dict[_Row, list[Assigned]]:
        """The distinct inner matches around each outer placement."""
        scene, width = self._scene, outer.shape[1]
        found: dict[_Row, list[Assigned]] = {tuple(row): [] for row in outer.tolist()}
        for graph in self._clause.graphs:
            own, cells = _own(graph), {row: dict[int, Assigned]() for row in found}
            # Pieces and overlapping proposals are thinned out later, so more than enough are kept.
            most = 8 * self._enough if scene.pool.has_objects else limits.MATCHES
            for block in self._problem(graph, self._budget, outer=outer).within():
                costs = block.sums if self._budget.graded else np.zeros(len(block.sums))
                for row, cost in zip(block.masks.tolist(), costs.tolist(), strict=True):
                    kept, leaves = cells[tuple(row[:width])], row[width:]
                    if len(kept) < most and (not graph.whole or self._is_whole(own, leaves)):
                        mask = scene.masks.union(leaves)
                        if mask not in kept or cost < kept[mask].cost:
                            kept[mask] = Assigned(scene.masks.regions[mask], cost, 0, True, leaves)
            for row, kept in cells.items():
                found[row] += scene.wholes.without_pieces(own, list(kept.values()))
        for row, claims in found.items():
            once = list({claim.ink: claim for claim in claims}.values())
            found[row] = once if scene.pool.has_objects else resolve_overlaps(once)
        return found

    def _is_whole(self, graph: Graph, leaves: list[int]) -> bool:
        masks, wholes = self._scene.masks, self._scene.wholes
        if leaves and not self._scene.pool.has_objects:
            return wholes.stands_alone(masks.regions[masks.union(leaves)])
        return not wholes.energy(graph, leaves)

    def _tally(self, claims: list[Assigned]) -> Tally:
        """The term is as sure as the matches that decide it, and a near miss costs less."""
        _, least, most = self._clause.count
        claims = sorted(claims, key=lambda claim: claim.cost)[: self._enough]
        sure = [max(0.01, -log(np.expm1(c.cost) + 1e-3)) if c.cost else _SURE for c in claims]
        if len(claims) < least:
            odds = -_OFF * (least - len(claims))
        elif most is not None and len(claims) > most:
            odds = -sum(min(_OFF, one) for one in sure[most:])
        else:
            odds = sure[least - 1] if least else _SURE
        masks = [self._scene.masks.union(claim.leaves) for claim in claims]
        return Tally(float(term_energy(np.array(odds))), masks, len(claims) == self._enough)


def _own(graph: Graph) -> Graph:
    """A clause's graph without the parts around it."""
    return replace(
        graph,
        nodes={name: node for name, node in graph.nodes.items() if name != OUTER},
        edges=tuple(e for e in graph.edges if OUTER not in e.first + e.second),
    )
