import numpy as np
import pytest
from drawing import PLUS, E, F, T, beside
from sketching import SQUARE, TRIANGLE, page, sketch_model, square
from sketching import F as LETTER

from zeroc import ZeroCError, load


def tight(index):
    return 15, 100 * index + 15, 65, 100 * index + 65


def places(model, sheet):
    return sorted(match.box[1] // 100 for match in model.detect("x", sheet, all=True))


def test_verdicts_carry_over_to_other_places_and_hold_together():
    boxed = TRIANGLE + SQUARE
    model, sheet = sketch_model(), page(TRIANGLE, boxed, LETTER, TRIANGLE, boxed, LETTER)
    model.learn("x", sheet, box=square(0))
    assert places(model, sheet) == [0, 1, 3, 4]
    right, wrong = [(sheet, tight(0))], [(sheet, tight(1))]
    model.correct("x", right, wrong)
    assert places(model, sheet) == [0, 3]
    amended = model.correct("x", [*right, (sheet, square(2))], wrong)
    assert not amended.warnings
    assert places(sketch_model(amended.to_toml()), sheet) == [0, 2, 3, 5]


def test_a_withdrawn_rejection_loses_its_look_alike():
    model, sheet = sketch_model(), page(TRIANGLE, TRIANGLE + SQUARE)
    model.learn("x", sheet, box=square(0))
    assert model.correct("x", [(sheet, tight(0))], [(sheet, tight(1))]).rivals
    assert not model.correct("x", [(sheet, tight(0)), (sheet, tight(1))]).rivals
    assert places(model, sheet) == [0, 1]


def test_rejecting_a_flawless_copy_keeps_the_others():
    model, sheet = sketch_model(), page(TRIANGLE, TRIANGLE, TRIANGLE)
    model.learn("x", sheet, box=square(0))
    assert model.correct("x", wrong=[(sheet, tight(1))]).warnings
    assert places(model, sheet) == [0, 1, 2]


def test_what_was_written_stays():
    text = """[x]
        description = "Mine."
        parts = { a = ["line", "not red"], b = "line" }
        relations = ["a perp-mid b"]"""
    model = load().with_concepts(text)
    assert model.detect("x", F) and not model.detect("x", PLUS)
    amended = model.correct("x", [(T, None), (PLUS, None)], [(F, None)])
    assert not amended.warnings
    assert all(words in amended.to_toml() for words in ("Mine.", "not red", "a perp-mid b"))
    assert model.detect("x", np.rot90(T)) and model.detect("x", PLUS)
    assert not model.detect("x", F)


def test_a_verdict_that_contradicts_another_changes_nothing_and_warns():
    model, twins = load(), beside(E, E)
    before = model.learn("x", E).to_toml()
    amended = model.correct("x", [(twins, (1, 1, 6, 5))], [(twins, (1, 7, 6, 11))])
    assert amended.to_toml() == before
    assert "box 1,7,6,11: it is too like the right ones" in amended.warnings[0]


def test_a_primitive_is_refused():
    with pytest.raises(ZeroCError, match="'line' is a primitive"):
        load().correct("line", wrong=[(F, None)])
