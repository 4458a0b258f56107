"""Amending a concept to agree with a person's verdicts on places.

Nothing that the definition says is taken away. It takes the first change that goes against no other
verdict. A missed place becomes a further style under `any`, or else `min_score` falls to its score.
A wrong match in a drawing becomes a look-alike under `unlike`; elsewhere the concept first gains a
fact that only the right matches show. Failing that, `min_score` rises past its score, up to 0.8.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from math import ceil, floor
from typing import NamedTuple, final

import numpy as np

from zeroc.concepts.concept import Concept
from zeroc.concepts.library import Library
from zeroc.errors import ZeroCError
from zeroc.learn.example import Example
from zeroc.learn.figure import FigureLearner, either
from zeroc.learn.learn import telling, with_fact
from zeroc.learn.terms import Terms
from zeroc.match.boxes import gaps, lies_at
from zeroc.match.match import Match
from zeroc.match.search import Search
from zeroc.pictures.region import Box

_FACTS, _ROUNDS = 40, 4
"""Facts that are tried against a wrong match, and how many may be added for it."""
_LOWEST, _HIGHEST = 0.2, 0.8
"""How far the least score may move. Past that, it would cut through the right matches."""
_CLUTTERED, _FEW_PARTS = 2, 8
"""A style with this many times the parts of any other, or of a few, has traced the hatching."""


class Verdict(NamedTuple):
    place: Example
    right: bool


@final
@dataclass(frozen=True)
class Corrector:
    library: Library
    terms: Terms
    learn: Callable[[Example], Concept]
    """The concept that one example shows."""

    def correct(self, concept: Concept, verdicts: Sequence[Verdict]) -> tuple[Concept, list[str]]:
        """No change goes against a verdict that is met. Those that stay unmet get a warning."""
        verdicts = [*self._stand_in(concept, verdicts), *verdicts]
        warnings = []
        for verdict in verdicts:
            if self._meets(concept, verdict):
                continue
            met = [one for one in verdicts if self._meets(concept, one)]
            rights = [one.place for one in met if one.right]
            met += [] if verdict.right else self._neighbours(concept, verdict.place, verdicts)
            amend = self._wider if verdict.right else self._narrower
            for trial in amend(concept, verdict.place, rights):
                if all(self._meets(trial, one) for one in (verdict, *met)):
                    concept = trial
                    break
            else:
                cause = "it cannot be learned" if verdict.right else "it is too like the right ones"
                warnings.append(f"{verdict.place}: {cause}")
        return concept, warnings

    def _stand_in(self, concept: Concept, verdicts: Sequence[Verdict]) -> list[Verdict]:
        """Without any right place, the best match that was not rejected is taken for one."""
        if any(verdict.right for verdict in verdicts):
            return []
        others = [
            (match.cost, Example(scene, _box(match)))
            for scene in dict.fromkeys(verdict.place.scene for verdict in verdicts)
            for match in self._at(concept, Example(scene, None))
            if not any(
                v.place.scene is scene and lies_at(_box(match), v.place.box, False)
                for v in verdicts
            )
        ]
        return [Verdict(min(others, key=lambda one: one[0])[1], True)] if others else []

    def _neighbours(
        self, concept: Concept, place: Example, verdicts: Sequence[Verdict]
    ) -> Iterator[Verdict]:
        """Other symbols that reach into a box. A look-alike must not be made of their ink."""
        scene, box = place
        if not (box and scene.pool.fits_layouts):
            return
        judged = [one.place.box for one in verdicts if one.place.scene is scene]
        for match in Search().near(self.library.graph_of(concept), scene, box, None):
            own = _box(match)
            reaches = gaps(np.array(own), np.array(box)) < 0
            if reaches and not any(lies_at(own, other, False) for other in judged):
                yield Verdict(Example(scene, own), True)

    def _at(
        self, concept: Concept, place: Example, least: float | None = None, loose: bool = True
    ) -> list[Match]:
        found = Search().near(self.library.graph_of(concept), place.scene, place.box, least)
        return [match for match in found if match.region and lies_at(_box(match), place.box, loose)]

    def _meets(self, concept: Concept, verdict: Verdict) -> bool:
        return bool(self._at(concept, verdict.place, loose=verdict.right)) == verdict.right

    def _wider(self, concept: Concept, place: Example, _: Sequence[Example]) -> Iterator[Concept]:
        # A look-alike that takes this place goes against the verdict.
        kept = [r for r in concept.rivals if isinstance(r, str) or not self._at(r, place)]
        pardoned = replace(concept, rivals=tuple(kept))
        if pardoned != concept and self._at(replace(concept, rivals=()), place):
            yield pardoned
        with suppress(ZeroCError):
            style = self.learn(place)
            if len(style.parts) <= _CLUTTERED * max(_FEW_PARTS, _most_parts(concept)):
                yield either(concept, style)
                yield either(pardoned, style)
        for match in self._at(concept, place, _LOWEST)[:1]:
            yield replace(concept, min_score=floor(100 * match.score) / 100)

    def _narrower(
        self, concept: Concept, place: Example, rights: Sequence[Example]
    ) -> Iterator[Concept]:
        wrong = self._at(concept, place, loose=False)[0]
        if place.scene.pool.fits_layouts:
            figures = FigureLearner(concept.name, self.library, self.terms)
            for rival in figures.look_alikes(concept, rights, place.scene, wrong):
                yield replace(concept, rivals=(*concept.rivals, rival))
        else:
            yield from self._with_facts(concept, place, rights)
            with suppress(ZeroCError):
                yield replace(concept, rivals=(*concept.rivals, self.learn(place)))
        if wrong.score < _HIGHEST:
            yield replace(concept, min_score=ceil(100 * wrong.score + 0.1) / 100)

    def _with_facts(
        self, concept: Concept, place: Example, rights: Sequence[Example]
    ) -> Iterator[Concept]:
        """The concept with what its right matches show and the wrong one does not."""
        if concept.is_choice:
            styles = [
                next(self._with_facts(one, place, [r for r in rights if self._at(one, r)]), one)
                if isinstance(one, Concept) and self._at(one, place)
                else one
                for one in concept.alternatives
            ]
            yield replace(concept, alternatives=tuple(styles))
            return
        plain = sorted(self.terms.allowed, key=lambda one: one.role == "extra")
        for _ in range(_ROUNDS * bool(rights and concept.parts)):
            own, wrong = (self._at(concept, one)[0] for one in (rights[0], place))
            trials = [replace(concept, whole=True)] * (own.whole and not wrong.whole)
            facts = telling(plain, own, rights[0].scene, wrong, place.scene)[:_FACTS]
            trials += [with_fact(concept, fact) for fact in facts]
            step = None
            for trial in trials:
                if trial != concept and all(self._at(trial, one) for one in rights):
                    if not self._at(trial, place):
                        yield trial
                    else:  # The place matches in another way too.
                        step = step or trial
            if not step:
                return
            concept = step


def _most_parts(concept: Concept) -> int:
    styles = (one for one in concept.alternatives if isinstance(one, Concept))
    return max([len(concept.parts), *map(_most_parts, styles)])


def _box(match: Match) -> Box:
    assert match.region
    return match.fit.box if match.fit else match.region.box
