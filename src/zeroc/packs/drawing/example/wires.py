"""Which of the strokes in a box are wires or neighbours, and what each stroke weighs."""

from dataclasses import replace

import numpy as np

from zeroc.packs.drawing.example.cropping import depth_in, touching
from zeroc.packs.drawing.geometry import Points, length, sample
from zeroc.packs.drawing.reading.page import Page
from zeroc.packs.drawing.reading.parts import Part, straight

LEAD, _WIRE = 0.45, 0.2
"""The weights of a stroke that leaves the box, and of one that only runs along its edge."""
_RIM = 0.62
"""The share of the way from the box's middle to its edge at which its rim begins."""
_LESSER = 0.6
"""Only strokes that together have less than this share of the main group's ink may be dropped."""
_SHORT = 0.2
"""The share of the box's diagonal that a dash, or a neighbour's tip, stays under."""


def weigh_wires(parts: list[Part], low: complex, high: complex, page: Page) -> list[Part]:
    """Drop what only reaches into the box or passes through it, and lighten what leaves it."""
    if not parts:
        return []
    leaving = np.array([_leaves(part, low, high, page) for part in parts])
    depths = np.array([depth_in(part.path, low, high).min() for part in parts])
    rim, short = depths > _RIM, _SHORT * abs(high - low)
    level = [straight(p.path) and np.cos(4 * np.angle(p.path[-1] - p.path[0])) > 0.7 for p in parts]
    shallow = (depths > _RIM / 2) & level
    sizes = np.array([length(part.path) for part in parts])
    group = touching(parts, page.pen)
    own = np.bincount(group, sizes * np.where(leaving, 0.3, 1) * np.where(rim, 0.5, 1))
    dashes = rim & level & (np.bincount(group)[group] == 1) & (sizes < short)
    kept = []
    for number, part in enumerate(parts):
        if dashes[number] and dashes.sum() > 3:
            continue
        members = group == group[number]
        lesser = own[group[number]] < _LESSER * own.max()
        slight = rim[members].all() and sizes[members & (leaving == 0)].sum() < short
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
    tangents = np.exp(1j * np.angle(ends - part.path[[inward, -1 - inward]]))
    beyond = (ends + tangents * (page.pen + 2))[:, None] + tangents[:, None] * np.array(
        [0, 1.5j, -1.5j]
    )
    cut = depth_in(ends, low + 1.6 + 1.6j, high - 1.6 - 1.6j) > 1
    off_page = depth_in(beyond[:, 0], 0j, complex(*page.ink.shape[::-1])) > 1
    goes_on = off_page | (sample(page.ink, beyond).max(axis=1) > 0.4)
    return 0 if part.closed else int((cut & goes_on).sum())


def _along_edge(path: Points, low: complex, high: complex) -> bool:
    depth = depth_in(path, low, high)
    return bool(np.median(depth) - depth.min() < 0.03)
