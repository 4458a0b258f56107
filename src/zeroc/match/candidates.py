"""What may take each part of a graph: proposals, completed parts, and matches of sub-concepts."""

from collections.abc import Callable
from dataclasses import dataclass
from math import exp, inf
from typing import final

import numpy as np

from zeroc import limits
from zeroc.concepts.graph import OUTER, Graph, Node
from zeroc.errors import LimitError
from zeroc.match.assignment import Assignment
from zeroc.match.boxes import Ints
from zeroc.match.budget import EXACT, Budget, Options
from zeroc.match.clauses import Counter
from zeroc.match.degrees import DEAREST, EVEN, VIOLATED, term_cost
from zeroc.match.energy import label_terms, part_masks, place_all, sealed_masks
from zeroc.match.masks import MISSING
from zeroc.match.match import Match
from zeroc.match.plan import paths_within, plan
from zeroc.match.scene import Scene
from zeroc.pictures.region import Region

_NO_PATHS: frozenset[str] = frozenset()


@final
@dataclass(frozen=True)
class Candidates:
    """Each part and each sub-concept is worked out once per picture and budget."""

    scene: Scene
    matches: Callable[[Graph, float | None], list[Match]]
    """All matches of a concept that is not plain, down to a score or by default."""

    def problem(
        self,
        graph: Graph,
        budget: Budget,
        reached: frozenset[str] = _NO_PATHS,
        outer: Ints | None = None,
    ) -> Assignment:
        """For the graph of a clause, `outer` are the (placements, leaves) masks around it."""
        reached |= graph.watched
        options = {
            part: self._given(graph.nodes[part], paths, outer)
            if part == OUTER
            else self._part(graph.nodes[part], paths, budget)
            for part, paths in paths_within(graph, reached).items()
        }
        plenty = tuple((len(one.masks) // 64).bit_length() for one in options.values())
        steps = plan(graph, self.scene.pool, reached, plenty)
        return Assignment(graph, self.scene, steps, [options[s.part] for s in steps], budget)

    def recognise(self, graph: Graph) -> None:
        """Find the composed concepts that a graph's parts must also be, or must not be.

        Its clauses get their counters.
        """
        scene = self.scene
        for _, inner in graph.walk():
            for clause in (one for one in inner.clauses if one not in scene.counters):
                scene.counters[clause] = Counter(scene, inner, clause, self.problem)
                for counted in clause.graphs:
                    self.recognise(counted)
            for _, other in (check for node in inner.nodes.values() for check in node.checks):
                if other in scene.recognised:
                    continue
                self.recognise(other)
                if other.plain:
                    masks = part_masks(other, scene, self._all(other, _NO_PATHS, EXACT).masks, "")
                    scene.recognised[other] = frozenset(scene.masks.regions[m] for m in masks)
                else:
                    scene.recognised[other] = frozenset(m.region for m in self.matches(other, None))

    def _given(self, node: Node, reached: frozenset[str], masks: Ints | None) -> Options:
        assert node.inner and masks is not None
        ends = {path: part_masks(node.inner, self.scene, masks, path) for path in reached}
        return Options(masks, np.zeros(len(masks)), ends)

    def _part(self, node: Node, reached: frozenset[str], budget: Budget) -> Options:
        """A part's options within the budget. If that allows it, the last is the empty mask."""
        scene = self.scene
        if (node, reached, budget) in scene.options:
            return scene.options[node, reached, budget]
        if node.inner:
            found = self._composed(node.inner, reached, budget)
        else:
            found = self._sealed(node.sealed, budget) if node.sealed else self._leaves(node, budget)

        def at(masks: np.ndarray, path: str) -> np.ndarray:
            if node.inner:
                return part_masks(node.inner, scene, masks, path)
            return sealed_masks(node, scene, masks[:, 0], path) if path else masks[:, 0]

        own = at(found.masks, "")
        terms = np.array([energies for _, energies in label_terms(node, scene, own)])
        terms = terms.reshape(len(terms), len(own))
        sums = found.sums + (term_cost(terms) if budget.graded else terms).sum(axis=0)
        keep = (terms < 0).all(axis=0) if budget == EXACT else sums <= budget.most
        masks = found.masks[keep]
        ends = {"": own[keep]} | {path: at(masks, path) for path in reached}
        return scene.options.setdefault((node, reached, budget), Options(masks, sums[keep], ends))

    def _leaves(self, node: Node, budget: Budget) -> Options:
        """The masks for a leaf's concepts. A part that only says what it is not is an object."""
        scene, scorer = self.scene, self.scene.scorer
        names = [label.name for label in node.labels if not label.negated]
        names = names or scene.pool.anything or list(scene.pool.vocabulary.concepts)
        masks = [mask for name in names for mask in scorer.proposals(name)]
        if budget.most == inf:
            instances = [mask for name in names for mask in scorer.instances(name)]
            if not instances and scene.wholes.labels is not None:  # The objects that failed.
                largest = np.argsort(scene.wholes.areas[1:])[::-1][:16] + 1
                masks = [
                    scene.masks.number(Region.from_mask(scene.wholes.labels == n)) for n in largest
                ]
            masks = instances or masks
        if budget.graded:
            masks += [mask for name in names for mask in scorer.completions(name)]
        masks = list(dict.fromkeys(masks)) + [MISSING] * (budget != EXACT)
        costs = [flaw.cost if (flaw := scorer.completed.get(mask)) else 0.0 for mask in masks]
        return Options(np.array(masks, int).reshape(-1, 1), np.array(costs))

    def _sealed(self, graph: Graph, budget: Budget) -> Options:
        sums = {}
        for match in self.matches(graph, exp(-budget.most) if budget.graded else None):
            if graph in self.scene.symbols and (match.concept, match.region) in self.scene.ousted:
                continue
            mask = self.scene.masks.number(match.region)
            match = self.scene.sealed.setdefault((graph, mask), match)
            sums[mask] = match.cost if budget.graded else match.energy - 1
        if budget != EXACT:
            sums[MISSING] = DEAREST if budget.graded else VIOLATED
        return Options(np.array(list(sums), int).reshape(-1, 1), np.array(list(sums.values())))

    def _composed(self, graph: Graph, reached: frozenset[str], budget: Budget) -> Options:
        if budget == EXACT:
            return self._all(graph, reached, budget)
        if budget.most < inf:
            found = [self._all(graph, reached, budget)]
        else:
            found = [self._all(graph, reached, Budget(True, EVEN) if budget.graded else EXACT)]
            misses = self.problem(graph, budget, reached).closest()
            kept = np.flatnonzero(misses.masks.any(axis=1))[: len(found[0].masks) + 16]
            found.append(Options(misses.masks[kept], misses.sums[kept]))
        empty = np.full((1, len(graph.leaves)), MISSING)
        absent = place_all(graph, self.scene, empty)[0]
        return _joined(
            [*found, Options(empty, np.array([absent.cost if budget.graded else absent.energy]))]
        )

    def _all(self, graph: Graph, reached: frozenset[str], budget: Budget) -> Options:
        """Every match of a sub-concept, the best first."""
        scene = self.scene
        if (graph, reached, budget) not in scene.options:
            blocks = [Options(np.zeros((0, len(graph.leaves)), int), np.zeros(0))]
            for block in self.problem(graph, budget, reached).within():
                keep = block.masks.sum(axis=1) > MISSING
                if graph.whole:
                    keep &= [not scene.wholes.energy(graph, row) for row in block.masks.tolist()]
                blocks.append(Options(block.masks[keep], block.sums[keep]))
                check_count(graph, sum(len(one.masks) for one in blocks))
            found = _joined(blocks)
            order = np.argsort(found.sums.round(2), kind="stable")
            masks = found.masks[order]
            # Matches of the same masks differ only if an outer relation can tell them apart.
            marks = [part_masks(graph, scene, masks, path) for path in sorted(reached)]
            keys = np.column_stack([np.sort(masks, axis=1), *marks])
            first = np.sort(np.unique(keys, axis=0, return_index=True)[1])
            scene.options[graph, reached, budget] = Options(masks[first], found.sums[order][first])
        return scene.options[graph, reached, budget]


def _joined(blocks: list[Options]) -> Options:
    return Options(np.vstack([b.masks for b in blocks]), np.concatenate([b.sums for b in blocks]))


def check_count(graph: Graph, count: int) -> None:
    if count > limits.MATCHES:
        raise LimitError(f"more matches of {graph.name!r} than the limit of {limits.MATCHES:,}")
