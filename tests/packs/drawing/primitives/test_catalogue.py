"""The symbols here have other proportions than the catalogue's."""

import numpy as np
import pytest
from penned import Sheet, found_at, middle, ring
from plotted import Plot, row

LEADS = [[-60, -30], [30, 60]]
ZIGZAG = [-30, *(-25 + 10 * n + 10j * (-1) ** n for n in range(6)), 30]
ELECTRICAL = {
    "resistor": [ZIGZAG, *LEADS],
    "capacitor": [[-5 - 20j, -5 + 20j], [5 - 20j, 5 + 20j], [-50, -5], [5, 50]],
    "inductor": [np.add(ring(7.5, 180, 180)[0], x) for x in (-22.5, -7.5, 7.5, 22.5)] + LEADS,
    "diode": [[-15 - 16j, 14, -15 + 16j, -15 - 16j], [14 - 16j, 14 + 16j], [-50, -15], [14, 50]],
    "ground": [[-45j, 0], [-22, 22], [-14 + 8j, 14 + 8j], [-6 + 16j, 6 + 16j]],
    "amplifier": [
        [-32 - 36j, 36, -32 + 36j, -32 - 36j],
        [-60 - 18j, -32 - 18j],
        [-60 + 18j, -32 + 18j],
        [36, 60],
    ],
    "bipolar": [
        [-45, -10],
        [-10 - 19j, -10 + 19j],
        [-10 - 7j, 16 - 23j, 16 - 50j],
        [-10 + 7j, 16 + 23j, 16 + 50j],
        [16 + 23j, 6 + 21j, 10 + 15j, 16 + 23j],
    ],
    "mosfet": [
        [-45, -17],
        [-17 - 15j, -17 + 15j],
        [-10 - 21j, -10 + 21j],
        [-10 - 14j, 14 - 14j, 14 - 50j],
        [-10 + 14j, 14 + 14j, 14 + 50j],
    ],
}
DIAGRAMS = {
    "box": [[-55 - 30j, 55 - 30j, 55 + 30j, -55 + 30j, -55 - 30j]],
    "diamond": [[-40, -34j, 40, 34j, -40]],
    "arrow": [[-55, 50], [34 - 8j, 50, 34 + 8j]],
    "door": [[-25 + 25j, -25 - 30j], np.add(ring(55, 270, 90)[0], -25 + 25j)],
}


@pytest.mark.parametrize(("symbols", "turn"), [(ELECTRICAL, 0), (ELECTRICAL, 90), (DIAGRAMS, 0)])
def test_written_symbols_are_counted_with_no_example(model, symbols, turn):
    sheet = Sheet(340, 680)
    spots = [complex(x, y) for y in (85, 255) for x in (85, 255, 425, 595)]
    for strokes, spot in zip(symbols.values(), spots, strict=False):
        sheet.draw(strokes, spot, turn=turn)
    (page,) = model.count(list(symbols), sheet.image).pages
    assert page.counts == dict.fromkeys(symbols, 1)
    for name, spot in zip(symbols, spots, strict=False):
        assert found_at([match for match in page.matches if match.concept == name], [spot], 50)


def test_a_concept_of_ones_own_hides_the_written_one(model):
    sheet = Sheet(170, 340)
    sheet.draw(ELECTRICAL["resistor"], 85 + 85j)
    round_ = sheet.draw(ring(30), 255 + 85j)
    mine = model.with_concepts('[resistor]\nparts = { body = "circle" }')
    assert found_at(mine.detect("resistor", sheet.image, all=True), [middle(round_)])


def test_a_door_is_found_under_the_notes_in_its_swing(model, tmp_path):
    leaf = [0, -140j, 6 - 140j, 6, 0]
    swing = 140 * np.exp(1j * np.linspace(np.radians(-87.5), 0, 24))
    notes = [[30 - 30j, 90 - 25j, 40 - 80j, 260 - 90j], [70 + 80j, 70 - 60j]]
    spots = row(3, 400, step=420)
    plot = Plot(700, 1400).draw([leaf, swing], *spots).draw(notes, *spots[1:])
    found = model.detect("door", plot.save(tmp_path / "plan.pdf"), all=True)
    assert found_at(found, [spot + 70 - 70j for spot in spots], 30)
