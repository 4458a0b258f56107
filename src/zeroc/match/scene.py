"""One picture as the solvers see it: numbered masks and the energies of single terms."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import Any, final

import numpy as np
import torch
from numpy.typing import NDArray

from zeroc import limits
from zeroc.concepts.concept import Label
from zeroc.concepts.graph import Graph
from zeroc.errors import LimitError
from zeroc.match.boxes import Ints, gaps
from zeroc.match.scores import Reals, Scores
from zeroc.packs.pack import Pack, Reading
from zeroc.packs.pool import Pool
from zeroc.pictures.components import label_components
from zeroc.pictures.picture import Picture
from zeroc.pictures.region import Region

MISSING = 0
"""The number of the empty mask, for a part that was not found. It violates every term."""

VIOLATED = 4.0
"""The energy of a surely violated term. That of a surely satisfied one is -1."""

_TABLE_SIDE = 200
_NO_TABLE = np.zeros((0, 0))


def term_energy(odds: Reals) -> Reals:
    """Log-odds as an energy: from -1 through 0, at even odds, to `VIOLATED`.

    Hundredths are kept, so that sure terms tie exactly and rounding noise ranks no match.
    """
    doubt = np.tanh(odds * -0.5)
    energy = np.where(doubt < 0, np.minimum(doubt, -0.01), np.maximum(doubt * VIOLATED, 0.01))
    return np.rint(energy * 100) / 100


@final
class Scene:
    """Everything is computed on demand and once, so concepts asked in turn share the work."""

    def __init__(
        self, pool: Pool, picture: Picture, read: Callable[[Pack], Reading] | None = None
    ) -> None:
        self.pool, self.picture = pool, picture
        self._read = read or (lambda pack: pack.read(picture))
        self.regions = [Region(0, 0, np.zeros((0, 0), bool))]
        self.solved: dict[Any, Any] = {}
        """What a solver keeps about this picture, such as the matches of a sub-concept."""
        self.recognised: dict[Graph, frozenset[Region]] = {}
        """The masks that match each concept in some node's `checks`."""
        self._numbers: dict[Region, int] = {}
        self._cells = 0
        self._table = np.zeros((0, 5), np.int64)
        self._scores: dict[Pack, Scores] = {}
        self._proposals: dict[Pack, list[int]] = {}
        self._clashes: dict[tuple[int, int], bool] = {}
        self._pair_tables: dict[object, Reals] = {}
        self._concept_terms: dict[Label, dict[int, float]] = {}

    def number(self, region: Region | None) -> int:
        """The number of a mask, which is new if the mask is."""
        if region is None:
            return MISSING
        number = self._numbers.setdefault(region, len(self.regions))
        if number == len(self.regions):
            self.regions.append(region)
            self._cells += region.crop.size
            if self._cells > limits.MATCH_CELLS:
                raise LimitError(
                    f"too dense: its matches' boxes pass the limit of {limits.MATCH_CELLS:,} cells"
                )
        return number

    def union(self, masks: list[int]) -> int:
        if len(masks) == 1:
            return masks[0]
        present = [self.regions[mask] for mask in masks if mask != MISSING]
        return self.number(Region.union(present) if present else None)

    def table(self) -> Ints:
        """(masks, 5): the box and area of every numbered mask."""
        if len(self._table) < len(self.regions):
            new = [(*region.box, region.area) for region in self.regions[len(self._table) :]]
            self._table = np.vstack([self._table, new])
        return self._table

    def reading(self, pack: Pack) -> Reading:
        return self._scored(pack).reading

    def proposals(self, concept: str) -> list[int]:
        """The masks that the pack of a primitive concept proposes, in reading order."""
        pack = self.pool.owner(concept)[0]
        if pack not in self._proposals:
            with torch.no_grad():
                regions = sorted(set(self.reading(pack).propose()))
            self._proposals[pack] = [self.number(region) for region in regions]
        return self._proposals[pack]

    def instances(self, concept: str) -> list[int]:
        """The proposals that are a primitive concept."""
        masks = np.array(self.proposals(concept), int)
        found: list[int] = masks[self.concept(Label(concept), masks) < 0].tolist()
        return found

    def concept(self, label: Label, masks: Ints) -> Reals:
        """The energy of a concept term on each mask."""
        known, listed = self._concept_terms.setdefault(label, {MISSING: VIOLATED}), masks.tolist()
        if new := [mask for mask in listed if mask not in known]:
            pack, column = self.pool.owner(label.name)
            odds = self._scored(pack).concept(column, new)
            known.update(
                zip(new, term_energy(-odds if label.negated else odds).tolist(), strict=True)
            )
        return np.array([known[mask] for mask in listed])

    def relation(self, name: str, negated: bool, first: Ints, second: Ints) -> Reals:
        """The energy of a relation term on each pair of masks."""
        few = self._scored(self.pool.owner(name)[0]).few
        return self._tabled(
            (name, negated), partial(self._relation, name, negated), few, first, second
        )

    def _relation(self, name: str, negated: bool, first: Ints, second: Ints) -> Reals:
        pack, column = self.pool.owner(name)
        reach = self.pool.primitives[name].reach
        asked = present = (first != MISSING) & (second != MISSING) & (first != second)
        if reach is not None:
            boxes = self.table()[:, :4]
            asked = present & (gaps(boxes[first], boxes[second]) <= reach)
        odds = np.full(len(first), -np.inf)
        scores = self._scored(pack)
        odds[asked] = scores.relation(column, first[asked].tolist(), second[asked].tolist())
        return np.where(present, term_energy(-odds if negated else odds), VIOLATED)

    def _tabled(
        self,
        key: object,
        compute: Callable[[Ints, Ints], np.ndarray],
        few: Callable[[], Sequence[int]],
        first: Ints,
        second: Ints,
    ) -> Reals:
        """Look pairs up in a dense table, while the scene has few enough masks for one.

        When one is not there yet, all pairs of the `few` masks are filled in with it.
        """
        count = len(self.regions)
        if count > _TABLE_SIDE:
            return compute(first, second)
        table = self._pair_tables.get(key, _NO_TABLE)
        if len(table) < count:
            old, table = table, np.full((2 * count, 2 * count), np.nan)
            table[: len(old), : len(old)] = old
            self._pair_tables[key] = table
        values: Reals = table[first, second]
        if np.isnan(values.sum()):
            wanted, others = np.zeros(table.shape, bool), np.array([MISSING, *few()])
            wanted[first, second] = wanted[others[:, None], others] = True
            a, b = (wanted & np.isnan(table)).nonzero()
            table[a, b] = compute(a, b)
            values = table[first, second]
        return values

    def expect(self, primitive: str, masks: list[int]) -> None:
        """Announce masks that terms will be asked about, so that they are embedded together."""
        self._scored(self.pool.owner(primitive)[0]).expect([m for m in masks if m != MISSING])

    def clash(self, first: Ints, second: Ints) -> NDArray[np.bool_]:
        """Whether two masks are the same stroke or object: they share over half of the smaller."""
        return self._tabled("clash", self._clashing, self._first_masks, first, second) > 0

    def _first_masks(self) -> range:
        return range(len(self.regions) if len(self.regions) <= 24 else 0)

    def _clashing(self, first: Ints, second: Ints) -> NDArray[np.bool_]:
        table = self.table()
        a, b = table[first], table[second]
        common = np.maximum(np.minimum(a[:, 2:4], b[:, 2:4]) - np.maximum(a[:, :2], b[:, :2]), 0)
        clashing: NDArray[np.bool_] = 2 * common[:, 0] * common[:, 1] > np.minimum(a[:, 4], b[:, 4])
        unsure = (clashing & (first != second)).nonzero()[0]
        if len(unsure):
            pairs = zip(first[unsure].tolist(), second[unsure].tolist(), strict=True)
            clashing[unsure] = [self._clash(pair) for pair in pairs]
        return clashing

    def _clash(self, pair: tuple[int, int]) -> bool:
        if pair not in self._clashes:
            a, b = self.regions[pair[0]], self.regions[pair[1]]
            self._clashes[pair] = 2 * a.shared(b) > min(a.area, b.area)
        return self._clashes[pair]

    @cached_property
    def objects(self) -> NDArray[np.int64] | None:
        """The whole objects, numbered from 1. None where each proposal is an object itself.

        In a grid they are the regions of one colour. Elsewhere they are the connected parts of
        a pack whose relations join parts.
        """
        if self.picture.kind == "grid":
            return label_components(self.picture.cells)
        packs = [p for p in self.pool.packs if any(r.joins for r in p.manifest.relations)]
        covered = np.zeros(self.picture.shape, np.uint8)
        for concept in (c for pack in packs for c in pack.manifest.concepts):
            for mask in self.instances(concept.name):
                covered[self.regions[mask].window()] |= self.regions[mask].crop
        return label_components(covered) if packs else None

    def _scored(self, pack: Pack) -> Scores:
        if pack not in self._scores:
            with torch.no_grad():
                self._scores[pack] = Scores(pack, self._read(pack), self.regions)
        return self._scores[pack]


def scenes_together(pool: Pool, pictures: Sequence[Picture]) -> list[Scene]:
    """Scenes whose pictures go through each network in one batch."""
    readings: dict[Pack, list[Reading]] = {}

    def read(index: int, pack: Pack) -> Reading:
        if pack not in readings:
            readings[pack] = pack.read_many(pictures)
        return readings[pack][index]

    return [Scene(pool, picture, partial(read, index)) for index, picture in enumerate(pictures)]
