"""What the finder and the judge are shown of a labelled picture, and the right answers."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from zeroc.packs.objects.finder import canvas_shape
from zeroc.pictures.region import Region
from zeroc.training.scenes.example import Example


def objects_of(example: Example) -> list[Region]:
    """The regions that have a concept: those that the finder should propose."""
    return [r for r, names in zip(example.regions, example.concepts, strict=True) if names]


def window(
    example: Example, canvas: int, side: int, rng: np.random.Generator
) -> tuple[NDArray[np.uint8], NDArray[np.int32]]:
    """A square of the canvas, mostly around an object: its pixels and its objects' numbers."""
    picture, objects = example.picture, objects_of(example)
    numbers = np.zeros(picture.shape, np.int32)
    for number, region in enumerate(sorted(objects, key=lambda r: -r.area), 1):
        numbers[region.window()][region.crop] = number
    full = np.array(canvas_shape(picture.shape, canvas))
    scale, extent = picture.shape / full, np.minimum(full, side)
    corner = rng.uniform(0, full - extent)
    if objects and rng.random() < 0.75:
        middle = np.reshape(objects[rng.integers(len(objects))].box, (2, 2)).mean(axis=0)
        corner = (middle / scale - rng.uniform(0.2, 0.8, 2) * extent).clip(0, full - extent)
    top, left = corner * scale
    bottom, right = np.minimum((corner + extent) * scale, picture.shape)

    def cut(pixels: NDArray[np.integer], resampling: Image.Resampling) -> Image.Image:
        size = int(extent[1]), int(extent[0])
        square = Image.fromarray(pixels).resize(size, resampling, (left, top, right, bottom))
        return square.crop((0, 0, side, side))

    return (
        np.asarray(cut(picture.rgb, Image.Resampling.BILINEAR)),
        np.asarray(cut(numbers, Image.Resampling.NEAREST)),
    )


def nudged(region: Region, shape: tuple[int, int], rng: np.random.Generator) -> Region:
    """A mask stretched to a box that is a little off, as a proposal's is.

    Without this, a judge that has few examples tells them apart by their exact boxes.
    """
    spread = rng.random() * (1 + 0.04 * max(region.crop.shape))
    box = (region.box + rng.normal(0, spread, 4)).round().clip(0, shape * 2)
    top, left, bottom, right = map(int, box)
    if bottom <= top or right <= left:
        return region
    size = right - left, bottom - top
    mask = np.asarray(Image.fromarray(region.crop).resize(size, Image.Resampling.NEAREST))
    return Region.from_mask(mask, top, left) if mask.any() else region


def decoys(example: Example, rng: np.random.Generator) -> list[Region]:
    """At most one mask that is no object: an object's mask moved, cut down or merged."""
    objects = objects_of(example)
    if not objects:
        return []
    region = objects[rng.integers(len(objects))]
    cells, extent, likeness = region.cells(), np.array(region.crop.shape), 0.25
    match rng.integers(4):
        case 0:
            cells += rng.integers(example.picture.shape) - cells[0]
        case 1:
            cells += rng.integers(-extent, extent + 1)
        case 2:
            middle = cells[rng.integers(len(cells))] + rng.integers(-extent, extent + 1) // 3
            cells = cells[np.linalg.norm((cells - middle) / extent, axis=1) < rng.uniform(0.1, 0.4)]
        case _:
            cells, likeness = Region.union(_closest(region, objects)[:2]).cells(), 0.65
    cells = cells[((cells >= 0) & (cells < example.picture.shape)).all(axis=1)]
    if not len(cells):
        return []
    decoy = Region.from_cells(cells)
    return [decoy] if all(decoy.iou(other) < likeness for other in objects) else []


def _closest(region: Region, others: Sequence[Region]) -> list[Region]:
    return sorted(others, key=lambda other: np.abs(np.subtract(other.box, region.box)).sum())
