"""What is kept of a page that was counted. It holds none of the page's pixels."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, final

from zeroc.match.match import Match
from zeroc.pictures.picture import Picture
from zeroc.pictures.region import Box, Region


@final
@dataclass(frozen=True)
class Place:
    """A match or a near miss. `Model.detect` tells more about it."""

    concept: str
    score: float
    box: Box
    turn: float | None
    size: float | None
    mirrored: bool | None
    """The last three compare it with its example, and are None if the concept has none."""
    regions: tuple[Region | None, ...] = field(repr=False, compare=False)
    """Of its parts, at the picture's working size."""

    @classmethod
    def of(cls, match: Match) -> "Place":
        assert match.box
        regions = tuple(part.region for part in match.parts.values())
        pose = match.turn, match.size, match.mirrored
        return cls(match.concept, match.score, match.box, *pose, regions)

    def to_dict(self) -> dict[str, Any]:
        fields = {"concept": self.concept, "score": round(self.score, 4), "box": list(self.box)}
        return fields | {"turn": self.turn, "size": self.size, "mirrored": self.mirrored}


@final
@dataclass(frozen=True)
class Page:
    """The counts in one picture. Its matches and near misses are listed from the best."""

    source: str
    shape: tuple[int, int]
    """Height and width of the image as given."""
    counts: Mapping[str, int]
    matches: tuple[Place, ...] = field(repr=False)
    near_misses: tuple[Place, ...] = field(repr=False)
    read: Callable[[], Picture] = field(repr=False, compare=False)
    """Reads the picture again."""
    file: Path | None = field(default=None, repr=False)
    """Where it lies, unless it is an image in memory."""

    def to_dict(self) -> dict[str, Any]:
        return {
            "source": self.source,
            "counts": dict(self.counts),
            "matches": [place.to_dict() for place in self.matches],
            "near_misses": [place.to_dict() for place in self.near_misses],
        }
