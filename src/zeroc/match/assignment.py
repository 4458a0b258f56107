"""Assigning options to a graph's parts: branch and bound over blocks of partial assignments."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, final

import numpy as np

from zeroc import limits
from zeroc.concepts.graph import Graph
from zeroc.errors import LimitError
from zeroc.match.boxes import Ints, near_pairs, spread
from zeroc.match.budget import EXACT, Budget, Options
from zeroc.match.degrees import DEAREST, Reals
from zeroc.match.energy import clause_terms, relation_cost
from zeroc.match.plan import Step, head, tail
from zeroc.match.scene import Scene

_BLOCK = 4096
"""Partial assignments that are scored in one batch."""
_BEAM = 256
_FAR = 64
"""With up to this many options for a part, those out of reach are tried if the budget allows."""


class _Partial(NamedTuple):
    choices: Ints
    """(assignments, steps so far): indices into each step's options."""
    masks: Ints
    """(assignments, leaves so far), in the order of the steps."""
    sums: Reals

    def take(self, rows: np.ndarray | slice) -> "_Partial":
        return _Partial(self.choices[rows], self.masks[rows], self.sums[rows])


_START = _Partial(np.zeros((1, 0), int), np.zeros((1, 0), int), np.zeros(1))


@final
class Assignment:
    """One graph's assignment problem on one scene. A part that may be missing has that last."""

    def __init__(
        self,
        graph: Graph,
        scene: Scene,
        steps: Sequence[Step],
        options: Sequence[Options],
        budget: Budget,
    ) -> None:
        self._graph, self._scene, self._steps, self._options = graph, scene, steps, options
        self._budget = budget
        self._index = {step.part: index for index, step in enumerate(steps)}
        self._order = np.argsort([column for s in steps for column in graph.columns(s.part)])
        self._optional = [bool(len(o.masks)) and not o.masks[-1].any() for o in options]
        self._near: dict[int, tuple[int, Ints, Ints]] = {}
        self._looked_at = 0
        self.bound = budget.most + 1e-5 if budget.graded else np.inf
        """Assignments that cannot end below this sum are dropped. The caller may lower it."""
        least = [
            o.sums.min(initial=0) - len(s.edges) * (not budget.graded)
            for s, o in zip(steps, options, strict=True)
        ]
        self.floors = np.cumsum([-len(graph.clauses) * (not budget.graded), *least[::-1]])[::-1]
        """The least that each step and those after it can add."""

    def within(self) -> Iterator[Options]:
        """Blocks of all complete assignments within the budget, each symmetry once."""
        for options, optional in zip(self._options, self._optional, strict=True):
            if not optional and len(options.masks) < sum(o is options for o in self._options):
                return
        stack = [_START]
        while stack:
            partial = stack.pop()
            depth = partial.choices.shape[1]
            if self.bound < np.inf:
                partial = partial.take(partial.sums + self.floors[depth] < self.bound - 1e-6)
            if not len(partial.sums):
                continue
            if depth == len(self._steps):
                yield self._complete(partial)
                continue
            if self._budget.graded:  # The cheapest first, so that the bound falls soon.
                partial = partial.take(partial.sums.argsort(kind="stable"))
            starts, counts, listed = self._reachable(partial)
            fit = max(1, int(np.cumsum(counts).searchsorted(_BLOCK, "right")))
            if fit < len(counts):
                stack.append(partial.take(slice(fit, None)))
            if self._looked_at > limits.STEPS:
                raise LimitError(
                    f"too many ways to place {self._graph.name!r}:"
                    f" the limit is {limits.STEPS:,} steps"
                )
            stack.append(self._extend(partial, starts[:fit], counts[:fit], listed))

    def closest(self) -> Options:
        """The lowest assignments of an unlimited budget, within a beam."""
        partial = _START
        width = min(max(_BEAM, len(self._options[0].masks)), _BLOCK)
        for step, options in zip(self._steps, self._options, strict=True):
            count = len(partial.sums)
            if step.anchor and len(options.masks) > _FAR:
                starts, counts, listed = self._reachable(partial)
                counts = counts.clip(max=_FAR)
            else:
                listed = options.sums[:-1].argsort(kind="stable")[: max(_FAR, 16 * _BLOCK // count)]
                starts, counts = np.zeros(count, int), np.full(count, len(listed))
            partial = self._extend(partial, starts, counts, listed)
            partial = partial.take(partial.sums.round(2).argsort(kind="stable")[:width])
        return self._complete(partial)

    def _complete(self, partial: _Partial) -> Options:
        """With the terms of the graph's clauses, which need all of its parts."""
        masks, sums, graded = partial.masks[:, self._order], partial.sums, self._budget.graded
        if not self._graph.clauses:
            return Options(masks, sums)
        _, energies, costs = clause_terms(self._graph, self._scene, masks)
        sums = sums + (costs if graded else energies).sum(axis=0)
        keep = (energies < 0).all(axis=0) if self._budget == EXACT else sums < self.bound
        kept = np.flatnonzero(keep)[sums[keep].argsort(kind="stable")]
        return Options(masks[kept], sums[kept])

    def _ends(self, path: str) -> Ints:
        return self._options[self._index[head(path)]].ends[tail(path)]

    def _reachable(self, partial: _Partial) -> tuple[Ints, Ints, Ints]:
        """The next part's options for assignment i are `listed[starts[i]:][:counts[i]]`."""
        count, depth = partial.choices.shape
        step, size = self._steps[depth], len(self._options[depth].masks) - self._optional[depth]
        if not step.anchor or size <= (_FAR if self._budget.most >= DEAREST else 16):
            return np.zeros(count, int), np.full(count, size), np.arange(size)
        if depth not in self._near:
            ends = (step.anchor.first, step.anchor.second)
            earlier, new = ends if head(ends[1]) == step.part else ends[::-1]
            placed, wanted = map(self._scene.masks.boxes, (self._ends(earlier), self._ends(new)))
            relation = self._scene.pool.primitives[step.anchor.relation]
            rows, listed = near_pairs(
                placed, wanted[:size], relation.reach or 0, relation.relative_reach or 0
            )
            bounds = rows.searchsorted(np.arange(len(placed) + 1))
            column = self._index[head(earlier)]
            if self._optional[column] and (depth == 1 or size <= _BEAM):
                # A missing part says nothing about where the next one is.
                listed = np.append(listed[: bounds[-2]], np.arange(size))
                bounds[-1] = len(listed)
            self._near[depth] = column, bounds, listed
        column, bounds, listed = self._near[depth]
        chosen = partial.choices[:, column]
        return bounds[chosen], bounds[chosen + 1] - bounds[chosen], listed

    def _extend(self, partial: _Partial, starts: Ints, counts: Ints, listed: Ints) -> _Partial:
        """Give the first assignments each of their options, and drop what the budget forbids."""
        depth = partial.choices.shape[1]
        step, options, scene = self._steps[depth], self._options[depth], self._scene
        rows, within = spread(counts)
        choices, missing = listed[starts[rows] + within], -1
        if self._optional[depth]:
            missing = len(options.masks) - 1
            rows = np.append(rows, np.arange(len(counts)))
            order = rows.argsort(kind="stable")
            rows, choices = rows[order], np.append(choices, np.full(len(counts), missing))[order]
        self._looked_at += len(rows) * (1 + partial.masks.shape[1] * options.masks.shape[1])
        for earlier in step.after:
            keep = (partial.choices[rows, earlier] < choices) | (choices == missing)
            rows, choices = rows[keep], choices[keep]
        chosen = np.column_stack([partial.choices[rows], choices])
        sums = partial.sums[rows] + options.sums[choices]
        if self._budget.graded:
            keep = sums < self.bound
            rows, chosen, sums = rows[keep], chosen[keep], sums[keep]
        for edge in sorted(step.edges, key=lambda edge: edge != step.anchor):
            first, second = (
                self._ends(path)[chosen[:, self._index[head(path)]]]
                for path in (edge.first, edge.second)
            )
            term = scene.scorer.edge(edge, first, second)
            sums = sums + (relation_cost(term, first, second) if self._budget.graded else term)
            keep = term < 0 if self._budget == EXACT else sums < self.bound
            rows, chosen, sums = rows[keep], chosen[keep], sums[keep]
        old, new = partial.masks[rows], options.masks[chosen[:, -1]]
        extended = _Partial(chosen, np.hstack([old, new]), sums)
        if not old.size:
            return extended
        free = np.ones(len(rows), bool)
        for leaf in new.T:
            clashes = scene.masks.clash(old.ravel(), leaf.repeat(old.shape[1]))
            free &= ~clashes.reshape(old.shape).any(axis=1)
        return extended.take(free)
