"""A labelled scene: what every trainer learns from."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import final

import numpy as np
from numpy.typing import NDArray

from zeroc.packs.manifest import Manifest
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

    def truth(self, manifest: Manifest) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        """What holds: (regions, concepts) and (regions, regions, relations)."""
        count = len(self.regions)
        concepts = np.zeros((count, len(manifest.concepts)), bool)
        for column, concept in enumerate(manifest.concepts):
            concepts[:, column] = [concept.name in names for names in self.concepts]
        columns = {relation.name: column for column, relation in enumerate(manifest.relations)}
        relations = np.zeros((count, count, len(columns)), bool)
        for first, name, second in self.relations:
            if name in columns:
                relations[first, second, columns[name]] = True
        return concepts, relations
