"""The learned terms of a match, in nats."""

from collections.abc import Sequence
from itertools import accumulate
from typing import ClassVar, NamedTuple

import numpy as np

from zeroc.packs.drawing.scoring.columns import (
    BENDING,
    FAULTS,
    LIKENESS,
    PART,
    POINT,
    SETTING,
    STRAY,
    Evidence,
)
from zeroc.packs.drawing.scoring.monotone import MonotonePerceptron
from zeroc.packs.networks import ops
from zeroc.packs.networks.layers import Network, perceptron
from zeroc.packs.networks.ops import Array

TERMS = ("unexplained ink", "likeness of ink", "bending")
"""Of a figure as a whole."""

_WIDTH = 32


class Verdict(NamedTuple):
    """The rows are candidates."""

    energy: Array
    prior: Array
    """The prior logit: the log-odds of a flawless match, which are higher for a rich symbol."""
    parts: Array
    """Costs, never negative: all parts of the first candidate, then of the second, and so on."""
    terms: Array
    """(candidates, terms): costs, never negative."""


class Judge(Network):
    """Each term sees only its own evidence and the setting, so a high one names a fault."""

    stored_as: ClassVar = {"prior": "worth"}

    def __init__(self) -> None:
        self.point = MonotonePerceptron(FAULTS, POINT - FAULTS, _WIDTH, _WIDTH)
        self.part = MonotonePerceptron(2 * _WIDTH, PART + SETTING, 64, 32, 1)
        self.stray = perceptron(STRAY, _WIDTH, 24, activation=ops.relu)
        self.strays = MonotonePerceptron(24, SETTING, 48, 24, 1)
        self.likeness = MonotonePerceptron(LIKENESS, SETTING, 48, 24, 1)
        self.bending = MonotonePerceptron(BENDING, SETTING, 48, 24, 1)
        self.prior = perceptron(SETTING, 32, 2 + len(TERMS), activation=ops.relu)
        """The prior logit, and how strict to be with the parts and with each other term."""

    def __call__(self, searches: Sequence[Evidence]) -> Verdict:
        """The candidates of several searches go through each network together."""
        take = self.prior.take

        def joined(tables: Sequence[np.ndarray]) -> Array:
            rows = [table.reshape(-1, table.shape[-1]) for table in tables]
            return take(np.concatenate(rows, dtype=np.float32))

        points, members, parts, strays, *others, _ = zip(*searches, strict=True)
        setting, likeness, bending = map(joined, others)
        setting = setting.clip(-2, 2)  # As far as generated sheets go.
        seen, by_part = ops.relu(self.point(joined(points))), []
        starts = accumulate((table[..., 0].size for table in points), initial=0)
        for member, table, start in zip(members, points, starts, strict=False):
            some = seen[start : start + table[..., 0].size].reshape(*table.shape[:2], _WIDTH)
            by_part.append((take(member.astype(np.float32)) @ some).reshape(-1, _WIDTH))
        sums = ops.join(*by_part, axis=0)
        counts = [len(table) for table in points]
        about = joined([np.tile(one, (count, 1)) for one, count in zip(parts, counts, strict=True)])
        owner = take(np.arange(sum(counts)).repeat(np.repeat([*map(len, parts)], counts)))
        # The mean tells of a part's course, and the sum of a fault at one point of a long part.
        pooled = ops.join(sums / about[:, :1], ops.log1p(sums), about[:, 1:], setting[owner])
        outputs = self.prior(setting)
        prior, strictness = 6 + 2 * outputs[:, 0], 4 * ops.sigmoid(outputs[:, 1:])
        costs = strictness[owner, 0] * ops.softplus(self.part(pooled)[:, 0] - 1.5)
        ink = joined(strays).reshape(len(setting), -1, 1 + STRAY)
        left = ops.log1p(((ink[..., :1].mT * 4) @ ops.relu(self.stray(ink[..., 1:])))[:, 0])
        bending = ops.join(bending[:, :6], 1 - bending[:, 6:])
        heads = ((self.strays, left), (self.likeness, abs(likeness)), (self.bending, bending))
        terms = ops.softplus(ops.join(*(head(ops.join(x, setting)) for head, x in heads)))
        terms = terms * strictness[:, 1:]
        return Verdict(ops.add_at(terms.sum(1) - prior, owner, costs), prior, costs, terms)
