"""The shape of a mask: its turns, holes and walls."""

import numpy as np
from numpy.typing import NDArray

from zeroc.pictures.components import label_components
from zeroc.pictures.region import Region

Crop = NDArray[np.bool_]


def turns(crop: np.ndarray) -> list[np.ndarray]:
    """The four quarter turns, and then those of the transpose, which are the mirror images."""
    return [np.rot90(side, quarters) for side in (crop, crop.T) for quarters in range(4)]


def canonical(crop: Crop) -> tuple[tuple[int, ...], bytes]:
    """Equal for masks that are equal up to a turn or mirror image."""
    return min((one.shape, one.tobytes()) for one in turns(crop))


def holes(crop: Crop) -> Crop:
    """The cells outside the mask that cannot reach the border through cell sides."""
    return label_components(~np.pad(crop, 1))[1:-1, 1:-1] > 1


def encloses(outer: Region, inner: Region) -> bool:
    if not all(outer.box[i] < inner.box[i] and inner.box[i + 2] < outer.box[i + 2] for i in (0, 1)):
        return False
    return bool(holes(outer.crop)[inner.window(*outer.box[:2])][inner.crop].all())


def adjoins(first: Region, second: Region) -> bool:
    """Whether two masks share a cell, a side or a corner."""
    top, left = first.box[:2]
    steps = [(row, column) for row in (-1, 0, 1) for column in (-1, 0, 1)]
    return any(second.shared(Region(top + row, left + column, first.crop)) for row, column in steps)


def is_thick_box(region: Region) -> bool:
    """Whether a mask is a filled box but for one rectangular hole, in walls thicker than a cell."""
    crop = region.crop
    if min(crop.shape) < 3 or region.area in (crop.size, 2 * sum(crop.shape) - 4):
        return False
    hole = Region.from_mask(~crop)
    top, left = hole.box[:2]
    bottom, right = crop.shape[0] - hole.box[2], crop.shape[1] - hole.box[3]
    thinnest = min(top, left, bottom, right)
    even = thinnest == 1 and (top, left) == (bottom, right)
    return hole.area == hole.crop.size and (thinnest > 1 or even)


def unlikeness(crop: Crop, patterns: list[Crop]) -> float:
    """1 - the best IoU with any of the patterns, when the boxes share a corner."""
    best, area = 0.0, int(crop.sum())
    for pattern in patterns:
        if max(abs(a - b) for a, b in zip(crop.shape, pattern.shape, strict=True)) > 2:
            continue
        height, width = map(min, crop.shape, pattern.shape)
        for rows in (np.s_[:height], np.s_[-height:]):
            for columns in (np.s_[:width], np.s_[-width:]):
                shared = int((crop[rows, columns] & pattern[rows, columns]).sum())
                best = max(best, shared / (area + int(pattern.sum()) - shared))
    return 1 - best
