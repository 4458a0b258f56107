import numpy as np
import pytest
from penned import FLAG, LETTER_F, PLUS, SQUARE, TRIANGLE, Sheet, found_at, middle, ring
from PIL import Image, ImageOps

import zeroc

WRITTEN = """
format = 2
[plus]
parts = { a = "line", b = "line" }
relations = ["a cross b"]
[solid-triangle]
parts = { it = ["triangle", "filled"] }
[labelled-box]
parts = { box = "rect", label = "text" }
relations = ["label inside box"]
[slanted-cross]
parts = { a = "line", b = "line" }
relations = ["a cross b", "a angle b = 45 ± 10"]
[uneven-cross]
parts = { a = "line", b = "line" }
relations = ["a cross b", "a ratio b = 2 ± 0.3"]
"""


@pytest.fixture(scope="module")
def shapes():
    sheet = Sheet(300, 620)
    sheet.draw(SQUARE, 60 + 60j, 1.6)
    sheet.write("K42", 60 + 60j)
    sheet.draw(SQUARE, 180 + 60j, 1.2, turn=30)
    sheet.draw(TRIANGLE, 300 + 60j, 2)
    sheet.draw(TRIANGLE, 420 + 60j, 1.5, filled=True)
    sheet.draw(ring(30), 540 + 60j)
    sheet.draw(ring(9), 60 + 200j, filled=True)
    sheet.draw(ring(40, 200, 140), 180 + 228j)
    sheet.draw([[-40, 40], [-28 - 28j, 28 + 28j]], 300 + 200j)
    sheet.draw([[-50, 50], [-25j, 25j]], 420 + 200j)
    sheet.draw([[x + 14j * np.sin(x / 9) for x in range(-42, 43)]], 545 + 200j)
    return sheet.image


@pytest.mark.parametrize(
    ("concept", "places"),
    [
        ("rect", [60 + 60j, 180 + 60j]),
        ("triangle", [300 + 57j, 420 + 58j]),
        ("solid-triangle", [420 + 58j]),
        ("circle", [540 + 60j]),
        ("dot", [60 + 200j]),
        ("filled", [420 + 58j, 60 + 200j]),
        ("arc", [180 + 200j]),
        ("curve", [545 + 200j]),
        ("text", [60 + 60j]),
        ("labelled-box", [60 + 60j]),
        ("plus", [300 + 200j, 420 + 200j]),
        ("slanted-cross", [300 + 200j]),
        ("uneven-cross", [420 + 200j]),
    ],
)
def test_each_shape_is_what_it_was_drawn_as(model, shapes, concept, places):
    assert found_at(model.with_concepts(WRITTEN).detect(concept, shapes, all=True), places)


@pytest.mark.parametrize("width", [1, 4, 12])
def test_concepts_of_the_grid_are_found_with_any_brush(model, grid_model, width):
    grid = np.zeros((9, 9), int)
    grid[4, 1:8] = grid[1:8, 4] = 1
    model = model.with_concepts(grid_model.learn("plus", grid).to_toml())
    sheet = Sheet(220, 640)
    f = sheet.draw(LETTER_F, 80 + 110j, 2, turn=10, width=width)
    plus = sheet.draw(PLUS, 310 + 110j, 2, turn=-20, width=width)
    sheet.draw(SQUARE, 520 + 110j, 2.5, width=width)
    assert found_at(model.detect("F", sheet.image, all=True), [middle(f)])
    assert found_at(model.detect("plus", sheet.image, all=True), [middle(plus)])


def test_a_stroke_that_goes_on_as_a_wire_still_makes_a_part(model):
    sheet = Sheet(200, 300)
    sheet.draw(LETTER_F, 100 + 110j, 1.5)
    sheet.draw([[0, -80]], 100 + 65j)
    whole, cut = Sheet(200, 300), model.detect("F", sheet.image)[0]
    whole.draw(LETTER_F, 100 + 110j, 1.5)
    assert 0.5 < cut.score < model.detect("F", whole.image)[0].score


def ruled(gray):
    rows, columns = np.indices(gray.shape)
    return gray * np.where((rows % 20 == 7) | (columns % 20 == 3), 0.82, 1)


@pytest.mark.parametrize(
    "paper",
    [
        lambda gray: 255 - gray,
        lambda gray: 40 + gray * 0.55,
        lambda gray: gray * np.linspace(0.5, 1, gray.shape[1]),
        lambda gray: gray * 0.9 + np.random.default_rng(0).normal(0, 5, gray.shape),
        ruled,
    ],
    ids=["dark", "tinted", "unevenly lit", "noisy", "ruled"],
)
def test_the_paper_changes_nothing(model, paper):
    sheet = Sheet(200, 400)
    places = [middle(sheet.draw(SQUARE, at, 1.4)) for at in (80 + 100j, 310 + 90j)]
    sheet.draw(FLAG, 190 + 100j, 1.5)
    gray = paper(np.array(sheet.image, float)).clip(0, 255).astype(np.uint8)
    assert found_at(model.detect("rect", Image.fromarray(gray), all=True), places, 3)


@pytest.mark.parametrize("size", [(1, 1), (3, 700), (90, 90)])
@pytest.mark.parametrize("shade", [0, 255])
def test_blank_paper_holds_nothing(model, size, shade):
    blank, sheet = Image.new("L", size, shade), Sheet(80, 80)
    sheet.draw(FLAG, 35 + 40j)
    model.learn("flag", sheet.image)
    assert not model.detect("flag", blank) and not model.detect("F", blank)
    with pytest.raises(zeroc.ZeroCError, match="blank"):
        model.learn("nothing", ImageOps.expand(blank, 20, shade))


def test_solid_shapes_alone_are_not_taken_for_a_thick_pen(model):
    sheet, spots = Sheet(300, 400), [80 + 80j, 300 + 90j, 190 + 220j]
    for spot in spots:
        sheet.draw(ring(30), spot, filled=True)
    assert found_at(model.detect("dot", sheet.image, all=True), spots)


@pytest.mark.parametrize("seed", range(3))
def test_hand_drawn_outlines_are_named_whatever_they_hold(model, seed):
    rng, sheet = np.random.default_rng(seed), Sheet(260, 760)
    outlines = {
        "box": [-85 - 45j, 85 - 45j, 85 + 45j, -85 + 45j, -85 - 38j],
        "diamond": [-50, -55j, 50, 55j, -47 + 3j],
        "circle": [point.real * 1.15 + 1j * point.imag for point in ring(45, 0, 355)[0]],
    }
    spots = dict(zip(outlines, (140 + 130j, 400 + 130j, 620 + 130j), strict=True))
    for name, corners in outlines.items():
        path = np.interp(np.linspace(0, len(corners) - 1, 160), range(len(corners)), corners)
        waves = np.sin(np.linspace(0, 50, 160) + rng.uniform(0, 6, (2, 1)))
        sheet.draw([path + np.array([1.3, 1.3j]) @ waves], spots[name])
    sheet.write("send order", spots["box"], 24)
    sheet.draw(PLUS, spots["diamond"], 0.7)
    for name, spot in spots.items():
        assert found_at(model.detect(name, sheet.image, all=True), [spot])
