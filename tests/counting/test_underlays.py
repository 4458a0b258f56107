"""Black symbols on a plan that is printed in grey. What is drawn where is the oracle."""

import numpy as np
import pytest
from counted import counted, plotted, scanned
from plotted import DOT, RING, Plot, row

PLACES = row(4, 250) + row(4, 650)
TROFFER = [[-20 - 10j, 20 - 10j, 20 + 10j, -20 + 10j, -20 - 10j, 20 + 10j]]
DOWNLIGHT = [list(0.3 * np.array(RING[0]))]
FORMS = pytest.mark.parametrize("form", [plotted, scanned])


@FORMS
@pytest.mark.parametrize("grey", [0.45, 0.6])
def test_fixtures_that_fill_the_cells_of_a_ceiling_grid_are_counted(tmp_path, form, grey):
    plot, places = Plot(), [at for y in range(190, 800, 120) for at in row(8, y, 420, 120)]
    plot.draw([[0, 1120]], *(360 + 1j * y for y in range(140, 860, 20)), color=[grey] * 3, pen=0.5)
    plot.draw([[0, 700j]], *(x + 140j for x in range(360, 1500, 40)), color=[grey] * 3, pen=0.5)
    plot.draw(TROFFER, 150 + 150j, *places, pen=0.6)
    assert counted(form(plot, tmp_path), 150 + 150j, 15, 25) == 1 + len(places)


@FORMS
def test_a_grey_wall_under_a_ring_is_no_fill_and_a_black_dot_on_it_is(tmp_path, form):
    plot = Plot().draw([[4 - 140j, 4 + 140j]], *PLACES[2:], color=[0.55] * 3, pen=3)
    plot.draw(DOWNLIGHT, *PLACES, pen=0.6).draw(DOT, *PLACES[-2:], size=0.7, filled=True)
    assert counted(form(plot, tmp_path), PLACES[0], 20, 20) == len(PLACES) - 2


@FORMS
def test_a_grey_fill_is_the_symbol_s_own(tmp_path, form):
    plot = Plot().draw(DOWNLIGHT, *PLACES[4:], color=[0.35] * 3, filled=True)
    plot.draw([[-140j, -15j], [15j, 140j]], *PLACES, color=[0.65] * 3, pen=0.6)
    assert counted(form(plot.draw(DOWNLIGHT, *PLACES, pen=0.6), tmp_path), PLACES[0], 20, 20) == 4


def test_the_cells_of_a_grey_grid_are_no_plain_frames(tmp_path):
    plot, frame = Plot(), [TROFFER[0][:-1]]
    plot.draw([[0, 400]], *(700 + 1j * y for y in range(400, 441, 20)), color=[0.8] * 3, pen=0.5)
    plot.draw([[0, 40j]], *(x + 400j for x in range(700, 1101, 40)), color=[0.8] * 3, pen=0.5)
    plot.draw(frame, 1300 + 410j, color=[0.8] * 3, pen=0.5).draw(frame, *PLACES, pen=0.6)
    assert counted(scanned(plot, tmp_path), PLACES[0], 15, 25) == len(PLACES)
