"""A sheet on paper, with a scanner's faults, and the truth about each of its pixels."""

import cv2
import numpy as np
from numpy.typing import NDArray

from zeroc.packs.drawing.geometry import Plane, Points, along, as_xy, flood, length, stroke
from zeroc.training.scenes.drawings.sheets import Sheet, log_uniform
from zeroc.training.scenes.drawings.symbols import Mark, Rng

_FINE = 4
"""Sheets are drawn this many times as large, and reduced."""
_RIDGE = 0.8
"""The standard deviation of a ridge, in pixels."""

Floats = NDArray[np.float32]


def printed(
    rng: Rng, sheet: Sheet, clean: bool = False, blank: bool = False
) -> tuple[Plane, Plane]:
    """The grey picture, and (layers, side, side) as the reader should see it.

    `blank` paper is never ruled or tinted.
    """
    style, side = sheet.style, sheet.side
    tone, lines, fills, text, middles = np.zeros((5, side * _FINE, side * _FINE), np.uint8)
    wire, letter = rng.uniform(0.45, 1, 2) * 255 if rng.random() < 0.5 else (255, 255)
    flat, broken = rng.random() < 0.5, rng.random() < (0.5 if style.wobble else 0.07)
    for mark in sheet.marks:
        path, width, solid = _as_drawn(mark, style.pen, flat)
        shade = int(wire) if mark.weight <= style.wire and style.wire < 1 else 255
        pieces = _pieces(rng, path, style.size) if broken and solid is None else [path]
        for canvas, value in ((tone, shade), (lines, 255)):
            if solid is None or mark.filled:
                stroke(canvas, list(map(_fine, pieces)), style.pen * mark.weight * _FINE, value)
            if solid is not None:
                flood(canvas, [_fine(solid)], value)
        if width:
            stroke(middles, list(map(_fine, pieces)), 1)
        else:
            flood(fills, [_fine(path)])
            stroke(fills, [_fine(path)], style.pen * mark.weight * _FINE)
    for patch in map(_fine, sheet.patches):
        for canvas in (tone, lines, fills, middles):
            flood(canvas, [patch], 0)
            stroke(
                canvas,
                [patch],
                1 if canvas is middles else style.pen * _FINE,
                255 * (canvas is not fills),
            )
    bold = max(1.0, style.letter * rng.uniform(0.07, 0.17))
    for word in sheet.words:
        stroke(middles, list(map(_fine, word.skeleton)), 1)
        if style.plotted:
            stroke(text, list(map(_fine, word.skeleton)), bold * _FINE)
        else:
            flood(text, list(map(_fine, word.outlines)))
    middles &= ~fills
    tone = np.maximum(tone, text & np.uint8(letter))
    ink, only_text, fill = (_coarse(layer) for layer in (lines | text, text & ~lines, fills))
    away = _coarse(cv2.distanceTransform(~middles, cv2.DIST_L2, 3)) / _FINE
    ridge = np.exp(-0.5 * (np.maximum(away - 0.2, 0) / _RIDGE) ** 2) * 255
    truth = np.stack([ink, ridge.astype(np.uint8), only_text, fill])
    tone = _coarse(tone)
    return ~tone if clean else _scanned(rng, tone.astype(np.float32) / 255, style.pen, blank), truth


def _as_drawn(mark: Mark, pen: float, flat: bool) -> tuple[Points, float, Points | None]:
    """A mark's middle, its width or 0 for a filled shape, and the outline to fill if it has one.

    A slender filled box looks like a heavy stroke, and so it is one.
    """
    path, width = mark.path, pen * mark.weight
    if mark.filled:
        if len(path) == 5:
            (x, y), sides, angle = cv2.minAreaRect(as_xy(path))
            full = cv2.contourArea(as_xy(path)) > 0.9 * sides[0] * sides[1]
            if full and min(sides) + width < min(14, (max(sides) + width) / 2.2):
                way = np.exp(1j * np.radians(angle + 90 * (sides[1] > sides[0])))
                return complex(x, y) + way * max(sides) * np.array([-0.5, 0.5]), width, path
        return path, 0, path
    if flat and len(path) == 2 and mark.weight > 1 and path[0] != path[1]:
        across = (path[1] - path[0]) / abs(path[1] - path[0]) * 0.5j * width
        return path, width, np.append(path + across, path[::-1] - across)
    return path, width, None


def _pieces(rng: Rng, path: Points, size: float) -> list[Points]:
    """A stroke with a few gaps."""
    total = length(path)
    if total < size / 2 or rng.random() < 0.5:
        return [path]
    gap = size * rng.uniform(0.04, 0.12) / total
    cuts = np.sort(rng.uniform(0.1, 0.85, rng.integers(1, 2 + int(total / size))))
    spans = zip([0, *(cuts + gap)], [*cuts, 1], strict=True)
    return [along(path, np.linspace(a, b, int(total / 2) + 2)) for a, b in spans if a < b]


def _fine(path: Points) -> Points:
    return path * _FINE + (_FINE - 1) / 2 * (1 + 1j)


def _coarse(canvas: np.ndarray) -> np.ndarray:
    return cv2.resize(canvas, None, fx=1 / _FINE, fy=1 / _FINE, interpolation=cv2.INTER_AREA)


def _field(rng: Rng, side: int, grain: float) -> Floats:
    """Smooth noise between about 0 and 1."""
    knots = rng.random((int(side / grain) + 2,) * 2, np.float32)
    return np.asarray(cv2.resize(knots, (side, side), interpolation=cv2.INTER_CUBIC), np.float32)


def _scanned(rng: Rng, ink: np.ndarray, pen: float, blank: bool) -> Plane:
    side, scan = len(ink), rng.random() < 0.55
    if scan and rng.random() < 0.7:
        ink = ink * (1 - rng.uniform(0.1, 0.55) * _field(rng, side, log_uniform(rng, 5, 60)))
    paper = (1 - ink * rng.uniform(0.6 if scan else 0.75, 1.1)).clip(0)
    ink = 1 - paper * (1 if blank else 1 - _ground(rng, side))
    if scan:
        specks = np.zeros((side, side), np.uint8)
        for x, y in rng.integers(side, size=(rng.integers(side**2 // 4000), 2)).tolist():
            cv2.circle(specks, (x, y), int(rng.random() < 0.3), (int(rng.integers(80, 255)),), -1)
        ink = np.maximum(ink, specks / np.float32(255))
        ink = cv2.GaussianBlur(ink, (0, 0), rng.uniform(0.4, 0.75 + 0.2 * pen))
    enlarged = pen > 2 and rng.random() < 0.4  # As the reader sees a small picture.
    if enlarged:
        ink = cv2.resize(ink, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    if rng.random() < 0.14:
        ink = (ink > min(0.45, 0.12 + 0.1 * pen / (1 + enlarged)) * ink.max()).astype(np.float32)
    light = rng.uniform(0.7, 1) * (1 - 0.25 * _field(rng, len(ink), 300)) if scan else 1
    noise = rng.standard_normal(ink.shape, np.float32) * rng.uniform(0, 0.03) * scan
    gray = ((light * (1 - ink) + noise) * 255).clip(0, 255).astype(np.uint8)
    if rng.random() < (0.8 if scan else 0.3):
        quality = [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(30, 90))]
        gray = cv2.imdecode(cv2.imencode(".jpg", gray, quality)[1], cv2.IMREAD_GRAYSCALE)
    return np.asarray(cv2.resize(gray, (side, side), interpolation=cv2.INTER_CUBIC), np.uint8)


def _ground(rng: Rng, side: int) -> Floats:
    """The darkness of what is no ink: ruling, a lattice of dots, and tinted panels."""
    ground = np.zeros((side, side), np.float32)
    if rng.random() < 0.2:
        pitch, width = log_uniform(rng, 12, 70), rng.uniform(0.8, 2.6)
        turn = np.exp(1j * rng.choice([0, rng.normal(0, 0.05), rng.uniform(0, 1.6)]))
        places = (np.arange(side) + 1j * np.arange(side)[:, None]) * turn
        across, down = (
            (width / 2 + 0.5 - np.abs(one % pitch - pitch / 2)).clip(0, 1)
            for one in (places.real, places.imag)
        )
        ruled = (np.maximum(across, down), np.maximum(across, down), down, across * down * 2)
        ground += ruled[rng.integers(4)] * rng.uniform(0.06, 0.3)
    for _ in range(rng.integers(1, 6) * (rng.random() < 0.2)):
        x, y = rng.integers(side, size=2)
        width, height = rng.integers(20, 250, 2)
        panel = ground[y : y + height, x : x + width]
        np.maximum(panel, rng.uniform(0.05, 0.35), out=panel)
    return ground
