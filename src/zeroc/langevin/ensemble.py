"""An ensemble of Langevin chains on a graph's masks, annealed in rounds."""

from collections.abc import Iterator
from typing import NamedTuple

import torch
from torch import Tensor

from zeroc.langevin.sgld import sgld
from zeroc.langevin.soft import SoftEnergy

_SPARSEST = 6
"""The highest power of uniform noise that a chain starts from. Chains that all start from even
noise tend to fall into the same wrong minimum."""


class Round(NamedTuple):
    """C chains of L masks after one fall of the noise."""

    path: list[Tensor]
    """The (C, L, N) soft masks at the start and after each step."""
    fresh: Tensor
    """(C,): whether all of a chain's masks began this round as noise."""
    masks: Tensor
    """(C, L, N): the last masks, rounded."""
    cost: Tensor
    fits: Tensor


def anneal(energy: SoftEnergy, chains: int, steps: int, seed: int) -> Iterator[Round]:
    """Run `steps` steps in all, for as long as the caller asks for rounds.

    A settled chain does not move again. So after each round the better half of the chains that
    do not fit put noise on some of their faulty masks, and the rest start again from noise.
    """
    network, device = energy.reading.network, energy.reading.device
    generator = torch.Generator(device).manual_seed(seed)
    shape = (chains, len(energy.leaves), len(energy.cells))
    masks = torch.zeros(shape, device=device)
    reset = torch.ones(shape[:2], dtype=torch.bool, device=device)
    rounds = max(1, steps // (network.settling_steps * 4 // 3))
    powers = torch.linspace(1, _SPARSEST, chains, device=device)[:, None, None]
    for index in range(rounds):
        path = [torch.where(reset[..., None], network.noise(shape, generator) ** powers, masks)]
        length = (steps + index) // rounds
        chain = sgld(
            lambda state, progress: energy(state[0], progress),
            path[:1],
            [network.mask_dynamics],
            length,
            generator,
        )
        path += [state[0] for state in chain]
        masks = (path[-1] > 0.5).float()
        with torch.no_grad():
            cost, faulty = energy.faults(masks)
        fits = ~faulty.any(1)
        yield Round(path, reset.all(1), masks.bool(), cost, fits)
        lots = torch.rand(shape[:2], generator=generator, device=device) + faulty
        reset = (lots > 1.6) | (lots == lots.amax(1, keepdim=True))
        reset |= (fits | (cost > cost.median()))[:, None]
