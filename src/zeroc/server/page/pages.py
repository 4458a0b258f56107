"""The pictures of the documents that the page has sent, in a worker."""

import io
import logging
from collections import OrderedDict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from logging.handlers import BufferingHandler
from typing import Generic, TypeVar, final

import numpy as np
from PIL import Image
from pydantic_core import to_json

from zeroc.errors import LimitError, ZeroCError
from zeroc.pictures import names
from zeroc.pictures.frame import Frame
from zeroc.pictures.picture import Picture
from zeroc.pictures.read import Reader, is_drawing
from zeroc.server import limits
from zeroc.server.images import picture_in
from zeroc.server.jobs import Setup
from zeroc.server.page import schemas

Kept = TypeVar("Kept")

_LEAST_PIXELS = 1_000_000
"""What a small page is taken to weigh."""


@final
class Recent(Generic[Kept]):
    """What was made of the pages that were used last, within a budget of pixels."""

    def __init__(self, make: Callable[[Setup, schemas.Page, Picture], Kept]) -> None:
        self._make = make
        self._kept: OrderedDict[str, tuple[Kept, int]] = OrderedDict()

    def of(self, setup: Setup, page: schemas.Page) -> Kept:
        key = page.model_dump_json()
        if key not in self._kept:
            picture = picture_of(setup, page)
            weight = max(_LEAST_PIXELS, picture.shape[0] * picture.shape[1])
            while self._kept and weight + self._weight() > limits.KEPT_PIXELS:
                self._kept.popitem(last=False)
            self._kept[key] = self._make(setup, page, picture), weight
        self._kept.move_to_end(key)
        return self._kept[key][0]

    def _weight(self) -> int:
        return sum(weight for _, weight in self._kept.values())


def picture_of(setup: Setup, page: schemas.Page) -> Picture:
    model = setup.bare(page.model)
    if page.image is not None:
        return replace(picture_in(model, page.image, page.source), source=page.source)
    content = setup.storage.content(page.document or "-", page.source)
    return model.read(content, name=page.source, background=page.background)[0]


def is_enlarged(frame: Frame) -> bool:
    """Whether a drawing is read finer than its nominal size, to which stored boxes refer."""
    return frame.traced and frame.zoom > 1


def shown(picture: Picture) -> Picture:
    """In the pixels that the page's boxes refer to."""
    if is_enlarged(picture.frame):
        gray = Image.fromarray(picture.gray).resize(picture.given_shape[::-1], Image.Resampling.BOX)
        return Reader("drawing").read_one(np.asarray(gray))
    return picture.as_worked()


def open_document(setup: Setup, body: schemas.Opening) -> bytes:
    """Its pages, and the model that reads them: the one asked for, or as the command chooses."""
    content = setup.storage.content(body.document, body.name)
    if body.model and body.insist:
        return _listing(setup, body, body.model, content)
    for model in filter(None, [body.model, setup.own]):
        with suppress(ZeroCError):
            return _listing(setup, body, model, content)
    return _listing(setup, body, "drawing" if is_drawing(content, body.name) else "grid", content)


def _listing(setup: Setup, body: schemas.Opening, name: str, content: bytes) -> bytes:
    model = setup.bare(name)
    with logged() as notes:
        if model.kind == "drawing" and body.name.lower().endswith(names.PAGED_SUFFIXES):
            sources = list(names.pages(io.BytesIO(content), body.name, None))
        else:
            pictures = model.read(content, name=body.name, background=body.background)
            sources = [picture.source for picture in pictures]
    if len(sources) > limits.PAGES:
        raise LimitError(
            f"{body.name}: {len(sources):,} pages; the workbench's limit is {limits.PAGES:,},"
            " so split it or use zeroc count"
        )
    return to_json({"model": name, "sources": sources, "notes": notes})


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
