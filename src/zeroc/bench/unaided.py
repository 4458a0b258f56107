"""Suites `links` and `discovery`, on the documents of suite `takeoffs`."""

import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations

from zeroc.bench.drawings.queries import Found, Query, Truth, f1_scores, mostly_shared
from zeroc.bench.suite import Options, Row, mean
from zeroc.bench.takeoffs import Case, chosen_cases, counted, paired, taught
from zeroc.counting.counts import Counts
from zeroc.counting.links import linked
from zeroc.counting.page import box_of
from zeroc.model import Model, load

_OFTEN = 3
"""A kind, or a set of connected kinds, is asked for if it occurs so many times."""


def links(options: Options, keep: Callable[[Case], bool] = lambda _: True) -> Iterator[Row]:
    """The time of the pairs is what tracing adds to a count, for each document."""
    for task, cases in chosen_cases(options, lambda case: keep(case) and any(case.nets.values())):
        pairs, concepts, seconds = [], [], 0.0
        for case in cases:
            counts = counted(case, model := taught(case, labels=False))
            start = time.process_time()
            counts = replace(counts, pages=tuple(map(linked, counts.pages)))
            seconds += time.process_time() - start
            pairs.append(pair_f1(case, counts))
            concepts += connected_f1(case, model)
        yield mean(task, "ZeroC, pairs that share a wire", "mean F1", pairs, seconds)
        if concepts:
            yield mean(task, "ZeroC, concepts of connected kinds", "mean F1", concepts, 0)


def pair_f1(case: Case, counts: Counts) -> float:
    """A missed symbol loses its pairs. One that only a wider net holds counts neither way."""
    right = wrong = true = 0
    for page, (source, taken) in zip(counts.pages, paired(case, counts), strict=True):
        truth, wider = _pairs(case.nets[source]), _pairs(case.wider_nets[source])
        found = _pairs([taken.get(at, -1 - at) for at in net] for net in page.nets or ())
        neutral = case.queries[0].pages[source].neutral
        ignored = {
            -1 - at
            for at, match in enumerate(page.matches)
            if any(mostly_shared(box_of(match), box) for box in neutral)
        }
        found = {pair for pair in found if ignored.isdisjoint(pair)}
        right, wrong = right + len(found & truth), wrong + len(found - truth - wider)
        true += len(truth)
    return 2 * right / max(1, right + wrong + true)


def connected_f1(case: Case, model: Model) -> list[float]:
    """For each set of two or three kinds: those of the first that share a net with the rest."""
    often = Counter(
        kinds
        for page, nets in case.nets.items()
        for net in nets
        for size in (2, 3)
        for kinds in combinations(sorted({case.symbols[page][at].kind for at in net}), size)
    )
    queries = {}
    for kinds in (kinds for kinds, times in often.items() if times >= _OFTEN):
        name, parts = "+".join(kinds), [f"p{number}" for number in range(len(kinds))]
        inner = ", ".join(f'{p} = "{kind}"' for p, kind in zip(parts[1:], kinds[1:], strict=True))
        relations = [f"{a} connected {b}" for a, b in combinations(parts, 2)]
        model = model.with_concepts(
            f'["{name}"]\nparts.p0 = "{kinds[0]}"\n'
            f"count = {{ parts = {{ {inner} }}, relations = {relations}, min = 1 }}"
        )
        truths = {}
        for page, symbols in case.symbols.items():
            own, wider = (
                {
                    symbols[at].box
                    for net in nets[page]
                    if {symbols[at].kind for at in net}.issuperset(kinds)
                    for at in net
                    if symbols[at].kind == kinds[0]
                }
                for nets in (case.nets, case.wider_nets)
            )
            truths[page] = Truth(tuple(own), tuple(wider - own))
        queries[name] = Query(case.task, name, "", None, truths)
    answers: dict[Query, dict[str, list[Found]]] = {query: {} for query in queries.values()}
    for page in case.symbols if queries else ():
        (scene,) = model.batch([page])
        scene.is_settled = lambda _: True  # As in a count of the whole document.
        for name, query in queries.items():
            matches = model.detect(name, scene, all=True)
            answers[query][page] = [Found(m.score, m.parts["p0"].box or box_of(m)) for m in matches]
    return f1_scores(answers)[0]


def discovery(options: Options, keep: Callable[[Case], bool] = lambda _: True) -> Iterator[Row]:
    """The time is for each kind."""
    for task, cases in chosen_cases(options, keep):
        if task.startswith(("takeoff", "plan")):
            start, scores = time.process_time(), list[float]()
            for case in cases:
                scores += best_groups(case, load("drawing").discover(*case.symbols)).values()
            yield mean(
                task, "ZeroC, with no example", "mean F1", scores, time.process_time() - start
            )


def best_groups(case: Case, counts: Counts) -> dict[str, float]:
    """For each true kind but the bare words, the F1 of the group that fits it best."""
    scores = {}
    for query in case.queries:
        truths = {
            page: Truth(
                tuple(one.box for one in symbols if one.kind == query.kind),
                query.pages[page].neutral,
            )
            for page, symbols in case.symbols.items()
        }
        if sum(len(one.boxes) for one in truths.values()) >= _OFTEN and query.kind.islower():
            answers = {
                replace(query, pages=truths): {
                    page.source: [
                        Found(m.score, box_of(m)) for m in page.matches if m.concept == name
                    ]
                    for page in counts.pages
                }
                for name in counts.concepts
            }
            scores[query.kind] = max(f1_scores(answers)[0], default=0)
    return scores


def _pairs(nets: Iterable[Sequence[int]]) -> set[tuple[int, int]]:
    return {pair for net in nets for pair in combinations(sorted(net), 2)}
