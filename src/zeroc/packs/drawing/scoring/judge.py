"""The learned terms of a match, in nats."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import torch
from torch import nn
from torch.nn.functional import softplus

from zeroc.packs.drawing.scoring.evidence import (
    BENDING,
    FAULTS,
    LIKENESS,
    PART,
    POINT,
    SETTING,
    STRAY,
    Evidence,
)
from zeroc.packs.drawing.scoring.monotone import Rising
from zeroc.packs.heads import Head

TERMS = ("unexplained ink", "likeness of ink", "bending")
"""Of a figure as a whole."""

perceptron = partial(Head, activation=torch.relu_)
_WIDTH = 32


class Verdict(NamedTuple):
    """The rows are candidates."""

    energy: torch.Tensor
    worth: torch.Tensor
    """The log-odds of a flawless match. A rich symbol is worth more."""
    parts: torch.Tensor
    """Costs, never negative: all parts of the first candidate, then of the second, and so on."""
    terms: torch.Tensor
    """(candidates, terms): costs, never negative."""


class Judge(nn.Module):
    """Each term sees only its own evidence and the setting, so a high one names a fault."""

    def __init__(self) -> None:
        super().__init__()
        self.point = Rising(FAULTS, POINT - FAULTS, _WIDTH, _WIDTH)
        self.part = Rising(2 * _WIDTH, PART + SETTING, 64, 32, 1)
        self.stray = perceptron(STRAY, _WIDTH, 24)
        self.strays = Rising(24, SETTING, 48, 24, 1)
        self.likeness = Rising(LIKENESS, SETTING, 48, 24, 1)
        self.bending = Rising(BENDING, SETTING, 48, 24, 1)
        self.worth = perceptron(SETTING, 32, 2 + len(TERMS))
        """A flawless match's, and how strict to be with the parts and with each other term."""

    def forward(self, searches: Sequence[Evidence]) -> Verdict:
        """The candidates of several searches go through each network together."""
        take = self.worth.take

        def joined(tables: Sequence[np.ndarray]) -> torch.Tensor:
            return torch.cat([take(table).flatten(0, -2) for table in tables]).float()

        points, members, parts, strays, *others, _ = zip(*searches, strict=True)
        setting, likeness, bending = map(joined, others)
        setting = setting.clamp(-2, 2)  # As far as generated sheets go.
        seen = self.point(joined(points)).relu_().split([one[..., 0].size for one in points])
        sums = torch.cat(
            [
                (take(part).float() @ some.view(*table.shape[:2], -1)).flatten(0, 1)
                for part, some, table in zip(members, seen, points, strict=True)
            ]
        )
        counts = [len(table) for table in points]
        about = joined([np.tile(one, (count, 1)) for one, count in zip(parts, counts, strict=True)])
        owner = take(np.arange(sum(counts)).repeat(np.repeat([*map(len, parts)], counts)))
        # The mean tells of a part's course, and the sum of a fault at one point of a long part.
        pooled = [sums / about[:, :1], sums.log1p(), about[:, 1:], setting[owner]]
        worth, strictness = self.worth(setting).split([1, 1 + len(TERMS)], 1)
        worth, strictness = 6 + 2 * worth[:, 0], 4 * strictness.sigmoid()
        costs = strictness[owner, 0] * softplus(self.part(torch.cat(pooled, 1))[:, 0] - 1.5)
        ink = joined(strays).view(len(setting), -1, 1 + STRAY)
        left = ((ink[..., :1].mT * 4) @ self.stray(ink[..., 1:]).relu_())[:, 0].log1p()
        likeness = likeness.abs()
        bending = torch.cat([bending[:, :6], 1 - bending[:, 6:]], 1)
        heads = ((self.strays, left), (self.likeness, likeness), (self.bending, bending))
        terms = softplus(torch.cat([head(torch.cat([x, setting], 1)) for head, x in heads], 1))
        terms = terms * strictness[:, 1:]
        return Verdict((terms.sum(1) - worth).index_add(0, owner, costs), worth, costs, terms)
