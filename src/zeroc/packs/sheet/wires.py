"""The relation `connected`: two symbols share a wire that passes through no other symbol."""

from collections.abc import Mapping, Sequence
from typing import final

import numpy as np
from numpy.typing import NDArray

from zeroc.ink.wires import Body, Net, trace_nets
from zeroc.packs.manifest import Manifest, Primitive
from zeroc.packs.pack import Pack, Wiring
from zeroc.pictures.picture import Picture
from zeroc.pictures.region import Region

_SURE = 12.0

MANIFEST = Manifest(
    name="wires",
    input="drawing",
    architecture="wires",
    primitives=(
        Primitive(
            name="connected",
            arity=2,
            description="they share a wire or a pipe, with no known symbol between them",
            symmetric=True,
            role="extra",
            computed=True,
        ),
    ),
)


@final
class WiresPack(Pack):
    exact = relates_symbols = traces_wires = True

    def read(self, picture: Picture) -> Wiring:
        return _Wires(picture)


@final
class _Wires(Wiring):
    def __init__(self, picture: Picture) -> None:
        self._picture = picture
        self.cut_at({})

    def cut_at(self, symbols: Mapping[Region, Body]) -> None:
        self._bodies = list(symbols.values())
        self._numbers = {region: number for number, region in enumerate(symbols)}
        self._nets: list[Net] | None = None

    def propose(self) -> list[Region]:
        return []

    def concepts(self, regions: Sequence[Region]) -> NDArray[np.float32]:
        return np.zeros((len(regions), 0), np.float32)

    def relations(self, regions: Sequence[Region], pairs: NDArray[np.int64]) -> NDArray[np.float32]:
        numbers = [self._number(region) for region in regions]
        if self._nets is None:
            self._nets = trace_nets(self._picture.gray, self._bodies)
        nets: list[set[int]] = [set() for _ in self._bodies]
        for index, net in enumerate(self._nets):
            for symbol in net.symbols:
                nets[symbol].add(index)
        ends = np.array(numbers, int)[pairs].tolist()
        holds = [a != b and not nets[a].isdisjoint(nets[b]) for a, b in ends]
        return np.where(holds, _SURE, -_SURE).astype(np.float32)[:, None]

    def _number(self, region: Region) -> int:
        """That of the symbol that it is or lies in. Any other shape becomes a symbol itself."""
        if region not in self._numbers:
            same = (
                n for other, n in self._numbers.items() if 2 * region.shared(other) > region.area
            )
            self._numbers[region] = number = next(same, len(self._bodies))
            if number == len(self._bodies):
                self._bodies, self._nets = [*self._bodies, Body.around(region, region)], None
        return self._numbers[region]
