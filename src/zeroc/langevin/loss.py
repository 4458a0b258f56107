"""The objective: Eq. 4 and its terms (Eq. 5), on samples drawn as in Algorithm 2."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import final

import numpy as np
import torch
from torch import Tensor, nn

from zeroc.langevin.auxiliary import auxiliary_loss
from zeroc.langevin.beliefs import Believer
from zeroc.langevin.cells import Batch
from zeroc.langevin.lessons import Lesson, corrupted, stacked
from zeroc.langevin.network import LABEL_SIZE, Network
from zeroc.langevin.resnet import ResNet
from zeroc.langevin.sgld import sgld

_REPLAYS = 32
"""The batches that the replay buffer holds."""
_AUXILIARY_SCENES = 24


@final
@dataclass(frozen=True)
class LossWeights:
    """The weight of each term; zero leaves it out. A pair is for concepts, then relations."""

    contrast: float = 1.0
    """Contrastive divergence: E⁺ − E⁻."""
    l2: float = 1.0
    """The squares of E⁺ and E⁻, and within `corrupted` of its energies."""
    kl: float = 0.3
    """The energy of the samples, through the last step of the sampler."""
    entropy: float = 0.0
    """The spread of a picture's samples. The paper leaves it out (A.2)."""
    pos_std: tuple[float, float] = (0.1, 1.0)
    empty: tuple[float, float] = (0.1, 0.1)
    corrupted: tuple[float, float] = (0.05, 0.2)
    replay: float = 0.2
    """The share of batches whose chains go on from the replay buffer."""
    auxiliary: float = 10.0
    """For the small network only; see `auxiliary_loss`."""


@final
class Objective(nn.Module):
    """One step of Algorithm 2, for the concepts or for the relations."""

    replay_keys: Tensor
    replay_masks: Tensor
    replay_labels: Tensor

    def __init__(self, network: Network, lessons: Sequence[Lesson], weights: LossWeights) -> None:
        super().__init__()
        self.network, self.lessons, self.weights = network, lessons, weights
        self.scenes, self.terms = (1, 16) if isinstance(network, Believer) else (128, 1)
        self.scenes = min(self.scenes, len(lessons))
        self.terms += self.terms == 1 and weights.entropy > 0
        pools = {arity: [x for x in lessons if len(x.positives(arity))] for arity in (1, 2)}
        self.pools = {arity: pool for arity, pool in pools.items() if pool}
        shape = (_REPLAYS, self.scenes, self.terms)
        # A key is the seed of a batch, so the buffer need not hold the pictures.
        self.register_buffer("replay_keys", torch.zeros(_REPLAYS, dtype=torch.int64))
        self.register_buffer("replay_masks", torch.zeros(*shape, 2, len(lessons[-1].cells)))
        self.register_buffer("replay_labels", torch.zeros(*shape, LABEL_SIZE))

    def forward(self, rng: np.random.Generator) -> dict[str, Tensor]:
        losses = {}
        weights = self.weights
        if weights.auxiliary and isinstance(self.network, Believer):
            scenes = _alike(rng, self.lessons, _AUXILIARY_SCENES)
            losses["auxiliary"] = weights.auxiliary * auxiliary_loss(self.network, scenes, rng)
        return self._contrast(rng) | losses

    def _contrast(self, rng: np.random.Generator) -> dict[str, Tensor]:
        network, weights = self.network, self.weights
        slot = int(rng.integers(_REPLAYS))
        replays = rng.random() < weights.replay and bool(self.replay_keys[slot])
        key = int(self.replay_keys[slot] if replays else rng.integers(1, 2**62))
        draw = np.random.default_rng(key)
        arity = int(draw.choice(list(self.pools)))
        scenes = _alike(draw, self.pools[arity], self.scenes)
        batch = Batch([scene.cells for scene in scenes], network.embeddings.device)
        cells = batch.valid.shape[1]
        masks, labels, wrong_masks, wrong_labels = self._tuples(draw, scenes, arity, cells)
        energy = network.energy(batch, arity)

        # Lines 4 to 21: the mask moves, or the label, or both, or the image.
        start = {"masks": network.noise(masks.shape), "labels": torch.rand_like(labels)}
        stored = {
            "masks": self.replay_masks[slot, :, :, :arity, :cells],
            "labels": self.replay_labels[slot],
        }
        if replays:
            start = {name: value.clone() for name, value in stored.items()}
        choices = [["masks"], ["labels"], ["masks", "labels"]]
        if isinstance(network, ResNet):
            choices.append(["images"])
            start["images"] = torch.rand_like(batch.images())
        moving = choices[draw.integers(len(choices))]

        def at(values: Sequence[Tensor], _: float = 0.0) -> Tensor:
            state = {"masks": masks, "labels": labels} | dict(zip(moving, values, strict=True))
            if isinstance(network, ResNet) and "images" in state:
                return network.on_images(batch, **state)
            return energy(state["masks"], state["labels"])

        rules = [network.label_dynamics if x == "labels" else network.mask_dynamics for x in moving]
        initial = [start[name] for name in moving]
        *_, samples = sgld(at, initial, rules, network.settling_steps, None, differentiable=True)
        fixed = [sample.detach().requires_grad_() for sample in samples]
        self.replay_keys[slot] = key
        for name, sample in zip(moving, fixed, strict=True):
            if name in stored:
                stored[name].copy_(sample.detach())

        positive, negative = energy(masks, labels), at(fixed)
        # The KL term holds the parameters still and lets only the samples move.
        slopes = torch.autograd.grad(negative.mean(), fixed, retain_graph=True)
        moved = sum((g * (x - x.detach())).sum() for g, x in zip(slopes, samples, strict=True))
        middle = (positive + negative).detach() / 2
        terms = {
            "contrast": lambda: positive.mean() - negative.mean(),
            "l2": lambda: positive.square().mean() + negative.square().mean(),
            "kl": lambda: negative.mean().detach() + moved,
            "entropy": lambda: _crowding(samples[0]) * (moving[0] == "masks"),
            "pos_std": lambda: (positive.var(correction=0) + 1e-8).sqrt(),
            "empty": lambda: (middle - energy(torch.zeros_like(masks), labels)).abs().mean(),
            "corrupted": lambda: _raised(energy(wrong_masks, wrong_labels), weights.l2),
        }
        factors = {name: np.broadcast_to(getattr(weights, name), 2) for name in terms}
        return {
            name: float(factors[name][arity - 1]) * term()
            for name, term in terms.items()
            if factors[name].any()
        }

    def _tuples(
        self, rng: np.random.Generator, scenes: Sequence[Lesson], arity: int, cells: int
    ) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """True masks and labels, then the same with a false label, or false masks."""
        known = self.network.labels(arity)
        masks, labels, wrong_masks, wrong_labels = [], [], [], []
        for scene in scenes:
            terms = scene.positives(arity)
            odds = 1 / np.bincount(terms[:, -1])[terms[:, -1]]
            terms = rng.choice(terms, self.terms, p=odds / odds.sum())
            regions, label = terms[:, :-1], terms[:, -1]
            other = rng.integers(len(known), size=self.terms)
            swap = ~(scene.concepts if arity == 1 else scene.relations)[(*regions.T, other)]
            mask = scene.masks[regions]
            wrong = np.where(swap[:, None, None], mask, corrupted(rng, mask))
            if arity == 2:
                strangers, unrelated = scene.strangers(rng.spawn(1)[0], label)
                unrelated[::2] = False
                wrong[unrelated], swap[unrelated] = scene.masks[strangers[unrelated]], False
            masks.append(mask)
            labels.append(label)
            wrong_masks.append(wrong)
            wrong_labels.append(np.where(swap, other, label))
        true, false = (torch.from_numpy(stacked(x, cells)).to(known) for x in (masks, wrong_masks))
        return true, known[np.stack(labels)], false, known[np.stack(wrong_labels)]


def _alike(rng: np.random.Generator, lessons: Sequence[Lesson], count: int) -> list[Lesson]:
    """Random scenes of about one size, so that little of a batch is padding."""
    spread = max(count, len(lessons) // 16)
    indices = rng.integers(len(lessons)) + rng.integers(-spread, spread + 1, size=count)
    folded = len(lessons) - 1 - np.abs(len(lessons) - 1 - np.abs(indices))
    return [lessons[index] for index in folded % len(lessons)]


def _raised(energies: Tensor, l2: float) -> Tensor:
    """Without the squares, a long run raises the easy cases for ever and loses rare labels."""
    return (l2 * energies.square() - energies).mean()


def _crowding(samples: Tensor) -> Tensor:
    """Minus the nearest-neighbour estimate of the entropy of each picture's (B, M, ...) samples."""
    points = samples.flatten(2)
    distances = (points[:, :, None] - points[:, None]).square().sum(3)
    itself = torch.eye(points.shape[1], device=points.device)
    return -((distances + 1e6 * itself).amin(2) + 1e-2).log().mean() / 2
