"""The energies of single terms on one picture, each computed on demand and once."""

from collections.abc import Callable, Sequence
from typing import final

import numpy as np

from zeroc import limits
from zeroc.concepts.concept import Edge, Label
from zeroc.errors import LimitError
from zeroc.match.boxes import Ints, near, too_many_pairs
from zeroc.match.degrees import VIOLATED, Reals, measure_odds, term_energy
from zeroc.match.masks import MISSING, Masks
from zeroc.packs.manifest import Primitive
from zeroc.packs.pack import Completion, Computation, Pack, Reading
from zeroc.packs.pool import Pool
from zeroc.pictures.region import Region

_FEW = 20
"""Up to this many masks, one batch of all their pairs costs less than several small batches."""
_PAIR = 2**31
"""The key of a pair is its first mask times this, plus its second."""


@final
class _Table:
    """Energies by sorted key: (keys, primitives, 2), as each term is written and negated."""

    def __init__(self, primitives: Sequence[Primitive]) -> None:
        self.primitives = primitives
        self.keys = np.array([MISSING, _PAIR**2])
        self.energies = np.full((2, len(primitives), 2), VIOLATED)

    def unknown(self, keys: Ints) -> Ints:
        new: Ints = keys[self.keys[self.keys.searchsorted(keys)] != keys]
        return new

    def add(self, keys: Ints, odds: Reals) -> None:
        keys, energies = np.append(self.keys, keys), term_energy(odds[..., None] * (1, -1))
        order = keys.argsort(kind="stable")
        self.keys, self.energies = keys[order], np.concatenate([self.energies, energies])[order]

    def get(self, keys: Ints, column: int, negated: bool) -> Reals:
        return self.energies[self.keys.searchsorted(keys), column, int(negated)]


@final
class Scorer:
    """Asks each pack about a picture's masks. `read` is called once for each pack in use."""

    def __init__(self, pool: Pool, masks: Masks, read: Callable[[Pack], Reading]) -> None:
        self.pool, self.masks, self._read = pool, masks, read
        self.completed: dict[int, Completion] = {}
        """The flaws of the masks that `completions` gave."""
        self._readings: dict[Pack, Reading] = {}
        self._proposals: dict[Pack | str, list[int]] = {}
        self._tables: dict[tuple[Pack, int], _Table] = {}

    def reading(self, pack: Pack) -> Reading:
        if pack not in self._readings:
            self._readings[pack] = self._read(pack)
        return self._readings[pack]

    def forget(self, pack: Pack) -> None:
        """Drop the energies of a pack's relations."""
        self._tables.pop((pack, 2), None)

    def proposals(self, concept: str) -> list[int]:
        """The masks that are proposed for a primitive concept, in reading order."""
        if concept not in self._proposals:
            pack = self.pool.owner(concept)[0]
            if pack not in self._proposals:
                self._proposals[pack] = self._numbered(self.reading(pack).propose())
            masks = self._proposals[pack]
            if (amender := self._amender(concept)) and (further := amender.find(concept)):
                masks = self._numbered(further + [self.masks.regions[mask] for mask in masks])
            self._proposals[concept] = masks
        return self._proposals[concept]

    def completions(self, concept: str) -> list[int]:
        """Further masks for it, which the picture shows only with a flaw."""
        amender = self._amender(concept)
        flawed = amender.complete(concept) if amender else {}
        masks = [self.masks.number(region) for region in flawed]
        self.completed.update(zip(masks, flawed.values(), strict=True))
        return masks

    def shown(self, mask: int) -> int:
        """What the picture shows of a mask: all of it, unless it was completed."""
        return self.masks.number(self.completed[mask].ink) if mask in self.completed else mask

    def instances(self, concept: str) -> list[int]:
        """The proposals that are a primitive concept."""
        masks = np.array(self.proposals(concept), int)
        found: list[int] = masks[self.concept(Label(concept), masks) < 0].tolist()
        return found

    def concept(self, label: Label, masks: Ints) -> Reals:
        """The energy of a concept term on each mask."""
        pack, column = self.pool.owner(label.name)
        if label.pattern:
            reading, present = self.reading(pack), masks != MISSING
            assert isinstance(reading, Computation)
            odds = np.full(len(masks), np.inf if label.negated else -np.inf)
            odds[present] = reading.judge(label.name, self._regions(masks[present]), label.pattern)
            return term_energy(-odds if label.negated else odds)
        table = self._table(pack, 1)
        if len(new := table.unknown(masks)):
            new = np.unique(new)
            table.add(new, self._odds(pack, table.primitives, self._regions(new), None))
        return table.get(masks, column, label.negated)

    def relation(self, name: str, negated: bool, first: Ints, second: Ints) -> Reals:
        """The energy of a relation term on each pair of masks."""
        pack, column = self.pool.owner(name)
        present, asked = self._asked(name, first, second)
        keys, table = (first * _PAIR + second) * asked, self._table(pack, 2)
        if len(new := table.unknown(keys)):
            self._score_pairs(pack, table, new, np.append(first[present], second[present]))
        energies = table.get(keys, column, negated)
        return np.where(present & ~asked, -1.0, energies) if negated else energies

    def edge(self, edge: Edge, first: Ints, second: Ints) -> Reals:
        """Like `relation`, for a measure too."""
        if edge.value is None:
            return self.relation(edge.relation, edge.negated, first, second)
        present, asked = self._asked(edge.relation, first, second)
        values = np.full(len(first), np.nan)
        if asked.any():
            used, pairs = np.unique([first[asked], second[asked]], return_inverse=True)
            reading = self.reading(self.pool.owner(edge.relation)[0])
            values[asked] = reading.measure(
                edge.relation, self._regions(used), pairs.reshape(2, -1).T
            )
        tolerance = edge.tolerance or self.pool.primitives[edge.relation].tolerance or 1
        odds = measure_odds(values, edge.value, tolerance)
        return np.where(present, term_energy(-odds if edge.negated else odds), VIOLATED)

    def narrowly(self, name: str, first: int, second: int) -> bool:
        """Whether a relation is known to hold, or to fail, only by a hair."""
        readings = (self.reading(pack) for pack in self.pool.packs if pack.exact)
        a, b = self.masks.regions[first], self.masks.regions[second]
        return any(isinstance(one, Computation) and one.narrowly(name, a, b) for one in readings)

    def _asked(self, name: str, first: Ints, second: Ints) -> tuple[np.ndarray, np.ndarray]:
        """Which pairs have two masks, and which of those are within the relation's reach."""
        present, relation = (
            (first * second != MISSING) & (first != second),
            self.pool.primitives[name],
        )
        if not relation.local:
            return present, present
        boxes = self.masks.boxes(first), self.masks.boxes(second)
        return present, present & near(*boxes, relation.reach or 0, relation.relative_reach or 0)

    def _score_pairs(self, pack: Pack, table: _Table, keys: Ints, involved: Ints) -> None:
        """Score pairs in both directions. A symmetric relation gets the mean of the two."""
        used = np.unique(involved)
        if len(used) <= _FEW:
            keys = table.unknown((used[:, None] * _PAIR + used)[used[:, None] < used])
        else:
            keys = np.unique(np.minimum(keys, keys % _PAIR * _PAIR + keys // _PAIR))
            used = np.union1d(*np.divmod(keys, _PAIR))
        if len(table.keys) + 2 * len(keys) > 2 * limits.PAIRS:
            raise too_many_pairs()
        forward = np.column_stack(np.divmod(keys, _PAIR))
        pairs = np.concatenate([forward, forward[:, ::-1]])
        odds = self._odds(pack, table.primitives, self._regions(used), used.searchsorted(pairs))
        odds = odds.reshape(2, len(keys), -1)
        symmetric = [relation.symmetric for relation in table.primitives]
        odds = np.where(symmetric, (odds[0] + odds[1]) / 2, odds)
        table.add(pairs @ (_PAIR, 1), odds.reshape(len(pairs), -1))

    def _odds(
        self, pack: Pack, primitives: Sequence[Primitive], regions: list[Region], pairs: Ints | None
    ) -> Reals:
        """(regions or pairs, primitives) calibrated outputs, where no other pack overrules them."""
        odds = np.full((len(regions if pairs is None else pairs), len(primitives)), np.nan)
        for column, one in enumerate(primitives):
            if amender := self._amender(one.name):
                odds[:, column] = (
                    amender.judge(one.name, regions)
                    if pairs is None
                    else amender.measure(one.name, regions, pairs)
                )
        if len(rows := np.isnan(odds).any(axis=1).nonzero()[0]):
            reading = self.reading(pack)
            outputs = (
                reading.concepts([regions[row] for row in rows.tolist()])
                if pairs is None
                else reading.relations(regions, pairs[rows])
            )
            scale, shift = np.array([(one.scale, one.shift) for one in primitives]).T
            odds[rows] = np.where(np.isnan(odds[rows]), outputs * scale + shift, odds[rows])
        return np.fmax(odds, -1e9)

    def _amender(self, name: str) -> Computation | None:
        reading = self.reading(self.pool.amenders[name]) if name in self.pool.amenders else None
        return reading if isinstance(reading, Computation) else None

    def _numbered(self, regions: list[Region]) -> list[int]:
        return [self.masks.number(region) for region in sorted(set(regions))]

    def _table(self, pack: Pack, arity: int) -> _Table:
        if (pack, arity) not in self._tables:
            manifest = pack.manifest
            self._tables[pack, arity] = _Table(
                manifest.concepts if arity == 1 else manifest.relations
            )
        return self._tables[pack, arity]

    def _regions(self, masks: Ints) -> list[Region]:
        regions = [self.masks.regions[mask] for mask in masks.tolist()]
        if sum(region.area for region in regions if not region.paths) > limits.MASK_CELLS:
            raise LimitError(
                f"too dense: its candidate parts pass the limit of {limits.MASK_CELLS:,} cells"
            )
        return regions
