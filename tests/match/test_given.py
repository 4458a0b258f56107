"""Eq. 3 for masks that a user brings."""

import numpy as np
import pytest
import torch
from drawing import E, F, L, beside, framed

import zeroc
from zeroc import ZeroCError

CONCEPTS = """
boxed = { parts = { box = "rect", letter = "F" }, relations = ["letter inside box"] }
lone = { parts = { it = "line" }, none = ["rect"] }
either = { any = ["E", "F"] }
"""
PICTURE = beside(F, L)


@pytest.fixture(scope="module")
def eq4():
    return zeroc.load("eq4").with_concepts(CONCEPTS)


@pytest.fixture
def masks():
    drawn = {name: np.zeros(PICTURE.shape, bool) for name in ("spine", "top", "bar")}
    drawn["spine"][1:6, 1] = drawn["top"][1, 1:5] = drawn["bar"][3, 1:4] = True
    return drawn


@pytest.mark.parametrize(
    ("name", "image"), [("F", F), ("F", E), ("boxed", framed(beside(F))), ("lone", L)]
)
def test_the_masks_of_a_match_have_its_energy(grid_model, name, image):
    model = grid_model.with_concepts(CONCEPTS)
    match = model.detect(name, image)[0]
    leaves = {path: region.mask(image.shape) for path, region in match.leaves().items()}
    assert model.energy(name, image, leaves).energy == pytest.approx(match.energy)


def test_in_a_drawing_a_mask_stands_for_its_stroke():
    image, model = np.full((120, 120), 255, np.uint8), zeroc.load("drawing")
    post, foot = np.zeros((2, 120, 120), bool)
    post[20:100, 20:23] = foot[97:100, 20:90] = True
    image[post | foot] = 0
    assert model.energy("line", image, {"line": post}).energy < 0
    assert model.energy("line", image, {"line": post.T}).energy > 0
    assert model.label(image, post, foot) == "perp-edge"


def test_wrong_masks_break_their_own_terms(grid_model, masks):
    def broken(**changed):
        terms = grid_model.energy("F", PICTURE, masks | changed).terms
        return {term for term, energy in terms.items() if energy > 1}

    assert broken() == set()
    junctions = {"top perp-edge spine", "bar perp-mid spine"}
    assert broken(top=masks["bar"], bar=masks["top"]) == junctions
    assert broken(bar=0 * PICTURE) == {"bar", "bar perp-mid spine", "top parallel bar"}


def test_soft_masks_agree_with_hard_ones(eq4, masks):
    hard = eq4.energy("F", PICTURE, masks)
    soft = eq4.energy("F", PICTURE, {name: 0.999 * mask for name, mask in masks.items()})
    assert len(hard.parts) == len(hard.relations) == 3
    assert soft.parts == pytest.approx(hard.parts, abs=0.02)
    assert soft.relations.keys() == hard.relations.keys() and max(soft.relations.values()) < 0


@pytest.mark.parametrize("raw", [False, True])
def test_the_gradient_is_that_of_finite_differences(eq4, masks, raw):
    rng = np.random.default_rng(0)
    start = np.array(list(masks.values())) * 0.9 + rng.uniform(0.01, 0.02, (3, *PICTURE.shape))
    step = rng.uniform(-2e-3, 2e-3, start.shape)

    def energy(values):
        return eq4.energy("F", PICTURE, dict(zip(masks, values, strict=True)), raw=raw).energy

    tensor = torch.tensor(start, requires_grad=True)
    energy(tensor).backward()
    slope = (tensor.grad.numpy() * step).sum()
    assert 2 * slope == pytest.approx(energy(start + step) - energy(start - step), rel=0.05)
    assert abs(slope) > 1e-4


def test_a_mask_pays_for_the_background(eq4, masks):
    spilled = masks["spine"] | (PICTURE == 0)
    for raw in False, True:
        clean, wide = (
            eq4.energy("line", PICTURE, {"line": one}, raw=raw).energy
            for one in (masks["spine"], spilled)
        )
        assert wide > clean + 0.3


def test_bad_masks_are_refused(grid_model, eq4, masks):
    for model, concept, given, message in [
        (grid_model, "F", {"spine": F}, "'top' has no mask"),
        (grid_model, "F", masks | {"spin": F}, "did you mean 'spine'"),
        (grid_model, "F", list(masks.values()), "as a dict"),
        (grid_model, "F", masks | {"top": F}, "has the shape"),
        (grid_model, "F", masks | {"top": masks["top"] / 2}, "need a Langevin model"),
        (eq4, "F", masks | {"top": masks["top"] * np.nan}, "between 0 and 1"),
        (eq4, "either", {}, "uses any"),
        (eq4, "lone", {"it": masks["top"] / 2}, "no gradient"),
    ]:
        with pytest.raises(ZeroCError, match=message):
            model.energy(concept, PICTURE, given)
