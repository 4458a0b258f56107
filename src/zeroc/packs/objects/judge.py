"""The network that scores concepts on any mask, and relations on any two."""

from collections.abc import Sequence
from operator import methodcaller
from typing import NamedTuple, final

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from zeroc.packs.networks import ops
from zeroc.packs.networks.layers import Chain, Linear, Network, Norm, compiled, perceptron
from zeroc.packs.networks.ops import Array
from zeroc.packs.objects.layers import Stem, block, channels_first
from zeroc.pictures.region import Region

CROP = 32

_FRAME, _PLACE, _LOOK = 8, 6, 16


class Views(NamedTuple):
    """What the judge is shown of each mask."""

    crops: Array
    """(masks, CROP, CROP, 4) bytes: a square of the picture around the mask, and the mask."""
    frames: Array
    """(masks, 8): the box as shares of the picture, and the logarithms of its sizes."""
    places: Array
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
    return Views(crops, frames, places)


def _square(image: Image.Image, top: int, left: int, side: int) -> NDArray[np.uint8]:
    square = image.crop((left, top, left + side, top + side))
    return np.asarray(square.resize((CROP, CROP), Image.Resampling.BILINEAR))


@final
class Judge(Network):
    """Describes each mask once. A pair then costs only two small perceptrons."""

    def __init__(self, width: int, concepts: int, relations: int) -> None:
        self.concepts, self.relations = concepts, relations
        self.convolutions = Chain(
            Stem(4, width, 2),
            block(width, width),
            block(width, 2 * width, 2),
            block(2 * width, 2 * width),
            block(2 * width, 3 * width, 2),
            methodcaller("flatten", 1),
            Linear(3 * width * (CROP // 8) ** 2, 4 * width, bias=False),
            Norm(4 * width, rank=2),
            ops.relu,
        )
        self.direct = Linear(4 * width, concepts + _LOOK)
        self.framed = perceptron(4 * width + _FRAME, 128, 128, concepts + _LOOK)
        # A layer cannot have no outputs, and a pack may have no relations.
        self.by_place = perceptron(3 * _PLACE, 64, 64, max(1, relations))
        self.by_look = perceptron(3 * (concepts + _LOOK) + _PLACE, 96, 96, max(1, relations))

    def describe(self, seen: Views) -> Array:
        """(masks, concepts + more): the concepts' outputs, then what else relations need."""
        features = self._features(channels_first(seen.crops))
        return 2 * (self.direct(features) + self.framed(ops.join(features, seen.frames)))

    def relate(self, descriptions: Array, places: Array, pairs: Array) -> Array:
        """(pairs, relations) outputs for (pairs, 2) indices of masks."""
        concepts, more = descriptions[:, : self.concepts], descriptions[:, self.concepts :]
        first, second = ops.join(3 * ops.sigmoid(ops.detach(concepts)), ops.tanh(more))[pairs.T]
        offset = places[pairs[:, 1]] - places[pairs[:, 0]]
        wide, close = 2 * ops.tanh(4 * offset), ops.tanh(24 * offset)
        by_place = self.by_place(ops.join(wide, close, 3 * abs(wide) - 2))
        by_look = self.by_look(ops.join(first, second, first * second, wide))
        return (8 * by_place + 2 * by_look)[:, : self.relations]

    @compiled
    def _features(self, crops: Array) -> Array:
        return self.convolutions(crops)
