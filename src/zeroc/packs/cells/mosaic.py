"""Many small grids through the networks at once, stacked on one sheet.

For a small grid nearly all the time goes into starting array operations, not into arithmetic.
The networks see only differences of position, so a grid reads the same in a stack as alone.
"""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import permutations
from typing import final

import numpy as np

from zeroc.errors import LimitError
from zeroc.packs.cells.features import Floats, Ints
from zeroc.packs.pack import Reading
from zeroc.pictures.picture import Picture
from zeroc.pictures.region import Region

_SIDE = 32
"""Larger grids gain nothing from a stack."""
_PAIRED = 20
"""With up to this many instances in a grid, all their pairs are scored in the stack."""

Read = Callable[[Picture], Reading]


def read_stacked(read: Read, pictures: Sequence[Picture]) -> list[Reading]:
    """Readings that give the same answers as `read` does for each picture."""
    small = [picture for picture in pictures if max(picture.shape) <= _SIDE]
    stack, slots = _Stack(read, small), iter(range(len(small)))
    return [
        _Member(stack, next(slots), read, picture) if max(picture.shape) <= _SIDE else read(picture)
        for picture in pictures
    ]


@final
class _Stack:
    """Each kind of output is computed for all grids when the first of them asks."""

    def __init__(self, read: Read, pictures: Sequence[Picture]) -> None:
        self._pitch = max((picture.shape[0] for picture in pictures), default=0) + 1
        self._read, self._pictures = read, pictures

    @cached_property
    def _reading(self) -> Reading:
        shape = len(self._pictures) * self._pitch, max(p.shape[1] for p in self._pictures)
        cells, rgb = np.zeros(shape, np.int32), np.zeros((*shape, 3), np.uint8)
        for slot, picture in enumerate(self._pictures):
            window = np.s_[
                slot * self._pitch : slot * self._pitch + picture.shape[0], : picture.shape[1]
            ]
            cells[window], rgb[window] = picture.cells, picture.rgb
        return self._read(Picture("", rgb, cells, np.arange(shape[0] + 1), np.arange(shape[1] + 1)))

    @cached_property
    def _regions(self) -> list[Region] | None:
        """None if the grids together pass a limit that each might keep."""
        try:
            regions = list(dict.fromkeys(self._reading.propose()))
        except LimitError:
            return None
        return regions if len(regions) <= 100 * len(self._pictures) else None

    @cached_property
    def rows(self) -> list[dict[Region, int]] | None:
        """Each grid's proposals, and their rows in `concepts`."""
        if self._regions is None:
            return None
        rows: list[dict[Region, int]] = [{} for _ in self._pictures]
        for row, region in enumerate(self._regions):
            slot, top = divmod(region.box[0], self._pitch)
            rows[slot][Region(top, region.box[1], region.crop)] = row
        return rows

    @cached_property
    def concepts(self) -> Floats:
        return self._reading.concepts(self._regions or [])

    @cached_property
    def relations(self) -> tuple[dict[tuple[int, ...], int], Floats]:
        """The row of each pair of instances, and the outputs."""
        likely = (self.concepts.max(axis=1) > 0).tolist()
        chosen = [[row for row in rows.values() if likely[row]] for rows in self.rows or ()]
        few = [rows for rows in chosen if len(rows) <= _PAIRED]
        pairs: list[tuple[int, ...]] = [pair for rows in few for pair in permutations(rows, 2)]
        if not pairs:
            return {}, np.zeros((0, 0), np.float32)
        outputs = self._reading.relations(self._regions or [], np.array(pairs))
        return {pair: row for row, pair in enumerate(pairs)}, outputs


@final
class _Member(Reading):
    """Answers from the stack about its own proposals, and reads its grid alone for the rest."""

    def __init__(self, stack: _Stack, slot: int, read: Read, picture: Picture) -> None:
        self._stack, self._slot, self._read, self._picture = stack, slot, read, picture
        self._rows: dict[Region, int] = {}

    @cached_property
    def _alone(self) -> Reading:
        return self._read(self._picture)

    def propose(self) -> list[Region]:
        if self._stack.rows is None:
            return self._alone.propose()
        self._rows = self._stack.rows[self._slot]
        return list(self._rows)

    def concepts(self, regions: Sequence[Region]) -> Floats:
        rows = [self._rows.get(region, -1) for region in regions]
        return self._alone.concepts(regions) if -1 in rows else self._stack.concepts[rows]

    def relations(self, regions: Sequence[Region], pairs: Ints) -> Floats:
        rows = [self._rows.get(region, -1) for region in regions]
        if -1 in rows:
            return self._alone.relations(regions, pairs)
        places, outputs = self._stack.relations
        found = [places.get((rows[a], rows[b]), -1) for a, b in pairs.tolist()]
        return self._alone.relations(regions, pairs) if -1 in found else outputs[found]
