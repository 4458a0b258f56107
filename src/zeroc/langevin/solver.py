"""The `langevin` solver: our variant of the paper's sampler, on all masks at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, final

import numpy as np
import torch
from numpy.typing import NDArray

from zeroc.concepts.graph import Graph
from zeroc.errors import ZeroCError
from zeroc.langevin.ensemble import Round, anneal
from zeroc.langevin.sampler import INSTANCES, Sampler, check_graph, instances_of
from zeroc.langevin.soft import SoftEnergy, source
from zeroc.match.energy import place
from zeroc.match.match import Match, Outcome
from zeroc.match.matchers.matcher import threshold
from zeroc.match.scene import Scene
from zeroc.match.search import candidates
from zeroc.pictures.region import Region

_SCORED = 4
"""The chains of a round that are scored though they do not fit."""
_PATIENCE = 2
"""The rounds without a lower energy or a wanted new match after which sampling stops."""


class _Found(NamedTuple):
    placement: Match
    cost: float
    round: int
    chain: int


@final
@dataclass(frozen=True)
class Langevin(Sampler):
    """Chains that run in rounds. It stops before its `steps` if it stalls, or has what it wants.

    >>> from zeroc import load
    >>> letter = [[1, 1, 1, 1], [1, 0, 0, 0], [1, 1, 1, 1], [1, 0, 0, 0], [1, 0, 0, 0]]
    >>> load("paper").detect("F", letter, solver=Langevin(seed=1))[0].parts["bar"].box
    (2, 0, 3, 4)
    """

    def find(
        self,
        graph: Graph,
        scene: Scene,
        every: bool = False,
        whole: bool = False,
        min_score: float | None = None,
    ) -> Outcome:
        """The best match, or `every` distinct one; with `whole`, only whole objects."""
        check_graph(graph)
        least = threshold(graph, scene, min_score)
        energy = SoftEnergy(graph, scene)
        cells = energy.cells
        candidates(scene).recognise(graph)
        if not len(cells):
            return Outcome([], place(graph, scene, dict.fromkeys(graph.leaves)))
        found: dict[Region | None, _Found] = {}
        rounds: list[Round] = []
        progress: list[tuple[float, int]] = []
        for index, result in enumerate(anneal(energy, self.chains, self.steps, self.seed)):
            rounds.append(result if self._watched else result._replace(path=[]))
            for chain, masks in _contenders(result):
                regions = dict(zip(graph.leaves, map(cells.region, masks), strict=True))
                new = _Found(place(graph, scene, regions), float(result.cost[chain]), index, chain)
                known = found.get(new.placement.region, new)
                found[new.placement.region] = min(known, new, key=_order)
            fitting = [x.placement for x in found.values() if x.placement.fits]
            progress.append((min(x.placement.energy for x in found.values()), every * len(fitting)))
            stalled = progress[-1 - _PATIENCE :].count(progress[-1]) > _PATIENCE
            if stalled or (not every and any(placement.whole for placement in fitting)):
                break
        ranked = sorted(found.values(), key=_order)
        matches = [x for x in ranked if x.placement.region and (x.placement.whole or not whole)]
        matches = [
            x
            for x in matches
            if (x.placement.fits if least is None else x.placement.score >= least)
        ]
        best = (matches or ranked)[0]
        self._report_rounds(graph, energy, rounds, best.round, best.chain)
        if not matches:
            return Outcome([], ranked[0].placement)
        return Outcome(
            _distinct([x.placement for x in matches]) if every else [matches[0].placement]
        )

    def candidates(self, scene: Scene, concepts: Sequence[str]) -> list[Region]:
        """Algorithm 1, steps 1 to 3: the masks of all chains, without the empty ones."""
        regions: list[Region] = []
        for name in concepts:
            graph = instances_of([name], INSTANCES)
            energy = SoftEnergy(graph, scene)
            if len(energy.cells):
                rounds = list(anneal(energy, self.chains, self.steps, self.seed))
                regions += energy.reading.distinct(
                    torch.cat([x.masks.flatten(0, 1) for x in rounds])
                )
                lowest = int(rounds[-1].cost.argmin())
                self._report_rounds(graph, energy, rounds, len(rounds) - 1, lowest)
        return list(dict.fromkeys(regions))

    def label(self, scene: Scene, *regions: Region) -> str:
        """The concept of one mask, or the relation of two, by SGLD on the label's embedding."""
        if len(regions) not in (1, 2):
            raise ZeroCError(f"a label describes one mask or two, not {len(regions)}")
        odds = {}
        for pack in scene.pool.packs:
            known = pack.manifest.concepts if len(regions) == 1 else pack.manifest.relations
            if known:
                reading = source(scene, known[0].name)[0]
                index = reading.sample_label(regions, self.chains, self.steps, self.seed)
                output = reading.outputs(reading.cells.masks(regions)[None])[0, index]
                odds[known[index].name] = known[index].scale * output + known[index].shift
        if not odds:
            raise ZeroCError(f"model {scene.pool.name} has no label for {len(regions)} masks")
        return max(odds, key=lambda name: odds[name])

    def _report_rounds(
        self, graph: Graph, energy: SoftEnergy, rounds: Sequence[Round], last: int, chain: int
    ) -> None:
        """The answer came from this chain, in the `last` round."""
        first = max(index for index in range(last + 1) if rounds[index].fresh[chain])
        ends = np.cumsum([0, *(len(result.path) for result in rounds)]).tolist()
        path = [masks for result in rounds for masks in result.path]
        shown = range(ends[first], ends[last + 1])
        self._report(graph, energy.cells, lambda masks: energy(masks, 1), path, chain, shown)


def _order(found: _Found) -> tuple[bool, float, float]:
    """Sure terms tie in the composed energy; the unrounded cost then picks the cleaner masks."""
    return not found.placement.fits, found.placement.energy, found.cost


def _contenders(result: Round) -> list[tuple[int, NDArray[np.bool_]]]:
    """The best chain for each set of cells covered: all that fit, and the few that cost least."""
    masks, fits = result.masks.cpu().numpy(), result.fits.tolist()
    best: dict[bytes, int] = {}
    for chain in result.cost.argsort(stable=True).tolist():
        if fits[chain] or len(best) < _SCORED:
            best.setdefault(masks[chain].any(0).tobytes(), chain)
    return [(chain, masks[chain]) for chain in best.values()]


def _distinct(matches: list[Match]) -> list[Match]:
    """Drop a match whose parts are all near copies of a better one's: a chain's stray cells."""
    kept: list[Match] = []
    for match in matches:
        if not any(_copies(match, better) for better in kept):
            kept.append(match)
    return kept


def _copies(match: Match, other: Match) -> bool:
    theirs = _leaves(other)
    return all(any(mine.iou(region) > 0.6 for region in theirs) for mine in _leaves(match))


def _leaves(match: Match) -> list[Region]:
    return [region for region in match.leaves().values() if region]
