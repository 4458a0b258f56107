"""Parsing (Algorithm 1): a picture as a graph of parts and the relations that hold."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations

import numpy as np

from zeroc import limits
from zeroc.concepts.concept import Edge, Label
from zeroc.concepts.graph import Graph, Node
from zeroc.learn.parts import Found, find_parts
from zeroc.learn.terms import Terms
from zeroc.match.boxes import near_pairs, too_many_pairs
from zeroc.match.energy import Parser, Solver
from zeroc.match.match import Match, Part
from zeroc.match.plan import head
from zeroc.match.scene import Scene
from zeroc.packs.manifest import Primitive
from zeroc.pictures.components import connected_components, label_components, labelled_regions
from zeroc.pictures.region import Region


def parse(scene: Scene, solver: Solver, terms: Terms) -> Match:
    """Parts are named p0, p1, ... in reading order.

    Unless it was asked for, a relation that holds at any distance is stated only within an
    object or between parts that stand alone, and one that adds nothing to a junction is left out.
    """
    relations = [r for r in terms.having(2, "structure") if not r.implies or r.name in terms.named]
    if isinstance(solver, Parser):
        return _as_parsed(scene, solver, terms.having(1, "structure"), relations)
    parts = {f"p{i}": part for i, part in enumerate(find_parts(scene, solver, terms))}
    masks = {name: part.mask for name, part in parts.items()}
    local = holding(scene, masks, [r for r in relations if r.local])
    joined = joined_pairs(scene, local)
    edges = {
        edge: energy
        for edge, energy in local.items()
        if edge.relation in terms.named
        or scene.pool.primitives[edge.relation].joins
        or ends(edge) not in joined
    }
    distant = [relation for relation in relations if not relation.local]
    if any(relation.name in terms.named for relation in distant):
        edges |= holding(scene, masks, distant)
    else:
        edges |= holding(scene, masks, distant, _grouped_pairs(scene, masks, joined))
    order = {name: index for index, name in enumerate(parts)}
    ranked = sorted(edges.items(), key=lambda e: sorted((order[e[0].first], order[e[0].second])))
    return _placement(scene, parts, ranked)


def unexplained(scene: Scene, parsed: Match) -> list[Region]:
    """What a parse leaves of a grid. Where edges are soft, the objects that it does not touch."""
    picture = scene.picture
    held = parsed.region.mask(picture.shape) if parsed.region else np.zeros(picture.shape, bool)
    if picture.cells.size:
        return labelled_regions(label_components(picture.cells * ~held, corners=True))
    shown = [
        scene.scorer.reading(pack).foreground() for pack in scene.pool.packs if pack.has_gradient
    ]
    objects = labelled_regions(label_components(shown[0], corners=True)) if shown else []
    return [one for one in objects if not held[one.window()][one.crop].any()]


def ends(edge: Edge) -> frozenset[str]:
    return frozenset((edge.first, edge.second))


def groups(parts: Iterable[str], edges: Iterable[Edge]) -> dict[str, int]:
    """A number for each part, the same for parts that affirmed relations tie together."""
    index = {name: number for number, name in enumerate(parts)}
    ties = [(index[head(e.first)], index[head(e.second)]) for e in edges if not e.negated]
    numbers = connected_components(len(index), np.array(ties, int).reshape(-1, 2))
    return dict(zip(index, numbers.tolist(), strict=True))


def joined_pairs(scene: Scene, edges: Mapping[Edge, float]) -> set[frozenset[str]]:
    return {ends(edge) for edge in edges if scene.pool.primitives[edge.relation].joins}


def holding(
    scene: Scene,
    masks: Mapping[str, int],
    relations: Sequence[Primitive],
    pairs: Sequence[tuple[str, str]] | None = None,
) -> dict[Edge, float]:
    """Step 4: the relations that hold among named masks, or only within `pairs` of them."""
    names, numbers = list(masks), np.array(list(masks.values()), int)
    index = {name: i for i, name in enumerate(names)}
    edges = {}
    for relation in relations if names else ():
        if pairs is not None:
            first, second = np.array([(index[a], index[b]) for a, b in pairs], int).reshape(-1, 2).T
        elif not relation.local:
            if len(names) ** 2 > 2 * limits.PAIRS:
                raise too_many_pairs()
            first, second = np.triu_indices(len(names), 1)
        else:
            boxes = scene.masks.boxes(numbers)
            first, second = near_pairs(
                boxes, boxes, relation.reach or 0, relation.relative_reach or 0
            )
            first, second = first[first < second], second[first < second]
        if not relation.symmetric:
            first, second = np.append(first, second), np.append(second, first)
        energies = scene.scorer.relation(relation.name, False, numbers[first], numbers[second])
        for i in (energies < 0).nonzero()[0].tolist():
            edges[Edge(names[first[i]], relation.name, names[second[i]])] = float(energies[i])
    return edges


def _as_parsed(
    scene: Scene, parser: Parser, concepts: Sequence[Primitive], relations: Sequence[Primitive]
) -> Match:
    found, pairs = parser.parse(scene, [c.name for c in concepts], [r.name for r in relations])
    masks = scene.masks.numbers(region for region, _ in found)
    parts = {f"p{i}": Found(int(masks[i]), (Label(name),)) for i, (_, name) in enumerate(found)}
    energies = (scene.scorer.relation(name, False, masks[[a]], masks[[b]]) for a, name, b in pairs)
    edges = (Edge(f"p{a}", name, f"p{b}") for a, name, b in pairs)
    return _placement(
        scene, parts, [(x, float(e[0])) for x, e in zip(edges, energies, strict=True)]
    )


def _grouped_pairs(
    scene: Scene, masks: Mapping[str, int], joined: set[frozenset[str]]
) -> list[tuple[str, str]]:
    attached = frozenset().union(*joined)
    groups: dict[int, list[str]] = {}
    for name, mask in masks.items():
        number = min(scene.wholes.touched(mask), default=0) if name in attached else 0
        groups.setdefault(number, []).append(name)
    small = [group for group in groups.values() if len(group) <= limits.PARTS]
    return [pair for group in small for pair in combinations(group, 2)]


def _placement(
    scene: Scene, parts: Mapping[str, Found], edges: Sequence[tuple[Edge, float]]
) -> Match:
    """Step 5: the graph, with its masks and energies."""
    placed, nodes = {}, {}
    for name, part in parts.items():
        labels = () if part.placement else part.labels
        terms = [
            (label, float(scene.scorer.concept(label, np.array([part.mask]))[0]))
            for label in labels
        ]
        placed[name] = Part(scene.masks.regions[part.mask], terms, part.placement)
        nodes[name] = Node(labels, part.placement.graph if part.placement else None)
    region = (
        scene.masks.regions[scene.masks.union([part.mask for part in parts.values()])]
        if parts
        else None
    )
    energy = sum(energy for _, energy in edges) + sum(
        part.inner.energy if part.inner else sum(e for _, e in part.labels)
        for part in placed.values()
    )
    graph = Graph(scene.picture.source, nodes, tuple(edge for edge, _ in edges))
    return Match(region, graph, placed, edges, round(energy, 2), fits=True)
