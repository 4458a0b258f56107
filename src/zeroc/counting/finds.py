"""The costly step of a count: every symbol's candidates on one page."""

import logging
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, final

from zeroc.concepts.figure import Figure
from zeroc.errors import LimitError
from zeroc.finder import Finder, ImageLike
from zeroc.match.answers import Matches
from zeroc.match.match import Match
from zeroc.pictures.names import split_name
from zeroc.pictures.picture import Picture

if TYPE_CHECKING:
    from zeroc.ink.sighting import Sighting
    from zeroc.langevin.solver import Langevin

NEAR = 0.4
"""A near miss has this share of the score that a match needs."""
_REMOTE = 0.02
"""The score of the poorest sighting of a symbol's ink. The document's other pages may raise it."""


@final
@dataclass(frozen=True, eq=False)
class Finds:
    """The candidates on one page, before kinds compete. They depend on no other page.

    They hold none of the page's pixels, so that they can be kept, and sent between processes.
    """

    source: str
    shape: tuple[int, int]
    """Height and width of the image as given."""
    thresholds: Mapping[str, float]
    """The symbols that were sought, each with the score that a match needed."""
    matches: tuple[Match, ...]
    """Each symbol's own. Those of two symbols may share a place."""
    doubtful: tuple[Match, ...]
    """Each symbol's, down to the score of a near miss. Many of the `matches` are here too."""
    nearest: tuple[Match, ...]
    """The closest failure of each symbol that has no match, unless it is traced in strokes."""
    read: Callable[[], Picture]
    """Reads the picture again."""
    file: Path | None = None
    """Where it lies, unless it is an image in memory."""
    sightings: "Mapping[Figure, Sequence[Sighting]]" = field(default_factory=dict)
    """Of the ink of each learned symbol, those that are parts of others included."""
    hurried: Mapping[str, frozenset[Figure]] = field(default_factory=dict)
    """The layouts in each symbol whose tolerant search was left until the document is known."""

    def joined(self, other: "Finds") -> "Finds":
        """With those of a later search, in place of any earlier ones of the same symbols."""
        lists = (
            tuple(one for one in own if one.concept not in other.thresholds) + theirs
            for own, theirs in zip(self._lists, other._lists, strict=True)
        )
        matches, doubtful, nearest = lists
        return replace(
            self,
            thresholds={**self.thresholds, **other.thresholds},
            matches=matches,
            doubtful=doubtful,
            nearest=nearest,
            sightings={**self.sightings, **other.sightings},
        )

    @property
    def _lists(self) -> tuple[tuple[Match, ...], ...]:
        return self.matches, self.doubtful, self.nearest

    @property
    def document(self) -> str:
        return split_name(self.source)[0]


def least_score(model: Finder, name: str, min_score: float | None = None) -> float:
    """The score that a match needs. An exact match is taken to need even odds."""
    own = model.concepts.get(name)
    scores = min_score, own and own.min_score, model.min_score
    return next((score for score in scores if score is not None), 0.5)


def find(
    model: Finder,
    image: ImageLike,
    symbols: Sequence[str],
    min_score: float | None = None,
    whole: bool = False,
    background: int | str | None = None,
    settled: Container[Figure] | None = (),
    solver: "str | Langevin" = "search",
) -> Finds:
    """Search one of the stand-ins that `Model.batch` gives.

    Layouts that are `settled` have close copies in the document. None puts that question off.
    """
    hurried: dict[str, frozenset[Figure]] = {}

    def ask(name: str, floor: float | None) -> Matches:
        def is_settled(figure: Figure) -> bool:
            hurried[name] = hurried.get(name, frozenset()) | {figure}
            return settled is None or figure in settled

        image.is_settled = is_settled
        least = min_score if floor is None else min(floor, _REMOTE) if name in hurried else floor
        return model.detect(name, image, all=True, whole=whole, min_score=least, solver=solver)

    picture = image.picture
    reader = replace(model._reader(background), tell=_told_already)
    thresholds = {name: least_score(model, name, min_score) for name in symbols}
    file = Path(split_name(picture.source)[0])
    answers = [ask(name, None) for name in thresholds]
    sought = thresholds if solver == "search" else {}  # A sampler seeks no near misses.
    try:
        doubtful = [one for name, least in sought.items() for one in ask(name, NEAR * least)]
    except LimitError as error:
        logging.getLogger("zeroc").warning("near misses were not sought: %s", error)
        doubtful = []
    frame, known = picture.frame, dict[object, Match]()

    def kept(matches: Iterable[Match]) -> tuple[Match, ...]:
        """Without the picture. A match that two searches found is kept once."""
        keyed = [((m.concept, m.region, m.cost, m.energy, m.fits), m) for m in matches if m.region]
        known.update({key: match.framed(frame) for key, match in keyed if key not in known})
        return tuple(known[key] for key, _ in keyed)

    matches = (match for answer in answers for match in answer)
    nearest = (answer.nearest for answer in answers if answer.nearest and not frame.traced)
    found = kept(matches), kept(doubtful), kept(nearest)
    read, layouts = partial(reader.read_one, picture.source), set[Figure]().union(*hurried.values())
    sightings = {figure: image.sightings[figure] for figure in layouts & image.sightings.keys()}
    return Finds(picture.source, frame.shape, thresholds, *found, read, file, sightings, hurried)


def _told_already(source: str, assumed: str) -> None:
    """The first reading said what it assumed."""
