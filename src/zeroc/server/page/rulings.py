"""A project's takeoff, as the page displays it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from pydantic_core import to_json

from zeroc.counting.counts import Counts
from zeroc.counting.decide import Ruling
from zeroc.counting.finds import Finds
from zeroc.counting.page import box_of
from zeroc.counting.verdicts import ruling_at
from zeroc.match.boxes import lying_pairs
from zeroc.match.match import Match
from zeroc.projects.ledger import Plan
from zeroc.projects.revisions import differences
from zeroc.projects.steps import Found, Search
from zeroc.projects.tally import failures, takeoff_of
from zeroc.server.page import schemas
from zeroc.server.page.searching import candidates
from zeroc.server.writing import has_comments, with_comments


def rulings(plan: Plan, body: schemas.Question) -> bytes:
    project = plan.project
    takeoff = replace(takeoff_of(plan, project.pages), thresholds=body.thresholds)
    decided = takeoff.rulings()
    counts = takeoff.counts(decided)
    ruled = {page.source: some for page, some in zip(takeoff.pages, decided, strict=True)}
    groups = {id(m): n for n, group in enumerate(counts.variants) for _, m in group.places}
    firsts = {id(group.places[0][1]) for group in counts.variants}
    added, removed = _since_earlier(plan, ruled)
    found = (one for one in plan.results.values() if isinstance(one, Found))
    pages, notes = {}, {one.finds.source: one.notes for one in found if one.finds and one.notes}
    for page in project.pages:
        source, spot, own = page.source, body.spot, ruled.get(page.source, [])
        boxed = spot and spot.source == source and ruling_at(own, spot.concept, spot.box)
        reading, places = plan.readings.get(source), _places(plan, source)
        entries = [
            _listed(one, places)
            | {"boxed": one is boxed, "group": groups.get(id(one.match))}
            | {"leads": id(one.match) in firsts, "fresh": id(one) in added}
            for one in own
        ]
        pages[source] = {
            "rulings": entries,
            "searches": {name: one.key for name, one in plan.searches.get(source, {}).items()},
            "read": bool(reading),
            "waiting": source in plan.waiting,
            "error": reading and reading.error,
            "errors": failures(plan, source),
            "notes": notes.get(source, ()),
        }
    layers = (*plan.searches.values(), *plan.untaught.values())
    keys = (step.key for layer in layers for step in layer.values())
    listed = {key: plan.results[key].listing for key in keys if plan.results[key].listing}
    sources = {one.name: one.source for one in project.concepts}
    answer = {
        "pages": pages,
        "searches": list(listed),
        "doing": _doing(plan),
        "teaching": not all(isinstance(step, Search) for step in plan.due),
        "taught": {
            name: {"source": _commented(one.source, sources.get(name, "")), "gains": one.gains}
            for name, one in plan.taught.items()
            if one.source
        },
        "unmet": plan.unmet,
        "taken": dict(_taken(takeoff.pages, counts)),
        "subtotals": {key: list(counts.by(key).items()) for key in ("label", "area")},
        "removed": removed,
    }
    listings = (f'"{key}":'.encode() + listed[key] for key in listed.keys() - body.known)
    return to_json(answer)[:-1] + b',"listings":{' + b",".join(listings) + b"}}"


def _commented(taught: str, written: str) -> str:
    return with_comments(taught, written) if has_comments(written) else taught


def _doing(plan: Plan) -> str | None:
    for step in plan.due:
        if not isinstance(step, Search):
            return f"Teaching {step.symbol.name}"
        return (
            f"{'Searching' if step.page.source in plan.readings else 'Reading'} {step.page.source}"
        )
    return None


def _key(match: Match) -> object:
    """It stays the same when a count weighs the match anew."""
    return match.concept, id(match.parts), id(match.region)


@lru_cache(4096)
def _indices(finds: Finds) -> dict[object, int]:
    return {_key(one): at for at, one in enumerate(candidates(finds))}


def _places(plan: Plan, source: str) -> dict[object, tuple[str, int]]:
    """For each candidate on a page, its search and its index in that one's listing."""
    steps = [
        one for layer in (plan.searches, plan.untaught) for one in layer.get(source, {}).values()
    ]
    return {
        key: (step.key, at)
        for step in steps
        if (finds := plan.results[step.key].finds)
        for key, at in _indices(finds).items()
    }


def _listed(ruling: Ruling, places: dict[object, tuple[str, int]]) -> dict[str, Any]:
    match = ruling.match
    fields = ("score", "differs", "number", "label", "area")
    return {name: getattr(match, name) for name in fields} | {
        "place": places.get(_key(match)),
        "standing": ruling.standing,
        "verdict": ruling.verdict,
        "change": ruling.change,
    }


def _since_earlier(
    plan: Plan, ruled: dict[str, list[Ruling]]
) -> tuple[set[int], list[dict[str, Any]]]:
    """The identities of the rulings that new revisions have added, and what those have removed."""
    project, added, removed = plan.project, set[int](), list[dict[str, Any]]()
    if not project.earlier or plan.waiting:
        return added, removed
    takeoff = takeoff_of(plan, project.earlier)
    before = {p.source: some for p, some in zip(takeoff.pages, takeoff.rulings(), strict=True)}
    revised = {page.revised for page in project.earlier}
    successors = {page.follows: page for page in project.pages}
    for page in project.pages:
        if page.name in revised and not page.follows:
            added |= {id(one) for one in ruled.get(page.source, ()) if one.standing == "counted"}
    for source, own in before.items():
        later, places = successors.get(source), _places(plan, source)
        shift, after = (later.shift, ruled.get(later.source, [])) if later else ((0, 0), [])
        gained, lost = differences(own, after, shift)
        added |= set(map(id, gained))
        where = {"source": later and later.source, "earlier": source, "shift": shift}
        removed += [_listed(one, places) | where for one in lost]
    return added, removed


def _taken(pages: Sequence[Finds], counts: Counts) -> Iterator[tuple[str, str]]:
    """For each symbol without a match, the other one that has most of its places, if any."""
    for name in (name for name, total in counts.totals.items() if not total):
        takers = Counter[str]()
        for finds, page in zip(pages, counts.pages, strict=True):
            own = [box_of(one) for one in finds.matches if one.concept == name]
            pairs = lying_pairs(own, list(map(box_of, page.matches)))
            takers.update(page.matches[at].concept for _, at in pairs)
        yield from ((name, taker) for taker, _ in takers.most_common(1))
