"""Stochastic gradient Langevin dynamics (Eq. 1, Algorithm 3). It knows nothing of the model."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import final

import torch
from torch import Tensor


@final
@dataclass(frozen=True)
class Dynamics:
    """How one variable moves. With only `size` given, this is Algorithm 3 to the letter."""

    size: float
    """The step size λ."""
    noise: tuple[float, float] | None = None
    """The noise's deviation at the first and last step, joined by a cosine. √λ if None."""
    clip: float = math.inf
    """The farthest that the gradient moves a coordinate in one step."""
    bounds: tuple[float, float] = (-math.inf, math.inf)

    def step(
        self, state: Tensor, gradient: Tensor, progress: float, generator: torch.Generator | None
    ) -> Tensor:
        """q − λ/2 ∇E + ε, where `progress` runs from 0 to 1 along the chain."""
        first, last = self.noise or (math.sqrt(self.size),) * 2
        deviation = last + (first - last) * (1 + math.cos(math.pi * progress)) / 2
        drift = (self.size / 2 * gradient).clamp(-self.clip, self.clip)
        noise = torch.randn(state.shape, generator=generator, device=state.device)
        return (state - drift).add(noise, alpha=deviation).clamp(*self.bounds)


def sgld(
    energy: Callable[[Sequence[Tensor], float], Tensor],
    start: Sequence[Tensor],
    dynamics: Sequence[Dynamics],
    steps: int,
    generator: torch.Generator | None = None,
    differentiable: bool = False,
) -> Iterator[list[Tensor]]:
    """Yield the variables after each step. Chains are independent entries of their tensors.

    `energy(variables, progress)` gives the chains' energies. With `differentiable`, the last
    step stays a function of the energy's parameters, as the KL term needs.
    """
    state = list(start)
    for index in range(steps):
        progress = index / max(1, steps - 1)
        keep = differentiable and index == steps - 1
        with torch.enable_grad():
            leaves = [variable.detach().requires_grad_() for variable in state]
            total = energy(leaves, progress).sum()
            gradients = torch.autograd.grad(total, leaves, create_graph=keep)
        state = [
            rule.step(variable.detach(), gradient, progress, generator)
            for rule, variable, gradient in zip(dynamics, state, gradients, strict=True)
        ]
        yield state
