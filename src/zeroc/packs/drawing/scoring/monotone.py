"""A perceptron whose outputs never fall as a fault grows."""

from itertools import pairwise
from typing import final

import numpy as np

from zeroc.packs.networks import ops
from zeroc.packs.networks.layers import Chain, Linear, Network
from zeroc.packs.networks.ops import Array


@final
class MonotonePerceptron(Network):
    """Real pages have faults that no generated one had, and a free network may take them for
    virtues. Here every weight on a path from a fault is positive. Half of the units are convex
    and half concave, so that a cost may start late and level off.
    """

    def __init__(self, faults: int, circumstances: int, *sizes: int) -> None:
        first = Linear(faults + circumstances, sizes[0], damped=faults)
        self.layers = Chain(first, *(Linear(a, b, damped=a) for a, b in pairwise(sizes)))
        self._faults = faults

    def __call__(self, seen: Array) -> Array:
        """The faults come first. A concave unit is a convex one with both its signs turned."""
        signs = None
        for layer in self.layers.steps:
            weight, bias = layer["weight"], layer["bias"]
            if signs is None:
                weight = ops.join(abs(weight[:, : self._faults]), weight[:, self._faults :])
            else:
                seen, weight = ops.relu(seen), abs(weight) * signs
            turned = layer is not self.layers.steps[-1]
            signs = layer.take(1 - 2 * turned * (np.arange(len(bias), dtype=np.float32) % 2))
            seen = ops.linear(seen, weight * signs[:, None], bias * signs)
        return seen
