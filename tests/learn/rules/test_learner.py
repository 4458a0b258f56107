"""Rules learned from labelled pictures, judged by programs on pictures that they never saw."""

import arckit
import numpy as np
import pytest
from drawing import PLUS, A, E, F, L, T, U, beside, framed, grid
from penned import FLAG, SQUARE, TRIANGLE, Sheet, ring
from scipy import ndimage

import zeroc
from zeroc import ZeroCError, limits

RULES = {
    "exists": lambda bars: any(color == 2 and size == 1 for color, size in bars),
    "none": lambda bars: all(color != 3 for color, _ in bars),
    "count": lambda bars: sum(color == 1 for color, _ in bars) == 1,
    "largest": lambda bars: any(c == 2 and s == max(s for _, s in bars) for c, s in bars),
    "either": lambda bars: all(color != 1 for color, _ in bars) or len(bars) == 5,
}
USING = "object,blue,red,green,tall,larger,same-area,same-color,left-of"


def labelled(rule, rng, count):
    """`count` grids of bars that keep a rule, and as many that do not."""
    sides = {True: [], False: []}
    while min(map(len, sides.values())) < count:
        bars = rng.integers(1, (4, 5), (rng.integers(2, 6), 2)).tolist()
        sides[rule(bars)].append(beside(*(np.full((size, 1), color) for color, size in bars)))
    return sides[True][:count], sides[False][:count]


@pytest.mark.parametrize("name", RULES)
def test_a_rule_is_found_in_spite_of_wrong_labels(grid_model, name):
    rng = np.random.default_rng(0)
    true, false = labelled(RULES[name], rng, 20)
    examples, counters = [*true[1:], false[0]], [true[0], *false[1:]]
    learned = grid_model.learn("x", *examples, counter_examples=counters, using=USING)
    model = grid_model.with_concepts(learned.to_toml())

    def wrong(examples, counters):
        missed = [i for i, one in enumerate(examples, 1) if not model.detect("x", one)]
        matched = [i for i, one in enumerate(counters, 1) if model.detect("x", one)]
        return [f"image {i} (an example without a match)" for i in missed] + [
            f"image {i} (a counter-example with a match)" for i in matched
        ]

    assert list(learned.unexplained) == wrong(examples, counters)
    assert learned.explained == 40 - len(learned.unexplained) >= 38
    assert not learned.warnings
    assert len(wrong(*labelled(RULES[name], rng, 20))) <= 3


def test_labels_at_random_are_refused_or_doubted(grid_model):
    pictures = labelled(
        lambda bars: hash(tuple(map(tuple, bars))) % 2 == 0, np.random.default_rng(1), 12
    )
    try:
        doubt = grid_model.learn(
            "x", *pictures[0], counter_examples=pictures[1], using=USING
        ).warnings[0]
    except ZeroCError as error:
        doubt = str(error)
    assert "by chance" in doubt or "no rule was found" in doubt


def test_an_intricate_shape_among_others_is_learned_from_one_picture(grid_model):
    rng = np.random.default_rng(0)

    def comb(teeth):
        cells = np.zeros((rng.integers(3, 6), 2 * teeth - 1), int)
        cells[0] = cells[:, ::2] = 1
        return np.rot90(
            cells.repeat([1, rng.integers(1, 4)] * (teeth - 1) + [1], axis=1), rng.integers(4)
        )

    def scene(teeth):
        others = [[L, T, U, PLUS, F, A, E][i] for i in rng.integers(7, size=2)]
        return beside(*((one > 0) * rng.integers(1, 4) for one in [comb(teeth), *others]))

    true, false = [scene(4) for _ in range(9)], [scene(3) for _ in range(9)]
    learned = grid_model.learn("x", false[0], *true, counter_examples=false[1:])
    assert learned.explained == 17
    assert [bool(grid_model.detect("x", scene(teeth))) for teeth in (3, 4) * 3] == [False, True] * 3


def test_boxes_teach_which_object_to_select(grid_model):
    square, bar, block = framed(np.zeros((1, 1), int), 1), grid("2222"), grid("33 33")
    pictures = [beside(bar, square, block), beside(bar, block, block), beside(L, block, grid("22"))]
    boxes = [(0, 6, 5, 11), (0, 0, 3, 6), (0, 0, 5, 6)]
    pictures[1][1, 1:5] = pictures[1][2, 1:5] = 2
    learned = grid_model.learn("x", *pictures, box=boxes, rule=True)
    assert learned.conditions == ["never: an object is larger than it"]
    assert (learned.explained, learned.unexplained) == (9, ())
    with pytest.raises(ZeroCError, match="no object in this box"):
        grid_model.learn("x", pictures[0], box=(4, 0, 5, 2), rule=True)


def test_a_few_pictures_get_a_rule_only_if_nothing_is_shared(grid_model):
    pictures = [beside(F), beside(F * 2), beside(F * 3)]
    others = [beside(L), beside(U), beside(T)]
    assert grid_model.learn("x", *pictures, counter_examples=others).explained is None
    doubtful = grid_model.learn("y", *pictures, pictures[0], counter_examples=[*others, F])
    assert doubtful.explained == 7
    with pytest.raises(ZeroCError, match="needs counter-examples"):
        grid_model.learn("z", *pictures, rule=True)


def test_classes_of_drawings():
    rng, model = np.random.default_rng(0), zeroc.load("drawing")

    def drawn(kind):
        sheet, at = Sheet(130, 260), complex(*rng.uniform(60, 70, 2))
        if kind == "flag":
            sheet.draw(FLAG, at, rng.uniform(1, 1.8), rng.uniform(0, 360))
        else:
            sheet.draw(SQUARE, at, rng.uniform(1.7, 2), rng.uniform(0, 360))
            inside, outside = (ring(14), TRIANGLE)[:: 1 if kind == "ringed" else -1]
            sheet.draw(inside, at, rng.uniform(1, 1.3))
            sheet.draw(outside, at + 130, rng.uniform(1, 1.3))
        return sheet.image

    kinds = ["flag", "ringed", "pointed"]
    learned = model.learn_classes({kind: [drawn(kind) for _ in range(5)] for kind in kinds})
    assert [one.explained for one in learned] == [15] * 3
    assert [model.classify(drawn(kind), kinds).label for kind in kinds * 2] == kinds * 2


def test_a_drawing_with_too_many_lines_gets_a_rule_without_them(monkeypatch, tmp_path):
    monkeypatch.setattr(limits, "RULE_THINGS", 6)
    model, files = zeroc.load("drawing"), []
    for index, rings in enumerate([2] * 6 + [1, 3] * 3):
        sheet = Sheet(120, 260)
        for place in range(rings):
            sheet.draw(ring(13 + index / 2), 40 + 60 * place + 35j)
        for place in range(8 if index == 4 else 1):
            sheet.draw([[-15j, 15j]], 20 + 30 * place + 90j)
        files.append(tmp_path / f"{index}.png")
        sheet.image.save(files[-1])
    learned = model.learn("x", *files[:6], counter_examples=files[6:])
    assert learned.explained == 12
    assert '{ parts = { it = "circle" }, min = 2, max = 2 }' in learned.to_toml()
    with pytest.raises(ZeroCError) as refusal:
        model.learn("y", *files[:6], counter_examples=files[6:], using="line,circle")
    assert str(refusal.value).startswith(f"{files[4]}: 8 matches of 'line'")


@pytest.mark.parametrize(
    ("task", "color", "labels"),
    [("00d62c1b", 4, ["hole"]), ("d2abd087", 2, ["object", "area = 6"])],
)
def test_a_selector_of_a_real_arc_task(grid_model, task, color, labels):
    task = arckit.load_single(task)
    boxed = [
        (before, (rows.start, columns.start, rows.stop, columns.stop))
        for before, after in task.train[:3]
        for rows, columns in ndimage.find_objects(ndimage.label(after == color)[0])
    ]
    grids, boxes = zip(*boxed, strict=True)
    rule = grid_model.learn("chosen", *grids, box=boxes, rule=True)
    assert rule.parts == {"it": labels}
    ((before, after),) = task.test
    found = zeroc.load().with_concepts(rule.to_toml()).detect("chosen", before, all=True)
    assert np.array_equal(np.any([match.mask for match in found], 0), after == color)


@pytest.mark.parametrize("label", ["area", "area = 0", "area = six", "area = #"])
def test_an_area_is_a_number(grid_model, label):
    with pytest.raises(ZeroCError, match="area = 6"):
        grid_model.with_concepts(f'x.parts.it = "{label}"').check("x")
