"""Primitives of strokes in shaded pictures."""

from collections.abc import Sequence
from typing import final

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, Field

from zeroc.packs.manifest import Manifest
from zeroc.packs.networks.layers import Chain, perceptron
from zeroc.packs.pack import Pack, Reading
from zeroc.packs.strokes.grouping import propose
from zeroc.packs.strokes.network import SiteNet
from zeroc.packs.strokes.pooling import MASK_INPUTS, PAIR_INPUTS, Pooled
from zeroc.packs.strokes.sites import Sites
from zeroc.pictures.picture import Picture
from zeroc.pictures.region import Region

_PAIRS_AT_ONCE = 2048
_RIVAL = 0.55


class _Settings(BaseModel):
    model_config = ConfigDict(extra="forbid")

    width: int = Field(ge=1)
    hidden: int = Field(ge=1)


@final
class StrokesPack(Pack):
    """A dense network that finds strokes, a head for masks and a head for pairs of masks."""

    def __init__(self, manifest: Manifest) -> None:
        super().__init__(manifest)
        settings = _Settings.model_validate(manifest.settings)
        self.network = SiteNet(settings.width)
        self.concept_head = _head(MASK_INPUTS, settings.hidden // 2, len(manifest.concepts))
        self.relation_head = _head(PAIR_INPUTS, settings.hidden, len(manifest.relations))

    def read(self, picture: Picture) -> Reading:
        return _StrokesReading(self, picture)


def _head(inputs: int, hidden: int, outputs: int) -> Chain:
    return perceptron(inputs, hidden, hidden, outputs, normalised=True)


@final
class _StrokesReading(Reading):
    def __init__(self, pack: StrokesPack, picture: Picture) -> None:
        self._pack = pack
        self._sites = Sites(pack.network, picture.rgb)

    def propose(self) -> list[Region]:
        """Of two cuts that are mostly the same pixels, only the one that scores higher."""
        regions = propose(self._sites)
        kept: list[Region] = []
        for index in np.argsort(-self.concepts(regions).max(axis=1), kind="stable"):
            if all(regions[index].iou(other) <= _RIVAL for other in kept):
                kept.append(regions[index])
        return kept

    def concepts(self, regions: Sequence[Region]) -> NDArray[np.float32]:
        return self._pack.concept_head(Pooled(self._sites, regions).masks())

    def relations(self, regions: Sequence[Region], pairs: NDArray[np.int64]) -> NDArray[np.float32]:
        used, indices = np.unique(pairs, return_inverse=True)
        pooled = Pooled(self._sites, [regions[index] for index in used])
        batches = np.array_split(indices.reshape(-1, 2), 1 + len(pairs) // _PAIRS_AT_ONCE)
        head = self._pack.relation_head
        return np.concatenate([head(pooled.pairs(batch)) for batch in batches])
