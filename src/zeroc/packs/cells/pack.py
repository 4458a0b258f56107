"""A pack of the `cells` architecture."""

from collections.abc import Sequence
from typing import Literal, final

import numpy as np
from pydantic import BaseModel, ConfigDict

from zeroc.packs.cells.corners import CornerProposer, colorless
from zeroc.packs.cells.features import Floats, Ints, Masks, Sheet, compare
from zeroc.packs.cells.links import LinkProposer
from zeroc.packs.cells.mosaic import read_stacked
from zeroc.packs.cells.networks import MaskNet, PairNet
from zeroc.packs.manifest import Manifest
from zeroc.packs.pack import Pack, Reading
from zeroc.pictures.picture import Picture
from zeroc.pictures.region import Region

_BATCH = 8192


@final
class Settings(BaseModel):
    """The manifest's settings."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    width: int = 48
    proposer: Literal["links", "corners"] = "links"
    others: bool = True
    """Whether the link proposer sees cells of other colours, which an instance may then have."""
    colors: bool = True
    """Whether the mask network sees colours, and not only which cells have the same one."""
    contact: bool = True
    """Whether the pair network sees the cells where two masks meet."""


@final
class CellsPack(Pack):
    def __init__(self, manifest: Manifest) -> None:
        super().__init__(manifest)
        self.settings = settings = Settings.model_validate(manifest.settings)
        concepts, relations = len(manifest.concepts), len(manifest.relations)
        self.proposer: LinkProposer | CornerProposer = (
            LinkProposer(settings.width, settings.others)
            if settings.proposer == "links"
            else CornerProposer(settings.width, concepts)
        )
        self.mask_net = MaskNet(settings.width, concepts)
        self.pair_net = PairNet(settings.width, max(1, relations), settings.contact)

    def scalars(self, masks: Masks) -> Floats:
        """The mask network's inputs besides the bags."""
        return (
            np.hstack([masks.sizes(), masks.colors]) if self.settings.colors else colorless(masks)
        )

    def read(self, picture: Picture) -> Reading:
        return _CellsReading(self, Sheet(picture))

    def read_many(self, pictures: Sequence[Picture]) -> list[Reading]:
        return read_stacked(self.read, pictures)


@final
class _CellsReading(Reading):
    """Keeps the embeddings of the last list of regions, which a search asks about many times."""

    def __init__(self, pack: CellsPack, sheet: Sheet) -> None:
        self._pack, self._sheet = pack, sheet
        self._rows: dict[Region, int] = {}
        self._masks: Masks
        self._embeddings: Floats
        self._outputs: Floats
        self._measures: np.ndarray | None = None

    def propose(self) -> list[Region]:
        return self._pack.proposer.propose(self._sheet) if len(self._sheet.ink) else []

    def concepts(self, regions: Sequence[Region]) -> Floats:
        rows = self._embed(regions)
        return self._outputs[rows]

    def relations(self, regions: Sequence[Region], pairs: Ints) -> Floats:
        pairs = self._embed(regions)[pairs]
        if self._measures is None:
            self._measures = self._masks.measures()
        net, outputs = self._pack.pair_net, []
        for start in range(0, len(pairs), _BATCH):
            batch = pairs[start : start + _BATCH]
            a, b = self._embeddings[batch.T]
            compared = compare(self._measures[batch[:, 0]], self._measures[batch[:, 1]])
            contacts = self._masks.contacts(batch) if net.contact else None
            outputs.append(net(a, b, compared, contacts))
        return np.concatenate(outputs)[:, : len(self._pack.manifest.relations)]

    def _embed(self, regions: Sequence[Region]) -> Ints:
        """The rows of the regions' embeddings."""
        rows = [self._rows.get(region, -1) for region in regions]
        if -1 not in rows:
            return np.array(rows, int)
        self._rows, self._measures = {region: row for row, region in enumerate(regions)}, None
        self._masks = masks = Masks(self._sheet, regions)
        embedded = self._pack.mask_net(masks.bags(), self._pack.scalars(masks))
        self._embeddings, self._outputs = embedded
        return np.arange(len(regions))
