"""Other ink on the example or on its copies, and look-alikes. What is drawn where is the oracle."""

import numpy as np
import pytest
from counted import counted, plotted, scanned
from PIL import Image
from plotted import BODY, COIL, DOT, LAMP, RING, Plot, row

HOOK = [[50 - 10j, 66 - 10j, 66 + 14j, 58 + 20j]]


@pytest.mark.parametrize("saved", [plotted, scanned])
def test_a_label_that_touches_the_example_is_not_sought(tmp_path, saved):
    places = row(5, 300) + row(5, 700)
    plot = Plot().draw(COIL, *places).write("Relay 48", places[0] - 39j, 31)
    assert counted(saved(plot, tmp_path), places[0], 52) == len(places)


@pytest.mark.parametrize("saved", [plotted, scanned])
def test_a_value_that_touches_its_frame_is_not_sought(tmp_path, saved):
    places = row(5, 300) + row(5, 700)
    plot = Plot().draw(BODY, *places)
    values = ["470K", "220R", "10K", "1K5", "33K", "680", "2K2", "47R", "100K", "56K"]
    for at, value in zip(places, values, strict=True):
        plot.write(value, at, 56 if value == "470K" else 44)
    assert counted(saved(plot, tmp_path), places[0], 36, 100) == len(places)


@pytest.mark.parametrize("saved", [plotted, scanned])
def test_a_hook_that_most_places_lack_stays_the_example_s(tmp_path, saved):
    hooked, plain = row(2, 200), row(5, 500) + row(5, 800)
    plot = Plot().draw(COIL, *hooked, *plain).draw(HOOK, *hooked)
    assert counted(saved(plot, tmp_path), hooked[0], 40, 76) == len(hooked)


def test_the_copies_of_a_blotchy_example_are_no_variant(tmp_path):
    places = row(5, 300) + row(5, 700)
    gray = np.array(Image.open(scanned(Plot().draw(LAMP, *places), tmp_path)))
    faded = gray[270:330, 170:230]
    faded[:] = 255 - (255 - faded) * 0.45
    Image.fromarray(gray).save(tmp_path / "blotchy.png")
    assert counted(tmp_path / "blotchy.png", places[0]) == len(places)


@pytest.mark.parametrize("saved", [plotted, scanned])
def test_a_wire_through_the_example_is_not_sought(tmp_path, saved):
    places = row(5, 300) + row(5, 700)
    plot = Plot().draw(RING, *places, size=0.3).wire(places[0] - 150j, places[0] + 150j)
    for at in places[1:]:
        plot.wire(at - 15j, at - 150j).wire(at + 15j, at + 150j)
    assert counted(saved(plot, tmp_path), places[0], 22, 22) == len(places)


@pytest.mark.parametrize("saved", [plotted, scanned])
def test_a_copy_under_a_revision_cloud_is_counted(tmp_path, saved):
    places = row(5, 300) + row(5, 700)
    plot = Plot().draw(LAMP, *places)
    crest = [list(22 * np.exp(1j * np.linspace(np.pi, 2 * np.pi, 12)))]
    for at in places[2:4]:
        plot.draw(crest, *(at + 10j + 44 * n for n in range(-3, 4)))
    assert counted(saved(plot, tmp_path), places[0]) == len(places)


def transistor(outwards):
    tip, way = (26 + 26j, 1 + 1j) if outwards else (2 + 6j, -1 - 1j)
    arrow = [tip, tip - way * (9 + 3.2j), tip - way * (9 - 3.2j), tip]
    return [[-20j, 20j], [-60, 0], [-4j, 28 - 28j, 28 - 70j], [4j, 28 + 28j, 28 + 70j]], [arrow]


@pytest.mark.parametrize("saved", [plotted, scanned])
def test_a_relative_whose_small_part_has_moved_is_not_counted_with_it(tmp_path, saved):
    plot, places = Plot(), {True: row(4, 250), False: row(5, 500) + row(5, 750)}
    for outwards, some in places.items():
        strokes, arrow = transistor(outwards)
        plot.draw(strokes, *some, pen=0.6).draw(arrow, *some, filled=True, pen=0.2)
    assert counted(saved(plot, tmp_path), places[True][0] - 5, 60, 45) == len(places[True])


def test_rings_are_told_from_the_same_ring_in_a_word(tmp_path):
    places = row(3, 300) + [200 + 600j + 34 * n for n in range(4)]
    plot = Plot().draw(RING, *places, size=0.2)
    for at in row(4, 800):
        plot.draw(RING, at, size=0.2).wire(at - 18 - 10j, at - 18 + 10j)
        plot.wire(at + 17 + 10j, at + 17 - 10j, at + 27 - 10j)
    assert counted(scanned(plot, tmp_path), places[0], 16, 16) == len(places)


def test_a_copy_under_the_file_s_own_text_is_counted_but_not_one_that_holds_it(tmp_path):
    places, lettered = row(5, 300), row(2, 700)
    plot = Plot().draw(COIL, *places, *lettered).write("Relay 48", places[1] - 36j, 31)
    plot.write("Relay 48", places[2] - 36j, 31).write("see the schedule", places[3] + 20j, 22)
    for at in lettered:
        plot.write("AC", at - 24 - 8j, 28)
    assert counted(plotted(plot, tmp_path), places[0], 52) == len(places)


def test_a_wall_through_the_box_of_a_tag_is_not_the_symbol(tmp_path):
    plot = Plot().draw([[0, 700]], 100 + 326j, pen=1.4).draw([[0, 70]], *row(5, 800), pen=1.4)
    for at in row(3, 300) + row(4, 550):
        plot.write("P-2", at)
    assert counted(plotted(plot, tmp_path), 196 + 302j, 28, 38) == 7


@pytest.mark.parametrize("saved", [plotted, scanned])
def test_a_bar_on_a_wire_is_told_from_a_fork_and_from_the_top_of_a_box(tmp_path, saved):
    plot, bar = Plot(), [[-30, 30], [0, -120j]]
    plot.draw(bar, *row(4, 250)).draw([*bar, [-30, -30 + 150j, 30 + 150j, 30]], *row(3, 500))
    plot.draw([*bar, [-30, -30 + 120j], [30, 140]], *row(3, 850))
    assert counted(saved(plot, tmp_path), 200 + 240j, 20, 38) == 4


PLATES = [[-12 - 32j, -12 + 32j], [12 - 32j, 12 + 32j, 22 + 32j, 22 - 32j, 12 - 32j]]
ARROW = [[-14 + 28j, 0, 14 + 28j], [0, 90j]]


@pytest.mark.parametrize("saved", [plotted, scanned])
@pytest.mark.parametrize("reach", [52, 66], ids=["within", "beyond"])
def test_a_junction_at_the_edge_of_the_box_is_no_part_of_the_symbol(tmp_path, saved, reach):
    """The plain capacitors would be counted if the plate on that wire were lost."""
    places, at = row(5, 300), 200 + 300j
    plot = Plot().draw([*PLATES, [-12, -130]], *places).draw([[22, 130]], *places[1:])
    plot.draw([PLATES[0], [12 - 32j, 12 + 32j], [-12, -130], [12, 130]], *row(5, 700))
    plot.wire(at + 22, at + reach).wire(at + reach - 150j, at + reach + 150j)
    plot.draw(DOT, at + reach, filled=True)
    assert counted(saved(plot, tmp_path), at, 40, 60) == len(places)


@pytest.mark.parametrize("saved", [plotted, scanned])
def test_a_dashed_line_through_the_box_is_no_part_of_the_symbol(tmp_path, saved):
    places = row(3, 300) + row(5, 700)
    plot = Plot().draw(COIL, *places).draw([[0, 16]], *row(40, 352, 40, 24))
    assert counted(saved(plot, tmp_path), places[0]) == len(places)


@pytest.mark.parametrize("saved", [plotted, scanned])
def test_an_arrow_is_not_found_in_the_diodes_that_hold_its_strokes(tmp_path, saved):
    diode = [[0, 28 + 56j, -28 + 56j, 0], [-28, 28], [-90j, 140j]]
    plot = Plot().draw(ARROW, *row(4, 250)).draw(diode, *row(3, 650))
    assert counted(saved(plot, tmp_path), 200 + 275j, 32, 22) == 4


def test_other_designators_may_stand_in_a_gate(tmp_path):
    gate = [[-90 - 70j, 90 - 70j, 130, 90 + 70j, -90 + 70j, -90 - 70j], [130, 170], [-90, -140]]
    places = row(3, 300, step=400)
    plot = Plot().draw(gate, *places)
    for at, name in zip(places, ("U38", "IC412", "U7B"), strict=True):
        plot.write(name, at, 32)
    assert counted(plotted(plot, tmp_path), places[0] + 20, 80, 125) == len(places)
