"""A ray tracer for solids in a studio like that of CLEVR (Johnson et al., CVPR 2017).

It draws soft shadows, one diffuse bounce, and sharp and blurred reflections. Only shadows and
bounces are sampled, and they are smoothed within each surface, so that one ray per pixel gives
a clean picture. Noise would tell metal from rubber in training and fail to in real pictures.
"""

from collections.abc import Iterator, Sequence
from typing import final

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from zeroc.training.scenes.solids import FLOOR, SKY, Floats, Hits, Solid, dot, length, trace, unit

_CAMERA = (7.48, -6.51, 5.34)
_LAMPS = (  # Position, its jitter, radius, colour, intensity. The last one is the sun.
    ((6.45, -2.91, 4.26), 1.3, 0.25, (1.0, 0.9, 0.74), 33.0),
    ((-4.67, -4.01, 3.01), 1.3, 0.25, (0.6, 0.7, 1.0), 9.0),
    ((-1.17, 2.65, 5.82), 1.3, 0.5, (1.0, 1.0, 1.0), 13.0),
    ((11.66, -6.63, 25.82), 6.0, 6.0, (1.0, 1.0, 1.0), 460.0),
)
_UP = np.array([[0], [0], [1]], np.float32)
_LIFT = 0.01
"""How far from its surface a ray starts."""


@final
class Studio:
    """Solids under a camera, four lamps and a backdrop, all drawn at random around CLEVR's."""

    def __init__(
        self,
        solids: Sequence[Solid],
        albedos: Sequence[Sequence[float]],
        metal: Sequence[bool],
        rng: np.random.Generator,
    ) -> None:
        self._solids, self._rng = solids, rng
        # Indexed by what a ray meets: the floor, the solids and, last, the sky.
        floor = rng.uniform(0.6, 0.9) * rng.uniform(0.98, 1.02, 3)
        self._albedos = np.array([floor, *albedos, floor], np.float32).T
        self._metal = np.array([False, *metal, False])
        self._centres = np.hstack([_UP, *(solid.centre for solid in solids), _UP])
        self._eye = self._jitter(_CAMERA, 0.9)
        self._target, self._view = self._jitter((0, 0, 0), 0.3), rng.uniform(0.43, 0.49)
        self._lamps = [
            (
                self._jitter(position, jitter),
                radius * rng.uniform(0.6, 1.6),
                self._jitter(color, 0.04) * intensity * rng.lognormal(0, 0.3),
            )
            for position, jitter, radius, color, intensity in _LAMPS
        ]
        self._wall, self._wall_top = rng.uniform(0.2, 0.7), rng.uniform(0.4, 1.0)
        self._ambient, self._bounce = rng.uniform(0, 0.06), rng.uniform(0.5, 1)
        self._mirror, self._rough = rng.uniform(0.2, 0.7), rng.uniform(0.08, 0.25)
        self._brush, self._gloss = rng.uniform(0.3, 1), rng.uniform(0, 0.07)

    def numbers(self, shape: tuple[int, int]) -> NDArray[np.int8]:
        """(height, width): what each pixel shows. Solid i has the number i + 1."""
        return trace(self._solids, *self._rays(shape)).numbers.reshape(shape)

    def light(self, shape: tuple[int, int]) -> Floats:
        """(height, width, 3) linear light. White under full light is about 1."""
        hits = numbers, points, normals, _ = trace(self._solids, *self._rays(shape))
        surfaces = numbers.reshape(shape)
        direct = self._direct(points, normals)

        some = np.arange(numbers.size).reshape(shape)[::2, ::2].ravel()
        at, facing = points.take(some, 1), normals.take(some, 1)
        lit = self._direct(at, facing, self._scatter(shape, 3)) / (direct.take(some, 1) + 1e-6)
        bounce = self._seen(at + _LIFT * facing, unit(facing + self._scatter(shape, 5)), depth=0)
        light = direct * _smooth(lit, surfaces, 1.2)
        light += self._bounce * _smooth(bounce.clip(0, 1), surfaces, 2.3)
        light *= self._albedos.take(numbers, 1)

        rubber = np.flatnonzero((numbers > FLOOR) & ~self._metal[numbers])
        light[:, rubber] += self._gloss * self._highlights(hits.only(rubber), rough=0.35, brush=1)
        metal = np.flatnonzero(self._metal[numbers])
        light[:, metal] = self._reflected(hits.only(metal), depth=2)
        return light.T.reshape(*shape, 3)

    def _jitter(self, vector: Sequence[float], amount: float) -> Floats:
        return (vector + self._rng.uniform(-amount, amount, 3)).astype(np.float32)[:, None]

    def _scatter(self, shape: tuple[int, int], period: int) -> Floats:
        """Directions for every second row and column. Each square tile covers the sphere evenly."""
        order = self._rng.permutation(period**2).reshape(period, period)
        z, angle = (2 * order + 1) / period**2 - 1, 2.4 * order + self._rng.uniform(0, 2 * np.pi)
        tile = np.stack([*np.sqrt(1 - z**2) * [np.cos(angle), np.sin(angle)], z], dtype=np.float32)
        rows, columns = np.indices(((shape[0] + 1) // 2, (shape[1] + 1) // 2)) % period
        return tile.reshape(3, -1).take((rows * period + columns).ravel(), 1)

    def _rays(self, shape: tuple[int, int]) -> tuple[Floats, Floats]:
        ahead = unit(self._target - self._eye)
        right = unit(np.cross(ahead, _UP, axis=0))
        down = np.cross(ahead, right, axis=0)
        middle = (np.array(shape, np.float32)[:, None] - 1) / 2
        offsets = np.indices(shape, np.float32).reshape(2, -1) - middle
        rays = unit(ahead + np.hstack([down, right]) @ offsets * (2 * self._view / shape[1]))
        return self._eye.repeat(rays.shape[1], 1), rays

    def _beams(self, points: Floats) -> Iterator[tuple[Floats, Floats, Floats, Floats]]:
        """For each lamp: the way to it, its radius as an angle, its falloff and its colour."""
        for position, radius, color in self._lamps:
            distance = length(position - points)
            way = (position - points) / distance
            falloff = np.maximum(unit(position)[:, 0] @ way, 0) / distance**2
            if position[2] > 15:  # The sun lights the whole floor alike.
                falloff[:] = 1 / dot(position, position)
            yield way, radius / distance, falloff, color

    def _direct(self, points: Floats, normals: Floats, scatter: Floats | None = None) -> Floats:
        """What a white matte surface sends back from the lamps; with `scatter`, in shadow too."""
        total = np.zeros_like(points)
        for way, angle, falloff, color in self._beams(points):
            strength = falloff * np.maximum(dot(normals, way), 0)
            if scatter is not None:
                towards = unit(way + angle * scatter)
                strength *= trace(self._solids, points + _LIFT * normals, towards).numbers <= FLOOR
            total += color * strength
        return total

    def _highlights(self, hits: Hits, rough: float, brush: float) -> Floats:
        """The lamps in a GGX surface that is brushed around its upright axis."""
        numbers, points, normals, rays = hits
        around = np.cross(_UP, points - self._centres.take(numbers, 1), axis=0)
        around = unit(around - dot(around, normals) * normals)
        total = np.zeros_like(points)
        for way, angle, falloff, color in self._beams(points):
            half = unit(way - rays)
            wide, narrow = np.hypot(rough, angle / 3), np.hypot(rough * brush, angle / 3)
            z, x = dot(half, normals) ** 2, dot(half, around) ** 2
            spread = 1 / (wide * narrow * (x / narrow**2 + (1 - z - x) / wide**2 + z) ** 2)
            lit = (8 * dot(normals, way)).clip(0, 1)
            total += color * (falloff * lit * spread / (0.4 + 3.6 * np.abs(dot(normals, rays))))
        return total

    def _reflected(self, hits: Hits, depth: int) -> Floats:
        """The light that metal sends back: a mirror mixed with a rough finish."""
        numbers, points, normals, rays = hits
        start, mirrored = points + _LIFT * normals, rays - 2 * dot(rays, normals) * normals
        sharp = self._seen(start, mirrored, depth - 1) + self._highlights(hits, 0.01, 1)
        # The same few tilts for every pixel, in opposite pairs, blur without grain.
        tilts = 1.2 * self._rough * self._rng.standard_normal((3, 3, 1), np.float32)
        blurred = np.mean(
            [self._seen(start, unit(mirrored + tilt), 0) for tilt in (*tilts, *-tilts)]
            if depth > 1
            else [sharp],
            axis=0,
        )
        blurred += self._highlights(hits, self._rough, self._brush)
        return self._albedos.take(numbers, 1) * (blurred + self._mirror * (sharp - blurred))

    def _seen(self, origins: Floats, rays: Floats, depth: int) -> Floats:
        """The light along secondary rays. At depth 0 nothing casts a shadow or mirrors."""
        hits = numbers, points, normals, _ = trace(self._solids, origins, rays)
        bounce = self._ambient + 0.2 * (1 - normals[2])
        light = self._direct(points, normals) + bounce
        behind = (0.5 - 2 * unit(self._eye)[:2, 0] @ rays[:2]).clip(0, 1)
        wall = self._wall * behind * (6 * (self._wall_top - rays[2])).clip(0, 1)
        light = np.where(numbers == SKY, self._ambient + wall, light)
        if depth:
            floor = np.flatnonzero(numbers == FLOOR)
            light[:, floor] *= 1 - 0.8 * self._cover(points.take(floor, 1))
        light *= self._albedos.take(numbers, 1)
        if depth:
            metal = np.flatnonzero(self._metal[numbers])
            light[:, metal] = self._reflected(hits.only(metal), depth)
        return light

    def _cover(self, points: Floats) -> Floats:
        """Roughly how deep points of the floor lie in the shade of the solids, from 0 to 1."""
        cover = np.zeros_like(points[0])
        for solid in self._solids:
            cover += np.exp(-((length(points[:2] - solid.centre[:2]) / solid.bound) ** 2))
        return cover.clip(0, 1)


def _smooth(samples: Floats, surfaces: NDArray[np.int8], sigma: float) -> Floats:
    """Spread (3, n) samples at every second row and column over the pixels of their surfaces."""
    coarse = surfaces[::2, ::2]
    samples = samples.reshape(3, *coarse.shape)
    smooth = np.zeros((3, *surfaces.shape), np.float32)
    for number, box in enumerate(ndimage.find_objects(surfaces + 1)):
        if box is None:
            continue
        top, left = box[0].start // 2, box[1].start // 2
        window = slice(top, box[0].stop // 2 + 1), slice(left, box[1].stop // 2 + 1)
        inside = (coarse[window] == number).astype(np.float32)
        blurred = ndimage.gaussian_filter(samples[:, *window] * inside, (0, sigma, sigma))
        blurred = (blurred / (ndimage.gaussian_filter(inside, sigma) + 1e-9)).repeat(2, 1)
        fine = slice(2 * top, box[0].stop), slice(2 * left, box[1].stop)
        mine = surfaces[fine] == number
        blurred = blurred.repeat(2, 2)[:, : mine.shape[0], : mine.shape[1]]
        np.copyto(smooth[:, *fine], blurred, where=mine)
    return smooth.reshape(3, -1)
