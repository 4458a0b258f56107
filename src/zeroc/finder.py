"""What counting, batches and routing need of a model. `Model`, which uses them, provides it."""

from collections.abc import Iterable, Iterator
from typing import Any, Protocol

from zeroc.concepts.concept import Concept
from zeroc.concepts.definition import Definition
from zeroc.match.answers import Matches
from zeroc.packs.manifest import Primitive
from zeroc.pictures.picture import Picture
from zeroc.pictures.read import Reader

ImageLike = Any
"""A path, nested list, array, tensor, PIL image, or a picture from `Model.read`."""


class Finder(Protocol):
    @property
    def min_score(self) -> float | None: ...
    @property
    def primitives(self) -> dict[str, Primitive]: ...
    @property
    def concepts(self) -> dict[str, Definition]: ...
    def _reader(self, background: int | str | None) -> Reader: ...
    def _knowing(self, concepts: Iterable[Concept]) -> "Finder": ...

    def check(self, concept: str) -> None: ...
    def read(self, image: ImageLike, *, background: int | str | None = None) -> list[Picture]: ...
    def batch(self, images: Iterable[ImageLike]) -> Iterator[ImageLike]: ...
    def detect(
        self,
        concept: str,
        image: ImageLike,
        *,
        all: bool,
        whole: bool,
        min_score: float | None,
        solver: Any,
    ) -> Matches: ...
