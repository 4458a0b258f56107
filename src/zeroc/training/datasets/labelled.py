"""A picture with labelled masks and pairs, from whichever source."""

import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, final

from zeroc.errors import ZeroCError
from zeroc.pictures.names import split_name
from zeroc.pictures.picture import Picture
from zeroc.pictures.read import VECTOR_SUFFIXES, Reader
from zeroc.pictures.region import Region
from zeroc.training.scenes.example import Example


@final
@dataclass(frozen=True)
class Labelled:
    """One training picture. Every instance is listed: whatever is not listed does not hold."""

    image: Any
    """Anything that `Model.detect` takes."""
    masks: Sequence[tuple[str, Any]]
    """A concept and its mask, which has the image's height and width."""
    relations: Collection[tuple[int, str, int]] = ()
    """An index into `masks`, a relation, and another index."""


def as_example(labelled: Labelled, reader: Reader, symmetric: Collection[str]) -> Example:
    """Bring masks to the working size. A mask that is listed twice has both concepts."""
    image = labelled.image
    if isinstance(image, str | Path) and split_name(str(image))[0].lower().endswith(
        VECTOR_SUFFIXES
    ):
        raise ZeroCError(f"{image}: training reads no PDF or SVG; `zeroc learn` teaches a symbol")
    picture = reader.read_one(image)
    regions = [picture.region_of(mask, f"a mask of {name!r}") for name, mask in labelled.masks]
    concepts: dict[Region, set[str]] = {}
    for region, (name, _) in zip(regions, labelled.masks, strict=True):
        concepts.setdefault(region, set()).add(_name(name, picture))
    index = {region: i for i, region in enumerate(concepts)}
    relations = set()
    for first, name, second in labelled.relations:
        if not (0 <= first < len(regions) and 0 <= second < len(regions)):
            raise ZeroCError(f"{picture.source}: {name!r} refers to a mask that is not listed")
        a, b, name = index[regions[first]], index[regions[second]], _name(name, picture)
        if a == b:
            raise ZeroCError(f"{picture.source}: {name!r} relates a mask to itself")
        relations |= {(a, name, b), (b, name, a)} if name in symmetric else {(a, name, b)}
    return Example(picture, list(concepts), list(concepts.values()), sorted(relations))


def primitive_name(label: str) -> str:
    """A label as one word that a concept file can hold: "Acute angle" is `acute-angle`."""
    plain = unicodedata.normalize("NFKC", label).lower()
    return "-".join(plain.replace(".", " ").replace(",", " ").split())


def _name(label: str, picture: Picture) -> str:
    name = primitive_name(label)
    if not name or name == "not" or not name.isprintable():
        raise ZeroCError(f"{picture.source}: {label!r} cannot name a concept or relation")
    return name
