"""Wires are what the symbols leave.

The remaining ink is thinned to its skeleton. Its branches are joined at corners, at Ts and at
junction dots. Where two cross with no dot, each goes straight on.
"""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from zeroc.ink.planes import Ints, Mask, Plane, Points, convex, dilated, inked, ruled
from zeroc.pictures.components import connected_components
from zeroc.pictures.region import Region

_GAP = 5
"""A level or upright wire goes on across a shorter gap, in pixels, as in a faded scan."""
_FADED, _RUN = 0.92, 21
"""A straight stroke of this length is a wire though it has this share of the paper's brightness."""
_TOUCH = 3
"""The pixels between a wire's skeleton and a symbol that it ends at, beyond half of its pen."""
_STUB = 2.0
"""A branch that is shorter than so many pens is a flaw of the skeleton."""
_ARM = 4.0
"""The pens along which the direction of a branch is taken."""
_DOT = 1.55, 0.9
"""A junction is a dot if it is so many times as thick as its wires, and so many pixels more. Two
wires that merely cross are √2 times as thick there."""
_STRAIGHT = -0.8
"""The cosine between two arms that are one wire."""


class Body(NamedTuple):
    """A symbol, as two convex polygons."""

    own: Points
    """Its ink, at which wires are cut."""
    reach: Points
    """With its leads. A wire that ends here is the symbol's."""

    @classmethod
    def around(cls, own: Region, reach: Region) -> "Body":
        return cls(*(convex(one.cells() @ np.array([1j, 1])) for one in (own, reach)))


class Net(NamedTuple):
    """One wire with all its branches."""

    symbols: tuple[int, ...]
    """The indices of the symbols on it: two or more."""
    points: Points
    """Its skeleton."""


def trace_nets(gray: Plane, bodies: Sequence[Body]) -> list[Net]:
    """In the order of their first symbols."""
    from skimage.morphology import skeletonize  # It is slow to import.

    if len(bodies) < 2:
        return []
    ink = _wires(gray, bodies)
    rows, columns = np.nonzero(skeletonize(ink))
    if not len(rows):
        return []
    points, pens = columns + 1j * rows, 2 * _depths(ink, rows, columns) - 1
    edges = _neighbours(rows * (ink.shape[1] + 1) + columns, ink.shape[1] + 1)
    degrees = np.bincount(edges.ravel(), minlength=len(points))
    net = connected_components(len(points), _uncrossed(points, pens, edges, degrees))
    ends, members = np.flatnonzero(degrees <= 1), dict[int, set[int]]()
    for index, body in enumerate(bodies):
        polygon = np.c_[body.reach.real, body.reach.imag].astype(np.float32)
        slack = pens[ends] / 2 + _TOUCH + 1
        near = np.abs(points[ends] - body.reach.mean()) < np.ptp(polygon, axis=0).sum() + slack
        for end, most in zip(ends[near], slack[near], strict=True):
            at = float(columns[end]), float(rows[end])
            if cv2.pointPolygonTest(polygon, at, True) > -most:
                members.setdefault(int(net[end]), set()).add(index)
    order = np.argsort(net, kind="stable")
    starts = np.searchsorted(net[order], np.arange(net.max() + 2))
    nets = (
        Net(tuple(sorted(own)), points[order[starts[one] : starts[one + 1]]])
        for one, own in members.items()
        if len(own) > 1
    )
    return sorted(nets, key=lambda one: one.symbols)


def _wires(gray: Plane, bodies: Sequence[Body]) -> Mask:
    """The pieces of ink that reach a symbol, without the symbols."""
    ink = inked(gray)
    faded = ruled(inked(gray, _FADED), _RUN)
    ink = (ink | faded & dilated(faded & ~dilated(ink, 2), 3)).view(np.uint8)  # But no mere rim.
    for kernel in ((1, _GAP), (_GAP, 1)):
        straight = cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones(kernel, np.uint8))
        ink |= cv2.morphologyEx(straight, cv2.MORPH_CLOSE, np.ones(kernel, np.uint8))
    zones = np.zeros_like(ink)
    for body in bodies:
        own, reach = (np.rint(np.c_[one.real, one.imag]).astype(np.int32) for one in body)
        for plane, polygon, value, pen in ((ink, own, 0, 3), (zones, reach, 1, 4 * _TOUCH)):
            cv2.fillConvexPoly(plane, polygon, (value,))
            cv2.polylines(plane, [polygon], True, (value,), pen)
    count, labels = cv2.connectedComponents(ink)
    wanted = np.bincount(labels[(zones & ink).view(bool)], minlength=count) > 0
    return np.asarray(wanted[labels])


def _depths(ink: Mask, rows: Ints, columns: Ints) -> np.ndarray:
    return np.asarray(cv2.distanceTransform(ink.view(np.uint8), cv2.DIST_L2, 3)[rows, columns])


def _neighbours(keys: Ints, width: int) -> Ints:
    """The (edges, 2) between sorted pixels. None cuts a corner that two others go round."""

    def find(step: int) -> Ints:
        at = keys.searchsorted(keys + step).clip(max=len(keys) - 1)
        return np.where(keys[at] == keys + step, at, -1)

    left, right, below = find(-1), find(1), find(width)
    slants = (
        np.where((side < 0) & (below < 0), find(width + step), -1)
        for side, step in ((left, -1), (right, 1))
    )
    edges = np.vstack([np.c_[np.arange(len(keys)), one] for one in (right, below, *slants)])
    return np.asarray(edges[edges[:, 1] >= 0])


def _uncrossed(points: Points, pens: np.ndarray, edges: Ints, degrees: Ints) -> Ints:
    """The edges, with each plain crossing replaced by the two wires that pass through it."""
    forks = degrees > 2
    piece = connected_components(len(points), edges[forks[edges[:, 0]] == forks[edges[:, 1]]])
    lengths = np.bincount(piece)
    widths = np.bincount(piece, pens) / lengths
    knotted = forks | (lengths < _STUB * widths + 1)[piece]
    inner = knotted[edges[:, 0]] == knotted[edges[:, 1]]
    piece = connected_components(len(points), edges[inner])
    outer = np.where(knotted[edges[~inner, :1]], edges[~inner], edges[~inner, ::-1])
    order = np.argsort(piece, kind="stable")
    pixels = np.split(order, np.flatnonzero(np.diff(piece[order])) + 1)
    outer = outer[np.argsort(piece[outer[:, 0]], kind="stable")]
    kept = [edges[inner]]
    for arms in np.split(outer, np.flatnonzero(np.diff(piece[outer[:, 0]])) + 1):
        pairs = None
        if len(arms) == 4:
            knot, *branches = (pixels[piece[one]] for one in (arms[0, 0], *arms[:, 1]))
            pairs = _passing(points, pens, knot, branches, arms[:, 1])
        kept.append(arms if pairs is None else pairs)
    return np.vstack(kept)


def _passing(
    points: Points, pens: np.ndarray, knot: Ints, branches: list[Ints], starts: Ints
) -> Ints | None:
    """The two pairs of `starts` that are one wire each, if the knot is a plain crossing."""
    centre, ways, widths = points[knot].mean(), [], []
    for branch, start in zip(branches, starts, strict=True):
        near = branch[np.abs(points[branch] - points[start]) < _ARM * pens[knot].max()]
        ways.append(np.exp(1j * np.angle(points[near].mean() - centre)))
        widths.append(np.percentile(pens[near], 30))
    if pens[knot].max() > _DOT[0] * np.sort(widths)[-2] + _DOT[1]:
        return None
    order = np.argsort(np.angle(ways))
    first, second = np.array(ways)[order].reshape(2, 2)
    return starts[order].reshape(2, 2).T if ((first / second).real < _STRAIGHT).all() else None
