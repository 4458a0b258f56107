"""Polylines. Throughout this pack a point is a complex number: column + row·i."""

import cv2
import numpy as np
from numpy.typing import NDArray

from zeroc.concepts.figure import Figure

Points = NDArray[np.complex128]
Reals = NDArray[np.float64]
Ints = NDArray[np.int64]
Plane = NDArray[np.uint8]
"""(height, width), from 0 for "no" to 255 for "yes"."""

SHIFT = 4
"""Bits after the binary point in the coordinates that OpenCV draws with."""


def length(path: Points) -> float:
    return float(np.abs(np.diff(path)).sum())


def along(path: Points, shares: Reals) -> Points:
    """The points at some shares of a path's length."""
    run = np.append(0, np.abs(np.diff(path)).cumsum())
    points: Points = np.interp(shares * run[-1], run, path)
    return points


def paths_of(figure: Figure) -> list[Points]:
    return [np.array(stroke.path) @ np.array([1j, 1]) for stroke in figure.drawn().strokes.values()]


def main_axis(paths: list[Points]) -> complex:
    """The direction that most strokes run along or across."""
    steps = np.concatenate([np.diff(path) for path in paths])
    return complex(np.exp(0.25j * np.angle((np.abs(steps) * np.exp(4j * np.angle(steps))).sum())))


def regularity(paths: list[Points]) -> float:
    """The share of the ink that runs far and exactly along the main axes, as no hand draws it."""
    steps = np.concatenate([np.diff(path) for path in paths]) / main_axis(paths)
    low, high = bounds(np.concatenate(paths))
    exact = np.cos(4 * np.angle(steps)) > np.cos(np.radians(4 * 1.5))
    far = np.abs(steps) > 0.15 * max((high - low).real, (high - low).imag)
    return float(np.abs(steps) @ (exact & far) / (np.abs(steps).sum() + 1e-6))


def bounds(points: Points) -> tuple[complex, complex]:
    """The top left and bottom right corners."""
    x, y = points.real, points.imag
    return complex(x.min(), y.min()), complex(x.max(), y.max())


def as_xy(points: Points) -> NDArray[np.float32]:
    return np.stack([points.real, points.imag], -1).astype(np.float32)


def from_xy(pairs: np.ndarray) -> Points:
    points: Points = pairs.reshape(-1, 2) @ np.array([1, 1j])
    return points


def simplified(path: Points, tolerance: float) -> Points:
    """The corners of a polyline that strays at most `tolerance` from a path."""
    closed = bool(len(path) > 3 and path[0] == path[-1])
    corners = from_xy(cv2.approxPolyDP(as_xy(path), tolerance, closed))
    return np.append(corners, corners[0]) if closed or len(corners) == 1 else corners


def arc(centre: complex, radius: float, start: float = 0, sweep: float = 2 * np.pi) -> Points:
    steps = max(3, round(abs(sweep) * 5))
    points: Points = centre + radius * np.exp(1j * (start + np.linspace(0, sweep, steps + 1)))
    if sweep == 2 * np.pi:
        points[-1] = points[0]
    return points


def fixed(path: Points) -> NDArray[np.int32]:
    return np.rint(as_xy(path) * 2**SHIFT).astype(np.int32)


def stroke(canvas: Plane, paths: list[Points], width: float, value: int = 255) -> None:
    """Draw with a round pen. OpenCV's lines of two pixels and more are one wider than asked."""
    thickness = max(1, round(width - 1))
    cv2.polylines(canvas, list(map(fixed, paths)), False, (value,), thickness, cv2.LINE_8, SHIFT)


def flood(canvas: Plane, outlines: list[Points], value: int = 255) -> None:
    """Fill what lies within an odd number of outlines."""
    cv2.fillPoly(canvas, list(map(fixed, outlines)), (value,), cv2.LINE_8, SHIFT)


def sample(plane: Plane, points: Points) -> Reals:
    """A plane's values from 0 to 1 at the pixels nearest to some points, and 0 beyond it."""
    rows, columns = np.rint(points.imag).astype(int), np.rint(points.real).astype(int)
    inside = (rows >= 0) & (rows < plane.shape[0]) & (columns >= 0) & (columns < plane.shape[1])
    values: Reals = plane[rows * inside, columns * inside] * inside / 255
    return values


def fit_circle(points: Points) -> tuple[complex, float, float]:
    """The centre and radius by least squares (Kåsa, 1976), and the farthest point's distance."""
    middle = points.mean()
    local = points - middle
    terms = np.column_stack([2 * local.real, 2 * local.imag, np.ones(len(local))])
    x, y, _ = np.linalg.lstsq(terms, np.abs(local) ** 2)[0]
    radii = np.abs(local - complex(x, y))
    return middle + complex(x, y), float(radii.mean()), float(np.abs(radii - radii.mean()).max())


def bow(path: Points) -> float:
    """How far a path strays from the straight line through its ends."""
    chord = path[-1] - path[0]
    offsets = path - path[0]
    return float(np.abs((offsets / chord).imag * abs(chord) if abs(chord) > 1 else offsets).max())
