"""A pack of separate objects: a finder proposes masks and a judge scores them."""

from collections.abc import Sequence
from functools import partial
from typing import final

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from pydantic import BaseModel, ConfigDict, Field

from zeroc.packs.manifest import Manifest
from zeroc.packs.objects.finder import Finder, canvas_shape, instances
from zeroc.packs.objects.judge import Judge, views
from zeroc.packs.pack import Pack, Reading
from zeroc.pictures.picture import Picture
from zeroc.pictures.region import Region


@final
class Settings(BaseModel):
    """A manifest's `settings`. Each that it leaves out has its default."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    canvas: int = Field(default=256, ge=32, le=1024)
    """The finder sees every picture at the area of a square with this side."""
    finder_width: int = Field(default=24, ge=1, le=256)
    judge_width: int = Field(default=32, ge=1, le=256)
    """The channels of each network's first layer."""


@final
class ObjectsPack(Pack):
    """Concepts and relations of objects that may hide one another but share no pixel."""

    def __init__(self, manifest: Manifest) -> None:
        super().__init__(manifest)
        self.settings = Settings.model_validate(manifest.settings)
        self.finder = Finder(self.settings.finder_width)
        self.judge = Judge(
            self.settings.judge_width, len(manifest.concepts), len(manifest.relations)
        )

    def read(self, picture: Picture) -> Reading:
        return _Reading(self, picture)


@final
class _Reading(Reading):
    def __init__(self, pack: ObjectsPack, picture: Picture) -> None:
        self._pack, self._picture = pack, picture
        self._proposals: list[Region] | None = None
        self._described: dict[Region, tuple[np.ndarray, np.ndarray]] = {}

    def propose(self) -> list[Region]:
        if self._proposals is None:
            size = canvas_shape(self._picture.shape, self._pack.settings.canvas)[::-1]
            canvas = Image.fromarray(self._picture.rgb).resize(size, Image.Resampling.BILINEAR)
            found = instances(self._pack.finder(np.array(canvas)[None]), self._picture.shape)
            self._proposals = self._mended(found)
        return list(self._proposals)

    def concepts(self, regions: Sequence[Region]) -> NDArray[np.float32]:
        judge = self._pack.judge
        if not regions:
            return np.zeros((0, judge.concepts), np.float32)
        return self._describe(regions)[0][:, : judge.concepts]

    def relations(self, regions: Sequence[Region], pairs: NDArray[np.int64]) -> NDArray[np.float32]:
        judge = self._pack.judge
        if not len(pairs):
            return np.zeros((0, judge.relations), np.float32)
        used, indices = np.unique(pairs, return_inverse=True)
        described = self._describe([regions[index] for index in used])
        batches = np.array_split(indices.reshape(-1, 2), 1 + len(pairs) // 2**14)
        return np.concatenate([judge.relate(*described, batch) for batch in batches])

    def _mended(self, regions: list[Region]) -> list[Region]:
        """Join a mask to a larger neighbour if the judge prefers their union to either one."""
        pairs = []
        for piece in regions:
            larger = [other for other in regions if other.area > piece.area]
            host = max(larger, key=partial(_contact, piece), default=None)
            if host and _contact(piece, host):
                pairs.append((Region.union([piece, host]), piece, host))
        outputs = self.concepts([region for pair in pairs for region in pair])
        scores = outputs.max(axis=1, initial=0).reshape(-1, 3)
        kept = set(regions)
        for (union, *pieces), (together, *apart) in zip(pairs, scores, strict=True):
            if together > max(apart) and kept.issuperset(pieces):
                kept = kept.difference(pieces) | {union}
        return sorted(kept)

    def _describe(self, regions: Sequence[Region]) -> tuple[np.ndarray, np.ndarray]:
        """The judge's descriptions and the places of regions, each computed once."""
        new = [region for region in dict.fromkeys(regions) if region not in self._described]
        for start in range(0, len(new), 128):
            batch = new[start : start + 128]
            seen = views(self._picture.rgb, batch)
            found = zip(self._pack.judge.describe(seen), seen.places, strict=True)
            self._described.update(zip(batch, found, strict=True))
        descriptions, places = zip(*(self._described[region] for region in regions), strict=True)
        return np.stack(descriptions), np.stack(places)


def _contact(first: Region, second: Region) -> int:
    """How much two boxes overlap, with a pixel to spare so that touching counts."""
    (t1, l1, b1, r1), (t2, l2, b2, r2) = first.box, second.box
    return max(0, min(b1, b2) - max(t1, t2) + 1) * max(0, min(r1, r2) - max(l1, l2) + 1)
