"""Resolves the names in definitions against each other and against a model's primitives."""

import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import final

from zeroc import limits
from zeroc.concepts.builtin import catalogue_concepts, paper_concepts
from zeroc.concepts.concept import AREA, WORD, Concept, Edge, Label
from zeroc.concepts.graph import OUTER, Clause, Graph, Node
from zeroc.concepts.layouts import assembled
from zeroc.concepts.where import Where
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
    fits_layouts: bool = False
    """Whether the model can fit a layout. If not, layouts are ignored."""
    patterned: Collection[str] = ()
    """The concepts that are written with a pattern."""
    kind: str = ""
    """Of the pictures that the model reads, for the built-in concepts that are made for them."""
    wired: Collection[str] = ()
    """The relations that follow wires, and so must know every symbol that cuts one."""


def spelled(name: str, known: Collection[str]) -> str | None:
    """The known name that `name` is, or that alone differs from it only in case or encoding."""
    if name in known:
        return name
    alike = {candidate for candidate in known if _folded(candidate) == _folded(name)}
    return alike.pop() if len(alike) == 1 else None


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()


@final
@dataclass(frozen=True)
class _Scope:
    """Where a name stands."""

    where: Where
    own: bool = True
    """Whether it is in a user's definition, and not in a built-in one."""
    within: tuple[str, ...] = ()
    """The concepts that are being resolved."""

    def at(self, *keys: str | int) -> "_Scope":
        return replace(self, where=replace(self.where, keys=self.where.keys + keys))


@final
class Library:
    """A user's definitions. They hide built-in concepts, but never change what those mean."""

    def __init__(
        self,
        vocabulary: Vocabulary,
        concepts: Mapping[str, Concept],
        sources: Mapping[str, Where] | None = None,
    ) -> None:
        """`sources` has the file that each concept came from."""
        self.vocabulary, self.concepts = vocabulary, dict(concepts)
        self._sources, self._catalogue = dict(sources or {}), catalogue_concepts(vocabulary.kind)
        self._builtin = paper_concepts() | self._catalogue
        self._graphs: dict[tuple[str, bool | None], Graph] = {}
        """By name, and whether that is the user's concept, a built-in one, or (None) primitive."""

    def extended(self, concepts: Mapping[str, Concept], file: Where | None = None) -> "Library":
        """A library with further definitions, which replace those of the same name."""
        sources = self._sources | dict.fromkeys(concepts, file or Where())
        return Library(self.vocabulary, {**self.concepts, **concepts}, sources)

    def definitions(self) -> dict[str, Concept]:
        """Every composed concept, the user's first."""
        taken = {*self.concepts, *self.vocabulary.concepts}
        builtin = [n for n in self._builtin if n not in taken and self._spelled(n) == n]
        return self.concepts | {name: self._builtin[name] for name in builtin}

    @cached_property
    def usable(self) -> dict[Graph, Concept]:
        """The composed concepts whose primitives this model has, with their definitions."""
        graphs = {}
        for name, concept in self.definitions().items():
            with suppress(ZeroCError):
                graphs[self.graph(name)] = concept
        return graphs

    def symbols(self) -> Iterator[Graph]:
        """The user's concepts that are nothing but layouts."""
        for name, concept in self.concepts.items():
            styles = [one for one in concept.alternatives if concept.is_choice] or [concept]
            if all(
                isinstance(one, Concept) and one.figure and not one.conditions for one in styles
            ):
                with suppress(ZeroCError):
                    yield self.graph(name)

    def graph(self, name: str) -> Graph:
        """The graph of a primitive or composed concept."""
        return self._named(name, _Scope(Where()))

    def graph_of(self, concept: Concept) -> Graph:
        """The graph that a definition would have if it were added."""
        return self.extended({concept.name: concept}).graph(concept.name)

    def _named(self, name: str, scope: _Scope) -> Graph:
        found, graph = self._lookup(name, scope)
        if graph is None and (found, None) not in self._graphs:
            node = Node((self._label(Label(found), scope.where),))
            self._graphs[found, None] = Graph(found, {found: node})
        return graph or self._graphs[found, None]

    def _spelled(self, name: str, within: Collection[str] = ()) -> str | None:
        """What a user means by a name. A catalogue comes last, even if its spelling is closer."""
        first = [*self.concepts, *self.vocabulary.concepts, *paper_concepts()]
        found = spelled(name, first)
        itself = found != name and found in within
        return (spelled(name, self._catalogue) or found) if not found or itself else found

    def _lookup(self, name: str, scope: _Scope) -> tuple[str, Graph | None]:
        """A name's true spelling and, unless it is primitive, its graph."""
        known = [*self.vocabulary.concepts, *self._builtin]
        found = self._spelled(name, scope.within) if scope.own else spelled(name, known)
        if found is None:
            raise self._unknown(scope.where, "concept", name, [*self.concepts, *known])
        own = scope.own and found in self.concepts
        catalogued = not scope.own and found in self._catalogue  # No user's pack changes those.
        if found in self.vocabulary.concepts and not (own or catalogued):
            return found, None
        if (found, own) not in self._graphs:
            within = scope.within if own == scope.own else ()
            if found in within:
                cycle = " -> ".join([*within[within.index(found) :], found])
                raise scope.where.error(f"cyclic definition: {cycle}")
            where = (self._sources.get(found, Where()) if own else Where()) / found
            concept = self.concepts[found] if own else self._builtin[found]
            self._graphs[found, own] = self._resolve(concept, _Scope(where, own, (*within, found)))
        return found, self._graphs[found, own]

    def _resolve(self, concept: Concept, scope: _Scope, outer: Graph | None = None) -> Graph:
        """With the parts of an `outer` graph, an inner concept."""
        where, too_deep = scope.where, f"nested deeper than the limit of {limits.DEPTH} levels"
        if len(scope.within) > limits.DEPTH:
            outermost = self._sources.get(scope.within[0], Where()) / scope.within[0]
            raise outermost.error(too_deep, LimitError)
        nodes = {OUTER: Node((), outer)} if outer and outer.nodes else {}
        for part, labels in concept.parts.items():
            if part in _visible(nodes):
                cause = f"{part!r} already names an outer part; an inner part needs its own name"
                raise (where / "parts" / part).error(cause)
            # A stroke is a primitive, even if a user has given a symbol the same name.
            drawn = concept.figure and part in concept.figure.strokes
            plain = drawn and all(label.name in self.vocabulary.concepts for label in labels)
            nodes[part] = self._node(
                labels, replace(scope, own=scope.own and not plain).at("parts", part)
            )
        edges: dict[Edge, Edge] = {}
        for index, written in enumerate(concept.relations):
            edge = self._edge(written, nodes, where / "relations" / index)
            edges.setdefault(canonical(edge, self.vocabulary.symmetric), edge)

        def others(key: str, listed: Sequence[str | Concept]) -> tuple[Graph, ...]:
            return tuple(
                self._named(one, at) if isinstance(one, str) else self._resolve(one, at)
                for index, one in enumerate(listed)
                for at in [scope.at(key, index)]
            )

        places = [scope.at("none", index) for index in range(len(concept.absent))]
        places += [scope.at("count", index) for index in range(len(concept.counts))]
        figure = concept.figure if self.vocabulary.fits_layouts else None
        own = Graph(concept.name, nodes, tuple(edges.values()), figure=figure)
        own = assembled(own, where) if figure else own
        around = Graph(concept.name, own.nodes)
        graph = Graph(
            concept.name,
            own.nodes,
            own.edges,
            concept.whole,
            own.figure,
            others("any", concept.alternatives) if concept.is_choice else (),
            others("unlike", concept.rivals),
            concept.min_score,
            tuple(
                Clause(count, self._inner(count.what, at, around))
                for count, at in zip(concept.conditions, [*places, scope], strict=False)
            ),
        )
        if any(edge.relation in self.vocabulary.wired for edge in graph.edges):
            graph = replace(graph, symbols=tuple(self.symbols()))
        if graph.depth > limits.DEPTH:
            raise where.error(too_deep, LimitError)
        if len(graph.leaves) > limits.LEAVES:
            raise where.error(f"more primitive parts than the limit of {limits.LEAVES}", LimitError)
        if not graph.figure and len(concept.parts) > limits.PARTS:
            raise where.error(
                f"{len(nodes)} parts; the limit is {limits.PARTS} in a model that cannot"
                " fit a layout, so use --model drawing",
                LimitError,
            )
        return graph

    def _inner(self, what: str | Concept, scope: _Scope, outer: Graph) -> tuple[Graph, ...]:
        """The graphs whose matches a clause counts."""
        if isinstance(what, str):
            what = Concept(outer.name, {f"part {len(scope.where.keys)}": (Label(what),)})
        if not what.is_choice:
            return (self._resolve(what, scope, outer),)
        return tuple(
            replace(graph, whole=graph.whole or what.whole)
            for index, one in enumerate(what.alternatives)
            for graph in self._inner(one, scope.at("any", index), outer)
        )

    def _node(self, written: Iterable[Label], scope: _Scope) -> Node:
        labels, inner, checks = [], None, []
        for label in dict.fromkeys(written):
            name, graph = self._lookup(
                label.name, replace(scope, own=False) if label.pattern else scope
            )
            if label.pattern and name not in self.vocabulary.patterned:
                raise scope.where.error(f"{name!r} takes no pattern")
            if graph is None:
                labels.append(self._label(label._replace(name=name), scope.where))
            elif inner is None and not label.negated:
                inner = graph
            else:
                checks.append((Label(name, label.negated), graph))
        if inner and not inner.plain:
            return Node(tuple(labels), None, tuple(checks), sealed=inner)
        return Node(tuple(labels), inner, tuple(checks))

    def _label(self, label: Label, where: Where) -> Label:
        if label.name in self.vocabulary.patterned and not label.pattern:
            sample = {WORD: "PT-#*", AREA: "6"}.get(label.name, ".#./###")
            raise where.error(f"{label.name!r} needs a pattern: '{label.name} = {sample}'")
        return label

    def _edge(self, edge: Edge, nodes: Mapping[str, Node], where: Where) -> Edge:
        relation = spelled(edge.relation, self.vocabulary.relations)
        if relation is None:
            raise self._unknown(where, "relation", edge.relation, self.vocabulary.relations)
        first, second = (_path(end, nodes, edge, where) for end in (edge.first, edge.second))
        if first == second:
            raise where.error(f"'{edge}' relates a part to itself")
        if edge.value is None and relation in self.vocabulary.measures:
            raise where.error(f"'{edge}' is a measure and needs a value: '{edge} = NUMBER'")
        if edge.value is not None and relation not in self.vocabulary.measures:
            raise where.error(f"'{edge}': {relation!r} is no measure, and takes no value")
        return edge._replace(first=first, relation=relation, second=second)

    def _unknown(self, where: Where, kind: str, name: str, known: Iterable[str]) -> ZeroCError:
        other = self.vocabulary.concepts if kind == "relation" else self.vocabulary.relations
        if name in other:
            return where.error(f"{name!r} is not a {kind}; see `zeroc concepts`")
        hint = self.vocabulary.elsewhere(name) or suggest(name, known) or "; see `zeroc concepts`"
        return where.error(f"unknown {kind} {name!r}{hint}")


def canonical(edge: Edge, symmetric: Collection[str]) -> Edge:
    """One spelling for both directions of a symmetric relation."""
    if edge.relation in symmetric and edge.second < edge.first:
        return edge._replace(first=edge.second, second=edge.first)
    return edge


def _visible(nodes: Mapping[str, Node]) -> dict[str, tuple[str, Node]]:
    """The parts that a relation can name, with their paths: its own, and those around them."""
    outer = nodes[OUTER].inner if OUTER in nodes else None
    around = _visible(outer.nodes) if outer else {}
    visible = {name: (f"{OUTER}.{path}", node) for name, (path, node) in around.items()}
    return visible | {name: (name, node) for name, node in nodes.items() if name != OUTER}


def _path(written: str, nodes: Mapping[str, Node], edge: Edge, where: Where) -> str:
    steps: list[str] = []
    for step in written.split("."):
        visible = _visible(nodes)
        found = spelled(step, visible)
        if found is None:
            within = f" in {'.'.join(written.split('.')[: len(steps)])!r}" if steps else ""
            raise where.error(f"'{edge}': no part {step!r}{within}{suggest(step, visible)}")
        path, node = visible[found]
        steps.append(path)
        inner = node.inner or node.sealed
        nodes = inner.nodes if inner else {}
    return ".".join(steps)
