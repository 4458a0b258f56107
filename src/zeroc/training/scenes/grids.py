"""Random training scenes for the packs that read grids. None holds a benchmark concept."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import permutations

import numpy as np

from zeroc.pictures.components import label_components, labelled_regions
from zeroc.pictures.picture import ARC_PALETTE, Picture
from zeroc.pictures.region import Region
from zeroc.training.scenes import geometry
from zeroc.training.scenes.example import Example
from zeroc.training.scenes.geometry import Grid
from zeroc.training.scenes.outlines import Stamp, comb, outline, shapes, turned

COLORS = {**ARC_PALETTE, "white": (255, 255, 255)}
_RGB = np.array(list(COLORS.values()))


def line_scene(rng: np.random.Generator, size: int = 16, clutter: float = 0.2) -> Example:
    """Strokes that meet, cross and nearly do, with a share of `clutter`. Never an F.

    The lines come first among the regions. Objects that are no lines follow, without a concept.
    """
    grid = np.zeros((size, size), np.int32)
    colors = _palette(rng)
    strokes: list[Region] = []
    for _ in range(rng.integers(2, 11)):
        trial = grid.copy()
        stamp = _clutter(rng, size) if rng.random() < clutter else _stroke(rng, size)
        _put(trial, stamp, _spot(rng, stamp, strokes, size), rng.choice(colors))
        found = geometry.lines(trial)
        if not geometry.holds_f(found):
            grid, strokes = trial, found
    others = [region for region in _objects(grid) if not geometry.direction(region)][:6]
    concepts = [{"line", str(geometry.direction(stroke))} for stroke in strokes]
    regions = strokes + others
    labels = concepts + [set() for _ in others]
    return Example(
        Picture.from_grid(grid), regions, labels, _pairs(regions, geometry.line_relations)
    )


def shape_scene(rng: np.random.Generator, size: int = 20) -> Example:
    """Rectangles, blocks, E shapes and near misses: nested, touching and merged.

    Never one of the hierarchical concepts, and never a relation of an `e-shape`.
    """
    while True:
        grid = np.zeros((size, size), np.int32)
        colors = _palette(rng)
        placed: list[Region] = []
        for _ in range(rng.integers(1, 6)):
            host = placed[rng.integers(len(placed))] if placed and rng.random() < 0.5 else None
            room = np.array(host.crop.shape) - 2 if host else np.array([size, size])
            stamp = _shape(rng, *np.maximum(room, 3).tolist())
            if host:
                slack = np.maximum(room - stamp.shape, 0)
                spot = np.array(host.box[:2]) + 1 + [_between(rng, 0, int(n)) for n in slack]
            else:
                spot = _spot(rng, stamp, placed, size)
            placed.append(_put(grid, stamp, spot, rng.choice(colors)))
        found = shapes(grid)
        if len(found["rect"]) <= 30 and not geometry.holds_hierarchical(
            found["rect"], found["e-shape"]
        ):
            break
    named = {region: {name} for name, regions in found.items() for region in regions}
    named |= {r: set() for r in _objects(grid)[:8] + geometry.lines(grid)[:2] if r not in named}
    regions, labels = list(named), list(named.values())
    relations = _pairs(regions, geometry.box_relations)
    relations = [(i, name, j) for i, name, j in relations if "e-shape" not in labels[i] | labels[j]]
    return Example(Picture.from_grid(grid), regions, labels, relations)


def layout_scene(rng: np.random.Generator, size: int = 16) -> Example:
    """Tangles, blobs, strokes and their exact or slightly changed copies, in any colours."""
    grid = np.zeros((size, size), np.int32)
    colors = _palette(rng)
    placed: list[Region] = []
    for _ in range(rng.integers(2, 9)):
        stamp = _clutter(rng, size) if rng.random() < 0.5 else _stroke(rng, size)
        if not placed and rng.random() < 0.35:
            stamp = _tangle(rng, min(size, 30))
        elif placed and placed[-1].area < 60 and rng.random() < 0.4:
            stamp = placed[-1].crop
            stamp = (stamp, stamp, turned(stamp, rng), _flipped(rng, stamp))[rng.integers(4)]
        spot = _spot(rng, stamp, placed if rng.random() < 0.6 else [], size)
        placed.append(_put(grid, stamp, spot, rng.choice(colors)))
    objects, strokes = _objects(grid), geometry.lines(grid)
    pieces = [strokes[i] for i in rng.permutation(len(strokes))[:5]]
    pieces += [Region.union(objects[i] for i in rng.integers(len(objects), size=2)) for _ in "ab"]
    regions = list(dict.fromkeys(objects + pieces))
    picture = _recolored(rng, Picture.from_grid(grid))
    labels: list[set[str]] = [{"object"} if region in objects else set() for region in regions]
    for region, names in zip(regions, labels, strict=True):
        rgb = picture.rgb[region.window()][region.crop]
        if (rgb == rgb[0]).all():
            names.add(list(COLORS)[np.square(_RGB - rgb[0]).sum(axis=1).argmin()])
    relations = _pairs(regions, lambda a, b: geometry.layout_relations(grid, a, b))
    return Example(picture, regions, labels, relations)


def _pairs(
    regions: Sequence[Region], relate: Callable[[Region, Region], set[str]]
) -> list[tuple[int, str, int]]:
    ordered = permutations(enumerate(regions), 2)
    return [(i, name, j) for (i, a), (j, b) in ordered for name in sorted(relate(a, b))]


def _objects(grid: Grid) -> list[Region]:
    return labelled_regions(label_components(grid))


def _palette(rng: np.random.Generator) -> list[int]:
    return [int(color) for color in rng.permutation(9)[: rng.choice([1, 1, 2, 2, 3, 9])] + 1]


def _recolored(rng: np.random.Generator, picture: Picture) -> Picture:
    """Give the cell numbers ARC's colours, black and white, colours near those, or any."""
    table = rng.permutation(_RGB) + rng.normal(0, rng.choice([0, 0, 25, 90]), _RGB.shape)
    table = table.clip(0, 255).astype(np.uint8)
    if len(np.unique(table, axis=0)) < len(table):
        return picture
    return replace(picture, rgb=table[picture.cells])


def _between(rng: np.random.Generator, low: int, high: int) -> int:
    """A whole number from `low` to `high`, often at or next to one of the two."""
    if rng.random() < 0.4:
        return int(np.clip(rng.choice([low, low, low + 1, high - 1, high, high]), low, high))
    return int(rng.integers(low, high + 1))


def _stroke(rng: np.random.Generator, size: int) -> Stamp:
    length = rng.integers(2, (size if rng.random() < 0.6 else min(size, 8)) + 1)
    return np.ones((1, length) if rng.random() < 0.5 else (length, 1), bool)


def _clutter(rng: np.random.Generator, size: int) -> Stamp:
    height, width = rng.integers(1, (size // 2 if rng.random() < 0.3 else 5) + 1, size=2).tolist()
    kind = rng.integers(4)
    if kind == 0:
        return turned(np.eye(min(height, 40), dtype=bool), rng)
    if kind == 1:
        noise = rng.random((min(height, 7), min(width, 7))) < rng.uniform(0.3, 0.9)
        return Region.from_mask(noise).crop if noise.any() else np.ones((1, 1), bool)
    return outline(height, width) if kind == 2 else np.ones((height, width), bool)


def _tangle(rng: np.random.Generator, size: int) -> Stamp:
    """The largest piece of noise or of a broken lattice."""
    height, width = rng.integers(4, size + 1, size=2).tolist()
    ink = rng.random((height, width)) < rng.uniform(0.55, 0.95)
    if rng.random() < 0.5:
        ruled = (rng.random((height, 1)) < 0.35) | (rng.random(width) < 0.35)
        ink = ruled & (rng.random((height, width)) < rng.uniform(0.8, 1.05))
    ink[0, 0] = True
    return max(_objects(ink.astype(np.int32)), key=lambda piece: piece.area).crop


def _shape(rng: np.random.Generator, rows: int, columns: int) -> Stamp:
    """A shape or a near miss that fits the room if it can."""
    height, width = _between(rng, 3, rows), _between(rng, 3, columns)
    kind = rng.choice(["rect", "e", "comb", "block", "clutter"], p=[0.35, 0.33, 0.14, 0.09, 0.09])
    if kind == "clutter":
        return _clutter(rng, 12) if rng.random() < 0.6 else _stroke(rng, max(rows, columns))
    if kind == "rect":
        stamp = outline(height, width)
    elif kind == "block":
        stamp = np.ones((min(height - 1, 30), min(width - 1, 30)), bool)
    else:
        sideways = height < 5 or (width >= 5 and rng.random() < 0.5)
        spine, arm = (width, height) if sideways else (height, width)
        arms = [0, _between(rng, 2, spine - 3), spine - 1] if spine >= 5 else [0, spine - 1]
        if kind == "comb":
            arms = [row for row in arms if rng.random() < 0.8]
            arms += rng.integers(spine, size=rng.integers(0 if arms else 1, 3)).tolist()
        stamp = comb(spine, arm, arms)[:, :: rng.choice([1, -1])]
        stamp = stamp.T if sideways else stamp
    return _flipped(rng, stamp) if rng.random() < 0.15 else stamp


def _flipped(rng: np.random.Generator, stamp: Stamp) -> Stamp:
    """The stamp with one cell dropped or added."""
    changed = stamp.copy()
    among = stamp.ravel().nonzero()[0] if rng.random() < 0.6 else np.arange(stamp.size)
    changed.flat[rng.choice(among)] ^= True
    return Region.from_mask(changed).crop if changed.any() else stamp


def _spot(
    rng: np.random.Generator, stamp: Stamp, others: Sequence[Region], size: int
) -> np.ndarray:
    """Where to put a stamp: anywhere, or on, at or just off something that is there."""
    if not others or rng.random() < 0.25:
        return rng.integers(0, np.maximum(size - np.array(stamp.shape), 0) + 1)
    top, left, bottom, right = others[int(rng.integers(len(others)))].box
    anchor = np.array([_between(rng, top, bottom - 1), _between(rng, left, right - 1)])
    handle = [
        _between(rng, 0, n - 1) if rng.random() < 0.6 else (n - 1) * rng.integers(2)
        for n in stamp.shape
    ]
    miss = rng.choice([0, 0, 0, 0, 0, 1, -1, 1, -1, 2, -2], size=2)
    return anchor - handle + miss


def _put(grid: Grid, stamp: Stamp, spot: np.ndarray, color: int) -> Region:
    """Draw a stamp, moved and cut as needed to lie in the grid."""
    stamp = Region.from_mask(stamp[: grid.shape[0], : grid.shape[1]]).crop
    top, left = np.clip(spot, 0, np.array(grid.shape) - stamp.shape).tolist()
    region = Region(top, left, stamp)
    grid[region.window()][stamp] = color
    return region
