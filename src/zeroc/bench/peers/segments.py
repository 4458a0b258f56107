"""Hand-written segment extraction, and subgraph matching with NetworkX."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from operator import eq
from typing import final

import networkx as nx
import numpy as np
from networkx.algorithms.isomorphism import GraphMatcher

from zeroc.pictures.components import label_components
from zeroc.pictures.region import Region
from zeroc.training.scenes import geometry
from zeroc.training.scenes.geometry import Grid
from zeroc.training.scenes.hd import LETTERS, letter

_JUNCTIONS = {"perp-edge", "perp-mid"}

Rank = tuple[float, int, int]
"""The share of its objects that a match covers, its cells, and its segments."""


@final
class Segments:
    """Searches the picture as it is and with one-cell gaps closed, and prefers whole objects."""

    def __init__(self) -> None:
        self._patterns = {label: _graph(letter(label, 7, 5).astype(np.int32)) for label in LETTERS}

    def detect(self, label: str, grid: Grid) -> Region | None:
        best = max(self._matches([label], grid), default=None)
        return Region.from_mask(best[2].mask(grid.shape) & (grid != 0)) if best else None

    def classify(self, grid: Grid) -> str | None:
        best = max(self._matches(LETTERS, grid), default=None)
        return best[1] if best else None

    def _matches(self, labels: Sequence[str], grid: Grid) -> Iterator[tuple[Rank, str, Region]]:
        closed = _closed(grid)
        for version in [grid] if np.array_equal(closed, grid) else [grid, closed]:
            graph, objects = _graph(version), label_components(version)
            areas = np.bincount(objects.ravel())
            for label in labels:
                matcher = GraphMatcher(graph, self._patterns[label], edge_match=eq)
                for segments in {frozenset(m) for m in matcher.subgraph_monomorphisms_iter()}:
                    region = Region.union(segments)
                    total = areas[np.unique(objects[region.window()][region.crop])].sum()
                    yield (region.area / total, region.area, len(segments)), label, region


def _graph(grid: Grid) -> nx.Graph:
    """Segments, and the corners and Ts between those of one colour. Parallels follow from them."""
    graph = nx.Graph()
    for a, b in combinations(geometry.lines(grid), 2):
        if grid[a.box[:2]] == grid[b.box[:2]]:
            for junction in geometry.line_relations(a, b) & _JUNCTIONS:
                graph.add_edge(a, b, junction=junction)
    return graph


def _closed(grid: Grid) -> Grid:
    """Fill each empty cell that continues a stroke and has another neighbour of its colour."""
    closed = grid.copy()
    for turn in range(4):
        view = np.pad(np.rot90(grid, turn), 2)
        color = view[2:-2, 1:-3]
        continues = (view[2:-2, 2:-2] == 0) & (color != 0) & (color == view[2:-2, :-4])
        ahead, above, below = view[2:-2, 3:-1], view[1:-3, 2:-2], view[3:-1, 2:-2]
        thin = (view[1:-3, 1:-3] != color) | (above != color)
        thin &= (view[3:-1, 1:-3] != color) | (below != color)
        fill = continues & thin & ((ahead == color) | (above == color) | (below == color))
        np.rot90(closed, turn)[fill] = color[fill]
    return closed
