"""Parts as a figure, with names and kinds."""

from collections import Counter
from dataclasses import replace
from itertools import combinations

import networkx as nx
import numpy as np

from zeroc.concepts.figure import Figure, Stroke
from zeroc.packs.drawing.example.text import TEXT
from zeroc.packs.drawing.geometry import along, length
from zeroc.packs.drawing.reading.parts import Part, idealised, straight
from zeroc.packs.pack import Kinds


def named_figure(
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
        kinds[name] += ["text"] * bool(lettered and part.text >= TEXT)
    size = (high - low) / zoom
    return Figure(strokes, (round(float(size.imag), 1), round(float(size.real), 1))), kinds


def with_triangles(parts: list[Part], reach: float) -> list[Part]:
    """With one closed part in place of any three lines whose ends meet."""
    lines = {at: idealised(p)[1] for at, p in enumerate(parts) if not p.filled and straight(p.path)}
    meeting = nx.Graph()
    for (a, first), (b, second) in combinations(lines.items(), 2):
        gaps = np.abs(first[:, None] - second)
        if gaps.min() < reach + 0.06 * min(length(first), length(second)):
            i, j = np.unravel_index(gaps.argmin(), gaps.shape)
            meeting.add_edge(a, b, corner=(first[i] + second[j]) / 2, ends={(a, i), (b, j)})
    closed, used = [], set[int]()
    for cycle in nx.simple_cycles(meeting, length_bound=3):
        corners = [meeting.edges[pair] for pair in combinations(cycle, 2)]
        if used.isdisjoint(cycle) and len(set().union(*(one["ends"] for one in corners))) == 6:
            outline = np.array([one["corner"] for one in corners + corners[:1]])
            path = along(outline, np.linspace(0, 1, 2 + int(length(outline))))
            sides = [parts[at] for at in cycle]
            whole = replace(
                sides[0], path=np.append(path[:-1], path[0]), weight=max(p.weight for p in sides)
            )
            if idealised(whole)[0] == "triangle":
                closed.append(whole)
                used.update(cycle)
    return [part for at, part in enumerate(parts) if at not in used] + closed
