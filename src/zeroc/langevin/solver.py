"""The `langevin` solver: the paper's sampler on all masks at once, started from noise."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, final

import numpy as np
import torch
from numpy.typing import NDArray

from zeroc.concepts.concept import Label
from zeroc.concepts.graph import Graph, Node
from zeroc.errors import LimitError, ZeroCError
from zeroc.langevin.ensemble import Round, anneal
from zeroc.langevin.pack import EbmReading
from zeroc.langevin.soft import SoftEnergy, Source
from zeroc.match.energy import place
from zeroc.match.match import Match, Outcome
from zeroc.match.matchers.matcher import threshold
from zeroc.match.scene import Scene
from zeroc.match.search import candidates
from zeroc.pictures.region import Region

Frame = dict[str, NDArray[np.float32]]
"""The (height, width) soft mask of each leaf, by its path."""

MAX_LEAVES = 32
_SCORED = 4
"""The chains of a round that are scored though they do not fit."""
_PATIENCE = 2
"""The rounds without a lower energy or a wanted new match after which sampling stops."""
_SLOTS = 4
"""The masks per concept in Algorithm 1."""


class _Found(NamedTuple):
    placement: Match
    cost: float
    round: int
    chain: int


@final
@dataclass(frozen=True)
class Langevin:
    """The best of an ensemble stands for the integral over masks (Eq. 2).

    >>> from zeroc import load
    >>> letter = [[1, 1, 1, 1], [1, 0, 0, 0], [1, 1, 1, 1], [1, 0, 0, 0], [1, 0, 0, 0]]
    >>> load("paper").detect("F", letter, solver=Langevin(seed=1))[0].parts["bar"].box
    (2, 0, 3, 4)
    """

    chains: int = 64
    steps: int = 150
    """The most steps. Sampling stops sooner if it stalls, or has the one whole match it wants."""
    seed: int = 0
    on_step: Callable[[Frame], None] | None = None
    """Called when `find` ends, with each step of the chain that turned out best."""

    def __post_init__(self) -> None:
        if self.chains < 1 or self.steps < 1:
            raise ZeroCError("the langevin solver needs at least one chain and one step")

    def find(
        self,
        graph: Graph,
        scene: Scene,
        every: bool = False,
        whole: bool = False,
        min_score: float | None = None,
    ) -> Outcome:
        """The best match, or `every` distinct one; with `whole`, only whole objects."""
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
        least = threshold(graph, scene, min_score)
        energy = _soft_energy(graph, scene)
        cells = energy.reading.cells
        candidates(scene).recognise(graph)
        if not len(cells):
            return Outcome([], place(graph, scene, dict.fromkeys(graph.leaves)))
        found: dict[Region | None, _Found] = {}
        rounds: list[Round] = []
        progress: list[tuple[float, int]] = []
        for index, result in enumerate(anneal(energy, self.chains, self.steps, self.seed)):
            rounds.append(result if self.on_step else result._replace(path=[]))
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
        if self.on_step:
            for soft in _lineage(rounds, (matches or ranked)[0]):
                self.on_step(dict(zip(graph.leaves, cells.painted(soft), strict=True)))
        if not matches:
            return Outcome([], ranked[0].placement)
        return Outcome(
            _distinct([x.placement for x in matches]) if every else [matches[0].placement]
        )

    def candidates(self, scene: Scene, concepts: Sequence[str]) -> list[Region]:
        """Algorithm 1, steps 1 to 3: masks that settle side by side, without the empty ones."""
        regions: list[Region] = []
        for name in concepts:
            graph = Graph(name, {str(slot): Node((Label(name),)) for slot in range(_SLOTS)})
            energy = _soft_energy(graph, scene)
            if len(energy.reading.cells):
                rounds = anneal(energy, self.chains, self.steps, self.seed)
                masks = torch.cat([result.masks.flatten(0, 1) for result in rounds])
                regions += energy.reading.distinct(masks)
        return list(dict.fromkeys(regions))

    def label(self, scene: Scene, *regions: Region) -> str:
        """The concept of one mask, or the relation of two, by SGLD on the label's embedding."""
        if len(regions) not in (1, 2):
            raise ZeroCError(f"a label describes one mask or two, not {len(regions)}")
        odds = {}
        for pack in scene.pool.packs:
            known = pack.manifest.concepts if len(regions) == 1 else pack.manifest.relations
            if known:
                reading = _source(scene, known[0].name).reading
                index = reading.sample_label(regions, self.chains, self.steps, self.seed)
                output = reading.outputs(reading.cells.masks(regions)[None])[0, index]
                odds[known[index].name] = known[index].scale * output + known[index].shift
        if not odds:
            raise ZeroCError(f"model {scene.pool.name} has no label for {len(regions)} masks")
        return max(odds, key=lambda name: odds[name])


def _source(scene: Scene, name: str) -> Source:
    pack, column = scene.pool.owner(name)
    reading, primitive = scene.scorer.reading(pack), scene.pool.primitives[name]
    if not isinstance(reading, EbmReading):
        raise ZeroCError(
            f"pack {pack.manifest.name!r} has no gradient in the mask, which the langevin solver"
            " needs; use --model paper"
        )
    return Source(reading, primitive, reading.network.labels(primitive.arity)[column])


def _soft_energy(graph: Graph, scene: Scene) -> SoftEnergy:
    return SoftEnergy(graph, partial(_source, scene), list(scene.pool.vocabulary.concepts))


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


def _lineage(rounds: Sequence[Round], found: _Found) -> list[NDArray[np.float32]]:
    """A chain's (L, N) masks at each step since it last started wholly from noise."""
    first = max(index for index in range(found.round + 1) if rounds[index].fresh[found.chain])
    steps = [masks for result in rounds[first : found.round + 1] for masks in result.path]
    return [masks[found.chain].cpu().numpy() for masks in steps]
