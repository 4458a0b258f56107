"""Flat squares, circles and triangles, in the manner of Müller and Holzinger's patterns."""

from colorsys import hsv_to_rgb
from math import dist

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from zeroc.training.scenes.things import COLORS, FLAT_SHAPES, Still, Thing

LARGE = 0.12
"""A large shape covers more than a disc whose diameter is this share of the picture's width."""

_SHADES = {  # The least and greatest hue in degrees, saturation and value.
    "gray": ((0, 0, 0.3), (360, 0.05, 0.65)),
    "red": ((-12, 0.7, 0.6), (10, 1, 1)),
    "blue": ((203, 0.6, 0.5), (245, 1, 1)),
    "green": ((90, 0.5, 0.35), (145, 1, 0.95)),
    "brown": ((20, 0.55, 0.35), (35, 0.9, 0.65)),
    "purple": ((268, 0.55, 0.45), (300, 1, 0.95)),
    "cyan": ((172, 0.55, 0.7), (190, 1, 1)),
    "yellow": ((48, 0.65, 0.85), (62, 1, 1)),
}
_CORNERS = {"triangle": 3, "square": 4, "circle": 48}
_FINE = 3
"""Shapes are drawn this many times larger, for smooth edges."""


def draw(rng: np.random.Generator, count: int, shape: tuple[int, int]) -> Still:
    """`count` shapes, or as many as fit, on a plain background of (height, width) `shape`."""
    height, width = shape
    canvas = Image.new("P", (_FINE * width, _FINE * height))
    pen = ImageDraw.Draw(canvas)
    palette, things = [_background(rng)], []
    colors = rng.choice(COLORS, rng.integers(2, 9))
    turned, typical = rng.random() < 0.25, np.exp(rng.uniform(np.log(0.05), np.log(0.24)))
    overlap = 0.6 if rng.random() < 0.2 else 0.95
    placed: list[tuple[NDArray[np.float64], float]] = []
    for _ in range(count):
        form, color = str(rng.choice(FLAT_SHAPES)), str(rng.choice(colors))
        diameter = np.clip(typical * rng.lognormal(0, 0.3), 0.03, 0.45 * min(1, height / width))
        step = 2 * np.pi / _CORNERS[form]
        radius = diameter * width / 2 * np.sqrt(step / np.sin(step))
        for _ in range(12):
            centre = rng.uniform(0, (width, height))
            if placed and rng.random() < 0.4:
                centre = placed[rng.integers(len(placed))][0] + rng.normal(0, 0.11 * width, 2)
            inside = min(*centre, *((width, height) - centre)) > 0.7 * radius
            if inside and all(
                dist(centre, c) > overlap * (diameter * width / 2 + r) for c, r in placed
            ):
                break
        else:
            continue
        placed.append((centre, radius))
        angles = step * (np.arange(_CORNERS[form]) + 0.5 + turned * rng.random())
        corners = centre + radius * np.stack([np.sin(angles), np.cos(angles)], 1)
        pen.polygon((_FINE * corners).ravel().tolist(), len(placed))
        things.append(Thing(color, form, "large" if diameter > LARGE else "small"))
        palette.append(_shade(color, rng))
    for number, thing in enumerate(things, 1):
        if rng.random() < 0.7:  # Mostly, one colour name is one shade throughout a picture.
            palette[number] = palette[[t.color for t in things].index(thing.color) + 1]
    numbers = np.array(canvas)[_FINE // 2 :: _FINE, _FINE // 2 :: _FINE].copy()
    canvas.putpalette([round(255 * value) for shade in palette for value in shade])
    return Still(np.array(canvas.convert("RGB").reduce(_FINE)), numbers, things)


def _shade(color: str, rng: np.random.Generator) -> tuple[float, float, float]:
    hue, saturation, value = rng.uniform(*_SHADES[color])
    return hsv_to_rgb(hue / 360 % 1, saturation, value)


def _background(rng: np.random.Generator) -> tuple[float, float, float]:
    value = rng.uniform(0, 0.15) if rng.random() < 0.15 else min(1, rng.uniform(0.75, 1.05))
    return hsv_to_rgb(rng.random(), rng.uniform(0, 0.15) * (rng.random() < 0.3), value)
