"""What there is to show of a result, whatever it is shown on."""

from dataclasses import dataclass
from typing import final

from zeroc.match.answers import Classification, Matches, Parse
from zeroc.match.match import Match
from zeroc.pictures.picture import Picture
from zeroc.pictures.region import Region
from zeroc.show.patch import Patch, around

Result = Matches | Classification | Parse

_NAMED = 3
"""The unexplained pieces whose boxes fit into a heading."""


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
            parts, relations = len(result.parts), len(result.relations)
            verdict = f"{counted(parts, 'part')}, {counted(relations, 'relation')}"
            if rest := result.unexplained:
                boxes = [",".join(map(str, piece.box or ())) for piece in rest[:_NAMED]]
                listed = " and ".join(boxes + ["others"] * (len(rest) > _NAMED))
                verdict += f"; unexplained: {counted(len(rest), 'piece')}, at {listed}"
            return cls(result.picture, verdict, [result] if result.parts else [])
        if isinstance(result, Classification):
            energies = ", ".join(f"{name} {energy:.2f}" for name, energy in result.energies.items())
            label = result.label if result.fits else f"nothing fits; the nearest is {result.label}"
            shown: list[Match | Parse] = [result.match] if result.match.region else []
            return cls(result.picture, f"{label} ({energies}){_graded(result.match)}", shown)
        if result:
            verdict = f"{counted(len(result), 'match', 'matches')} of {result.concept}"
            return cls(result.picture, verdict + _graded(result[0]), list(result))
        verdict = f"no match of {result.concept}"
        if result.nearest is None:
            return cls(result.picture, f"{verdict}: none of its parts is there", [])
        broken = result.nearest.broken or ("it is only a piece of a larger object",)
        reasons = "; ".join(broken[:3]) + ("; …" if len(broken) > 3 else "")
        score = f" (score {result.nearest.score:.2f})" * (result.picture.kind == "drawing")
        return cls(result.picture, f"{verdict}; in the nearest{score}, {reasons}", [result.nearest])

    def whole(self, side: int) -> Patch:
        """All of the picture, with the parts of every piece."""
        return Patch.of(self.picture, self._parts(), side)

    def close(self, side: int, least: int = 0) -> Patch:
        """The surroundings of the first piece, at least `least` cells of them."""
        region = self.pieces[0].region if self.pieces else None
        window = around(region.box, self.picture, least) if region else None
        return Patch.of(self.picture, self._parts()[: None if least else 1], side, window)

    def _parts(self) -> list[list[Region | None]]:
        return [[part.region for part in piece.parts.values()] for piece in self.pieces]


def is_graded(match: Match) -> bool:
    """Whether the score says more than that every term is satisfied."""
    return match.picture.kind == "drawing" or not match.fits


def turn_of(match: Match) -> str:
    return (
        ""
        if match.turn is None
        else f"{round(match.turn) % 360}°" + " mirrored" * bool(match.mirrored)
    )


def _graded(match: Match) -> str:
    if not is_graded(match) or not match.region:
        return ""
    pose = "" if match.size is None else f", turn {turn_of(match)}, size {match.size:.2f}"
    return f"; shown: score {match.score:.2f}{pose}, box {','.join(map(str, match.box or ()))}"


def counted(number: int, one: str, many: str = "") -> str:
    return f"{number} {one if number == 1 else many or one + 's'}"
