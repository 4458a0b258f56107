"""Building blocks of the convolutional networks."""

from typing import final

import torch
import torch.nn.functional as F
from torch import Tensor, nn


def block(inputs: int, outputs: int, stride: int = 1, dilation: int = 1) -> nn.Module:
    """A 3×3 convolution, normalised and rectified."""
    convolution = nn.Conv2d(inputs, outputs, 3, stride, dilation, dilation, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


@final
class Stem(nn.Module):
    """The first layer. It also sees local contrast, without which faint edges are learned late."""

    def __init__(self, inputs: int, outputs: int, stride: int) -> None:
        super().__init__()
        self.convolution = nn.Conv2d(inputs + 3, outputs, stride + 2, stride, 1, bias=False)
        self.norm = nn.BatchNorm2d(outputs)

    def forward(self, pixels: Tensor) -> Tensor:
        """Read (batch, height, width, inputs) values up to 255, the first three being RGB."""
        values = pixels / 64 - 2
        rgb = values[..., :3].contiguous().permute(0, 3, 1, 2)
        contrast = 2 * (12 * (rgb - F.avg_pool2d(rgb, 3, 1, 1, count_include_pad=False))).tanh()
        both = torch.cat([values, contrast.permute(0, 2, 3, 1)], 3).permute(0, 3, 1, 2)
        return F.relu(self.norm(self.convolution(both)), inplace=True)
