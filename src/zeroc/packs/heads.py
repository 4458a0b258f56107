"""The head that turns a front end's features of a mask, or of a pair, into outputs."""

from collections.abc import Callable
from itertools import pairwise
from typing import final

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F


@final
class Head(nn.Sequential):
    """A perceptron. It does not call its layers, as a call costs more than a small layer."""

    def __init__(
        self, *sizes: int, activation: Callable[[Tensor], Tensor] = F.silu, normalised: bool = False
    ) -> None:
        linears = [nn.Linear(inputs, outputs) for inputs, outputs in pairwise(sizes)]
        first = [nn.BatchNorm1d(sizes[0], eps=1e-2, affine=False)] if normalised else []
        # Stored weights are named by position, and an activation has one.
        super().__init__(*first, *[layer for one in linears for layer in (one, nn.Identity())][:-1])
        self._first, self._linears, self._activation = first, linears, activation

    def forward(self, inputs: Tensor) -> Tensor:
        for normaliser in self._first:
            inputs = normaliser(inputs)
        for linear in self._linears[:-1]:
            inputs = self._activation(F.linear(inputs, linear.weight, linear.bias))
        return F.linear(inputs, self._linears[-1].weight, self._linears[-1].bias)

    def take(self, array: np.ndarray) -> Tensor:
        """An array on the device of these layers."""
        return torch.from_numpy(array).to(self._linears[0].weight.device)
