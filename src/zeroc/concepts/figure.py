"""Where a concept's parts lie, so that some parts say where to look for the rest."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import final

import numpy as np

from zeroc.concepts.ink import Caption, Ink

Point = tuple[float, float]
"""Row and column, in the example's pixels. The middle of the first pixel is (0, 0)."""

UNFRAMED = (0.0, 0.0)
"""The size of a figure that was written down in units of its own, and traced from no picture."""

_WRITTEN, _MARGIN = 90.0, 4.0
"""The pixels across such a figure and round it, when it is framed."""
_ASKEW = 7.5
"""The degrees by which a match may miss an angle that is asked for, as on a skewed scan."""


@final
@dataclass(frozen=True)
class Stroke:
    """One part of a figure."""

    path: tuple[Point, ...]
    """A polyline. That of a closed part ends where it starts."""
    width: float
    """Of the pen."""
    weight: float = 1.0
    """How much the part counts: less for a wire that leaves the box, more if it is telling."""
    arcs: bool = False
    """Whether the path is circular arcs, each through three points, of which it shares its ends."""


@final
@dataclass(frozen=True)
class Figure:
    """The layout of a concept. A match may be turned, mirrored, scaled and a little bent."""

    strokes: Mapping[str, Stroke]
    """By the name of the part."""
    size: tuple[float, float]
    """Height and width of the frame round the example, whose corner is (0, 0)."""
    oriented: bool = False
    """Whether a match must point the same way, unmirrored."""
    ink: Ink | None = None
    words: tuple[str, ...] = ()
    """Words or patterns that must be read in or beside a match."""
    label: Caption | None = None
    """The example's own label, which shows where to look for those of its copies."""
    sizes: tuple[float, float] | None = None
    """The least and the greatest size of a match, relative to the example."""
    angles: tuple[float, ...] = ()
    """The turns that a match may have, in degrees. By default any will do."""
    transparent: bool = False
    """Whether other ink may lie within a match, as floor and notes do in a door's swing."""

    def __hash__(self) -> int:
        return hash((tuple(self.strokes.values()), self.ink))

    def allows(self, size: float, turn: float) -> bool:
        offsets = (abs((turn - angle + 180) % 360 - 180) for angle in self.angles or [turn])
        least, most = self.sizes or (0, np.inf)
        return least <= round(size, 2) <= most and min(offsets) <= _ASKEW

    def drawn(self) -> "Figure":
        """The same figure in a frame, and made of polylines alone."""
        paths = [_polyline(stroke) for stroke in self.strokes.values()]
        size, zoom = self.size, 1.0
        if size == UNFRAMED:
            points = np.concatenate(paths)
            zoom = _WRITTEN / max(float(np.ptp(points, axis=0).max()), 1e-3)
            paths = [(path - points.min(axis=0)) * zoom + _MARGIN for path in paths]
            height, width = (np.ptp(points, axis=0) * zoom + 2 * _MARGIN + 1).tolist()
            size = height, width
        strokes = {
            name: Stroke(tuple(map(tuple, path.tolist())), stroke.width * zoom, stroke.weight)
            for (name, stroke), path in zip(self.strokes.items(), paths, strict=True)
        }
        return replace(self, strokes=strokes, size=size)


def _polyline(stroke: Stroke) -> np.ndarray:
    """An arc turns twice as far as the two chords through its middle point do."""
    if not stroke.arcs:
        return np.array(stroke.path, float)
    knots = np.array(stroke.path) @ np.array([1, 1j])
    points = [knots[:1]]
    for start, middle, stop in zip(knots[::2], knots[1::2], knots[2::2], strict=False):
        sweep = 2 * np.angle((stop - middle) * np.conj(middle - start))
        shares = np.linspace(0, 1, int(abs(sweep) * 3) + 2)[1:-1]
        points += [start + (stop - start) * np.expm1(1j * sweep * shares) / np.expm1(1j * sweep)]
        points += [np.array([stop])]
    path = np.concatenate(points)
    return np.column_stack([path.real, path.imag])
