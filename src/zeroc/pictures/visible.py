"""Which of a page's objects a viewer shows.

A path may lie on a hidden layer, beyond a clip or under a white fill. The page's rendering knows of
all these, so each object is looked up there.
"""

from typing import Any

import numpy as np

from zeroc.compiled import compiled
from zeroc.pictures.luminance import Gray
from zeroc.pictures.pdf_objects import CLOSES, CURVE, MOVE, Objects
from zeroc.pictures.pdf_text import inked_boxes
from zeroc.pictures.vectors import Vectors, Word

_FLATNESS = 0.1
"""How far a chord may stray from its curve, in pixels."""
_WHITE = 8
"""In levels of 255, as are the next. Paint that is nearer to white does not show on white paper."""
_INK = 75
"""This much darkness shows any line."""
_ALIKE = 40
"""A fill's luminance may be rendered this far off."""
_CROSSING = 8.0
"""A hidden stroke seems to show where it crosses ink, for up to this many pixels."""
_DASH_GAP = 80.0
"""A dashed stroke that shows nothing for more pixels is hidden there."""
_LUMA = np.array([0.299, 0.587, 0.114])


def visible(
    objects: Objects, spelling: np.ndarray, words: tuple[Word, ...], luma: Gray, gray: Gray
) -> Vectors:
    """`spelling` numbers the paths of words. `luma` is the page's rendering, and `gray` its ink."""
    paths = objects.paths
    points, starts, path = _flattened(objects.points, objects.kinds, paths["stop"].copy())
    stroke, fill = _on_white(paths["stroke"]), _on_white(paths["fill"])
    width = paths["width"].copy()
    tones = np.where(paths["fill"][:, 3] > 0, fill @ _LUMA, np.nan)
    filled = _fills_shown(points, starts, path, tones, width, luma, gray)
    darkness = 255 - stroke @ _LUMA
    needed = np.where(darkness < _WHITE, _INK, (darkness / 3).clip(_WHITE / 2, _INK))
    needed[paths["stroke"][:, 3] == 0] = np.inf
    points, starts, path, stroked, filled = _shown(
        points, starts, path, needed, paths["dashed"].copy(), filled, gray
    )
    corners = np.hstack([np.floor(objects.pictures[:, :2]), np.ceil(objects.pictures[:, 2:4])])
    pictures = corners.clip(0, gray.shape * 2).astype(np.int64)
    return Vectors(
        points - (0.5 + 0.5j),
        starts,
        path,
        width[path] * stroked,
        np.where(stroked[:, None], stroke[path], fill[path]),
        fill[path],
        stroked,
        filled,
        paths["dashed"][path] & stroked,
        np.isin(path, spelling),
        words,
        pictures[inked_boxes(corners, gray, _WHITE)],
    )


def _on_white(rgba: np.ndarray) -> np.ndarray:
    return np.asarray(np.rint(255 - (255 - rgba[:, :3]) * (rgba[:, 3:] / 255)), np.uint8)


@compiled(nogil=True)
def _flattened(controls: np.ndarray, kinds: np.ndarray, stops: np.ndarray) -> tuple[Any, Any, Any]:
    """The points of the subpaths, where each starts, and the path of each."""
    points, starts, owners, index = [0j][:0], [0][:0], [0][:0], 0
    for path, stop in enumerate(stops):
        fresh, here = True, 0j
        while index < stop:
            if kinds[index] % CLOSES == MOVE:
                fresh, here = True, controls[index]
                index += 1
                continue
            if fresh:
                starts.append(len(points))
                owners.append(path)
                points.append(here)
            if kinds[index] % CLOSES == CURVE and index + 2 < stop:
                a, b, c, d = points[-1], controls[index], controls[index + 1], controls[index + 2]
                bend = max(abs(a - 2 * b + c), abs(b - 2 * c + d))
                chords = int(min(200.0, (0.75 * bend / _FLATNESS) ** 0.5)) + 1  # Wang's formula.
                for chord in range(1, chords):
                    t, s = chord / chords, 1 - chord / chords
                    points.append(s * s * (s * a + 3 * t * b) + t * t * (3 * s * c + t * d))
                index += 2
            points.append(controls[index])
            fresh = kinds[index] >= CLOSES
            if fresh and points[-1] != here:
                points.append(here)
            index += 1
    starts.append(len(points))
    return np.array(points), np.array(starts), np.array(owners)


@compiled(nogil=True, inline="always")
def _at(plane: Gray, point: complex) -> int:
    if 0 <= point.imag < plane.shape[0] and 0 <= point.real < plane.shape[1]:
        return int(plane[int(point.imag), int(point.real)])
    return 255


@compiled(nogil=True, inline="always")
def _on_page(a: complex, b: complex, height: int, width: int) -> tuple[float, float]:
    """The shares of the way from `a` to `b` between which it is on the page (Liang and Barsky)."""
    first, last = 0.0, 1.0
    for start, step, side in ((a.real, (b - a).real, width), (a.imag, (b - a).imag, height)):
        if step != 0:
            one, other = -start / step, (side - start) / step
            first, last = max(first, min(one, other)), min(last, max(one, other))
        elif not 0 <= start <= side:
            return 1.0, 0.0
    return first, last


@compiled(nogil=True)
def _fills_shown(
    points: np.ndarray,
    starts: np.ndarray,
    path: np.ndarray,
    tones: np.ndarray,
    pens: np.ndarray,
    luma: Gray,
    gray: Gray,
) -> np.ndarray:
    """Whether each path's fill, of the luminance in `tones`, is seen just within its outline."""
    seen, probed = np.zeros(len(tones)), np.zeros(len(tones))
    for sub, owner in enumerate(path):
        tone, ring = tones[owner], points[starts[sub] : starts[sub + 1]]
        if np.isnan(tone):
            continue
        area, length = 0.0, 1e-9
        for index in range(len(ring)):
            area += ((ring[index - 1] - ring[0]).conjugate() * (ring[index] - ring[0])).imag / 2
            length += abs(ring[index] - ring[index - 1])
        radius = 2 * abs(area) / length
        # A path of several subpaths may be a ring, whose ink lies outside the inner one.
        alone = (sub == 0 or path[sub - 1] != owner) and (
            sub + 1 == len(path) or path[sub + 1] != owner
        )
        depth = np.sign(area) * min(radius / 2, pens[owner] / 2 + (3.0 if alone else 0.7))
        for index in range(len(ring)):
            a, b = ring[index - 1], ring[index]
            first, last = _on_page(a, b, luma.shape[0], luma.shape[1])
            span = abs(b - a) * (last - first)
            if not span > 0:
                continue
            probes, inward = int(min(span / 4, 16.0)) + 1, 1j * (b - a) / abs(b - a) * depth
            for probe in range(probes):
                on = a + (b - a) * (first + (last - first) * (probe + 0.5) / probes)
                shows = False
                for point in (on + inward, on + inward if alone else on - inward):
                    shade, ink = _at(luma, point), 255 - _at(gray, point)
                    if tone > 255 - _WHITE:
                        shows |= shade > tone - _ALIKE and ink > 127
                    elif radius < 1.5 or not alone:  # Its pixels are shared with the paper.
                        shows |= ink >= (255 - tone) / 4
                    else:
                        shows |= ink >= min(255 - shade, 127) / 2 > 2 and shade < tone + _ALIKE
                seen[owner] += shows * span / probes
            probed[owner] += span
    return seen > 0.4 * probed


@compiled(inner=True)
def _stretches(
    line: np.ndarray, needed: float, gap: float, gray: Gray
) -> list[tuple[float, float]]:
    """The stretches of a polyline that lie on ink, by the points' indices and shares between."""
    stretches, whole = [(0.0, 0.0)][:0], True
    start, stop, began, ended, walked = -1.0, 0.0, 0.0, 0.0, 0.0
    for index in range(len(line) - 1):
        a, b = line[index], line[index + 1]
        first, last = _on_page(a, b, gray.shape[0], gray.shape[1])
        length = abs(b - a)
        if first <= last and np.isfinite(length):
            probes = int(length * (last - first) / 1.5) + 1
            step = (last - first) / probes
            side = 0.5j * (b - a) / length if length else 0.5 + 0j
            for probe in range(probes):
                share = first + step * probe
                point = a + (b - a) * (share + step / 2)
                if 255 - min(_at(gray, point + side), _at(gray, point - side)) < needed:
                    continue
                if start >= 0 and walked + length * share - ended > gap:
                    if ended - began > _CROSSING:
                        stretches.append((start, stop))
                    start, whole = -1.0, False
                if start < 0:
                    start, began = index + share, walked + length * share
                stop, ended = index + share + step, walked + length * (share + step)
        walked += length
    if start >= 0:
        if whole and began <= gap and walked - ended <= gap and ended - began >= walked / 2:
            stretches.append((0.0, len(line) - 1.0))
        elif ended - began > _CROSSING:
            stretches.append((start, stop))
    return stretches


@compiled(nogil=True, inline="always")
def _along(line: np.ndarray, place: float) -> complex:
    index = min(int(place), len(line) - 2)
    return complex(line[index] * (index + 1 - place) + line[index + 1] * (place - index))


@compiled(nogil=True)
def _shown(
    points: np.ndarray,
    starts: np.ndarray,
    path: np.ndarray,
    needed: np.ndarray,
    dashed: np.ndarray,
    filled: np.ndarray,
    gray: Gray,
) -> tuple[Any, Any, Any, Any, Any]:
    """The subpaths that show: their points, starts and paths, and whether stroked and filled."""
    kept, cuts, owners, strokes, fills = [0j][:0], [0], [0][:0], [True][:0], [True][:0]
    for sub, owner in enumerate(path):
        line, stretches = points[starts[sub] : starts[sub + 1]], [(0.0, 0.0)][:0]
        if needed[owner] < np.inf:
            stretches = _stretches(line, needed[owner], _DASH_GAP if dashed[owner] else 2.0, gray)
        stroked = len(stretches) > 0
        if filled[owner]:
            stretches = [(0.0, len(line) - 1.0)]
        for start, stop in stretches:
            kept.append(_along(line, start))
            for index in range(int(start + 1e-6) + 1, int(np.ceil(stop - 1e-6))):
                kept.append(line[index])
            kept.append(_along(line, stop))
            cuts.append(len(kept))
            owners.append(owner)
            strokes.append(stroked)
            fills.append(filled[owner])
    return np.array(kept), np.array(cuts), np.array(owners), np.array(strokes), np.array(fills)
