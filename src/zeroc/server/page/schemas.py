"""The JSON between the page and the server. Boxes and parts are at the model's working size."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from zeroc.server.schemas import Box, Image, Pixels, Schema

Digest = Annotated[str, Field(pattern="^[0-9a-f]{64}$")]
Name = Annotated[str, Field(max_length=1000)]


class Page(Schema):
    """One picture, as one model reads it."""

    model: str
    source: Name
    """Such as plan.pdf#2. It picks the page and tells the format, and is never opened."""
    document: Digest | None = None
    image: Image | None = None
    """In place of a document: a sketch, or a grid that was drawn on."""
    background: str | None = None


class Opening(Schema):
    document: Digest
    name: Name
    model: str | None = None
    insist: bool = False
    """Whether to refuse a file that this model cannot read, and not to choose another."""
    background: str | None = None


class Tile(Schema):
    page: Page
    level: int | None = Field(default=None, ge=0, le=16)
    """Each level halves the picture. None gives a thumbnail."""
    row: int = Field(default=0, ge=0, le=1000)
    column: int = Field(default=0, ge=0, le=1000)


class Symbol(Schema):
    name: str
    texts: tuple[str, ...] = ()
    """Its definition, and those that it is made of."""


class Search(Schema):
    page: Page
    symbols: list[Symbol]
    solver: Literal["search", "langevin"] = "search"


class Spot(Schema):
    page: Page
    box: Box | None = None


class Lesson(Schema):
    symbol: Symbol
    example: Spot
    oriented: bool = False
    for_model: str | None = None


class Correction(Schema):
    symbol: Symbol
    source: str
    """The definition as it is written."""
    example: Spot | None = None
    """What it was learned from. That counts as right, unless edits by hand have ruled it out."""
    right: list[Spot]
    wrong: list[Spot]


class Revision(Schema):
    name: str
    table: dict[str, Any]
    source: str = ""
    """The definition as it was written, whose comments are kept."""


class Looks(Schema):
    model: str
    texts: list[str]
    """The user's definitions that they need."""
    concepts: list[str | dict[str, Any]]
    """Names, or tables."""


class Check(Schema):
    text: str
    model: str


class Part(BaseModel):
    pixels: Pixels = []
    paths: list[Annotated[list[tuple[float, float]], Field(min_length=1)]] = []
    width: float = Field(default=1, gt=0, le=10_000)
    filled: bool = False


class Place(BaseModel):
    """What the work folder stores of a match, with a verdict on it."""

    concept: str
    score: float = Field(ge=0, le=1)
    box: Box
    energy: float = 0
    turn: float | None = None
    size: float | None = None
    mirrored: bool | None = None
    parts: dict[str, Part] = {}
    added: bool = False


class Verdict(Schema):
    source: Name
    right: bool
    place: Place


class Area(Schema):
    source: Name
    box: Box
    keep: bool


class Boxed(Schema):
    source: Name
    concept: str
    box: Box


class Desk(BaseModel):
    symbols: list[str]
    searches: list[Digest]
    """The key of each page's last search."""
    areas: list[Area] = []
    verdicts: list[Verdict] = []
    thresholds: dict[str, float] = {}
    spot: Boxed | None = None
    """Asks which place lies in a box."""


class Export(Schema):
    format: Literal["xlsx", "csv", "pdf", "json", "coco"]
    colors: dict[str, tuple[int, int, int]]
    """Of each concept that is counted."""
    desk: Desk


class Work(Schema):
    revision: str
    """The tab that wrote it, a colon, and a number."""
    after: str | None
    """The revision that the tab last saw."""
    work: dict[str, Any]
