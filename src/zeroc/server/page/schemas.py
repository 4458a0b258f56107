"""The JSON between the page and the server. Boxes are as a project stores them."""

from typing import Any, Literal

from pydantic import Field

from zeroc.projects.stored import Digest, Name, Page, Reference, Spot, Stored
from zeroc.server.schemas import Box, Schema


class Opening(Schema):
    document: Digest
    name: Name
    model: str | None = None
    insist: bool = False
    """Whether to refuse a file that this model cannot read, and not to choose another."""
    background: str | None = None


class Tile(Schema):
    page: Reference
    level: int | None = Field(default=None, ge=0, le=16)
    """Each level halves the picture. None gives a thumbnail."""
    row: int = Field(default=0, ge=0, le=1000)
    column: int = Field(default=0, ge=0, le=1000)


class Lesson(Schema):
    name: str
    texts: tuple[str, ...] = ()
    """The project's other definitions."""
    example: Spot
    oriented: bool = False
    for_model: str | None = None
    label: str | None = None
    label_at: tuple[float, float] | None = None
    """In place of the `label`: a point on it."""


class Legend(Schema):
    page: Reference
    box: Box
    texts: tuple[str, ...] = ()


class Discovery(Schema):
    pages: list[Reference] = Field(min_length=1, max_length=10)


class Edit(Schema):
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
    others: list[str] | None = None
    """The project's other definitions. Without them, it is checked for the concept file."""


class Named(Schema):
    name: str


class Keeping(Schema):
    project: Stored
    after: str
    """The revision that the tab last saw."""


class Desk(Schema):
    """A project as one tab has it now."""

    tab: Name
    project: Stored
    shown: Name | None = None
    """The source of the page on its screen."""


class Boxed(Schema):
    source: Name
    concept: str
    box: Box


class Question(Desk):
    known: tuple[Digest, ...] = ()
    """The searches whose places the tab has."""
    thresholds: dict[str, float] = Field(default_factory=dict)
    """Those under the user's hand."""
    spot: Boxed | None = None
    """Asks which place lies in a box."""


class Export(Desk):
    format: Literal["xlsx", "csv", "pdf", "links", "json", "coco"]
    colors: dict[str, tuple[int, int, int]]
    """Of each concept that is counted."""


class Revision(Schema):
    project: Stored
    name: Name
    """Of the document that is replaced."""
    pages: list[Page] = Field(min_length=1)
