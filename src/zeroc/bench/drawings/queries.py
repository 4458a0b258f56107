"""What is asked of a method that finds symbols, and how its answers are scored.

A folder has a `queries.jsonl`. A query has a `task`, a `kind`, an `example` (`file`, `page`, `box`)
and `pages` (`file`, `page`, true `boxes`, `neutral` boxes).
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, final

from zeroc.bench.hd import read_lines
from zeroc.pictures.region import Box

_PAGED = (".pdf", ".tif", ".tiff")


class Found(NamedTuple):
    score: float
    box: Box


@final
@dataclass(frozen=True)
class Truth:
    """The symbols on one page. Neutral boxes count neither way."""

    boxes: tuple[Box, ...]
    neutral: tuple[Box, ...] = ()


@final
@dataclass(frozen=True, eq=False)
class Query:
    """One example, and the pages to search. Pictures are named as `Model.read` takes them."""

    task: str
    kind: str
    example: str
    """Empty if `kind` names a written concept."""
    box: Box | None
    pages: dict[str, Truth]


Answers = dict[Query, dict[str, list[Found]]]
"""What a method found, by query and page."""


def page_name(folder: Path, page: dict[str, Any]) -> str:
    path = folder / page["file"]
    return f"{path}#{page['page']}" if path.suffix.lower() in _PAGED else str(path)


def read_queries(folder: Path) -> list[Query]:
    """Those of its `queries.jsonl`."""

    name = partial(page_name, folder)

    def boxes(listed: Iterable[Sequence[int]]) -> tuple[Box, ...]:
        return tuple((top, left, bottom, right) for top, left, bottom, right in listed)

    def query(line: dict[str, Any]) -> Query:
        example = line["example"]
        pages = {name(p): Truth(boxes(p["boxes"]), boxes(p["neutral"])) for p in line["pages"]}
        box = boxes([example["box"]])[0] if example and example["box"] else None
        return Query(line["task"], line["kind"], name(example) if example else "", box, pages)

    return list(read_lines(folder / "queries.jsonl", query))


def by_example(queries: Sequence[Query]) -> Iterator[tuple[str, list[Query]]]:
    """Each picture that holds examples, with their queries."""
    for page in dict.fromkeys(query.example for query in queries if query.example):
        yield page, [query for query in queries if query.example == page]


def by_page(queries: Sequence[Query]) -> Iterator[tuple[str, list[Query]]]:
    """Each page to search, with the queries that search it."""
    for page in dict.fromkeys(page for query in queries for page in query.pages):
        yield page, [query for query in queries if page in query.pages]


def judged(found: Iterable[Found], truth: Truth) -> Iterator[tuple[Found, bool]]:
    """A page's matches from the best, and whether each is right. Neutral ones are left out."""
    free = list(truth.boxes)
    for one in sorted(found, key=lambda one: -one.score):
        if _take(one.box, free):
            yield one, True
        elif not any(mostly_shared(one.box, neutral) for neutral in truth.neutral):
            yield one, False


def missed(found: Iterable[Found], truth: Truth) -> list[Box]:
    """The true boxes that no match takes."""
    free = list(truth.boxes)
    for one in sorted(found, key=lambda one: -one.score):
        _take(one.box, free)
    return free


def f1_scores(answers: Answers, thresholds: Sequence[float] = (0.0,)) -> list[list[float]]:
    """For each threshold, the F1 of each query over all its pages."""
    scores: list[list[float]] = [[] for _ in thresholds]
    for query, pages in answers.items():
        true = sum(len(truth.boxes) for truth in query.pages.values())
        verdicts = [one for page in pages for one in judged(pages[page], query.pages[page])]
        for threshold, row in zip(thresholds, scores, strict=True):
            kept = [right for found, right in verdicts if found.score >= threshold]
            row.append(2 * sum(kept) / (len(kept) + true) if kept or true else 1.0)
    return scores


def mostly_shared(first: Box, second: Box) -> bool:
    """Whether two boxes share half of the smaller one."""
    return 2 * _shared(first, second) >= min(_area(first), _area(second))


def taken_boxes(boxes: Iterable[Box], free: list[Box]) -> list[Box | None]:
    """The true box that each match takes in turn."""
    return [_take(box, free) for box in boxes]


def _take(box: Box, free: list[Box]) -> Box | None:
    """Remove the true box that a match takes, if there is one."""
    taken = max((true for true in free if _takes(box, true)), key=partial(_iou, box), default=None)
    if taken:
        free.remove(taken)
    return taken


def _takes(box: Box, true: Box) -> bool:
    shared = _shared(box, true)
    return _iou(box, true) >= 0.4 or (shared >= 0.9 * _area(box) and 4 * shared >= _area(true))


def _iou(first: Box, second: Box) -> float:
    shared = _shared(first, second)
    return shared / (_area(first) + _area(second) - shared)


def _shared(first: Box, second: Box) -> int:
    height = min(first[2], second[2]) - max(first[0], second[0])
    width = min(first[3], second[3]) - max(first[1], second[1])
    return max(height, 0) * max(width, 0)


def _area(box: Box) -> int:
    return (box[2] - box[0]) * (box[3] - box[1])
