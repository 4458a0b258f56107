"""`none` and `count` in a drawing, around written parts and around a layout."""

import pytest
from penned import FLAG, SQUARE, Sheet, found_at, middle, ring

import zeroc

TEXT = """
[empty]
parts = { box = "rect" }
none = [{ parts = { thing = "circle" }, relations = ["thing inside box"] }]
[two]
parts = { box = "rect" }
count = [{ parts = { thing = "circle" }, relations = ["thing inside box"], min = 2, max = 2 }]
[barred]
parts = { box = "rect" }
count = [{ parts = { bar = "line" }, relations = ["bar inside box"], min = 1, max = 1 }]
[blank]
none = ["triangle"]
"""


@pytest.fixture(scope="module")
def model():
    return zeroc.load("drawing").with_concepts(TEXT)


def test_boxes_are_told_apart_by_what_they_hold(model):
    sheet, spots = Sheet(180, 720), [complex(x, 90) for x in (90, 270, 450, 630)]
    for spot, rings in zip(spots, ([], [0], [-28, 28], []), strict=True):
        sheet.draw(SQUARE, spot, 3)
        for shift in rings:
            sheet.draw(ring(16), spot + shift)
    sheet.draw([[-35, 35]], spots[3])
    (page,) = model.batch([sheet.image])
    assert found_at(model.detect("empty", page, all=True), spots[::3])
    assert found_at(model.detect("two", page, all=True), spots[2:3])
    assert found_at(model.detect("barred", page, all=True), spots[3:])
    assert model.detect("blank", page)[0].box == (0, 0, 180, 720)


def test_a_learned_symbol_takes_a_clause(model):
    sheet = Sheet(160, 400)
    bare, ringed = sheet.draw(FLAG, 80 + 80j, 1.5), sheet.draw(FLAG, 280 + 80j, 1.5)
    sheet.draw(ring(65), 285 + 80j)
    learned = model.learn("flag", sheet.image, box=bare)
    part = next(iter(learned.parts))
    clause = f'none = {{ parts.ring = "circle", relations = "{part} inside ring" }}'
    assert found_at(model.detect("flag", sheet.image, all=True), [middle(bare), middle(ringed)])
    stricter = model.with_concepts(learned.to_toml() + clause)
    assert found_at(stricter.detect("flag", sheet.image, all=True), [middle(bare)])
