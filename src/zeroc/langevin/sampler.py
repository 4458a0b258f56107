"""What both samplers share: their options, what they refuse, and the record of a run."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from numbers import Integral
from typing import final

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from zeroc.concepts.concept import Label
from zeroc.concepts.graph import Graph, Node
from zeroc.errors import LimitError, ZeroCError
from zeroc.langevin.cells import Cells

Frame = dict[str, NDArray[np.float32]]
"""The (height, width) soft mask of each leaf, by its path."""

MAX_LEAVES = 32
INSTANCES = 4
"""The masks for each concept in Algorithm 1, as in the authors' code."""


@final
@dataclass(frozen=True, eq=False)
class Trajectory:
    """One run of an ensemble of chains."""

    concept: str
    parts: tuple[str, ...]
    energies: NDArray[np.float32] = field(repr=False)
    """(steps, chains): what the sampler descends, with the weights that it ends on. The start is
    a step, and so is each restart."""
    best: int
    """The chain that gave the answer. Of pooled chains, the one that ended lowest."""
    best_step: int
    """The step at which it did."""
    _masks: Sequence[Tensor] = field(repr=False)
    _cells: Cells = field(repr=False)

    def masks(self, step: int | None = None, chain: int | None = None) -> Frame:
        """Each part's soft mask at working size: by default those that gave the answer."""
        chains = self._masks[self.best_step if step is None else step]
        soft = chains[self.best if chain is None else chain].numpy(force=True)
        return dict(zip(self.parts, self._cells.painted(soft), strict=True))


@dataclass(frozen=True)
class Sampler:
    """The best of an ensemble stands for the integral over masks (Eq. 2)."""

    chains: int = 64
    steps: int = 150
    seed: int = 0
    on_step: Callable[[Frame], None] | None = None
    """Called when a run ends, with each step of the chain that turned out best."""
    on_trajectory: Callable[[Trajectory], None] | None = field(default=None, kw_only=True)
    """Called when a run ends. `classify` makes one run for each concept, and `parse` may too."""

    def __post_init__(self) -> None:
        whole = all(isinstance(one, Integral) for one in (self.chains, self.steps, self.seed))
        if not whole or self.chains < 1 or self.steps < 1:
            raise ZeroCError(
                "the langevin solver needs at least one chain and one step, in whole numbers"
            )
        if not all(one is None or callable(one) for one in (self.on_step, self.on_trajectory)):
            raise ZeroCError("on_step and on_trajectory must be functions")

    @property
    def _watched(self) -> bool:
        return bool(self.on_step or self.on_trajectory)

    def _report(
        self,
        graph: Graph,
        cells: Cells,
        energy: Callable[[Tensor], Tensor],
        path: Sequence[Tensor],
        best: int,
        shown: range,
    ) -> None:
        """Tell of (C, L, N) masks. The best went from noise to the answer in the steps `shown`."""
        if not self._watched:
            return
        with torch.no_grad():
            energies = torch.stack(list(map(energy, path))).numpy(force=True)
        trajectory = Trajectory(graph.name, graph.leaves, energies, best, shown[-1], path, cells)
        if self.on_trajectory:
            self.on_trajectory(trajectory)
        if self.on_step:
            for step in shown:
                self.on_step(trajectory.masks(step))


def check_graph(graph: Graph) -> None:
    """Refuse a concept that no sampler can find."""
    if len(graph.leaves) > MAX_LEAVES:
        raise LimitError(
            f"{graph.name!r} has more parts than the langevin solver's limit of {MAX_LEAVES}"
        )
    inner = [node for _, one in graph.walk() for node in one.nodes.values()]
    if not graph.nodes or graph.rivals or any(node.sealed for node in inner):
        raise ZeroCError(
            f"{graph.name!r} uses any, unlike or no parts, which give no gradient;"
            " use --solver search"
        )


def instances_of(concepts: Sequence[str], count: int) -> Graph:
    """Step 1 of Algorithm 1: some unrelated parts of each concept."""
    nodes = {f"{name} {n + 1}": Node((Label(name),)) for name in concepts for n in range(count)}
    return Graph(", ".join(concepts), nodes)
