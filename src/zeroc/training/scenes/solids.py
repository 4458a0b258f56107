"""Cubes, spheres and cylinders on a floor, and where rays meet them. Vectors are (3, n)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, final

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]

SKY, FLOOR = -1, 0
"""What a ray may meet besides a solid. Solid i has the number i + 1."""


@final
@dataclass(frozen=True)
class Solid:
    """A convex core, rounded by a ball, that stands on the plane z = 0."""

    shape: str
    """`cube`, `sphere` or `cylinder`."""
    x: float
    y: float
    radius: float
    """Half the height."""
    turn: float = 0.0
    bevel: float = 0.1
    """The radius of the edges, as a share of `radius`."""

    @property
    def centre(self) -> Floats:
        return np.array([[self.x], [self.y], [self.radius]], np.float32)

    @property
    def bound(self) -> float:
        """The radius of a ball that holds the solid."""
        return self.radius * {"sphere": 1.001, "cylinder": 2**0.5, "cube": 3**0.5}[self.shape]

    def nearest(self, points: Floats) -> tuple[Floats, Floats]:
        """The distance to the surface and its normal, for points relative to the centre."""
        ball = self.radius * (1.0 if self.shape == "sphere" else self.bevel)
        core = self.radius - ball
        if self.shape == "cube":
            cos, sin = np.cos(self.turn), np.sin(self.turn)
            axes = np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]], np.float32)
            offset = points - axes.T @ (axes @ points).clip(-core, core)
        else:
            offset = points * (1 - core / np.maximum(length(points[:2]), core + 1e-9))
            offset[2] = points[2] - points[2].clip(-core, core)
        distance = length(offset)
        return distance - ball, offset / distance


class Hits(NamedTuple):
    """What some rays meet first: its number, the point and the normal there, and the rays."""

    numbers: NDArray[np.int8]
    points: Floats
    normals: Floats
    rays: Floats

    def only(self, indices: NDArray[np.intp]) -> "Hits":
        return Hits(self.numbers[indices], *(vectors.take(indices, 1) for vectors in self[1:]))


def dot(first: Floats, second: Floats) -> Floats:
    product: Floats = np.einsum("in,in->n", first, second)
    return product


def length(vectors: Floats) -> Floats:
    return np.sqrt(dot(vectors, vectors) + 1e-12)


def unit(vectors: Floats) -> Floats:
    return vectors / length(vectors)


def trace(solids: Sequence[Solid], origins: Floats, directions: Floats) -> Hits:
    """Follow rays, whose directions have unit length, to the first surface."""
    falls = directions[2] < -1e-3
    numbers = np.where(falls, FLOOR, SKY).astype(np.int8)
    depths = np.where(falls, origins[2] / np.maximum(-directions[2], 1e-3), 1e3)
    normals = np.zeros_like(directions)
    normals[2] = 1
    along, squares = dot(origins, directions), dot(origins, origins)
    for number, solid in enumerate(solids, 1):
        centre = solid.centre[:, 0]
        closest = centre @ directions - along
        outside = squares - 2 * centre @ origins + (centre @ centre - solid.bound**2)
        rays = np.flatnonzero((closest * closest > outside) & ((closest > 0) | (outside < 0)))
        start, heading = origins.take(rays, 1) - solid.centre, directions.take(rays, 1)
        depth = np.maximum(closest[rays] - solid.bound, 0)
        for _ in range(6):  # Newton's method never steps through a convex surface.
            distance, normal = solid.nearest(start + depth * heading)
            approach = -dot(normal, heading)
            depth += distance / np.maximum(approach, 1e-3)
        met = (distance < 4e-3) & (approach > 0) & (depth < depths[rays])
        rays = rays[met]
        numbers[rays], depths[rays], normals[:, rays] = number, depth[met], normal[:, met]
    return Hits(numbers, origins + depths * directions, normals, directions)
