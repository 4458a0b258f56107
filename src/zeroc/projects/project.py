"""A project of the workbench, for Python and the command."""

import shutil
import tempfile
import weakref
from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import replace
from pathlib import Path
from typing import final

from zeroc import limits
from zeroc.counting.counts import Counts
from zeroc.errors import ZeroCError, suggest
from zeroc.files import reading
from zeroc.pictures.picture import tell
from zeroc.projects import archive
from zeroc.projects.ledger import Ledger, Plan
from zeroc.projects.sheets import Sheets
from zeroc.projects.shelf import Shelf
from zeroc.projects.steps import performed
from zeroc.projects.stored import Stored
from zeroc.projects.tally import as_given, failures, takeoff_of
from zeroc.projects.workshop import Workshop


def open_project(
    project: str | Path,
    *,
    work: str | Path | None = None,
    concepts: str | Path | None = None,
    models: Sequence[str] = (),
) -> "Project":
    """A .zeroc file from the workbench, or a project by its name.

    `work`, `concepts` and `models` are what `zeroc serve` was given, if anything.
    """
    if Path(project).suffix.lower() == archive.SUFFIX or Path(project).is_file():
        shelf = Shelf(Path(tempfile.mkdtemp(prefix="zeroc-")))
        weakref.finalize(shelf, shutil.rmtree, shelf.folder, ignore_errors=True)
        with reading(Path(project), limits.PROJECT_BYTES) as file:
            stored = archive.unpack(file, project, shelf)
        return Project(stored, Workshop(shelf, tuple(models)))
    shelf = Shelf.of(Path(work) if work else None, Path(concepts) if concepts else None)
    keys = {name: key for key, name in reversed(shelf.names().items())}
    if str(project) not in keys:
        advice = suggest(str(project), keys) or "; give the --work or --concepts of zeroc serve"
        raise ZeroCError(f"{shelf.folder}: it has no project {str(project)!r}{advice}")
    return Project(shelf.read(keys[str(project)]), Workshop(shelf, tuple(models)))


@final
class Project:
    """A job's documents, symbols, areas and verdicts. Get one from `open_project`."""

    def __init__(self, stored: Stored, workshop: Workshop) -> None:
        self._stored, self._workshop = stored, workshop
        self._ledger, self._sheets = Ledger(), Sheets()

    @property
    def name(self) -> str:
        return self._stored.name

    def count(
        self, links: bool = False, progress: Callable[[int, int], object] | None = None
    ) -> Counts:
        """What the workbench shows. `progress` is told the steps done and their number so far."""
        stored = self._stored.model_copy(update={"earlier": []})
        for task in stored.tasks:
            raise ZeroCError(
                f"{self.name}: {task.name!r} is yet to be learned; open the project in zeroc serve"
            )
        if not (stored.pages and stored.sought):
            raise ZeroCError(f"{self.name}: the project needs a document and a symbol to count")
        plan = self._finished(stored, progress)
        for page in stored.pages:
            for error in failures(plan, page.source).values():
                raise ZeroCError(error)
        takeoff = replace(takeoff_of(plan, stored.pages), links=links)
        rulings = takeoff.rulings()
        if lost := sum(one.change == "lost" for page in rulings for one in page):
            tell(self.name, f"what verdicts taught made near misses of {lost} other matches")
        return as_given(plan, takeoff.counts(rulings))

    def _with(self, **fields: object) -> "Project":
        """The project after a change. It shares the searches that were made."""
        changed = copy(self)
        changed._stored = self._stored.model_copy(update=fields)
        return changed

    def _finished(self, stored: Stored, progress: Callable[[int, int], object] | None) -> Plan:
        while (plan := self._ledger.plan(stored)).due:
            for done, step in enumerate(plan.due, len(plan.results) + 1):
                self._ledger.keep(step.key, performed(step, self._workshop, self._sheets))
                if progress:
                    progress(done, len(plan.results) + len(plan.due))
        return plan
