import pytest
from sketching import SQUARE, TRIANGLE, E, F, Sketch, lines, page, sketch_model, square

from zeroc import ZeroCError


def places(model, sheet):
    return sorted(match.box[1] // 100 for match in model.detect("x", sheet, all=True))


def test_one_box_gives_a_readable_definition(tmp_path):
    sheet = page(TRIANGLE, F, F)
    learned = sketch_model().learn("x", sheet, box=square(1), oriented=True)
    assert learned.relations == ["line1 perp-edge line2", "line1 perp-mid line3"]
    assert learned.figure.oriented and not learned.warnings
    learned.save(tmp_path / "mine.toml")
    text = (tmp_path / "mine.toml").read_text()
    assert text.startswith("format = 2\n")
    assert 'layout.line2 = { path = "0,0 0,30", width = 3 }' in text
    assert places(sketch_model(text), sheet) == [1, 2]


def test_more_examples_drop_parts_or_add_a_style():
    labelled = SQUARE + lines([(5, 5), (5, 12)])
    model, sheet = sketch_model(), page(labelled, SQUARE, TRIANGLE, F)
    assert len(model.learn("x", sheet, sheet, box=[square(0), square(1)]).parts) == 4
    both = model.learn("x", sheet, sheet, sheet, box=[square(0), square(2), square(1)])
    assert [len(style.parts) for style in both.alternatives] == [4, 3]
    assert places(sketch_model(both.to_toml()), sheet) == [0, 1, 2]


@pytest.mark.parametrize("boxed", [True, False])
def test_a_counter_example_becomes_a_rival(boxed):
    model, sheet = sketch_model(), page(TRIANGLE, TRIANGLE + SQUARE, TRIANGLE, TRIANGLE + SQUARE)
    counter = {"counter_examples": [sheet], "counter_boxes": square(1)}
    if not boxed:
        counter = {"counter_examples": [page(F, TRIANGLE + SQUARE)]}
    learned = model.learn("x", sheet, box=square(0), **counter)
    assert [len(rival.parts) for rival in learned.rivals] == [7]
    assert places(sketch_model(learned.to_toml()), sheet) == [0, 2]


def test_text_counts_only_where_it_alone_tells():
    one, other = (lines([(10, 10), (40, end), (40, 25)], kind="text") for end in (10, 40))
    model, sheet = sketch_model(), page(SQUARE + one, SQUARE + other, SQUARE, F)
    for counter, found in ((3, [0, 1, 2]), (1, [0, 2]), (2, [0])):
        model.learn(
            "x", sheet, box=square(0), counter_examples=[sheet], counter_boxes=square(counter)
        )
        assert places(model, sheet) == found


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"box": square(5)}, "page, box 0,500,100,600: the paper is blank"),
        ({"box": (900, 0, 950, 50)}, "holds no part"),
        ({"box": square(0), "counter_boxes": square(1)}, "nothing tells this counter-example"),
        ({"box": square(0), "counter_boxes": square(5)}, "blank"),
    ],
)
def test_what_cannot_be_learned(options, cause):
    sheet = page(E, E)
    counters = [sheet] * ("counter_boxes" in options)
    with pytest.raises(ZeroCError, match=cause):
        sketch_model().learn("x", sheet, counter_examples=counters, **options)


@pytest.mark.parametrize(
    ("symbols", "warning"),
    [([F[:1]], "too plain"), ([F[:2]], "too plain"), ([F] * 200, "200 places")],
)
def test_a_plain_example_gets_a_warning(symbols, warning):
    (said,) = sketch_model().learn("x", page(*symbols), box=square(0)).warnings
    assert warning in said


def test_an_example_that_does_not_match_itself_is_kept_only_if_its_copies_do(monkeypatch):
    fit = Sketch.fit
    monkeypatch.setattr(Sketch, "fit", lambda *given: [f for f in fit(*given) if f.box[1] >= 100])
    model, sheet = sketch_model(), page(TRIANGLE, TRIANGLE)
    assert "box a cleaner copy" in model.learn("x", sheet, box=square(0)).warnings[0]
    assert places(model, sheet) == [1]
    with pytest.raises(ZeroCError, match="does not find its own example"):
        model.learn("x", page(TRIANGLE, F), box=square(0))
