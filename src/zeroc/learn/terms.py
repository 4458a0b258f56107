"""The primitives that a parse or a learned definition may use."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import final

from zeroc.concepts.graph import Graph
from zeroc.concepts.library import Library, spelled
from zeroc.errors import ZeroCError, suggest
from zeroc.packs.manifest import Primitive
from zeroc.packs.pool import Pool


@final
@dataclass(frozen=True)
class Terms:
    allowed: Sequence[Primitive]
    named: Collection[str]
    """Those that the user asked for by name. They are used whatever their role."""
    composed: Sequence[Graph]
    """The composed concepts that may stand for their parts."""
    patterned: Sequence[Primitive] = ()
    """The concepts that state a part's very cells."""
    measures: Sequence[Primitive] = ()

    def having(self, arity: int, *roles: str) -> list[Primitive]:
        """The concepts (arity 1) or relations (2) that have one of the roles, or were named."""
        return [
            one
            for one in self.allowed
            if one.arity == arity and (one.role in roles or one.name in self.named)
        ]


def choose_terms(
    pool: Pool,
    library: Library,
    using: Sequence[str] | None = None,
    shared_with: Collection[str] | None = None,
) -> Terms:
    """Keep to the names in `using`, and to the primitives `shared_with` another model.

    If `using` names no concept, or no relation, all of that kind remain.
    """
    allowed = [p for p in pool.primitives.values() if shared_with is None or p.name in shared_with]
    names = {one.name for one in allowed}
    allowed = [one for one in allowed if not (one.computed and one.name in library.concepts)]
    joins = {one.name for one in allowed if one.joins}
    graphs = [graph for graph in library.usable if graph.primitives <= names]
    known = [*names, *(graph.name for graph in graphs)]
    named = set()
    for name in using or ():
        found = spelled(name, known)
        if found is None:
            raise ZeroCError(f"--using: no concept or relation {name!r} here{suggest(name, known)}")
        named.add(found)
    allowed = [p for p in allowed if p.name in named or not pool.owner(p.name)[0].relates_symbols]
    if any(name not in pool.vocabulary.relations for name in named):
        composed = [graph for graph in graphs if graph.name in named]
        allowed = [one for one in allowed if one.name in named or one.arity == 2]
    else:  # Of the built-in concepts, only figures are worth a name: not any three objects.
        composed = [g for g in graphs if g.name in library.concepts or g.primitives & joins]
    if any(name in pool.vocabulary.relations for name in named):
        allowed = [one for one in allowed if one.name in named or one.arity == 1]
    composed = [graph for graph in composed if graph.name in named or _has_parts(graph)]
    patterned = [one for one in allowed if one.patterned]
    measures = [one for one in allowed if one.tolerance]
    return Terms([one for one in allowed if one.plain], named, composed, patterned, measures)


def _has_parts(graph: Graph) -> bool:
    """A concept that is about a whole picture is no part of one."""
    return all(map(_has_parts, graph.alternatives)) if graph.alternatives else bool(graph.nodes)
