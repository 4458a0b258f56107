"""Examples from another domain than the pages: sketches for print, and print for sketches."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from zeroc.bench.drawings.queries import Query

Strokes = Mapping[str, Sequence[str]]
"""For each symbol, polylines of X,Y points within 200 pixels."""

MOUSE: Strokes = {
    "resistor": ["12,101 48,99 57,74 76,127 93,71 111,129 127,75 146,124 153,102 190,104"],
    "capacitor": ["30,98 85,101", "86,44 83,99 85,157", "116,47 119,104 117,153", "119,100 173,97"],
    "ground": ["101,28 99,88", "42,90 100,87 161,91", "64,119 137,116", "86,146 117,147"],
    "diode": ["18,102 62,100", "63,54 60,147 139,101 63,54", "141,55 138,149", "140,100 186,98"],
    "bipolar": [
        "24,101 72,99",
        "74,53 71,148",
        "73,83 137,44 139,14",
        "73,117 135,156 137,188",
        "108,156 135,156 124,131",
    ],
}
"""Written by a model in the manner of a mouse, and traced from no picture."""

_RING = " ".join(
    f"{100 + 70 * np.cos(t)},{100 + 70 * np.sin(t)}" for t in np.linspace(0, 6.2832, 49)
)
PRINTED: Strokes = {
    "box": ["20,55 180,55 180,145 20,145 20,55"],
    "diamond": ["100,30 170,100 100,170 30,100 100,30"],
    "circle": [_RING],
}


def crossed_queries(
    task: str, written: Sequence[Query], symbols: Strokes, folder: Path, tremor: float, seed: int
) -> list[Query]:
    """The queries for written concepts, with a picture of each symbol as their example."""
    rng, queries = np.random.default_rng([seed, 31]), []
    for query in written:
        if query.kind in symbols:
            image = Image.new("L", (800, 800), 255)
            for stroke in symbols[query.kind]:
                points = _tracked(rng, stroke, tremor) * 4
                ImageDraw.Draw(image).line(points.ravel().tolist(), 0, 12, "curve")
            image.reduce(4).save(name := folder / f"{query.kind}.png")
            queries.append(replace(query, task=task, example=str(name)))
    return queries


def _tracked(rng: np.random.Generator, stroke: str, tremor: float) -> np.ndarray:
    """Points every few pixels, which drift to the sides as a pointer does."""
    corners = np.array([point.split(",") for point in stroke.split()], float)
    steps = [np.linspace(a, b, int(np.hypot(*(b - a)) / 7) + 2)[:-1] for a, b in pairwise(corners)]
    points = np.vstack([*steps, corners[-1:]])
    noise = rng.normal(0, tremor, (len(points) + 2, 2))
    tracked: np.ndarray = points + (noise[2:] + noise[1:-1] + noise[:-2]) / 2
    return tracked
