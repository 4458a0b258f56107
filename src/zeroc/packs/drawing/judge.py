"""The learned terms of a match, in nats, and the calibration by the page's other candidates."""

from functools import partial
from typing import NamedTuple

import torch
from torch import nn
from torch.nn.functional import softplus

from zeroc.packs.drawing.evidence import (
    BENDING,
    LIKENESS,
    PART,
    POINT,
    SETTING,
    STRAY,
    STYLE,
    Evidence,
)
from zeroc.packs.heads import Head

TERMS = ("unexplained ink", "likeness of ink", "bending and size")
"""Of a figure as a whole."""

_perceptron = partial(Head, activation=torch.relu)
_WIDTH = 24
_PEERS = 12
_TRAITS = 2 + len(TERMS) + LIKENESS + SETTING + 1


class Verdict(NamedTuple):
    worth: torch.Tensor
    """(candidates,): the log-odds of a flawless match. A rich symbol is worth more."""
    parts: torch.Tensor
    """(candidates, parts): costs, never negative."""
    terms: torch.Tensor
    """(candidates, terms): costs, never negative."""

    @property
    def energy(self) -> torch.Tensor:
        return self.parts.sum(1) + self.terms.sum(1) - self.worth


class Judge(nn.Module):
    """Each term sees only its own evidence and the setting, so a high one names a fault."""

    def __init__(self) -> None:
        super().__init__()
        self.point = _perceptron(POINT, _WIDTH, _WIDTH)
        self.part = _perceptron(2 * _WIDTH + PART + SETTING, 48, 24, 1)
        self.stray = _perceptron(STRAY, _WIDTH, _WIDTH)
        self.strays = _perceptron(_WIDTH + SETTING, 48, 24, 1)
        self.likeness = _perceptron(LIKENESS + SETTING, 32, 16, 1)
        self.bending = _perceptron(BENDING + SETTING, 32, 16, 1)
        self.worth = _perceptron(SETTING, 16, 1)

    def forward(self, evidence: Evidence) -> Verdict:
        device = next(self.parameters()).device
        points, members, parts, strays, setting, likeness, bending, _ = (
            torch.from_numpy(table).to(device, torch.float32) for table in evidence
        )
        seen = self.point(points).relu()
        # The mean tells of a part's course, and the sum of a fault at one point of a long part.
        pooled = [members @ seen, ((members > 0).float() @ seen).log1p()]
        about = [parts.expand(len(seen), -1, -1), setting[:, None].expand(-1, len(parts), -1)]
        left = ((strays[..., :1].mT * 4) @ self.stray(strays[..., 1:]).relu())[:, 0].log1p()
        heads = ((self.strays, left), (self.likeness, likeness), (self.bending, bending))
        terms = torch.cat([head(torch.cat([table, setting], 1)) for head, table in heads], 1)
        costs = self.part(torch.cat(pooled + about, 2))[..., 0]
        return Verdict(
            5 + 2 * self.worth(setting)[:, 0], 2 * softplus(costs - 1.5), 2 * softplus(terms)
        )


class Company(nn.Module):
    """The cost of a place, given the best other places on its page.

    Copies on one page share a size, a direction and a style. Beside flawless copies, a flawed one
    is another symbol; where there are none, it may be this one in another hand.
    """

    def __init__(self) -> None:
        super().__init__()
        self.peer = _perceptron(4 + STYLE + _TRAITS, 32, 24)
        self.cost = _perceptron(_TRAITS + 2 * 24 + 4, 48, 24, 1)

    @staticmethod
    def traits(verdict: Verdict, evidence: Evidence) -> torch.Tensor:
        """(candidates, 1 + style + traits), the energy first."""
        style, likeness, setting, bending = (
            torch.from_numpy(table).to(verdict.worth)
            for table in (evidence.style, evidence.likeness, evidence.setting, evidence.bending)
        )
        costs = torch.column_stack([verdict.parts.sum(1), verdict.parts.amax(1), verdict.terms])
        return torch.column_stack(
            [verdict.energy, style, costs.log1p(), likeness, setting, bending[:, 6]]
        )

    def forward(self, places: torch.Tensor) -> torch.Tensor:
        """(places,) costs for the `traits` of a page's places, sorted by energy."""
        energy = (places[:, :1] / 4).clamp(-4, 4)
        style, traits = places[:, 1 : 1 + STYLE], places[:, 1 + STYLE :]
        count, peers = len(places), min(len(places), _PEERS)
        pairs = [
            energy[None, :peers].expand(count, -1, -1),
            energy[:, None] - energy[:peers],
            (style[:, None, :1] - style[:peers, :1]).abs().clamp(max=1.5),
            ((style[:, None, :1] - style[:peers, :1]).abs() * 20).clamp(max=1),
            (style[:, None] - style[:peers])
            .abs()
            .mul(style.new_tensor([5, 2, 2] + [20] * 5))
            .tanh(),
            (traits[:, None] - traits[:peers]).clamp(-2, 2),
        ]
        others = 1 - torch.eye(count, peers, device=places.device)[..., None]
        seen = self.peer(torch.cat(pairs, 2)).relu() * others
        belief = torch.sigmoid(-places[:peers, :1]) * others
        mean = (seen * belief).sum(1) / (belief.sum(1) + 0.3)
        page = [
            energy,
            energy - energy[0],
            energy[peers - 1].expand(count, 1),
            belief.sum(1).log1p(),
        ]
        cost: torch.Tensor = 2 * self.cost(torch.cat([traits, seen.amax(1), mean, *page], 1))[:, 0]
        return cost
