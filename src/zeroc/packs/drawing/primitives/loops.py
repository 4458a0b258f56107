"""Closed shapes, found from the paper that ink encloses, whatever its strokes go on to be."""

from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np
import shapely
from scipy.spatial import KDTree

from zeroc.packs.drawing.geometry import (
    Plane,
    Points,
    along,
    as_xy,
    bounds,
    from_xy,
    sample,
    simplified,
)
from zeroc.packs.drawing.reading.page import Page
from zeroc.packs.drawing.reading.parts import Part

_GAPS = (0, 1.5, 4)
"""Half the widths of the gaps that are closed in turn, in pens."""
_CONVEX = 0.8
"""The least share of its convex outline that a loop fills. What it holds may touch it."""
_DOUBT = 0.2


def find_loops(page: Page) -> Iterator[Part]:
    """Single holes, and groups of holes that only a stroke divides, as in a crossed circle."""
    drawn = ((page.ink > 110 - 50 * page.looseness) & (page.text < 200)).view(np.uint8)
    for gap in _GAPS[: None if page.looseness else 2]:
        reach = round(gap * page.pen)
        holes = [
            hole
            for hole in cv2.findContours(
                _grown(drawn, reach), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE
            )[0]
            if cv2.contourArea(hole, oriented=True) > 20
        ]
        yield from _convex(page, holes, reach + (page.pen - 1) / 2, 0.9 if gap else 1)
        sizes = np.array([max(cv2.boundingRect(hole)[2:]) for hole in holes])
        for most in (15 * page.pen, 30 * page.pen, 60 * page.pen) if gap < 2 else ():
            small = [hole for hole, size in zip(holes, sizes, strict=True) if size < most]
            paper = _grown(cv2.fillPoly(np.zeros_like(drawn), small, 1), reach + round(page.pen))
            groups = cv2.findContours(paper, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
            yield from _convex(page, list(groups), -page.pen / 2, 0.8, 0.9)


def _grown(plane: np.ndarray, reach: int) -> Plane:
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * reach + 1,) * 2)
    return np.asarray(cv2.dilate(plane, disc))


def _convex(
    page: Page, contours: list[np.ndarray], rim: float, chance: float, least: float = _CONVEX
) -> Iterator[Part]:
    """Their convex outlines, moved outwards by `rim`, if ink that is no text runs along them."""
    for contour in contours:
        hull = shapely.MultiPoint(contour[:, 0]).convex_hull
        if cv2.contourArea(contour) > least * hull.area > 0:
            ring = hull.buffer(rim, join_style="mitre", mitre_limit=2)
            if ring.area:
                path = from_xy(np.array(ring.exterior.coords))
                points = along(path, np.linspace(0, 1, 40))
                outwards = np.exp(1j * np.angle(points - points.mean()))
                slack = 1 + page.pen / 2 + 0.008 * ring.length
                across = points[:, None] + outwards[:, None] * np.arange(-slack, slack / 2)
                inked = (sample(page.ink, across).max(axis=1) > 0.25).mean()
                if inked > 0.8 and sample(page.text, points).mean() < 0.5:
                    yield Part(simplified(path, 0.5), page.pen, weight=chance * inked**3)


def doubted(closed: list[Part], page: Page) -> list[Part]:
    """A cell of a lattice is hardly a shape. By hand, a tiny loop is an accident, and one that
    takes up much of another is only its content."""
    closed = [replace(p, weight=_DOUBT) if _is_cell(p.path, page) else p for p in closed]
    if not closed or page.looseness < 0.5:
        return closed
    corners = np.array([bounds(part.path) for part in closed])
    middles, sides = as_xy(corners.mean(axis=1)), as_xy(corners[:, 1] - corners[:, 0])
    slight = sides.max(axis=1) < max(7 * page.pen, 0.016 * max(page.ink.shape))
    near = KDTree(middles).query_ball_point(middles, sides.max(axis=1) / 2, p=np.inf)
    for outer, inner in enumerate(map(np.array, near)):
        held = (
            2 * np.abs(middles[inner] - middles[outer]) + sides[inner] < sides[outer] + 2 * page.pen
        ).all(axis=1)
        share = sides[inner].prod(axis=1) / sides[outer].prod()
        slight[inner] |= held & (share < 1) & (share > 0.08)
    return [replace(p, weight=_DOUBT) if s else p for p, s in zip(closed, slight, strict=True)]


def _is_cell(path: Points, page: Page) -> bool:
    """Whether its sides go on beyond its corners, in at least half of the eight directions."""
    corners = from_xy(cv2.boxPoints(cv2.minAreaRect(as_xy(path))))
    sides = np.concatenate([corners - np.roll(corners, step) for step in (1, -1)])
    directions = np.exp(1j * np.angle(sides))[:, None, None]
    ahead = page.pen + np.abs(sides).min() * np.linspace(0.15, 0.5, 5)[:, None]
    spots = np.tile(corners, 2)[:, None, None] + directions * (
        ahead + 1j * page.pen * np.linspace(-1, 1, 5)
    )
    return bool(((sample(page.ink, spots).max(axis=2) > 0.15).mean(axis=1) > 0.7).sum() >= 4)
