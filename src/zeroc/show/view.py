"""What there is to show of a result, whatever it is shown on."""

from dataclasses import dataclass
from typing import final

import numpy as np
from numpy.typing import NDArray

from zeroc.match.results import Classification, Match, Matches, Parse
from zeroc.pictures.picture import Picture

Result = Matches | Classification | Parse

PART_COLORS = np.array(
    [
        (230, 159, 0),
        (86, 180, 233),
        (0, 158, 115),
        (240, 228, 66),
        (204, 121, 167),
        (213, 94, 0),
        (0, 114, 178),
        (170, 220, 130),
    ],
    np.uint8,
)
"""Seven colours of Okabe and Ito, which stay apart under colour blindness, and a light green."""


@final
@dataclass(frozen=True)
class View:
    picture: Picture
    verdict: str
    pieces: list[Match | Parse]
    """What is coloured. The first one's graph is shown."""

    @classmethod
    def of(cls, result: Result) -> "View":
        if isinstance(result, Parse):
            verdict = (
                f"{_count(len(result.parts), 'part')}, {_count(len(result.relations), 'relation')}"
            )
            return cls(result.picture, verdict, [result] if result.parts else [])
        if isinstance(result, Classification):
            energies = ", ".join(f"{name} {energy:.2f}" for name, energy in result.energies.items())
            label = result.label if result.fits else f"nothing fits; the nearest is {result.label}"
            shown: list[Match | Parse] = [result.match] if result.match.region else []
            return cls(result.picture, f"{label} ({energies})", shown)
        if result:
            verdict = f"{_count(len(result), 'match', 'matches')} of {result.concept}"
            return cls(result.picture, verdict, list(result))
        verdict = f"no match of {result.concept}"
        if result.nearest is None:
            return cls(result.picture, f"{verdict}: none of its parts is there", [])
        broken = result.nearest.broken or ("it is only a piece of a larger object",)
        reasons = "; ".join(broken[:3]) + ("; …" if len(broken) > 3 else "")
        return cls(result.picture, f"{verdict}; in the nearest, {reasons}", [result.nearest])

    def part_numbers(self) -> NDArray[np.int64]:
        """For each cell, the position of its part in its piece, or -1."""
        numbers = np.full(self.picture.shape, -1)
        for piece in reversed(self.pieces):
            for number, part in reversed(list(enumerate(piece.parts.values()))):
                if part.region:
                    numbers[part.region.window()][part.region.crop] = number
        return numbers

    def painted(self) -> NDArray[np.uint8]:
        """The picture with its parts coloured and all else muted."""
        picture, numbers = self.picture, self.part_numbers()
        if not self.pieces:
            return picture.rgb
        colors, inside = PART_COLORS[numbers % len(PART_COLORS)], numbers[..., None] >= 0
        if picture.kind == "grid":
            rest = np.where(picture.cells[..., None] != 0, (92, 96, 106), (24, 26, 32))
            return np.where(inside, colors, rest).astype(np.uint8)
        return np.where(inside, 0.45 * picture.rgb + 0.55 * colors, 0.7 * picture.rgb).astype(
            np.uint8
        )


def _count(number: int, one: str, many: str = "") -> str:
    return f"{number} {one if number == 1 else many or one + 's'}"
