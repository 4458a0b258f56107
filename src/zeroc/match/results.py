"""What a model answers. Masks, pixels and boxes refer to the image as it was given."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from importlib import import_module
from math import exp
from pathlib import Path
from typing import Any, final

import numpy as np
from numpy.typing import NDArray

from zeroc.concepts.concept import Concept, Edge
from zeroc.concepts.edit import save_concept
from zeroc.concepts.figure import Figure
from zeroc.concepts.write import format_concept
from zeroc.match.energy import OVERLAP
from zeroc.match.placement import Placement
from zeroc.match.search import RIVALLED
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


class _Drawn:
    """Shows as a picture in a notebook."""

    def _repr_png_(self) -> bytes:
        # The one import against the layering: notebooks ask the object itself.
        return bytes(import_module("zeroc.show.figure").notebook_png(self))


@dataclass(frozen=True, repr=False)
class _Piece:
    """A mask that may be made of parts."""

    picture: Picture = field(repr=False, compare=False)
    region: Region | None
    """The mask at the picture's working size. None for a part that was not found."""
    parts: Mapping[str, "Part"]
    relations: tuple[Relation, ...]
    frame: Box | None = field(default=None, kw_only=True)
    """Where the frame of a layout lies, if one was fitted."""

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
        return self.frame or (self.picture.as_given(self.region).box if self.region else None)

    def _fields(self) -> dict[str, Any]:
        box, traced = self.box, self.region.paths if self.region else self.picture.kind == "drawing"
        fields: dict[str, Any] = {"paths": self.paths} if traced else {"pixels": self.pixels}
        fields["box"] = list(box) if box else None
        if self.parts:
            fields["parts"] = {name: part.to_dict() for name, part in self.parts.items()}
            fields["relations"] = [relation.to_dict() for relation in self.relations]
        return fields


@final
@dataclass(frozen=True, repr=False)
class Part(_Piece):
    """One part of a match or a parse. A composed part has parts and relations of its own."""

    energies: Mapping[str, float]
    """The energy of each concept that the part is, such as "line" or "not red"."""

    @property
    def concepts(self) -> list[str]:
        return list(self.energies)

    def __repr__(self) -> str:
        return f"Part(concepts={self.concepts}, box={self.box})"

    def to_dict(self) -> dict[str, Any]:
        return {"concepts": self.concepts, "energies": dict(self.energies)} | self._fields()


@final
@dataclass(frozen=True, repr=False)
class Match(_Piece, _Drawn):
    """One instance of a concept, or the nearest thing to one."""

    concept: str
    energy: float
    fits: bool
    """Whether it is a match by default: every term is satisfied, or the score is high enough."""
    whole: bool
    """Whether it is made of whole objects."""
    broken: tuple[str, ...]
    """The violated terms, in words."""
    cost: float = 0.0
    """-log of the score."""
    terms: Mapping[str, float] = field(default_factory=dict)
    """The energies of the match as a whole, by name, such as that of unexplained ink."""
    turn: float | None = None
    """Of a layout: degrees anticlockwise from the example, after any mirroring."""
    size: float | None = None
    """Of a layout: relative to the example."""
    mirrored: bool | None = None
    ink: Region | None = None
    """What it explains at working size, and competes for with other matches."""

    @property
    def score(self) -> float:
        """From 0 to 1: how likely it is that the concept is there."""
        return exp(-self.cost)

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
class Matches(list[Match], _Drawn):
    """A concept's matches in one image, the best first."""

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
class Classification(_Drawn):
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
@dataclass(frozen=True)
class Parse(_Piece, _Drawn):
    """An image explained as parts and the relations between them (Algorithm 1)."""

    def to_dict(self) -> dict[str, Any]:
        return {
            "source": self.picture.source,
            "parts": {name: part.to_dict() for name, part in self.parts.items()},
            "relations": [relation.to_dict() for relation in self.relations],
        }


@final
@dataclass(frozen=True)
class Definition(_Drawn):
    """A composed concept as its file states it."""

    _concept: Concept
    known_as: tuple[str, ...] = ()
    """After `learn`: the concepts that already describe the example in the same way."""
    warnings: tuple[str, ...] = ()
    """After `learn`: why the concept may disappoint."""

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
    def figure(self) -> Figure | None:
        """Where the parts lay in the example."""
        return self._concept.figure

    @property
    def alternatives(self) -> "list[str | Definition]":
        """Its `any`: names, and definitions that are written in place."""
        return [c if isinstance(c, str) else Definition(c) for c in self._concept.alternatives]

    @property
    def rivals(self) -> "list[str | Definition]":
        """Its `unlike`."""
        return [c if isinstance(c, str) else Definition(c) for c in self._concept.rivals]

    def to_toml(self) -> str:
        return format_concept(self._concept)

    def to_dict(self) -> dict[str, Any]:
        fields = {"name": self.name, "parts": self.parts, "relations": self.relations}
        further: dict[str, Any] = {
            key: [one if isinstance(one, str) else one.to_dict() for one in others]
            for key, others in (("any", self.alternatives), ("unlike", self.rivals))
        }
        further["warnings"] = list(self.warnings)
        fields |= {key: value for key, value in further.items() if value}
        return fields | {"whole": self._concept.whole, "known_as": list(self.known_as)}

    def save(self, path: str | Path, force: bool = False) -> None:
        """Add the definition to a concept file. Only `force` replaces one of the same name."""
        save_concept(self._concept, Path(path), force)


def as_match(placement: Placement, picture: Picture) -> Match:
    fit = placement.fit
    return Match(
        picture,
        placement.region,
        *_contents(placement, picture),
        placement.graph.name,
        placement.energy,
        placement.fits,
        placement.whole,
        () if placement.fits else tuple(_broken(placement, "")),
        placement.cost,
        placement.terms,
        round(float(fit.turn), 1) % 360 if fit else None,
        round(float(fit.size), 3) if fit else None,
        bool(fit.mirrored) if fit else None,
        placement.ink,
        frame=_frame(placement),
    )


def as_parse(placement: Placement, picture: Picture) -> Parse:
    return Parse(picture, placement.region, *_contents(placement, picture))


def _frame(placement: Placement | None) -> Box | None:
    if not placement or not placement.fit:
        return None
    top, left, bottom, right = map(int, placement.fit.box)
    return top, left, bottom, right


def _contents(
    placement: Placement, picture: Picture
) -> tuple[dict[str, Part], tuple[Relation, ...]]:
    parts = {}
    for name, part in placement.parts.items():
        energies = {part.inner.graph.name: part.inner.energy} if part.inner else {}
        energies |= {str(label): energy for label, energy in part.labels}
        inner = _contents(part.inner, picture) if part.inner else ({}, ())
        parts[name] = Part(picture, part.region, *inner, energies, frame=_frame(part.inner))
    return parts, tuple(
        Relation(edge.relation, (edge.first, edge.second), energy, *edge[3:])
        for edge, energy in placement.relations
    )


def _broken(placement: Placement, prefix: str) -> list[str]:
    """A missing part is named once, without the relations that it takes with it."""
    broken = [term for term in placement.terms if term in (OVERLAP, RIVALLED)]
    missing = {name for name, part in placement.parts.items() if part.region is None}
    for name, part in placement.parts.items():
        if name in missing:
            broken.append(f"{prefix}{name} is missing")
            continue
        failed = [label._replace(negated=not label.negated) for label, e in part.labels if e > 0]
        broken += [f"{prefix}{name} is {label}" for label in failed]
        broken += [f"{prefix}{name} {part.flaw}"] if part.flaw else []
        broken += (
            _broken(part.inner, f"{prefix}{name}.") if part.inner and not part.inner.fits else []
        )
    for edge, energy in placement.relations:
        if energy > 0 and not {edge.first.split(".")[0], edge.second.split(".")[0]} & missing:
            named = edge._replace(first=prefix + edge.first, second=prefix + edge.second)
            broken.append(f"'{named}' does not hold")
    if placement.fit and RIVALLED not in broken:
        dearest = sorted(placement.fit.terms.items(), key=lambda term: -term[1])[:2]
        broken += [f"{prefix}{name} costs {cost:.1f}" for name, cost in dearest if cost > 0.5]
    if broken or placement.whole:
        return broken or [f"its score is only {placement.score:.2f}"]
    return [f"{prefix[:-1] or 'it'} is not a whole object"]
