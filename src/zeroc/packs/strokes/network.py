"""The dense network: what lies at each site, and which sites belong to the same stroke."""

from typing import NamedTuple, final

import torch
from torch import Tensor, nn
from torch.nn import functional

from zeroc.packs.strokes.lattice import CHANNELS

LINKS = ((0, 1), (1, 0), (1, 1), (1, -1), (0, 2), (2, 0), (0, 4), (4, 0))
"""The steps, in rows and columns, from a site to those that it may be linked with."""

FEATURES = 24
_FINE = 16
_DILATIONS = ((1, 1), (2, 1), (2, 1), (1, 1))


class Maps(NamedTuple):
    """(batch, channels, rows, columns) each. A stroke has one of two directions."""

    features: Tensor
    kinds: Tensor
    """4 logits: a foreground site is in no stroke, in the first direction's, the second's, both."""
    links: Tensor
    """By direction and step, the logit that two sites in strokes are in the same one."""
    ends: Tensor
    """By direction, the logit that a site in a stroke is at its end."""
    frame: Tensor
    """A ground cell's log height and log width in sites, and the slopes of its two sides."""
    cover: Tensor
    """The weights and bias of a linear test for foreground on the pixels near a site."""


_OUTPUTS = (4, 2 * len(LINKS), 2, 4, CHANNELS + 1)


@final
class Network(nn.Module):
    """Residual blocks at half the sites' resolution, with a skip connection around them."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.fine = nn.Sequential(*_layer(CHANNELS, _FINE, 4, stride=2), nn.ReLU(inplace=True))
        self.down = nn.Sequential(*_layer(_FINE, width, 4, stride=2))
        self.blocks = nn.ModuleList(
            nn.Sequential(
                nn.ReLU(),
                *_layer(width, width, 3, dilation=first),
                nn.ReLU(inplace=True),
                *_layer(width, width, 3, dilation=second),
            )
            for first, second in _DILATIONS
        )
        self.up = nn.Sequential(nn.ReLU(), *_layer(width, 4 * FEATURES, 1), nn.PixelShuffle(2))
        self.skip = nn.Conv2d(_FINE, FEATURES, 1)
        self.out = nn.Conv2d(FEATURES, sum(_OUTPUTS), 1)

    def forward(self, inputs: Tensor) -> Maps:
        """`inputs` is (batch, 4, 2 × rows, 2 × columns), with even numbers of rows and columns."""
        fine = self.fine(inputs.contiguous(memory_format=torch.channels_last))
        coarse = self.down(fine)
        for block in self.blocks:
            coarse = coarse + block(coarse)
        features = functional.relu(self.up(coarse) + self.skip(fine))
        return Maps(features, *self.out(features).split(_OUTPUTS, dim=1))


def foreground_logits(cover: Tensor, pixels: Tensor) -> Tensor:
    """(batch, height, width) for (batch, 4, height, width) pixels of any size."""
    test = functional.interpolate(cover, pixels.shape[2:], mode="bilinear")
    return 4 * ((test[:, :-1] * pixels).sum(1) + test[:, -1])


def _layer(
    inputs: int, outputs: int, kernel: int, stride: int = 1, dilation: int = 1
) -> tuple[nn.Module, nn.Module]:
    padding = dilation * ((kernel - 1) // 2)
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, padding, dilation, bias=False)
    return convolution, nn.BatchNorm2d(outputs)
