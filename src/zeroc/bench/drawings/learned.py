"""ZeroC's side: learn each example and detect it at default settings, as a user would."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from zeroc.bench.drawings.queries import Answers, Found, Query, by_example, by_page, judged
from zeroc.errors import ZeroCError
from zeroc.finder import ImageLike
from zeroc.model import Model
from zeroc.pictures.region import Box

CORRECTIONS = 3
NAME = "sought"


def find_with_zeroc(queries: Sequence[Query], model: Model) -> Answers:
    """One page is held at a time, and is read once for all the queries that search it."""
    taught: dict[Query, Model | None] = dict.fromkeys(queries, model)
    for name, asked in by_example(queries):
        (example,) = model.batch([name])
        taught |= {query: _taught(model, example, query.box) for query in asked}
    answers: Answers = {query: {} for query in queries}
    for name, asked in by_page(queries):
        (page,) = model.batch([name])
        for query in asked:
            answers[query][name] = _found(
                taught[query], page, NAME if query.example else query.kind
            )
    return answers


def find_with_counter_examples(queries: Sequence[Query], model: Model) -> Answers:
    """Up to three times, the best wrong match becomes a counter-example, and all is done again.

    Its box is widened by half on each side, as a person would box it with what surrounds it.
    It is scored like any other place afterwards.
    """
    answers: Answers = {}
    for query in queries:
        example, *read = model.batch([query.example, *query.pages])
        pages = dict(zip(query.pages, read, strict=True))
        others: list[ImageLike] = []
        boxes: list[Box] = []
        for _ in range(1 + CORRECTIONS):
            taught = _taught(
                model, example, query.box, counter_examples=others, counter_boxes=boxes
            )
            answers[query] = {name: _found(taught, page) for name, page in pages.items()}
            wrong = [
                (one, name)
                for name, found in answers[query].items()
                for one, right in judged(found, query.pages[name])
                if not right
            ]
            if not wrong:
                break
            worst, name = max(wrong)
            others.append(pages[name])
            boxes.append(_widened(worst.box))
    return answers


def _taught(model: Model, example: ImageLike, box: Box | None, **more: Any) -> Model | None:
    """A copy of the model that knows the example, unless it refuses to learn it."""
    pupil = model.with_concepts("")
    with suppress(ZeroCError):
        pupil.learn(NAME, example, box=box, **more)
        return pupil
    return None


def _found(taught: Model | None, page: ImageLike, name: str = NAME) -> list[Found]:
    """A refusal finds nothing."""
    with suppress(ZeroCError):
        matches = taught.detect(name, page, all=True) if taught else []
        return [Found(match.score, match.box) for match in matches if match.box]
    return []


def _widened(box: Box) -> Box:
    top, left, bottom, right = box
    down, across = (bottom - top) // 2, (right - left) // 2
    return max(0, top - down), max(0, left - across), bottom + down, right + across
