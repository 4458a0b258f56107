"""The symbol in a box, without the labels, wires and neighbours that the box also holds."""

from collections import Counter
from dataclasses import replace

import cv2
import numpy as np
import shapely
from scipy.spatial import KDTree

from zeroc.concepts.figure import Figure, Stroke
from zeroc.errors import LimitError
from zeroc.packs.drawing.geometry import Ints, Points, Reals, as_xy, bounds, from_xy, length, sample
from zeroc.packs.drawing.reading.page import Page
from zeroc.packs.drawing.reading.parts import Part, idealised, joined, straight
from zeroc.packs.pack import Kinds
from zeroc.pictures.components import connected_components
from zeroc.pictures.region import Box

_TEXT = 0.75
"""What is likelier than this to be text is left out, and what may be text weighs less."""
LEAD, _WIRE = 0.45, 0.2
"""The weights of a stroke that leaves the box, and of one that only runs along its edge."""
_RIM = 0.62
"""The share of the way from the box's middle to its edge at which its rim begins."""
_MOST_POINTS = 20_000


def trace_example(page: Page, box: Box | None, text: bool) -> tuple[Figure, Kinds]:
    height, width = page.ink.shape
    low, high = complex(-0.5, -0.5), complex(width - 0.5, height - 0.5)
    if box:
        corners = np.array([complex(box[1], box[0]), complex(box[3], box[2])]) - (0.5 + 0.5j)
        low, high = page.from_given(corners)
    slack = (0.5 + page.pen / 2) * (1 + 1j)
    pieces = _within(page, low - slack, high + slack)
    parts = [piece for piece in pieces if piece.filled]
    parts += joined([piece for piece in pieces if not piece.filled], 1 + page.pen)
    parts = [part for part in parts if length(part.path) > max(2.5, 0.5 * part.width)]
    parts += [] if box else _specks(page, parts)
    drawn = _without_text(parts, 0.25 * abs(high - low), page.pen)
    slight = _amount(drawn, low, high) < 0.2 * _amount(parts, low, high)
    slight = slight or (not box and _unlabelled(parts, page.pen))
    lettered = text or (slight and not _frames(drawn, low, high))
    parts = parts if lettered else drawn
    if box:
        parts = _weighed(parts, low - slack, high + slack, page)
    if not parts:
        return Figure({}, (0, 0)), {}
    if not lettered:
        parts = [replace(p, weight=p.weight * min(1, 1.35 - 1.4 * p.text)) for p in parts]
    first, last = bounds(np.concatenate([part.path for part in parts]))
    margin = slack + (0.2 * max((last - first).real, (last - first).imag) * (1 + 1j) if box else 0)
    low = complex(max(low.real, (first - margin).real), max(low.imag, (first - margin).imag))
    high = complex(min(high.real, (last + margin).real), min(high.imag, (last + margin).imag))
    return _figure(parts, low, high, page.zoom, lettered)


def _within(page: Page, low: complex, high: complex) -> list[Part]:
    """The stretches of strokes that lie in a box. A fill's outline stays in one piece."""
    strokes = page.strokes
    inside = np.flatnonzero(_depth(strokes.points, low, high) <= 1)
    if len(inside) > _MOST_POINTS:
        raise LimitError("too much ink for one symbol; pick the example with --box")
    outline = strokes.outline[strokes.piece[inside]]
    owner = np.where(outline < 0, strokes.piece[inside], -1 - outline)
    breaks = np.flatnonzero((np.diff(inside) > 1) | (np.diff(owner) != 0)) + 1
    pieces = []
    for run in np.split(inside, breaks):
        if len(run) > 1:
            number, path = strokes.piece[run[0]], strokes.points[run]
            filled = bool(strokes.outline[number] >= 0 and path[0] == path[-1])
            pieces.append(Part(path, strokes.width[number], strokes.text[number], filled))
    return pieces


def _specks(page: Page, parts: list[Part]) -> list[Part]:
    """Dabs of the pen, such as the dot of an i, which are too short to have been traced."""
    _, blots, sizes, centres = cv2.connectedComponentsWithStats((page.ink > 127).view(np.uint8))
    areas = sizes[:, cv2.CC_STAT_AREA] / page.pen**2
    for part in parts:
        rows, columns = np.clip([part.path.imag, part.path.real], 0, np.c_[blots.shape].T - 1)
        areas[blots[rows.round().astype(int), columns.round().astype(int)]] = 0
    dabs = from_xy(centres[(areas > 0.4) & (areas < 3)])
    return [Part(at + np.linspace(-0.4, 0.4, 5) * page.pen, page.pen, 0.3) for at in dabs]


def _depth(points: Points, low: complex, high: complex) -> Reals:
    """0 in the middle of a box, and 1 on its edge."""
    offsets, half = points - (low + high) / 2, (high - low) / 2
    depth: Reals = np.maximum(np.abs(offsets.real) / half.real, np.abs(offsets.imag) / half.imag)
    return depth


def _amount(parts: list[Part], low: complex, high: complex) -> float:
    """The length of ink, of which that near the box's middle counts most."""
    return sum((1 - _depth(part.path, low, high)).clip(0).sum() for part in parts)


def _unlabelled(parts: list[Part], pen: float) -> bool:
    """Whether what looks like text is too high for a label, or all hangs on the other strokes."""
    letters = [part for part in parts if part.text >= _TEXT]
    if not letters:
        return False
    group = _connected(parts, pen)
    if np.isin(group, group[[part.text < _TEXT for part in parts]]).all():
        return True
    owner = _connected(letters, pen).repeat([len(part.path) for part in letters])
    points, ink = (as_xy(np.concatenate([p.path for p in some])) for some in (letters, parts))
    least = 0.3 * np.ptp(ink, axis=0).max()
    sides = np.array([np.ptp(points[owner == number], axis=0) for number in np.unique(owner)])
    return bool((sides[:, 1] > least).any())


def _frames(parts: list[Part], low: complex, high: complex) -> bool:
    """Whether strokes go round a box's middle, as the shape that holds the words there does."""
    inside = [part.path[_depth(part.path, low, high) < 0.97] for part in parts]
    offsets = np.concatenate([*inside, []]) - (low + high) / 2
    ways = np.arctan2(offsets.imag / (high - low).imag, offsets.real / (high - low).real)
    return len(np.unique(np.floor(ways / np.pi * 12))) >= 20


def _without_text(parts: list[Part], short: float, pen: float) -> list[Part]:
    """A `short` stroke that touches text is likelier to be text itself."""
    letters = [part.path for part in parts if part.text >= _TEXT and len(part.path) > 4]
    if letters:
        tree = KDTree(as_xy(np.concatenate(letters)))
        parts = [
            replace(part, text=part.text + 0.4)
            if length(part.path) < short and tree.query(as_xy(part.path))[0].min() < 1 + pen
            else part
            for part in parts
        ]
    drawn = [part for part in parts if part.text < _TEXT]
    if not letters or not drawn:
        return drawn
    # Amid the words that a shape holds, small things that stand apart are letters too.
    group, sizes = _connected(drawn, pen), np.array([length(part.path) for part in drawn])
    sizes = np.bincount(group, sizes)
    body = [p.path for p, n in zip(drawn, group, strict=True) if sizes[n] > 0.3 * sizes.max()]
    hull = shapely.MultiPoint(as_xy(np.concatenate(body))).convex_hull
    held = tree.data[shapely.contains_xy(hull, *tree.data.T)]
    lettered = np.zeros(len(sizes), bool)
    for number in np.flatnonzero(sizes < min(0.3 * sizes.max(), len(held))):
        own = as_xy(
            np.concatenate([p.path for p, n in zip(drawn, group, strict=True) if n == number])
        )
        near = KDTree(held).query(own)[0].min() < 2 * pen + 0.7 * np.ptp(own, axis=0).max()
        lettered[number] = near and shapely.contains_xy(hull, *own.mean(axis=0))
    return [part for part, number in zip(drawn, group, strict=True) if not lettered[number]]


def _connected(parts: list[Part], pen: float) -> Ints:
    """The number of each part's group of parts that touch."""
    owner = np.arange(len(parts)).repeat([len(part.path) for part in parts])
    points = as_xy(np.concatenate([part.path for part in parts]))
    return connected_components(
        len(parts), owner[KDTree(points).query_pairs(1 + pen, output_type="ndarray")]
    )


def _weighed(parts: list[Part], low: complex, high: complex, page: Page) -> list[Part]:
    """Drop what only reaches into the box or passes through it, and lighten what leaves it."""
    if not parts:
        return []
    leaving = np.array([_leaves(part, low, high, page) for part in parts])
    depths = np.array([_depth(part.path, low, high).min() for part in parts])
    rim = depths > _RIM
    level = [straight(p.path) and np.cos(4 * np.angle(p.path[-1] - p.path[0])) > 0.7 for p in parts]
    shallow = (depths > _RIM / 2) & level
    sizes = np.array([length(part.path) for part in parts])
    group = _connected(parts, page.pen)
    own = np.bincount(group, sizes * np.where(leaving, 0.3, 1) * np.where(rim, 0.5, 1))
    dashes = rim & level & (np.bincount(group)[group] == 1) & (sizes < 0.2 * abs(high - low))
    kept = []
    for number, part in enumerate(parts):
        if dashes[number] and dashes.sum() > 3:
            continue
        members = group == group[number]
        lesser = own[group[number]] < 0.6 * own.max()
        slight = rim[members].all() and sizes[members & (leaving == 0)].sum() < 0.2 * abs(
            high - low
        )
        passing = (leaving[members] == 2).all() or (
            leaving[members].all() and shallow[members].all()
        )
        if lesser and (slight or passing) and leaving[members].any():
            continue
        wire = leaving[number] and rim[number] and _along_edge(part.path, low, high)
        kept.append(replace(part, weight=_WIRE if wire else LEAD if leaving[number] else 1))
    return kept


def _leaves(part: Part, low: complex, high: complex, page: Page) -> int:
    """At how many ends the box cuts a part that goes on well beyond it."""
    ends, inward = part.path[[0, -1]], min(5, len(part.path) - 1)
    ways = np.exp(1j * np.angle(ends - part.path[[inward, -1 - inward]]))
    beyond = (ends + ways * (page.pen + 2))[:, None] + ways[:, None] * np.array([0, 1.5j, -1.5j])
    cut = _depth(ends, low + 1.6 + 1.6j, high - 1.6 - 1.6j) > 1
    off_page = _depth(beyond[:, 0], 0j, complex(*page.ink.shape[::-1])) > 1
    goes_on = off_page | (sample(page.ink, beyond).max(axis=1) > 0.4)
    return 0 if part.closed else int((cut & goes_on).sum())


def _along_edge(path: Points, low: complex, high: complex) -> bool:
    depth = _depth(path, low, high)
    return bool(np.median(depth) - depth.min() < 0.03)


def _figure(
    parts: list[Part], low: complex, high: complex, zoom: float, lettered: bool
) -> tuple[Figure, Kinds]:
    """The longest parts come first, each named after its kind."""
    strokes, kinds, seen = {}, {}, Counter[str]()
    for part in sorted(parts, key=lambda part: -length(part.path) * part.weight):
        kind, path = idealised(part)
        seen[kind] += 1
        name = f"{kind}{seen[kind]}"
        path = ((path - low) / zoom - (0.5 + 0.5j)).round(1)
        points = tuple(zip(path.imag.tolist(), path.real.tolist(), strict=True))
        strokes[name] = Stroke(
            points, round(float(part.width / zoom), 1), round(float(part.weight), 2)
        )
        kinds[name] = [kind] + ["filled"] * (part.filled and kind != "dot")
        kinds[name] += ["text"] * bool(lettered and part.text >= _TEXT)
    size = (high - low) / zoom
    return Figure(strokes, (round(float(size.imag), 1), round(float(size.real), 1))), kinds
