"""The unversioned work folder of the second release, as projects of format 1."""

from collections.abc import Sequence
from typing import Any

from zeroc.errors import ZeroCError
from zeroc.projects.stored import Stored, Written, checked
from zeroc.projects.texts import needed

_OWN = "My work"


def projects_in(kept: Any, saved: Sequence[Written], source: object) -> list[Stored]:
    """One for each desk of a work.json. `saved` are the definitions in its concept file."""
    try:
        return _projects(kept["work"], saved, source)
    except (AttributeError, KeyError, TypeError) as error:
        raise ZeroCError(f"{source}: it is damaged; move it away to start anew") from error


def _projects(work: Any, saved: Sequence[Written], source: object) -> list[Stored]:
    edited = checked({"name": _OWN, "concepts": work.get("concepts", [])}, source).concepts
    desks, drafts = work.get("desks", {}), work.get("drafts", {})
    seen = {one.name: one.source for one in saved}
    seen |= {one.name: getattr(one, "seen", "") for one in edited}
    listed = [symbol["name"] for desk in desks.values() for symbol in desk.get("symbols", ())]
    used = {*listed, *(one.name for one in needed(listed, [*saved, *edited]))}
    spare = [name for name in {one.name: 0 for one in edited} | drafts if name not in used]
    projects = []
    for title, desk in (({_OWN: {}} if spare else {}) | desks).items():
        symbols = list(desk.get("symbols", ()))
        symbols += [{"name": name, "on": False} for name in spare if title == _OWN]
        concepts = needed([symbol["name"] for symbol in symbols], [*saved, *edited])
        names = {one["name"] for one in symbols} | {one.name for one in concepts}
        lessons, typed, versions = (
            {name: value for name, value in some.items() if name in names}
            for some in (work.get("lessons", {}), drafts, seen)
        )
        # A verdict had amended its concept for good, unless that was still to be done.
        tasks = desk.get("tasks", ())
        untaught = {task["name"] for task in tasks if task["kind"] == "correct"}
        verdicts = [
            one if one["place"]["concept"] in untaught else one | {"alone": True}
            for one in desk.get("verdicts", ())
        ]
        fields = {
            "name": title,
            "example": title != _OWN,
            "symbols": symbols,
            "concepts": [one.model_dump(exclude={"table", "seen"}) for one in concepts],
            "lessons": lessons,
            "drafts": typed,
            "seen": versions,
            "verdicts": verdicts,
            "tasks": [task for task in tasks if task["kind"] == "learn"],
        }
        projects.append(checked(desk | fields, source))
    return sorted(projects, key=lambda one: one.name == work.get("title"))
