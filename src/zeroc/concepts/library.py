"""Resolves the names in definitions against each other and against a model's primitives."""

import unicodedata
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import final

from zeroc import limits
from zeroc.concepts.concept import Concept, Edge, Label
from zeroc.concepts.graph import Graph, Node
from zeroc.concepts.syntax import parse_concepts, read_text
from zeroc.errors import LimitError, ZeroCError, suggest


@final
@dataclass(frozen=True)
class Vocabulary:
    """The names of a model's primitives."""

    concepts: Sequence[str]
    relations: Collection[str]
    symmetric: Collection[str]
    elsewhere: Callable[[str], str] = lambda name: ""
    """Says which other model has a primitive that this one lacks, if any does."""
    measures: Collection[str] = ()
    """The relations that have a value."""
    traces: bool = False
    """Whether the model can fit a layout. If not, layouts are ignored."""
    patterned: Collection[str] = ()
    """The concepts that are written with a pattern."""


@cache
def builtin_concepts() -> dict[str, Concept]:
    return parse_concepts(read_text(Path(__file__).with_name("builtin.toml")), "built-in concepts")


def spelled(name: str, known: Collection[str]) -> str | None:
    """The known name that `name` is, or that alone differs from it only in case or encoding."""
    if name in known:
        return name
    alike = {candidate for candidate in known if _folded(candidate) == _folded(name)}
    return alike.pop() if len(alike) == 1 else None


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()


@final
class Library:
    """A user's definitions. They hide built-in concepts, but never change what those mean."""

    def __init__(
        self,
        vocabulary: Vocabulary,
        concepts: Mapping[str, Concept],
        sources: Mapping[str, str] | None = None,
    ) -> None:
        """`sources` names the file that each concept came from."""
        self.vocabulary, self.concepts, self.sources = (
            vocabulary,
            dict(concepts),
            dict(sources or {}),
        )
        self._graphs: dict[tuple[str, bool], Graph] = {}

    def extended(self, concepts: Mapping[str, Concept], source: str = "") -> "Library":
        """A library with further definitions, which replace those of the same name."""
        sources = self.sources | dict.fromkeys(concepts, source)
        return Library(self.vocabulary, {**self.concepts, **concepts}, sources)

    def definitions(self) -> dict[str, Concept]:
        """Every composed concept, the user's first."""
        builtin = {n: c for n, c in builtin_concepts().items() if n not in self.vocabulary.concepts}
        return self.concepts | {n: c for n, c in builtin.items() if n not in self.concepts}

    def usable(self) -> list[Graph]:
        """The composed concepts whose primitives this model has."""
        graphs = []
        for name in self.definitions():
            try:
                graphs.append(self.graph(name))
            except ZeroCError:
                continue
        return graphs

    def graph(self, name: str) -> Graph:
        """The graph of a primitive or composed concept."""
        found, graph = self._lookup(name, own=True, path=(), where="")
        if graph is None and (found, False) not in self._graphs:
            self._graphs[found, False] = self._primitive(found)
        return graph or self._graphs[found, False]

    def _lookup(
        self, name: str, own: bool, path: tuple[str, ...], where: str
    ) -> tuple[str, Graph | None]:
        """A name's true spelling and, unless it is primitive, its graph."""
        mine = self.concepts if own else {}
        known = [*mine, *self.vocabulary.concepts, *builtin_concepts()]
        found = spelled(name, known)
        if found is None:
            raise self._unknown(where, "concept", name, known)
        if found not in mine and found in self.vocabulary.concepts:
            return found, None
        key = (found, found in mine)
        if key not in self._graphs:
            if found in mine and found in path:
                cycle = " -> ".join([*path[path.index(found) :], found])
                raise ZeroCError(f"{where}cyclic definition: {cycle}")
            concept = mine[found] if found in mine else builtin_concepts()[found]
            self._graphs[key] = self._resolve(concept, found in mine, (*path, found))
        return found, self._graphs[key]

    def _resolve(self, concept: Concept, own: bool, path: tuple[str, ...]) -> Graph:
        source = self.sources.get(concept.name) if own else None
        where = f"{f'{source}: ' if source else ''}concept {concept.name!r}: "
        too_deep = LimitError(f"{where}nested deeper than the limit of {limits.DEPTH} levels")
        if len(path) > limits.DEPTH:
            raise too_deep
        nodes = {
            part: self._node(labels, own, path, where) for part, labels in concept.parts.items()
        }
        edges: dict[Edge, Edge] = {}
        for written_edge in concept.relations:
            edge = self._edge(written_edge, nodes, where)
            edges.setdefault(canonical(edge, self.vocabulary.symmetric), edge)

        def other(one: str | Concept) -> Graph:
            if isinstance(one, Concept):
                return self._resolve(one, own, (*path, concept.name))
            name, graph = self._lookup(one, own, path, where)
            return graph or self._primitive(name, where)

        graph = Graph(
            concept.name,
            nodes,
            tuple(edges.values()),
            concept.whole,
            concept.figure if self.vocabulary.traces else None,
            tuple(map(other, concept.alternatives)),
            tuple(map(other, concept.rivals)),
            concept.min_score,
        )
        if graph.depth > limits.DEPTH:
            raise too_deep
        if len(graph.leaves) > limits.LEAVES:
            raise LimitError(f"{where}more primitive parts than the limit of {limits.LEAVES}")
        if not graph.figure and len(nodes) > limits.PARTS:
            raise LimitError(
                f"{where}{len(nodes)} parts; the limit is {limits.PARTS} in a model that cannot"
                " fit a layout, so use --model drawing"
            )
        if graph.figure and any(node.inner or node.sealed for node in nodes.values()):
            raise ZeroCError(f"{where}the parts of a layout must be primitives")
        return graph

    def _node(self, written: Iterable[Label], own: bool, path: tuple[str, ...], where: str) -> Node:
        labels, inner, checks = [], None, []
        for label in dict.fromkeys(written):
            name, graph = self._lookup(label.name, own and not label.pattern, path, where)
            if label.pattern and name not in self.vocabulary.patterned:
                raise ZeroCError(f"{where}{name!r} takes no pattern")
            if graph is None:
                labels.append(self._label(label._replace(name=name), where))
            elif inner is None and not label.negated:
                inner = graph
            else:
                checks.append((Label(name, label.negated), graph))
        if inner and not inner.plain:
            return Node(tuple(labels), None, tuple(checks), sealed=inner)
        return Node(tuple(labels), inner, tuple(checks))

    def _label(self, label: Label, where: str = "") -> Label:
        if label.name in self.vocabulary.patterned and not label.pattern:
            raise ZeroCError(f"{where}{label.name!r} needs a pattern: '{label.name} = .#./###'")
        return label

    def _primitive(self, name: str, where: str = "") -> Graph:
        return Graph(name, {name: Node((self._label(Label(name), where),))})

    def _edge(self, edge: Edge, nodes: Mapping[str, Node], where: str) -> Edge:
        relation = spelled(edge.relation, self.vocabulary.relations)
        if relation is None:
            raise self._unknown(where, "relation", edge.relation, self.vocabulary.relations)
        first, second = (
            _path(end, nodes, f"{where}'{edge}': ") for end in (edge.first, edge.second)
        )
        if first == second:
            raise ZeroCError(f"{where}'{edge}' relates a part to itself")
        if edge.value is None and relation in self.vocabulary.measures:
            raise ZeroCError(f"{where}'{edge}' is a measure and needs a value: '{edge} = NUMBER'")
        if edge.value is not None and relation not in self.vocabulary.measures:
            raise ZeroCError(f"{where}'{edge}': {relation!r} is no measure, and takes no value")
        return edge._replace(first=first, relation=relation, second=second)

    def _unknown(self, where: str, kind: str, name: str, known: Iterable[str]) -> ZeroCError:
        other = self.vocabulary.concepts if kind == "relation" else self.vocabulary.relations
        if name in other:
            return ZeroCError(f"{where}{name!r} is not a {kind}; see `zeroc concepts`")
        hint = self.vocabulary.elsewhere(name) or suggest(name, known) or "; see `zeroc concepts`"
        return ZeroCError(f"{where}unknown {kind} {name!r}{hint}")


def canonical(edge: Edge, symmetric: Collection[str]) -> Edge:
    """One spelling for both directions of a symmetric relation."""
    if edge.relation in symmetric and edge.second < edge.first:
        return edge._replace(first=edge.second, second=edge.first)
    return edge


def _path(written: str, nodes: Mapping[str, Node], where: str) -> str:
    steps: list[str] = []
    for step in written.split("."):
        found = spelled(step, nodes)
        if found is None:
            within = f" in {'.'.join(steps)!r}" if steps else ""
            raise ZeroCError(f"{where}no part {step!r}{within}{suggest(step, nodes)}")
        steps.append(found)
        inner = nodes[found].inner or nodes[found].sealed
        nodes = inner.nodes if inner else {}
    return ".".join(steps)
