"""The dense network: what lies at each site, and which sites belong to the same stroke."""

from itertools import accumulate, pairwise
from typing import NamedTuple, final

from zeroc.packs.networks import ops
from zeroc.packs.networks.layers import Chain, Conv, Network, Norm, compiled
from zeroc.packs.networks.ops import Array
from zeroc.packs.strokes.lattice import CHANNELS

LINKS = ((0, 1), (1, 0), (1, 1), (1, -1), (0, 2), (2, 0), (0, 4), (4, 0))
"""The steps, in rows and columns, from a site to those that it may be linked with."""

FEATURES = 24
_FINE = 16
_DILATIONS = ((1, 1), (2, 1), (2, 1), (1, 1))


class Maps(NamedTuple):
    """(batch, channels, rows, columns) each. A stroke has one of two directions."""

    features: Array
    kinds: Array
    """4 logits: a foreground site is in no stroke, in the first direction's, the second's, both."""
    links: Array
    """By direction and step, the logit that two sites in strokes are in the same one."""
    ends: Array
    """By direction, the logit that a site in a stroke is at its end."""
    frame: Array
    """A ground cell's log height and log width in sites, and the slopes of its two sides."""
    cover: Array
    """The weights and bias of a linear test for foreground on the pixels near a site."""


_OUTPUTS = (4, 2 * len(LINKS), 2, 4, CHANNELS + 1)


@final
class SiteNet(Network):
    """Residual blocks at half the sites' resolution, with a skip connection around them."""

    def __init__(self, width: int) -> None:
        self.fine = Chain(*_layer(CHANNELS, _FINE, 4, stride=2), ops.relu)
        self.down = Chain(*_layer(_FINE, width, 4, stride=2))
        pairs = ([_layer(width, width, 3, gap=gap) for gap in gaps] for gaps in _DILATIONS)
        self.blocks = Chain(*(Chain(ops.relu, *a, ops.relu, *b) for a, b in pairs))
        self.up = Chain(ops.relu, *_layer(width, 4 * FEATURES, 1), ops.pixel_shuffle)
        self.skip = Conv(_FINE, FEATURES, 1)
        self.out = Conv(FEATURES, sum(_OUTPUTS), 1)

    def __call__(self, inputs: Array) -> Maps:
        """`inputs` is (batch, 4, 2 × rows, 2 × columns), with even numbers of rows and columns."""
        maps = self._maps(inputs)
        return Maps(*(maps[:, a:b] for a, b in pairwise(accumulate((0, FEATURES, *_OUTPUTS)))))

    @compiled
    def _maps(self, inputs: Array) -> Array:
        fine = self.fine(inputs)
        coarse = self.down(fine)
        for block in self.blocks.steps:
            coarse = coarse + block(coarse)
        features = ops.relu(self.up(coarse) + self.skip(fine))
        return ops.join(features, self.out(features))


def foreground_logits(cover: Array, pixels: Array) -> Array:
    """(batch, height, width) for (batch, 4, height, width) pixels of any size."""
    test = ops.resize(cover, pixels.shape[2:])
    return 4 * ((test[:, :-1] * pixels).sum(1) + test[:, -1])


def _layer(inputs: int, outputs: int, size: int, stride: int = 1, gap: int = 1) -> list[Network]:
    return [Conv(inputs, outputs, size, stride, gap, bias=False), Norm(outputs)]
