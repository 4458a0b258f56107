"""A project as it is stored: all that a person gave or said, and nothing that follows from it.

Boxes are in the pixels that the workbench shows: those of a drawing as given, and a grid's cells.
"""

import hashlib
from functools import cached_property
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from zeroc.errors import ZeroCError

FORMAT = 1

Box = tuple[int, int, int, int]
Digest = Annotated[str, Field(pattern="^[0-9a-f]{64}$")]
Name = Annotated[str, Field(max_length=1000)]


class _Stored(BaseModel):
    """What only the page displays passes through unchanged."""

    model_config = ConfigDict(extra="allow")


class Sketch(BaseModel):
    name: Name
    content: str
    """A picture's file, in base64."""


class Reference(_Stored):
    """One picture, as one model reads it."""

    model: str
    source: Name
    """Such as plan.pdf#2. It picks the page and tells the format, and is never opened."""
    document: Digest | None = None
    image: list[list[int]] | Sketch | None = None
    """In place of a document: a sketch, or a grid that was drawn on."""
    background: str | None = None

    @cached_property
    def key(self) -> str:
        return digest(self.model_dump_json(include=set(Reference.model_fields)))


class Area(_Stored):
    box: Box
    model: str
    """It holds while the page is read by this one."""
    keep: bool | None = None
    name: Name = ""


class Page(Reference):
    name: Name
    """Of its document."""
    areas: list[Area] = []
    follows: Name | None = None
    """The source of the same sheet among the project's `earlier` pages."""
    shift: tuple[int, int] = (0, 0)
    """How far down and right the drawing has moved since."""


class Earlier(Page):
    """A page of a revision that was replaced. It is counted only to be compared."""

    revised: Name
    """The name of the document that replaced it."""


class Part(_Stored):
    pixels: list[tuple[int, int]] = []
    paths: list[Annotated[list[tuple[float, float]], Field(min_length=1)]] = []
    width: float = Field(default=1, gt=0, le=10_000)
    filled: bool = False


class Place(_Stored):
    """A match, as it was when a verdict was given on it."""

    concept: str
    score: float = Field(ge=0, le=1)
    box: Box
    energy: float = 0
    turn: float | None = None
    size: float | None = None
    mirrored: bool | None = None
    parts: dict[str, Part] = {}
    label: str | None = None
    words: list[str] = []
    unsure: bool = False
    added: bool = False
    counted: bool = False


class Verdict(_Stored):
    source: Name
    model: str
    right: bool
    place: Place
    alone: bool = False
    """Whether it holds at its place only, and teaches nothing."""
    group: Box | None = None
    """If it takes in a group of variants: the box from which their style is learned."""


class Symbol(_Stored):
    name: str
    on: bool = True


class Written(_Stored):
    """A definition as its author left it. No verdict changes it."""

    name: str
    source: str


class Spot(_Stored):
    page: Reference
    box: Box | None = None


class Lesson(_Stored):
    example: Spot


class Task(_Stored):
    """A lesson that is yet to be learned."""

    name: str


class Stored(_Stored):
    format: Literal[1] = 1
    name: Annotated[str, Field(min_length=1, max_length=200)]
    revision: str = ""
    """The tab that wrote it last, a colon, and a number."""
    example: bool = False
    """Whether it is one of the workbench's own."""
    pages: list[Page] = []
    earlier: list[Earlier] = []
    symbols: list[Symbol] = []
    concepts: list[Written] = []
    """All that its symbols need, but for those that are built in."""
    lessons: dict[str, Lesson] = {}
    verdicts: list[Verdict] = []
    tasks: list[Task] = []
    solver: Literal["search", "langevin"] = "search"

    @property
    def sought(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(symbol.name for symbol in self.symbols if symbol.on))

    def as_json(self) -> bytes:
        return (
            self.model_copy(update={"format": FORMAT}).model_dump_json(exclude_unset=True).encode()
        )


def checked(fields: Any, source: object) -> Stored:
    """A project from the values in its file."""
    version = fields.get("format") if isinstance(fields, dict) else None
    if isinstance(version, int) and version > FORMAT:
        raise ZeroCError(f"{source}: a project of format {version} needs a newer ZeroC")
    try:
        return Stored.model_validate(fields)
    except ValidationError as error:
        where = ".".join(map(str, error.errors()[0]["loc"])) or "its start"
        raise ZeroCError(f"{source}: the project is damaged at {where}") from error


def digest(*pieces: object) -> str:
    return hashlib.sha256(ascii(pieces).encode()).hexdigest()
