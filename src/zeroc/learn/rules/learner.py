"""From labelled pictures to the rule that is saved, and to the pictures that it leaves over."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from math import comb, log
from typing import final

import numpy as np

from zeroc import limits
from zeroc.concepts.concept import Concept, Count
from zeroc.errors import LimitError, ZeroCError
from zeroc.learn.example import Example
from zeroc.learn.rules.claims import Claim, ClaimSearch, Labels, Rule, best_rules
from zeroc.learn.rules.facts import Bools, Facts
from zeroc.learn.rules.patterns import Refiner, with_counts
from zeroc.learn.rules.seeds import SEED, seeded
from zeroc.learn.teacher import Learned, Teacher
from zeroc.match.search import Search
from zeroc.pictures.region import Box

_CHECKED = 5
"""The most rules that the matcher itself is asked about, where it disagrees with the tables."""
_MANY, _SOME = 5, 3
"""The pictures of each side from which a rule is the first choice, and the second."""


def learn_concept(
    teacher: Teacher,
    name: str,
    examples: Sequence[Example],
    counters: Sequence[Example],
    rule: bool | None = None,
) -> Learned:
    """A `rule`, or what all examples share. Unless that is said, the numbers decide."""
    cases = [*examples, *counters]
    boxed = any(case.box for case in cases)
    fewest = 0 if boxed or rule is False else min(len(examples), len(counters))

    def by_rule() -> Learned:
        if not (counters or boxed):
            raise ZeroCError(f"a rule for {name!r} needs counter-examples; give them with --not")
        return RuleLearner(teacher, cases, not counters).learn(name, [True] * len(examples))

    if rule or fewest >= _MANY:
        return by_rule()
    try:
        return teacher.learn(name, examples, counters)
    except ZeroCError:
        if fewest >= _SOME:
            with suppress(ZeroCError):
                return by_rule()
        raise


@final
class RuleLearner:
    """The pictures are read once, for any number of labellings.

    A case with a box is about the thing in the box, and the rest of its picture is context.
    """

    def __init__(self, teacher: Teacher, cases: Sequence[Example], others: bool = False) -> None:
        """`others` adds a case for each further thing like those in the boxes."""
        self._teacher, self._selects = teacher, any(case.box for case in cases)
        numbers = {scene: i for i, scene in enumerate(dict.fromkeys(one.scene for one in cases))}
        if len(numbers) > limits.RULE_PICTURES:
            raise LimitError(
                f"{len(numbers):,} pictures; the limit for learning a rule is"
                f" {limits.RULE_PICTURES:,}, so give a sample of them"
            )
        self._facts = facts = Facts(list(numbers), teacher.library, teacher.terms, teacher.oriented)
        self.cases, self._pictures = list(cases), [numbers[case.scene] for case in cases]
        self._first = [
            self._boxed(case, picture) for case, picture in zip(cases, self._pictures, strict=True)
        ]
        if others:
            self._add_others()
        self._refiner = Refiner(facts, np.array(self._pictures), np.array(self._first))

    def learn(self, name: str, wanted: Sequence[bool]) -> Learned:
        """The shortest rule, where each mistake counts as a few words. Added cases are unwanted."""
        labels = Labels(np.pad(np.array(wanted, bool), (0, len(self.cases) - len(wanted))))
        if labels.wanted.all():
            raise ZeroCError(f"a rule for {name!r} needs counter-examples; give them with --not")
        claims = ClaimSearch(self._refiner, labels, self._selects).claims()
        rules = best_rules(claims, labels, _CHECKED, self._selects)
        settled = rules and rules[0].cost <= SEED and (rules[0].holds != labels.wanted).mean() < 0.1
        if not (self._selects or settled):
            claims += seeded(name, self._teacher, self.cases, labels, self._holds)
            rules = best_rules(claims, labels, _CHECKED, self._selects)
        checked: list[tuple[float, Rule, Concept]] = []
        for rule in rules:
            if any(total <= rule.cost + labels.loss(rule.holds) for total, *_ in checked):
                break
            if concept := self._concept(name, rule):
                rule = rule._replace(holds=self._holds(concept, range(len(self.cases))))
                checked.append((rule.cost + float(labels.loss(rule.holds)), rule, concept))
        if not checked:
            raise ZeroCError(f"{name!r}: nothing that the model knows tells the pictures apart")
        _, rule, concept = min(checked, key=lambda one: one[0])
        return self._reported(concept, rule, labels.wanted)

    def _reported(self, concept: Concept, rule: Rule, wanted: Bools) -> Learned:
        wrong, count = rule.holds != wanted, len(wanted)
        explained = count - int(wrong.sum())
        if wrong.mean() > 0.25 or max(wrong[wanted].mean(), wrong[~wanted].mean()) >= 0.5:
            raise ZeroCError(
                f"{concept.name!r}: no rule was found in model {self.cases[0].scene.pool.name};"
                " the best explains only"
                f" {(~wrong[wanted]).sum()} of {wanted.sum()} examples and"
                f" {(~wrong[~wanted]).sum()} of {(~wanted).sum()} counter-examples"
            )
        # It is evidence only if the rule and its mistakes are shorter than the labels themselves.
        saved = log(comb(count, int(wanted.sum()))) - log(comb(count, explained)) - rule.cost
        warning = (
            f"{concept.name!r}: a rule this long could fit so few pictures by chance;"
            " try it on others, or give more"
        )
        left = [
            f"{case} ({'an example without' if is_wanted else 'a counter-example with'} a match)"
            for case, is_wanted, is_wrong in zip(self._names(wanted), wanted, wrong, strict=True)
            if is_wrong
        ]
        return Learned(concept, (), (warning,) * int(saved < 0), explained, tuple(left))

    def _names(self, wanted: Bools) -> list[str]:
        """With boxes in the image's own pixels. Nameless images are counted on each side."""

        def given(case: Example, box: Box) -> Box:
            rows, columns = case.scene.picture.row_edges, case.scene.picture.column_edges
            return int(rows[box[0]]), int(columns[box[1]]), int(rows[box[2]]), int(columns[box[3]])

        names = [str(case._replace(box=case.box and given(case, case.box))) for case in self.cases]
        numbers, alike = np.where(wanted, wanted.cumsum(), (~wanted).cumsum()), Counter(names)
        return [f"{n} {i}" if alike[n] > 1 else n for n, i in zip(names, numbers, strict=True)]

    def _holds(self, concept: Concept, cases: Sequence[int]) -> Bools:
        """What the matcher says. In a box, it must find the very thing."""
        graph = self._teacher.library.graph_of(concept)
        found, verdicts = {}, []
        for index in cases:
            scene, box = self.cases[index]
            if scene not in found:
                matches = Search().matches(graph, scene, every=self._selects)
                found[scene] = scene.masks.numbers(match.region for match in matches)
            things = np.array(self._facts.things[self._pictures[index]], int)
            own = things[self._first[index][: len(things)]]
            verdicts.append(np.isin(found[scene], own).any() if box else len(found[scene]) > 0)
        return np.array(verdicts, bool)

    def _concept(self, name: str, rule: Rule) -> Concept | None:
        def stated(claim: Claim) -> Count | None:
            if isinstance(claim.what, Concept):
                return Count(claim.what, *claim.bounds)
            pattern = claim.what()
            return pattern and Count(self._refiner.concept(name, pattern), *claim.bounds)

        def joined(*counts: Count) -> Concept:
            what, *bounds = counts[0]
            if len(counts) == 1 and bounds == [1, None] and isinstance(what, Concept):
                return what
            return with_counts(Concept(name, {}), list(counts))

        counts = list(filter(None, map(stated, rule.claims)))
        if len(counts) < len(rule.claims):
            return None
        if rule.either and len(counts) > 1:
            return Concept(name, {}, alternatives=tuple(map(joined, counts)))
        return joined(*counts)

    def _boxed(self, case: Example, picture: int) -> Bools:
        """The things that fill the case's box best, or all if it has none."""
        first, things = np.zeros(self._facts.size, bool), self._facts.things[picture]
        if not case.box:
            return ~first
        boxes, box = case.scene.masks.boxes(np.array(things, int)), np.array(case.box)
        shared = np.minimum(boxes[:, 2:], box[2:]) - np.maximum(boxes[:, :2], box[:2])
        common = shared.clip(0).prod(axis=1)
        areas = (boxes[:, 2:] - boxes[:, :2]).prod(axis=1)
        fits = common / (areas + (box[2:] - box[:2]).prod() - common) * (2 * common > areas)
        if not fits.any():
            raise ZeroCError(f"{case}: the model sees no object in this box")
        first[: len(things)] = fits >= 0.95 * fits.max()
        return first

    def _add_others(self) -> None:
        """The objects count too, or boxes round all things of one kind would leave none."""
        facts, pictures, first = self._facts, np.array(self._pictures), np.array(self._first)
        kind = (facts.members[pictures] & first[..., None]).any(axis=1).sum(axis=0).argmax()
        anything = self.cases[0].scene.pool.anything
        kinds = [kind, *(i for i, one in enumerate(facts.kinds) if one.name in anything)]
        others = np.asarray(facts.members[..., kinds].any(axis=-1))
        for scene, picture in dict(
            zip((c.scene for c in self.cases), pictures, strict=True)
        ).items():
            taken = facts.clash[picture, first[pictures == picture].any(axis=0)].any(axis=0)
            for thing in np.flatnonzero(others[picture] & ~taken):
                self.cases.append(
                    Example(scene, scene.masks.regions[facts.things[picture][thing]].box)
                )
                self._pictures.append(picture)
                self._first.append(facts.clash[picture, thing] & ~taken)
