"""Grids extruded into solids and ray traced with Mitsuba, as in the paper's Appendix A.9.

Space is left-handed, as in POV-Ray: x runs along the columns, y is up, and z = rows − row runs
away from the camera. Mitsuba finds what each ray hits, and the shading is Phong's.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any, final

import numpy as np
from numpy.typing import NDArray

from zeroc.errors import ZeroCError
from zeroc.pictures.components import label_components
from zeroc.pictures.region import Region

Vector = tuple[float, float, float]
Floats = NDArray[np.float64]

_CORNERS = np.array(list(product((0, 1), repeat=3)))
_SIDES = np.array([(2, 3, 7, 6), (0, 1, 3, 2), (4, 5, 7, 6), (0, 2, 6, 4), (1, 3, 7, 5)])
_TRIANGLES = _SIDES[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
_NORMALS = np.array([(0, 1, 0), (-1, 0, 0), (1, 0, 0), (0, 0, -1), (0, 0, 1)], float)
_AROUND = np.array(list(product((-1, 0, 1), repeat=2)))


@final
@dataclass(frozen=True)
class Stage:
    """A camera, a light and a finish. The defaults are the authors', for a 16×16 grid."""

    eye: Vector = (8.0, 20.0, -8.8)
    target: Vector = (8.0, 0.0, 8.0)
    field: tuple[float, float] = (1.0, 1.0)
    """The picture's height and width at unit distance: 1 is 53.1°."""
    light: Vector = (8.0, 8.0, 8.0)
    ambient: float = 0.1
    diffuse: float = 0.6
    phong: float = 0.05
    colors: Sequence[Vector] = ((0.2, 0.9, 0.2), (0.9, 0.1, 0.9))
    """Of the grid's numbers from 1."""
    background: Vector = (0.0, 0.0, 0.0)
    floor: bool = False
    """Whether the background is a floor, which takes light and shadows."""
    gamma: float = 1.0
    heights: tuple[float, float] = (1.0, 1.5)
    pushes: tuple[float, float] = (0.0, 0.5)
    """Each object draws from these ranges its height and how far its outline is pushed out."""

    @cached_property
    def axes(self) -> Floats:
        """(3, 3): the camera's down, right and forward, as rows."""
        forward = np.subtract(self.target, self.eye)
        right = np.array([forward[2], 0.0, -forward[0]])
        axes = np.array([np.cross(right, forward), right, forward])
        return axes / np.linalg.norm(axes, axis=1, keepdims=True)

    def project(self, points: Floats) -> Floats:
        """(..., 3) points to (..., 2) shares of the picture's height and width."""
        seen = (points - self.eye) @ self.axes.T
        return seen[..., :2] / seen[..., 2:] / self.field + 0.5


@final
@dataclass(frozen=True)
class Render:
    """A picture of an extruded grid, and what each of its pixels shows."""

    rgb: NDArray[np.uint8]
    """(height, width, 3)"""
    cells: NDArray[np.int64]
    """(height, width): the flat index of the grid cell that is seen, or -1."""
    offsets: Floats
    """(height, width, 2): rows and columns from the middle of that cell to the point seen."""
    grid_shape: tuple[int, int]

    def mask(self, region: Region) -> NDArray[np.bool_]:
        """(height, width): the pixels that show a region of the grid."""
        shown: NDArray[np.bool_] = np.append(region.mask(self.grid_shape), False)[self.cells]
        return shown


def render(
    grid: NDArray[np.integer],
    stage: Stage,
    rng: np.random.Generator,
    shape: tuple[int, int] = (256, 256),
    phase: float = 0.5,
) -> Render:
    """Trace one ray per pixel, at `phase` of the way across it and down it.

    Reducing a larger picture by nearest neighbour gives the same as a small `shape`.
    """
    objects = label_components(grid)
    owners, boxes = _boxes(objects, stage, rng)
    rgb = np.empty((*shape, 3), np.uint8)
    rgb[:] = _encode(np.array(stage.background), stage)
    cells, offsets = np.full(shape, -1), np.zeros((*shape, 2))
    if not len(boxes):
        return Render(rgb, cells, offsets, grid.shape)
    corners = np.where(_CORNERS, boxes[:, None, 1], boxes[:, None, 0])
    rows, columns = _pixels(corners, stage, shape)
    across = ((np.stack([rows, columns], 1) + phase) / shape - 0.5) * stage.field
    rays = _unit(across @ stage.axes[:2] + stage.axes[2])
    scene = _scene(corners)
    distance, triangle = _trace(scene, np.broadcast_to(stage.eye, rays.shape), rays)
    solid = np.isfinite(distance)
    floor = ~solid & (rays[:, 1] < 0) & stage.floor
    distance[floor], triangle[~solid] = -stage.eye[1] / rays[floor, 1], 0
    seen = solid | floor
    rows, columns, rays = rows[seen], columns[seen], rays[seen]
    distance, triangle, solid = distance[seen], triangle[seen], solid[seen]
    points = stage.eye + rays * distance[:, None]
    box, side = np.divmod(triangle // 2, len(_SIDES))
    numbers = np.zeros(objects.max() + 1, int)
    numbers[objects] = grid
    palette = np.array([stage.background, *stage.colors])
    color = palette[numbers[owners[box]] * solid]
    rgb[rows, columns] = _encode(_shade(scene, stage, points, rays, _NORMALS[side], color), stage)
    places = np.stack([len(grid) - points[solid, 2], points[solid, 0]], 1) - 0.5
    nearest = _nearest_cells(objects, owners[box[solid]], places)
    cells[rows[solid], columns[solid]] = nearest @ (grid.shape[1], 1)
    offsets[rows[solid], columns[solid]] = places - nearest
    return Render(rgb, cells, offsets, grid.shape)


def _boxes(
    objects: NDArray[np.int64], stage: Stage, rng: np.random.Generator
) -> tuple[NDArray[np.int64], Floats]:
    """One box per run of cells in a row: its object, and (boxes, 2, 3) low and high corners."""
    heights = rng.uniform(*stage.heights, objects.max() + 1)
    pushes = rng.uniform(*stage.pushes, objects.max() + 1)
    edges = np.diff(objects, prepend=0, append=0) != 0
    rows, lefts = np.nonzero(edges[:, :-1] & (objects > 0))
    _, lasts = np.nonzero(edges[:, 1:] & (objects > 0))
    owners, far = objects[rows, lefts], len(objects) - rows
    push = pushes[owners]
    low = np.stack([lefts - push, 0 * push, far - 1 - push], 1)
    high = np.stack([lasts + 1 + push, heights[owners], far + push], 1)
    return owners, np.stack([low, high], 1)


def _pixels(corners: Floats, stage: Stage, shape: tuple[int, int]) -> tuple[NDArray[np.intp], ...]:
    """The rows and columns of the pixels that may show anything but the background."""
    wanted = np.full(shape, stage.floor)
    seen = stage.project(corners) * shape
    spans = np.concatenate([seen.min(axis=1) - 1, seen.max(axis=1) + 1], 1).clip(0).astype(int)
    for top, left, bottom, right in spans.tolist():
        wanted[top:bottom, left:right] = True
    return wanted.nonzero()


def _shade(
    scene: Any, stage: Stage, points: Floats, rays: Floats, normals: Floats, color: Floats
) -> Floats:
    toward = _unit(stage.light - points)
    cosine = np.einsum("ij,ij->i", normals, toward)
    lit = (cosine > 0) & np.isinf(_trace(scene, points + 1e-3 * normals, toward)[0])
    gleam = np.einsum("ij,ij->i", toward - 2 * cosine[:, None] * normals, rays).clip(0) ** 40
    matte = stage.ambient + stage.diffuse * cosine * lit
    shaded: Floats = color * matte[:, None] + (stage.phong * gleam * lit)[:, None]
    return shaded


def _nearest_cells(
    objects: NDArray[np.int64], owners: NDArray[np.int64], places: Floats
) -> NDArray[np.int64]:
    """(n, 2): the cell of each owner that is nearest to each of (n, 2) rows and columns."""
    nearest = places.round().astype(int)
    padded = np.pad(objects, 2)
    rim = np.flatnonzero(padded[nearest[:, 0] + 2, nearest[:, 1] + 2] != owners)
    around = nearest[rim, None] + _AROUND
    foreign = padded[around[..., 0] + 2, around[..., 1] + 2] != owners[rim, None]
    apart = around - places[rim, None]
    distance = np.einsum("ijk,ijk->ij", apart, apart) + 99 * foreign
    nearest[rim] = around[np.arange(len(rim)), distance.argmin(axis=1)]
    return nearest


def _unit(vectors: Floats) -> Floats:
    unit: Floats = vectors / np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[:, None]
    return unit


def _encode(light: Floats, stage: Stage) -> NDArray[np.uint8]:
    return (255 * light.clip(0, 1) ** (1 / stage.gamma)).round().astype(np.uint8)


def _mitsuba() -> Any:
    """Mitsuba, set to its vectorised variant."""
    try:
        import mitsuba

        if mitsuba.variant() != "llvm_ad_rgb":
            mitsuba.set_variant("llvm_ad_rgb")
    except ImportError as error:
        raise ZeroCError(
            "rendering needs Mitsuba and LLVM: pip install '.[render]' in a clone"
        ) from error
    return mitsuba


def _scene(corners: Floats) -> Any:
    """A Mitsuba scene of boxes without bottoms, from their (boxes, 8, 3) corners."""
    mi = _mitsuba()
    faces = _TRIANGLES + 8 * np.arange(len(corners))[:, None, None]
    mesh = mi.Mesh("boxes", corners.size // 3, faces.size // 3)
    parameters = mi.traverse(mesh)
    parameters["vertex_positions"] = corners.astype(np.float32).ravel()
    parameters["faces"] = faces.astype(np.uint32).ravel()
    parameters.update()
    return mi.load_dict({"type": "scene", "boxes": mesh}, parallel=False)


def _trace(scene: Any, origins: Floats, rays: Floats) -> tuple[Floats, NDArray[np.int64]]:
    """The distance to what each ray hits, which is infinite for nothing, and the triangle."""
    import drjit

    mi, count = _mitsuba(), len(rays)
    # Mitsuba compiles a kernel for each number of rays, so the number is a power of two.
    padded = np.full((2, 3, max(256, 1 << count.bit_length())), -1.0, np.float32)
    padded[0, :, :count], padded[1, :, :count] = origins.T, rays.T
    ray = mi.Ray3f(mi.Point3f(padded[0]), mi.Vector3f(padded[1]))
    hit = scene.ray_intersect_preliminary(ray, coherent=True)
    drjit.eval(hit.t, hit.prim_index)
    return hit.t.numpy()[:count].astype(float), hit.prim_index.numpy()[:count].astype(np.int64)
