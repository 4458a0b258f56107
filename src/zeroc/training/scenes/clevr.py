"""Scenes in the manner of CLEVR (Johnson et al., CVPR 2017), with its sizes and colours."""

from collections.abc import Sequence
from math import dist

import numpy as np
from PIL import Image

from zeroc.training.scenes.solids import Solid
from zeroc.training.scenes.studio import Studio
from zeroc.training.scenes.things import COLORS, MATERIALS, SIZES, SOLID_SHAPES, Still, Thing

_ALBEDOS = {
    "gray": (87, 87, 87),
    "red": (173, 35, 35),
    "blue": (42, 75, 215),
    "green": (29, 105, 20),
    "brown": (129, 74, 25),
    "purple": (129, 38, 192),
    "cyan": (41, 208, 208),
    "yellow": (255, 238, 51),
}
_RADII = {"large": 0.7, "small": 0.35}


def random_things(rng: np.random.Generator, count: int) -> list[Thing]:
    """Solids whose traits are independent and uniform."""
    traits = COLORS, SOLID_SHAPES, SIZES, MATERIALS
    return [Thing(*(names[rng.integers(len(names))] for names in traits)) for _ in range(count)]


def render(things: Sequence[Thing], rng: np.random.Generator, width: int = 480) -> Still:
    """Up to a dozen things at random places, none of them wholly hidden, in a 3:2 picture."""
    albedos = [np.array(_ALBEDOS[thing.color]) / 255 for thing in things]
    albedos = [(albedo * rng.uniform(0.9, 1.1, 3)).clip(0, 1).tolist() for albedo in albedos]
    while True:
        solids = _arrange(things, rng)
        studio = Studio(solids, albedos, [thing.material == "metal" for thing in things], rng)
        if (np.bincount(studio.numbers((80, 120)).ravel(), None, len(things) + 1) >= 12).all():
            break
    height = width * 2 // 3
    light = studio.light((height * 4 // 3, width * 4 // 3))
    exposure = rng.uniform(0.13, 0.23) / np.median(light[::8, ::8])
    rgb = (255 * (light * exposure).clip(0, 1) ** (1 / 2.2) + 0.5).astype(np.uint8)
    smooth = Image.fromarray(rgb).resize((width, height), Image.Resampling.BICUBIC)
    return Still(np.array(smooth), studio.numbers((height, width)).astype(np.uint8), things)


def _arrange(things: Sequence[Thing], rng: np.random.Generator) -> list[Solid]:
    solids: list[Solid] = []
    extent = rng.uniform(2.3, 3.2)
    while len(solids) < len(things):
        thing = things[len(solids)]
        radius = _RADII[thing.size] * rng.uniform(0.95, 1.05)
        if thing.shape == "cube" and rng.random() < 0.25:  # Some sets inscribe their cubes.
            radius *= rng.uniform(0.75, 1)
        x, y = rng.uniform(-extent, extent, 2).tolist()
        if all(dist((x, y), (o.x, o.y)) > 1.2 * (radius + o.radius) + 0.1 for o in solids):
            bevel = rng.uniform(0.05, 0.18) if thing.shape == "cube" else rng.uniform(0.03, 0.12)
            solids.append(Solid(thing.shape, x, y, radius, rng.uniform(0, np.pi), bevel))
        else:
            extent += 0.004
    return solids
