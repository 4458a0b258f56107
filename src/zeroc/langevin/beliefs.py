"""The energies of a network that reads a picture once, from what its cells then believe.

Each cell learns which cells share its instance, what that instance is, and how it relates to
the instance of every other cell. The energy of a mask is then a few small matrix products.
"""

from abc import abstractmethod
from typing import NamedTuple

import torch
from torch import Tensor, nn

from zeroc.langevin.cells import Batch
from zeroc.langevin.network import Energy, Network
from zeroc.langevin.sgld import Dynamics

_EMPTY = 0.02
"""The share of an instance at which a mask counts as half empty."""


class Beliefs(NamedTuple):
    """The log-odds that A chosen cells of each picture give."""

    together: Tensor
    """(B, A, N): this other cell is in my instance."""
    alone: Tensor
    """(B, A): I am in exactly one instance, unlike the cell where two lines meet."""
    concepts: Tensor
    """(B, A, concepts): my instance is of this concept."""
    traits: Tensor | None = None
    """(B, A, channels): what else relations need to know of my instance."""
    foreground: Tensor | None = None
    """(B, height, width), from a network that finds the foreground by itself."""


class Believer(Network):
    """The concept and relation EBMs, on shared features."""

    mask_dynamics = Dynamics(size=400.0, noise=(0.1, 0.01), clip=0.25, bounds=(0, 1))
    label_dynamics = Dynamics(size=40.0, noise=(0.05, 0.005), clip=0.1, bounds=(0, 1))
    settling_steps = 12
    levels: nn.Parameter

    @abstractmethod
    def beliefs(self, batch: Batch, chosen: Tensor) -> Beliefs:
        """What the cells with the (B, A) indices `chosen` believe."""

    @abstractmethod
    def related(self, batch: Batch, chosen: Tensor, beliefs: Beliefs) -> Tensor:
        """(B, A, A, relations) log-odds between the instances that the chosen cells expect."""

    def gap(self, arity: int) -> float:
        return max(1e-3, float(self.levels[arity - 1, 1] - self.levels[arity - 1, 0]))

    def energy(self, batch: Batch, arity: int) -> Energy:
        count = batch.valid.shape[1]
        every = torch.arange(count, device=batch.valid.device).expand_as(batch.valid)
        beliefs = self.beliefs(batch, every)
        together = chance(beliefs.together)
        # A cell weighs one over the size of its instance, so that all instances weigh the same.
        weight = (batch.valid / together.sum(2).clamp(min=1))[:, None]
        voice = weight * (beliefs.alone.sigmoid()[:, None] + 0.01)
        true, false, empty, sharpness = self.levels[arity - 1]
        known = self.labels(arity)
        keys, norms = 2 * sharpness * known.T, sharpness * known.square().sum(1)

        def energy(truth: Tensor, mass: Tensor, labels: Tensor) -> Tensor:
            """From (B, M, labels) degrees of truth, which the embedding chooses between."""
            chosen = (truth * (labels @ keys - norms).softmax(2)).sum(2)
            return torch.lerp(empty, torch.lerp(false, true, chosen), mass / (mass + _EMPTY))

        if arity == 1:
            expected = (together * weight).mT.contiguous()
            size = expected.sum(1, keepdim=True) + 1e-6
            kinds = chance(beliefs.concepts)

            def concept(masks: Tensor, labels: Tensor) -> Tensor:
                """The mean, over the mask's cells, of its IoU with the instance each expects."""
                mask = masks[:, :, 0]
                mass, shared, votes = mask @ weight.mT, mask @ expected, mask * voice
                agreement = votes * shared / (mass + size - shared)
                truth = agreement @ kinds / (votes.sum(2, keepdim=True) + 1e-6)
                # Without this division, a mask of several whole instances is a local minimum.
                return energy(truth / mass.clamp(min=1), mass[..., 0], labels)

            return concept

        table = chance(self.related(batch, every, beliefs)).mT.flatten(2)

        def relation(masks: Tensor, labels: Tensor) -> Tensor:
            """The mean verdict over pairs of a cell from each mask: a bilinear form."""
            votes = masks * voice[:, None]
            first, second = (votes / (votes.sum(3, keepdim=True) + 1e-6)).unbind(2)
            truth = ((first @ table).unflatten(2, (-1, count)) * second[:, :, None]).sum(3)
            return energy(truth, (masks * weight[:, None]).sum(3).amin(2), labels)

        return relation


def starting_levels() -> nn.Parameter:
    """By arity: the energies of a true, a false and an empty mask, and a label's sharpness."""
    return nn.Parameter(torch.tensor([[-0.5, 0.5, 0.0, 8.0]] * 2))


def chance(odds: Tensor) -> Tensor:
    """A sigmoid whose products are never subnormal numbers, on which processors are slow."""
    return odds.clamp(min=-16).sigmoid()


def take(values: Tensor, chosen: Tensor) -> Tensor:
    """(B, A, channels) from (B, N, channels)."""
    return values.gather(1, chosen[..., None].expand(-1, -1, values.shape[2]))
