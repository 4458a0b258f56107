"""The network that proposes masks, by mapping all pixels of an object to one point.

The idea is that of Neven et al., "Instance segmentation by jointly optimizing spatial
embeddings and clustering bandwidth" (CVPR 2019).
"""

from typing import NamedTuple, final

import numpy as np
import torch
import torch.nn.functional as F
from numpy.typing import NDArray
from scipy import ndimage
from torch import Tensor, nn

from zeroc.packs.objects.layers import Stem, block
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

    foreground: Tensor
    """(batch, 2 rows, 2 columns) log-odds."""
    points: Tensor
    """(batch, dimensions, rows, columns): a cell's position plus a learned offset."""
    seeds: Tensor
    """(batch, rows, columns) log-odds that a cell's point is the mean of its object's."""


@final
class Finder(nn.Module):
    """A U-Net at a quarter, an eighth and a sixteenth of the canvas."""

    def __init__(self, width: int) -> None:
        super().__init__()
        fine, middle, coarse = width, 2 * width, 3 * width
        self.fine = nn.Sequential(Stem(3, fine, STRIDE), block(fine, fine))
        self.middle = nn.Sequential(block(fine, middle, 2), block(middle, middle))
        self.coarse = block(middle, coarse, 2)
        self.context = nn.ModuleList(block(coarse, coarse, dilation=d) for d in (1, 2, 1))
        self.narrow = nn.ModuleList([nn.Conv2d(coarse, middle, 1), nn.Conv2d(middle, fine, 1)])
        self.merge = nn.ModuleList([block(middle, middle), block(fine, fine)])
        self.head = nn.Conv2d(fine, 4 + _DIMENSIONS + 1, 1)

    def forward(self, canvases: Tensor) -> Maps:
        """Read (batch, height, width, 3) bytes whose sides are multiples of 16."""
        fine = self.fine(canvases)
        middle = self.middle(fine)
        features = self.coarse(middle)
        for layer in self.context:
            features = features + layer(features)
        for skip, narrow, merge in zip((middle, fine), self.narrow, self.merge, strict=True):
            features = merge(skip + F.interpolate(narrow(features), None, 2, "bilinear"))
        foreground, offsets, seeds = (2 * self.head(features)).split([4, _DIMENSIONS, 1], 1)
        positions = torch.zeros_like(offsets[0])
        positions[:2] = torch.from_numpy(np.indices(offsets.shape[2:]) / 2)
        return Maps(F.pixel_shuffle(foreground, 2)[:, 0] - 2, positions + offsets, seeds[:, 0] - 3)


def canvas_shape(shape: tuple[int, int], side: int) -> tuple[int, int]:
    """The size at which a picture is searched: about `side`² pixels, in multiples of 16."""
    stretch = float(np.clip(np.sqrt(shape[0] / shape[1]), 1 / 8, 8))
    return 16 * max(1, round(side * stretch / 16)), 16 * max(1, round(side / stretch / 16))


def instances(maps: Maps, shape: tuple[int, int]) -> list[Region]:
    """The disjoint masks, in a picture of `shape`, that the maps of one canvas describe."""
    centres = _centres(maps.points[0].flatten(1).T, maps.seeds.flatten().sigmoid())
    foreground = F.interpolate(maps.foreground[None], shape, mode="bilinear")[0, 0] > 0
    if not centres or not foreground.any():
        return []
    # Claims are enlarged, not points: between two objects' points may lie those of a third.
    numbers, strongest = np.zeros(shape, np.int32), np.where(foreground, np.float32(0), np.inf)
    for number, centre in enumerate(centres, 1):
        distances = (maps.points - centre[:, None, None]).square().sum(1, keepdim=True).sqrt()
        claim = F.interpolate((2 * RADIUS - distances).relu(), shape, mode="bilinear")[0, 0].numpy()
        numbers[claim > strongest] = number
        np.maximum(strongest, claim, out=strongest)
    least = shape[0] * shape[1] / maps.seeds.numel()
    regions = [
        Region.from_mask(_without_specks(numbers[box] == number), box[0].start, box[1].start)
        for number, box in enumerate(ndimage.find_objects(numbers), 1)
        if box
    ]
    return sorted(region for region in regions if region.area >= least)


def _centres(points: Tensor, seeds: Tensor) -> list[Tensor]:
    """Take the surest cell and the cluster of points around its own, until no sure one is left."""
    points, seeds = points[seeds > _SURE], seeds[seeds > _SURE]
    centres: list[Tensor] = []
    while len(seeds) and len(centres) < MOST:
        members = (points - points[seeds.argmax()]).norm(dim=1) < RADIUS
        centres.append(seeds[members] @ points[members] / seeds[members].sum())
        left = ~members & ((points - centres[-1]).norm(dim=1) > _APART)
        points, seeds = points[left], seeds[left]
    return centres


def _without_specks(mask: NDArray[np.bool_]) -> NDArray[np.bool_]:
    pieces = label_components(mask)
    areas = np.bincount(pieces[mask])
    kept: NDArray[np.bool_] = (areas > areas.max() / 10)[pieces]
    return kept
