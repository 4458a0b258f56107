import json
from itertools import product

import pytest

from zeroc.bench.drawings import drawings
from zeroc.bench.drawings.queries import Found, Query, Truth, f1_scores, judged, read_queries
from zeroc.bench.suite import Options

TRUTH = Truth(((0, 0, 10, 10),), neutral=((0, 50, 10, 60),))


@pytest.mark.parametrize(
    ("box", "verdicts"),
    [
        ((0, 0, 10, 25), [True]),  # IoU 0.4
        ((0, 0, 10, 26), [False]),
        ((2, 2, 7, 7), [True]),  # Inside, and a quarter of it
        ((2, 2, 7, 6), [False]),
        ((0, 55, 10, 90), []),  # Half of the neutral box
        ((0, 56, 10, 90), [False]),
    ],
)
def test_a_match_is_right_neutral_or_wrong(box, verdicts):
    assert [right for _, right in judged([Found(1, box)], TRUTH)] == verdicts


def test_f1_pools_pages_and_gives_a_true_box_to_the_best_match_only():
    query = Query("plot", "x", "a.png", None, {"a.png": TRUTH, "b.png": TRUTH})
    twice = [Found(0.6, (0, 0, 10, 10)), Found(0.9, (0, 1, 10, 11))]
    scores = f1_scores({query: {"a.png": twice, "b.png": []}}, [0.5, 0.7, 0.95])
    assert scores == [[2 / 4], [2 / 3], [0]]


def test_queries_name_their_pages_and_their_example(tmp_path):
    page = {"file": "a.png", "page": 1, "boxes": [[0, 0, 10, 10]], "neutral": [[0, 50, 10, 60]]}
    lines = [
        {"task": "plot", "kind": "x", "example": example, "pages": [page]}
        for example in (None, {"file": "b.pdf", "page": 2, "box": [1, 2, 3, 4]})
    ]
    (tmp_path / "queries.jsonl").write_text("\n".join(map(json.dumps, lines)))
    written, query = read_queries(tmp_path)
    assert not written.example
    assert (query.example, query.box) == (f"{tmp_path / 'b.pdf'}#2", (1, 2, 3, 4))
    assert query.pages == {str(tmp_path / "a.png"): TRUTH}


def test_both_methods_find_the_symbols_of_the_drawn_set():
    rows = list(drawings(Options(quick=True)))
    assert [(row.task, row.method.split()[0]) for row in rows] == list(
        product(("plot", "scan", "turned"), ("ZeroC", "OpenCV"))
    )
    assert all(row.value > 0.8 and row.milliseconds > 0 for row in rows)
