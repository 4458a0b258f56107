"""A graph's energy (Eq. 3) on soft masks, for many chains at once."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple, final

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from zeroc.concepts.graph import Graph
from zeroc.errors import ZeroCError
from zeroc.langevin.cells import Cells
from zeroc.langevin.pack import EbmReading
from zeroc.match.scene import Scene

_LEAD = 3.0
"""The extra weight of a relation at the first step, which fades to nothing at the last. Without
it, each mask settles on an instance before the relations can say on which."""
_OVERLAP = 4.0
"""The cost, in broken terms, per share of the smaller that two parts have in common."""
_SURE = 10.0
"""The log-odds against a mask that is empty or takes another's place."""
_ALLOWED = 0.5
"""The share that costs nothing, so that lines can meet."""
_SEAM = 1.0
"""Where edges are soft, the reward for a part's worth of pixels that some part holds. A pixel
between two parts is neither's at even odds, and would be left out of the match. At 1.5, masks
spread onto other objects."""


class _Term(NamedTuple):
    names: Sequence[str]
    """The term holds if one of these primitives does."""
    negated: bool
    paths: tuple[str, ...]
    text: str
    """The path of its part, or the words of its relation. Empty if it is not written."""


class _Group(NamedTuple):
    """The T primitives that one network scores in one call."""

    reading: EbmReading
    parts: Tensor
    """(T, arity) indices of masks."""
    labels: Tensor
    terms: Tensor
    scale: Tensor
    shift: Tensor
    """Negated in a negated term, like `scale`."""


@final
class SoftEnergy:
    """The terms of a graph on (C, L, N) masks: C chains, L leaves and N cells.

    A leaf that only says what it is not must be some concept. A part's further composed
    concepts have no masks here; they count when the result is scored. `raw` terms are not
    calibrated: their `odds` are the networks' negated energies.
    """

    def __init__(self, graph: Graph, scene: Scene, raw: bool = False) -> None:
        self.leaves = graph.leaves
        self.terms = terms = list(_terms(graph, [] if raw else scene.pool.vocabulary.concepts))
        paths = list(dict.fromkeys([*self.leaves, *(p for term in terms for p in term.paths)]))
        parts = [torch.tensor([paths.index(path) for path in term.paths]) for term in terms]
        grouped, weights = defaultdict(list), {}
        for index, term in enumerate(terms):
            for name in term.names:
                primitive, (reading, label) = scene.pool.primitives[name], source(scene, name)
                line = torch.tensor([1.0, 0.0] if raw else [primitive.scale, primitive.shift])
                line *= 1 - 2 * term.negated
                row = parts[index], label, torch.tensor(index), *line
                grouped[reading, primitive.arity].append(row)
                weights[index] = 1 / (primitive.scale * reading.network.gap(primitive.arity))
        self.reading = reading
        agree = all(np.array_equal(one.cells.support, reading.cells.support) for one, _ in grouped)
        self.cells = reading.cells if agree else Cells.everywhere(scene.picture)
        """Those that masks must range over, for every network to see its own."""
        device = reading.device
        self._groups = [
            _Group(key[0], *(torch.stack(x).to(device) for x in zip(*rows, strict=True)))
            for key, rows in grouped.items()
        ]
        holds = torch.tensor(
            [[f"{leaf}.".startswith(f"{path}.") for leaf in self.leaves] for path in paths]
        ).to(device)
        self._composed = [row.nonzero()[:, 0] for row in holds[len(self.leaves) :]]
        self._concerns = torch.stack([holds[masks].any(0) for masks in parts]).float()
        self._negated = torch.tensor([term.negated for term in terms], device=device)
        self._relations = torch.tensor([len(term.paths) == 2 for term in terms], device=device)
        self._weights = torch.tensor(list(weights.values()), device=device)
        self._others = 1 - torch.eye(len(self.leaves), device=device)

    def __call__(self, masks: Tensor, progress: float) -> Tensor:
        """(C,) energies. A broken term costs about 1 in the end; the overlap penalty ramps up."""
        against = -self.odds(masks)
        # A negated term is bounded below, or a mask of nothing in particular would be best.
        against = torch.where(self._negated, functional.softplus(against), against)
        weights = self._weights * (1 + _LEAD * (1 - progress) * self._relations)
        total = against @ weights + _OVERLAP * progress**2 * self._excess(masks).sum((1, 2)) / 2
        if self.cells.picture.kind == "grid":
            return total
        size = masks.detach().sum(2).mean(1).clamp(min=1)
        return total - _SEAM * progress**2 * masks.amax(1).sum(1) / size

    def faults(self, masks: Tensor) -> tuple[Tensor, Tensor]:
        """For hard masks: (C,) minus the log-chance that all terms hold, and (C, L) whether
        each leaf takes part in a broken one."""
        odds = self.odds(masks)
        unusable = (self._excess(masks).amax(2) > 0) | (masks.amax(2) == 0)
        cost = functional.softplus(-odds).sum(1) + _SURE * unusable.sum(1)
        return cost, ((odds <= 0).float() @ self._concerns > 0) | unusable

    def odds(self, masks: Tensor) -> Tensor:
        """(C, terms) log-odds. A composed part's mask is the maximum of its leaves'."""
        if self._composed:
            unions = [masks[:, leaves].amax(1, keepdim=True) for leaves in self._composed]
            masks = torch.cat([masks, *unions], 1)
        chains, _, cells = masks.shape
        odds = masks.new_full((chains, len(self._weights)), -torch.inf)
        for reading, parts, labels, terms, scale, shift in self._groups:
            arguments = masks.index_select(1, parts.flatten()).view(chains * len(parts), -1, cells)
            energies = reading.energy(arguments, labels.repeat(chains, 1)).view(chains, -1)
            odds = odds.scatter_reduce(
                1, terms.expand(chains, -1), shift - scale * energies, "amax"
            )
        return odds

    def _excess(self, masks: Tensor) -> Tensor:
        """(C, L, L): how much more than the allowed share of the smaller two masks share."""
        areas = masks.sum(2, keepdim=True)
        shares = masks @ masks.mT / torch.minimum(areas, areas.mT).clamp(min=1)
        return (shares - _ALLOWED).relu() * self._others


def source(scene: Scene, name: str) -> tuple[EbmReading, Tensor]:
    """Where a primitive's energy comes from, and its label's embedding there."""
    pack, column = scene.pool.owner(name)
    reading = scene.scorer.reading(pack)
    if not isinstance(reading, EbmReading):
        raise ZeroCError(
            f"pack {pack.manifest.name!r} has no gradient in the mask, which the langevin solver"
            " needs; use --model paper"
        )
    return reading, reading.network.labels(scene.pool.primitives[name].arity)[column]


def _terms(graph: Graph, concepts: Sequence[str]) -> Iterator[_Term]:
    for prefix, inner in graph.walk():
        for name, node in inner.nodes.items():
            path = prefix + name
            for label in node.labels:
                yield _Term([label.name], label.negated, (path,), path)
            negated = {x.negated for x in [*node.labels, *dict(node.checks)]} == {True}
            if negated and concepts and not node.inner:
                yield _Term(concepts, False, (path,), "")
        for edge in (one.within(prefix) for one in inner.edges):
            yield _Term([edge.relation], edge.negated, (edge.first, edge.second), str(edge))
