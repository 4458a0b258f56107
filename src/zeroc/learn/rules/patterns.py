"""Patterns of parts, where they are found, and what one more word makes of them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import combinations
from math import log
from typing import NamedTuple, final

import numpy as np

from zeroc.concepts.concept import Concept, Count, Label
from zeroc.learn.rules.facts import Bits, Bools, Facts, packed, unpacked
from zeroc.match.boxes import Ints
from zeroc.match.degrees import Reals

PART = 0.7
"""Like every cost here, in nats."""
BOUNDS = {(0, 0): 2.0, (1, None): 1.0}
BOUNDS |= {(n, None): 2.5 + log(n) for n in range(2, 13)}
BOUNDS |= {(n, n): 2.4 + log(n) for n in range(1, 13)}
BOUNDS |= {(0, n): 3.5 + log(n) for n in range(1, 13)}
"""The cost of each least and most of a count."""

_INNER = {bounds: cost for bounds, cost in BOUNDS.items() if max(filter(None, (*bounds, 1))) <= 5}
_ROWS = 1000
"""A pattern with more placements for each case is too loose to be followed."""
_WORK = 10_000
"""For each case, the most placements times inner concepts that are counted for one part."""


class Inner(NamedTuple):
    """A further part, as indices into the facts. Without a `link` it is tied to no `part`."""

    kind: int
    part: int = 0
    link: int | None = None


@final
@dataclass(frozen=True, eq=False)
class Pattern:
    cost: float
    cases: Ints
    """The case of each placement, in order."""
    things: Ints
    """(placements, parts)"""
    kinds: tuple[int, ...] = ()
    labels: tuple[tuple[int, int], ...] = ()
    """Part and label."""
    links: tuple[tuple[int, int, int], ...] = ()
    """The parts "a" and "b", and their link."""
    clauses: tuple[tuple[Inner, int, int | None], ...] = ()

    @cached_property
    def starts(self) -> Ints:
        return np.flatnonzero(np.diff(self.cases, prepend=-1))

    def where(self, keep: Bools, cost: float) -> "Pattern":
        return replace(self, cost=cost, cases=self.cases[keep], things=self.things[keep])


class Refinements(NamedTuple):
    """Patterns that are not yet built."""

    found: np.ndarray
    """(cases, refinements): whether each is found, or how often if `counted`."""
    costs: Reals
    build: Callable[[int], Pattern | None]
    counted: bool = False


@final
class Refiner:
    """A case is a picture, and the things in it that the first part may take."""

    def __init__(self, facts: Facts, pictures: Ints, first: Bools) -> None:
        self.facts, self._pictures, self._first = facts, pictures, packed(first)
        self._members = packed(facts.members.transpose(0, 2, 1))
        self._free = packed(~facts.clash)
        self._towards = packed(facts.related.transpose(0, 1, 3, 2))
        self._links = packed(facts.related)
        self._marks = np.random.default_rng(0).integers(2**62, size=facts.members.shape[:2])
        self.empty = Pattern(0.0, np.arange(len(pictures)), np.zeros((len(pictures), 0), int))

    def narrower(self, pattern: Pattern) -> Iterator[Refinements]:
        """With one more concept of a part, or one more relation."""
        facts, pictures, parts = self.facts, self._pictures[pattern.cases], len(pattern.kinds)
        for part in range(parts):
            has, lone = facts.has[pictures, pattern.things[:, part]], parts == 1
            found = self._by_case(pattern, has.astype(np.int16) if lone else has)
            costs = pattern.cost + facts.label_costs + np.where(has.all(axis=0), np.inf, 0)
            costs += log(parts) / 2
            yield Refinements(found, costs, partial(self._labelled, pattern, part, costs), lone)
        for a, b in combinations(range(parts), 2):
            bits = self._links[pictures, pattern.things[:, a], pattern.things[:, b]]
            found = unpacked(self._by_case(pattern, bits), len(facts.links))
            idle = unpacked(np.bitwise_and.reduce(bits), len(facts.links))
            costs = pattern.cost + facts.link_costs + np.where(idle, np.inf, 0)
            yield Refinements(found, costs, partial(self._linked, pattern, a, b, costs))

    def wider(self, pattern: Pattern) -> Iterator[Refinements]:
        """With one more part. A clause would then count differently, so it must have none."""
        for inners, counts, costs in self._inners(pattern) if not pattern.clauses else ():
            found = self._by_case(pattern, counts > 0 if pattern.kinds else counts)
            build = partial(self._extended, pattern, inners, costs)
            yield Refinements(found, costs, build, not pattern.kinds)

    def with_clause(self, pattern: Pattern) -> Iterator[Refinements]:
        """With a count of the things that one of its parts is related to."""
        for inners, counts, costs in self._inners(pattern):
            if inners[0].link is None:
                continue
            # Bit n says that some placement has n such things.
            seen = self._by_case(pattern, np.uint8(1) << counts.clip(max=7).astype(np.uint8))
            ever = np.bitwise_or.reduce(seen)
            for (least, most), cost in _INNER.items():
                wanted = np.uint8(
                    sum(1 << n for n in range(least, 8 if most is None else most + 1))
                )
                total = costs + cost + np.where(ever & ~wanted, 0, np.inf)
                build = partial(self._counted, pattern, inners, least, most, total)
                yield Refinements((seen & wanted) > 0, total, build)

    def distinct(self, pattern: Pattern) -> tuple[Ints, int]:
        """The distinct matches in each case, and a mark that equivalent patterns share."""
        marks = self._marks[self._pictures[pattern.cases, None], pattern.things].sum(axis=1)
        once = np.unique(marks + pattern.cases, return_index=True)[1]
        mark = hash((int((marks * (marks >> 31)).sum()), len(pattern.kinds), not pattern.clauses))
        return np.bincount(pattern.cases[once], minlength=len(self._pictures)), mark

    def concept(self, name: str, pattern: Pattern) -> Concept:
        facts, names = self.facts, "abcdefghijkl" if len(pattern.kinds) > 1 else ["it"]
        parts = {
            names[part]: self._tidy(kind, [facts.labels[i] for p, i in pattern.labels if p == part])
            for part, kind in enumerate(pattern.kinds)
        }
        edges = [facts.edge(link, names[a], names[b]) for a, b, link in pattern.links]
        counts = []
        for (kind, part, link), least, most in pattern.clauses:
            assert link is not None
            edge = facts.edge(link, names[part], "other")
            counts.append(
                Count(Concept(name, {"other": (facts.kinds[kind],)}, (edge,)), least, most)
            )
        return with_counts(Concept(name, parts, tuple(sorted(edges))), counts)

    def _tidy(self, kind: int, labels: list[Label]) -> tuple[Label, ...]:
        """A red object is just red, if nothing else is."""
        kinds = self.facts.kinds
        implied = any(self.facts.within(kinds.index(one), kind) for one in labels if one in kinds)
        return tuple([kinds[kind]] * (not implied) + labels)

    def _by_case(self, pattern: Pattern, values: np.ndarray) -> np.ndarray:
        """Numbers are summed over each case's placements, and bits are joined."""
        join = np.add if values.dtype.kind == "i" else np.bitwise_or
        table = np.zeros((len(self._pictures), values.shape[1]), values.dtype)
        table[pattern.cases[pattern.starts]] = join.reduceat(values, pattern.starts)
        return table

    def _room(self, pattern: Pattern) -> Bits:
        """(placements, words): the things that a further part may take."""
        if not pattern.kinds:
            return self._first
        free = self._free[self._pictures[pattern.cases, None], pattern.things]
        return np.asarray(np.bitwise_and.reduce(free, axis=1))

    def _inners(self, pattern: Pattern) -> Iterator[tuple[list[Inner], Ints, Reals]]:
        """Further parts, with the (placements, parts) numbers of things for them, and costs."""
        facts, pictures, parts = self.facts, self._pictures[pattern.cases], len(pattern.kinds)
        kinds, links = list(range(len(facts.kinds))), range(len(facts.links))
        work = len(pictures) * len(links) / max(len(self._pictures), 40)
        if parts > 2 or (parts and work * len(kinds) > _WORK):
            kinds = facts.roots
        room = self._members[:, kinds][pictures] & self._room(pattern)[:, None]
        costs = pattern.cost + PART + facts.kind_costs[kinds]
        yield list(map(Inner, kinds)), _count(room), costs
        for part in range(parts if 0 < work * len(kinds) <= 2 * _WORK else 0):
            towards = self._towards[pictures, pattern.things[:, part]]
            counts = _count(room[:, :, None] & towards[:, None]).reshape(len(pictures), -1)
            inners = [Inner(kind, part, link) for kind in kinds for link in links]
            yield inners, counts, np.add.outer(costs, facts.link_costs).ravel()

    def _taken(self, pattern: Pattern, inner: Inner) -> Bits:
        pictures = self._pictures[pattern.cases]
        room = self._room(pattern) & self._members[pictures, inner.kind]
        if inner.link is not None:
            room &= self._towards[pictures, pattern.things[:, inner.part], inner.link]
        return room

    def _labelled(self, pattern: Pattern, part: int, costs: Reals, label: int) -> Pattern:
        keep = self.facts.has[self._pictures[pattern.cases], pattern.things[:, part], label]
        return replace(pattern.where(keep, costs[label]), labels=(*pattern.labels, (part, label)))

    def _linked(self, pattern: Pattern, a: int, b: int, costs: Reals, link: int) -> Pattern:
        first, second = pattern.things[:, a], pattern.things[:, b]
        keep = self.facts.related[self._pictures[pattern.cases], first, second, link]
        return replace(pattern.where(keep, costs[link]), links=(*pattern.links, (a, b, link)))

    def _extended(
        self, pattern: Pattern, inners: list[Inner], costs: Reals, index: int
    ) -> Pattern | None:
        kind, part, link = inners[index]
        taken = self._taken(pattern, inners[index])
        if _count(taken).sum() > _ROWS * max(len(self._pictures), 40):
            return None
        rows, things = unpacked(taken, self.facts.size).nonzero()
        return replace(
            pattern,
            cost=costs[index],
            cases=pattern.cases[rows],
            things=np.column_stack([pattern.things[rows], things]),
            kinds=(*pattern.kinds, kind),
            links=pattern.links + (() if link is None else ((part, len(pattern.kinds), link),)),
        )

    def _counted(
        self,
        pattern: Pattern,
        inners: list[Inner],
        least: int,
        most: int | None,
        costs: Reals,
        index: int,
    ) -> Pattern:
        keep = within(_count(self._taken(pattern, inners[index])), least, most)
        clauses = (*pattern.clauses, (inners[index], least, most))
        return replace(pattern.where(keep, costs[index]), clauses=clauses)


def within(counts: Ints, least: int, most: int | None) -> Bools:
    return counts >= least if most is None else (counts >= least) & (counts <= most)


def with_counts(concept: Concept, counts: list[Count]) -> Concept:
    absent = tuple(count.what for count in counts if count.most == 0)
    return replace(concept, absent=absent, counts=tuple(c for c in counts if c.most != 0))


def _count(bits: Bits) -> Ints:
    counts = np.bitwise_count(bits)
    return np.asarray(counts[..., 0] if bits.shape[-1] == 1 else counts.sum(axis=-1), np.int16)
