import pytest
from sketching import SQUARE, TRIANGLE, E, F, page, sketch_model, square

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
    assert text.startswith("format = 3\n")
    assert 'layout.line2 = { path = "0,0 0,30", width = 3 }' in text
    assert places(sketch_model(text), sheet) == [1, 2]


def test_each_new_style_among_the_examples_is_added():
    model, sheet = sketch_model(), page(SQUARE, SQUARE, TRIANGLE, F)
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


@pytest.mark.parametrize("symbol", [F[:1], F[:2]])
def test_a_plain_example_gets_a_warning(symbol):
    (said,) = sketch_model().learn("x", page(symbol), box=square(0)).warnings
    assert "too plain" in said
