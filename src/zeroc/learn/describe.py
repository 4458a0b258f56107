"""A short definition of one example that holds for its other drawings too."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations

import networkx as nx
import numpy as np

from zeroc.concepts.concept import Concept, Edge, Label
from zeroc.learn.parse import ends, holding, joined_pairs
from zeroc.learn.parts import Found
from zeroc.learn.terms import ANYTHING, Terms
from zeroc.match.scene import Scene

_ORDERS = ("inside", "above", "left-of", "longer")
"""Relations in which a chain of two implies a third, which need not be written."""


def describe(
    name: str, scene: Scene, found: Sequence[Found], terms: Terms, oriented: bool, details: bool
) -> Concept:
    """Junctions and containment are all kept. Other relations are kept between siblings: two
    parts that are joined to the same third, or that are joined to nothing.

    `oriented` adds direction and proportion. `details` adds what plain objects have in common.
    """
    parts = _named(found)
    masks = {part: one.mask for part, one in parts.items()}
    structure = terms.having(2, "structure")
    local = holding(scene, masks, [r for r in structure if r.local])
    joined = joined_pairs(scene, local)
    edges = [e for e in local if scene.pool.primitives[e.relation].joins or ends(e) not in joined]
    around = {part: {other for pair in joined if part in pair for other in pair} for part in parts}
    siblings = [
        (a, b)
        for a, b in combinations(parts, 2)
        if b not in around[a] and (around[a] & around[b] or not around[a] | around[b])
    ]
    alike = _strongest(scene, terms, masks, siblings, around)
    edges += alike
    labels = {part: tuple(map(Label, one.concepts)) for part, one in parts.items()}
    if oriented:
        labels = {part: _posed(scene, terms, masks[part], labels[part]) for part in parts}
        edges = _oriented(scene, terms, masks, edges, siblings, {ends(edge) for edge in alike})
    if details:
        plain = [part for part, one in parts.items() if _is_plain(scene, one)]
        shared = holding(scene, masks, terms.having(2, "detail"), list(combinations(plain, 2)))
        edges += shared
    return Concept(name, labels, _shortened(edges))


def _named(found: Sequence[Found]) -> dict[str, Found]:
    """Name parts after what they are: rect, line1, line2."""
    stems = [re.sub(r"[\s.]+", "-", one.concepts[0]) for one in found]
    total, seen, parts = Counter(stems), Counter[str](), {}
    for stem, one in zip(stems, found, strict=True):
        seen[stem] += 1
        name = stem if total[stem] == 1 else f"{stem}{'-' * stem[-1].isdigit()}{seen[stem]}"
        while name in parts:
            name += "_"
        parts[name] = one
    return parts


def _is_plain(scene: Scene, one: Found) -> bool:
    primitive = None if one.placement else scene.pool.primitives[one.concepts[0]]
    return bool(primitive and ANYTHING in (primitive.name, primitive.implies))


def _strongest(
    scene: Scene,
    terms: Terms,
    masks: Mapping[str, int],
    siblings: Sequence[tuple[str, str]],
    around: Mapping[str, set[str]],
) -> list[Edge]:
    """The distant relations of siblings. A finer one, such as `facing`, is affirmed or denied."""
    relations = [r for r in terms.having(2, "structure") if not r.local]
    held = holding(scene, masks, relations, siblings)
    edges = []
    for edge in held:
        finer = [edge._replace(relation=r.name) for r in relations if r.implies == edge.relation]
        if not any(one in held for one in finer):
            edges.append(edge)
            edges += [one._replace(negated=True) for one in finer if around[edge.first]]
    return edges


def _posed(scene: Scene, terms: Terms, mask: int, labels: tuple[Label, ...]) -> tuple[Label, ...]:
    """Replace a concept by a pose that implies it: `line` by `vertical`."""
    poses = {
        pose.implies: Label(pose.name)
        for pose in terms.having(1, "pose")
        if pose.role == "pose" and scene.scorer.concept(Label(pose.name), np.array([mask]))[0] < 0
    }
    return tuple(poses.get(label.name, label) for label in labels)


def _oriented(
    scene: Scene,
    terms: Terms,
    masks: Mapping[str, int],
    edges: list[Edge],
    siblings: Sequence[tuple[str, str]],
    alike: set[frozenset[str]],
) -> list[Edge]:
    """Add the pose of neighbours and siblings. Each claim is a step weaker than what the example
    shows, so that another hand or font still meets it."""
    related = {ends(edge) for edge in edges}
    pairs = [
        pair for pair in combinations(masks, 2) if frozenset(pair) in related or pair in siblings
    ]
    poses = holding(scene, masks, [r for r in terms.having(2, "pose") if r.role == "pose"], pairs)
    loose = joined_pairs(scene, poses)
    kept = [edge for edge in edges if ends(edge) not in loose]
    for edge in poses:
        if edge.relation == "much-longer":
            kept.append(edge._replace(relation="longer"))
        elif edge.relation != "longer":
            kept.append(edge)
        elif ends(edge) in alike and edge._replace(relation="much-longer") not in poses:
            kept.append(Edge(edge.second, "longer", edge.first, negated=True))
    return kept


def _shortened(edges: Sequence[Edge]) -> tuple[Edge, ...]:
    implied = set()
    for relation, negated in {(e.relation, e.negated) for e in edges if e.relation in _ORDERS}:
        chain = [e for e in edges if (e.relation, e.negated) == (relation, negated)]
        order = nx.DiGraph((edge.first, edge.second) for edge in chain)
        if nx.is_directed_acyclic_graph(order):
            needed = nx.transitive_reduction(order)
            implied |= {edge for edge in chain if not needed.has_edge(edge.first, edge.second)}
    return tuple(edge for edge in dict.fromkeys(edges) if edge not in implied)
