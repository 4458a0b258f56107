"""Learning a concept from examples and counter-examples (section 2.3)."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import permutations
from typing import final, get_args

import numpy as np

from zeroc import limits
from zeroc.concepts.compare import equivalent
from zeroc.concepts.concept import Concept, Edge, Label
from zeroc.concepts.graph import Graph
from zeroc.concepts.library import Library
from zeroc.errors import LimitError, ZeroCError
from zeroc.learn.describe import describe
from zeroc.learn.parse import groups, holding
from zeroc.learn.parts import Found, find_parts
from zeroc.learn.shapes import with_shapes
from zeroc.learn.terms import Terms
from zeroc.match.match import Match
from zeroc.match.scene import Scene
from zeroc.match.search import Search
from zeroc.packs.manifest import Primitive, Role
from zeroc.pictures.picture import Picture
from zeroc.pictures.region import Box, Region

Fact = Edge | tuple[str, Label]
"""A relation, or a part and a concept."""

_TRIALS = 60
"""Facts that are tried in one round against a counter-example."""
_FORGIVING = 0.5
"""The least score of an oriented figure, whose many terms another hand rarely meets exactly."""


@final
@dataclass(frozen=True)
class Learner:
    library: Library
    terms: Terms
    oriented: bool = False

    def learn(
        self,
        name: str,
        examples: Sequence[Scene],
        counter_examples: Sequence[Scene] = (),
        boxes: Sequence[Box | None] | None = None,
    ) -> tuple[Concept, list[str]]:
        """Describe the simplest example, keep what the others share, and exclude the rest.

        Warnings come with the concept. One that would mean nothing is refused.
        """
        terms = replace(
            self.terms, composed=[g for g in self.terms.composed if self._may_use(g, name)]
        )
        explained = []
        for scene, box in zip(examples, boxes or [None] * len(examples), strict=True):
            found = find_parts(scene, Search(), terms, self.oriented, box)
            if not found:
                raise ZeroCError(f"{scene.picture.source}: there is nothing in it to learn from")
            explained.append(
                (scene, with_shapes(scene, found, terms, self.oriented, len(examples) > 1))
            )
        scene, found = min(explained, key=lambda pair: len(pair[1]))
        if len(found) > limits.PARTS:
            raise LimitError(
                f"{scene.picture.source}: {len(found)} parts; the limit is {limits.PARTS},"
                " so pick the example with --box or learn its pieces first"
            )
        if self.oriented and scene.pool.amenders and len(found) > 1:
            with suppress(ZeroCError):  # A counter-example may differ by no more than a flaw.
                tidy = describe(name, scene, _tidied(scene, found), terms, True, len(examples) > 1)
                return self._checked(
                    replace(tidy, min_score=_FORGIVING), examples, counter_examples
                )
        concept = describe(name, scene, found, terms, self.oriented, details=len(examples) > 1)
        return self._checked(concept, examples, counter_examples)

    def _checked(
        self, concept: Concept, examples: Sequence[Scene], counter_examples: Sequence[Scene]
    ) -> tuple[Concept, list[str]]:
        concept = self._generalise(concept, examples)
        for counter in counter_examples:
            excluded = self._exclude(concept, examples, counter, self.terms.allowed)
            if not excluded:
                raise ZeroCError(
                    f"{counter.picture.source}: nothing that the model knows tells this"
                    " counter-example from the examples"
                )
            concept = excluded
        concept = self._tied(concept, examples)
        if self._says_nothing(concept):
            raise ZeroCError(
                f"{examples[0].picture.source}: it is one object in which the model knows no parts,"
                " so a definition would match every object"
            )
        if not self.oriented:
            return concept, []
        return self._upright(concept, examples)

    def likes(self, concept: Concept, example: Scene) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The other concepts of the same structure, and those with its parts in the example."""
        graph, symmetric = self.library.graph_of(concept), self.library.vocabulary.symmetric

        def masks(one: Graph) -> set[frozenset[Region | None]]:
            return {frozenset(m.leaves().values()) for m in Search().matches(one, example)}

        own, size = masks(graph), len(graph.leaves)
        others = [
            g for g in self.library.usable if g.name != concept.name and len(g.leaves) == size
        ]
        same = tuple(one.name for one in others if equivalent(graph, one, symmetric))
        return same, tuple(
            one.name
            for one in others
            if one.name not in same
            and one.edges
            and self._is_oriented(one) == self.oriented
            and own & masks(one)
        )

    def _is_oriented(self, graph: Graph) -> bool:
        return any(
            (one.role == "pose" or one.directed) and one.name in graph.primitives
            for one in (*self.terms.allowed, *self.terms.patterned)
        )

    def _may_use(self, graph: Graph, name: str) -> bool:
        """A part must not contain the new concept, nor be stricter or looser about direction."""
        asked = graph.name in self.terms.named
        return name not in graph.names and (asked or self._is_oriented(graph) == self.oriented)

    def _generalise(self, concept: Concept, examples: Sequence[Scene]) -> Concept:
        """Drop the terms and parts that some example lacks."""
        for scene in examples:
            while not Search().matches(graph := self.library.graph_of(concept), scene):
                shared = _satisfied(concept, Search().nearest(graph, scene), scene)
                if not shared.parts or shared == concept or self._says_nothing(shared):
                    if len(examples) == 1:
                        raise ZeroCError(
                            f"{scene.picture.source}: its definition does not find its own example"
                        )
                    sources = ", ".join(example.picture.source for example in examples)
                    raise ZeroCError(f"{sources}: the examples have nothing in common")
                concept = shared
        return concept

    def _tied(self, concept: Concept, examples: Sequence[Scene]) -> Concept:
        """Tie loose parts by any contact, or by direction if that counts. Else refuse."""
        scene, group = examples[0], groups(concept.parts, concept.relations)
        if len(set(group.values())) == 1:
            return concept
        own = Search().matches(self.library.graph_of(concept), scene)[0]
        masks = {name: scene.masks.number(part.region) for name, part in own.parts.items()}
        ties = [one for one in self.terms.allowed if one.local]
        ties += [one for one in self.terms.having(2, "pose") if self.oriented and one.directed]
        for edge in holding(scene, masks, ties):
            trial = with_fact(concept, edge)
            if group[edge.first] != group[edge.second] and self._finds(trial, examples):
                concept, group = trial, groups(trial.parts, trial.relations)
        if (count := len(set(group.values()))) > 1:
            raise ZeroCError(
                f"{scene.picture.source}: nothing ties its {count} pieces together, so a definition"
                " would match them anywhere; pick one with --box"
                + ", or keep their arrangement with --oriented"
                * (not self.oriented)
            )
        return concept

    def _upright(self, concept: Concept, examples: Sequence[Scene]) -> tuple[Concept, list[str]]:
        """Exclude the example's turns and mirror images, or warn. Only a grid can be turned."""
        example, directed = examples[0], [one for one in self.terms.allowed if one.directed]
        own = Search().matches(self.library.graph_of(concept), example)[0].region
        failed = not example.picture.cells.size and not self._is_oriented(
            self.library.graph_of(concept)
        )
        for picture in _turned(example.picture, own) if own and example.picture.cells.size else ():
            excluded = self._exclude(
                concept, examples, Scene(example.pool, picture), directed, True
            )
            concept, failed = excluded or concept, failed or not excluded
        warning = "it is so like a turned or mirrored copy that --oriented cannot tell them apart"
        return concept, [f"{example.picture.source}: {warning}"] * failed

    def _finds(self, concept: Concept, examples: Sequence[Scene]) -> bool:
        graph = self.library.graph_of(concept)
        return all(Search().matches(graph, example) for example in examples)

    def _says_nothing(self, concept: Concept) -> bool:
        nothing = {one.name for one in self.terms.allowed if one.fallback}
        labels = {label.name for labels in concept.parts.values() for label in labels}
        return len(concept.parts) == 1 and labels <= nothing

    def _exclude(
        self,
        concept: Concept,
        examples: Sequence[Scene],
        counter: Scene,
        primitives: Sequence[Primitive],
        turned: bool = False,
    ) -> Concept | None:
        """Add what all examples show and the counter-example does not, as little as will do.

        Of a `turned` example only whole matches count, and only what it clearly shows.
        """
        while wrong := Search().matches(self.library.graph_of(concept), counter, True, turned):
            own = Search().matches(self.library.graph_of(concept), examples[0])[0]
            best: tuple[int, Concept] | None = None
            for extra in (False, True):
                some = [one for one in primitives if (one.role == "extra") == extra]
                facts = telling(some, own, examples[0], wrong[0], counter)
                facts = [f for f in facts if not (turned and _narrow(f, own, examples[0]))]
                trials = [replace(concept, whole=True)] * any(not match.whole for match in wrong)
                for trial in trials + [with_fact(concept, fact) for fact in facts[:_TRIALS]]:
                    if trial != concept and self._finds(trial, examples):
                        left = len(
                            Search().matches(self.library.graph_of(trial), counter, True, turned)
                        )
                        best = (left, trial) if best is None or left < best[0] else best
                        if not left:
                            break
                if best:
                    break
            if best is None:
                return None
            concept = best[1]
        return concept


def telling(
    primitives: Sequence[Primitive],
    right: Match,
    example: Scene,
    wrong: Match,
    counter: Scene,
) -> list[Fact]:
    """Facts that hold in one match and not in the other, the most general first."""
    paths = list(right.parts)
    paths += [leaf for leaf in right.graph.leaves if leaf.count(".") == 1][:12]
    pairs = np.array(list(permutations(range(len(paths)), 2)), int).reshape(-1, 2)
    sides = [
        (scene, np.array([scene.masks.number(match.at(path)) for path in paths]))
        for match, scene in ((right, example), (wrong, counter))
    ]
    facts: list[tuple[tuple[object, ...], Fact]] = []
    for one in primitives:
        if one.arity == 1:
            mine, theirs = (
                s.scorer.concept(Label(one.name), m[: len(right.parts)]) < 0 for s, m in sides
            )
        else:
            mine, theirs = (s.scorer.relation(one.name, False, *m[pairs].T) < 0 for s, m in sides)
        # Structure is the safest guess, then what survives a quarter turn, and colour last.
        role = get_args(Role).index(one.role)
        narrow = (one.directed and one.arity == 2, one.arity == 1)
        for i in (mine != theirs).nonzero()[0].tolist():
            negated = not mine[i]
            a, b = (paths[i], "") if one.arity == 1 else (paths[end] for end in pairs[i])
            fact = Edge(a, one.name, b, negated) if b else (a, Label(one.name, negated))
            facts.append((("." in a + b, role, narrow, negated), fact))
    return [fact for _, fact in sorted(facts, key=lambda pair: pair[0])]


def _tidied(scene: Scene, found: Sequence[Found]) -> list[Found]:
    """The parts without the cells that they can spare, which another hand may not draw."""
    tidied, flaws = [], scene.scorer.completed
    for one in found:
        region = scene.masks.regions[one.mask]
        within = [
            (flaws[mask].spare, mask)
            for mask in ([] if one.placement else scene.scorer.completions(one.labels[0].name))
            if flaws[mask].spare
            and region.shared(flaws[mask].ink)
            == region.area - flaws[mask].spare
            == scene.masks.regions[mask].area
        ]
        tidied.append(replace(one, mask=max(within)[1]) if within else one)
    return tidied


def _turned(picture: Picture, region: Region) -> list[Picture]:
    """The turns and mirror images of a region of a grid that look different from it."""
    cells = picture.cells[region.window()] * region.crop
    copies = (np.rot90(side, quarters) for side in (cells, cells.T) for quarters in range(4))
    distinct = {(one.shape, (one != 0).tobytes()): one for one in copies}
    return [Picture.from_grid(one, picture.source) for one in list(distinct.values())[1:]]


def _narrow(fact: Fact, own: Match, scene: Scene) -> bool:
    if not isinstance(fact, Edge):
        return False
    first, second = (scene.masks.number(own.at(end)) for end in (fact.first, fact.second))
    return scene.scorer.narrowly(fact.relation, first, second)


def with_fact(concept: Concept, fact: Fact) -> Concept:
    if isinstance(fact, Edge):
        return replace(concept, relations=tuple(dict.fromkeys((*concept.relations, fact))))
    part, label = fact
    labels = tuple(dict.fromkeys((*concept.parts[part], label)))
    return replace(concept, parts={**concept.parts, part: labels})


def _satisfied(concept: Concept, placement: Match, scene: Scene) -> Concept:
    """The part of a definition that a placement meets. A failed term falls back on a weaker."""
    primitives = scene.pool.primitives
    parts = {}
    for name, part in placement.parts.items():
        if part.region is None or (part.inner and not part.inner.fits):
            continue
        kept = [label for label, energy in part.labels if energy < 0]
        weaker = [primitives[label.name].implies for label, energy in part.labels if energy > 0]
        if part.inner:
            kept.insert(0, Label(part.inner.graph.name))
        if labels := kept or [Label(other) for other in weaker if other]:
            parts[name] = tuple(dict.fromkeys(labels))
    edges = []
    for edge, energy in placement.edges:
        relation = (
            edge.relation if energy < 0 else not edge.negated and primitives[edge.relation].implies
        )
        if relation and edge.first in parts and edge.second in parts:
            edges.append(edge._replace(relation=relation))

    def held(relations: Sequence[Edge]) -> set[str]:
        local = [edge for edge in relations if primitives[edge.relation].local]
        return {end for edge in local for end in (edge.first, edge.second)}

    adrift = held(concept.relations) - held(edges)  # They matched some stroke elsewhere.
    return replace(
        concept,
        parts={name: labels for name, labels in parts.items() if name not in adrift},
        relations=tuple(
            dict.fromkeys(edge for edge in edges if not {edge.first, edge.second} & adrift)
        ),
    )
