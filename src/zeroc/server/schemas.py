"""The JSON of the API. Later releases may add fields, but keep these."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, create_model

from zeroc.match import match
from zeroc.match.fields import reported
from zeroc.server import limits

Pixels = list[tuple[int, int]]
Box = tuple[int, int, int, int]


class Schema(BaseModel):
    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)


class File(Schema):
    """Any file that the command line reads as a picture."""

    name: str = Field(max_length=1000)
    """Its ending tells the format; `task.json#test/0/input` picks one grid. Never opened."""
    content: str
    """In base64."""


Image = list[list[int]] | File


class ReadRequest(Schema):
    model: str | None = None
    """A name from /api/models; by default the first."""
    image: Image


class _SolverRequest(Schema):
    model: str | None = None
    """A name from /api/models; by default the first."""
    concepts: list[str] = []
    """Texts in the format of a concept file. Each hides earlier ones and the server's file."""


class _MatchRequest(_SolverRequest):
    concept: str
    image: Image
    all: bool = False
    whole: bool = False
    min_score: float | None = Field(default=None, ge=0, le=1)
    solver: Literal["search", "langevin"] = "search"


class DetectRequest(_MatchRequest):
    limit: int | None = Field(default=None, ge=1)
    """List at most this many matches."""


class ExportRequest(_MatchRequest):
    format: Literal["coco", "png"]


class LearnRequest(_SolverRequest):
    name: str
    images: list[Image] = Field(max_length=limits.GRIDS)
    counter_examples: list[Image] = Field(default=[], max_length=limits.GRIDS)
    oriented: bool = False
    box: Box | None = None
    """Top, left, bottom and right of the example within the images."""
    for_model: str | None = None
    """Keep to the primitives that this other model has too."""


class ParseRequest(Schema):
    text: str


class SaveRequest(Schema):
    text: str
    """The definitions to add to the file."""
    replaces: str = ""
    """The definitions of the same names as they were last seen in the file."""


class Definition(Schema):
    name: str
    parts: dict[str, list[str]]
    relations: list[str]
    whole: bool
    text: str
    source: str
    """As it was written, with its comments."""
    table: dict[str, Any]
    """The values in `text`."""


class Learned(Definition):
    known_as: list[str]
    """The concepts that already describe the example in the same way."""
    warnings: list[str] = []
    resembles: list[str] = []
    """Further concepts that the example fits."""


class Definitions(Schema):
    concepts: list[Definition]


class ConceptFile(Definitions):
    file: str | None
    """The name of the file given with --concepts."""


class Primitive(Schema):
    name: str
    arity: int
    symmetric: bool
    description: str
    tolerance: float | None
    """How far a measure may be off by default. None for what is no measure."""
    patterned: bool


class Model(Definitions):
    name: str
    input: Literal["grid", "rgb", "drawing"]
    solvers: list[str]
    min_score: float | None
    """The least score of a match by default. None: every term must be satisfied."""
    primitives: list[Primitive]


class Models(Schema):
    models: list[Model]
    colors: list[tuple[int, int, int]]
    """Of the marks of concepts, in order."""
    part_colors: list[tuple[int, int, int]]


class Picture(Schema):
    source: str
    image: Image
    """At the size at which the model works: rows of colour numbers if possible, or else a PNG."""


class Pictures(Schema):
    pictures: list[Picture]


def _described(kind: type) -> Any:
    """The schema of a result. Names in quotes in its fields' types stand for the schemas here."""
    fields: dict[str, Any] = {
        name: (hint, Field(None if how.when else ..., description=how.meaning))
        for name, (hint, how) in reported(kind).items()
    }
    return create_model(kind.__name__, __base__=Schema, __module__=__name__, **fields)


Relation, Part, Match = map(_described, (match.Relation, match.Part, match.Match))


class Settling(Schema):
    """The soft masks of the best Langevin chain."""

    cells: Pixels
    """The cells that any mask touches, at the size at which the model works."""
    steps: list[dict[str, list[float]]]
    """For each step and part, a value from 0 to 1 per cell."""


class Matches(Schema):
    """What `zeroc detect --json` prints, and two further fields."""

    source: str
    concept: str
    matches: list[Match]  # type: ignore[valid-type]
    nearest: Match | None  # type: ignore[valid-type]
    total: int
    """The number of matches before `limit`."""
    settling: Settling | None


class Refusal(Schema):
    error: str
    """One line that names the cause."""
