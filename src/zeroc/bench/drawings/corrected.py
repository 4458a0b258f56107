"""A person at the workbench, simulated from the true boxes."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from zeroc.bench.drawings.learned import CORRECTIONS, NAME
from zeroc.bench.drawings.queries import Found, Query, Truth, judged, missed, mostly_shared
from zeroc.counting.finds import find, least_score
from zeroc.counting.takeoff import Takeoff
from zeroc.errors import ZeroCError
from zeroc.finder import ImageLike
from zeroc.match.boxes import lies_at
from zeroc.model import Model
from zeroc.pictures.region import Box

Sheet = dict[str, tuple[list[Found], list[Found]]]
"""By page: the matches, and the near misses."""


class Verdict(NamedTuple):
    page: str
    box: Box
    right: bool


class Review(NamedTuple):
    """Errors are wrong matches and missed symbols. Those at a corrected place never count."""

    errors_before: int
    errors_after: int
    corrections: int


def review(query: Query, model: Model, pages: Mapping[str, ImageLike]) -> Review:
    """Correct the most doubtful error, up to three times. A refused example finds nothing."""
    pupil, example = model.with_concepts(""), (pages[query.example], query.box)
    try:
        pupil.learn(NAME, example[0], box=query.box)
    except ZeroCError:
        true = sum(len(truth.boxes) for truth in query.pages.values())
        return Review(true, true, 0)
    first = sheet = _search(query, pupil, pages)
    verdicts: list[Verdict] = []
    for _ in range(CORRECTIONS):
        errors = _errors(query, sheet, verdicts, least_score(pupil, NAME))
        if not errors:
            break
        verdicts.append(min(errors)[1])
        right, wrong = (
            [(pages[one.page], one.box) for one in verdicts if one.right == side]
            for side in (True, False)
        )
        found = pupil.detect(NAME, example[0], all=True)
        own = [example] * any(one.box and lies_at(one.box, query.box) for one in found)
        with suppress(ZeroCError):
            pupil.correct(NAME, own + right, wrong)
        sheet = _search(query, pupil, pages)
    before, after = (len(_errors(query, one, verdicts, 0)) for one in (first, sheet))
    return Review(before, after, len(verdicts))


def _search(query: Query, model: Model, pages: Mapping[str, ImageLike]) -> Sheet:
    def search(page: ImageLike) -> tuple[list[Found], list[Found]]:
        (counted,) = Takeoff((NAME,), [find(model, page, [NAME])]).counts().pages
        both = counted.matches, counted.near_misses
        matches, misses = ([Found(m.score, m.box) for m in some if m.box] for some in both)
        return matches, misses

    return {name: search(pages[name]) for name in query.pages}


def _errors(
    query: Query, sheet: Sheet, verdicts: list[Verdict], least: float
) -> list[tuple[float, Verdict]]:
    """Each error that no verdict covers: how far it is from the threshold, and what mends it."""
    errors = []
    for page, (matches, misses) in sheet.items():
        done = [one.box for one in verdicts if one.page == page]
        truth = query.pages[page]
        found = [(one, False) for one, right in judged(matches, truth) if not right]
        found += [(one, True) for one in _missed(matches, misses, truth)]
        errors += [
            (abs(one.score - least), Verdict(page, one.box, right))
            for one, right in found
            if not any(mostly_shared(one.box, box) for box in done)
        ]
    return errors


def _missed(matches: list[Found], misses: list[Found], truth: Truth) -> Iterator[Found]:
    """The near miss of each symbol that was not found. Without one, its own box comes last."""
    for box in missed(matches, truth):
        near = (one for one, right in judged(misses, replace(truth, boxes=(box,))) if right)
        yield next(near, Found(-1.0, box))
