"""Groups of blobs that have one shape, at any size, quarter turn and mirroring."""

from collections.abc import Sequence

import numpy as np

from zeroc.discovery.blobs import SIDE, Blob

_ALIKE = 0.9
"""The correlation between the thumbnails of one shape."""
_RESIZED = 2.0
"""How many times as large as the first of its group a blob may be."""
_APART = 0.2
"""The logarithm of a size that is another."""
_LEADERS = 3000
"""The shapes that are remembered. Past that, the oldest that has not recurred is forgotten."""


def repeats(blobs: Sequence[Blob]) -> list[list[int]]:
    """The indices of each group of two or more: the largest first, each from its most typical."""
    leaders, sizes = np.zeros((_LEADERS, SIDE * SIDE), np.float32), np.ones(_LEADERS)
    groups: list[list[int]] = []
    for index, blob in enumerate(blobs):
        alike = (leaders[: len(groups)] @ _views(blob).T).max(axis=1)
        alike *= np.abs(np.log(sizes[: len(groups)] / blob.size)) < np.log(_RESIZED)
        if alike.max(initial=0) > _ALIKE:
            groups[alike.argmax()].append(index)
            continue
        if len(groups) < _LEADERS:
            at = len(groups)
            groups.append([])
        else:
            at = min(range(_LEADERS), key=lambda at: (len(groups[at]), groups[at][0]))
        groups[at], leaders[at], sizes[at] = [index], blob.thumbnail.ravel(), blob.size
    groups = sorted((group for group in groups if len(group) > 1), key=len, reverse=True)
    return [_from_typical(group, blobs) for group in groups]


def one_of_each_size(group: Sequence[int], blobs: Sequence[Blob]) -> list[int]:
    """The first of a group, and of each other size that recurs. Size tells plain symbols apart."""
    sizes, firsts = np.log([blobs[index].size for index in group]), list[int]()
    for at, size in enumerate(sizes):
        is_new = (np.abs(sizes[firsts] - size) > _APART).all()
        if is_new and (not firsts or (np.abs(sizes - size) < _APART / 4).sum() > 1):
            firsts.append(at)
    return [group[at] for at in firsts]


def _views(blob: Blob) -> np.ndarray:
    images = (blob.thumbnail, blob.thumbnail.T)
    return np.array([np.rot90(image, turn).ravel() for image in images for turn in range(4)])


def _from_typical(group: list[int], blobs: Sequence[Blob]) -> list[int]:
    voters = group[:: 1 + len(group) // 50]
    views = np.array([_views(blobs[index]) for index in voters])
    sizes = np.log([blobs[index].size for index in voters])

    def oddness(index: int) -> float:
        alike = (views @ blobs[index].thumbnail.ravel()).max(axis=1)
        return float(np.mean(abs(sizes - np.log(blobs[index].size)) - alike))

    return sorted(group, key=oddness)
