"""Building blocks of the convolutional networks."""

from typing import final

from zeroc.packs.networks import ops
from zeroc.packs.networks.layers import Chain, Conv, Network, Norm
from zeroc.packs.networks.ops import Array


def block(inputs: int, outputs: int, stride: int = 1, gap: int = 1) -> Chain:
    """A 3×3 convolution, normalised and rectified."""
    return Chain(Conv(inputs, outputs, 3, stride, gap, bias=False), Norm(outputs), ops.relu)


def channels_first(pixels: Array) -> Array:
    """(batch, height, width, channels) as the networks take it."""
    return pixels.swapaxes(1, 3).swapaxes(2, 3)


@final
class Stem(Network):
    """The first layer. It also sees local contrast, without which faint edges are learned late."""

    def __init__(self, inputs: int, outputs: int, stride: int) -> None:
        self.convolution = Conv(inputs + 3, outputs, stride + 2, stride, bias=False)
        self.norm = Norm(outputs)

    def __call__(self, pixels: Array) -> Array:
        """Read channels of values up to 255, the first three being RGB."""
        values = pixels / 64 - 2
        rgb = values[:, :3]
        contrast = 2 * ops.tanh(12 * (rgb - ops.local_mean(rgb)))
        return ops.relu(self.norm(self.convolution(ops.join(values, contrast))))
