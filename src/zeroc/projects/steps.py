"""The costly steps of a project's count. Each result depends on its step alone, so it is kept."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial
from typing import NamedTuple, final

import numpy as np

import zeroc
from zeroc.concepts.concept import Concept
from zeroc.concepts.figure import Figure
from zeroc.counting.finds import Finds, find
from zeroc.errors import ZeroCError
from zeroc.learn.example import Example
from zeroc.match.boxes import lies_at
from zeroc.pictures.frame import Frame
from zeroc.projects.sheets import Sheets
from zeroc.projects.stored import Box, Reference, digest
from zeroc.projects.workshop import Workshop, logged


class Sought(NamedTuple):
    name: str
    texts: tuple[str, ...] = ()
    """Its definition, after those that it is made of."""


class Found(NamedTuple):
    finds: Finds | None = None
    """In the pixels that the project's boxes refer to."""
    frame: Frame | None = None
    """The way back from those to the image as given."""
    error: str = ""
    notes: tuple[str, ...] = ()
    masks: tuple[dict[str, np.ndarray], ...] = ()
    """The sampler's, at each step."""
    listing: bytes = b""
    """The finds as the workbench displays them."""


@final
@dataclass(frozen=True)
class Search:
    """One symbol on one page. Without a symbol the page is only read, and `fully` for a lesson."""

    page: Reference
    symbol: Sought | None = None
    solver: str = "search"
    settled: frozenset[Figure] | None = None
    """As `find` takes it."""
    fully: bool = False

    @cached_property
    def key(self) -> str:
        settled = self.settled and sorted(map(hash, self.settled))
        return digest(self.page.key, hash(self.symbol), self.solver, settled, self.fully)

    def run(self, workshop: Workshop, sheets: Sheets) -> Found:
        page, masks = self.page, list[dict[str, np.ndarray]]()
        with logged() as notes:
            sheet = sheets.of(workshop, page)
            file = workshop.shelf.document(page.document) if page.document else None
            read, shape = partial(workshop.picture, page), sheet.shown.shape
            finds = Finds(page.source, shape, {}, (), (), (), read, None if page.image else file)
            if self.symbol:
                model = _searcher(workshop, page.model, self.symbol.texts)
                is_sampled = self.solver == "langevin" and self.solver in model.solvers
                solver = zeroc.Langevin(on_step=masks.append) if is_sampled else None
                names, scene = [self.symbol.name], sheet.scene()
                own = find(model, scene, names, settled=self.settled, solver=solver or "search")
                finds = replace(finds.joined(own), hurried=own.hurried)
            else:
                sheet.root.prepare(self.fully)
        return Found(finds, sheet.frame, "", tuple(notes), tuple(masks))

    def failed(self, error: ZeroCError) -> Found:
        return Found(error=str(error))


_searcher = lru_cache(64)(Workshop.model)
"""A search teaches its model nothing, so all pages share one."""


class Case(NamedTuple):
    """A verdict that teaches."""

    page: Reference
    box: Box
    right: bool = True
    is_group: bool = False


class Taught(NamedTuple):
    source: str = ""
    """The definition with what it has learned, if anything."""
    gains: tuple[str, ...] = ()
    """That, in words."""
    unmet: Mapping[int, str] = {}
    """Why some cases, by their index, taught nothing."""


@final
@dataclass(frozen=True)
class Teaching:
    """A definition as its author left it, amended to agree with the verdicts that stand."""

    symbol: Sought
    cases: tuple[Case, ...]
    example: Case | None
    """What it was learned from. That counts as right, unless edits by hand have ruled it out."""

    @cached_property
    def key(self) -> str:
        cases = (one and (one.page.key, *one[1:]) for one in (*self.cases, self.example))
        return digest(self.symbol, *cases)

    def run(self, workshop: Workshop, sheets: Sheets) -> Taught:
        name, model = self.symbol.name, workshop.model(self.cases[0].page.model, self.symbol.texts)
        cases = [*self.cases, *filter(None, [self.example])]
        pages = {one.page.key: one.page for one in cases}
        scenes = {key: sheets.of(workshop, page).scene() for key, page in pages.items()}
        before = model.correct(name)
        for case in (one for one in self.cases if one.is_group):
            model.learn(before.name, scenes[case.page.key], box=case.box, add=True)
        right, wrong = (
            [(scenes[one.page.key], one.box) for one in self.cases if one.right == side]
            for side in (True, False)
        )
        if self.example:
            scene, box = scenes[self.example.page.key], self.example.box
            if any(m.box and lies_at(m.box, box) for m in model.detect(name, scene, all=True)):
                right.insert(0, (scene, box))
        after, unmet = model.correct(name, right, wrong), dict[int, str]()
        for index, case in enumerate(self.cases):
            scene = scenes[case.page.key]
            named = f"{Example(scene, scene.picture.working_box(case.box))}: "
            for warning in (one for one in after.warnings if one.startswith(named)):
                unmet[index] = warning.removeprefix(named)
        if after._concept == before._concept:
            return Taught(unmet=unmet)
        return Taught(after.to_toml(), tuple(_gains(before._concept, after._concept)), unmet)

    def failed(self, error: ZeroCError) -> Taught:
        return Taught(unmet=dict.fromkeys(range(len(self.cases)), str(error)))


def _gains(before: Concept, after: Concept) -> Iterator[str]:
    styles = max(1, len(after.alternatives)) - max(1, len(before.alternatives))
    rivals = len(after.rivals) - len(before.rivals)
    for number, word in ((styles, "further style"), (rivals, "look-alike")):
        if number > 0:
            yield f"a {word}" if number == 1 else f"{number} {word}s"
    if after.min_score != before.min_score:
        yield f"the threshold {after.min_score}"
    if not styles and replace(after, rivals=before.rivals, min_score=before.min_score) != before:
        yield "further conditions"


Step = Search | Teaching


def performed(step: Step, workshop: Workshop, sheets: Sheets) -> Found | Taught:
    """A step that is refused does not stop the others."""
    try:
        with sheets.job():
            return step.run(workshop, sheets)
    except ZeroCError as error:
        return step.failed(error)
