"""What a pack says about itself."""

from typing import Any, Literal, final

from pydantic import BaseModel, ConfigDict, Field, JsonValue, model_validator

from zeroc.pictures.picture import Kind

FORMAT = 2
"""Packs are written in this format, and read in it and in format 1."""
_NEWER = {"relative_reach", "tolerance", "computed", "amends", "patterned"}
_NEWER |= {"fallback", "transitive", "directed"}
"""The fields of a primitive that format 1 lacks."""

_BY_NAME: dict[str, dict[str, bool]] = {
    "object": {"fallback": True},
    **{name: {"transitive": True} for name in ("inside", "longer")},
    **{name: {"transitive": True, "directed": True} for name in ("above", "left-of")},
    **{name: {"directed": True} for name in ("horizontal", "vertical")},
}
"""What these names mean in a manifest that does not say, as none of format 1 can."""

Role = Literal["structure", "pose", "detail", "extra"]
"""When `parse` and `learn` use a primitive unasked: `structure` always, `pose` with
`--oriented`, `detail` only where several examples or a counter-example call for it, and
`extra` only where nothing else will do."""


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
    relative_reach: float | None = Field(default=None, ge=0, allow_inf_nan=False, repr=False)
    """A further gap, as a share of the larger box's longer side. It adds to `reach`."""
    tolerance: float | None = Field(default=None, gt=0, allow_inf_nan=False, repr=False)
    """Set only on a measure, a relation with a value: how far that may be off by default."""
    joins: bool = False
    """A relation that assembles its two masks into one object, as a corner does, or a concept
    whose instances such relations assemble."""
    implies: str | None = None
    """A weaker primitive that holds whenever this one does."""
    fallback: bool = Field(default=False, repr=False)
    """A concept that says nothing about a part, and so describes one only as a last resort."""
    transitive: bool = Field(default=False, repr=False)
    """A relation in which a chain of two implies a third, which need not be written."""
    directed: bool = Field(default=False, repr=False)
    """Whether a turn or a mirror image of the picture changes it."""
    computed: bool = Field(default=False, repr=False)
    """Whether a program decides it, and no network."""
    amends: bool = Field(default=False, repr=False)
    """Whether it only overrules another pack's primitive of its name, where it has an opinion."""
    patterned: bool = Field(default=False, repr=False)
    """A concept that a file writes with a pattern of cells."""
    scale: float = Field(default=1.0, gt=0, allow_inf_nan=False)
    shift: float = Field(default=0.0, allow_inf_nan=False)
    """Calibration: the log-odds that the primitive holds are `scale * output + shift`."""

    @model_validator(mode="before")
    @classmethod
    def _named(cls, fields: Any) -> Any:
        if not isinstance(fields, dict):
            return fields
        return _BY_NAME.get(str(fields.get("name")), {}) | fields

    @property
    def plain(self) -> bool:
        """Whether it is a column of its pack's outputs, and a term with no value or pattern."""
        return not (self.tolerance or self.amends or self.patterned)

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
    min_score: float | None = Field(default=None, ge=0, le=1, repr=False)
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

    def identity(self) -> str:
        """What a checkpoint knows its pack by. Like the `repr`, it holds format 1 only."""
        return self.model_dump_json(exclude={"min_score": True, "primitives": {"__all__": _NEWER}})

    @property
    def concepts(self) -> list[Primitive]:
        """The plain concepts, in the order of the network's outputs."""
        return [one for one in self.primitives if one.arity == 1 and one.plain]

    @property
    def relations(self) -> list[Primitive]:
        """The plain relations, in the order of the network's outputs."""
        return [one for one in self.primitives if one.arity == 2 and one.plain]

    @property
    def measures(self) -> list[Primitive]:
        """The relations whose values `Reading.measure` gives."""
        return [one for one in self.primitives if one.tolerance]
