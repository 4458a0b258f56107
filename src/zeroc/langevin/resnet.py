"""The paper's network (A.4, Tables 3 to 5), which reads the picture anew with every mask."""

from functools import partial
from itertools import pairwise
from typing import final

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.parametrizations import spectral_norm

from zeroc.langevin.cells import COLORS, MAX_SIDE, Batch, Cells
from zeroc.langevin.network import LABEL_SIZE, Energy, Network
from zeroc.langevin.sgld import Dynamics
from zeroc.packs.manifest import Manifest
from zeroc.pictures.picture import Picture


@final
class ResNet(Network):
    """One tower for concepts and one for relations. The paper's `width` is 128.

    As in the authors' code, features are pooled by a maximum and the last two blocks see the
    label. With the setting `printed`, they are averaged, every block sees the label, and masks
    range over the whole picture. Either way a block has Table 5's channels, not Table 3's 64,
    and its dense skip works on each cell: on the flattened picture it would fit only one size.
    """

    mask_dynamics = Dynamics(size=40.0, noise=(0.1, 0.005), clip=0.2, bounds=(0, 1))
    label_dynamics = Dynamics(size=4.0, noise=(0.1, 0.005), clip=0.02, bounds=(0, 1))
    settling_steps = 60
    side = MAX_SIDE

    def __init__(self, manifest: Manifest, width: int) -> None:
        super().__init__(manifest)
        channels = COLORS if manifest.input == "grid" else 3
        self._printed = bool(manifest.settings.get("printed"))
        self.towers = nn.ModuleList(_Tower(channels + n, width, self._printed) for n in (1, 2))

    def cells(self, picture: Picture) -> Cells:
        return Cells.everywhere(picture) if self._printed else Cells(picture)

    def energy(self, batch: Batch, arity: int) -> Energy:
        return partial(self.on_images, batch, batch.images())

    def on_images(self, batch: Batch, images: Tensor, masks: Tensor, labels: Tensor) -> Tensor:
        """The energy with other images in place of the batch's own, differentiable in them."""
        count, arity = masks.shape[1:3]
        canvas = batch.painted(masks.flatten(1, 2)).view(-1, arity, batch.height, batch.width)
        inputs = torch.cat([images.repeat_interleave(count, 0), canvas], 1)
        energies: Tensor = self.towers[arity - 1](inputs, labels.flatten(0, 1))
        return energies.view(-1, count)


class _Tower(nn.Module):
    """Table 5. Every other block halves the picture."""

    def __init__(self, channels: int, width: int, printed: bool) -> None:
        super().__init__()
        self.pool = torch.mean if printed else torch.amax
        self.stem = nn.Conv2d(channels, width, 3, padding=1)
        self.blocks = nn.ModuleList(
            _Block(before, after, halves=index % 2 == 0, labelled=printed or index >= 4)
            for index, (before, after) in enumerate(pairwise([width] * 3 + [2 * width] * 4))
        )
        self.head = nn.Linear(2 * width, 1)

    def forward(self, inputs: Tensor, labels: Tensor) -> Tensor:
        features = functional.leaky_relu(self.stem(inputs))
        for block in self.blocks:
            features = functional.leaky_relu(block(features, labels))
        energies: Tensor = self.head(self.pool(features, (2, 3)))
        return energies


class _Block(nn.Module):
    """Table 3, with Table 4's embedding of the label."""

    def __init__(self, before: int, after: int, halves: bool, labelled: bool) -> None:
        super().__init__()
        self.halves = halves
        self.convolutions = nn.ModuleList(
            spectral_norm(nn.Conv2d(channels + 2 * labelled, after, 3, padding=1))
            for channels in (before, after)
        )
        self.skip: nn.Module = nn.Identity()
        if halves:
            self.skip = nn.Sequential(
                nn.Conv2d(before, after, 1), nn.LeakyReLU(), nn.Conv2d(after, after, 1)
            )
        self.embed = None
        if labelled:
            self.embed = nn.Sequential(
                nn.Linear(LABEL_SIZE, 4 * LABEL_SIZE),
                nn.LeakyReLU(0.2),
                nn.Linear(4 * LABEL_SIZE, 4 * LABEL_SIZE),
                nn.LeakyReLU(0.2),
                nn.Linear(4 * LABEL_SIZE, 4),
            )

    def forward(self, inputs: Tensor, labels: Tensor) -> Tensor:
        codes = (self.embed(labels) if self.embed else labels[:, :0])[..., None, None]
        features = inputs
        for convolution, code in zip(self.convolutions, codes.tensor_split(2, 1), strict=True):
            planes = code.expand(-1, -1, *features.shape[2:])
            features = functional.leaky_relu(convolution(torch.cat([features, planes], 1)))
        features = features + self.skip(inputs)
        return functional.avg_pool2d(features, 2, ceil_mode=True) if self.halves else features
