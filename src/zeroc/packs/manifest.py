"""What a pack says about itself."""

from typing import Literal, final

from pydantic import BaseModel, ConfigDict, Field, JsonValue, model_validator

from zeroc.pictures.picture import Kind

FORMAT = 1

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
    joins: bool = False
    """A relation that assembles its two masks into one object, as a corner does."""
    implies: str | None = None
    """A weaker primitive that holds whenever this one does."""
    scale: float = Field(default=1.0, gt=0, allow_inf_nan=False)
    shift: float = Field(default=0.0, allow_inf_nan=False)
    """Calibration: the log-odds that the primitive holds are `scale * output + shift`."""


@final
class Manifest(BaseModel):
    """The description that is stored beside a pack's weights."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    format: int = FORMAT
    name: str
    input: Kind
    working_size: int | None = Field(default=None, ge=8, le=2048)
    """For RGB input: larger pictures are reduced until their longer side is this long."""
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

    @property
    def concepts(self) -> list[Primitive]:
        """The concepts, in the order of the network's outputs."""
        return [primitive for primitive in self.primitives if primitive.arity == 1]

    @property
    def relations(self) -> list[Primitive]:
        """The relations, in the order of the network's outputs."""
        return [primitive for primitive in self.primitives if primitive.arity == 2]
