"""What a pack says about itself."""

import json
from typing import Literal, final

from pydantic import BaseModel, ConfigDict, Field, JsonValue, model_validator

from zeroc.pictures.picture import Kind

FORMAT = 2
"""The newest format. A pack that uses nothing of it is stored as format 1."""
_FIRST_FIELDS = {"name", "arity", "description", "role", "symmetric", "reach", "joins", "implies"}
_FIRST_FIELDS |= {"scale", "shift"}

Role = Literal["structure", "pose", "detail"]
"""When `parse` and `learn` use a primitive unasked: `structure` always, `pose` with
`--oriented`, and `detail` only where several examples or a counter-example call for it."""


@final
class Primitive(BaseModel):
    """One learned concept (arity 1) or relation (arity 2)."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str = Field(pattern=r"^[^\s.,]+$")
    arity: Literal[1, 2]
    description: str = ""
    role: Role = "structure"
    symmetric: bool = False
    """A relation that holds both ways or neither."""
    reach: int | None = Field(default=None, ge=0)
    """The widest gap, in working cells, between the boxes of two masks that stand in this
    relation. Pairs farther apart are not scored. None if distance does not matter."""
    relative_reach: float | None = Field(default=None, ge=0, allow_inf_nan=False)
    """A further gap, as a share of the larger box's longer side. It adds to `reach`."""
    tolerance: float | None = Field(default=None, gt=0, allow_inf_nan=False)
    """Set only on a measure, a relation with a value: how far that may be off by default."""
    joins: bool = False
    """A relation that assembles its two masks into one object, as a corner does."""
    implies: str | None = None
    """A weaker primitive that holds whenever this one does."""
    computed: bool = False
    """Whether a program decides it, and no network."""
    scale: float = Field(default=1.0, gt=0, allow_inf_nan=False)
    shift: float = Field(default=0.0, allow_inf_nan=False)
    """Calibration: the log-odds that the primitive holds are `scale * output + shift`."""

    @property
    def local(self) -> bool:
        """Whether it is a relation that holds only between neighbours."""
        return self.reach is not None or self.relative_reach is not None


@final
class Manifest(BaseModel):
    """The description that is stored beside a pack's weights."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    format: int = 1
    name: str
    input: Kind
    working_size: int | None = Field(default=None, ge=8, le=2048)
    """For RGB input: larger pictures are reduced until their longer side is this long."""
    min_score: float | None = Field(default=None, ge=0, le=1)
    """The least score of a match by default. None: every term must be satisfied."""
    architecture: str
    """A key of `zeroc.packs.store.ARCHITECTURES`."""
    settings: dict[str, JsonValue] = {}
    """The architecture's sizes."""
    primitives: tuple[Primitive, ...]
    recipe: dict[str, JsonValue] = {}
    seed: int = 0
    validation: dict[str, float] = {}
    """Scores on held-out scenes, by primitive."""

    @model_validator(mode="after")
    def _names_differ(self) -> "Manifest":
        if len({primitive.name for primitive in self.primitives}) != len(self.primitives):
            raise ValueError("two primitives have the same name")
        return self

    def to_json(self) -> str:
        """The manifest as it is stored, in the oldest format that can hold it."""
        fields = self.model_dump(mode="json")
        newer = self.min_score is not None or self.input not in ("grid", "rgb")
        for one, stored in zip(self.primitives, fields["primitives"], strict=True):
            used = one.model_dump(exclude_defaults=True).keys() - _FIRST_FIELDS
            newer |= bool(used)
            for key in stored.keys() - _FIRST_FIELDS - used:
                del stored[key]
        if not newer:
            del fields["min_score"]
        return json.dumps(fields | {"format": 2 if newer else 1}, separators=(",", ":"))

    @property
    def concepts(self) -> list[Primitive]:
        """The concepts, in the order of the network's outputs."""
        return [primitive for primitive in self.primitives if primitive.arity == 1]

    @property
    def relations(self) -> list[Primitive]:
        """The relations but the measures, in the order of the network's outputs."""
        return [one for one in self.primitives if one.arity == 2 and one.tolerance is None]

    @property
    def measures(self) -> list[Primitive]:
        """The relations whose values `Reading.measure` gives."""
        return [one for one in self.primitives if one.arity == 2 and one.tolerance is not None]
