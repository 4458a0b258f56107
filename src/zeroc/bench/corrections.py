"""Suite `corrections`: a person at the workbench, simulated from the true boxes."""

import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from zeroc.bench.drawings import smallest
from zeroc.bench.drawings.drawn import drawn_queries
from zeroc.bench.drawings.learned import CORRECTIONS
from zeroc.bench.drawings.queries import Found, Query, judged, missed, mostly_shared
from zeroc.bench.suite import Options, Row
from zeroc.bench.takeoffs import Case, chosen_cases
from zeroc.counting.counts import Counts
from zeroc.counting.page import box_of
from zeroc.counting.schedule import example_box
from zeroc.errors import ZeroCError
from zeroc.model import load
from zeroc.pictures.names import split_name
from zeroc.pictures.region import Box
from zeroc.projects.project import Project
from zeroc.projects.shelf import Shelf
from zeroc.projects.stored import Place, Stored, Verdict
from zeroc.projects.workshop import Workshop


class Review(NamedTuple):
    """Errors are wrong matches and missed symbols. Those that were corrected singly never count."""

    errors_before: int
    errors_after: int
    corrections: int


def corrections(options: Options, keep: Callable[[Case], bool] = lambda _: True) -> Iterator[Row]:
    """Summed over a task's jobs: the takeoffs in scans, or without those one generated symbol."""
    with TemporaryDirectory() as scratch:
        scans = chosen_cases(options, lambda case: "scan" in case.task and keep(case))
        tasks = {task: [case.queries for case in cases] for task, cases in scans}
        if not options.data:
            drawn = [q for q in drawn_queries(Path(scratch), options.seed) if q.task == "scan"]
            tasks["scan"] = [[query] for query in (smallest(drawn) if options.quick else drawn)]
        for task, jobs in tasks.items():
            reviews = [review(queries, Path(scratch)) for queries in jobs]
            for metric in Review._fields:
                total = sum(getattr(one, metric) for one in reviews)
                yield Row(task, "ZeroC", metric.replace("_", " "), total, sum(map(len, jobs)))


def review(queries: Sequence[Query], folder: Path) -> Review:
    """Up to three times, each kind's clearest error gets a verdict."""
    stored, verdicts = _project(queries, shelf := Shelf(folder)), list[Verdict]()
    project, sought = Project(stored, Workshop(shelf)), stored.sought
    first = counts = project.count()
    for _ in range(CORRECTIONS):
        errors = (list(_errors(q, counts, verdicts)) for q in queries if q.kind in sought)
        if not (given := [min(some, key=lambda one: one[0])[1] for some in errors if some]):
            break
        verdicts += given
        counts = project._with(verdicts=list(verdicts)).count()
    single = [one for one in verdicts if not one.group]
    before, after = (
        sum(len([*_errors(q, one, single)]) for q in queries) for one in (first, counts)
    )
    return Review(before, after, len(verdicts))


def _project(queries: Sequence[Query], shelf: Shelf) -> Stored:
    """A kind whose example is refused is left out."""
    model, digests, lessons = load("drawing"), dict[str, str](), {}

    def page(source: str) -> dict[str, Any]:
        if (name := split_name(source)[0]) not in digests:
            with Path(name).open("rb") as file, shelf.receiving() as arrival:
                shutil.copyfileobj(file, arrival.file)
            digests[name] = arrival.digest
        return {"name": name, "source": source, "model": "drawing", "document": digests[name]}

    for source in dict.fromkeys(query.example for query in queries):
        (scene,) = model.batch([source])
        for query in (query for query in queries if query.example == source):
            with suppress(ZeroCError):
                model.learn(query.kind, scene, box=query.box)
                lessons[query.kind] = {"example": {"page": page(source), "box": query.box}}
    concepts = [{"name": name, "source": model.concepts[name].to_toml()} for name in lessons]
    pages, symbols = list(map(page, queries[0].pages)), [{"name": name} for name in lessons]
    fields = {"pages": pages, "symbols": symbols, "concepts": concepts, "lessons": lessons}
    return Stored.model_validate({"name": "review", **fields})


def _errors(
    query: Query, counts: Counts, done: Sequence[Verdict]
) -> Iterator[tuple[float, Verdict]]:
    """Each error that no verdict covers: its place in a person's queue, and what mends it.

    The largest group of variants comes first, then what is nearest to even odds, and last a
    symbol that is not even a near miss.
    """
    groups = {id(match): group for group in counts.variants for _, match in group.places}
    for page in counts.pages:
        truth, errors = query.pages[page.source], list[tuple[float, Box, bool, Box | None]]()
        found = [Found(m.score, box_of(m)) for m in page.matches if m.concept == query.kind]
        errors += [
            (one.score - 0.5, one.box, False, None) for one, ok in judged(found, truth) if not ok
        ]
        for box in missed(found, truth):
            own = (m for m in (*page.variants, *page.near_misses) if m.concept == query.kind)
            near = next((m for m in own if mostly_shared(box_of(m), box)), None)
            if near and (group := groups.get(id(near))):
                errors.append((-len(group.places), box_of(near), True, example_box(near)))
            else:
                errors.append(
                    (0.5 - near.score if near else 1, box_of(near) if near else box, True, None)
                )
        covered = [one.place.box for one in done if one.source == page.source]
        for rank, box, right, style in errors:
            if not any(mostly_shared(box, other) for other in covered):
                place = Place(concept=query.kind, score=1, box=box, added=right, counted=not right)
                fields = {"source": page.source, "model": "drawing", "right": right, "group": style}
                yield rank, Verdict.model_validate(fields | {"place": place})
