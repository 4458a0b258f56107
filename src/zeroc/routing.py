"""Which model reads a picture when the user has named none."""

import os
from collections.abc import Iterable, Sequence
from copy import copy
from pathlib import Path
from typing import final

from zeroc.concepts.syntax import read_text
from zeroc.errors import ZeroCError
from zeroc.model import ImageLike, Model, PathLike, load
from zeroc.packs.pool import pack_files
from zeroc.pictures.names import split_name
from zeroc.pictures.picture import Picture
from zeroc.pictures.read import TEXT_SUFFIXES, is_drawing


@final
class Router:
    """The models that the user named. Without any: `grid`, and `drawing` for what that cannot do.

    It can be handed to worker processes.
    """

    def __init__(
        self,
        models: Sequence[PathLike] | Model | None,
        concepts: Sequence[Path] | None = None,
        device: str = "cpu",
    ) -> None:
        self._texts = [(read_text(path), str(path)) for path in concepts or ()]
        self._device, self._free = device, not models
        self._drawings: list[Model] = []
        self._names: Sequence[str] = ()
        self._reason = ""
        self._first = models if isinstance(models, Model) else self._load(*models or ["grid"])
        self.model = self._first
        """The model that is tried first."""
        named = () if isinstance(models, Model) else models or ()
        self.files = [*(concepts or ()), *(file for one in named for file in pack_files(one))]
        """The concept files and packs that the user named."""

    def knowing(self, names: Iterable[str]) -> "Router":
        """A router for these concepts. One that only `drawing` knows sends every picture there."""
        router = copy(self)
        router._names = list(names)
        for name in router._names if self._free else ():
            # A symbol's file may be faulty in a way that only `drawing` can tell.
            if (fault := _fault(self._first, name)) and (
                "--model drawing" in fault or not _fault(self._drawing(), name)
            ):
                router.model, router._reason = self._drawing(), f"grid does not know {name!r}"
                break
        return router

    def reading(self, images: Iterable[ImageLike]) -> "Router":
        """A router whose first model reads all of these images."""
        router = copy(self)
        for image in images if self._free and not self._reason else ():
            if is_drawing(image):
                router.model, router._reason = self._drawing(), _no_grid(image)
                break
        return router

    def read(self, image: ImageLike, background: int | str | None) -> tuple[Model, list[Picture]]:
        """The pictures in an image, and the model that they are for."""
        if self._reason and _file(image).lower().endswith(TEXT_SUFFIXES):
            raise ZeroCError(
                f"{image}: {self._reason}, and model drawing reads no grid of numbers;"
                " see `zeroc concepts`"
            )
        if self._reason or not (self._free and is_drawing(image)):
            return self.model, self.model.read(image, background=background)
        drawing = self._drawing()
        for name in self._names:
            if fault := _fault(drawing, name):
                raise ZeroCError(f"{_file(image)}: it is no grid, and in model drawing: {fault}")
        return drawing, drawing.read(image)

    def note(self, model: Model, image: ImageLike = None) -> str | None:
        """What to tell a user who expects `grid`, if another model answered."""
        if model is self._first:
            return None
        return f"using model drawing, as {self._reason or _no_grid(image)}"

    def _drawing(self) -> Model:
        if not self._drawings:  # Copies of the router share the list.
            self._drawings.append(self._load("drawing"))
        return self._drawings[0]

    def _load(self, *models: PathLike) -> Model:
        model = load(*models, device=self._device)
        for text, source in self._texts:
            model = model.with_concepts(text, source)
        return model


def _fault(model: Model, name: str) -> str:
    """Why a model cannot use a concept or a relation, or nothing."""
    try:
        model.check(name)
    except ZeroCError as error:
        relation = name in model.primitives and model.primitives[name].arity == 2
        return "" if relation else str(error)
    return ""


def _file(image: ImageLike) -> str:
    return split_name(os.fspath(image))[0] if isinstance(image, str | os.PathLike) else "image"


def _no_grid(image: ImageLike) -> str:
    return f"{_file(image)} is no grid"
