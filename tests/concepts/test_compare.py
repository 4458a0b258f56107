import pytest

TEXT = """
[eff]
parts = { x = "line", y = "line", z = "line" }
relations = ["z perp-mid x", "z perp-edge y", "x parallel y"]
[boxed]
parts = { box = "rect", letter = "F" }
relations = ["letter inside box"]
[boxed-eff]
parts = { a = "eff", b = "rect" }
relations = ["a inside b"]
[around]
parts = { a = "eff", b = "rect" }
relations = ["b inside a"]
[boxed-E]
parts = { a = "E", b = "rect" }
relations = ["a inside b"]
[by-spine]
parts = { a = "F", b = "line" }
relations = ["b parallel a.spine"]
[by-z]
parts = { a = "eff", b = "line" }
relations = ["a.z parallel b"]
[by-top]
parts = { a = "F", b = "line" }
relations = ["b parallel a.top"]
"""


@pytest.mark.parametrize(
    ("first", "second", "distance"),
    [
        ("F", "eff", 0),
        ("boxed", "boxed-eff", 0),
        ("by-spine", "by-z", 0),
        ("F", "E", 4),  # One line and its three relations.
        ("boxed", "around", 1),
        ("boxed", "boxed-E", 5),  # The same, and the line's place in its letter.
        ("by-spine", "by-top", 2),
        ("line", "rect", 1),
    ],
)
def test_distances_counted_by_hand(grid_model, first, second, distance):
    model = grid_model.with_concepts(TEXT)
    for result in (model.compare(first, second), model.compare(second, first)):
        assert (result.equivalent, result.distance, result.exact) == (not distance, distance, True)
