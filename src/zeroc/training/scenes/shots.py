"""Random rendered scenes of strokes, for the models `3d` and `paper-3d`. None holds an F.

A scene is a 16×16 grid of strokes, combs, ladders, outlines and blocks, extruded and ray traced.
Half are shot on the paper's stage at 32 to 256 pixels, and half with any camera, light, colours and
background at 32 to 160.
"""

import io
from dataclasses import dataclass, replace
from itertools import permutations
from typing import final

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

from zeroc.pictures.picture import Picture
from zeroc.pictures.region import Region
from zeroc.training.scenes import geometry
from zeroc.training.scenes.example import Example
from zeroc.training.scenes.extruded import Floats, Render, Stage, Vector, render
from zeroc.training.scenes.geometry import Grid
from zeroc.training.scenes.grids import line_scene

_SIZE = 16


@final
@dataclass(frozen=True)
class Shot:
    """A rendered grid with its true lines."""

    grid: Grid
    stage: Stage
    view: Render
    lines: list[Region]
    """In the grid."""

    def strokes(self) -> NDArray[np.int8]:
        """(2, height, width): the number from 1 of each pixel's horizontal and vertical line.

        Lines that meet share the top of the cell where they do. Its rim and walls go to the line
        that they run along.
        """
        numbers = np.zeros((2, self.grid.size + 1), np.int8)
        for number, line in enumerate(self.lines, 1):
            numbers[_axis(line), line.cells() @ (self.grid.shape[1], 1)] = number
        seen = numbers[:, self.view.cells]
        shared = seen.all(axis=0)
        out = np.abs(self.view.offsets[shared]).T
        seen[:, shared] *= (out.max(axis=0) < 0.499) | (out >= out[::-1])
        return seen

    def ends(self) -> NDArray[np.int8]:
        """(2, cells), by direction: 1 at a line's end, 0 elsewhere in it, and -1 outside."""
        ends = np.full((2, self.grid.size), -1, np.int8)
        for line in self.lines:
            cells = line.cells() @ (self.grid.shape[1], 1)
            ends[_axis(line), cells] = 0
            ends[_axis(line), cells[[0, -1]]] = 1
        return ends

    def frames(self) -> Floats:
        """(4, cells): log height and log width as shares of the picture, and the sides' slopes."""
        rows, columns = np.indices(self.grid.shape).reshape(2, -1)
        tops = np.stack([columns + 0.5, np.ones(rows.size), len(self.grid) - rows - 0.5], 1)
        here = self.stage.project(tops)
        down, right = (self.stage.project(tops + step) - here for step in [(0, 0, -1), (1, 0, 0)])
        sizes = np.log([down[:, 0], right[:, 1]])
        return np.stack([*sizes, down[:, 1] / down[:, 0], right[:, 0] / right[:, 1]])


def _axis(line: Region) -> int:
    return int(geometry.direction(line) == "vertical")


def random_shot(rng: np.random.Generator, swollen: bool = False) -> Shot:
    """Half are taken on the authors' stage or near it, and half on any other.

    `swollen` scenes are all near the authors', with outlines pushed so far that close strokes
    nearly merge.
    """
    while True:
        grid = _figures(rng) if rng.random() < 0.88 else line_scene(rng, _SIZE).picture.cells
        if swollen or rng.random() < 0.5:
            stage, grid = _authors_stage(rng), np.where(grid, 1 + grid % 2, 0)
            shares = [0.42, 0.06, 0.07, 0.45] if swollen else [0.66, 0.08, 0.1, 0.16]
            size = int(rng.choice([32, 64, 128, 256], p=shares))
        else:
            stage = _any_stage(rng)
            size = int(rng.choice([32, int(rng.integers(33, 65)), int(rng.integers(65, 161))]))
        if swollen:
            stage = replace(stage, pushes=(0.38 if size == 256 else 0.25, 0.5))
        lines = geometry.lines(grid)
        if not geometry.holds_f(lines):
            view = _photograph(grid, stage, size, rng)
            if (view.cells >= 0).any():
                return Shot(grid, stage, view, lines)


def small_scene(rng: np.random.Generator) -> Example:
    """A few figures on the authors' stage at 32×32, with the pixels of each line."""
    while True:
        grid = _figures(rng, (1, 4))
        grid = np.where(grid, 1 + grid % 2, 0)
        lines = geometry.lines(grid)
        if not geometry.holds_f(lines):
            break
    view = render(grid, _authors_stage(rng), rng, (32, 32), rng.uniform(0, 0.6))
    lines = [line for line in lines if view.mask(line).any()]
    relations = {
        (first, name, second)
        for (first, a), (second, b) in permutations(enumerate(lines), 2)
        for name in geometry.line_relations(a, b)
    }
    regions = [Region.from_mask(view.mask(line)) for line in lines]
    return Example(Picture.from_rgb(view.rgb), regions, [{"line"}] * len(lines), relations)


def _figures(rng: np.random.Generator, counts: tuple[int, int] = (3, 8)) -> Grid:
    """Figures that mostly keep a cell or two apart. Some of unlike colours touch."""
    grid = np.zeros((_SIZE, _SIZE), np.int32)
    colors = rng.integers(1, 10) + np.arange(rng.choice([1, 2, 2, 2, 4]))
    for _ in range(rng.integers(*counts)):
        stamp, color = _figure(rng), 1 + rng.choice(colors) % 9
        taken = grid == color if rng.random() < 0.12 else grid > 0
        taken = ndimage.maximum_filter(taken, 3 if rng.random() < 0.55 else 5) | (grid > 0)
        clashes = np.lib.stride_tricks.sliding_window_view(taken, stamp.shape)[..., stamp]
        free = np.argwhere(~clashes.any(axis=2))
        if len(free):
            top, left = free[rng.integers(len(free))]
            grid[top : top + stamp.shape[0], left : left + stamp.shape[1]][stamp] = color
    return grid


def _figure(rng: np.random.Generator) -> NDArray[np.bool_]:
    """A block, a stroke, or a rail whose arms make either corners or Ts, and may cross it."""
    kind = rng.choice(["block", "stroke", "corners", "tees"], p=[0.08, 0.05, 0.36, 0.51])
    if kind == "block":
        return np.ones(rng.integers(2, 9, size=2), bool)
    length = int(rng.integers(3, 15 if rng.random() < 0.15 else 11)) + (kind == "tees")
    if kind == "corners" and rng.random() < 0.2:
        length = 3
    canvas = np.zeros((length, 21), bool)
    canvas[:, 10] = True
    arm = int(rng.integers(2, 9))
    rows = [0, length - 1][: rng.choice([1, 2, 2])] if kind == "corners" else []
    row = int(rng.choice([1, 1, 2, 2, 3, 4, 5])) if kind == "tees" else 2
    while kind != "stroke" and row < length - 1 - (kind == "corners"):
        if kind == "tees" or rng.random() < 0.15:
            rows.append(row)
        row += int(rng.choice([2, 2, 2, 3, 3, 4, 5, 7]))
    for row in rows:
        reach = arm if rng.random() < 0.8 else rng.integers(1, 9)
        crosses = 0 < row < length - 1 and (kind == "corners" or rng.random() < 0.1)
        behind = rng.integers(1, 4) * crosses
        if rng.random() < 0.1:
            reach, behind = behind, reach
        canvas[row, 10 - behind : 11 + reach] = True
    if rows and rng.random() < 0.3 and canvas[rows, 10 : 11 + arm].sum() == canvas[rows].sum():
        canvas[:, 10 + arm] = True
    stamp = Region.from_mask(canvas).crop[:, :_SIZE]
    return np.rot90(stamp, int(rng.integers(4)))[:: 1 if rng.random() < 0.5 else -1]


def _authors_stage(rng: np.random.Generator) -> Stage:
    stage, spread = Stage(), rng.choice([0.2, 1.0])
    return replace(
        stage,
        eye=_vector(rng.normal(stage.eye, spread)),
        target=_vector(rng.normal(stage.target, spread)),
        light=_vector(rng.normal(stage.light, spread)),
        field=(1.0, 4 / 3 if rng.random() < 0.08 else 1.0),  # POV-Ray's default is 4:3.
        gamma=rng.choice([1.0, 2.2]),
    )


def _any_stage(rng: np.random.Generator) -> Stage:
    tilt, yaw = np.radians([rng.uniform(35, 80), np.clip(rng.normal(0, 11), -25, 25)])
    field = rng.uniform(0.4, 1.2)
    distance = max(rng.uniform(17, 29) / field, 19)
    target = rng.normal((8, 0, 8), (1.5, 0, 1.5))
    back = np.array([np.sin(yaw) * np.cos(tilt), np.sin(tilt), -np.cos(yaw) * np.cos(tilt)])
    light = (8, 0, 8) + rng.uniform((-1, 0.8, -1), (1, 1.5, 1)) * rng.uniform(7, 25)
    ambient, diffuse = rng.uniform((0.06, 0.45), (0.35, 0.9))
    backdrop = rng.choice(["black", "plain", "floor"], p=[0.5, 0.35, 0.15])
    background = (rng.random() + rng.normal(0, 0.08, 3)).clip(0, 1) * (backdrop != "black")
    colors = rng.random((40, 3)) ** rng.uniform(1, 2)
    colors *= rng.uniform(0.55, 1, (40, 1)) / colors.max(axis=1, keepdims=True)
    if backdrop != "black":  # Grey strokes would vanish into a grey ground.
        colors = colors[np.argsort(np.ptp(colors, axis=1) < 0.35, kind="stable")]
    return Stage(
        _vector(target + distance * back),
        _vector(target),
        (field, field),
        _vector(light),
        ambient,
        diffuse,
        phong=rng.uniform(0, 0.2),
        colors=[_vector(color) for color in colors[:9]],
        background=_vector(background),
        floor=backdrop == "floor",
        gamma=rng.choice([1.0, 2.2]),
        heights=(0.5, 1.7),
        pushes=(0.0, rng.choice([0.0, 0.3, 0.5])),
    )


def _photograph(grid: Grid, stage: Stage, size: int, rng: np.random.Generator) -> Render:
    """A square render. Some are smoothed by anti-aliasing, noisy, or compressed."""
    if size <= 80 and rng.random() < 0.1:
        fine = render(grid, stage, rng, (3 * size, 3 * size))
        rgb = np.asarray(Image.fromarray(fine.rgb).reduce(3))
        view = Render(rgb, fine.cells[1::3, 1::3], fine.offsets[1::3, 1::3], grid.shape)
    else:
        view = render(grid, stage, rng, (size, size), rng.uniform(0, 0.6))
    if size > 48 and rng.random() < 0.15:
        noisy = view.rgb + rng.normal(0, rng.choice([0, 0, 2, 4]), view.rgb.shape)
        file = io.BytesIO()
        image = Image.fromarray(noisy.clip(0, 255).astype(np.uint8))
        image.save(file, "JPEG", quality=int(rng.integers(75, 96)))
        view = replace(view, rgb=np.asarray(Image.open(file)))
    return view


def _vector(values: Floats) -> Vector:
    x, y, z = values.tolist()
    return x, y, z
