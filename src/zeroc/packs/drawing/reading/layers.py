"""The reader run over a page, in tiles."""

from dataclasses import dataclass
from itertools import product
from typing import final

import cv2
import numpy as np

from zeroc.packs.drawing.geometry import Plane
from zeroc.packs.drawing.reading.network import LAYERS, STRIDE, Reader
from zeroc.packs.drawing.reading.paper import Paper

_TILE, _MARGIN = 448, 32
_FAINT = 0.1
"""Paper on which nothing is darker than this is not read."""


@final
@dataclass(frozen=True)
class Layers:
    """The reader's outputs for a whole page, at `zoom` times its size."""

    shape: tuple[int, int]
    """Of the page as given."""
    zoom: float
    ink: Plane
    ridge: Plane
    text: Plane
    fill: Plane


def read_layers(reader: Reader, gray: Plane) -> Layers:
    """Tiles overlap, and only their middles are kept, so nothing later knows of their edges."""
    paper = Paper.of(gray)
    height, width = (int(np.ceil(side * paper.zoom)) for side in gray.shape)
    planes = [np.zeros((height, width), np.uint8) for _ in LAYERS]
    for top, left in product(range(0, height, _TILE), range(0, width, _TILE)):
        darkness = _tile(paper, top - _MARGIN, left - _MARGIN)
        x, y, across, down = cv2.boundingRect((darkness > _FAINT).view(np.uint8))
        start = np.maximum(np.array([y, x]) // STRIDE - 1, 0) * STRIDE
        stop = np.minimum((np.array([y + down, x + across]) // STRIDE + 2) * STRIDE, darkness.shape)
        corner = np.array([top, left]) - _MARGIN
        low = np.maximum(start, _MARGIN)
        high = np.minimum(np.minimum(stop, _MARGIN + _TILE), (height, width) - corner)
        if across and (low < high).all():
            outputs = reader(darkness[_between(start, stop)][None, None])[0]
            for plane, output in zip(planes, outputs, strict=True):
                plane[_between(low + corner, high + corner)] = output[
                    _between(low - start, high - start)
                ]
    return Layers((gray.shape[0], gray.shape[1]), paper.zoom, *planes)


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
