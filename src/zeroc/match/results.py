"""What a model answers. Masks, pixels and boxes refer to the image as it was given."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import Any, final

import numpy as np
from numpy.typing import NDArray

from zeroc.concepts.concept import Concept, Edge
from zeroc.concepts.edit import save_concept
from zeroc.concepts.syntax import format_concept
from zeroc.match.energy import Placement
from zeroc.pictures.picture import Picture
from zeroc.pictures.region import Box, Region


@final
@dataclass(frozen=True)
class Relation:
    """One relation term. A negative energy means that it is satisfied."""

    relation: str
    between: tuple[str, str]
    energy: float
    negated: bool = False

    def __str__(self) -> str:
        return str(Edge(self.between[0], self.relation, self.between[1], self.negated))

    def to_dict(self) -> dict[str, Any]:
        fields = {"relation": self.relation, "between": list(self.between), "energy": self.energy}
        return fields | ({"negated": True} if self.negated else {})


class _Drawn:
    """Shows as a picture in a notebook."""

    def _repr_png_(self) -> bytes:
        # The one import against the layering: notebooks ask the object itself.
        return bytes(import_module("zeroc.show.figure").notebook_png(self))


@dataclass(frozen=True)
class _Piece:
    """A mask that may be made of parts."""

    picture: Picture = field(repr=False, compare=False)
    region: Region | None
    """The mask at the picture's working size. None for a part that was not found."""
    parts: Mapping[str, "Part"]
    relations: tuple[Relation, ...]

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
    def box(self) -> Box | None:
        """Top, left, bottom and right; the last two are exclusive."""
        return self.picture.as_given(self.region).box if self.region else None

    def _fields(self) -> dict[str, Any]:
        box = self.box
        fields: dict[str, Any] = {"pixels": self.pixels, "box": list(box) if box else None}
        if self.parts:
            fields["parts"] = {name: part.to_dict() for name, part in self.parts.items()}
            fields["relations"] = [relation.to_dict() for relation in self.relations]
        return fields


@final
@dataclass(frozen=True)
class Part(_Piece):
    """One part of a match or a parse. A composed part has parts and relations of its own."""

    energies: Mapping[str, float]
    """The energy of each concept that the part is, such as "line" or "not red"."""

    @property
    def concepts(self) -> list[str]:
        return list(self.energies)

    def to_dict(self) -> dict[str, Any]:
        return {"concepts": self.concepts, "energies": dict(self.energies)} | self._fields()


@final
@dataclass(frozen=True)
class Match(_Piece, _Drawn):
    """One instance of a concept, or the nearest thing to one."""

    concept: str
    energy: float
    fits: bool
    """Whether every term is satisfied."""
    whole: bool
    """Whether it is made of whole objects."""
    broken: tuple[str, ...]
    """The violated terms, in words."""

    def to_dict(self) -> dict[str, Any]:
        verdict = {"energy": self.energy, "whole": self.whole}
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

    @property
    def name(self) -> str:
        return self._concept.name

    @property
    def parts(self) -> dict[str, list[str]]:
        return {part: list(map(str, labels)) for part, labels in self._concept.parts.items()}

    @property
    def relations(self) -> list[str]:
        return list(map(str, self._concept.relations))

    def to_toml(self) -> str:
        return format_concept(self._concept)

    def to_dict(self) -> dict[str, Any]:
        fields = {"name": self.name, "parts": self.parts, "relations": self.relations}
        return fields | {"whole": self._concept.whole, "known_as": list(self.known_as)}

    def save(self, path: str | Path, force: bool = False) -> None:
        """Add the definition to a concept file. Only `force` replaces one of the same name."""
        save_concept(self._concept, Path(path), force)


def as_match(placement: Placement, picture: Picture) -> Match:
    return Match(
        picture,
        placement.region,
        *_contents(placement, picture),
        placement.graph.name,
        placement.energy,
        placement.fits,
        placement.whole,
        () if placement.fits else tuple(_broken(placement, "")),
    )


def as_parse(placement: Placement, picture: Picture) -> Parse:
    return Parse(picture, placement.region, *_contents(placement, picture))


def _contents(
    placement: Placement, picture: Picture
) -> tuple[dict[str, Part], tuple[Relation, ...]]:
    parts = {}
    for name, part in placement.parts.items():
        energies = {part.inner.graph.name: part.inner.energy} if part.inner else {}
        energies |= {str(label): energy for label, energy in part.labels}
        inner = _contents(part.inner, picture) if part.inner else ({}, ())
        parts[name] = Part(picture, part.region, *inner, energies)
    return parts, tuple(
        Relation(edge.relation, (edge.first, edge.second), energy, edge.negated)
        for edge, energy in placement.relations
    )


def _broken(placement: Placement, prefix: str) -> list[str]:
    """A missing part is named once, without the relations that it takes with it."""
    broken = ["two parts take the same cells"] if placement.overlap else []
    missing = {name for name, part in placement.parts.items() if part.region is None}
    for name, part in placement.parts.items():
        if name in missing:
            broken.append(f"{prefix}{name} is missing")
            continue
        failed = [label._replace(negated=not label.negated) for label, e in part.labels if e > 0]
        broken += [f"{prefix}{name} is {label}" for label in failed]
        broken += _broken(part.inner, f"{prefix}{name}.") if part.inner else []
    for edge, energy in placement.relations:
        if energy > 0 and not {edge.first.split(".")[0], edge.second.split(".")[0]} & missing:
            named = edge._replace(first=prefix + edge.first, second=prefix + edge.second)
            broken.append(f"'{named}' does not hold")
    return broken or ([] if placement.fits else [f"{prefix[:-1] or 'it'} is not a whole object"])
