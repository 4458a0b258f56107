import math

import pytest
from sketching import SQUARE, TRIANGLE, E, F, lines, page, sketch_model

from zeroc import ZeroCError
from zeroc.match.overlaps import resolve_overlaps

TEXT = """
[eff]
parts = { spine = "line", top = "line", bar = "line" }
relations = ["top perp-edge spine"]
frame = [51, 31]
layout.spine = { path = "50,0 0,0", width = 3 }
layout.top = { path = "0,0 0,30", width = 3 }
layout.bar = { path = "25,0 25,30", width = 3 }

[wedge]
parts = { a = "line", b = "line" }
relations = ["a touches b", "a angle b = 53 +- 4"]

[either]
any = ["eff", "E", "wedge"]

[bare]
any = ["eff"]
unlike = ["E"]

[marked]
parts = { letter = "eff", mark = "line" }
relations = ["mark touches letter.bar"]
"""


def test_a_fit_becomes_a_match():
    (match,) = sketch_model(TEXT).detect("eff", page(TRIANGLE, F), all=True)
    assert (match.box, match.energy, match.turn, match.size) == ((20, 120, 71, 151), -3, 0, 1)
    assert match.score == pytest.approx(1 / (1 + math.exp(-3)))
    assert match.to_dict()["parts"]["top"]["paths"] == [[[20, 120], [20, 150]]]
    assert match.mask[20, 135] and not match.mask[30, 135]


def test_a_missing_part_has_a_price():
    model, sheet = sketch_model(TEXT), page(F[:2])
    found = model.detect("eff", sheet)
    assert not found
    assert found.nearest.broken == ("bar is missing", "doubt costs 3.0")
    for least in (0.2, 0):
        (match,) = model.detect("eff", sheet, min_score=least)
        assert (match.energy, match.fits, match.parts["bar"].box) == (1, False, None)
    assert sheet.tracing.fitted == 1
    assert model.detect("eff", page(), min_score=0).nearest is None


def test_a_written_relation_is_scored_on_the_fitted_parts():
    wrong = sketch_model(TEXT.replace('spine"]', 'spine", "bar touches top", "bar angle top = 9"]'))
    nearest = wrong.detect("eff", page(F)).nearest
    assert nearest.broken[:2] == (
        "'bar touches top' does not hold",
        "'bar angle top = 9' does not hold",
    )
    assert nearest.energy == pytest.approx(-3 + sum(r.energy for r in nearest.relations))


def test_a_written_concept_is_found_once_in_each_place():
    model, sheet = sketch_model(TEXT), page(F, TRIANGLE, E, F)
    assert sorted(m.box[1] // 100 for m in model.detect("F", sheet, all=True)) == [0, 2, 3]
    assert len(model.detect("line", page(E), all=True)) == 4
    assert [m.box[1] // 100 for m in model.detect("wedge", sheet, all=True)] == [1]
    assert sorted(m.box[1] // 100 for m in model.detect("F", sheet, all=True, whole=True)) == [0, 3]


def test_a_small_fault_costs_little():
    def score(gap):
        damaged = F[:2] + lines([(25, gap), (25, 30)])
        return sketch_model().detect("F", page(damaged), min_score=0)[0].score

    assert score(0) > score(2) > 0.5 > score(3.5) > score(15) > 0


def test_the_concept_that_explains_more_takes_the_place():
    model, sheet = sketch_model(TEXT), page(F, E, TRIANGLE)
    found = [m for name in ("eff", "E") for m in model.detect(name, sheet, all=True)]
    assert len(found) == 3
    assert {m.box[1] // 100: m.concept for m in resolve_overlaps(found)} == {0: "eff", 1: "E"}
    assert model.classify(page(E), ["eff", "E", "F"]).label == "E"
    either = model.detect("either", sheet, all=True)
    assert {m.box[1] // 100: (m.concept, len(m.parts)) for m in either} == {
        0: ("either", 3),
        1: ("either", 4),
        2: ("either", 2),
    }


def test_a_rival_takes_a_place_away():
    model = sketch_model(TEXT)
    assert [m.box[1] for m in model.detect("bare", page(E, F), all=True)] == [120]
    assert model.detect("bare", page(E)).nearest.broken == ("a look-alike explains it better",)
    assert model.detect("bare", page(E), min_score=0)[0].score < 0.5


def test_a_figure_can_be_a_part():
    sheet = page(F + lines([(0, 30), (-10, 45)]), F + lines([(25, 30), (40, 45)]))
    (match,) = sketch_model(TEXT).detect("marked", sheet, all=True)
    assert match.parts["letter"].box == (20, 120, 71, 151)
    assert match.parts["letter"].parts["bar"].paths == [[[45, 120], [45, 150]]]


def test_a_model_that_cannot_trace_ignores_the_layout(grid_model):
    model = grid_model.with_concepts(TEXT)
    assert model.detect("eff", [[1, 1, 1], [1, 0, 0], [1, 0, 0], [0, 2, 2]])[0].turn is None
    with pytest.raises(ZeroCError, match="unknown relation 'angle'"):
        model.check("wedge")


def test_a_page_of_many_lines():
    sheet = page(*[F, SQUARE, TRIANGLE] * 300, columns=30)
    assert len(sketch_model().detect("F", sheet, all=True)) == 300
    assert sketch_model().detect("E", sheet).nearest.broken
