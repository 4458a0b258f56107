"""The reader: a small U-Net from a page's darkness to what each pixel is."""

from itertools import pairwise

from zeroc.packs.networks import ops
from zeroc.packs.networks.layers import Chain, Conv, Network, Norm, compiled
from zeroc.packs.networks.ops import Array

LAYERS = ("ink", "ridge", "text", "fill")
"""The outputs: ink without ruling and specks; the middle of strokes; and which ink is text or a
filled shape."""

STRIDE = 16
"""The sides of an input are multiples of this."""

_WIDTHS = (16, 32, 48, 64)


class Block(Network):
    def __init__(self, before: int, after: int, stride: int = 1, size: int = 3) -> None:
        self.conv, self.norm = Conv(before, after, size, stride, bias=False), Norm(after)

    def __call__(self, x: Array) -> Array:
        return ops.relu(self.norm(self.conv(x)))


class Reader(Network):
    """It works at half the resolution and below, for about 4,500 multiplications a pixel."""

    def __init__(self) -> None:
        steps, widest = list(pairwise(_WIDTHS)), _WIDTHS[-1]
        self.stem = Conv(1, _WIDTHS[0], 6, 2)
        self.downs = Chain(*(Chain(Block(a, b, 2), Block(b, b)) for a, b in steps))
        self.middle = Chain(Block(widest, widest), Block(widest, widest))
        self.narrows = Chain(*(Conv(b, a, 1) for a, b in steps))
        self.ups = Chain(*(Block(a, a) for a, _ in steps))
        self.head = Conv(_WIDTHS[0], 4 * len(LAYERS), 3)

    @compiled
    def __call__(self, darkness: Array) -> Array:
        """(batch, 1, height, width) to each layer's probabilities, from 0 to 255."""
        return ops.pixel_shuffle(255 * ops.sigmoid(self.logits(darkness)))

    def logits(self, darkness: Array) -> Array:
        """Log-odds at half the size, four channels to a layer."""
        x = ops.relu(self.stem(darkness))
        skips = []
        for down in self.downs.steps:
            skips.append(x)
            x = down(x)
        x = x + self.middle(x)
        for narrow, up in zip(self.narrows.steps[::-1], self.ups.steps[::-1], strict=True):
            x = up(skips.pop() + ops.upsample(narrow(x), "nearest"))
        return self.head(x)
