"""Small operations on patches of darkness, and on the affine poses that cut them from a page."""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Reals = NDArray[np.float64]
Points = NDArray[np.complex128]
"""As x + iy."""
Plane = NDArray[np.uint8]
Patch = NDArray[np.float32]
"""(height, width): 0 on paper and about 1 on strong ink."""
Mask = NDArray[np.bool_]
Pose = NDArray[np.floating]
"""(3, 3): from (x, y, 1) in a patch to (x, y, 1) on the page."""

INKED = 0.4
"""The darkness from which a pixel is ink. A hairline between two pixels is about half as dark."""
_PAPER = 0.8
"""On a whole page, ink has less than this share of the paper's brightness."""
_FAN = np.radians(np.arange(-6, 6.1, 1.0))
"""How far the direction of a stroke may be from what a few of its pixels show."""


@cache
def _disc(radius: int) -> NDArray[np.uint8]:
    offsets = np.arange(-radius, radius + 1) ** 2
    return (offsets[:, None] + offsets <= (radius + 0.45) ** 2).astype(np.uint8)


def dilated(plane: np.ndarray, radius: float) -> np.ndarray:
    if plane.dtype == bool:
        return dilated(plane.view(np.uint8), radius).view(bool)
    return cv2.dilate(plane, _disc(round(radius)))


def blurred(plane: np.ndarray, sigma: float) -> Patch:
    return np.asarray(cv2.GaussianBlur(plane.astype(np.float32, copy=False), (0, 0), sigma))


def depth(mask: Mask) -> Patch:
    """The distance of each pixel from the nearest that is not in a mask."""
    return np.asarray(cv2.distanceTransform(mask.view(np.uint8), cv2.DIST_L2, 5))


def components(mask: Mask) -> tuple[int, NDArray[np.int32]]:
    """The number of labels, with 0 for the background, and each pixel's label."""
    count, labels = cv2.connectedComponents(mask.view(np.uint8))
    return count, np.asarray(labels)


def spans_of(mask: Mask) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """Each pixel's label, with 0 for the background, and the longer side of each label's piece."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask.view(np.uint8))
    return np.asarray(labels), stats[:, 2:4].max(axis=1)


def box_holds(box: Iterable[float], point: complex) -> bool:
    top, left, bottom, right = box
    return top < point.imag < bottom and left < point.real < right


def reached(mask: Mask, seeds: Mask) -> Mask:
    """The connected pieces of a mask that hold a seed."""
    count, labels = components(mask)
    seeded = np.bincount(labels[seeds & mask], minlength=count) > 0
    return np.asarray(seeded[labels])


def hull(mask: Mask) -> Mask:
    filled = np.zeros(mask.shape, np.uint8)
    if mask.any():
        cv2.fillConvexPoly(filled, cv2.convexHull(cv2.findNonZero(mask.view(np.uint8))), (1,))
    return filled.view(bool)


def polygon(corners: Points, shape: tuple[int, ...]) -> Mask:
    """The pixels within a convex one."""
    rows, columns = (np.arange(side, dtype=np.float32) for side in shape)
    normals = 1j * (np.roll(corners, -1) - corners)
    normals *= np.sign(((corners.mean() - corners) / normals).real)
    within = np.ones(shape, bool)
    for corner, normal in zip(corners.tolist(), normals.tolist(), strict=True):
        across, down = (columns - corner.real) * normal.real, (corner.imag - rows) * normal.imag
        within &= across >= down[:, None]
    return within


def ruled(ink: Mask, run: int, way: complex | None = None) -> Mask:
    """The ink in level or upright runs of some length, which may drift by a pixel.

    With a `way`, only those of the two that lie nearer to it.
    """
    rules, kernels = np.zeros(ink.shape, bool), [((2, 1), (1, run | 1)), ((1, 2), (run | 1, 1))]
    for across, along in kernels if way is None else [kernels[int(abs(way.imag) > abs(way.real))]]:
        thick = cv2.dilate(ink.view(np.uint8), np.ones(across, np.uint8))
        rules |= cv2.morphologyEx(thick, cv2.MORPH_OPEN, np.ones(along, np.uint8)).view(bool)
    return np.asarray(rules & ink)


def rim(shape: tuple[int, ...], inset: int = 0) -> Mask:
    """The ring of pixels that lies `inset` from the edge."""
    ring = np.zeros(shape, np.uint8)
    cv2.rectangle(ring, (inset, inset), (shape[1] - 1 - inset, shape[0] - 1 - inset), (1,))
    return ring.view(bool)


def similarity(factor: complex, shift: complex = 0, mirrored: bool = False) -> Pose:
    """The pose that takes x + iy to `factor` times it, or its conjugate, plus `shift`."""
    down = factor * (-1j if mirrored else 1j)
    return np.array(
        [[factor.real, down.real, shift.real], [factor.imag, down.imag, shift.imag], [0, 0, 1.0]]
    )


def scaling(zoom: float) -> Pose:
    """From the pixels of a picture to those of a copy that is `zoom` times as large."""
    return similarity(complex(zoom), (zoom - 1) / 2 * (1 + 1j))


def scale_of(pose: Pose) -> float:
    return float(abs(pose[0, 0] * pose[1, 1] - pose[0, 1] * pose[1, 0]) ** 0.5)


def mapped(pose: Pose, points: np.ndarray | complex) -> Points:
    across, down, origin = pose[0] + 1j * pose[1]
    return np.asarray(np.real(points) * across + np.imag(points) * down + origin)


def warped(plane: np.ndarray, pose: Pose, shape: tuple[int, ...], beyond: float = 0) -> np.ndarray:
    """What a patch of this shape sees of a plane."""
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(plane, pose[:2], shape[::-1], flags=flags, borderValue=(beyond,))


class Run(NamedTuple):
    """A straight stroke that comes into a patch."""

    start: complex
    stop: complex
    crosses: bool
    """Whether it leaves again."""

    def aside(self, point: complex) -> float:
        """How far a point is from its line, however far that is drawn on."""
        step = self.stop - self.start
        return abs(((point - self.start) / step).imag) * abs(step)

    def apart(self, point: complex) -> float:
        along = np.clip(((point - self.start) / (self.stop - self.start)).real, 0, 1)
        return float(abs(self.start + along * (self.stop - self.start) - point))


def drawn(runs: Iterable[Run], shape: tuple[int, ...], wider: float = 1) -> Mask:
    canvas = np.zeros(shape, np.uint8)
    for run in runs:
        ends = [(int(end.real), int(end.imag)) for end in run[:2]]
        cv2.line(canvas, ends[0], ends[1], (1,))
    return np.asarray(dilated(canvas.view(bool), wider))


def straight_runs(darkness: Patch, ink: Mask, inset: int, least: float) -> list[Run]:
    """Those that come in across the ring at `inset`, and stay straight for at `least` so far."""
    runs = []
    rows, columns = np.nonzero(rim(ink.shape, inset) & ink)
    if len(rows):
        slope = slopes(darkness)
        tensor = blurred((slope**2).view(np.float32).reshape(*ink.shape, 2), 2)[rows, columns]
        along = np.exp(0.5j * np.arctan2(-tensor[:, 1], -tensor[:, 0]))
        starts, middle = columns + 1j * rows, complex(*ink.shape[::-1]) / 2 - 0.5 - 0.5j
        upright = (rows == inset) | (rows == len(ink) - 1 - inset)
        inward = np.where(upright, 1j * (middle - starts).imag, (middle - starts).real)
        along *= np.where((along * inward.conj()).real < 0, -1, 1)
        rays = (along[:, None] * np.exp(1j * _FAN)).ravel().astype(np.complex64)
        steps = np.arange(np.hypot(*ink.shape), dtype=np.float32)
        paths = starts.repeat(len(_FAN)).astype(np.complex64)[:, None] + rays[:, None] * steps
        grid = paths.view(np.float32).reshape(*paths.shape, 2)
        seen = cv2.remap(ink.view(np.uint8), grid, None, cv2.INTER_NEAREST)
        lengths = (seen[:, 1:] | seen[:, :-1]).argmin(axis=1).reshape(len(rows), -1)
        best = lengths.argmax(axis=1) + np.arange(len(rows)) * len(_FAN)
        for ray, length in zip(best, lengths.max(axis=1), strict=True):
            if length >= least:
                start, stop = paths[ray, [0, length - 1]].round().tolist()
                room = min(
                    stop.real, stop.imag, ink.shape[1] - 1 - stop.real, len(ink) - 1 - stop.imag
                )
                runs.append(Run(start, stop, room <= inset))
    return runs


def slopes(plane: Patch) -> NDArray[np.complex64]:
    """The gradient, as x + iy, in darkness per pixel."""
    across, down = (cv2.Sobel(plane, cv2.CV_32F, x, 1 - x, scale=1 / 8) for x in (1, 0))
    return np.asarray(cv2.merge([across, down])).view(np.complex64)[..., 0]


def inked(gray: Plane, share: float = _PAPER) -> Mask:
    """The pixels of a whole page that are clearly darker than the paper round them."""
    small = (
        cv2.resize(gray, None, fx=1 / 8, fy=1 / 8, interpolation=cv2.INTER_AREA)
        if min(gray.shape) > 64
        else gray
    )
    paper = cv2.convertScaleAbs(cv2.dilate(small, np.ones((9, 9), np.uint8)), alpha=share)
    return np.asarray(gray < cv2.resize(paper, gray.shape[::-1]))


def convex(points: np.ndarray) -> Points:
    """The corners of the hull of some pixels."""
    corners = cv2.convexHull(np.c_[points.real, points.imag].astype(np.int32))
    return np.asarray(corners.reshape(-1, 2) @ np.array([1, 1j]))


def enclosed(paper: Mask) -> Mask:
    """The paper that ink cuts off from the rim."""
    return paper & ~reached(paper, rim(paper.shape))


def hollows(darkness: Patch) -> Patch:
    """How much paler each pixel is than the lowest point of the ink that encloses it."""
    from skimage.morphology import reconstruction  # It is slow to import.

    darkness = darkness.clip(max=1)
    seed = np.where(rim(darkness.shape), darkness, 1)
    return np.asarray(reconstruction(seed, darkness, "erosion") - darkness)
