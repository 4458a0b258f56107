"""Symbols that hold other symbols, or stand in other ways. What is drawn where is the oracle."""

import numpy as np
import pytest
from counted import counted, learned, plotted, scanned
from PIL import Image
from plotted import RING, Plot, row

import zeroc
from zeroc.packs.drawing.view import DrawingReading

UPPER, LOWER = row(4, 250), row(4, 650)
BLADE = [[-150j, -25j], [-14 - 28j, 25j, 150j]]


def moved(strokes, by, size=1):
    return [[by + size * point for point in stroke] for stroke in strokes]


def totals(path, **boxes):
    model = zeroc.load("drawing")
    for name, box in boxes.items():
        model.learn(name, path, box=box)
    return model.count(list(boxes), path).totals


@pytest.mark.parametrize("saved", [plotted, scanned])
def test_two_poles_on_a_link_are_one_new_symbol(tmp_path, saved):
    pole = [*BLADE, [-20 - 16j, -4 - 20j, 6 + 14j, -10 + 18j, -20 - 16j]]
    plot = Plot().border().draw(pole, *UPPER, pen=0.4)
    plot.draw([*pole, *moved(pole, 70), [2, 55]], *LOWER, pen=0.4)
    plot.wire(UPPER[0] - 150j, UPPER[-1] - 150j)  # It connects the single ones.
    found = totals(saved(plot, tmp_path), single=(195, 172, 305, 214), double=(595, 172, 705, 284))
    assert found == {"single": 4, "double": 4}


def test_a_contact_is_not_counted_again_in_a_switch_that_is_shorter_than_it(tmp_path):
    contact = [[-150j, -25j], [-14 - 28j, 25j, 45j]]
    clock = [*moved(RING, -44, 0.3), [-50 - 10j, -44, -35], [-29, -7]]
    plot = Plot().border().draw(contact, UPPER[0], pen=0.4).draw(BLADE, *UPPER[1:], pen=0.4)
    plot.draw([*BLADE, *clock], *LOWER, pen=0.4)
    found = totals(
        scanned(plot, tmp_path), contact=(195, 180, 305, 208), timer=(595, 134, 705, 208)
    )
    assert found == {"contact": 4, "timer": 4}


def test_a_contact_on_the_stem_of_a_sensor_is_a_part_of_it(tmp_path):
    sensor = [[-90 - 11j, -40 - 11j, -40 + 11j, -90 + 11j, -90 - 11j], [-40, -1]]
    contact = [[-150j, -20j, 10 - 20j], [10 - 20j, -10 + 20j, -10 + 150j]]
    plot = Plot().draw([*sensor, *contact], *UPPER, pen=0.4)
    pattern = learned(scanned(plot, tmp_path), (200, 104, 300, 216))
    assert pattern.standard.size * pattern.pixel == pytest.approx(102, abs=6)


@pytest.mark.parametrize("saved", [plotted, scanned])
def test_a_switch_in_a_plan_counts_without_its_wire(tmp_path, saved):
    arms = [[sign * at for at in (8 - 12j, 24 - 40j, 33 - 35j)] for sign in (1, -1)]
    plot = Plot().border().draw([*moved(RING, 0, 0.28), *arms], *UPPER, *LOWER, pen=0.4)
    plot.draw([[-14j, -150j]], *UPPER, *LOWER[:2], pen=0.4)
    assert counted(saved(plot, tmp_path), UPPER[0], 46, 40) == 8


def test_a_wall_along_the_example_is_not_asked_of_its_copies(tmp_path):
    tube = [[-70, 70], [-70 - 8j, -70 + 8j], [70 - 8j, 70 + 8j], [-6 + 6j, 6 - 6j]]
    plot = Plot().border().draw(tube, *UPPER, *LOWER, pen=0.4)
    plot.draw([[-140 - 8j, 140 - 8j]], UPPER[0], pen=0.4)
    assert counted(scanned(plot, tmp_path), UPPER[0], 11, 74) == 8


def test_a_word_in_a_ring_is_not_joined_to_the_label_beside_it(tmp_path):
    plot = Plot().draw([*RING, [-150j, -50j], [50j, 150j]], *UPPER, *LOWER, size=0.7, pen=0.4)
    for number, at in enumerate(UPPER + LOWER):
        plot.write("Hz" if at in UPPER else "Wh", at, 44)
        plot.write(f"P{number}", at + 70 + 30j * (number % 2), 44)
    path = plotted(plot, tmp_path)
    assert [one.text for one in learned(path, (205, 160, 295, 240)).ink.captions] == ["Hz"]
    assert counted(path, UPPER[0], 45, 40) == 4


def test_a_word_may_turn_over_with_its_symbol(tmp_path):
    frame = [[-40 - 40j, 40 - 40j, 40 + 40j, -40 + 40j, -40 - 40j], [-40 - 25j, 40 - 25j]]
    plot = Plot().border().draw(frame, *UPPER, *LOWER, pen=0.4)
    for at in UPPER + LOWER:
        plot.write("Wh", at - 8j, 20).write("P >", at + 18j, 20)
    page = np.array(Image.open(path := scanned(plot, tmp_path)))
    page[580:720, 130:570] = page[580:720, 130:570][::-1, ::-1]
    Image.fromarray(page).save(path)
    assert counted(path, UPPER[0], 45, 45) == 8


def test_a_wired_pole_is_no_letter_in_a_file_that_has_its_own(tmp_path, monkeypatch):
    poles = [one for by in (0, 70, 140, 210) for one in moved(BLADE, by)]
    plot = Plot().draw(poles, UPPER[0], pen=0.4).write("KM1", UPPER[0] + 250, 24)
    monkeypatch.setattr(DrawingReading, "text_at", lambda _, points, *__: 1.0 * (points.real < 210))
    pattern = learned(plotted(plot, tmp_path), (195, 180, 305, 417))
    assert pattern.standard.size * pattern.pixel == pytest.approx(225, abs=6)
