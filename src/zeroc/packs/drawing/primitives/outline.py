"""The geometry of any mask, and from it the log-odds of each primitive concept."""

from functools import cached_property
from typing import final

import cv2
import numpy as np
import shapely

from zeroc.packs.drawing.geometry import (
    Points,
    along,
    as_xy,
    bounds,
    bow,
    fit_circle,
    from_xy,
    length,
)
from zeroc.pictures.region import Region

SURE = 6.0
"""The log-odds of a flawless term."""


def within(error: float | np.ndarray, tolerance: float | np.ndarray) -> np.ndarray:
    """Log-odds that fall from `SURE` at no error through 0 at the tolerance."""
    return np.maximum(SURE * (1 - np.square(error / tolerance)), -2 * SURE)


@final
class Outline:
    def __init__(self, region: Region) -> None:
        corners = [np.array(region.box)[[[0, 1], [0, 3], [2, 3], [2, 1], [0, 1]]] - 0.5]
        self.paths: list[Points] = [path @ np.array([1j, 1]) for path in region.paths or corners]
        self.region, self.width = region, region.width
        self.length = sum(map(length, self.paths))
        path = self.paths[0]
        self.single = len(self.paths) == 1 and self.length > 0
        self.closed = self.single and len(path) > 3 and bool(path[0] == path[-1])
        self.line = -2 * SURE
        """The log-odds that it is one straight stroke."""
        if self.single and not self.closed:
            self.line = float(within(bow(path), 1.5 + 0.07 * abs(path[-1] - path[0])))

    @cached_property
    def axis(self) -> tuple[complex, complex]:
        """The ends of a line, and else of the longer middle line of the tightest box."""
        if self.line > 0:
            return complex(self.paths[0][0]), complex(self.paths[0][-1])
        centre, sides, angle = cv2.minAreaRect(as_xy(np.concatenate(self.paths)))
        half = np.exp(1j * np.radians(angle + 90 * (sides[1] > sides[0]))) * max(*sides, 1) / 2
        return complex(*centre) - half, complex(*centre) + half

    @cached_property
    def ink(self) -> shapely.Geometry:
        if self.closed and self.region.filled:
            return shapely.make_valid(shapely.Polygon(as_xy(self.paths[0])))
        return shapely.MultiLineString([as_xy(np.append(path, path[-1])) for path in self.paths])

    @cached_property
    def hull(self) -> shapely.Geometry:
        return self.ink.convex_hull

    def concepts(self) -> dict[str, float]:
        """Those that may hold. Whether it is text is for the reader to say."""
        odds = {"filled": SURE if self.region.filled else -SURE}
        if not self.single:
            return odds
        if self.line > -SURE:
            slope = abs(np.angle(np.diff(self.paths[0][[0, -1]])[0] ** 2)) * 90 / np.pi
            odds["line"] = self.line
            odds["horizontal"] = min(self.line, float(within(slope, 18)))
            odds["vertical"] = min(self.line, float(within(90 - slope, 18)))
        if self.line == SURE:
            return odds
        if self.closed:
            shapes = closed_odds(self.paths[0])
            odds |= shapes | _poses(self.paths[0]) | {"curve": -max(shapes.values())}
            odds["dot" if self.region.filled else "circle"] = odds.pop("circle")
            return odds
        _, radius, stray = fit_circle(along(self.paths[0], np.linspace(0, 1, 48)))
        arc = min(-self.line, float(within(stray, 1 + 0.07 * min(2 * radius, self.length))))
        return odds | {"arc": arc, "curve": min(-self.line, -arc)}


def closed_odds(path: Points) -> dict[str, float]:
    """Of the plain shapes. An outline is round, or has three corners, or four."""
    points, size = along(path, np.linspace(0, 1, 48)), length(path)
    offsets = points - points.mean()
    lean = (offsets**2).mean() / (np.abs(offsets) ** 2).mean() * 0.65
    _, radius, stray = fit_circle(offsets - lean * offsets.conj())  # An oval becomes round.
    hull, area = cv2.convexHull(as_xy(points)), max(1.0, cv2.contourArea(as_xy(points)))
    box, triangle = float(np.prod(cv2.minAreaRect(hull)[1])), _triangle_round(hull)
    blunt = 0.6 * size / area * min(1, 30 / size**0.8)  # Small corners are round.
    odds = {
        "circle": float(min(within(stray, 0.4 + 0.115 * radius), within(abs(lean), 0.25))),
        "rect": float(within(1 - area / max(box, area), min(0.19, 0.15 + blunt / 8))),
        "triangle": float(within(1 - area / max(triangle, area), 0.17 + min(0.13, blunt / 2))),
    }
    # The largest quadrilateral in it: a diagonal, and the farthest point on each side of that.
    corners = from_xy(hull)
    sides = corners[:, None] - corners
    heights = (sides[:, :, None].conj() * sides[:, None]).imag
    quad = float(within(1 - np.ptp(heights, axis=2).max() / 2 / area, 0.22))
    odds["quad"] = max(odds["rect"], min(quad, -odds["triangle"]))
    best = max(odds.values())
    rivals = {name: odds["quad" if name == "rect" else name] for name in odds}
    return {name: v if rivals[name] == best else min(v, -1.0) for name, v in odds.items()}


def _poses(path: Points) -> dict[str, float]:
    """By the share of its upright box that an outline fills, and by where it touches that box."""
    low, high = bounds(path)
    across, down = max((high - low).real, 1), max((high - low).imag, 1)
    share = cv2.contourArea(as_xy(path)) / across / down
    x, y = (path - (low + high) / 2).real / across, (path - (low + high) / 2).imag / down
    corner = (np.abs(x) + np.abs(y)).max() - 0.5
    return {"upright": float(within(1 - share, 0.25)), "on-corner": float(within(corner, 0.27))}


def _triangle_round(hull: np.ndarray) -> float:
    """The area of the least triangle that holds it. OpenCV fails on some parallel sides."""
    try:
        return float(cv2.minEnclosingTriangle(hull)[0])
    except cv2.error:
        return 2 * cv2.contourArea(hull)  # That of a parallelogram, and the most that it can be.
