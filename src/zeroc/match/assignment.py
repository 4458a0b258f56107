"""Assigning options to a graph's parts: branch and bound over blocks of partial assignments."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, final

import numpy as np

from zeroc import limits
from zeroc.concepts.graph import Graph
from zeroc.errors import LimitError
from zeroc.match.boxes import Ints, near_pairs, spread
from zeroc.match.energy import part_masks
from zeroc.match.plan import Step, head, tail
from zeroc.match.scene import Scene
from zeroc.match.scores import Reals

_BLOCK = 4096
"""Partial assignments that are scored in one batch."""
_BEAM = 256
_FAR = 64
"""With up to this many options for a part, the beam also tries those that are out of reach."""


@final
@dataclass
class Options:
    """The ways to place one part, or a whole graph."""

    masks: Ints
    """(options, leaves)"""
    energies: Reals
    graph: Graph | None = None
    """The part's composed concept, if it has one."""
    _at: dict[str, Ints] = field(default_factory=dict)

    def at(self, scene: Scene, path: str) -> Ints:
        """Each option's mask for a path within the part."""
        if path not in self._at:
            self._at[path] = (
                part_masks(self.graph, scene, self.masks, path) if self.graph else self.masks[:, 0]
            )
        return self._at[path]


class _Partial(NamedTuple):
    choices: Ints
    """(assignments, steps so far): indices into each step's options."""
    masks: Ints
    """(assignments, leaves so far), in the order of the steps."""
    energies: Reals

    def take(self, rows: np.ndarray | slice) -> "_Partial":
        return _Partial(self.choices[rows], self.masks[rows], self.energies[rows])


_START = _Partial(np.zeros((1, 0), int), np.zeros((1, 0), int), np.zeros(1))


@final
class Assignment:
    """One graph's assignment problem on one scene."""

    def __init__(
        self, graph: Graph, scene: Scene, steps: Sequence[Step], options: Sequence[Options]
    ) -> None:
        self._graph, self._scene, self._steps, self._options = graph, scene, steps, options
        self._index = {step.part: index for index, step in enumerate(steps)}
        self._order = np.argsort([column for s in steps for column in graph.columns(s.part)])
        self._near: dict[int, tuple[int, Ints, Ints]] = {}
        self._looked_at = 0
        self.bound = np.inf
        """Assignments that cannot end below this energy are dropped. The caller may lower it."""
        least = [
            o.energies.min(initial=0) - len(s.edges) for s, o in zip(steps, options, strict=True)
        ]
        self.floors = np.cumsum([0, *least[::-1]])[::-1]
        """The least energy that each step and those after it can add."""

    def fitting(self) -> Iterator[Options]:
        """Blocks of all complete assignments that satisfy every term, each symmetry once."""
        needed = [sum(other is one for other in self._options) for one in self._options]
        if any(len(o.masks) < count for o, count in zip(self._options, needed, strict=True)):
            return
        self._announce()
        stack = [_START]
        while stack:
            partial = stack.pop()
            depth = partial.choices.shape[1]
            if self.bound < np.inf:
                partial = partial.take(partial.energies + self.floors[depth] < self.bound - 1e-6)
            if not len(partial.energies):
                continue
            if depth == len(self._steps):
                yield self._complete(partial)
                continue
            starts, counts, listed = self._reachable(partial)
            fit = max(1, int(np.cumsum(counts).searchsorted(_BLOCK, "right")))
            if fit < len(counts):
                stack.append(partial.take(slice(fit, None)))
            rows, within = spread(counts[:fit])
            stack.append(self._extend(partial, rows, listed[starts[rows] + within], strict=True))

    def closest(self) -> Options:
        """The lowest assignments when terms may be violated, by beam search.

        Every part's last option must be the empty mask.
        """
        self._announce()
        partial = _START
        width = max(_BEAM, len(self._options[0].masks))
        for step, options in zip(self._steps, self._options, strict=True):
            count, size = len(partial.energies), len(options.masks)
            if step.anchor and size > _FAR:
                starts, counts, listed = self._reachable(partial)
                rows, within = spread(counts.clip(max=_FAR))
                choices = np.append(listed[starts[rows] + within], np.full(count, size - 1))
                rows = np.append(rows, np.arange(count))
            else:
                best = np.argsort(options.energies[:-1], kind="stable")
                tried = np.append(best[: max(_FAR, 16 * _BLOCK // count)], size - 1)
                rows, choices = np.arange(count).repeat(len(tried)), np.tile(tried, count)
            partial = self._extend(partial, rows, choices, strict=False)
            partial = partial.take(np.argsort(partial.energies.round(2), kind="stable")[:width])
        return self._complete(partial)

    def _complete(self, partial: _Partial) -> Options:
        return Options(partial.masks[:, self._order], partial.energies, self._graph)

    def _ends(self, path: str) -> Ints:
        return self._options[self._index[head(path)]].at(self._scene, tail(path))

    def _announce(self) -> None:
        for edge in self._graph.edges:
            for path in (edge.first, edge.second):
                self._scene.expect(edge.relation, self._ends(path).tolist())

    def _reachable(self, partial: _Partial) -> tuple[Ints, Ints, Ints]:
        """The next part's options for assignment i are `listed[starts[i]:][:counts[i]]`."""
        count, depth = partial.choices.shape
        step, size = self._steps[depth], len(self._options[depth].masks)
        if not step.anchor or size <= 16:
            return np.zeros(count, int), np.full(count, size), np.arange(size)
        if depth not in self._near:
            ends = (step.anchor.first, step.anchor.second)
            earlier, new = ends if head(ends[1]) == step.part else ends[::-1]
            placed, wanted = self._ends(earlier), self._ends(new)
            boxes = self._scene.table()[:, :4]
            reach = self._scene.pool.primitives[step.anchor.relation].reach or 0
            rows, listed = near_pairs(boxes[placed], boxes[wanted], reach)
            bounds = rows.searchsorted(np.arange(len(placed) + 1))
            self._near[depth] = self._index[head(earlier)], bounds, listed
        column, bounds, listed = self._near[depth]
        chosen = partial.choices[:, column]
        return bounds[chosen], bounds[chosen + 1] - bounds[chosen], listed

    def _extend(self, partial: _Partial, rows: Ints, choices: Ints, strict: bool) -> _Partial:
        """Give assignment `rows[i]` the option `choices[i]`. `strict` drops violations."""
        depth = partial.choices.shape[1]
        step, options, scene = self._steps[depth], self._options[depth], self._scene
        self._looked_at += len(rows) * (1 + partial.masks.shape[1] * options.masks.shape[1])
        if strict and self._looked_at > limits.STEPS:
            raise LimitError(
                f"too many ways to place {self._graph.name!r}: the limit is {limits.STEPS:,} steps"
            )
        for earlier in step.after:
            keep = partial.choices[rows, earlier] < choices
            if not strict:
                keep |= choices == len(options.masks) - 1
            rows, choices = rows[keep], choices[keep]
        chosen = np.column_stack([partial.choices[rows], choices])
        energies = partial.energies[rows] + options.energies[choices]
        for edge in step.edges:
            first, second = (
                self._ends(path)[chosen[:, self._index[head(path)]]]
                for path in (edge.first, edge.second)
            )
            term = scene.relation(edge.relation, edge.negated, first, second)
            energies = energies + term
            if strict:
                keep = term < 0
                rows, chosen, energies = rows[keep], chosen[keep], energies[keep]
        old, new = partial.masks[rows], options.masks[chosen[:, -1]]
        extended = _Partial(chosen, np.hstack([old, new]), energies)
        if not old.size:
            return extended
        free = np.ones(len(rows), bool)
        for leaf in new.T:
            free &= ~scene.clash(old.ravel(), leaf.repeat(old.shape[1])).reshape(old.shape).any(
                axis=1
            )
        return extended.take(free)
