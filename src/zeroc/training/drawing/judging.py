"""Teaching the judge and its calibration, by the likelihood of the right answers."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import nn
from torch.nn.functional import softplus

from zeroc.packs.drawing.scoring.columns import GAP, WEIGHT, Floats
from zeroc.packs.drawing.scoring.context import ContextRescorer, Peers, peers_of
from zeroc.packs.drawing.scoring.judge import Judge
from zeroc.packs.drawing.spotting import one_per_place
from zeroc.training.drawing.searches import CLUTTER, WRONG, Search
from zeroc.training.scenes.drawings.symbols import Rng

_BATCH = 8


_IMPORTANCE = np.array([1.2, 0.35, 2.7])
"""Of a candidate as a lesson: on clutter, on another symbol, and right. A real page holds more
clutter than a generated one, and real symbols are chosen to be told apart. People also look for
what is there, and a third of the generated searches have nothing to find."""


def _weights(search: Search) -> Floats:
    """A symbol with many copies is not that many lessons.

    Nor is one that lies whole within another: generated symbols hold each other far more often
    than real ones, and only the user can say whether that counts.
    """
    points, members, parts = search.evidence[:3]
    gaps = np.multiply(points[..., GAP], points[..., WEIGHT], dtype=np.float32)
    lacking = (gaps @ members.T / parts[:, 0]).max(axis=1)
    weights = _IMPORTANCE[search.truth.clip(max=0) - CLUTTER] * 2 / (2 + search.instances) ** 0.5
    weights *= np.where(search.truth == WRONG, np.interp(lacking, [0.3, 1], [0.25, 1.5]), 1)
    return weights.astype(np.float32)


class JudgeObjective(nn.Module):
    def __init__(self, judge: Judge, searches: Sequence[Search]) -> None:
        super().__init__()
        self.judge, self._searches = judge, searches

    def forward(self, rng: Rng) -> dict[str, torch.Tensor]:
        """An instance is found by the best of its candidates, whose terms should then be near 0.

        That one should also beat those that lie askew on the same instance.
        """
        batch = [self._searches[n] for n in rng.integers(len(self._searches), size=_BATCH)]
        energy, prior, _, _ = self.judge([search.evidence for search in batch])
        energies = energy.detach().cpu().numpy()
        right, wrong, askew = weights = np.zeros((3, len(energies)), np.float32)
        importance = np.concatenate(list(map(_weights, batch)))
        better, start = np.arange(len(energies)), 0
        for search in batch:
            rows = start + np.arange(len(search.truth))
            wrong[rows] = 0.7 * importance[rows] * (search.truth < 0)
            for number in np.unique(search.truth[(search.truth >= 0) & ~search.askew]):
                good, bad = (rows[(search.truth == number) & (search.askew == x)] for x in (0, 1))
                better[bad] = best = good[energies[good].argmin()]
                askew[bad] = 0.6 * importance[bad]
                right[best] = importance[best] * (number != search.own)
            start += len(rows)
        losses = softplus(torch.stack([energy, -energy, energy[better] - energy]))
        weighed = torch.from_numpy(weights).to(energy.device) / _BATCH
        return {
            "answers": (losses * weighed).sum(),
            "faults": 0.003 * (energy + prior) @ weighed[0],
        }


class _Page(NamedTuple):
    peers: Peers
    right: np.ndarray
    weights: Floats


class RescorerObjective(nn.Module):
    def __init__(self, rescorer: ContextRescorer, judge: Judge, searches: Sequence[Search]) -> None:
        super().__init__()
        rng = np.random.default_rng(0)
        self.company = rescorer  # Its name in checkpoints.
        # Other pages hold fewer copies, or none.
        pages = (
            _judged(judge, one, rng.random(99) < rng.choice([1, 1, 1, 0.5])) for one in searches
        )
        self._pages = [page for page in pages if page]

    def forward(self, rng: Rng) -> dict[str, torch.Tensor]:
        batch = [self._pages[n] for n in rng.integers(len(self._pages), size=4 * _BATCH)]
        tables, right, weights = zip(*batch, strict=True)
        peers = Peers(*map(np.concatenate, zip(*tables, strict=True)))
        costs = self.company(peers)
        energy, sign, weight = map(
            costs.new_tensor, (peers.energy, np.concatenate(right) * 2 - 1, np.concatenate(weights))
        )
        return {"calibration": softplus((energy + costs) * sign) @ weight / len(batch)}


def _judged(judge: Judge, search: Search, kept: np.ndarray | None = None) -> _Page | None:
    """The places of a search, without the instances that are not `kept`, and hopeless ones."""
    verdict = judge([search.evidence])
    places = one_per_place(search.points, verdict.energy)[:16]
    if kept is not None:
        places = places[(search.truth[places] < 0) | kept[search.truth[places] % len(kept)]]
    if not len(places):
        return None
    truth, peers = search.truth[places], peers_of(verdict, search.evidence, places)
    weights = np.where((truth == search.own) & (truth >= 0), 0.3, 1) * _weights(search)[places]
    weights *= ~search.askew[places]
    return _Page(
        peers._replace(pairs=peers.pairs.astype(np.float16)),
        (truth >= 0) & ~search.askew[places],
        weights.astype(np.float32),
    )


def validated(
    rescorer: ContextRescorer, judge: Judge, searches: Sequence[Search]
) -> dict[str, float]:
    """The F1 of matches at even odds, over all searches together."""
    hits, total = 0, sum(search.instances for search in searches)
    for page in filter(None, (_judged(judge, search) for search in searches)):
        found = page.peers.energy + rescorer(page.peers) < 0
        hits, total = hits + 2 * int((found & page.right).sum()), total + int(found.sum())
    return {"symbols": hits / max(1, total)}
