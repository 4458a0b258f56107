"""A small network for shaded objects on a floor, as in the paper's CLEVR task (A.12)."""

from typing import final

import torch
from torch import Tensor, nn
from torch.nn import functional

from zeroc.langevin.beliefs import Beliefs, Believer, chance, starting_levels, take
from zeroc.langevin.cells import MAX_SIDE, Batch, Cells
from zeroc.packs.manifest import Manifest
from zeroc.pictures.picture import Picture

_POINT, _TRAITS = 6, 8
"""The dimensions of a pixel's point, and of what one relation compares."""
_NEAR = 4.0
"""The squared distance at which two points, or two traits, are as likely alike as not."""
_GAIN = 6.0
"""Colours and edges are faint on a gray floor, and are learned late unless they are amplified."""
_SURE = 8.0
"""The log-odds that a pixel shows one object only, and that no object relates to itself."""
_SPREAD = 16.0
"""The points' units across the picture. A small object is then about as wide as `_NEAR` allows."""


@final
class Solids(Believer):
    """Pixels of one object map to one point. A relation is a likeness of two objects' traits."""

    side = MAX_SIDE
    finds_foreground = True

    def __init__(self, manifest: Manifest, width: int) -> None:
        super().__init__(manifest)
        self._sizes = len(manifest.concepts), _TRAITS * max(1, len(manifest.relations))
        self.fine = nn.Sequential(_layer(5, width, stride=2), _layer(width, width))
        self.coarse = _layer(width, 2 * width, stride=2)
        self.context = nn.ModuleList(_layer(2 * width, 2 * width, gap=gap) for gap in (1, 2))
        self.narrow = nn.Conv2d(2 * width, width, 1)
        self.place = nn.Conv2d(width, 4 + _POINT, 3, padding=1)
        self.look = nn.Sequential(
            nn.Linear(3 * width, 4 * width), nn.ReLU(), nn.Linear(4 * width, sum(self._sizes))
        )
        self.levels = starting_levels()

    @torch.no_grad()
    def cells(self, picture: Picture) -> Cells:
        """The floor is shaded, so only the network can tell it from the objects."""
        foreground = self._read(Batch([Cells.everywhere(picture)], self.embeddings.device))[0]
        return Cells(picture, foreground[0].numpy(force=True) > 0)

    def beliefs(self, batch: Batch, chosen: Tensor) -> Beliefs:
        foreground, *maps = self._read(batch)
        places = (batch.places + 0.5) / batch.places.new_tensor([batch.height, batch.width])
        offsets, *features = (_at(one, places) for one in maps)
        points = offsets + functional.pad(_SPREAD * (places - 0.5), (0, _POINT - 2))
        together = _likeness(take(points, chosen), points).masked_fill(~batch.valid[:, None], -30)
        pooled = functional.normalize(chance(together.detach()), 1, 2) @ torch.cat(features, 2)
        concepts, traits = self.look(pooled).split(self._sizes, 2)
        return Beliefs(
            together, together.new_full(chosen.shape, _SURE), concepts, traits, foreground
        )

    def related(self, batch: Batch, chosen: Tensor, beliefs: Beliefs) -> Tensor:
        assert beliefs.traits is not None
        odds = torch.stack([_likeness(one, one) for one in beliefs.traits.split(_TRAITS, 2)], 3)
        itself = beliefs.together.gather(2, chosen[:, None].expand(odds.shape[:3])) > 0
        return odds.masked_fill(itself[..., None], -_SURE)

    def _read(self, batch: Batch) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """The foreground's log-odds, and smaller maps of offsets and of fine and coarse features.

        It is a U-Net, which sees every picture as a square.
        """
        rgb = _resized(batch.images(), self.side, self.side)
        gray, ramp = rgb.mean(1, keepdim=True), torch.linspace(-1, 1, self.side).to(rgb)
        rows = ramp[:, None].expand_as(gray)  # An object's size depends on its distance.
        edges = gray - functional.avg_pool2d(gray, 3, 1, 1, count_include_pad=False)
        inputs = torch.cat(
            [_GAIN * (rgb - gray) + 2 * gray - 1, (3 * _GAIN * edges).tanh(), rows], 1
        )
        fine = self.fine(inputs.contiguous(memory_format=torch.channels_last))
        coarse = self.coarse(fine)
        for layer in self.context:
            coarse = coarse + layer(coarse) / 2
        maps = self.place((fine + _resized(self.narrow(coarse), *fine.shape[2:])).relu())
        foreground = _resized(functional.pixel_shuffle(maps[:, :4], 2), batch.height, batch.width)
        return foreground[:, 0], maps[:, 4:], fine, coarse


def _layer(before: int, after: int, stride: int = 1, gap: int = 1) -> nn.Module:
    convolution = nn.Conv2d(before, after, 2 + stride, stride, gap, gap)
    nn.init.kaiming_uniform_(convolution.weight)
    return nn.Sequential(convolution, nn.ReLU(inplace=True))


def _resized(maps: Tensor, *shape: int) -> Tensor:
    return maps if maps.shape[2:] == shape else functional.interpolate(maps, shape, mode="bilinear")


def _at(maps: Tensor, places: Tensor) -> Tensor:
    """(B, N, channels): the nearest entries to (B, N, 2) places from 0 to 1 in square maps."""
    rows, columns = (places * maps.shape[2]).long().unbind(2)
    return take(maps.flatten(2).mT, rows * maps.shape[2] + columns)


def _likeness(first: Tensor, second: Tensor) -> Tensor:
    """(B, A, N) log-odds that (B, A, channels) and (B, N, channels) points are alike."""
    lengths = first.square().sum(2)[..., None] + second.square().sum(2)[:, None]
    return torch.baddbmm(_NEAR - lengths, first, second.mT, alpha=2)
