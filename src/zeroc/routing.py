"""Which model reads a picture when the user has named none."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from copy import copy
from pathlib import Path
from typing import Generic, TypeVar, final

from zeroc.concepts.concept import Concept
from zeroc.concepts.library import spelled
from zeroc.errors import ZeroCError
from zeroc.finder import Finder, ImageLike
from zeroc.pictures.names import split_name
from zeroc.pictures.picture import Picture
from zeroc.pictures.read import TEXT_SUFFIXES, is_drawing

M = TypeVar("M", bound=Finder)


@final
class Router(Generic[M]):
    """One model, and perhaps `drawing` for what that cannot do. `model.route` makes one.

    It can be handed to worker processes.
    """

    def __init__(
        self,
        first: M,
        drawing: Callable[[], M] | None = None,
        written: Mapping[str, Concept] | None = None,
        files: Sequence[Path] = (),
    ) -> None:
        """`drawing` loads that model, and `written` has the user's definitions."""
        self._first, self._load, self._written = first, drawing, written or {}
        self._drawings: list[M] = []
        self._names: Sequence[str] = ()
        self._reason = ""
        self.model = first
        """The model that is tried first."""
        self.files = files
        """The concept files and packs that the user named."""

    def knowing(self, names: Iterable[str]) -> "Router[M]":
        """A router for these concepts. One that is meant for `drawing` sends all pictures there."""
        router = copy(self)
        router._names = list(names)
        for name in router._names if self._load else ():
            if _fault(self._first, name) and self._is_for_drawing(name):
                router.model, router._reason = self._drawing(), f"grid does not know {name!r}"
                break
        return router

    def reading(self, images: Iterable[ImageLike]) -> "Router[M]":
        """A router whose first model reads all of these images."""
        router = copy(self)
        for image in images if self._load and not self._reason else ():
            if is_drawing(image):
                router.model, router._reason = self._drawing(), _no_grid(image)
                break
        return router

    def read(self, image: ImageLike, background: int | str | None) -> tuple[M, list[Picture]]:
        """The pictures in an image, and the model that they are for."""
        if self._reason and _file(image).lower().endswith(TEXT_SUFFIXES):
            raise ZeroCError(
                f"{image}: {self._reason}, and model drawing reads no grid of numbers;"
                " see `zeroc concepts`"
            )
        if self._reason or not (self._load and is_drawing(image)):
            return self.model, self.model.read(image, background=background)
        drawing = self._drawing()
        for name in self._names:
            if fault := _fault(drawing, name):
                raise ZeroCError(f"{_file(image)}: it is no grid, and in model drawing: {fault}")
        return drawing, drawing.read(image)

    def note(self, model: M, image: ImageLike = None) -> str | None:
        """What to tell a user who expects `grid`, if another model answered."""
        if model is self._first:
            return None
        return f"using model drawing, as {self._reason or _no_grid(image)}"

    def _drawing(self) -> M:
        assert self._load
        if not self._drawings:  # Copies of the router share the list.
            self._drawings.append(self._load())
        return self._drawings[0]

    def _is_for_drawing(self, name: str) -> bool:
        """Also if it is faulty, as then only `drawing` can tell how."""
        grid, drawing = self._first, self._drawing()
        if not _fault(drawing, name):
            return True
        first, second = ([*model.primitives, *model.concepts] for model in (grid, drawing))
        return any(
            (spelled(one, second) and not spelled(one, first))
            if isinstance(one, str)
            else one.figure
            for one in _needs(name, self._written)
        )


def _needs(name: str, written: Mapping[str, Concept]) -> Iterator[str | Concept]:
    """The user's definitions, and the other names, that a concept is made of."""
    unseen, waiting = dict(written), list[str | Concept]([name])
    for one in waiting:
        what = unseen.pop(spelled(one, unseen) or one, one) if isinstance(one, str) else one
        yield what
        if isinstance(what, Concept):
            yield from (edge.relation for edge in what.relations)
            waiting += (label.name for labels in what.parts.values() for label in labels)
            waiting += (*what.alternatives, *what.rivals, *what.absent)
            waiting += (count.what for count in what.counts)


def _fault(model: Finder, name: str) -> str:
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
