"""Examples in boxes as people draw them. What is drawn where is the oracle."""

import numpy as np
import pytest
from counted import counted, learned, plotted, scanned
from PIL import Image
from plotted import BODY, DOT, HUMPS, RING, Plot, row

from zeroc.concepts.ink import LEAD, OWN
from zeroc.ink.capture import Capture
from zeroc.ink.junctions import undotted
from zeroc.ink.planes import mapped
from zeroc.ink.sheet import Sheet

PLACES = row(4, 250) + row(4, 650)
PLATES = [[x - 24j, x + 24j] for x in (-9, 9)]


@pytest.mark.parametrize("shift", [0, 0.5])
def test_bold_plates_in_a_tight_box_keep_their_wires(tmp_path, shift):
    places = [at + shift for at in PLACES]
    plot = Plot().draw(PLATES, *places, pen=1.45).draw([[-90, -12], [12, 90]], *places, pen=0.45)
    path = plotted(plot, tmp_path)
    assert counted(path, PLACES[0], 29, 14) == len(places)
    assert learned(path, (221, 186, 279, 214)).standard.leads == 2


def test_a_junction_in_a_narrow_box_does_not_take_the_symbol_with_it(tmp_path):
    plot = Plot().draw([*RING, [-50j, -400j]], *PLACES, size=0.11, pen=0.4)
    dot = PLACES[0] - 13j
    plot.draw(DOT, dot, size=0.45, filled=True, pen=0.2).draw([[0, -60]], dot, pen=0.4)
    assert counted(scanned(plot, tmp_path), PLACES[0] - 5j, 15, 10) == len(PLACES)


def test_a_frame_that_is_full_of_words_is_still_the_symbol(tmp_path):
    frame = [[-130 - 130j, 130 - 130j, 130 + 130j, -130 + 130j, -130 - 130j]]
    plot = Plot().draw(frame, *PLACES, pen=0.24)
    for at in PLACES:
        for down, line in enumerate(["BUS MODE", "GND HOLD"] * 3):
            plot.write(line, at + 40j * (down - 2.5) - 10, 42)
    assert not learned(plotted(plot, tmp_path), (114, 64, 386, 336)).is_word


def test_a_wire_that_crosses_a_coil_leaves_it_whole(tmp_path):
    frame = [[-60, -85], [60, 85], [-85 - 50j, -85 + 50j], [85 - 50j, 85 + 50j]]
    plot = Plot().draw(HUMPS + frame, *PLACES, pen=0.5).draw([[-90j, 90j]], PLACES[0] + 3, pen=0.5)
    pattern = learned(scanned(plot, tmp_path), (230, 136, 255, 264))
    assert pattern.standard.size * pattern.pixel == pytest.approx(124, abs=6)


@pytest.mark.parametrize("size", [0.08, 0.1])
def test_a_speck_beside_a_small_example_is_no_part_of_it(tmp_path, size):
    plot = Plot().border().draw([*RING, [50j, 400j]], *PLACES, size=size, pen=0.3)
    plot.draw(DOT, PLACES[0] - 6 + 12j, size=0.2, filled=True, pen=0.1)
    assert counted(scanned(plot, tmp_path), PLACES[0] + 5j, 13, 10) == len(PLACES)


def test_a_zigzag_is_no_word(tmp_path):
    teeth = [x + 12j * (-1) ** n for n, x in enumerate(np.linspace(-20, 20, 7))]
    plot = Plot().draw([[-70, -24, *teeth, 24, 70]], *PLACES, pen=0.35)
    plot.write("R1", PLACES[0] - 20 - 26j, 22).write("27", PLACES[0] - 20 + 26j, 22)
    assert not learned(scanned(plot, tmp_path), (234, 172, 266, 228)).is_word


def test_small_rings_at_the_ends_of_wires_are_no_letters(tmp_path):
    rings = [list(x + np.array(RING[0]) * 0.1) for x in (-16, 16)]
    button = [*rings, [-20 - 12j, 20 - 12j], [-12j, -26j], [-80, -21], [21, 80]]
    page = Image.open(scanned(Plot().draw(button, PLACES[0], pen=0.35), tmp_path))
    capture = Capture(Sheet(np.array(page)), (220, 172, 260, 228))
    rows, columns = np.indices(capture.ink.shape)
    offsets = mapped(capture.pose, columns + 1j * rows) - PLACES[0]
    text = abs(abs(offsets.real) - 16 + 1j * offsets.imag) < 7  # As the reader may take them.
    roles = capture.roles(np.zeros_like(text), text)
    assert np.isin(roles[text & capture.ink], (OWN, LEAD)).all()


@pytest.mark.parametrize(
    "other",
    [[[-27 + 60j, -27 - 15j, -70 - 15j]], [[16 - 7j, 24 + 12j, 36, 22 - 20j, 40 - 22j, 44 + 20j]]],
    ids=["wire", "scribble"],
)
def test_ink_that_reaches_into_the_box_is_outvoted(tmp_path, other):
    earth = [[-16 - 8j, 16 - 8j, 9j, -16 - 8j], [-8j, -90j]]
    plot = Plot().border().draw(earth, *PLACES, pen=0.45).draw(other, PLACES[0], pen=0.6)
    assert counted(scanned(plot, tmp_path), PLACES[0], 24, 32) == len(PLACES)


@pytest.mark.parametrize("beside", [[27j], [27j, -27j]], ids=["end", "middle"])
def test_an_example_in_a_bank_gains_no_side_of_its_neighbours(tmp_path, beside):
    places = PLACES + [PLACES[0] + step for step in beside]
    path = scanned(Plot().draw(BODY, *places, size=0.45, pen=0.5), tmp_path)
    pattern = learned(path, (230, 160, 270, 240))
    assert pattern.standard.leads == 2
    assert min(pattern.standard.sides) * pattern.pixel == pytest.approx(26, abs=2)
    assert counted(path, PLACES[0], 20, 40) == len(places)


def test_a_blot_where_two_words_meet_on_a_frame_is_no_junction():
    own, other = np.zeros((2, 80, 120), bool)
    own[27:54, 27:91], own[31:50, 31:87] = True, False
    own[37:44] = False  # Here the leads part the frame in two.
    rows, columns = np.indices(own.shape)
    own |= np.hypot(rows - 30, columns - 46) < 5.5
    own[30:44, 45:48], other[18:27, 52:54] = True, True
    darkness = (own | other).astype(np.float32)
    assert np.array_equal(undotted(darkness, own, other & ~own, 22, 3.5), darkness)
