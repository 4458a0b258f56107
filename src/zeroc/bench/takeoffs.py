"""Suite `takeoffs`: one example of each kind, and all kinds counted together in a document.

A folder has a `takeoffs.jsonl`. A takeoff has a `task`, a `document`, `examples` (for each kind a
`file`, `page`, `box` and `label`) and `pages` (`file`, `page`, `symbols`, `neutral` boxes, and
perhaps `nets` and `wider_nets`). A symbol has a `kind`, a `box` and a `label`.
"""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, final

from zeroc.bench.drawings.queries import (
    Answers,
    Found,
    Query,
    Truth,
    f1_scores,
    mostly_shared,
    page_name,
    taken_boxes,
)
from zeroc.bench.drawings.templates import THRESHOLDS, Poses, find_with_templates
from zeroc.bench.hd import read_lines
from zeroc.bench.suite import Options, Row, accuracy, mean
from zeroc.counting.counts import Counts
from zeroc.counting.page import box_of
from zeroc.errors import ZeroCError
from zeroc.model import Model, load
from zeroc.pictures.region import Box

FOLDERS = "control", "plans", "relatives"


class Symbol(NamedTuple):
    kind: str
    box: Box
    label: str | None


@final
@dataclass(frozen=True, eq=False)
class Case:
    task: str
    document: str
    queries: list[Query]
    labels: dict[str, str | None]
    """Of each kind's example."""
    symbols: dict[str, list[Symbol]]
    """By page, as are the next."""
    nets: dict[str, list[list[int]]]
    wider_nets: dict[str, list[list[int]]]


def read_cases(folder: Path) -> list[Case]:
    def case(line: dict[str, Any]) -> Case:
        pages = {page_name(folder, page): page for page in line["pages"]}
        symbols = {
            name: [Symbol(one["kind"], tuple(one["box"]), one["label"]) for one in page["symbols"]]
            for name, page in pages.items()
        }

        def query(kind: str, example: dict[str, Any]) -> Query:
            truths = {
                name: Truth(
                    tuple(
                        one.box
                        for one in symbols[name]
                        if one.kind == kind and not is_example(name, one)
                    ),
                    tuple(map(tuple, page["neutral"]))
                    + tuple(
                        one.box
                        for one in symbols[name]
                        if is_example(name, one) and one.kind == kind
                    ),
                )
                for name, page in pages.items()
            }
            return Query(
                line["task"], kind, page_name(folder, example), tuple(example["box"]), truths
            )

        def is_example(page: str, symbol: Symbol) -> bool:
            example = line["examples"].get(symbol.kind)
            return (
                bool(example)
                and page_name(folder, example) == page
                and mostly_shared(example["box"], symbol.box)
            )

        nets, wider = (
            {name: page.get(key, []) for name, page in pages.items()}
            for key in ("nets", "wider_nets")
        )
        labels = {kind: one["label"] for kind, one in line["examples"].items()}
        queries = [query(*one) for one in line["examples"].items()]
        return Case(line["task"], line["document"], queries, labels, symbols, nets, wider)

    return list(read_lines(folder / "takeoffs.jsonl", case))


def chosen_cases(
    options: Options, keep: Callable[[Case], bool]
) -> Iterator[tuple[str, list[Case]]]:
    """Each task with its cases. A quick run has the smallest of each, and no plans."""
    cases = [one for name in FOLDERS if options.data for one in read_cases(options.data / name)]
    for task in dict.fromkeys(case.task for case in cases):
        some = [case for case in cases if case.task == task and keep(case)]
        some = sorted(some, key=lambda case: len(case.symbols))[:1] if options.quick else some
        if some and not (options.quick and task.startswith("plan")):
            yield task, some


def takeoffs(
    options: Options, keep: Callable[[Case], bool] = lambda _: True, peer: bool = True
) -> Iterator[Row]:
    """Times are processor time per kind, with reading and learning included."""
    for task, cases in chosen_cases(options, keep):
        has_labels = any(label for case in cases for label in case.labels.values())
        for labelled in (False, True)[: 1 + has_labels]:
            start = time.process_time()
            counts = {case: counted(case, taught(case, labelled)) for case in cases}
            seconds = time.process_time() - start
            answers = {q: one for case in cases for q, one in answered(case, counts[case]).items()}
            yield from _rows(task, "ZeroC" + ", with labels" * labelled, answers, (0.0,), seconds)
        if has_labels:
            hits = [true == read for case in cases for true, read in labels(case, counts[case])]
            yield accuracy(task, "ZeroC, labels that are right", hits or [False], seconds)
        if peer:
            start = time.process_time()
            answers = {q: found for case in cases for q, found in _with_templates(case).items()}
            seconds = time.process_time() - start
            yield from _rows(task, "OpenCV templates, best threshold", answers, THRESHOLDS, seconds)


def taught(case: Case, labels: bool) -> Model:
    """A kind that is refused stays unknown, and scores 0."""
    model = load("drawing")
    for name in dict.fromkeys(query.example for query in case.queries):
        (page,) = model.batch([name])
        for query in (query for query in case.queries if query.example == name):
            with suppress(ZeroCError):
                model.learn(
                    query.kind,
                    page,
                    box=query.box,
                    label=case.labels[query.kind] if labels else None,
                )
    return model


def counted(case: Case, model: Model, **more: Any) -> Counts:
    known = [kind for kind in case.labels if kind in model._library.concepts]
    return model.count(known, *case.symbols, **more) if known else Counts((), ())


def answered(case: Case, counts: Counts) -> Answers:
    return {
        query: {
            page.source: [
                Found(m.score, box_of(m)) for m in page.matches if m.concept == query.kind
            ]
            for page in counts.pages
        }
        for query in case.queries
    }


def paired(case: Case, counts: Counts) -> Iterator[tuple[str, dict[int, int]]]:
    """On each page, the index of the true symbol that each right match takes, by its own index."""
    for page in counts.pages:
        pairs, symbols = dict[int, int](), case.symbols[page.source]
        for kind in counts.concepts:
            own = [at for at, match in enumerate(page.matches) if match.concept == kind]
            true = {one.box: at for at, one in enumerate(symbols) if one.kind == kind}
            taken = taken_boxes([box_of(page.matches[at]) for at in own], list(true))
            pairs |= {at: true[box] for at, box in zip(own, taken, strict=True) if box}
        yield page.source, pairs


def labels(case: Case, counts: Counts) -> Iterator[tuple[str, str]]:
    """The true label and the reported one of each symbol that was found, spaces aside."""
    for page, (_, pairs) in zip(counts.pages, paired(case, counts), strict=True):
        for own, true in pairs.items():
            symbol = case.symbols[page.source][true]
            if symbol.label and case.labels[symbol.kind]:
                yield (
                    "".join(symbol.label.split()),
                    "".join((page.matches[own].label or "").split()),
                )


def _with_templates(case: Case) -> Answers:
    """Eight poses of each kind. Where kinds meet, the best correlation keeps the place."""
    answers = find_with_templates(case.queries, Poses())
    for page in case.symbols:
        found = sorted(((one, id(q)) for q in answers for one in answers[q][page]), reverse=True)
        kept: list[tuple[Found, int]] = []
        for one, query in found:
            if not any(mostly_shared(one.box, other.box) for other, _ in kept):
                kept.append((one, query))
        for each in answers:
            answers[each][page] = [one for one, query in kept if query == id(each)]
    return answers


def _rows(
    task: str, method: str, answers: Answers, thresholds: Sequence[float], seconds: float
) -> Iterator[Row]:
    scores = max(f1_scores(answers, thresholds), key=sum)
    yield mean(task, method, "mean F1", scores, seconds)
    yield accuracy(
        task, f"{method}: kinds with no error", [score == 1 for score in scores], seconds
    )
