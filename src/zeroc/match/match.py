"""A match: masks for the parts of a graph, and every term's energy.

Solvers build it, counts keep it, and users get it. A `region` is at the picture's working size;
masks, pixels and boxes refer to the image as it was given. To give a match a further field,
declare it after the others in `Match`, as `fields.py` shows.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import exp
from operator import attrgetter
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple, final

import numpy as np
from numpy.typing import NDArray

from zeroc.concepts.concept import Edge, Label
from zeroc.concepts.graph import Graph
from zeroc.concepts.wording import failure, requirement
from zeroc.errors import ZeroCError
from zeroc.match.fields import Reported, report
from zeroc.notebook import Drawn
from zeroc.packs.pack import Fit
from zeroc.pictures.frame import Frame
from zeroc.pictures.picture import Picture
from zeroc.pictures.region import Box, Region

if TYPE_CHECKING:
    from zeroc.ink.sighting import Sighting
    from zeroc.words.labels import Offer

OVERLAP = "two parts take the same cells"
RIVALLED = "a look-alike explains it better"

_NOTABLE = 0.5
"""A fit's term is named as a fault only if it costs more nats than this."""

_PIXELS = Reported("[row, column] pairs in reading order.", when=lambda one: not one._traced)
_PATHS = Reported("In a drawing, the points along each stroke.", when=attrgetter("_traced"))
_BOX = Reported("Top, left, bottom and right; the last two are exclusive.", counted=True)
_PARTS = Reported("By name.", when=attrgetter("parts"))
_RELATIONS = Reported("Between its parts.", when=attrgetter("parts"))


@final
@dataclass(frozen=True)
class Relation:
    """One relation term."""

    relation: Annotated[str, Reported("Its name.")]
    between: Annotated[tuple[str, str], Reported("The paths of two parts.")]
    energy: Annotated[float, Reported("Positive if it is violated.")]
    negated: Annotated[bool, Reported("It must not hold.", when=attrgetter("negated"))] = False
    value: Annotated[
        float | None, Reported("What a measure should be.", when=lambda r: r.value is not None)
    ] = None
    tolerance: Annotated[
        float | None, Reported("How far it may be off.", when=lambda r: r.tolerance is not None)
    ] = None

    def __str__(self) -> str:
        first, second = self.between
        return str(Edge(first, self.relation, second, self.negated, self.value, self.tolerance))

    def to_dict(self) -> dict[str, Any]:
        return report(self)


class Tally(NamedTuple):
    """What a clause found around one match."""

    energy: float
    found: Sequence[int] = ()
    """The masks of the distinct inner matches."""
    or_more: bool = False
    """Whether counting stopped, as further matches would change nothing."""
    orphaned: bool = False
    """Whether it refers to a part that is missing."""


@dataclass(frozen=True, eq=False, repr=False)
class Piece:
    """A mask in a picture."""

    region: Region | None
    """None for a part that was not found."""
    frame: Frame | None = field(default=None, kw_only=True)
    """None within a solver, which knows only the working size."""
    _picture: Picture | None = field(default=None, kw_only=True)

    @property
    def picture(self) -> Picture:
        if self._picture is None:
            raise ZeroCError("a counted match keeps no picture; use Model.detect")
        return self._picture

    @property
    def given(self) -> Region | None:
        """Its region in the pixels of the image as given."""
        return self.frame.as_given(self.region) if self.frame and self.region else self.region

    @property
    def mask(self) -> NDArray[np.bool_]:
        """A mask with the height and width of the image."""
        assert self.frame
        given, shape = self.given, self.frame.shape
        return given.mask(shape) if given else np.zeros(shape, bool)

    @property
    def pixels(self) -> Annotated[list[list[int]], _PIXELS]:
        return given.cells().tolist() if (given := self.given) else []

    @property
    def paths(self) -> Annotated[list[list[list[float]]], _PATHS]:
        zoom = self.frame.zoom if self.frame else 1
        paths = (
            (p.astype(float) + 0.5) / zoom - 0.5 for p in (self.region.paths if self.region else ())
        )
        return [path.round(1).tolist() for path in paths]

    @property
    def box(self) -> Annotated[Box | None, _BOX]:
        if self.region and self.frame:
            return self.frame.given_box(self.region.box)
        return self.region.box if self.region else None

    @property
    def _traced(self) -> bool:
        return bool(self.region.paths if self.region else self.frame and self.frame.traced)

    def to_dict(self) -> dict[str, Any]:
        return report(self)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self.to_dict() == other.to_dict()

    def __hash__(self) -> int:
        return hash(self.box)

    def __repr__(self) -> str:
        return f"{type(self).__name__}(box={self.box})"


@final
@dataclass(frozen=True, eq=False, repr=False)
class Part(Piece):
    """One part of a match or a parse."""

    labels: Sequence[tuple[Label, float]] = ()
    inner: "Match | None" = None
    """The match of a composed part, which has parts and relations of its own."""
    flaw: str = ""
    """Why the part had to be completed, if it had to."""

    @property
    def concepts(self) -> Annotated[list[str], Reported('What it is: "line", or "not red".')]:
        return list(self.energies)

    @property
    def energies(self) -> Annotated[dict[str, float], Reported("Of each of its concepts.")]:
        composed = {self.inner.concept: self.inner.energy} if self.inner else {}
        return composed | {str(label): energy for label, energy in self.labels}

    @property
    def box(self) -> Annotated[Box | None, _BOX]:
        return self.inner.box if self.inner and self.inner.fit else super().box

    @property
    def parts(self) -> Annotated[Mapping[str, "Part"], _PARTS]:
        return self.inner.parts if self.inner else {}

    @property
    def relations(self) -> Annotated[tuple["Relation", ...], _RELATIONS]:
        return self.inner.relations if self.inner else ()


@final
@dataclass(frozen=True, eq=False, repr=False)
class Match(Piece, Drawn):
    """One instance of a concept, or the nearest thing to one.

    >>> from zeroc import load
    >>> gapped = [[1, 1, 0, 1, 1], [1, 0, 0, 0, 0], [1, 1, 1, 1, 1], [1, 0, 0, 0, 0]]
    >>> (match,) = load().detect("F", gapped, min_score=0.5)
    >>> match.fits, match.broken
    (False, ('top has a gap',))
    """

    graph: Graph
    parts: Annotated[Mapping[str, "Part"], _PARTS] = field(default_factory=dict)
    edges: Sequence[tuple[Edge, float]] = ()
    """Each of the graph's edges, with its energy."""
    energy: Annotated[float, Reported("The sum of its terms (Eq. 3). Lower is better.")] = 0.0
    fits: bool = True
    """Whether it is a match by default: every term is satisfied, or the score is high enough."""
    cost: float = 0.0
    """-log of the score."""
    whole: Annotated[bool, Reported("Whether it is made of whole objects.")] = False
    charges: Mapping[str, float] = field(default_factory=dict)
    """The energies of the match as a whole, by name, besides those of its clauses."""
    ink: Region | None = None
    """What it explains, and competes for."""
    fit: Fit | None = None
    """Where the graph's layout was fitted."""
    tallies: Sequence[Tally] = ()
    """Of each of the graph's clauses."""
    denied: float = 0.0
    """The cost of its written terms that are plainly false, which no likeness makes up for."""
    sighting: "Sighting | None" = None
    """Its ink, as it was compared with the example's."""
    differs: str = ""
    """How it differs from the example's close copies, if it does."""
    variant: int = 0
    """In a count, the number of the group of places that differ in the same way."""
    offers: "tuple[Offer, ...]" = ()
    """The lines of text that may be its label."""
    label: Annotated[str | None, Reported("Its tag, if its example had one.", True)] = None
    words: Annotated[list[str], Reported("The words inside it.", True)] = field(
        default_factory=list
    )
    unsure: Annotated[bool, Reported("Whether those may be misread.", True)] = False
    area: Annotated[str | None, Reported("The named area that it lies in.", True)] = None
    number: Annotated[int | None, Reported("In a count, on its page and marks.", True)] = None
    verdict: Annotated[str | None, Reported('"accepted" or "added", by a person.', True)] = None

    @property
    def tag(self) -> str | None:
        """Its label, or else the words inside it."""
        return self.label or " ".join(self.words) or None

    @property
    def concept(self) -> Annotated[str, Reported("Its name.", counted=True)]:
        return self.graph.name

    @property
    def score(self) -> Annotated[float, Reported("How likely it is, from 0 to 1.", True, 4)]:
        return exp(-self.cost)

    @property
    def box(self) -> Annotated[Box | None, _BOX]:
        if not self.fit:
            return super().box
        top, left, bottom, right = map(int, self.fit.box)
        box = top, left, bottom, right
        return self.frame.given_box(box) if self.frame else box

    @property
    def turn(
        self,
    ) -> Annotated[float | None, Reported("Degrees anticlockwise, after any mirroring.", True)]:
        return round(float(self.fit.turn), 1) % 360 if self.fit else None

    @property
    def size(self) -> Annotated[float | None, Reported("Relative to the example.", True)]:
        return round(float(self.fit.size), 3) if self.fit else None

    @property
    def mirrored(self) -> Annotated[bool | None, Reported("Null without a layout.", True)]:
        return bool(self.fit.mirrored) if self.fit else None

    @property
    def relations(self) -> Annotated[tuple["Relation", ...], _RELATIONS]:
        return tuple(
            Relation(edge.relation, (edge.first, edge.second), energy, *edge[3:])
            for edge, energy in self.edges
        )

    @property
    def terms(
        self,
    ) -> Annotated[dict[str, float], Reported("Energies of the whole.", when=attrgetter("terms"))]:
        clauses = zip(self.graph.clauses, self.tallies, strict=False)
        return {requirement(one.count): tally.energy for one, tally in clauses} | {**self.charges}

    @property
    def broken(
        self,
    ) -> Annotated[tuple[str, ...], Reported("Why it does not fit.", when=lambda m: not m.fits)]:
        return () if self.fits else tuple(_faults(self))

    def at(self, path: str) -> Region | None:
        """The mask of the part at a dotted path."""
        name, _, rest = path.partition(".")
        part = self.parts[name]
        return part.inner.at(rest) if rest and part.inner else part.region

    def leaves(self) -> dict[str, Region | None]:
        return {path: self.at(path) for path in self.graph.leaves}

    def framed(self, frame: Frame, picture: Picture | None = None) -> "Match":
        """The match as it lies in an image. Without the `picture`, it holds none of its pixels."""
        parts = {
            name: replace(
                part,
                inner=part.inner and part.inner.framed(frame, picture),
                frame=frame,
                _picture=picture,
            )
            for name, part in self.parts.items()
        }
        return replace(self, parts=parts, frame=frame, _picture=picture)

    def __repr__(self) -> str:
        verdict = f"score={self.score:.2f}, energy={self.energy}, fits={self.fits}"
        return f"Match(concept={self.concept!r}, box={self.box}, {verdict})"

    def _repr_png_(self) -> bytes | None:
        return self._picture and super()._repr_png_()


class Outcome(NamedTuple):
    """What a solver found: matches, the best first, or else the closest failure."""

    matches: list[Match]
    nearest: Match | None = None


def _faults(match: Match, prefix: str = "") -> list[str]:
    """Why it is no match, in words. A missing part is named once, without its relations."""
    faults = [term for term in match.charges if term in (OVERLAP, RIVALLED)]
    missing = {name for name, part in match.parts.items() if part.region is None}
    for name, part in match.parts.items():
        if name in missing:
            faults.append(f"{prefix}{name} is missing")
            continue
        failed = [label._replace(negated=not label.negated) for label, e in part.labels if e > 0]
        faults += [f"{prefix}{name} is {label}" for label in failed]
        faults += [f"{prefix}{name} {part.flaw}"] if part.flaw else []
        if part.inner and not part.inner.fits:
            faults += _faults(part.inner, f"{prefix}{name}.")
    for edge, energy in match.edges:
        if energy > 0 and not {edge.first.split(".")[0], edge.second.split(".")[0]} & missing:
            faults.append(f"'{edge.within(prefix)}' does not hold")
    for clause, tally in zip(match.graph.clauses, match.tallies, strict=False):
        if tally.energy > 0 and not tally.orphaned:
            within = f"in {prefix[:-1]}, " * bool(prefix)
            faults.append(within + failure(clause.count, len(tally.found), tally.or_more))
    if match.differs:
        faults.append(f"it differs from the example's copies: {match.differs}")
    elif match.fit and RIVALLED not in faults:
        dearest = sorted(match.fit.terms.items(), key=lambda term: -term[1])[:2]
        faults += [f"{prefix}{name} costs {cost:.1f}" for name, cost in dearest if cost > _NOTABLE]
    if faults or match.whole:
        return faults or [f"its score is only {match.score:.2f}"]
    return [f"{prefix[:-1] or 'it'} is not a whole object"]
