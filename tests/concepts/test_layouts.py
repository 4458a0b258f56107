import numpy as np
import pytest

import zeroc
from zeroc.concepts.figure import Figure, Stroke

POLE = '[pole]\nparts = { pole = "line" }\nlayout.pole = "0,0 24,0"\n'
FLAG = '[flag]\nparts = { staff = "pole", cloth = "triangle" }\nlayout.cloth = "0,0 5,14 10,0"\n'


@pytest.fixture(scope="module")
def drawing():
    return zeroc.load("drawing")


@pytest.mark.parametrize("seed", range(8))
def test_arcs_lie_on_the_circle_through_their_points(seed):
    rng = np.random.default_rng(seed)
    centre, radius = rng.uniform(40, 60, 2), rng.uniform(5, 30)
    angles = rng.uniform(0, 6) + np.cumsum(rng.uniform(0.3, 1.5, 5)) * rng.choice([-1, 1])
    knots = centre + radius * np.column_stack([np.cos(angles), np.sin(angles)])
    figure = Figure({"a": Stroke(tuple(map(tuple, knots)), 1, arcs=True)}, (100, 100))
    path = (np.array(figure.drawn().strokes["a"].path) - centre) @ [1, 1j]
    assert np.abs(path) == pytest.approx(radius)
    assert np.angle(path[1:] / path[:-1]).sum() == pytest.approx(angles[-1] - angles[0])


def test_a_part_that_names_a_layout_brings_its_strokes(drawing):
    flag = drawing.with_concepts(POLE + FLAG).concepts["flag"]
    strokes = flag.looks["flag"].strokes
    assert list(strokes) == ["pole", "cloth"]
    pole, cloth = (np.array(stroke.path) for stroke in strokes.values())
    assert (cloth - pole[0]) / (pole[1, 0] - pole[0, 0]) * 24 == pytest.approx(
        np.array([[0, 0], [5, 14], [10, 0]])
    )
    assert drawing.with_concepts(POLE + flag.to_toml()).concepts["flag"].looks == flag.looks


@pytest.mark.parametrize(
    ("parts", "cause"),
    [
        ('a = "line", b = "line"', "'b' has no place in the layout"),
        ('a = "F"', "must be a primitive"),
        ('a = "line", b = "pole", c = "pole"', "two parts of the layout are named 'pole'"),
    ],
)
def test_a_layout_that_cannot_be_put_together_says_why(drawing, parts, cause):
    text = POLE + f'[x]\nparts = {{ {parts} }}\nlayout.a = "0,0 0,9"\n'
    with pytest.raises(zeroc.ZeroCError, match=cause):
        drawing.with_concepts(text).check("x")
