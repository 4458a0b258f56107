"""What the parts of a written concept may be: a page's lines, arcs, closed shapes and words."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, compress

import networkx as nx
import numpy as np
from scipy.spatial import KDTree
from scipy.special import expit

from zeroc.packs.drawing.geometry import Points, as_xy, length, simplified
from zeroc.packs.drawing.primitives.loops import doubted, find_loops
from zeroc.packs.drawing.primitives.outline import closed_odds
from zeroc.packs.drawing.reading.lettering import glyphs
from zeroc.packs.drawing.reading.page import Page
from zeroc.packs.drawing.reading.parts import Part, idealised, joined, straight
from zeroc.pictures.components import connected_components

_STRETCHES = 3
"""The most junctions that a stretch of a line passes."""
_CUT, _GAP = 0.75, 0.8
"""The chances that a line ends where its ink goes on, and that it goes on across a gap."""


def find_shapes(page: Page) -> tuple[list[Part], list[list[Points]]]:
    """Shapes, each weighted by the chance that it is one; and the strokes of each word."""
    strokes = page.strokes
    words, lettering = _words(page)
    drawn = np.flatnonzero((strokes.outline < 0) & ~lettering)
    pieces = [Part(strokes.path(number), strokes.width[number]) for number in drawn]
    parts = [p for p in joined(pieces, 1 + page.pen) if length(p.path) > 2 + 1.5 * p.width]
    parts = [replace(part, path=idealised(part)[1]) for part in parts]
    lines = [part for part in parts if len(part.path) == 2]
    bridged = list(_bridged(lines))
    closed = [part for part in parts if part.closed]
    closed += _polygons(lines + bridged)
    # Any other loop may be mere paper between strokes.
    closed += [loop for loop in find_loops(page) if _plainness(loop) > 0.4]
    stops = np.array([part.path[end] for part in parts for end in (0, -1)], complex)
    shapes = [part for part in parts if not part.closed] + bridged + list(_stretches(lines, stops))
    return shapes + doubted(_distinct(closed, page.pen), page) + list(_fills(page)), words


def _plainness(shape: Part) -> float:
    """The chance that it is a circle, a triangle or a quadrilateral."""
    return shape.weight * float(expit(max(closed_odds(shape.path).values())))


def _words(page: Page) -> tuple[list[list[Points]], np.ndarray]:
    """The words, and which pieces are nothing but text. A lone letter is also a shape."""
    strokes, lettering = page.strokes, np.zeros(len(page.strokes.text), bool)
    pieces = np.flatnonzero(strokes.text > 0.5)
    if not len(pieces):
        return [], lettering
    paths = [strokes.path(piece) for piece in pieces]
    ends = as_xy(np.concatenate([path[[0, -1]] for path in paths]))
    glyph = connected_components(
        len(pieces), KDTree(ends).query_pairs(1, output_type="ndarray") // 2
    )
    sizes, pairs = glyphs(np.concatenate(paths), glyph.repeat(list(map(len, paths))))
    word = connected_components(len(sizes), pairs)
    lettering[pieces] = (np.bincount(word)[word] > 1)[glyph]
    words: list[list[Points]] = [[] for _ in range(word.max() + 1)]
    for number, path in zip(word[glyph], paths, strict=True):
        words[number].append(simplified(path, 0.5))
    return words, lettering


def _near_ends(lines: list[Part], share: float) -> Iterator[tuple[int, int]]:
    """Pairs of ends within a share of the shorter line's length. End 2i starts line i."""
    ends = np.array([line.path for line in lines], complex).ravel()
    reaches = np.array([1 + line.width + share * length(line.path) for line in lines]).repeat(2)
    for a, near in enumerate(KDTree(as_xy(ends)).query_ball_point(as_xy(ends), reaches)):
        for b in near:
            if a // 2 < b // 2 and abs(ends[a] - ends[b]) <= reaches[b]:
                yield a, b


def _bridged(lines: list[Part]) -> Iterator[Part]:
    """Lines that go on across a gap."""
    for a, b in _near_ends(lines, 0.4):
        first, second = (
            lines[a // 2].path[:: 1 if a % 2 else -1],
            lines[b // 2].path[:: -1 if b % 2 else 1],
        )
        path = np.append(first, second)
        chord = abs(path[-1] - path[0])
        if straight(path) and length(path) < 1.05 * chord and abs(path[2] - path[1]) < 0.15 * chord:
            yield Part(path[[0, -1]], lines[a // 2].width, weight=_GAP)


def _stretches(lines: list[Part], stops: Points) -> Iterator[Part]:
    """A symbol's stroke may go on as a wire, so it may end wherever another stroke meets it."""
    tree = KDTree(as_xy(stops))
    for line in lines:
        start, chord = line.path[0], np.diff(line.path)[0]
        size, slack = abs(chord), 2 + 1.5 * line.width
        near = tree.query_ball_point(as_xy(start + chord / 2), size / 2)
        local = (stops[near] - start) / chord * size
        cuts = np.sort(local.real[np.abs(local.imag) < 1 + line.width])
        cuts = cuts[(np.diff(cuts, prepend=0) > slack) & (cuts < size - slack)]
        places = start + chord * np.concatenate([[0], cuts / size, [1]])
        for first in range(len(places) - 1):
            for last in range(first + 1, min(first + _STRETCHES + 2, len(places))):
                if loose := (first > 0) + (last < len(places) - 1):
                    yield Part(places[[first, last]], line.width, weight=_CUT**loose)


def _polygons(lines: list[Part]) -> Iterator[Part]:
    """Three or four lines that meet end to end, whatever crosses them and if corners are open."""
    graph = nx.Graph()
    for a, b in _near_ends(lines, 0.2):
        (p, q), (r, s) = lines[a // 2].path, lines[b // 2].path
        turn = ((q - p).conjugate() * (s - r)).imag
        if abs(turn) > 0.25 * abs(q - p) * abs(s - r):
            corner = p + (q - p) * ((r - p).conjugate() * (s - r)).imag / turn
            graph.add_edge(a // 2, b // 2, corner=corner, ends={a, b})
    graph.remove_nodes_from([line for line, count in graph.degree if count > 12])
    for cycle in nx.simple_cycles(graph, length_bound=4):
        corners = [graph.edges[pair] for pair in zip(cycle, np.roll(cycle, -1), strict=True)]
        if not any(a["ends"] & b["ends"] for a, b in combinations(corners, 2)):
            path = np.array([corner["corner"] for corner in corners + corners[:1]])
            yield Part(path, lines[cycle[0]].width, weight=min(lines[n].weight for n in cycle))


def _fills(page: Page) -> Iterator[Part]:
    strokes = page.strokes
    points = np.flatnonzero(strokes.outline[strokes.piece] >= 0)
    for run in np.split(
        points, np.flatnonzero(np.diff(strokes.outline[strokes.piece[points]])) + 1
    ):
        if len(run):
            part = Part(np.append(strokes.points[run], strokes.points[run[0]]), 1, filled=True)
            yield replace(part, path=idealised(part)[1])


def _distinct(closed: list[Part], pen: float) -> list[Part]:
    """Of outlines that have about the same extents, the likeliest."""
    closed = sorted(closed, key=_plainness, reverse=True)
    directions = np.exp(-0.25j * np.pi * np.arange(8))
    extents = np.array(
        [(part.path[:, None] * directions).real.max(axis=0) for part in closed]
    ).reshape(-1, 8)
    reaches = 1 + pen + 0.06 * (extents[:, :4] + extents[:, 4:]).max(axis=1)
    alike = KDTree(extents).query_ball_point(extents, reaches, p=np.inf)
    kept = np.ones(len(closed), bool)
    for number, others in enumerate(alike):
        kept[number] = not any(kept[other] for other in others if other < number)
    return list(compress(closed, kept))
