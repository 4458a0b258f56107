"""A page whose strokes are read when they are asked for, and only as far as they are."""

from functools import cached_property, partial
from operator import attrgetter
from typing import TYPE_CHECKING, final

import numpy as np

from zeroc.packs.drawing.reading.layers import Layers, read_layers, tiles_over
from zeroc.packs.drawing.reading.network import LAYERS, Reader
from zeroc.packs.drawing.reading.paper import Paper
from zeroc.packs.drawing.reading.plotted import Plot
from zeroc.pictures.picture import Picture
from zeroc.pictures.region import Box
from zeroc.store import remembered

if TYPE_CHECKING:
    from zeroc.packs.drawing.reading.page import Page

_MARGIN = 150
"""The least surroundings of a box that are read, in pixels. They show its wires and neighbours."""
_WORTH = 3
"""A window is read by itself if the page is this many times as large."""
_KEPT = 8
"""The windows that stay read."""


@final
class Windows:
    def __init__(self, reader: Reader, picture: Picture) -> None:
        self._reader, self._picture = reader, picture
        self._windows: dict[Box, Page] = {}

    def page(self, box: Box | None = None) -> "Page":
        """The whole page, or a part of it that holds a box and its surroundings."""
        if not box:
            return self._whole
        by = max(_MARGIN, box[2] - box[0], box[3] - box[1])
        window = tiles_over(self._paper, (box[0] - by, box[1] - by, box[2] + by, box[3] + by))
        if _WORTH * _area(window) > _area(tiles_over(self._paper)):
            return self._whole
        if window not in self._windows:
            self._windows = dict(list(self._windows.items())[1 - _KEPT :])
            self._windows[window] = self._read(window)
        return self._windows[window]

    @cached_property
    def _whole(self) -> "Page":
        return self._read(None)

    @cached_property
    def _paper(self) -> Paper:
        return Paper.of(self._picture.gray)

    @cached_property
    def _plot(self) -> Plot | None:
        vectors = self._picture.vectors
        return None if vectors is None else Plot(vectors, self._paper.zoom)

    def _read(self, window: Box | None) -> "Page":
        from zeroc.packs.drawing.reading.page import Page

        read = partial(read_layers, self._reader, self._paper, self._plot, window)
        if window or self._picture.is_plotted:
            return Page(read())
        key: list[str | np.ndarray] = ["layers", self._picture.gray]
        key += self._reader.weights().values()
        planes = remembered(
            key, lambda: dict(zip(LAYERS, attrgetter(*LAYERS)(read()), strict=True))
        )
        return Page(
            Layers(self._picture.shape, self._paper.zoom, **planes)  # type: ignore[arg-type]
        )


def _area(box: Box) -> int:
    return (box[2] - box[0]) * (box[3] - box[1])
