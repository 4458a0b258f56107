import numpy as np
import pytest
from drawing import beside, framed, grid
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage

from zeroc.packs.geometry.shapes import turns

X = grid("1...1 .1.1. ..1.. .1.1. 1...1")
RING = grid(".222. 2...2 2...2 2...2 .222.")
HEART = grid(".33.33. 3333333 3333333 .33333. ..333.. ...3...")
CROSS = grid("..1.. ..1.. 11111 ..1.. ..1.. ..1.. ..1..")
HAMMER = grid("11111 11111 11111 ..1.. ..1.. ..1..")
DOTS = np.kron(np.ones((3, 3), int), grid("1.. ... ..."))


@pytest.mark.parametrize("shape", [X, RING, HEART, grid("1"), grid("11. 1.1 .11")])
def test_a_shape_is_found_in_any_colour_and_turn_and_nowhere_else(grid_model, shape):
    text = grid_model.learn("x", shape).to_toml()
    others = [grid("1111 1..1 1111"), grid("44 44"), grid("5.5 .5. 5..")]
    picture = beside(shape, *others, np.rot90(shape) * 2, shape[::-1] * 3)
    assert len(grid_model.with_concepts(text).detect("x", picture, all=True)) == 3
    assert bool(grid_model.detect("x", DOTS)) == (shape.size == 1)


def test_a_known_concept_does_not_break_up_a_small_shape(grid_model):
    grid_model.learn("corner", grid("1.. 1.. 111"))
    learned = grid_model.learn("x", grid("2.2 .2. .22"))
    assert learned.parts == {"shape": ["shape = #.#/.#./.##"]}


def test_diagonal_strokes_keep_no_size(grid_model):
    assert grid_model.learn("x", X).relations == ["diagonal1 cross diagonal2"]
    assert grid_model.detect("x", np.eye(8, dtype=int) | np.eye(8, dtype=int)[::-1])
    assert not grid_model.detect("x", X[:3])


def test_a_shape_is_a_part_like_any_other(grid_model):
    learned = grid_model.learn("x", framed(beside(grid("1.1 .1. .11"))))
    assert learned.parts == {"rect": ["rect"], "shape": ["shape = #.#/.#./.##"]}
    assert not grid_model.detect("x", framed(beside(HEART)))


@pytest.mark.parametrize("shape", [CROSS, HAMMER, np.ones((3, 5), int), HEART, X[:3]])
def test_oriented_holds_for_every_shape(grid_model, shape):
    assert not grid_model.learn("x", shape, oriented=True).warnings
    for turned in turns(shape):
        assert bool(grid_model.detect("x", turned)) == np.array_equal(turned, shape)


@given(st.integers(0, 9999), st.booleans())
def test_any_connected_shape_finds_itself(_grid_model, seed, oriented):
    cells = np.random.default_rng(seed).random((5, 6)) < 0.55
    labels = ndimage.label(cells, np.ones((3, 3)))[0]
    shape = (labels == np.bincount(labels[cells]).argmax()).astype(int)
    shape = shape[ndimage.find_objects(shape)[0]]
    model = _grid_model.with_concepts("")
    learned = model.learn("x", shape, oriented=oriented)
    assert model.detect("x", shape, whole=True)[0].box == (0, 0, *shape.shape)
    for turned in turns(shape) if not learned.warnings else ():
        expected = not oriented or np.array_equal(turned, shape)
        assert bool(model.detect("x", turned, whole=True)) == expected


def test_a_concept_may_take_the_name_of_a_computed_primitive(grid_model):
    grid_model.learn("diagonal", X)
    grid_model.learn("shape", HEART)
    assert grid_model.classify(HEART, ["diagonal", "shape"]).label == "shape"
    assert grid_model.detect("diagonal", X)[0].box == (0, 0, 5, 5)
