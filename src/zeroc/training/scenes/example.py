"""A labelled scene: what every trainer learns from."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import final

from zeroc.pictures.picture import Picture
from zeroc.pictures.region import Region


@final
@dataclass(frozen=True)
class Example:
    """A picture with all its instances. Whatever is not listed does not hold."""

    picture: Picture
    regions: Sequence[Region]
    concepts: Sequence[Collection[str]]
    """The concepts of each region. A region with none only takes part in relations."""
    relations: Collection[tuple[int, str, int]] = ()
    """First region, relation, second region. A symmetric relation is listed both ways."""
