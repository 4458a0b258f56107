"""The verifier: a network that says whether a place is a copy of an example, once they are aligned.

It is taught what measures of ink tell poorly: a label from a part, and a neighbour from a larger
symbol. It sees both at one size and in one proportion, so it says nothing of those.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import final

import numpy as np

from zeroc.ink.views import LAYERS
from zeroc.packs.drawing.reading.network import Block
from zeroc.packs.manifest import Manifest
from zeroc.packs.networks import ops
from zeroc.packs.networks.layers import Chain, Linear, Network, compiled
from zeroc.packs.networks.ops import Array
from zeroc.packs.pack import Pack, Reading
from zeroc.pictures.picture import Picture

MANIFEST = Manifest(name="verifier", input="drawing", architecture="verifier", primitives=())

_WIDTHS = (32, 48, 64, 96)
_BATCH = 32
"""The places that go through the network at once, which bounds its memory."""


@final
class Verifier(Network):
    def __init__(self) -> None:
        blocks = [Block(len(LAYERS), _WIDTHS[0], 2, size=4)]
        blocks += [one for a, b in pairwise(_WIDTHS) for one in (Block(a, a), Block(a, b, 2))]
        self.blocks, self.head = Chain(*blocks), Linear(_WIDTHS[-1], 1)

    @compiled
    def __call__(self, views: Array) -> Array:
        """(batch, layers, side, side) to (batch, 1) log-odds. A flaw counts wherever it is."""
        return self.head(ops.amax(ops.amax(self.blocks(views), 3), 2))


@final
class VerifierPack(Pack):
    verifies = True

    def __init__(self, manifest: Manifest) -> None:
        super().__init__(manifest)
        self.verifier = Verifier()

    def read(self, picture: Picture) -> Reading:
        raise TypeError("this pack has no primitives to read")

    def verify(self, example: np.ndarray, places: Sequence[np.ndarray]) -> list[float]:
        batches = (
            np.array([[*example, place] for place in places[start : start + _BATCH]])
            for start in range(0, len(places), _BATCH)
        )
        return [-odds for views in batches for odds in self.verifier(views)[:, 0].tolist()]
