"""A short definition of one example that holds for its other drawings too."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np

from zeroc.concepts.concept import Concept, Edge, Label
from zeroc.learn.parse import ends, holding, joined_pairs
from zeroc.learn.parts import Found
from zeroc.learn.terms import Terms
from zeroc.match.scene import Scene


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
    edges += _strongest(scene, terms, masks, siblings, around)
    labels = {part: one.labels for part, one in parts.items()}
    if oriented:
        labels = {part: _posed(scene, terms, masks[part], labels[part]) for part in parts}
        edges += _poses(scene, terms, masks, edges, siblings)
    if details:
        plain = [part for part, one in parts.items() if _is_plain(scene, one)]
        shared = holding(scene, masks, terms.having(2, "detail"), list(combinations(plain, 2)))
        edges += shared
    return Concept(name, labels, _shortened(scene, edges))


def _named(found: Sequence[Found]) -> dict[str, Found]:
    """Name parts after what they are: rect, line1, line2."""
    stems = [re.sub(r"[\s.]+", "-", one.labels[0].name) for one in found]
    total, seen, parts = Counter(stems), Counter[str](), {}
    for stem, one in zip(stems, found, strict=True):
        seen[stem] += 1
        name = stem if total[stem] == 1 else f"{stem}{'-' * stem[-1].isdigit()}{seen[stem]}"
        while name in parts:
            name += "_"
        parts[name] = one
    return parts


def _is_plain(scene: Scene, one: Found) -> bool:
    primitive = None if one.placement else scene.pool.primitives[one.labels[0].name]
    return bool(primitive and {primitive.name, primitive.implies} & set(scene.pool.anything))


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


def _poses(
    scene: Scene,
    terms: Terms,
    masks: Mapping[str, int],
    edges: list[Edge],
    siblings: Sequence[tuple[str, str]],
) -> list[Edge]:
    """How neighbours and siblings clearly lie, without junctions and finer forms of a claim."""
    related = {ends(edge) for edge in edges}
    pairs = [
        pair for pair in combinations(masks, 2) if frozenset(pair) in related or pair in siblings
    ]
    poses = [
        r for r in terms.having(2, "pose") if r.role == "pose" and not r.joins and not r.implies
    ]
    held = holding(scene, masks, poses, pairs)
    return [
        e for e in held if not scene.scorer.narrowly(e.relation, masks[e.first], masks[e.second])
    ]


def _shortened(scene: Scene, edges: Sequence[Edge]) -> tuple[Edge, ...]:
    """Without the relations that a chain of others implies."""
    import networkx as nx  # Slow to import, and `detect` never needs it.

    implied = set()
    for relation in {e.relation for e in edges if scene.pool.primitives[e.relation].transitive}:
        chain = [edge for edge in edges if edge.relation == relation and not edge.negated]
        order = nx.DiGraph((edge.first, edge.second) for edge in chain)
        if nx.is_directed_acyclic_graph(order):
            needed = nx.transitive_reduction(order)
            implied |= {edge for edge in chain if not needed.has_edge(edge.first, edge.second)}
    return tuple(edge for edge in dict.fromkeys(edges) if edge not in implied)
