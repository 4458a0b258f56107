"""The reader: a small U-Net from a page's darkness to what each pixel is."""

from itertools import pairwise

import torch
from torch import nn
from torch.nn import functional
from torch.nn.utils.fusion import fuse_conv_bn_weights

LAYERS = ("ink", "ridge", "text", "fill")
"""The outputs: ink without ruling and specks; the middle of strokes; and which ink is text or a
filled shape."""

STRIDE = 16
"""The sides of an input are multiples of this."""

_WIDTHS = (16, 32, 48, 64)


class _Layer(nn.Module):
    def __init__(self, before: int, after: int, stride: int = 1) -> None:
        super().__init__()
        self.conv = nn.Conv2d(before, after, 3, stride, 1, bias=False)
        self.norm = nn.BatchNorm2d(after)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        if self.training:
            return functional.relu(self.norm(self.conv(x)))
        norm = self.norm
        assert norm.running_mean is not None and norm.running_var is not None
        weight, bias = fuse_conv_bn_weights(
            self.conv.weight,
            None,
            norm.running_mean,
            norm.running_var,
            norm.eps,
            norm.weight,
            norm.bias,
        )
        return functional.conv2d(x, weight, bias, self.conv.stride, 1).relu_()


class Reader(nn.Module):
    """It works at half the resolution and below, for about 4,500 multiplications a pixel."""

    def __init__(self) -> None:
        super().__init__()
        steps = list(pairwise(_WIDTHS))
        self.stem = nn.Conv2d(1, _WIDTHS[0], 6, 2, 2)
        self.downs = nn.ModuleList(nn.Sequential(_Layer(a, b, 2), _Layer(b, b)) for a, b in steps)
        self.middle = nn.Sequential(
            _Layer(_WIDTHS[-1], _WIDTHS[-1]), _Layer(_WIDTHS[-1], _WIDTHS[-1])
        )
        self.narrows = nn.ModuleList(nn.Conv2d(b, a, 1) for a, b in steps)
        self.ups = nn.ModuleList(_Layer(a, a) for a, _ in steps)
        self.head = nn.Conv2d(_WIDTHS[0], 4 * len(LAYERS), 3, padding=1)

    def forward(self, darkness: torch.Tensor) -> torch.Tensor:
        """(batch, 1, height, width) to log-odds at half the size, four channels to a layer."""
        x = self.stem(darkness).contiguous(memory_format=torch.channels_last).relu()
        skips = []
        for down in self.downs:
            skips.append(x)
            x = down(x)
        x = x + self.middle(x)
        for narrow, up in zip(self.narrows[::-1], self.ups[::-1], strict=True):
            x = up(skips.pop() + functional.interpolate(narrow(x), scale_factor=2.0))
        odds: torch.Tensor = self.head(x)
        return odds
