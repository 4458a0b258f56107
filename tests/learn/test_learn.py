import numpy as np
import pytest
from drawing import FIELD, PLUS, E, F, L, T, U, Z, beside, framed, grid, pixels
from hypothesis import given
from hypothesis import strategies as st

import zeroc
from zeroc.training.scenes.figures import among_distractors, random_figure, redrawn

SOIL = grid("...1... ...1... .11111. ...1... ...1... ...1... 1111111")
SCHOLAR = grid("...1... ...1... 1111111 ...1... ...1... ...1... .11111.")
CAUSE = grid("..1.. ..1.. 11111 1.1.1 11111 1.1.1 11111")


@given(st.integers(0, 999), st.integers(3, 10))
def test_a_figure_is_found_at_another_size_turn_and_colour(_grid_model, seed, strokes):
    rng, model = np.random.default_rng(seed), _grid_model.with_concepts("")
    figure = random_figure(rng, strokes)
    assert len(model.learn("figure", figure).parts) == strokes
    picture, region = among_distractors(rng, redrawn(rng, figure), 40)
    assert model.detect("figure", picture)[0].region == region


@pytest.mark.parametrize(("one", "other"), [(U, Z), (Z, U)])
def test_the_side_of_an_arm_counts(grid_model, one, other):
    grid_model.learn("x", one)
    assert grid_model.detect("x", np.rot90(one))
    assert not grid_model.detect("x", other)


def test_oriented_keeps_direction_and_proportion(grid_model):
    shapes = {"土": SOIL, "士": SCHOLAR, "干": SCHOLAR[::-1], "由": CAUSE, "甲": CAUSE[::-1]}
    for name, shape in shapes.items():
        grid_model.learn(name, shape, oriented=True)
    for name in shapes:
        found = [
            other for other, shape in shapes.items() if grid_model.detect(name, shape, whole=True)
        ]
        assert found == [name]


def test_oriented_tolerates_an_overshoot(grid_model):
    mouth = framed(np.zeros((7, 7), int))
    legged = np.vstack([mouth, mouth[1]])
    for example, other in ((mouth, legged), (legged, mouth)):
        learned = grid_model.learn("口", example, oriented=True)
        assert not any("near-corner" in relation for relation in learned.relations)
        assert grid_model.detect("口", other, whole=True)


def test_a_tolerant_concept_is_not_cut_out_of_another(grid_model):
    grid_model.learn("tee", T, oriented=True)
    assert not grid_model.detect("tee", PLUS)


def test_traits_without_an_object_teach_nothing(request):
    model, picture = zeroc.load("objects"), request.config.rootpath / "examples" / "clevr.jpg"
    box = model.detect("object", picture)[0].box
    assert model.learn("x", picture, box=box).parts
    (pack,) = model._pool.packs
    anything, *traits = pack.manifest.primitives
    blind = (anything.model_copy(update={"shift": -1e3}), *traits)
    pack.manifest = pack.manifest.model_copy(update={"primitives": blind})
    with pytest.raises(zeroc.ZeroCError, match="nothing in it"):
        model.learn("x", picture, box=box)


def test_a_symmetric_concept_matches_once(grid_model):
    grid_model.learn("田", FIELD)
    assert len(grid_model.detect("田", beside(FIELD, FIELD), all=True)) == 2


def test_several_examples_keep_what_they_share(grid_model):
    assert grid_model.learn("x", E, grid("111 1.1 111 1.1 1.1")).relations
    assert grid_model.compare("x", "F").distance <= 1
    assert grid_model.learn("y", U, Z).relations[-1].split()[1] == "parallel"


@pytest.mark.parametrize(
    ("example", "counter", "same"),
    [
        (SOIL, SCHOLAR, np.rot90(SOIL)),
        (L, L * 2, np.rot90(L)),
        (F, E, F[::-1]),
        (T, T[::-1], T // 2),
        (framed(beside(F)), framed(beside(F), color=1), framed(beside(F * 3), color=2)),
    ],
)
def test_a_counter_example_is_told_apart(grid_model, example, counter, same):
    grid_model.learn("x", example, counter_examples=[counter])
    assert grid_model.detect("x", same)
    assert not grid_model.detect("x", counter)


def test_a_box_picks_the_example(grid_model):
    picture = beside(F, PLUS)
    grid_model.learn("x", picture, box=(0, 3, 7, 13))
    assert grid_model.detect("x", picture)[0].pixels == pixels(picture == 9)


def test_it_says_when_the_concept_is_known(grid_model):
    eff = grid_model.learn("eff", F)  # Unlike F, it says that the arms face each other.
    assert (eff.known_as, eff.resembles) == ((), ("F",))
    assert not grid_model.compare(eff, "F").equivalent
    assert grid_model.learn("tee", T).known_as == ()
    assert grid_model.learn("tack", T[::-1]).known_as == ("tee",)


def test_relearning_does_not_use_the_old_definition(grid_model):
    grid_model.learn("x", PLUS)
    again = grid_model.learn("x", framed(beside(PLUS)))
    assert set(map(tuple, again.parts.values())) == {("line",), ("rect",)}


def test_learning_for_another_model_keeps_to_what_both_know(grid_model):
    picture = framed(np.pad(PLUS, ((0, 1), (1, 1))))
    with pytest.raises(zeroc.ZeroCError, match=r"'rect'.*--for 3d"):
        zeroc.load("3d").with_concepts(grid_model.learn("x", picture).to_toml()).check("x")
    shared = grid_model.learn("x", picture, for_model="3d")
    assert "x" in zeroc.load("3d").with_concepts(shared.to_toml()).concepts


@pytest.mark.parametrize(
    ("images", "options", "cause"),
    [
        ([[[0]]], {}, "nothing in it"),
        ([L, grid("11 11")], {}, "nothing in common"),
        ([L, PLUS], {}, "nothing in common"),
        ([L], {"counter_examples": [L]}, "tells this counter-example"),
        ([L], {"box": (9, 9, 12, 12)}, "holds no part"),
        ([grid("1")], {"using": ["object"]}, "match every object"),
        ([beside(PLUS, PLUS)], {}, "nothing ties its 2 pieces"),
        ([grid("1..1 .... 1..1")], {}, "nothing ties its 4 pieces"),
    ],
)
def test_what_cannot_be_learned(grid_model, images, options, cause):
    with pytest.raises(zeroc.ZeroCError, match=cause):
        grid_model.learn("x", *images, **options)
    assert "x" not in grid_model.concepts
