"""Searching, learning and correcting on pages that are read once."""

import base64
import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache, partial
from heapq import nlargest
from typing import Any, final

from PIL import Image
from pydantic_core import to_json

import zeroc
from zeroc.counting.finds import Finds, find
from zeroc.errors import LimitError, ZeroCError
from zeroc.learn.correct import lies_at
from zeroc.match.match import Match
from zeroc.match.overlaps import resolve_overlaps
from zeroc.match.scene import Scene
from zeroc.pictures.picture import Picture
from zeroc.server import limits
from zeroc.server.concept_file import definitions
from zeroc.server.jobs import Setup, settling
from zeroc.server.page import schemas
from zeroc.server.page.pages import Recent, is_enlarged, logged, picture_of, shown
from zeroc.server.page.takeoffs import Search, candidates
from zeroc.server.page.tiles import png
from zeroc.server.writing import with_comments
from zeroc.show.patch import around

_CROP = 112
_ANSWERS = 64
"""Searches that are remembered for one page."""


@final
class _Sheet:
    """A page with its reading, and the searches that were made on it."""

    def __init__(self, setup: Setup, page: schemas.Page, picture: Picture) -> None:
        self._setup, self._model = setup, page.model
        self.picture = picture if is_enlarged(picture.frame) else picture.as_worked()
        self.shown, self.frame = shown(picture), picture.frame
        self.forget()

    def forget(self) -> None:
        """Drop all but the picture."""
        (blank,) = self._setup.bare(self._model).batch([self.picture])
        self.scene = Scene(blank.pool, self.picture)
        self.found = lru_cache(_ANSWERS)(self._find)

    def read(self) -> None:
        self.scene.prepare()

    def _find(self, name: str, texts: tuple[str, ...], solver: str) -> tuple[Finds, list[Any]]:
        """One symbol's candidates, and the sampler's masks at each step."""
        frames: list[Any] = []
        model = self._setup.model(self._model, texts)
        chosen = zeroc.Langevin(on_step=frames.append) if solver == "langevin" else solver
        return find(model, self.scene, [name], solver=chosen), frames


_sheets = Recent(_Sheet)


@contextmanager
def _reading(setup: Setup) -> Iterator[Callable[[schemas.Page], _Sheet]]:
    """A job that is stopped may leave its scenes and their readings half filled."""
    used = []

    def sheet(page: schemas.Page) -> _Sheet:
        used.append(_sheets.of(setup, page))
        return used[-1]

    try:
        yield sheet
    except KeyboardInterrupt:
        for one in used:
            one.forget()
        raise


def search(setup: Setup, body: schemas.Search) -> Search:
    """What `zeroc count` finds on one page. A faulty symbol does not stop the others."""
    page = body.page
    with _reading(setup) as sheet_of, logged() as notes:
        sheet = sheet_of(page)
        sheet.read()
        file = setup.storage.document(page.document) if page.document and not page.image else None
        read = partial(picture_of, setup, page)
        finds = Finds(page.source, sheet.shown.shape, {}, (), (), (), read, file)
        errors, frames = {}, {}
        for name, texts in {symbol.name: symbol.texts for symbol in body.symbols}.items():
            try:
                found, frames[name] = sheet.found(name, texts, body.solver)
                finds = finds.joined(found)
            except ZeroCError as error:
                errors[name] = str(error)
    if (count := len(resolve_overlaps(finds.matches))) > limits.PLACES:
        raise LimitError(
            f"{page.source}: {count:,} matches; the workbench's limit is"
            f" {limits.PLACES:,}, so raise the threshold or use zeroc count"
        )
    best = set(map(id, nlargest(2 * limits.PLACES, finds.doubtful, lambda one: one.score)))
    doubtful = tuple(one for one in finds.doubtful if id(one) in best)
    finds = replace(finds, doubtful=doubtful)
    places = [_place(one, sheet.shown) for one in candidates(finds)]
    key = hashlib.sha256(to_json([body, finds.thresholds, places])).hexdigest()
    replays = {name: settling(some) for name, some in frames.items() if some}
    answer = {"key": key, "places": places, "settling": replays, "errors": errors, "notes": notes}
    return Search(key, to_json(answer | {"shape": finds.shape}), finds, sheet.frame)


def learn(setup: Setup, body: schemas.Lesson) -> bytes:
    """A definition, and its parts where they lie in the example."""
    name, (page, box) = body.symbol.name, (body.example.page, body.example.box)
    with _reading(setup) as sheet_of:
        model, sheet = setup.model(page.model, body.symbol.texts), sheet_of(page)
        scene = sheet.scene
        other = setup.only(body.for_model) if body.for_model else None
        learned = model.learn(name, scene, box=box, oriented=body.oriented, for_model=other)
        own = model.detect(name, scene, all=True)
    example = next((_place(m, sheet.shown) for m in own if m.box and lies_at(m.box, box)), None)
    answer = {"definition": definitions(learned.to_toml())[0], "example": example}
    return to_json(answer | {"known_as": learned.known_as, "warnings": learned.warnings})


def correct(setup: Setup, body: schemas.Correction) -> bytes:
    """The definition, amended to agree with the verdicts on pages of the first one's model."""
    with _reading(setup) as sheet_of:
        name = [*body.wrong, *body.right][0].page.model
        right, wrong = (
            [(sheet_of(spot.page).scene, spot.box) for spot in some if spot.page.model == name]
            for some in (body.right, body.wrong)
        )
        model = setup.model(name, body.symbol.texts)
        if body.example and body.example.page.model == name:
            scene, box = sheet_of(body.example.page).scene, body.example.box
            found = model.detect(body.symbol.name, scene, all=True)
            if any(match.box and lies_at(match.box, box) for match in found):
                right.insert(0, (scene, box))
        before = model.concepts.get(body.symbol.name)
        amended = model.correct(body.symbol.name, right, wrong)
    changed = not before or amended.to_toml() != before.to_toml()
    written = definitions(with_comments(amended.to_toml(), body.source))[0] if changed else None
    return to_json({"definition": written, "warnings": amended.warnings})


def _place(match: Match, picture: Picture) -> dict[str, Any]:
    """A match, with a small picture of its surroundings."""
    assert match.box
    fields = {key: one for key, one in match.to_dict().items() if key not in ("pixels", "paths")}
    for name, part in match.parts.items():
        if part.region and part.region.paths:
            fields["parts"][name] |= {
                "width": float(part.region.width / (part.frame.zoom if part.frame else 1)),
                "filled": part.region.filled,
            }
    top, left, bottom, right = window = around(match.box, picture)
    pixels = picture.gray if picture.kind == "drawing" else picture.rgb
    crop = Image.fromarray(pixels[top:bottom, left:right])
    crop.thumbnail((_CROP, _CROP), Image.Resampling.BOX)
    return fields | {"window": window, "crop": base64.b64encode(png(crop)).decode()}
