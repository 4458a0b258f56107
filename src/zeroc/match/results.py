"""What a model answers. Masks, pixels and boxes refer to the image as it was given."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, final

import numpy as np
from numpy.typing import NDArray

from zeroc.concepts.concept import Concept, Edge
from zeroc.concepts.figure import Figure
from zeroc.concepts.graph import Graph
from zeroc.concepts.wording import requirement
from zeroc.match.explain import broken
from zeroc.match.placement import PlacedPart, Placement
from zeroc.notebook import Drawn
from zeroc.pictures.picture import Picture
from zeroc.pictures.region import Box, Region


@final
@dataclass(frozen=True)
class Relation:
    """One relation term. A positive energy means that it is violated."""

    relation: str
    between: tuple[str, str]
    energy: float
    negated: bool = False
    value: float | None = None
    """What a measure should be."""
    tolerance: float | None = None

    def __str__(self) -> str:
        first, second = self.between
        return str(Edge(first, self.relation, second, self.negated, self.value, self.tolerance))

    def to_dict(self) -> dict[str, Any]:
        fields = {"relation": self.relation, "between": list(self.between), "energy": self.energy}
        rare = {"negated": self.negated or None, "value": self.value, "tolerance": self.tolerance}
        return fields | {key: value for key, value in rare.items() if value is not None}


class _Piece:
    """A mask that may be made of parts: a view of what a solver placed."""

    def __init__(self, picture: Picture, region: Region | None, placed: Placement | None) -> None:
        self.picture, self._placed = picture, placed
        self.region = region
        """The mask at the picture's working size. None for a part that was not found."""

    @cached_property
    def parts(self) -> Mapping[str, "Part"]:
        placed = self._placed.parts if self._placed else {}
        return {name: Part(self.picture, part) for name, part in placed.items()}

    @cached_property
    def relations(self) -> tuple[Relation, ...]:
        return tuple(
            Relation(edge.relation, (edge.first, edge.second), energy, *edge[3:])
            for edge, energy in (self._placed.relations if self._placed else ())
        )

    @property
    def mask(self) -> NDArray[np.bool_]:
        """A mask with the height and width of the image."""
        if self.region is None:
            return np.zeros(self.picture.given_shape, bool)
        return self.picture.as_given(self.region).mask(self.picture.given_shape)

    @property
    def pixels(self) -> list[list[int]]:
        """[row, column] pairs in reading order."""
        return self.picture.as_given(self.region).cells().tolist() if self.region else []

    @property
    def paths(self) -> list[list[list[float]]]:
        """In a drawing, the [row, column] points along each stroke."""
        return [p.astype(float).round(1).tolist() for p in self.region.paths] if self.region else []

    @property
    def box(self) -> Box | None:
        """Top, left, bottom and right; the last two are exclusive."""
        if self._placed and self._placed.fit:
            top, left, bottom, right = map(int, self._placed.fit.box)
            return top, left, bottom, right
        return self.picture.as_given(self.region).box if self.region else None

    def to_dict(self) -> dict[str, Any]:
        return self._fields()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self.to_dict() == other.to_dict()

    def __repr__(self) -> str:
        return f"{type(self).__name__}(box={self.box}, parts={list(self.parts)})"

    def _fields(self) -> dict[str, Any]:
        box, traced = self.box, self.region.paths if self.region else self.picture.kind == "drawing"
        fields: dict[str, Any] = {"paths": self.paths} if traced else {"pixels": self.pixels}
        fields["box"] = list(box) if box else None
        if self.parts:
            fields["parts"] = {name: part.to_dict() for name, part in self.parts.items()}
            fields["relations"] = [relation.to_dict() for relation in self.relations]
        return fields


@final
class Part(_Piece):
    """One part of a match or a parse. A composed part has parts and relations of its own."""

    def __init__(self, picture: Picture, part: PlacedPart) -> None:
        super().__init__(picture, part.region, part.inner)
        self.energies = {part.inner.graph.name: part.inner.energy} if part.inner else {}
        """The energy of each concept that the part is, such as "line" or "not red"."""
        self.energies |= {str(label): energy for label, energy in part.labels}
        self.concepts = list(self.energies)

    def to_dict(self) -> dict[str, Any]:
        return {"concepts": self.concepts, "energies": dict(self.energies)} | self._fields()


@final
class Match(_Piece, Drawn):
    """One instance of a concept, or the nearest thing to one.

    `score` says from 0 to 1 how likely it is that the concept is there, and `fits` whether it is
    a match by default. `whole` says whether it is made of whole objects. `terms` are the energies
    of the match as a whole, and `broken` is what keeps it from fitting, in words. Where a layout
    was fitted, `turn` is in degrees anticlockwise, after any mirroring, and `size` is relative to
    the example.

    >>> from zeroc import load
    >>> gapped = [[1, 1, 0, 1, 1], [1, 0, 0, 0, 0], [1, 1, 1, 1, 1], [1, 0, 0, 0, 0]]
    >>> (match,) = load().detect("F", gapped, min_score=0.5)
    >>> match.fits, match.broken
    (False, ('top has a gap',))
    """

    def __init__(self, picture: Picture, placed: Placement) -> None:
        super().__init__(picture, placed.region, placed)
        self.concept, self.fits, self.whole = placed.graph.name, placed.fits, placed.whole
        self.energy, self.cost, self.score = placed.energy, placed.cost, placed.score
        counted = zip(placed.graph.clauses, placed.tallies, strict=False)
        self.terms = {requirement(c.count): tally.energy for c, tally in counted} | {**placed.terms}
        self.ink, fit = placed.ink, placed.fit
        self.broken = () if placed.fits else tuple(broken(placed))
        self.turn = round(float(fit.turn), 1) % 360 if fit else None
        self.size = round(float(fit.size), 3) if fit else None
        self.mirrored = bool(fit.mirrored) if fit else None

    def __repr__(self) -> str:
        verdict = f"score={self.score:.2f}, energy={self.energy}, fits={self.fits}"
        return f"Match(concept={self.concept!r}, box={self.box}, {verdict})"

    def to_dict(self) -> dict[str, Any]:
        verdict: dict[str, Any] = {"energy": self.energy, "whole": self.whole}
        verdict["score"] = round(self.score, 4)
        if self.picture.kind == "drawing":
            verdict |= {"turn": self.turn, "size": self.size, "mirrored": self.mirrored}
        if self.terms:
            verdict["terms"] = dict(self.terms)
        return verdict | self._fields() | ({} if self.fits else {"broken": list(self.broken)})


@final
class Matches(list[Match], Drawn):
    """A concept's matches in one image, the best first.

    >>> from zeroc import load
    >>> matches = load().detect("F", [[1, 1, 1], [1, 0, 0], [1, 0, 0]])
    >>> len(matches), matches.nearest.broken
    (0, ('bar is missing',))
    """

    def __init__(
        self, matches: Iterable[Match], picture: Picture, concept: str, nearest: Match | None
    ) -> None:
        super().__init__(matches)
        self.picture, self.concept = picture, concept
        self.nearest = nearest
        """The closest failure when there is no match, unless no part at all was found."""

    def to_dict(self) -> dict[str, Any]:
        return {
            "source": self.picture.source,
            "concept": self.concept,
            "matches": [match.to_dict() for match in self],
            "nearest": self.nearest.to_dict() if self.nearest else None,
        }


@final
@dataclass(frozen=True)
class Classification(Drawn):
    """The best of some concepts for one image (Eq. 2)."""

    picture: Picture = field(repr=False, compare=False)
    label: str
    fits: bool
    energies: Mapping[str, float]
    """The energy of each concept's best match, or else of its nearest failure."""
    match: Match
    """The label's best match or nearest failure."""

    def to_dict(self) -> dict[str, Any]:
        verdict = {"label": self.label, "fits": self.fits, "energies": dict(self.energies)}
        return {"source": self.picture.source} | verdict


@final
class Parse(_Piece, Drawn):
    """An image explained as parts and the relations between them (Algorithm 1)."""

    def to_dict(self) -> dict[str, Any]:
        return {
            "source": self.picture.source,
            "parts": {name: part.to_dict() for name, part in self.parts.items()},
            "relations": [relation.to_dict() for relation in self.relations],
        }


@final
@dataclass(frozen=True)
class Definition(Drawn):
    """A composed concept as its file states it.

    >>> from zeroc import load
    >>> print(load().learn("ring", [[0, 1, 0], [1, 0, 1], [0, 1, 0]]).to_toml(), end="")
    [ring]
    parts = { shape = "shape = .#./#.#/.#." }
    """

    _concept: Concept
    known_as: tuple[str, ...] = ()
    """After `learn`: the concepts that already describe the example in the same way."""
    warnings: tuple[str, ...] = ()
    """After `learn`: why the concept may disappoint."""
    explained: int | None = None
    """After learning a rule: how many of the labelled pictures, or boxes, it agrees with."""
    unexplained: tuple[str, ...] = ()
    """The others, each by its name and with what is wrong."""
    _graph: Graph | None = field(default=None, repr=False, compare=False)

    @property
    def name(self) -> str:
        return self._concept.name

    @property
    def parts(self) -> dict[str, list[str]]:
        return {part: list(map(str, labels)) for part, labels in self._concept.parts.items()}

    @property
    def relations(self) -> list[str]:
        return list(map(str, self._concept.relations))

    @property
    def description(self) -> str:
        return self._concept.description

    @property
    def conditions(self) -> list[str]:
        """Its `none` and `count`, and an `any` beside its parts, in words."""
        return list(map(requirement, self._concept.conditions))

    @property
    def min_score(self) -> float | None:
        """Its own threshold, if it has one."""
        return self._concept.min_score

    @property
    def figure(self) -> Figure | None:
        """Where the parts lay in the example."""
        return self._concept.figure

    @property
    def looks(self) -> dict[str, Figure]:
        """Each of its styles by name, with the parts of the layouts that it is made of."""
        return self._graph.looks() if self._graph else {}

    @property
    def alternatives(self) -> "list[str | Definition]":
        """Its `any`: names, and definitions that are written in place."""
        return [c if isinstance(c, str) else Definition(c) for c in self._concept.alternatives]

    @property
    def rivals(self) -> "list[str | Definition]":
        """Its `unlike`."""
        return [c if isinstance(c, str) else Definition(c) for c in self._concept.rivals]

    def to_toml(self) -> str:
        from zeroc.concepts.write import format_concept  # tomlkit is slow to import.

        return format_concept(self._concept)

    def to_dict(self) -> dict[str, Any]:
        fields: dict[str, Any] = {"name": self.name, "parts": self.parts}
        fields["relations"] = self.relations
        concept = self._concept
        lists = {"any": concept.alternatives, "unlike": concept.rivals, "none": concept.absent}
        further: dict[str, Any] = {key: list(map(_entry, some)) for key, some in lists.items()}
        further["count"] = [
            _entry(what) | {"min": least, "max": most} for what, least, most in concept.counts
        ]
        further |= {"description": self.description, "warnings": list(self.warnings)}
        fields |= {key: value for key, value in further.items() if value}
        if self.explained is not None:
            fields |= {"explained": self.explained, "unexplained": list(self.unexplained)}
        return fields | {"whole": self._concept.whole, "known_as": list(self.known_as)}

    def save(self, path: str | Path, force: bool = False) -> None:
        """Add the definition to a concept file. Only `force` replaces one of the same name."""
        from zeroc.concepts.edit import save_concepts

        save_concepts([self._concept], Path(path), force)


def _entry(concept: str | Concept) -> Any:
    return concept if isinstance(concept, str) else Definition(concept).to_dict()
