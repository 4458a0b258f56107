"""Scenes of separate objects, and the true concepts and relations of those objects."""

from collections.abc import Sequence
from itertools import permutations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from zeroc.pictures.picture import Picture
from zeroc.pictures.region import Region
from zeroc.training.scenes.example import Example

COLORS = ("gray", "red", "blue", "green", "brown", "purple", "cyan", "yellow")
SOLID_SHAPES = ("cube", "sphere", "cylinder")
FLAT_SHAPES = ("square", "circle", "triangle")
SIZES = ("large", "small")
MATERIALS = ("metal", "rubber")

NEAR = 0.14
"""Near objects have centres closer than this share of the picture's width."""
ALIGNED = 0.02
"""Centres closer than this share of the width along an axis are level on it."""


class Thing(NamedTuple):
    """What one object is. A flat shape has no material."""

    color: str
    shape: str
    size: str
    material: str | None = None


class Still(NamedTuple):
    """A picture of things."""

    rgb: NDArray[np.uint8]
    """(height, width, 3)"""
    numbers: NDArray[np.uint8]
    """(height, width): thing i has the number i + 1, and the background 0."""
    things: Sequence[Thing]


def labelled(still: Still, unions: Sequence[tuple[int, int]] = ()) -> Example:
    """The visible things with all that holds of them, followed by `unions` of two things.

    A union is no object. It has a colour, shape, size or material, for the purpose of the
    `same-` relations, when both its members have.
    """
    masks = {
        index: Region(box[0].start, box[1].start, still.numbers[box] == index + 1)
        for index, box in enumerate(ndimage.find_objects(still.numbers))
        if box
    }
    groups: list[Sequence[int]] = [[index] for index in masks]
    groups += [pair for pair in unions if set(pair) <= masks.keys()]
    regions = [Region.union(masks[index] for index in group) for group in groups]
    traits = [
        set.intersection(*({*zip(Thing._fields, still.things[i], strict=True)} for i in group))
        for group in groups
    ]
    centres = [(region.cells().mean(axis=0) / still.rgb.shape[1]).tolist() for region in regions]
    relations = []
    for first, second in permutations(range(len(groups)), 2):
        down, right = (b - a for a, b in zip(centres[first], centres[second], strict=True))
        holds = {f"same-{trait}": bool(value) for trait, value in traits[first] & traits[second]}
        holds |= {"left-of": right > ALIGNED, "above": down > ALIGNED}
        holds["near"] = down**2 + right**2 < NEAR**2
        relations += [(first, name, second) for name in holds if holds[name]]
    concepts = [{"object", *filter(None, still.things[index])} for index in masks]
    concepts += [set() for _ in groups[len(masks) :]]
    return Example(Picture.from_rgb(still.rgb), regions, concepts, relations)
