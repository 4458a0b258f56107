"""A small set of our own, for a run without outside data."""

from itertools import product
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from zeroc.bench.drawings.queries import Query, Truth
from zeroc.pictures.region import Box

_RING = np.exp(2j * np.pi * np.linspace(0, 1, 33))
_BOW = [-1 - 0.6j, 1 + 0.6j, 1 - 0.6j, -1 + 0.6j, -1 - 0.6j]
_SYMBOLS = {
    "hand valve": [_BOW, [0, -1j], [-0.5 - 1j, 0.5 - 1j]],
    "lamp": [_RING, [-0.7 - 0.7j, 0.7 + 0.7j], [-0.7 + 0.7j, 0.7 - 0.7j]],
    "pump": [_RING, [-1j, 1, 1j]],
    "filter": [[-1, -1j, 1, 1j, -1], [-1j, 1j]],
}
"""Polylines of x + iy. A wire meets each symbol at -1 and 1."""
_PITCH, _ROWS, _COLUMNS = 130, 4, 5

Places = dict[str, list[NDArray[np.complex128]]]
"""The points of each copy of each symbol."""


def drawn_queries(folder: Path, seed: int) -> list[Query]:
    """Write a sheet, a scan of it and a turned scan, and ask for each symbol in each."""
    rng = np.random.default_rng([seed, 30])
    sheet, places = _sheet(rng)
    pages = {
        "plot": (sheet, places),
        "scan": _scanned(rng, sheet, places, 0.67, rng.uniform(-1, 1)),
        "turned": _scanned(rng, sheet, places, 0.8, rng.uniform(15, 75)),
    }
    queries = []
    for task, (page, copies) in pages.items():
        Image.fromarray(page).save(name := str(folder / f"{task}.png"))
        source = "plot" if task == "turned" else task
        for kind in _SYMBOLS:
            first, *others = boxes = tuple(map(_box, copies[kind]))
            truth = Truth(tuple(others), (first,)) if source == task else Truth(boxes)
            example = str(folder / f"{source}.png"), _box(pages[source][1][kind][0])
            queries.append(Query(task, kind, *example, {name: truth}))
    return queries


def _sheet(rng: np.random.Generator) -> tuple[NDArray[np.uint8], Places]:
    sheet = np.full((_ROWS * _PITCH, _COLUMNS * _PITCH), 255, np.uint8)
    places: Places = {kind: [] for kind in _SYMBOLS}
    kinds = rng.permutation(np.resize(list(_SYMBOLS), _ROWS * _COLUMNS))
    for kind, (row, column) in zip(kinds, product(range(_ROWS), range(_COLUMNS)), strict=True):
        centre, pose = (column + 0.5 + (row + 0.5) * 1j) * _PITCH, 26 * 1j ** rng.integers(4)
        lines = [centre + pose * np.array(line) for line in (*_SYMBOLS[kind], [1, 2.5], [-1, -2.5])]
        sixteenths = [(16 * np.c_[line.real, line.imag]).astype(np.int32) for line in lines]
        cv2.polylines(sheet, sixteenths, False, 0, 2, cv2.LINE_AA, 4)
        corner = int(centre.real) + 18, int(centre.imag) - 32
        cv2.putText(sheet, f"X{rng.integers(99)}", corner, cv2.FONT_HERSHEY_SIMPLEX, 0.55, 0)
        places[kind].append(np.concatenate(lines[:-2]))
    return sheet, places


def _scanned(
    rng: np.random.Generator, sheet: NDArray[np.uint8], places: Places, zoom: float, degrees: float
) -> tuple[NDArray[np.uint8], Places]:
    side = round(zoom * np.hypot(*sheet.shape))
    pose = zoom * np.exp(1j * np.radians(degrees))
    shift = side * (0.5 + 0.5j) - pose * complex(*sheet.shape[::-1]) / 2
    matrix = np.array([[pose.real, -pose.imag, shift.real], [pose.imag, pose.real, shift.imag]])
    moved = cv2.warpAffine(
        cv2.GaussianBlur(sheet, (0, 0), 0.8), matrix, (side, side), borderValue=255
    )
    faded = 60 + 0.68 * np.asarray(moved) + rng.normal(0, 6, moved.shape)
    copies = {kind: [pose * one + shift for one in found] for kind, found in places.items()}
    return faded.clip(0, 255).astype(np.uint8), copies


def _box(points: NDArray[np.complex128]) -> Box:
    rows, columns = points.imag, points.real
    return int(rows.min()) - 3, int(columns.min()) - 3, int(rows.max()) + 4, int(columns.max()) + 4
