"""The border that the sheets of one drawing set share, by which a scan of another is recognised.

A PDF holds its whole set, so its other pages show whether a symbol's copies are exact. A scan comes
as a file of its own. If it has the border of the example's sheet, its copies are exact too, and the
two borders tell their size.
"""

import cv2
import numpy as np

from zeroc.concepts.ink import MARKS, Border
from zeroc.ink.planes import Plane, Points, blurred, dilated

SIDE = 1800
"""A page is halved until it has no more pixels along, at which a faded hairline still shows."""
_WINDOW, _DARKER = 15, 9
"""Ink is this many grey levels darker than the mean of a square of that side."""
_PIECE = 0.1
"""Fading may break a border, into pieces that are at least this share of the picture long."""
_FILLS, _RULED = 0.25, 0.7
"""The least share of the picture within a border, which is small if it is turned; and the share of
each side that must be inked."""
_ASTRAY = 80
"""How far a note or a stamp that touches a border may reach beyond it, in pixels."""
_BAND = np.linspace(0.003, 0.018, 12)
"""Where the ticks and the title block's rules are sought: inside it, as shares of its length."""
_SHADES = 15
_RULE = 61
"""Ink that runs along a border for half so many steps is a second line of it, and no mark."""
_FEWEST = 40
"""A border whose marks add up to less could be anyone's."""
_OBLONG, _ALIKE = 0.004, 0.45
"""How far the proportions of one border may differ, and the least correlation of its marks,
among which lies whatever a sheet draws close to it."""


def border_of(gray: Plane, zoom: float) -> Border | None:
    """`zoom` is the side of the picture's pixels, in those of the page."""
    mode = cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV
    ink = dilated(cv2.adaptiveThreshold(gray, 1, *mode, _WINDOW, _DARKER), 1)
    corners = _corners(ink)
    if corners is None:
        return None
    sides = np.abs(np.roll(corners, -1) - corners)
    long, short = sides[::2].mean(), sides[1::2].mean()
    crossed = np.rint(_SHADES * _inside(ink, corners, _BAND * long)[1].mean(axis=0)).astype("u1")
    ruled = np.vstack([cv2.medianBlur(side[None], _RULE) for side in crossed])
    marks = "".join(map("{:x}".format, cv2.subtract(crossed, ruled).reshape(MARKS, -1).max(axis=1)))
    turn = -np.degrees(np.angle((corners[1] - corners[0] + corners[2] - corners[3]) ** 2)) / 2
    return Border((round(short * zoom), round(long * zoom)), round(float(turn), 1), marks)


def _corners(ink: Plane) -> Points | None:
    """Clockwise, from the start of a long side."""
    outlines = cv2.findContours(ink, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    long = [one for one in outlines if max(cv2.boundingRect(one)[2:]) > _PIECE * max(ink.shape)]
    if not long:
        return None
    _, (width, height), _ = rough = cv2.minAreaRect(np.concatenate(long))
    if width * height < _FILLS * ink.size or min(width, height) < 2 * _ASTRAY:
        return None
    corners = cv2.boxPoints(rough) @ np.array([1, 1j])
    corners = np.roll(corners, int(abs(corners[1] - corners[0]) < abs(corners[2] - corners[1])))
    at, seen = _inside(ink, corners, np.arange(-1, _ASTRAY))
    edges = np.take_along_axis(at, seen.argmax(axis=0)[None], 0)[0]
    starts, steps = np.zeros((2, 4), complex)
    for side, (edge, inked) in enumerate(zip(edges, seen.max(axis=0) > 0, strict=True)):
        if inked.mean() < _RULED:
            return None
        points = np.c_[edge.real, edge.imag][inked]
        x, y, left, top = cv2.fitLine(points, cv2.DIST_L1, 0, 0.01, 0.01).ravel()
        starts[side], steps[side] = complex(left, top), complex(x, y)
        if (np.abs(((edge - starts[side]) / steps[side]).imag[inked]) < 2).mean() < _RULED:
            return None
    before = np.roll(steps, 1)
    return starts + steps * ((np.roll(starts, 1) - starts) / before).imag / (steps / before).imag


def _inside(ink: Plane, corners: Points, depths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """(depths, sides, steps): points within a rectangle's sides, and whether each is inked."""
    sides = (np.roll(corners, -1) - corners)[:, None]
    along = corners[:, None] + sides * np.linspace(0, 1, 4 * MARKS, endpoint=False)
    at = (along + 1j * sides / np.abs(sides) * depths[:, None, None]).astype(np.complex64)
    grid = at.view(np.float32).reshape(len(depths), -1, 2)
    return at, cv2.remap(ink, grid, None, cv2.INTER_NEAREST).reshape(at.shape)


def factor_between(own: Border | None, other: Border | None) -> complex | None:
    """The size and turn of the `other` border, as `similarity` takes them, if the two are one."""
    if not (own and other):
        return None
    sizes = np.divide(other.size, own.size)
    mine, theirs = (np.array([[int(digit, 16) for digit in one.marks]]) for one in (own, other))
    if abs(sizes[0] / sizes[1] - 1) > _OBLONG or min(mine.sum(), theirs.sum()) < _FEWEST:
        return None
    turned = theirs, np.roll(theirs, MARKS // 2)
    alike = max(np.corrcoef(blurred(mine, 1), blurred(one, 1))[0, 1] for one in turned)
    factor = sizes.mean() * np.exp(1j * np.radians((own.turn - other.turn + 45) % 90 - 45))
    return complex(factor) if alike > _ALIKE else None
