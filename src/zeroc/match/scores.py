"""One pack's calibrated log-odds on one picture, each computed once."""

from collections.abc import Sequence
from typing import final

import numpy as np
import torch
from numpy.typing import NDArray

from zeroc import limits
from zeroc.errors import LimitError
from zeroc.match.boxes import Ints, too_many_pairs
from zeroc.packs.manifest import Primitive
from zeroc.packs.pack import Pack, Reading
from zeroc.pictures.region import Region

Reals = NDArray[np.float64]

_FEW = 20
"""Up to this many masks, one batch of all their pairs costs less than several small batches."""


@final
class Scores:
    """Masks are indices into `regions`, the scene's list, which only grows."""

    def __init__(self, pack: Pack, reading: Reading, regions: list[Region]) -> None:
        self._manifest, self.reading, self._regions = pack.manifest, reading, regions
        self._rows: dict[int, int] = {}
        self._related: dict[int, None] = {}
        self._shown: list[Region] = []
        self._concepts = np.zeros((0, len(pack.manifest.concepts)))
        self._pair_rows: dict[tuple[int, int], int] = {}
        self._relations = np.zeros((0, len(pack.manifest.relations)))
        self._used = 0

    def concept(self, column: int, masks: Sequence[int]) -> Reals:
        rows = self.show(masks)
        done = len(self._concepts)
        if done < len(self._shown):
            with torch.no_grad():
                outputs = self.reading.concepts(self._shown)[done:]
            self._concepts = np.vstack(
                [self._concepts, _calibrate(outputs, self._manifest.concepts)]
            )
        return self._concepts[rows, column]

    def relation(self, column: int, first: Sequence[int], second: Sequence[int]) -> Reals:
        pairs = list(zip(first, second, strict=True))
        known = self._pair_rows
        new = {(a, b) if a <= b else (b, a) for a, b in pairs if (a, b) not in known}
        if new:
            self.expect([*first, *second])
            if few := self.few():
                new |= {(a, b) for a in few for b in few if a < b and (a, b) not in known}
            self._score(sorted(new))
        return self._relations[[known[pair] for pair in pairs], column]

    def expect(self, masks: Sequence[int]) -> None:
        """Announce masks that relations will be asked about."""
        self.show(masks)
        self._related.update(dict.fromkeys(masks))

    def few(self) -> list[int]:
        """The announced masks, if all their pairs are best scored at once."""
        return list(self._related) if len(self._related) <= _FEW else []

    def show(self, masks: Sequence[int]) -> list[int]:
        """Add masks to those that the pack is asked about, and return their rows."""
        rows, before = self._rows, len(self._shown)
        for mask in masks:
            if mask not in rows:
                rows[mask] = len(rows)
                self._shown.append(self._regions[mask])
        if len(rows) > before and sum(region.area for region in self._shown) > limits.MASK_CELLS:
            raise LimitError(
                f"too dense: its candidate parts pass the limit of {limits.MASK_CELLS:,} cells"
            )
        return [rows[mask] for mask in masks]

    def _score(self, pairs: list[tuple[int, int]]) -> None:
        """Score pairs in both directions. A symmetric relation gets the mean of the two."""
        done, count = self._used, len(pairs)
        if done + 2 * count > 2 * limits.PAIRS:
            raise too_many_pairs()
        forward: Ints = np.array([(self._rows[a], self._rows[b]) for a, b in pairs])
        with torch.no_grad():
            outputs = self.reading.relations(self._shown, np.vstack([forward, forward[:, ::-1]]))
        relations = self._manifest.relations
        odds = _calibrate(outputs, relations)
        symmetric = [relation.symmetric for relation in relations]
        odds = np.where(symmetric, (odds + np.vstack([odds[count:], odds[:count]])) / 2, odds)
        self._used += 2 * count
        if self._used > len(self._relations):
            self._relations = np.resize(self._relations, (2 * self._used, len(relations)))
        self._relations[done : self._used] = odds
        both = pairs + [(b, a) for a, b in pairs]
        self._pair_rows.update(zip(both, range(done, self._used), strict=True))


def _calibrate(outputs: NDArray[np.floating], primitives: Sequence[Primitive]) -> Reals:
    scale, shift = np.array([(one.scale, one.shift) for one in primitives]).T
    odds: Reals = np.nan_to_num(outputs * scale + shift, nan=-np.inf)
    return odds
