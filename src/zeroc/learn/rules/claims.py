"""A beam search for short claims about a picture that go with the labels, and their joins."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, final

import numpy as np

from zeroc.concepts.concept import Concept
from zeroc.learn.rules.facts import Bools
from zeroc.learn.rules.patterns import BOUNDS, Pattern, Refinements, Refiner, within
from zeroc.match.degrees import Reals

MISTAKE = 3.5
"""In nats, the length of rule that is worth one more explained picture."""

_JOIN = 3.0
"""The cost of each further claim in a rule."""
_PARTS, _WORDS, _CLAIMS = 6, 6, 4
"""The most parts of a pattern, words that are added with each part, and claims of a rule."""
_AIMS = ((False, 1, 0.5, 12), (False, 0.4, 1, 3), (True, 1, 0.5, 4), (True, 0.4, 1, 2))
"""What a pattern may be good for: whether it is denied, the weights of a case that it should hold
in and does not and of the reverse, and the width of the beam. In turn: to be the rule or one of
its conditions, one of its alternatives, all that it forbids, or one thing that it forbids."""
_LEAST, _MOST = np.array([(a, 999 if b is None else b) for a, b in BOUNDS]).T


class Claim(NamedTuple):
    """That a pattern, or a concept that was learned otherwise, is found so often."""

    holds: Bools
    cost: float
    what: Callable[[], Pattern | None] | Concept
    bounds: tuple[int, int | None] = (1, None)


class Rule(NamedTuple):
    claims: tuple[Claim, ...]
    either: bool
    """Whether one claim is enough. If not, all must hold."""
    holds: Bools
    cost: float


@final
@dataclass(frozen=True)
class Labels:
    wanted: Bools

    @property
    def weights(self) -> Reals:
        """The cost of a mistake in each case. Those of the smaller side cost more."""
        sides = np.where(self.wanted, self.wanted.sum(), (~self.wanted).sum())
        return np.asarray(MISTAKE * np.sqrt(len(sides) / 2 / sides))

    def loss(self, holds: Bools, missed: float = 1, wrong: float = 1) -> Reals:
        """Of (cases, ...) verdicts."""
        weights = self.weights * np.where(self.wanted, -missed, wrong)
        return np.asarray(weights @ holds.astype(float) - weights[self.wanted].sum())


@final
class ClaimSearch:
    """Patterns compete only with those of as many parts, since a new part seldom pays at once."""

    def __init__(self, refiner: Refiner, labels: Labels, selects: bool) -> None:
        """A rule that `selects` has one part, and denies or counts nothing in the whole picture."""
        self._refiner, self._labels, self._selects = refiner, labels, selects
        self._aims = _AIMS[:2] if selects else _AIMS
        self._claims: dict[tuple[bytes, bool], Claim] = {}
        self._seen: dict[int, float] = {}
        self._best = float(labels.weights.sum() / 2)
        sides = labels, Labels(~labels.wanted)
        weights = [np.where(sides[a].wanted, -b, c) * labels.weights for a, b, c, _ in self._aims]
        self._weights = np.array(weights, np.float32)
        self._offsets = -self._weights.clip(max=0).sum(axis=1, keepdims=True)

    def claims(self) -> list[Claim]:
        refiner, parents = self._refiner, [self._refiner.empty]
        for parts in range(1, 2 if self._selects else _PARTS + 1):
            beam = self._beam((one for p in parents for one in refiner.wider(p)), parts, wide=True)
            tried = list(beam)
            for _ in range(_WORDS):
                further = [one for p, _ in beam for one in refiner.narrower(p)]
                for pattern, _ in beam if parts <= 2 else ():
                    further += refiner.with_clause(pattern) if len(pattern.clauses) < 2 else ()
                beam = self._beam(further, parts)
                tried += beam
            open_ = [(pattern, scores) for pattern, scores in tried if not pattern.clauses]
            chosen = [
                pattern
                for aim, (*_, width) in enumerate(self._aims[: None if parts < 3 else 1])
                for pattern, _ in sorted(open_, key=lambda one: one[1][aim])[: 2 * width]
            ]
            parents = list(dict.fromkeys(chosen))
        return list(self._claims.values())

    def _beam(
        self, refinements: Iterable[Refinements], parts: int, wide: bool = False
    ) -> list[tuple[Pattern, Reals]]:
        """The new patterns that serve each aim best, with their scores for all aims."""
        blocks = [one for one in refinements if len(one.costs)]
        if not blocks:
            return []
        owners = np.repeat(np.arange(len(blocks)), [len(one.costs) for one in blocks])
        starts = owners.searchsorted(np.arange(len(blocks)))
        found = np.hstack([one.found > 0 for one in blocks])
        costs = np.concatenate([one.costs for one in blocks])
        costs[~found.any(axis=0)] = np.inf
        scores = self._weights @ found.astype(np.float32) + self._offsets + costs
        for block in blocks if not self._selects else ():
            if block.counted:
                self._count(block.found, block.costs, block.build)
        beam = []
        for aim, (*_, width) in enumerate(self._aims[: None if parts <= 3 else 1]):
            width *= 1 + wide * (parts <= 2) * 2
            for index in np.argsort(scores[aim], kind="stable")[: 8 * width].tolist():
                if not width or costs[index] > self._best:
                    continue
                pattern = blocks[owners[index]].build(index - starts[owners[index]])
                if pattern and self._is_new(pattern):
                    beam.append((pattern, scores[:, index]))
                    width -= 1
        return beam

    def _is_new(self, pattern: Pattern) -> bool:
        """If it is, its claims are noted."""
        counts, mark = self._refiner.distinct(pattern)
        if self._seen.get(mark, np.inf) <= pattern.cost + 1e-6:
            return False
        self._seen[mark] = pattern.cost
        self._note(Claim(counts > 0, pattern.cost, lambda: pattern))
        if not self._selects:
            self._count(counts[:, None], np.array([pattern.cost]), lambda _: pattern)
        return True

    def _count(
        self, counts: np.ndarray, costs: Reals, build: Callable[[int], Pattern | None]
    ) -> None:
        """Note the best bounds on some (cases, patterns) counts."""
        holds = ((counts[..., None] >= _LEAST) & (counts[..., None] <= _MOST)).reshape(
            len(counts), -1
        )
        totals = np.add.outer(costs, list(BOUNDS.values())).ravel()
        totals[holds.all(axis=0) | ~holds.any(axis=0)] = np.inf
        scores = self._weights[:2] @ holds.astype(np.float32) + totals
        for index in np.unique(scores.argsort(axis=1)[:, : 2 + len(costs) // 4]).tolist():
            column, bounds = index // len(BOUNDS), list(BOUNDS)[index % len(BOUNDS)]
            if totals[index] < self._best:
                verdicts = within(counts[:, column], *bounds)
                self._note(Claim(verdicts, totals[index], partial(build, column), bounds))

    def _note(self, claim: Claim) -> None:
        key = claim.holds.tobytes(), claim.bounds == (1, None)
        if key not in self._claims or claim.cost < self._claims[key].cost - 1e-6:
            self._claims[key] = claim
            self._best = min(self._best, claim.cost + float(self._labels.loss(claim.holds)))


def best_rules(claims: Sequence[Claim], labels: Labels, count: int, selects: bool) -> list[Rule]:
    """Single claims, and a few joined by "and" or by "or", the best first."""
    rules = [Rule((claim,), False, claim.holds, claim.cost) for claim in claims]
    for either in (True,) if selects else (False, True):
        some = [one for one in claims if either or _can_be_inner(one)]
        holds = np.array([one.holds for one in some], bool).reshape(-1, len(labels.wanted))
        costs = np.array([one.cost + _JOIN for one in some])
        beam = [Rule((claim,), either, claim.holds, claim.cost) for claim in some]
        aim = (0.5, 1) if either else (1, 0.5)
        for _ in range(_CLAIMS - 1):
            beam = sorted(beam, key=lambda rule: rule.cost + labels.loss(rule.holds, *aim))[:40]
            longer: dict[bytes, Rule] = {}
            for rule in beam:
                joined = holds | rule.holds if either else holds & rule.holds
                totals = np.where((joined == rule.holds).all(axis=1), np.inf, costs + rule.cost)
                best = [
                    (totals + labels.loss(joined.T, *way)).argsort()[:3] for way in (aim, (1, 1))
                ]
                for i in (i for i in np.concatenate(best).tolist() if totals[i] < np.inf):
                    new = Rule((*rule.claims, some[i]), either, joined[i], totals[i])
                    key = joined[i].tobytes()
                    longer[key] = min(longer.get(key, new), new, key=lambda one: one.cost)
            beam = list(longer.values())
            rules += beam
    return sorted(rules, key=lambda rule: round(rule.cost + float(labels.loss(rule.holds)), 6))[
        :count
    ]


def _can_be_inner(claim: Claim) -> bool:
    what = claim.what
    return not isinstance(what, Concept) or (
        what.min_score is None and not (what.figure or what.alternatives or what.rivals)
    )
