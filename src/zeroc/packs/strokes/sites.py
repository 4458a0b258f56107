"""The dense network's answers on the foreground of one picture."""

from collections.abc import Sequence
from typing import final

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import expit, softmax

from zeroc.packs.strokes.lattice import CELL, SIDE, Lattice, contrast
from zeroc.packs.strokes.network import LINKS, Maps, SiteNet, foreground_logits
from zeroc.pictures.region import Region

_SIDES = (24, 192)
_TOLERANCE = 0.06
"""How far the log width of a ground cell may be from the best before reading again."""


@final
class Sites:
    """The n sites that stand for foreground pixels. Arrays have one row for each."""

    def __init__(self, network: SiteNet, rgb: NDArray[np.uint8]) -> None:
        self.lattice, maps, self.foreground = _look(network, rgb)
        witnesses = self.lattice.witnesses(self.foreground)
        shown = witnesses >= 0
        self.count = int(shown.sum())
        self._witnesses = witnesses[shown]
        numbers = np.full(self.lattice.shape, self.count)
        numbers[shown] = np.arange(self.count)
        self._of_pixel = np.where(
            self.foreground, numbers.ravel()[self.lattice.site_at], self.count
        )

        def rows(values: NDArray[np.float32]) -> NDArray[np.float32]:
            return values[0].transpose(1, 2, 0)[shown]

        self.features, self.frame = rows(maps.features), rows(maps.frame)
        self.kinds, self.ends = softmax(rows(maps.kinds), axis=1), expit(rows(maps.ends))
        self.links = expit(rows(maps.links)).reshape(self.count, 2, len(LINKS))
        """(n, direction, step) probabilities."""
        self.colors = rgb.reshape(-1, 3)[self._witnesses].astype(np.float32) / 255
        self.places = np.argwhere(shown)
        """(n, 2) rows and columns on the lattice."""
        reach = np.abs(LINKS).max()
        steps = self.places[:, None] + LINKS + reach
        padded = np.pad(numbers, reach, constant_values=self.count)
        self.neighbors = padded[steps[..., 0], steps[..., 1]]
        """(n, step): the site at the far end of each link, or n."""

    def region(self, members: NDArray[np.int64]) -> Region | None:
        """The pixels that some sites stand for, if there are any."""
        chosen = np.zeros(self.count + 1, bool)
        chosen[members] = True
        ratio = np.divide(self.foreground.shape, self.lattice.shape)
        top, left = (self.places[members].min(axis=0) * ratio).astype(int).tolist()
        bottom, right = ((self.places[members].max(axis=0) + 1) * ratio + 1).astype(int).tolist()
        mask = chosen[self._of_pixel[top:bottom, left:right]]
        return Region.from_mask(mask, top, left) if mask.any() else None

    def under(self, regions: Sequence[Region]) -> sparse.csr_array:
        """(regions, n): 1 where a site lies in a region."""
        held = [region.mask(self.foreground.shape).ravel()[self._witnesses] for region in regions]
        return sparse.csr_array(np.reshape(held, (len(regions), self.count)), dtype=np.float32)


def _look(network: SiteNet, rgb: NDArray[np.uint8]) -> tuple[Lattice, Maps, NDArray[np.bool_]]:
    """Run the network, and again at another scale if it finds the strokes too small or large."""
    pixels = contrast(rgb)

    def run(side: int) -> tuple[Lattice, Maps, NDArray[np.bool_]]:
        lattice = Lattice((rgb.shape[0], rgb.shape[1]), side)
        maps = network(lattice.resample(pixels)[None])
        return lattice, maps, foreground_logits(maps.cover, pixels[None])[0] > 0

    lattice, maps, foreground = first = run(SIDE)
    widths = maps.frame[0, 1][lattice.witnesses(foreground) >= 0]
    if not widths.size:
        return first
    finest = max(SIDE, 2 * max(rgb.shape[:2]))
    side = min(np.clip(SIDE * CELL / np.exp(np.median(widths)), *_SIDES), finest)
    coarse = finest == SIDE and side > SIDE / 1.5  # Few pixels are best read two sites to each.
    return first if coarse or abs(np.log(side / SIDE)) < _TOLERANCE else run(round(side))
