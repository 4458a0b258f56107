"""Features from which one guess at a symbol's pose follows: rays and blobs."""

from typing import NamedTuple

import cv2
import numpy as np

from zeroc.compiled import compiled
from zeroc.packs.drawing.geometry import Ints, Plane, Points, Reals, from_xy, sample
from zeroc.packs.drawing.reading.strokes import Strokes


class Rays(NamedTuple):
    """Strokes as they leave a junction, a corner or an end."""

    origins: Points
    directions: Points
    runs: Reals
    """How far the ink goes on."""


class Blobs(NamedTuple):
    """Closed shapes: the paper within a loop of ink, and fills."""

    centres: Points
    sizes: Reals
    """The root of the area."""
    shapes: Points
    """The logarithm of length over breadth, at twice the angle of the length."""


def find_rays(strokes: Strokes, pieces: Ints, ink: Plane) -> Rays:
    return Rays(*_rays(strokes.points, strokes.starts, strokes.outline, pieces, ink))


def find_blobs(ink: Plane, fill: Plane, pen: float, text: Plane | None = None) -> Blobs:
    """A loop is measured along the middle of its ink. Those of `text` are left out."""
    found = []
    for plane, holes in ((ink, True), (fill, False)):
        solid = (plane > 127).view(np.uint8)
        for contour in cv2.findContours(solid, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
            area = cv2.contourArea(
                contour, oriented=True
            )  # A hole's contour runs the other direction.
            if (area if holes else -area) > 12 and (
                text is None or sample(text, from_xy(contour)).mean() < 0.9
            ):
                moments = cv2.moments(contour)
                centre = complex(moments["m10"], moments["m01"]) / moments["m00"]
                rim = holes * (pen - 1)
                wide, tall, skew = (
                    moments[key] / moments["m00"] for key in ("mu20", "mu02", "mu11")
                )
                lean = complex(wide - tall, 2 * skew)
                long, short = (np.sqrt(max(6 * (wide + tall + x * abs(lean)), 1)) for x in (1, -1))
                shape = np.log((long + rim) / (short + rim)) * np.exp(1j * np.angle(lean))
                found.append((centre, abs(area) ** 0.5 + rim, shape))
    centres, sizes, shapes = np.array(found, complex).reshape(-1, 3).T.copy()
    return Blobs(centres, sizes.real.copy(), shapes)


@compiled(nogil=True)
def _rays(
    points: Points, starts: Ints, outline: Ints, pieces: Ints, ink: Plane
) -> tuple[Points, Points, Reals]:
    """From each end of a piece, along its straight beginning and, if it bends, along its chord."""
    origins, directions, runs = [0j][:0], [0j][:0], [0.0][:0]
    for piece in pieces:
        for backwards in range(2):
            path = points[starts[piece] : starts[piece + 1]]
            path = path[::-1] if backwards else path[::1]
            last = len(path) - 1
            if last < 3:
                continue
            straight = min(last, 6)
            while straight < last:
                further = min(last, straight + 2 + straight // 4)
                chord, middle = path[further] - path[0], path[further // 2] - path[0]
                if abs((middle * chord.conjugate()).imag) > abs(chord) * (0.7 + 0.04 * further):
                    break
                straight = further
            trim = min(3, straight // 5)  # A junction bends the ends.
            direction, run = path[straight - trim] - path[trim], abs(path[straight] - path[0])
            if abs(direction) > 1:
                direction /= abs(direction)
                if straight == last and outline[piece] < 0:
                    run += _march(path[last], direction, ink)
                origins.append(path[0])
                directions.append(direction)
                runs.append(run)
            chord = path[last] - path[0]
            if straight < last and abs(chord) > 4:
                origins.append(path[0])
                directions.append(chord / abs(chord))
                runs.append(abs(chord))
    return np.array(origins), np.array(directions), np.array(runs)


@compiled(inner=True)
def _march(start: complex, direction: complex, ink: Plane) -> int:
    """The pixels that ink goes on from a point, through junctions and across small gaps."""
    reached, step = 0, 0
    while step - reached < 5 and step < 2000:
        step += 1
        for aside in (0j, 1j, -1j):
            at = start + direction * (step + aside)
            row, column = round(at.imag), round(at.real)
            if 0 <= row < ink.shape[0] and 0 <= column < ink.shape[1] and ink[row, column] > 100:
                reached, start = step, start + direction * aside * 0.2
                break
    return reached
