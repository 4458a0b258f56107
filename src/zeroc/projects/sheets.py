"""The pages that a process keeps read, for the next symbol that is sought on them."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import final

from zeroc.match.scene import Scene
from zeroc.pictures.picture import Picture
from zeroc.projects.stored import Reference
from zeroc.projects.workshop import Recent, Workshop, as_boxed, shown


@final
class ReadPage:
    def __init__(self, workshop: Workshop, page: Reference, picture: Picture) -> None:
        self.picture, self.frame = as_boxed(picture)
        self.shown, self._model = shown(picture), workshop.model(page.model)
        self.forget()

    def forget(self) -> None:
        """Drop all but the picture."""
        (self.root,) = self._model.batch([self.picture])

    def scene(self) -> Scene:
        return self.root.afresh()


@final
class Sheets:
    """For one thread."""

    def __init__(self) -> None:
        self._recent, self._used = Recent(ReadPage), dict[ReadPage, None]()

    def of(self, workshop: Workshop, page: Reference) -> ReadPage:
        sheet = self._recent.of(workshop, page)
        self._used[sheet] = None
        return sheet

    @contextmanager
    def job(self) -> Iterator[None]:
        """A job that is stopped may leave its readings half filled, so they are dropped."""
        self._used = {}
        try:
            yield
        except KeyboardInterrupt:
            for one in self._used:
                one.forget()
            raise
