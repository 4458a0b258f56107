"""The energies of single terms on one picture, each computed on demand and once."""

from collections.abc import Callable, Sequence
from typing import final

import numpy as np
import torch
from numpy.typing import NDArray

from zeroc import limits
from zeroc.concepts.concept import Edge, Label
from zeroc.errors import LimitError
from zeroc.match.boxes import Ints, near, too_many_pairs
from zeroc.match.degrees import VIOLATED, Reals, measure_odds, term_energy
from zeroc.match.masks import MISSING, Masks
from zeroc.packs.manifest import Primitive
from zeroc.packs.pack import Completion, Pack, Reading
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
        self._primitives = primitives
        self.keys = np.array([MISSING, _PAIR**2])
        self.energies = np.full((2, len(primitives), 2), VIOLATED)

    def odds(self, outputs: NDArray[np.floating]) -> Reals:
        scale, shift = np.array([(one.scale, one.shift) for one in self._primitives]).T
        return np.fmax(outputs * scale + shift, -1e9)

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
        self._proposals: dict[Pack, list[int]] = {}
        self._completions: dict[Pack, list[int]] = {}
        self._tables: dict[tuple[Pack, int], _Table] = {}

    def reading(self, pack: Pack) -> Reading:
        if pack not in self._readings:
            with torch.no_grad():
                self._readings[pack] = self._read(pack)
        return self._readings[pack]

    def proposals(self, concept: str) -> list[int]:
        """The masks that the pack of a primitive concept proposes, in reading order."""
        pack = self.pool.owner(concept)[0]
        if pack not in self._proposals:
            with torch.no_grad():
                regions = sorted(set(self.reading(pack).propose()))
            self._proposals[pack] = [self.masks.number(region) for region in regions]
        return self._proposals[pack]

    def completions(self, concept: str) -> list[int]:
        """Further masks of that pack, which the picture shows only with a flaw."""
        pack = self.pool.owner(concept)[0]
        if pack not in self._completions:
            self.proposals(concept)
            found = {self.masks.number(r): one for r, one in self.reading(pack).complete().items()}
            self.completed |= found
            self._completions[pack] = list(found)
        return self._completions[pack]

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
        table = self._table(pack, 1)
        if len(new := table.unknown(masks)):
            new = np.unique(new)
            with torch.no_grad():
                table.add(new, table.odds(self.reading(pack).concepts(self._regions(new))))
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
        with torch.no_grad():
            outputs = self.reading(pack).relations(self._regions(used), used.searchsorted(pairs))
        odds = table.odds(outputs).reshape(2, len(keys), -1)
        symmetric = [relation.symmetric for relation in pack.manifest.relations]
        odds = np.where(symmetric, (odds[0] + odds[1]) / 2, odds)
        table.add(pairs @ (_PAIR, 1), odds.reshape(len(pairs), -1))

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
