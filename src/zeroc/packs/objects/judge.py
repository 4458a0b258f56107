"""The network that scores concepts on any mask, and relations on any two."""

from collections.abc import Sequence
from typing import NamedTuple, final

import numpy as np
import torch
from numpy.typing import NDArray
from PIL import Image
from torch import Tensor, nn

from zeroc.packs.heads import Head
from zeroc.packs.objects.layers import Stem, block
from zeroc.pictures.region import Region

CROP = 32

_FRAME, _PLACE, _LOOK = 8, 6, 16


class Views(NamedTuple):
    """What the judge is shown of each mask."""

    crops: Tensor
    """(masks, CROP, CROP, 4) bytes: a square of the picture around the mask, and the mask."""
    frames: Tensor
    """(masks, 8): the box as shares of the picture, and the logarithms of its sizes."""
    places: Tensor
    """(masks, 6): the centre and the box, in widths of the picture."""


def views(rgb: NDArray[np.uint8], regions: Sequence[Region]) -> Views:
    """Cut out the regions of a (height, width, 3) picture."""
    height, width = rgb.shape[:2]
    image = Image.fromarray(rgb)
    crops = np.empty((len(regions), CROP, CROP, 4), np.uint8)
    frames = np.empty((len(regions), _FRAME), np.float32)
    places = np.empty((len(regions), _PLACE), np.float32)
    for index, region in enumerate(regions):
        top, left, bottom, right = region.box
        side = round(1.1 * max(region.crop.shape) + 0.025 * np.sqrt(height * width))
        row, column = (top + bottom - side) // 2, (left + right - side) // 2
        mask = Image.fromarray(region.crop * np.uint8(255))
        crops[index, ..., :3] = _square(image, row, column, side)
        crops[index, ..., 3] = _square(mask, row - top, column - left, side)
        frames[index, :4] = 4 * np.divide(region.box, (height, width, height, width)) - 2
        sizes = np.divide([*region.crop.shape, np.sqrt(region.area), width / 9], height)
        frames[index, 4:] = 3 * np.log(6 * sizes)
        places[index] = np.divide([*region.cells().mean(axis=0), *region.box], width)
    return Views(*map(torch.from_numpy, (crops, frames, places)))


def _square(image: Image.Image, top: int, left: int, side: int) -> NDArray[np.uint8]:
    square = image.crop((left, top, left + side, top + side))
    return np.asarray(square.resize((CROP, CROP), Image.Resampling.BILINEAR))


@final
class Judge(nn.Module):
    """Describes each mask once. A pair then costs only two small perceptrons."""

    def __init__(self, width: int, concepts: int, relations: int) -> None:
        super().__init__()
        self.concepts, self.relations = concepts, relations
        self.convolutions = nn.Sequential(
            Stem(4, width, 2),
            block(width, width),
            block(width, 2 * width, 2),
            block(2 * width, 2 * width),
            block(2 * width, 3 * width, 2),
            nn.Flatten(),
            nn.Linear(3 * width * (CROP // 8) ** 2, 4 * width, bias=False),
            nn.BatchNorm1d(4 * width),
            nn.ReLU(inplace=True),
        )
        self.direct = nn.Linear(4 * width, concepts + _LOOK)
        self.framed = Head(4 * width + _FRAME, 128, 128, concepts + _LOOK)
        # A layer cannot have no outputs, and a pack may have no relations.
        self.by_place = Head(3 * _PLACE, 64, 64, max(1, relations))
        self.by_look = Head(3 * (concepts + _LOOK) + _PLACE, 96, 96, max(1, relations))

    def describe(self, seen: Views) -> Tensor:
        """(masks, concepts + more): the concepts' outputs, then what else relations need."""
        features = self.convolutions(seen.crops)
        return 2 * (self.direct(features) + self.framed(torch.cat([features, seen.frames], 1)))

    def relate(self, descriptions: Tensor, places: Tensor, pairs: Tensor) -> Tensor:
        """(pairs, relations) outputs for (pairs, 2) indices of masks."""
        concepts, more = descriptions.split([self.concepts, _LOOK], 1)
        first, second = torch.cat([3 * concepts.detach().sigmoid(), more.tanh()], 1)[pairs.T]
        offset = places[pairs[:, 1]] - places[pairs[:, 0]]
        wide, close = 2 * (4 * offset).tanh(), (24 * offset).tanh()
        by_place = self.by_place(torch.cat([wide, close, 3 * wide.abs() - 2], 1))
        by_look = self.by_look(torch.cat([first, second, first * second, wide], 1))
        return (8 * by_place + 2 * by_look)[:, : self.relations]
