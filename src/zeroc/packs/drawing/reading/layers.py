"""A page's ink, ridges, text and fills, read in tiles from its vectors or by the network."""

from dataclasses import dataclass
from itertools import product
from typing import Any, final

import cv2
import numpy as np

from zeroc.packs.drawing.geometry import Plane
from zeroc.packs.drawing.reading.network import LAYERS, STRIDE, Reader
from zeroc.packs.drawing.reading.paper import Paper
from zeroc.packs.drawing.reading.plotted import Plot
from zeroc.pictures.region import Box

_TILE, _MARGIN = 448, 32
_FAINT = 0.1
"""Paper on which nothing is darker than this is not read."""


@final
@dataclass(frozen=True)
class Layers:
    """The layers of a page, or of a window on it, at `zoom` times its size."""

    shape: tuple[int, int]
    """Of the page as given."""
    zoom: float
    ink: Plane
    ridge: Plane
    text: Plane
    fill: Plane
    origin: complex = 0j
    """Where a window starts among the pixels of the whole page's layers."""


def read_layers(
    reader: Reader, paper: Paper, plot: Plot | None = None, window: Box | None = None
) -> Layers:
    """Of the whole page, or of a window in the layers' pixels that `tiles_over` gave.

    Tiles overlap, and only their middles are kept, so nothing later knows of their edges.
    """
    first, last = np.reshape(window or tiles_over(paper), (2, 2))
    planes = [np.zeros(last - first, np.uint8) for _ in LAYERS]
    for top, left in product(*map(range, first, last, (_TILE, _TILE))):
        corner = np.array([top, left]) - _MARGIN
        if _is_white(paper, top, left):
            continue
        darkness = _tile(paper, *corner)
        x, y, across, down = cv2.boundingRect((darkness > _FAINT).view(np.uint8))
        start = np.maximum(np.array([y, x]) // STRIDE - 1, 0) * STRIDE
        stop = np.minimum((np.array([y + down, x + across]) // STRIDE + 2) * STRIDE, darkness.shape)
        low = np.maximum(start, _MARGIN)
        high = np.minimum(np.minimum(stop, _MARGIN + _TILE), last - corner)
        if across and (low < high).all():
            outputs = _read(reader, plot, corner + start, darkness[_between(start, stop)])
            for plane, output in zip(planes, outputs, strict=True):
                plane[_between(low + corner - first, high + corner - first)] = output[
                    _between(low - start, high - start)
                ]
    ink, ridge, text, fill = planes
    height, width = paper.gray.shape
    return Layers((height, width), paper.zoom, ink, ridge, text, fill, complex(*first[::-1]))


def tiles_over(paper: Paper, box: Box | None = None) -> Box:
    """The window, in the layers' pixels, of the tiles that hold a box of the page as given."""
    size = np.ceil(np.multiply(paper.gray.shape, paper.zoom))
    first, last = np.reshape(box or (0, 0, *paper.gray.shape), (2, 2)) * paper.zoom
    first = first.clip(0, size - 1) // _TILE * _TILE
    last = np.minimum(np.maximum(-(-last // _TILE) * _TILE, first + _TILE), size)
    return int(first[0]), int(first[1]), int(last[0]), int(last[1])


def _read(reader: Reader, plot: Plot | None, corner: np.ndarray, darkness: np.ndarray) -> Any:
    """The network reads pictures, and nothing else."""
    if not plot:
        return reader(darkness[None, None])[0]
    if not (pictured := plot.pictured(corner, darkness.shape)).any():
        return plot.layers(corner, darkness)
    seen = reader(darkness[None, None])[0]
    if pictured[darkness > _FAINT].all():
        return seen
    return np.where(pictured, seen, plot.layers(corner, darkness))


def _is_white(paper: Paper, top: int, left: int) -> bool:
    start = (np.array([top, left]) / paper.zoom).astype(int)
    return bool(paper.gray[_between(start, start + int(_TILE / paper.zoom))].min() == 255)


def _between(start: np.ndarray, stop: np.ndarray) -> tuple[slice, slice]:
    return slice(start[0], stop[0]), slice(start[1], stop[1])


def _tile(paper: Paper, top: int, left: int) -> np.ndarray:
    """The darkness of a tile with its margin. Beyond the page lies blank paper."""
    side = _TILE + 2 * _MARGIN
    start, span = np.rint(np.array([top, left]) / paper.zoom).astype(int), round(side / paper.zoom)
    low, high = np.maximum(start, 0), np.minimum(start + span, paper.gray.shape)
    darkness = np.zeros((span, span), np.float32)
    darkness[_between(low - start, high - start)] = paper.darkness(*low, *high).clip(-0.2, 1.5)
    method = cv2.INTER_CUBIC if paper.zoom > 1 else cv2.INTER_AREA
    return cv2.resize(darkness, (side, side), interpolation=method)
