"""Pieces joined through junctions into lines, arcs, circles and curves."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import final

import cv2
import numpy as np
from scipy.spatial import KDTree

from zeroc.packs.drawing.geometry import Points, arc, as_xy, bow, fit_circle, length, simplified

_KINK = np.radians(55)


@final
@dataclass(frozen=True)
class Part:
    path: Points
    width: float
    text: float = 0.0
    """The chance that it is text."""
    filled: bool = False
    weight: float = 1.0

    @property
    def closed(self) -> bool:
        return bool(len(self.path) > 3 and self.path[0] == self.path[-1])


def straight(path: Points) -> bool:
    return bow(path) < 0.9 + 0.035 * abs(path[-1] - path[0]) and bool(path[0] != path[-1])


def _round(path: Points) -> bool:
    _, radius, stray = fit_circle(path)
    return stray < 0.8 + 0.035 * min(2 * radius, length(path))


def joined(pieces: Sequence[Part], reach: float) -> list[Part]:
    """Join ends within `reach` of each other where one line or arc goes on, the smoothest first."""
    paths = {number: piece.path for number, piece in enumerate(pieces)}
    members = {number: [number] for number in paths}
    tips = {number: [2 * number, 2 * number + 1] for number in paths}
    owner = {tip: number for number, both in tips.items() for tip in both}
    for first, second in _meetings(pieces, reach):
        if first not in owner or second not in owner:
            continue
        a, b = owner[first], owner[second]
        if a == b:
            if length(paths[a]) > 4 * reach:
                paths[a] = np.append(paths[a], paths[a][0])
                del owner[first], owner[second]
            continue
        before = paths[a] if tips[a][1] == first else paths[a][::-1]
        after = paths[b] if tips[b][0] == second else paths[b][::-1]
        path = np.append(before, after)
        lines = [straight(half) and len(half) > 0.4 * len(path) + 8 for half in (before, after)]
        if straight(path) or (not any(lines) and _round(path)):
            tips[a] = [sum(tips[a]) - first, sum(tips[b]) - second]
            paths[a], owner[tips[a][1]] = path, a
            members[a] += members[b]
            del paths[b], owner[first], owner[second]
    parts = []
    for number, path in paths.items():
        inner = [pieces[member] for member in members[number]]
        sizes = [len(piece.path) for piece in inner]
        text = (np.dot(sizes, np.sqrt([piece.text for piece in inner])) / sum(sizes)) ** 2
        parts.append(Part(path, inner[int(np.argmax(sizes))].width, text))
    return parts


def _meetings(pieces: Sequence[Part], reach: float) -> Iterator[list[int]]:
    """Pairs of ends that point at each other. End 2i is the start of piece i."""
    ends = np.array([piece.path[[0, -1]] for piece in pieces], complex).ravel()
    inward = np.zeros(len(ends), complex)
    for number, piece in enumerate(pieces):
        last = len(piece.path) - 1
        near, far = min(2, last // 4), min(last, 9)
        inward[2 * number] = piece.path[far] - piece.path[near]
        inward[2 * number + 1] = piece.path[last - far] - piece.path[last - near]
    pairs = KDTree(as_xy(ends)).query_pairs(reach, output_type="ndarray")
    kinks = np.abs(np.angle(-inward[pairs[:, 0]] * inward[pairs[:, 1]].conj()))
    order = np.argsort(kinks + 0.1 * np.abs(ends[pairs[:, 0]] - ends[pairs[:, 1]]) / reach)
    yield from pairs[order[kinks[order] < _KINK]].tolist()


def idealised(part: Part) -> tuple[str, Points]:
    """What kind of part it is, and the few points that draw it."""
    path = part.path
    if not part.closed and straight(path):
        inner = path[len(path) // 8 : len(path) - len(path) // 8]
        centre = inner.mean()
        way = np.exp(0.5j * np.angle(((inner - centre) ** 2).sum()))
        return "line", centre + way * ((path[[0, -1]] - centre) / way).real
    corners = simplified(path, 0.6 + 0.004 * length(path))
    centre, radius, stray = fit_circle(path)
    if part.closed:
        rough = simplified(path, 0.035 * length(path))
        if stray < 0.4 + 0.1 * radius:
            circle = arc(centre, radius)[::2]
            return "dot" if part.filled else "circle", np.append(circle[:-1], circle[0])
        sides = cv2.minAreaRect(as_xy(path))[1]
        if len(rough) == 5 and cv2.contourArea(as_xy(path)) > 0.85 * sides[0] * sides[1]:
            return "rect", corners
        return "triangle" if len(rough) == 4 else "curve", corners
    return "arc" if _round(path) else "curve", corners
