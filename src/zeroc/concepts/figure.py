"""Where a concept's parts lay in its example, so that some parts say where to look for the rest."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import final

Point = tuple[float, float]
"""Row and column, in the example's pixels. The middle of the first pixel is (0, 0)."""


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
