import numpy as np
import pytest
from penned import FLAG, SQUARE, TRIANGLE, Sheet, found_at, middle, ring
from PIL import Image

import zeroc
from zeroc import limits


def example(strokes):
    sheet = Sheet(90, 90)
    sheet.draw(strokes, 45 + 45j)
    return sheet.image


@pytest.mark.parametrize("seed", range(3))
def test_every_copy_is_found_with_its_turn_size_and_mirroring(model, seed):
    rng, sheet = np.random.default_rng(seed), Sheet(300, 600)
    spots = [complex(x, y) for x in (75, 225, 375, 525) for y in (75, 225)]
    poses = [(rng.uniform(0.8, 1.8), rng.uniform(0, 360), rng.random() < 0.5) for _ in range(6)]
    boxes = [sheet.draw(FLAG, spot, *pose) for spot, pose in zip(spots, poses, strict=False)]
    sheet.draw(TRIANGLE, spots[6], 1.5)
    sheet.draw(FLAG[:1] + FLAG[2:], spots[7], 1.3)
    model.learn("flag", example(FLAG))
    matches = model.detect("flag", sheet.image, all=True)
    assert found_at(matches, list(map(middle, boxes)), 20)
    for box, (size, turn, mirrored) in zip(boxes, poses, strict=True):
        match = min(matches, key=lambda match: abs(middle(match.box) - middle(box)))
        assert match.size == pytest.approx(size, rel=0.06)
        assert abs((match.turn - turn + 180) % 360 - 180) < 4
        assert match.mirrored == mirrored
        assert (np.array(sheet.image)[match.mask] < 160).mean() > 0.7


def test_labels_and_wires_in_the_box_are_not_the_symbol(model):
    body = [[-30 - 14j, 30 - 14j, 42, 30 + 14j, -30 + 14j, -30 - 14j]]
    sheet, spots = Sheet(220, 560), [100 + 60j, 280 + 60j, 460 + 60j, 100 + 160j]
    for spot, value in zip(spots, ("47k", "B12", "", "220"), strict=True):
        sheet.draw([*body, [-30, -80], [42, 85]], spot)
        sheet.write(value, spot, 17)
    sheet.draw([[-70, 70]], 100 + 84j)
    learned = model.learn("tag", sheet.image, box=(40, 60, 87, 152))
    assert len(learned.parts) <= 7
    assert found_at(model.detect("tag", sheet.image, all=True), spots)


def test_oriented_keeps_the_direction(model):
    sheet = Sheet(120, 480)
    upright = sheet.draw(FLAG, 60 + 60j, 1.3, turn=5)
    for at, turn, mirrored in ((180, 90, False), (300, 180, False), (420, 0, True)):
        sheet.draw(FLAG, at + 60j, 1.3, turn, mirrored)
    model.learn("flag", example(FLAG), oriented=True)
    assert found_at(model.detect("flag", sheet.image, all=True), [middle(upright)])


def test_a_counter_example_tells_a_bare_triangle_from_one_in_a_square(model):
    sheet, bare, boxed = Sheet(120, 480), [60 + 60j, 300 + 60j], [180 + 60j, 420 + 60j]
    for spot in bare:
        sheet.draw(TRIANGLE, spot)
    boxes = [sheet.draw(TRIANGLE + SQUARE, spot) for spot in boxed]
    others = {"counter_examples": [sheet.image], "counter_boxes": [boxes[0]]}
    model.learn("bare", example(TRIANGLE), **others)
    assert found_at(model.detect("bare", sheet.image, all=True), bare)


def test_a_counter_example_may_differ_by_one_small_digit(model):
    sheet, bare, marked = Sheet(120, 480), [60 + 60j, 300 + 60j], [180 + 60j, 420 + 60j]
    boxes = [sheet.draw(TRIANGLE, spot, 1.4) for spot in marked + bare]
    for spot in marked:
        sheet.write("7", spot + 4j, 14)
    others = {"counter_examples": [sheet.image], "counter_boxes": [boxes[0]]}
    model.learn("bare", sheet.image, box=boxes[2], **others)
    assert found_at(model.detect("bare", sheet.image, all=True), bare)


def test_no_match_is_put_together_from_two_neighbours(model):
    key = [
        [-22 - 8j, -6 - 8j, -6 + 8j, -22 + 8j, -22 - 8j],
        [-6, 18, 18 + 8j],
        [10, 10 + 8j],
    ]
    sheet, spots = Sheet(90, 300), [50 + 50 * step + 45j for step in range(5)]
    for spot in spots:
        sheet.draw(key, spot)
    model.learn("key", example(key))
    assert found_at(model.detect("key", sheet.image, all=True, min_score=0.2), spots)


def test_a_further_example_adds_its_style(model):
    round_ = [*FLAG[:1], *FLAG[2:], [point + 10 - 10j for point in ring(10)[0]]]
    sheet = Sheet(120, 360)
    boxes = [sheet.draw(FLAG, 60 + 60j), sheet.draw(round_, 180 + 60j)]
    sheet.draw(SQUARE, 300 + 60j)
    model.learn("flag", example(FLAG), example(round_))
    assert found_at(model.detect("flag", sheet.image, all=True), list(map(middle, boxes)))


def test_a_symbol_on_the_edge_of_tiles_is_found_once(model):
    sheet = Sheet(1000, 2100)
    spots = [complex(x, y) for x in (448, 896, 1350) for y in (448, 700, 890)]
    boxes = [sheet.draw(FLAG, spot, width=3) for spot in spots]
    model.learn("flag", example(FLAG))
    assert found_at(model.detect("flag", sheet.image, all=True), list(map(middle, boxes)), 4)


def test_the_nearest_failure_names_the_missing_part(model):
    learned = model.learn("boxed", example(TRIANGLE + SQUARE))
    lacking = example([*TRIANGLE, SQUARE[0][:4]])
    best = model.detect("boxed", lacking, min_score=0)[0]
    assert best.score < model.detect("boxed", example(TRIANGLE + SQUARE))[0].score
    assert sum(part.box is None for part in best.parts.values()) == 1 < len(learned.parts)


def test_a_plain_example_gets_a_warning(model):
    assert (
        "too plain"
        in model.learn("corner", example([[-25 - 25j, -25 + 25j, 25 + 25j]])).warnings[0]
    )
    assert not model.learn("flag", example(FLAG)).warnings


def test_a_page_of_too_many_strokes_is_refused(model, monkeypatch):
    monkeypatch.setattr(limits, "STROKE_PIXELS", 20)
    with pytest.raises(zeroc.ZeroCError, match="too dense"):
        model.detect("F", example(SQUARE))


def test_a_halftone_is_refused_and_the_advice_works(model, monkeypatch):
    monkeypatch.setattr(limits, "TEXTURE_STROKES", 1000)
    sheet = Sheet(512, 800)
    sheet.draw(FLAG, 650 + 250j)
    model.learn("flag", example(FLAG))
    page = np.array(sheet.image.convert("L"))
    page[:, :512] = (
        255
        * (np.random.default_rng(0).random((171, 171)) > 0.3).repeat(3, 0).repeat(3, 1)[:512, :512]
    )
    with pytest.raises(zeroc.ZeroCError, match=r"halftone or noise.*paint it white"):
        model.detect("flag", Image.fromarray(page))
    page[:, :512] = 255
    assert found_at(model.detect("flag", Image.fromarray(page), all=True), [650 + 250j])
