"""What every architecture offers to the solvers."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple, final

import numpy as np
from numpy.typing import NDArray

from zeroc.concepts.figure import Figure
from zeroc.packs.manifest import Manifest
from zeroc.packs.networks.layers import Network
from zeroc.pictures.picture import Picture
from zeroc.pictures.region import Box, Region

if TYPE_CHECKING:
    from zeroc.ink.wires import Body

Kinds = Mapping[str, Sequence[str]]
"""The primitive concepts of each part of a figure."""


class Trace(NamedTuple):
    figure: Figure
    kinds: Kinds
    corner: complex = 0
    """Where the layout's (0, 0) lies in the picture, as column + row·i."""


@final
@dataclass(frozen=True)
class Fit:
    """One place for all parts of a figure, in the pixels of the picture.

    Costs are in nats. Their sum is minus the log-odds that the figure is there.
    """

    paths: Mapping[str, NDArray[np.float32] | None]
    """Each part's (points, 2) rows and columns, or None if it is missing."""
    widths: Mapping[str, float]
    costs: Mapping[str, float]
    """Of each part: negative if the ink shows it, and the price of a missing one."""
    terms: Mapping[str, float]
    """The costs of the figure as a whole, by name, such as that of unexplained ink."""
    box: Box
    turn: float
    """Degrees anticlockwise, from 0 to 360, after any mirroring from left to right."""
    size: float
    """Relative to the example."""
    mirrored: bool
    pose: NDArray[np.float64] = field(default_factory=lambda: np.eye(3))
    """(3, 3): from (x, y, 1) in the layout to the picture, as far as it is not bent."""

    @property
    def energy(self) -> float:
        return float(sum(self.costs.values()) + sum(self.terms.values()))


@final
@dataclass(frozen=True)
class Completion:
    """A part that the picture shows only with a flaw."""

    ink: Region
    """What the picture shows of it."""
    flaw: str
    """In words that follow the part's name, such as "has a gap"."""
    cost: float
    spare: int = 0
    """Cells of its object that it leaves over, and that still count as its own."""


class Reading(ABC):
    """One pack's view of one picture. It computes the picture's features at most once.

    Outputs are high where a primitive holds. The caller calibrates them, and scores a symmetric
    relation both ways. A region may be any mask of the picture: a proposal of another pack, or
    the union of the parts of a composed concept.
    """

    @abstractmethod
    def propose(self) -> list[Region]:
        """Masks that may be instances of the pack's concepts, without near duplicates."""

    @abstractmethod
    def concepts(self, regions: Sequence[Region]) -> NDArray[np.float32]:
        """(regions, concepts) outputs."""

    @abstractmethod
    def relations(self, regions: Sequence[Region], pairs: NDArray[np.int64]) -> NDArray[np.float32]:
        """(pairs, relations) outputs for (pairs, 2) ordered indices into `regions`."""

    def measure(
        self, name: str, regions: Sequence[Region], pairs: NDArray[np.int64]
    ) -> NDArray[np.float32]:
        """(pairs,) values of one of the manifest's measures; NaN where a pair has none."""
        raise NotImplementedError(name)

    def foreground(self) -> NDArray[np.bool_]:
        """(height, width): the cells that its masks range over, in a pack that `has_gradient`."""
        raise NotImplementedError


class Tracing(Reading):
    """A reading that also completes parts from the top down."""

    @abstractmethod
    def trace(self, box: Box | None, text: bool = False) -> Trace:
        """The symbol in a box or the whole picture, without neighbours and, unless asked, `text`.

        It has no strokes if the paper is blank there.
        """

    @abstractmethod
    def text_at(
        self, points: NDArray[np.complex128], near: Box | None = None
    ) -> NDArray[np.float64]:
        """The chance that the ink is text, at some points in and around a box."""

    def looseness(self, near: Box | None = None) -> float:
        """Of the page's strokes, from 0 in print to 1 by hand."""
        return 0.0

    @abstractmethod
    def may_be(self, concept: str, part: Region) -> bool:
        """Whether `trace` might call a part so, though the concept does not hold of it exactly."""

    @abstractmethod
    def fit(self, figure: Figure, kinds: Kinds, near: Box | None = None) -> list[Fit]:
        """The places that may hold a figure, the likeliest first, each place once.

        With `near`, only that box and its surroundings need be read and searched.
        """

    @abstractmethod
    def bend(self, figures: Sequence[Figure]) -> list[Fit]:
        """Each figure bent onto all the ink, or nothing unless that is one freehand character."""


class Computation(Reading):
    """A reading by programs, which can answer for one primitive at a time."""

    @abstractmethod
    def find(self, concept: str) -> list[Region]:
        """Further candidates for a concept that this pack amends."""

    @abstractmethod
    def complete(self, concept: str) -> Mapping[Region, Completion]:
        """Further candidates for a forgiving search. It judges them as if they were flawless."""

    @abstractmethod
    def judge(
        self, concept: str, regions: Sequence[Region], pattern: str = ""
    ) -> NDArray[np.float32]:
        """(regions,) log-odds; NaN for no opinion. `measure` gives those of a relation."""

    @abstractmethod
    def narrowly(self, relation: str, first: Region, second: Region) -> bool:
        """Whether a relation of any pack is known to hold, or to fail, only by a hair."""


class Wiring(Reading):
    """A reading of the wires between symbols."""

    @abstractmethod
    def cut_at(self, symbols: "Mapping[Region, Body]") -> None:
        """Say where the page's symbols are. No wire passes through one."""


class Pack(Network, ABC):
    """Primitives that were trained together. The manifest alone decides the layers."""

    exact = False
    """Whether it has no weights. Its readings are then `Computation`s or `Wiring`s."""
    relates_symbols = False
    """Whether its primitives are for whole symbols, so that no learner tries them on strokes."""
    traces_wires = False
    """Whether its readings are `Wiring`s."""
    has_gradient = False
    """Whether its energies have a gradient in the mask, which a sampler needs."""
    fits_layouts = False
    """Whether its readings are `Tracing`s, which trace a symbol and fit its layout."""
    verifies = False
    """Whether it can `verify`."""
    has_objects = True
    """Whether its pictures fall into objects. If not, strokes run on from one symbol to the next,
    and it proposes overlapping stretches of them."""
    reads_pages = False
    """Whether it reads whole pages at their own size, those of PDF and SVG files included."""

    def __init__(self, manifest: Manifest) -> None:
        self.manifest = manifest

    def to(self, device: str) -> None:
        """Move to a torch device. Only a pack that `has_gradient` can."""
        raise NotImplementedError

    def verify(self, example: np.ndarray, places: Sequence[np.ndarray]) -> list[float]:
        """The energy of each place's being a copy of an example, as `ink.views` shows them."""
        raise NotImplementedError

    @abstractmethod
    def read(self, picture: Picture) -> Reading:
        """Start reading a picture of the manifest's input kind."""

    def read_many(self, pictures: Sequence[Picture]) -> list[Reading]:
        """Like `read` for each picture. An architecture may share work between them."""
        return [self.read(picture) for picture in pictures]
