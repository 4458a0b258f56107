"""The models and the pages that a project's steps work with. Each is loaded once in a process."""

import base64
import logging
from collections import OrderedDict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache
from logging.handlers import BufferingHandler
from typing import Generic, TypeVar, final

import numpy as np
from PIL import Image

import zeroc
from zeroc import limits
from zeroc.errors import ZeroCError, suggest
from zeroc.files import read_bytes
from zeroc.pictures.frame import Frame
from zeroc.pictures.picture import Picture
from zeroc.pictures.read import Reader
from zeroc.projects.shelf import Shelf
from zeroc.projects.stored import Reference, Sketch
from zeroc.projects.texts import TYPED

Kept = TypeVar("Kept")

_LEAST_PIXELS = 1_000_000
"""What a small page is taken to weigh."""


@final
@dataclass(frozen=True)
class Workshop:
    shelf: Shelf
    models: tuple[str, ...] = ()
    """The user's own, which form one model."""
    device: str = "cpu"

    @property
    def own(self) -> str | None:
        """The name of the model that the user asked for."""
        return " + ".join(self.models) or None

    def offered(self) -> dict[str, tuple[str, ...]]:
        """The models that a page may name, each with what `load` is given."""
        from zeroc.packs.pool import shipped_models

        own = {self.own: self.models} if self.own else {}
        return own | {name: (name,) for name in ("grid", *shipped_models())}

    def sources(self, name: str | None) -> tuple[str, ...]:
        offered = self.offered()
        if name is not None and name not in offered:
            raise ZeroCError(f"no model {name!r} is served{suggest(name, offered)}")
        return offered[name or next(iter(offered))]

    def only(self, name: str) -> str:
        """What to give `learn` as `for_model`."""
        first, *others = self.sources(name)
        if others:
            raise ZeroCError(f"cannot learn for {name}: it is several models")
        return first

    def model(
        self, name: str | None, texts: Sequence[str] = (), reads: bool = True
    ) -> "zeroc.Model":
        """A model for one job. Unless it `reads`, it only checks and lists concepts."""
        model = _load(self.sources(name), self.device) if reads else _peek(self.sources(name))
        for text in texts or [""]:
            model = model.with_concepts(text, TYPED)
        return model

    def content(self, digest: str | None, name: str) -> bytes:
        if not (digest and self.shelf.document(digest).exists()):
            raise ZeroCError(f"{name}: the work folder no longer has it; open the file again")
        return read_bytes(self.shelf.document(digest), limits.DOCUMENT_BYTES)

    def picture(self, page: Reference) -> Picture:
        model, image = self.model(page.model), page.image
        if image is None:
            content = self.content(page.document, page.source)
            return model.read(content, name=page.source, background=page.background)[0]
        if not isinstance(image, Sketch):
            return replace(model.read(image)[0], source=page.source)
        try:
            content = base64.b64decode(image.content, validate=True)
        except ValueError as error:
            raise ZeroCError(f"{page.source}: its content is not base64") from error
        return replace(model.read(content, name=image.name)[0], source=page.source)


@cache
def _load(sources: tuple[str, ...], device: str) -> "zeroc.Model":
    return zeroc.load(*sources, device=device)


@cache
def _peek(sources: tuple[str, ...]) -> "zeroc.Model":
    from zeroc.concepts.library import Library
    from zeroc.packs.pool import Pool, pack_files
    from zeroc.packs.store import peek_pack

    packs = [peek_pack(path) for source in sources for path in pack_files(source)]
    pool = Pool(packs, " + ".join(sources))
    return zeroc.Model(pool, Library(pool.vocabulary, {}))


def as_boxed(picture: Picture) -> tuple[Picture, Frame | None]:
    """The picture whose given pixels a project's boxes refer to, and any way back from those.

    They are its working pixels, unless it is a drawing that is read finer than its nominal size.
    """
    frame = picture.frame
    return (picture, None) if frame.traced and frame.zoom > 1 else (picture.as_worked(), frame)


def shown(picture: Picture) -> Picture:
    """With one pixel to each unit of a project's boxes."""
    boxed, _ = as_boxed(picture)
    if boxed.shape == boxed.given_shape:
        return boxed
    gray = Image.fromarray(boxed.gray).resize(boxed.given_shape[::-1], Image.Resampling.BOX)
    return Reader("drawing").read_one(np.asarray(gray))


@final
class Recent(Generic[Kept]):
    """What was made of the pages that were used last, within a budget of pixels."""

    def __init__(self, make: Callable[[Workshop, Reference, Picture], Kept]) -> None:
        self._make = make
        self._kept: OrderedDict[object, tuple[Kept, int]] = OrderedDict()

    def of(self, workshop: Workshop, page: Reference) -> Kept:
        key = workshop.models, page.key
        if key not in self._kept:
            picture = workshop.picture(page)
            weight = max(_LEAST_PIXELS, picture.shape[0] * picture.shape[1])
            while self._kept and weight + self._weight() > limits.KEPT_PIXELS:
                self._kept.popitem(last=False)
            self._kept[key] = self._make(workshop, page, picture), weight
        self._kept.move_to_end(key)
        return self._kept[key][0]

    def _weight(self) -> int:
        return sum(weight for _, weight in self._kept.values())


@contextmanager
def logged() -> Iterator[list[str]]:
    """A list that holds, after the block, what the library said that it had assumed."""
    heard, notes = BufferingHandler(1000), list[str]()
    logging.getLogger("zeroc").addHandler(heard)
    try:
        yield notes
    finally:
        logging.getLogger("zeroc").removeHandler(heard)
        notes += dict.fromkeys(record.getMessage() for record in heard.buffer)
