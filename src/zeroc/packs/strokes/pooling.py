"""What the heads are told of a mask, and of a pair: pooled answers and box coordinates."""

from collections.abc import Sequence
from typing import final

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from zeroc.packs.strokes.network import FEATURES
from zeroc.packs.strokes.sites import Sites
from zeroc.pictures.region import Region

Floats = NDArray[np.float32]

_LOCAL = FEATURES + 7
MASK_INPUTS = 2 * _LOCAL + 13
PAIR_INPUTS = 3 * _LOCAL + 33


@final
class Pooled:
    """Some regions of a picture, as the sites under them and around them."""

    def __init__(self, sites: Sites, regions: Sequence[Region]) -> None:
        self._sites = sites
        self._inside = sites.under(regions)
        self._local = np.hstack([sites.features, sites.kinds, sites.ends])
        self._adjacent = self._linked(np.ones(sites.neighbors.shape, np.float32))
        self._around = (self._inside @ self._adjacent + self._inside).sign()
        self._frame = _mean(self._inside, sites.frame)[:, :4].clip(-3, 3)
        self._kinds = _mean(self._inside, sites.kinds)[:, :4]
        brightness = sites.colors.max(axis=1, keepdims=True)
        hue = sites.colors / brightness.clip(0.01)
        first, second = np.split(_mean(self._inside, np.hstack([hue, hue**2]))[:, :6], 2, axis=1)
        self._hue, self._hue_spread = first, np.sqrt((second - first**2).sum(axis=1).clip(0))
        ratio = np.divide(sites.lattice.shape, sites.foreground.shape)
        points = [region.cells() * ratio for region in regions]
        self._middle = np.reshape([cells.mean(axis=0) for cells in points], (-1, 2))
        spreads = [np.cov(cells.T, ddof=0) + np.diag(ratio**2) / 12 for cells in points]
        self._spread = np.reshape(spreads, (-1, 2, 2))
        shown = [sites.foreground[region.window()][region.crop].mean() for region in regions]
        self._shown = np.array(shown)

    def masks(self) -> Floats:
        """(regions, MASK_INPUTS)"""
        sites, inside = self._sites, self._inside
        outside = self._around - inside
        columns = [_mean(inside, self._local), _mean(outside, self._local)]
        for axis in (0, 1):
            member = np.append(sites.kinds[:, 1 + axis] + sites.kinds[:, 3], 0)
            pull = sites.links[:, axis] * member[:-1, None] * member[sites.neighbors]
            reached = inside @ self._linked(pull)
            within, beyond = (reached * inside).sum(axis=1), (reached * outside).sum(axis=1)
            possible = ((inside @ self._adjacent) * inside).sum(axis=1)
            columns += [
                within / (possible + 1),
                np.log1p(beyond),
                5 * beyond / (within + beyond + 1),
            ]
        to_ground = _to_ground(self._frame)
        spread = to_ground @ self._spread @ to_ground.mT
        halves = _halves(spread)
        skew = 3 * spread[:, 0, 1] / halves.prod(axis=1)
        columns += [np.log(halves), np.abs(skew), self._shown, self._hue_spread, self._frame[:, :2]]
        return np.column_stack(columns).astype(np.float32)

    def pairs(self, pairs: NDArray[np.int64]) -> Floats:
        """(pairs, PAIR_INPUTS).

        The network's features are pooled only where the two masks meet, so that how they meet
        is judged apart from whatever else either meets.
        """
        a, b = pairs.T
        inside, around = self._inside, self._around
        contacts = (inside[a] * inside[b], inside[a] * around[b], around[a] * inside[b])
        columns = [_mean(contact, self._local) for contact in contacts]
        to_ground = _to_ground((self._frame[a] + self._frame[b]) / 2)
        apart = (to_ground @ (self._middle[b] - self._middle[a])[..., None])[..., 0]
        first, second = (_halves(to_ground @ self._spread[i] @ to_ground.mT) for i in (a, b))
        gaps = [apart + s * first + t * second for s in (-1, 1) for t in (-1, 1)]
        overlap = np.minimum(first, apart + second) - np.maximum(-first, apart - second)
        columns += [np.arcsinh(np.hstack([apart, first, second, overlap, *gaps]))]
        columns += [self._kinds[a], self._kinds[b], self._hue_spread[a], self._hue_spread[b]]
        columns += [3 * np.abs(self._hue[a] - self._hue[b]), self._shown[a], self._shown[b]]
        columns += [np.arcsinh(first.max(axis=1) - second.max(axis=1))]
        columns += [np.linalg.norm(self._hue[a] - self._hue[b], axis=1) ** 0.5]
        return np.column_stack(columns).astype(np.float32)

    def _linked(self, weights: Floats) -> sparse.csr_array:
        """The symmetric (n, n) matrix of (n, step) weights, over the steps of one or two sites."""
        sites = self._sites
        near, step = np.nonzero(sites.neighbors[:, :6] < sites.count)
        entries = weights[near, step], (near, sites.neighbors[near, step])
        matrix = sparse.csr_array(entries, (sites.count, sites.count), np.float32)
        return matrix + matrix.T


def _mean(masks: sparse.csr_array, values: Floats) -> Floats:
    """Each mask's mean of (n, k) values, and as a last column its size on a log scale."""
    size = masks.sum(axis=1)[:, None]
    return np.hstack([masks @ values / size.clip(1), np.log1p(size) / 2])


def _to_ground(frame: Floats) -> Floats:
    """(n, 2, 2) matrices from steps on the lattice to steps in ground cells."""
    height, width, lean, rise = np.exp(frame[:, 0]), np.exp(frame[:, 1]), *frame[:, 2:].T
    rows = [[1 / height, -rise / height], [-lean / width, 1 / width]]
    return np.array(rows).transpose(2, 0, 1)


def _halves(spread: Floats) -> Floats:
    """Half the height and width of the boxes that have these (n, 2, 2) covariances."""
    return np.sqrt(3 * spread.diagonal(axis1=1, axis2=2))
