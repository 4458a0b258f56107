"""The cost of a place, given the best other places on its page.

Copies on one page share a size, a direction and a style, and so the best of them is a second
example, in the page's own pen and blur. Beside flawless copies, a flawed one is another symbol.
Where there are none, it may be this one in another hand.
"""

from typing import NamedTuple

import numpy as np
import torch
from torch import nn

from zeroc.packs.drawing.evidence import (
    BENDING,
    LIKENESS,
    SETTING,
    STYLE,
    Evidence,
    Floats,
    look_of,
)
from zeroc.packs.drawing.geometry import Ints
from zeroc.packs.drawing.judge import TERMS, Verdict, perceptron

_PEERS = 8
_FAULTS = 2 + len(TERMS) + LIKENESS
_OWN = 4 + _FAULTS + SETTING + BENDING + 2
_PAIR = 5 + STYLE + _FAULTS + 11
_WIDTH = 32


class Peers(NamedTuple):
    """The rows are places."""

    energy: Floats
    own: Floats
    """(places, _OWN)"""
    pairs: Floats
    """(places, peers, _PAIR): how a place differs from each of the page's best."""
    beliefs: Floats
    """(places, peers, 1): the chance that each is a match, or 0 for the place itself."""


def peers_of(verdict: Verdict, evidence: Evidence, places: Ints) -> Peers:
    """For the candidates of one search at some `places`, which are sorted by energy."""
    energy, terms = (one.cpu().numpy()[places] for one in (verdict.energy, verdict.terms))
    parts = verdict.parts.cpu().numpy().reshape(len(verdict.energy), -1)[places]
    setting, likeness, bending, style = (table[places].astype(np.float32) for table in evidence[4:])
    costs = np.column_stack([parts.sum(axis=1), parts.max(axis=1), terms])
    faults, level = np.hstack([np.log1p(costs), likeness]), (energy / 4).clip(-4, 4)[:, None]
    look, weights = look_of(evidence, places)
    pairs = np.zeros((len(places), _PEERS, _PAIR), np.float32)
    beliefs = np.zeros((len(places), _PEERS, 1), np.float32)
    for peer in range(min(len(places), _PEERS)):
        unlike, worse = np.abs(style - style[peer]), parts - parts[peer]
        ink, gap, bend = np.split((look - look[peer]) * weights[:, None], [-2, -1], axis=2)
        apart = np.dstack([np.abs(ink).sum(axis=2), gap.clip(0), (-gap).clip(0), np.abs(bend)])
        pairs[:, peer] = np.column_stack(
            [
                np.full(len(places), level[peer]),
                np.full(len(places), min(abs(style[peer, 0]) * 25, 1)),
                level - level[peer],
                unlike[:, 0].clip(max=1.5),
                (unlike[:, 0] * 20).clip(max=1),
                np.tanh(unlike * [5, 2, 2, 10, 20, 20, 20, 20]),
                (faults - faults[peer]).clip(-2, 2),
                np.log1p(apart.mean(axis=1) * 10),
                np.log1p(np.sort(apart, axis=1)[:, -3:].mean(axis=1) * 2),
                np.log1p([worse.clip(0).sum(axis=1), (-worse).clip(0).sum(axis=1)]).T,
                np.full(len(places), peer / _PEERS),
            ]
        )
        beliefs[:, peer], beliefs[peer, peer] = 0.02 + 1 / (1 + np.exp(min(energy[peer], 30))), 0
    sizes = (np.abs(style[:, :1]) * [1, 15]).clip(max=[2, 1])
    page = [level, level - level[0], np.full_like(level, level[0]), beliefs.sum(1).clip(max=3) / 2]
    own = np.hstack([*page, faults, setting, bending, sizes], dtype=np.float32)
    return Peers(energy, own, pairs, beliefs)


class Company(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.peer = perceptron(_PAIR + SETTING, 48, _WIDTH)
        self.cost = perceptron(_OWN + 3 * _WIDTH, 64, 32, 1)

    def forward(self, peers: Peers) -> torch.Tensor:
        """(places,) costs, of either sign."""
        own, pairs, beliefs = (self.peer.take(table).float() for table in peers[1:])
        setting = own[:, None, 4 + _FAULTS : 4 + _FAULTS + SETTING].expand(-1, _PEERS, -1)
        seen = self.peer(torch.cat([pairs, setting], 2)).relu() * (beliefs > 0)
        mean = (seen * beliefs).sum(1) / (beliefs.sum(1) + 0.3)
        cost: torch.Tensor = 2 * self.cost(torch.cat([own, seen[:, 0], seen.amax(1), mean], 1))
        return cost[:, 0]
