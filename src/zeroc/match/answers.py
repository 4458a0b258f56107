"""What `detect`, `classify` and `parse` answer."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, final

from zeroc.match.match import Match, Part, Piece, Relation
from zeroc.notebook import Drawn
from zeroc.pictures.picture import Picture


@final
class Matches(list[Match], Drawn):
    """A concept's matches in one image, the best first.

    >>> from zeroc import load
    >>> matches = load().detect("F", [[1, 1, 1], [1, 0, 0], [1, 0, 0]])
    >>> len(matches), matches.nearest.broken
    (0, ('bar is missing',))
    """

    def __init__(
        self, matches: Iterable[Match], picture: Picture, concept: str, nearest: Match | None
    ) -> None:
        super().__init__(matches)
        self.picture, self.concept = picture, concept
        self.nearest = nearest
        """The closest failure when there is no match, unless no part at all was found."""

    def to_dict(self) -> dict[str, Any]:
        return {
            "source": self.picture.source,
            "concept": self.concept,
            "matches": [match.to_dict() for match in self],
            "nearest": self.nearest.to_dict() if self.nearest else None,
        }


@final
@dataclass(frozen=True)
class Classification(Drawn):
    """The best of some concepts for one image (Eq. 2)."""

    picture: Picture = field(repr=False, compare=False)
    label: str
    fits: bool
    energies: Mapping[str, float]
    """The energy of each concept's best match, or else of its nearest failure."""
    match: Match
    """The label's best match or nearest failure."""

    def to_dict(self) -> dict[str, Any]:
        verdict = {"label": self.label, "fits": self.fits, "energies": dict(self.energies)}
        return {"source": self.picture.source} | verdict


@final
@dataclass(frozen=True, eq=False, repr=False)
class Parse(Piece, Drawn):
    """An image explained as parts and the relations between them (Algorithm 1)."""

    parts: Mapping[str, Part]
    relations: tuple[Relation, ...]

    @classmethod
    def of(cls, match: Match) -> "Parse":
        """From the match of the graph that explains the picture."""
        shown = match.region, match.parts, match.relations
        return cls(*shown, frame=match.frame, _picture=match.picture)

    def to_dict(self) -> dict[str, Any]:
        return {
            "source": self.picture.source,
            "parts": {name: part.to_dict() for name, part in self.parts.items()},
            "relations": [relation.to_dict() for relation in self.relations],
        }
