"""A perceptron whose outputs never fall as a fault grows."""

from itertools import pairwise
from typing import final

import torch
from torch import Tensor, nn
from torch.nn.functional import linear


@final
class Rising(nn.Module):
    """Real pages have faults that no generated one had, and a free network may take them for
    virtues. Here every weight on a path from a fault is positive. Half of the units are convex
    and half concave, so that a cost may start late and level off.
    """

    def __init__(self, faults: int, circumstances: int, *sizes: int) -> None:
        super().__init__()
        self._faults, first = faults, nn.Linear(faults + circumstances, sizes[0])
        self.layers = nn.ModuleList([first, *(nn.Linear(*pair) for pair in pairwise(sizes))])
        with torch.no_grad():
            for layer, inputs in zip(self.layers, (faults, *sizes), strict=False):
                layer.get_parameter("weight")[:, :inputs] *= 2 / inputs**0.5

    def forward(self, seen: Tensor) -> Tensor:
        """The faults come first. A concave unit is a convex one with both its signs turned."""
        before = None
        for layer in self.layers:
            weight: Tensor = layer.get_parameter("weight")
            bias = layer.get_parameter("bias")
            if before is None:
                weight = torch.cat([weight[:, : self._faults].abs(), weight[:, self._faults :]], 1)
            else:
                seen, weight = seen.relu_(), weight.abs() * before
            turned = layer is not self.layers[-1]
            before = 1 - 2 * turned * (torch.arange(len(bias), device=bias.device) % 2)
            seen = linear(seen, weight * before[:, None], bias * before)
        return seen
