"""What is kept of a page that was counted. It holds none of the page's pixels."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, final

import numpy as np

from zeroc.match.fields import report
from zeroc.match.match import Match
from zeroc.pictures.picture import Picture
from zeroc.pictures.region import Box


@final
@dataclass(frozen=True)
class Page:
    """The counts in one picture. Its matches and near misses are listed from the best."""

    source: str
    shape: tuple[int, int]
    """Height and width of the image as given."""
    counts: Mapping[str, int]
    matches: tuple[Match, ...] = field(repr=False)
    near_misses: tuple[Match, ...] = field(repr=False)
    read: Callable[[], Picture] = field(repr=False, compare=False)
    """Reads the picture again."""
    file: Path | None = field(default=None, repr=False)
    """Where it lies, unless it is an image in memory."""
    variants: tuple[Match, ...] = field(default=(), repr=False)
    """Places that differ from an example in a way that recurs. They are not counted."""
    nets: tuple[tuple[int, ...], ...] | None = field(default=None, repr=False)
    """If links were traced: for each wire, the indices in `matches` of the symbols on it."""
    wires: tuple[np.ndarray, ...] = field(default=(), repr=False, compare=False)
    """For each net, the points along its wire, as x + iy."""

    def to_dict(self) -> dict[str, Any]:
        return {
            "source": self.source,
            "counts": dict(self.counts),
            "matches": [report(match, counted=True) for match in self.matches],
            "near_misses": [report(match, counted=True) for match in self.near_misses],
            "variants": [
                report(one, counted=True) | {"variant": one.variant, "differs": one.differs}
                for one in self.variants
            ],
        } | ({} if self.nets is None else {"nets": list(map(list, self.nets))})


def box_of(match: Match) -> Box:
    """On a page, every match has a box."""
    box = match.box
    assert box
    return box
