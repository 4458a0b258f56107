"""The cost of a place, given the best other places on its page.

Copies on one page share a size, a direction and a style, and so the best of them is a second
example, in the page's own pen and blur. Beside flawless copies, a flawed one is another symbol.
Where there are none, it may be this one in another hand.
"""

from typing import NamedTuple

import numpy as np

from zeroc.packs.drawing.geometry import Ints
from zeroc.packs.drawing.scoring.columns import (
    BEND,
    FILL,
    GAP,
    KINK,
    LESS,
    LIKENESS,
    MORE,
    PALE,
    SETTING,
    STYLE,
    WEIGHT,
    Evidence,
    Floats,
)
from zeroc.packs.drawing.scoring.judge import TERMS, Verdict
from zeroc.packs.drawing.scoring.monotone import MonotonePerceptron
from zeroc.packs.networks import ops
from zeroc.packs.networks.layers import Network
from zeroc.packs.networks.ops import Array

_PEERS, _WIDTH = 8, 24
_FAULTS = 2 + len(TERMS) + LIKENESS
_OWN, _PAGE = 3 + _FAULTS, 3 + SETTING
_PAIR, _PEER = 5 + STYLE + _FAULTS + 3 * 7, 4 + SETTING


class Peers(NamedTuple):
    """The rows are places. In each table, faults come before circumstances."""

    energy: Floats
    own: Floats
    """(places, _OWN + _PAGE)"""
    pairs: Floats
    """(places, peers, _PAIR + _PEER): how a place differs from each of the page's best."""
    beliefs: Floats
    """(places, peers, 1): the chance that each is a match, or 0 for the place itself."""


def peers_of(verdict: Verdict, evidence: Evidence, places: Ints) -> Peers:
    """For the candidates of one search at some `places`, which are sorted by energy."""
    energy, prior, terms = (one[places] for one in (verdict.energy, verdict.prior, verdict.terms))
    parts = verdict.parts.reshape(len(verdict.energy), -1)[places]
    setting, likeness, _, style = (table[places].astype(np.float32) for table in evidence[4:])
    costs = np.column_stack([parts.sum(axis=1), parts.max(axis=1), terms])
    faults, level = np.hstack([np.log1p(costs), np.abs(likeness)]), energy.clip(-16, 16) / 4
    points, setting = evidence.points[places].astype(np.float32), setting.clip(-2, 2)
    ink = points[..., MORE + 1 : MORE + 4] - points[..., LESS + 1 : LESS + 4]
    look = np.dstack([ink, points[..., [GAP, PALE, KINK, BEND]], points[..., FILL : FILL + 2]])
    look *= points[..., WEIGHT, None] ** 2
    pairs = np.zeros((len(places), _PEERS, _PAIR + _PEER), np.float32)
    beliefs = np.zeros((len(places), _PEERS, 1), np.float32)
    for peer in range(min(len(places), _PEERS)):
        unlike, worse = np.abs(style - style[peer]), (parts - parts[peer]).clip(0)
        about = [level[peer], min(abs(style[peer, 0]) * 25, 1), faults[peer, 5], peer / _PEERS]
        pairs[:, peer] = np.column_stack(
            [
                level - level[peer],
                unlike[:, 0].clip(max=1.5),
                (unlike[:, 0] * 20).clip(max=1),
                np.log1p([worse.sum(axis=1), worse.max(axis=1)]).T,
                np.tanh(unlike * [5, 2, 2, 10, 20, 20, 20, 20]),
                (faults - faults[peer]).clip(-2, 2),
                *_apart(look - look[peer], evidence.members),
                np.tile(about, (len(places), 1)),
                setting,
            ]
        )
        beliefs[:, peer], beliefs[peer, peer] = 0.02 + 1 / (1 + np.exp(min(energy[peer], 30))), 0
    page = [np.full_like(level, level[0]), beliefs.sum(axis=(1, 2)).clip(max=3) / 2, prior / 6]
    own = [level, level - level[0], np.abs(style[:, 0]).clip(max=1.5), faults, *page, setting]
    return Peers(energy, np.column_stack(own).astype(np.float32), pairs, beliefs)


def _apart(looks: Floats, members: Floats) -> list[Floats]:
    """Seven ways to differ from a peer: over all points, at the worst three, in the worst part."""
    ink, worse = looks[..., :3], looks[..., 3:].clip(0)
    more, less, fill = ink.clip(0).sum(2), (-ink).clip(0).sum(2), worse[..., 4:].sum(2)
    apart = np.dstack([more, less, worse[..., :4], fill])
    worst = np.partition(apart, -3, axis=1)[:, -3:] if apart.shape[1] > 3 else apart
    shares = members.astype(np.float32) / (members.sum(axis=1, keepdims=True) + 2)
    pooled = apart.mean(axis=1) * 10, worst.mean(axis=1) * 2, (shares @ apart).max(axis=1) * 4
    return list(map(np.log1p, pooled))


class ContextRescorer(Network):
    """Context rescoring: a place is judged again beside its peers."""

    def __init__(self) -> None:
        self.peer = MonotonePerceptron(_PAIR, _PEER, 48, _WIDTH)
        self.cost = MonotonePerceptron(3 * _WIDTH + _OWN, _PAGE, 64, 32, 1)

    def __call__(self, peers: Peers) -> Array:
        """(places,) costs, of either sign. With them, a place's energy still rises with its own."""
        energy, own, pairs, beliefs = (self.take(table.astype(np.float32)) for table in peers)
        seen = ops.relu(self.peer(pairs)) * (beliefs > 0)
        mean = (seen * beliefs).sum(1) / (beliefs.sum(1) + 0.3)
        pooled = ops.join(seen[:, 0], ops.amax(seen * beliefs, 1), mean, own)
        return 2 * self.cost(pooled)[:, 0] - energy / 2
