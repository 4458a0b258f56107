"""CADA-VAE (Schönfeld et al., CVPR 2019), adapted to concept graphs as in A.6."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import final

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from zeroc.bench.baselines.corpus import CHANNELS, Domain, Scene, encode, turn
from zeroc.training.loop import Run, fit
from zeroc.training.scenes.geometry import Grid

SLOTS = 4
"""The most instances of one primitive in a test concept."""
_FEATURES = 64
_LATENT = 32
_BATCH = 64


@final
class Backbone(nn.Module):
    """Image features, pretrained to predict masks and labels. Call it with `fit`'s generator."""

    def __init__(self, domain: Domain, scenes: Sequence[Scene]) -> None:
        super().__init__()
        self.names, self.scenes = (*domain.concepts, *domain.relations), scenes
        widths = CHANNELS, 16, 32, _FEATURES
        self.blocks = nn.ModuleList(_Residual(*widths[i : i + 2]) for i in range(3))
        self.masks = nn.ModuleList(nn.Conv2d(w, len(self.names), 1) for w in widths[1:])
        self.counts = nn.Linear(_FEATURES, len(self.names) * (SLOTS + 1))

    def forward(self, rng: np.random.Generator) -> dict[str, Tensor]:
        """Half the pictures show one instance, as the paper's do, and half a whole scene."""
        batch = [turn(self.scenes[i], rng) for i in rng.integers(len(self.scenes), size=16)]
        shown = [_labelled(scene, bool(i % 2), rng) for i, scene in enumerate(batch)]
        truth = np.zeros((len(shown), len(self.names), *batch[0].grid.shape), np.float32)
        for planes, scene, (_, instances) in zip(truth, batch, shown, strict=True):
            for name, members in instances:
                planes[self.names.index(name), scene.masks[members].any(axis=0)] = 1
        maps = self._maps([grid for grid, _ in shown])
        levels = zip(self.masks, maps, strict=True)
        masks = torch.stack([F.interpolate(head(x), truth.shape[2:]) for head, x in levels]).sum(0)
        counts = self.tally([[name for name, _ in instances] for _, instances in shown])
        logits = self.counts(maps[-1].mean((2, 3))).reshape(-1, SLOTS + 1)
        return {
            "masks": F.binary_cross_entropy_with_logits(masks, torch.from_numpy(truth).to(logits)),
            "labels": F.cross_entropy(logits, counts.flatten().to(logits.device)),
        }

    @torch.no_grad()
    def features(self, grids: Sequence[Grid]) -> Tensor:
        """(pictures, features)."""
        batches = (grids[start : start + _BATCH] for start in range(0, len(grids), _BATCH))
        return torch.cat([self._maps(batch)[-1].mean((2, 3)) for batch in batches])

    def tally(self, labels: Sequence[Sequence[str]]) -> Tensor:
        """(lists, primitives): how often each list names each primitive, up to `SLOTS`."""
        counted = [[one[name] for name in self.names] for one in map(Counter, labels)]
        return torch.tensor(counted).clamp(max=SLOTS)

    def _maps(self, grids: Sequence[Grid]) -> list[Tensor]:
        maps = [self.blocks[0](encode(grids).to(self.counts.weight))]
        for block in self.blocks[1:]:
            maps.append(block(F.max_pool2d(maps[-1], 2)))
        return maps


@final
class CadaVae(nn.Module):
    """Two aligned autoencoders, of image features and of class embeddings."""

    def __init__(self, backbone: Backbone, every_label: bool, rng: np.random.Generator) -> None:
        """A training picture has one label, as in the paper, or `every_label` of a whole scene."""
        super().__init__()
        shown = [_labelled(scene, every_label, rng) for scene in backbone.scenes]
        self.features, self.tally = backbone.features, backbone.tally
        self.images = backbone.features([grid for grid, _ in shown])
        self.counts = backbone.tally([[name for name, _ in instances] for _, instances in shown])
        sizes = _FEATURES, len(backbone.names) * SLOTS
        self.encoders = nn.ModuleList(_mlp(size, 2 * _LATENT) for size in sizes)
        self.decoders = nn.ModuleList(_mlp(_LATENT, size) for size in sizes)
        self.steps: Tensor
        self.register_buffer("steps", torch.zeros(()))

    def forward(self, rng: np.random.Generator) -> dict[str, Tensor]:
        """The losses of Schönfeld et al., with their weights and a linear warm-up."""
        self.steps += 1
        warm = (self.steps / 1000).clamp(max=1)
        chosen = torch.from_numpy(rng.integers(len(self.images), size=_BATCH))
        inputs = [x.to(self.steps) for x in (self.images[chosen], _slots(self.counts[chosen]))]
        means, spreads = zip(*(self._encode(i, x) for i, x in enumerate(inputs)), strict=True)
        latents = [m + s * torch.randn_like(s) for m, s in zip(means, spreads, strict=True)]

        def error(source: int, target: int) -> Tensor:
            decoded: Tensor = self.decoders[target](latents[source])
            return (decoded - inputs[target]).abs().sum(dim=1).mean()

        mean, spread = torch.cat(means), torch.cat(spreads)
        divergence = (mean**2 + spread**2 - 1 - 2 * spread.log()).sum() / (2 * _BATCH)
        apart = torch.cat([means[0] - means[1], spreads[0] - spreads[1]], dim=1)
        return {
            "reconstruction": error(0, 0) + error(1, 1),
            "divergence": 0.25 * warm * divergence,
            "cross-alignment": 2.37 * warm * (error(0, 1) + error(1, 0)),
            "distribution-alignment": 8.13 * warm * apart.norm(dim=1).mean(),
        }

    def classifier(self, classes: Mapping[str, Sequence[str]], run: Run) -> "Classifier":
        """A softmax classifier of unseen classes, each given as the primitives in its graph."""
        labels = torch.arange(len(classes)).repeat(200)
        with torch.no_grad():
            mean, spread = self._encode(1, _slots(self.tally(list(classes.values()))[labels]))
        classifier = Classifier(self, list(classes), mean + spread * torch.randn_like(mean), labels)
        fit(classifier, replace(run, steps=200, learning_rate=2e-2, device="cpu"))
        return classifier

    @torch.no_grad()
    def embed(self, grid: Grid) -> Tensor:
        """A picture's latent mean."""
        return self._encode(0, self.features([grid]))[0]

    def _encode(self, modality: int, inputs: Tensor) -> tuple[Tensor, Tensor]:
        mean, log_spread = self.encoders[modality](inputs).chunk(2, dim=1)
        return mean, log_spread.exp()


@final
class Classifier(nn.Module):
    """Learns from samples of the classes' latent distributions, and never from a picture."""

    def __init__(self, vae: CadaVae, names: list[str], latents: Tensor, labels: Tensor) -> None:
        super().__init__()
        self.embed, self.names, self.latents, self.labels = vae.embed, names, latents, labels
        self.layer = nn.Linear(_LATENT, len(names))

    def forward(self, rng: np.random.Generator) -> dict[str, Tensor]:
        return {"classes": F.cross_entropy(self.layer(self.latents), self.labels)}

    def label(self, grid: Grid) -> str:
        return self.names[int(self.layer(self.embed(grid)).argmax())]


@final
class _Residual(nn.Module):
    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.skip = nn.Conv2d(inputs, outputs, 1)
        self.layers = nn.Sequential(
            nn.Conv2d(inputs, outputs, 3, padding=1, bias=False),
            nn.BatchNorm2d(outputs),
            nn.ReLU(),
            nn.Conv2d(outputs, outputs, 3, padding=1, bias=False),
            nn.BatchNorm2d(outputs),
        )

    def forward(self, maps: Tensor) -> Tensor:
        return F.relu(self.skip(maps) + self.layers(maps))


def _mlp(inputs: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, 128), nn.ReLU(), nn.Linear(128, outputs))


def _slots(counts: Tensor) -> Tensor:
    """(rows, primitives * SLOTS) class embeddings: each instance takes a random free slot."""
    return (torch.rand(*counts.shape, SLOTS).argsort() < counts[..., None]).flatten(1).float()


def _labelled(
    scene: Scene, every_label: bool, rng: np.random.Generator
) -> tuple[Grid, list[tuple[str, list[int]]]]:
    """A picture and its labels with their masks' numbers: all, or one instance shown alone."""
    concepts = [(name, [number]) for number, name in enumerate(scene.concepts)]
    instances = concepts + [(name, list(pair)) for pair, name in scene.relations.items()]
    if every_label:
        return scene.grid, instances
    kind = rng.choice(sorted({name for name, _ in instances}))
    instances = [instance for instance in instances if instance[0] == kind]
    chosen = instances[rng.integers(len(instances))]
    return scene.grid * scene.masks[chosen[1]].any(axis=0), [chosen]
