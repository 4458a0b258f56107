"""The `printed` solver: Algorithms 1 and 3 as the paper prints them."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain, combinations
from numbers import Real
from typing import final

import numpy as np
import torch
from torch import Tensor

from zeroc.concepts.graph import Graph
from zeroc.errors import ZeroCError
from zeroc.langevin.cells import Cells
from zeroc.langevin.sampler import INSTANCES, Sampler, check_graph, instances_of
from zeroc.langevin.sgld import Dynamics, sgld
from zeroc.langevin.soft import SoftEnergy, source
from zeroc.match.energy import place
from zeroc.match.match import Outcome
from zeroc.match.matchers.matcher import threshold
from zeroc.match.scene import Scene
from zeroc.match.search import candidates
from zeroc.pictures.region import Region


@final
@dataclass(frozen=True)
class Printed(Sampler):
    """Masks start as uniform noise on the whole picture, and descend the plain sum of Eq. 3.

    Nothing is calibrated, annealed, clipped or restarted, and masks only stay between 0 and 1.
    The chain of lowest energy is rounded, and then reported like any other match.
    """

    step_size: float = field(default=30.0, kw_only=True)
    """λ. The paper gives none; this and the next two were chosen on generated letters."""
    noise: float | None = field(default=0.1, kw_only=True)
    """The deviation of ε. None makes it √λ, as printed, which drowns the gradient."""
    overlap: float = field(default=0.04, kw_only=True)
    """λ₁ of Algorithm 1, for each cell."""
    instances: int = field(default=INSTANCES, kw_only=True)
    """Nᵢ of Algorithm 1."""

    def __post_init__(self) -> None:
        super().__post_init__()
        sizes = self.step_size, 0 if self.noise is None else self.noise, self.overlap
        if not all(isinstance(one, Real) and 0 <= float(one) < math.inf for one in sizes):
            raise ZeroCError("the step size, the noise and the overlap must be numbers from 0")
        if not isinstance(self.instances, int) or self.instances < 1:
            raise ZeroCError("a parse needs at least one instance of each concept")

    def find(
        self,
        graph: Graph,
        scene: Scene,
        every: bool = False,
        whole: bool = False,
        min_score: float | None = None,
    ) -> Outcome:
        """Eq. 1. It gives one match at most, even if `every` one is asked for."""
        regions = self._sample(graph, scene, overlap=0)
        candidates(scene).recognise(graph)
        found, least = place(graph, scene, regions), threshold(graph, scene, min_score)
        enough = found.fits if least is None else found.score >= least
        is_match = found.region and enough and (found.whole or not whole)
        return Outcome([found]) if is_match else Outcome([], found)

    def candidates(self, scene: Scene, concepts: Sequence[str]) -> list[Region]:
        return [region for region, _ in self.parse(scene, concepts, [])[0]]

    def label(self, scene: Scene, *regions: Region) -> str:
        """The concept of one mask, or the relation of two, of lowest energy."""
        known = [one.name for one in scene.pool.primitives.values() if one.arity == len(regions)]
        return min(known, key=lambda name: _energy(scene, name, *regions))

    def parse(
        self, scene: Scene, concepts: Sequence[str], relations: Sequence[str]
    ) -> tuple[list[tuple[Region, str]], list[tuple[int, str, int]]]:
        """Algorithm 1: one run for all concepts, and the best relation for every pair."""
        graph = instances_of(concepts, self.instances)
        masks = self._sample(graph, scene, self.overlap)
        found = sorted((one, graph.nodes[k].labels[0].name) for k, one in masks.items() if one)
        regions, pairs = [region for region, _ in found], []
        for a, b in combinations(range(len(found)), 2) if relations else ():
            options = [(i, name, j) for name in relations for i, j in ((a, b), (b, a))]
            pairs.append(
                min(options, key=lambda x: _energy(scene, x[1], regions[x[0]], regions[x[2]]))
            )
        return found, pairs

    def _sample(self, graph: Graph, scene: Scene, overlap: float) -> dict[str, Region | None]:
        """Algorithm 3 for each chain, and the rounded masks of the best."""
        check_graph(graph)
        terms, cells = SoftEnergy(graph, scene, raw=True), Cells.everywhere(scene.picture)

        def energy(masks: Tensor) -> Tensor:
            return overlap * (masks.sum(1) - 1).relu().sum(1) - terms.odds(masks).sum(1)

        generator = torch.Generator(terms.reading.device).manual_seed(self.seed)
        start = terms.reading.network.noise((self.chains, len(graph.leaves), len(cells)), generator)
        noise = None if self.noise is None else (self.noise, self.noise)
        rule = Dynamics(self.step_size, noise, bounds=(0, 1))
        states = sgld(lambda state, _: energy(state[0]), [start], [rule], self.steps, generator)
        path = list(deque(chain([start], (x[0] for x in states)), None if self._watched else 1))
        best = int(energy(path[-1]).argmin())
        self._report(graph, cells, energy, path, best, range(len(path)))
        rounded = path[-1][best].numpy(force=True) > 0.5
        return dict(zip(graph.leaves, map(cells.region, rounded), strict=True))


def _energy(scene: Scene, name: str, *regions: Region) -> float:
    """Of one term, as its network gives it."""
    reading, pair = source(scene, name)[0], np.array([[0, 1]])
    outputs = reading.relations(regions, pair) if regions[1:] else reading.concepts(regions)
    return -float(outputs[0, scene.pool.owner(name)[1]])
