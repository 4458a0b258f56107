"""What holds of the things in some pictures, as tables that a search for rules reads quickly."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import isqrt, log
from typing import final

import numpy as np
from numpy.typing import NDArray

from zeroc import limits
from zeroc.concepts.concept import AREA, Concept, Edge, Label
from zeroc.concepts.library import Library
from zeroc.errors import LimitError, ZeroCError
from zeroc.learn.shapes import pattern_of
from zeroc.learn.terms import Terms
from zeroc.match.scene import Scene
from zeroc.match.search import Search
from zeroc.packs.manifest import Primitive

Bools = NDArray[np.bool_]
Bits = NDArray[np.uint64]

_NOT = 1.0
"""Like every cost here, in nats: the length that a word adds to a rule."""
_UNASKED = 2.5
"""Of a term that tells direction, without --oriented."""
_VALUES = 7
"""The values of a measure that are tried, one and a half tolerances apart."""
_SHAPES = 16
"""The commonest shapes that are tried, and the commonest areas."""


@final
class Facts:
    """Things are numbered within their picture. Tables are padded to the fullest picture."""

    def __init__(
        self, scenes: Sequence[Scene], library: Library, terms: Terms, oriented: bool
    ) -> None:
        found = dict(_kinds(scenes, library, terms, oriented))
        self.things = [
            list(dict.fromkeys(mask for masks in found.values() for mask in masks[index]))
            for index in range(len(scenes))
        ]
        """The masks of each picture's things."""
        if not found:
            raise ZeroCError(f"{scenes[0].picture.source}: the model sees nothing in the pictures")
        self._scenes, self.size = scenes, max(map(len, self.things))
        self.kinds = list(found)
        """The concepts that can bring a part into a rule."""
        self.members = np.stack([self._among(masks) for masks in found.values()], axis=-1)
        """(pictures, things, kinds)"""
        known, word = scenes[0].pool.primitives, log(len(found) + 1)

        def length(name: str) -> float:
            return _length(known[name], oriented) if name in known else 0.0

        plain = [not (one.name in known and known[one.name].fallback) for one in self.kinds]
        self.kind_costs = np.array([word + length(one.name) for one in self.kinds]) * plain
        self.kind_costs += np.where(plain, 0, np.arange(len(found)) > 0)
        self.roots = [
            kind
            for kind in range(len(found))
            if not any(self.within(kind, earlier) for earlier in range(kind))
        ]
        """The kinds that are no special case of an earlier one."""
        present = np.asarray(self.members.any(axis=-1))
        composed = {graph.name for graph in terms.composed}
        stated = self.kinds + _areas(scenes, terms)
        holds = [
            self.members[..., index] if one.name in composed else self._labelled(one)
            for index, one in enumerate(stated)
        ]
        labels = stated + [one._replace(negated=True) for one in stated]
        has = np.stack([*holds, *(~one for one in holds)], axis=-1) & present[..., None]
        costs = np.array([word + length(one.name) + _NOT * one.negated for one in labels])
        kept = _telling(has[present], costs)
        self.labels, self.label_costs = [labels[i] for i in kept], costs[kept]
        self.has = has[..., kept]
        """(pictures, things, labels)"""
        self.clash = np.zeros((len(scenes), self.size, self.size), bool)
        """Which things cannot be two parts of one match."""
        relations = [one for one in terms.allowed if one.arity == 2] + list(terms.measures)
        links, lengths = zip(*_links(relations, oriented), strict=True) if relations else ((), ())
        related = np.zeros((*self.clash.shape, len(links)), bool)
        for index, scene in enumerate(scenes):
            self._relate(scene, self.things[index], links, self.clash[index], related[index])
        pairs = present[:, None] & present[..., None] & ~self.clash
        kept = _telling(related[pairs], np.array(lengths))
        self.links: list[Edge] = [links[i] for i in kept]
        """Relations between two parts "a" and "b", in both directions."""
        self.link_costs, self.related = np.array(lengths)[kept], related[..., kept]
        """(pictures, things as a, things as b, links)"""

    def edge(self, link: int, a: str, b: str) -> Edge:
        edge = self.links[link]
        return (
            edge._replace(first=a, second=b)
            if edge.first == "a"
            else edge._replace(first=b, second=a)
        )

    def within(self, kind: int, other: int) -> bool:
        return not (self.members[..., kind] & ~self.members[..., other]).any()

    def _among(self, masks: Sequence[Sequence[int]]) -> Bools:
        table = np.zeros((len(masks), self.size), bool)
        for row, things, some in zip(table, self.things, masks, strict=True):
            row[: len(things)] = np.isin(things, some)
        return table

    def _labelled(self, label: Label) -> Bools:
        table = np.zeros((len(self.things), self.size), bool)
        for row, things, scene in zip(table, self.things, self._scenes, strict=True):
            row[: len(things)] = scene.scorer.concept(label, np.array(things, int)) < 0
        return table

    @staticmethod
    def _relate(
        scene: Scene, things: list[int], links: Sequence[Edge], clash: Bools, related: Bools
    ) -> None:
        masks = np.array(things, int)
        a, b = np.indices((len(things),) * 2).reshape(2, -1)
        clash[a, b] = (a == b) | scene.masks.clash(masks[a], masks[b])
        a, b = a[~clash[a, b]], b[~clash[a, b]]
        for column, link in enumerate(links if len(a) else ()):
            if link.negated:
                related[a, b, column] = ~related[a, b, links.index(link._replace(negated=False))]
            elif link.first == "b":
                related[a, b, column] = related[b, a, column - 1]
            else:
                related[a, b, column] = scene.scorer.edge(link, masks[a], masks[b]) < 0


def _kinds(
    scenes: Sequence[Scene], library: Library, terms: Terms, oriented: bool
) -> Iterator[tuple[Label, list[list[int]]]]:
    """Each concept's matches in each picture. One that would crowd a picture is left out.

    That is refused for one that was asked for, and for the one that stands for any thing.
    """
    concepts = sorted((p for p in terms.allowed if p.arity == 1), key=lambda p: not p.fallback)
    labels = [Label(one.name) for one in concepts] + [Label(g.name) for g in terms.composed]
    things: list[set[int]] = [set() for _ in scenes]
    most = min(limits.RULE_THINGS, isqrt(limits.RULE_PAIRS // len(scenes)))
    needed = {*terms.named, *scenes[0].pool.anything}
    for label in labels + _shapes(scenes, terms, oriented):
        graph = library.graph_of(Concept(" ", {"it": (label,)}))
        try:
            matches = [Search().matches(graph, scene, every=True) for scene in scenes]
        except LimitError:
            if label.name not in needed:
                continue
            raise
        masks = [
            [scene.masks.number(match.region) for match in some]
            for scene, some in zip(scenes, matches, strict=True)
        ]
        joined = [known.union(new) for known, new in zip(things, masks, strict=True)]
        fullest = int(np.argmax(list(map(len, joined))))
        if len(joined[fullest]) <= most and any(masks):
            things = joined
            yield label, masks
        elif label.name in needed and any(masks):
            raise LimitError(
                f"{scenes[fullest].picture.source}: {len(joined[fullest]):,} matches of"
                f" {label.name!r}; the limit for learning a rule from so many pictures is {most},"
                " so name rarer concepts with --using"
            )


def _shapes(scenes: Sequence[Scene], terms: Terms, oriented: bool) -> list[Label]:
    """The patterns of cells that most pictures show."""
    seen = Counter[Label]()
    for one in (one for one in terms.patterned if one.implies and one.directed == oriented):
        for scene in scenes:
            regions = (scene.masks.regions[m] for m in scene.scorer.instances(one.implies or ""))
            small = (region for region in regions if max(region.crop.shape) <= 12)
            seen.update({Label(one.name, pattern=pattern_of(region)): 1 for region in small})
    return [label for label, pictures in seen.most_common(_SHAPES) if pictures > 1]


def _areas(scenes: Sequence[Scene], terms: Terms) -> list[Label]:
    """The areas that most pictures show. They say more of a part, but bring none into a rule."""
    seen = Counter[int]()
    for scene in scenes if any(one.name == AREA for one in terms.patterned) else ():
        things = (mask for kind in scene.pool.anything for mask in scene.scorer.instances(kind))
        seen.update(sorted({scene.masks.regions[mask].area for mask in things}))
    return [Label(AREA, pattern=str(area)) for area, _ in seen.most_common(_SHAPES)]


def _links(relations: Sequence[Primitive], oriented: bool) -> Iterator[tuple[Edge, float]]:
    for one in relations:
        values: list[float | None] = [None]
        if one.tolerance:
            values = [round(1.5 * step * one.tolerance, 6) for step in range(_VALUES)]
        cost = log(len(relations) * len(values)) + _length(one, oriented)
        for value in values:
            for negated in (False, True):
                for first, second in [("a", "b"), ("b", "a")][: 2 - one.symmetric]:
                    yield Edge(first, one.name, second, negated, value), cost + _NOT * negated


def _length(one: Primitive, oriented: bool) -> float:
    directed = (one.directed or one.role == "pose") and not oriented
    return _UNASKED * directed + 1.0 * one.patterned + 0.1 * (one.role == "extra")


def _telling(table: Bools, costs: np.ndarray) -> list[int]:
    """The columns that vary, and of equal ones the cheapest."""
    first: dict[bytes, int] = {}
    for column in np.argsort(costs, kind="stable").tolist():
        if table[:, column].any() and not table[:, column].all():
            first.setdefault(np.packbits(table[:, column]).tobytes(), column)
    return sorted(first.values())


def packed(table: Bools) -> Bits:
    """The last axis as the bits of a few words."""
    width = [(0, 0)] * (table.ndim - 1) + [(0, -table.shape[-1] % 64 or 64 * (not table.shape[-1]))]
    return np.ascontiguousarray(np.packbits(np.pad(table, width), axis=-1)).view(np.uint64)


def unpacked(bits: Bits, count: int) -> Bools:
    return np.unpackbits(np.ascontiguousarray(bits).view(np.uint8), axis=-1, count=count).view(bool)
