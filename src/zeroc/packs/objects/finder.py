"""The network that proposes masks, by mapping all pixels of an object to one point.

The idea is that of Neven et al., "Instance segmentation by jointly optimizing spatial
embeddings and clustering bandwidth" (CVPR 2019).
"""

from typing import NamedTuple, final

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from zeroc.packs.networks import ops
from zeroc.packs.networks.layers import Chain, Conv, Network, compiled
from zeroc.packs.networks.ops import Array
from zeroc.packs.objects.layers import Stem, block, channels_first
from zeroc.pictures.components import label_components
from zeroc.pictures.region import Region

STRIDE = 4
"""The side of a cell of the maps, in pixels of the canvas."""
RADIUS = 1.5
"""The points of one object lie within this distance of their mean, and all others outside."""
MOST = 128
"""The most proposals in one picture."""

_DIMENSIONS = 6
_SURE, _APART = 0.4, 1.5 * RADIUS
"""The least probability of a seed, and its least distance from the clusters already taken."""


class Maps(NamedTuple):
    """The finder's outputs. Rows and columns count cells."""

    foreground: Array
    """(batch, 2 rows, 2 columns) log-odds."""
    points: Array
    """(batch, dimensions, rows, columns): a cell's position plus a learned offset."""
    seeds: Array
    """(batch, rows, columns) log-odds that a cell's point is the mean of its object's."""


@final
class Finder(Network):
    """A U-Net at a quarter, an eighth and a sixteenth of the canvas."""

    def __init__(self, width: int) -> None:
        fine, middle, coarse = width, 2 * width, 3 * width
        self.fine = Chain(Stem(3, fine, STRIDE), block(fine, fine))
        self.middle = Chain(block(fine, middle, 2), block(middle, middle))
        self.coarse = block(middle, coarse, 2)
        self.context = Chain(*(block(coarse, coarse, gap=gap) for gap in (1, 2, 1)))
        self.narrow = Chain(Conv(coarse, middle, 1), Conv(middle, fine, 1))
        self.merge = Chain(block(middle, middle), block(fine, fine))
        self.head = Conv(fine, 4 + _DIMENSIONS + 1, 1)

    def __call__(self, canvases: Array) -> Maps:
        """Read (batch, height, width, 3) bytes whose sides are multiples of 16."""
        maps = self._maps(channels_first(canvases))
        positions = np.zeros((_DIMENSIONS, *maps.shape[2:]), np.float32)
        positions[:2] = np.indices(maps.shape[2:]) / 2
        foreground = ops.pixel_shuffle(maps[:, :4])[:, 0] - 2
        return Maps(foreground, ops.like(maps, positions) + maps[:, 4:-1], maps[:, -1] - 3)

    @compiled
    def _maps(self, canvases: Array) -> Array:
        fine = self.fine(canvases)
        middle = self.middle(fine)
        features = self.coarse(middle)
        for layer in self.context.steps:
            features = features + layer(features)
        ways_up = zip((middle, fine), self.narrow.steps, self.merge.steps, strict=True)
        for skip, narrow, merge in ways_up:
            features = merge(skip + ops.upsample(narrow(features), "bilinear"))
        return 2 * self.head(features)


def canvas_shape(shape: tuple[int, int], side: int) -> tuple[int, int]:
    """The size at which a picture is searched: about `side`² pixels, in multiples of 16."""
    stretch = float(np.clip(np.sqrt(shape[0] / shape[1]), 1 / 8, 8))
    return 16 * max(1, round(side * stretch / 16)), 16 * max(1, round(side / stretch / 16))


def instances(maps: Maps, shape: tuple[int, int]) -> list[Region]:
    """The disjoint masks, in a picture of `shape`, that the maps of one canvas describe."""
    centres = _centres(maps.points.reshape(_DIMENSIONS, -1).T, ops.sigmoid(maps.seeds.ravel()))
    foreground = ops.resize(maps.foreground[0], shape) > 0
    if not centres or not foreground.any():
        return []
    # Claims are enlarged, not points: between two objects' points may lie those of a third.
    numbers, strongest = np.zeros(shape, np.int32), np.where(foreground, np.float32(0), np.inf)
    for number, centre in enumerate(centres, 1):
        distances = np.linalg.norm(maps.points[0] - centre[:, None, None], axis=0)
        claim = ops.resize(ops.relu(2 * RADIUS - distances), shape)
        numbers[claim > strongest] = number
        np.maximum(strongest, claim, out=strongest)
    least = shape[0] * shape[1] / maps.seeds.size
    regions = [
        Region.from_mask(_without_specks(numbers[box] == number), box[0].start, box[1].start)
        for number, box in enumerate(ndimage.find_objects(numbers), 1)
        if box
    ]
    return sorted(region for region in regions if region.area >= least)


def _centres(points: Array, seeds: Array) -> list[Array]:
    """Take the surest cell and the cluster of points around its own, until no sure one is left."""
    points, seeds = points[seeds > _SURE], seeds[seeds > _SURE]
    centres: list[Array] = []
    while len(seeds) and len(centres) < MOST:
        members = np.linalg.norm(points - points[seeds.argmax()], axis=1) < RADIUS
        centres.append(seeds[members] @ points[members] / seeds[members].sum())
        left = ~members & (np.linalg.norm(points - centres[-1], axis=1) > _APART)
        points, seeds = points[left], seeds[left]
    return centres


def _without_specks(mask: NDArray[np.bool_]) -> NDArray[np.bool_]:
    pieces = label_components(mask)
    areas = np.bincount(pieces[mask])
    kept: NDArray[np.bool_] = (areas > areas.max() / 10)[pieces]
    return kept
