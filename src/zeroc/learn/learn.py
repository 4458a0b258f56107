"""Learning a concept from examples and counter-examples (section 2.3)."""

from collections.abc import Iterator, Sequence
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
from zeroc.learn.parts import find_parts
from zeroc.learn.terms import ANYTHING, Terms
from zeroc.match.placement import Placement
from zeroc.match.scene import Scene
from zeroc.match.search import Search
from zeroc.packs.manifest import Role
from zeroc.pictures.region import Box

Fact = Edge | tuple[str, Label]
"""A relation, or a part and a concept."""

_TRIALS = 60
"""Facts that are tried in one round against a counter-example."""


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
    ) -> Concept:
        """Describe the simplest example, keep what the others share, and exclude the rest."""
        terms = replace(
            self.terms, composed=[g for g in self.terms.composed if self._may_use(g, name)]
        )
        explained = []
        for scene, box in zip(examples, boxes or [None] * len(examples), strict=True):
            found = find_parts(scene, Search(), terms, self.oriented, box)
            if not found:
                raise ZeroCError(f"{scene.picture.source}: there is nothing in it to learn from")
            explained.append((scene, found))
        scene, found = min(explained, key=lambda pair: len(pair[1]))
        if len(found) > limits.PARTS:
            raise LimitError(
                f"{scene.picture.source}: {len(found)} parts; the limit is {limits.PARTS},"
                " so pick the example with --box or learn its pieces first"
            )
        concept = describe(name, scene, found, terms, self.oriented, details=len(examples) > 1)
        concept = self._generalise(concept, examples)
        for counter_example in counter_examples:
            concept = self._exclude(concept, examples, counter_example)
        if _says_nothing(concept):
            raise ZeroCError(
                f"{scene.picture.source}: it is one object in which the model knows no parts,"
                " so a definition would match every object"
            )
        return concept

    def known_as(self, concept: Concept, example: Scene) -> list[str]:
        """The other concepts that have the same structure, or the same parts in this example."""
        graph, symmetric = self._graph(concept), self.library.vocabulary.symmetric
        masks = {frozenset(m.leaves().values()) for m in Search().matches(graph, example)}
        return [
            other.name
            for other in self.library.usable()
            if other.name != concept.name
            and len(other.leaves) == len(graph.leaves)
            and (
                equivalent(graph, other, symmetric)
                or (
                    other.edges
                    and self._is_oriented(other) == self.oriented
                    and masks
                    & {frozenset(m.leaves().values()) for m in Search().matches(other, example)}
                )
            )
        ]

    def _graph(self, concept: Concept) -> Graph:
        return self.library.extended({concept.name: concept}).graph(concept.name)

    def _is_oriented(self, graph: Graph) -> bool:
        return any(
            one.role == "pose" and one.name in graph.primitives for one in self.terms.allowed
        )

    def _may_use(self, graph: Graph, name: str) -> bool:
        """A part must not contain the new concept, nor be stricter or looser about direction."""
        asked = graph.name in self.terms.named
        return name not in graph.names and (asked or self._is_oriented(graph) == self.oriented)

    def _generalise(self, concept: Concept, examples: Sequence[Scene]) -> Concept:
        """Drop the terms and parts that some example lacks."""
        for scene in examples:
            while not Search().matches(graph := self._graph(concept), scene):
                shared = _satisfied(concept, Search().nearest(graph, scene), scene)
                if not shared.parts or shared == concept or _says_nothing(shared):
                    sources = ", ".join(example.picture.source for example in examples)
                    raise ZeroCError(f"{sources}: the examples have nothing in common")
                concept = shared
        return concept

    def _exclude(self, concept: Concept, examples: Sequence[Scene], counter: Scene) -> Concept:
        """Add what all examples show and the counter-example does not, as little as will do."""
        while wrong := Search().matches(self._graph(concept), counter, every=True):
            own = Search().matches(self._graph(concept), examples[0])[0]
            trials = [replace(concept, whole=True)] * any(not match.whole for match in wrong)
            telling = self._telling(own, examples[0], wrong[0], counter)
            trials += [
                _with(concept, fact) for fact, _ in zip(telling, range(_TRIALS), strict=False)
            ]
            best: tuple[int, Concept] | None = None
            for trial in trials:
                graph = self._graph(trial)
                if trial != concept and all(Search().matches(graph, one) for one in examples):
                    left = len(Search().matches(graph, counter, every=True))
                    best = (left, trial) if best is None or left < best[0] else best
                    if not left:
                        break
            if best is None:
                raise ZeroCError(
                    f"{counter.picture.source}: nothing that the model knows tells this"
                    " counter-example from the examples"
                )
            concept = best[1]
        return concept

    def _telling(
        self, right: Placement, example: Scene, wrong: Placement, counter: Scene
    ) -> Iterator[Fact]:
        """Facts that hold in one match and not in the other, the most general first."""
        paths = list(right.parts)
        paths += [leaf for leaf in right.graph.leaves if leaf.count(".") == 1][:12]
        pairs = np.array(list(permutations(range(len(paths)), 2)), int).reshape(-1, 2)
        sides = [
            (scene, np.array([scene.masks.number(match.at(path)) for path in paths]))
            for match, scene in ((right, example), (wrong, counter))
        ]
        facts: list[tuple[tuple[object, ...], Fact]] = []
        for one in self.terms.allowed:
            if one.arity == 1:
                mine, theirs = (
                    s.scorer.concept(Label(one.name), m[: len(right.parts)]) < 0 for s, m in sides
                )
            else:
                mine, theirs = (
                    s.scorer.relation(one.name, False, *m[pairs].T) < 0 for s, m in sides
                )
            # Structure is the safest guess, then what survives a quarter turn, and colour last.
            role = get_args(Role).index(one.role)
            narrow = (one.name in ("above", "left-of"), one.arity == 1)
            for i in (mine != theirs).nonzero()[0].tolist():
                negated = not mine[i]
                a, b = (paths[i], "") if one.arity == 1 else (paths[end] for end in pairs[i])
                fact = Edge(a, one.name, b, negated) if b else (a, Label(one.name, negated))
                facts.append((("." in a + b, role, narrow, negated), fact))
        return (fact for _, fact in sorted(facts, key=lambda pair: pair[0]))


def _with(concept: Concept, fact: Fact) -> Concept:
    if isinstance(fact, Edge):
        return replace(concept, relations=tuple(dict.fromkeys((*concept.relations, fact))))
    part, label = fact
    labels = tuple(dict.fromkeys((*concept.parts[part], label)))
    return replace(concept, parts={**concept.parts, part: labels})


def _satisfied(concept: Concept, placement: Placement, scene: Scene) -> Concept:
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
    for edge, energy in placement.relations:
        relation = (
            edge.relation if energy < 0 else not edge.negated and primitives[edge.relation].implies
        )
        if relation and edge.first in parts and edge.second in parts:
            edges.append(edge._replace(relation=relation))

    def held(relations: Sequence[Edge]) -> set[str]:
        local = [edge for edge in relations if primitives[edge.relation].local]
        return {end for edge in local for end in (edge.first, edge.second)}

    adrift = held(concept.relations) - held(edges)  # They matched some stroke elsewhere.
    return Concept(
        concept.name,
        {name: labels for name, labels in parts.items() if name not in adrift},
        tuple(dict.fromkeys(edge for edge in edges if not {edge.first, edge.second} & adrift)),
    )


def _says_nothing(concept: Concept) -> bool:
    return list(concept.parts.values()) == [(Label(ANYTHING),)]
