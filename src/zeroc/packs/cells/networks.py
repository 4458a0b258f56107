"""The layers of a `cells` pack. Each takes the NumPy features of `features.py`."""

from functools import partial
from typing import final

import numpy as np

from zeroc.packs.cells import features
from zeroc.packs.cells.features import Bags, Floats, Ints
from zeroc.packs.networks import ops
from zeroc.packs.networks.layers import Network, perceptron
from zeroc.packs.networks.ops import Array

_head = partial(perceptron, activation=ops.relu)


@final
class PatternNet(Network):
    """Maps a pattern of bits to a vector. Each distinct pattern is computed once."""

    def __init__(self, bits: int, width: int, outputs: int) -> None:
        self.bits = bits
        self.layers = _head(bits, width, width, outputs)

    def __call__(self, patterns: Ints) -> tuple[Array, Array]:
        """A table of outputs, and each pattern's row in it."""
        distinct, rows = np.unique(patterns, return_inverse=True)
        bits = (distinct[:, None] >> np.arange(self.bits) & 1).astype(np.float32)
        return self.layers(self.layers.take(bits * 2 - 1)), self.layers.take(rows)

    def says(self, patterns: Ints) -> np.ndarray:
        """(patterns, outputs): whether each output is positive."""
        table, rows = self(patterns)
        return np.asarray((table > 0)[rows])

    def pool(self, bags: Bags) -> Array:
        """(bags, outputs): the maximum over each bag, and zero for an empty one."""
        return ops.bag_max(*self(bags.patterns), bags.sizes)


@final
class MaskNet(Network):
    """Embeds a mask, and gives one output per concept: the concept energy model."""

    def __init__(self, width: int, concepts: int) -> None:
        self.patterns = PatternNet(features.MASK_BITS, width, width)
        inputs = width + features.SIZE_FEATURES + features.COLOR_FEATURES
        self.layers = _head(inputs, 2 * width, width, width + concepts)
        self.width = width

    def __call__(self, bags: Bags, scalars: Floats) -> tuple[Array, Array]:
        """(masks, width) embeddings and (masks, concepts) outputs."""
        both = self.layers(ops.join(self.patterns.pool(bags), self.layers.take(scalars)))
        return both[:, : self.width], both[:, self.width :]


@final
class PairNet(Network):
    """Gives one output per relation for two embedded masks: the relation energy model."""

    def __init__(self, width: int, relations: int, contact: bool) -> None:
        self.contact = PatternNet(features.CONTACT_BITS, width, width) if contact else None
        inputs = (2 + contact) * width + features.PAIR_FEATURES
        self.layers = _head(inputs, 2 * width, 2 * width, relations)

    def __call__(self, a: Array, b: Array, compared: Floats, contacts: Bags | None) -> Array:
        """(pairs, relations) outputs."""
        inputs = [a, b, self.layers.take(compared)]
        if self.contact and contacts:
            inputs.append(self.contact.pool(contacts))
        return self.layers(ops.join(*inputs))
