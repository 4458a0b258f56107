"""Candidate strokes, by average-linkage clustering of sites on their learned links."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from zeroc.packs.strokes.sites import Sites
from zeroc.pictures.components import connected_components
from zeroc.pictures.region import Region

Indices = NDArray[np.int64]

_MEMBERSHIPS = (0.4, 0.15, 0.04, 0.75)
"""A site joins the clustering if it is this likely to be in a stroke. Each is tried."""
_SURE = 0.98
"""A link this likely joins its sites at once."""
_ROUNDS = ((0.93, 0.88, 0.82, 0.75), (0.62, 0.5, 0.5), (0.35, 0.25))
"""The mean link that merges two clusters, in each round. Each group ends in candidates."""
_FEWEST_SITES = 7
_SAME = 0.75
"""The IoU above which a candidate repeats a likelier one."""
_MOST = 128


def propose(sites: Sites) -> list[Region]:
    """The likeliest reading of every stroke first, then other readings where it is unsure."""
    likely = sites.kinds[:, 1:3] + sites.kinds[:, 3:]
    # A site that is surely in some stroke goes to the likelier direction, however close the call.
    likely *= (1 - sites.kinds[:, :1]) / likely.max(axis=1, keepdims=True).clip(1e-6)
    tight, even, loose = _cluster(sites, np.reshape(_MEMBERSHIPS, (-1, 1, 1)) < likely.T)
    clusters = [c for layer in zip(even, tight, loose, strict=True) for cut in layer for c in cut]
    regions = (sites.region(members) for members in _distinct(clusters, sites.count))
    return list(dict.fromkeys(filter(None, regions)))


def _cluster(sites: Sites, members: NDArray[np.bool_]) -> Iterator[list[list[Indices]]]:
    """After each group of rounds, the clusters of each layer, largest first.

    `members` is (layers, directions, sites). All are clustered at once, as one graph.
    """
    layer, axis, site = np.nonzero(members)
    numbers = np.full((*members.shape[:2], sites.count + 1), -1)
    numbers[layer, axis, site] = np.arange(len(site))
    far = numbers[layer[:, None], axis[:, None], sites.neighbors[site]]
    near, step = np.nonzero(far >= 0)
    ends, links = np.stack([near, far[near, step]]), sites.links[site[near], axis[near], step]
    labels = connected_components(len(site), ends[:, links > _SURE].T)
    for rounds in _ROUNDS:
        for threshold in rounds:
            between = labels[ends[0]] != labels[ends[1]]
            ends, links = ends[:, between], links[between]
            labels = _merge(labels, ends, links, np.full(len(labels), threshold))
        swept = _merge(labels, ends, links, np.where(np.bincount(labels) < _FEWEST_SITES, 0.0, 1.0))
        sizes = np.bincount(swept)
        cut: list[list[Indices]] = [[] for _ in members]
        for label in np.argsort(-sizes, kind="stable")[
            : min((sizes >= _FEWEST_SITES).sum(), 4 * _MOST)
        ]:
            held = np.flatnonzero(swept == label)
            cut[layer[held[0]]].append(site[held])
        yield cut


def _merge(
    labels: Indices, ends: Indices, links: NDArray[np.float32], needed: NDArray[np.float64]
) -> Indices:
    """Join each cluster to its best neighbour, if their mean link is above its `needed`."""
    count = labels.max(initial=0) + 1
    first, second = np.concatenate([labels[ends], labels[ends[::-1]]], axis=1)
    pairs, which = np.unique(first * count + second, return_inverse=True)
    means = np.bincount(which, np.tile(links, 2)) / np.bincount(which)
    first, second = np.divmod(pairs, count)
    good = np.flatnonzero((means > needed[first]) & (first != second))
    good = good[np.argsort(-means[good], kind="stable")]
    best = good[np.unique(first[good], return_index=True)[1]]
    return connected_components(count, np.column_stack([first[best], second[best]]))[labels]


def _distinct(clusters: list[Indices], count: int) -> list[Indices]:
    kept: list[Indices] = []
    held, sizes = np.zeros((count, _MOST), bool), np.zeros(_MOST)
    for members in clusters:
        shared = held[members].sum(axis=0)
        if len(kept) < _MOST and (shared <= _SAME * (sizes + len(members) - shared)).all():
            held[members, len(kept)], sizes[len(kept)] = True, len(members)
            kept.append(members)
    return kept
