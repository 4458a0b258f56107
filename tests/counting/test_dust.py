"""Specks on a scan, and dots that are drawn on purpose. What is drawn where is the oracle."""

import numpy as np
import pytest
from counted import counted, learned, scanned
from plotted import COIL, DOT, Plot, row

import zeroc

PLACES = row(4, 250) + row(4, 650)
BOX = 228, 170, 272, 230


def coils(dotted, dusty):
    plot = Plot().border().draw([*COIL, [-150, -50], [50, 150]], *PLACES, size=0.45, pen=0.4)
    dots = [at - 12 - 5j for at in dotted] + (row(14, 420, 90, 70) if dusty else [])
    return plot.draw(DOT, *dots, size=0.3, filled=True, pen=0.1)


@pytest.mark.parametrize(
    ("dotted", "dusty", "expected"), [(1, True, len(PLACES)), (1, False, 1), (3, True, 3)]
)
def test_a_dot_is_dust_if_no_copy_has_it_and_the_paper_is_dusty(tmp_path, dotted, dusty, expected):
    path = scanned(coils(PLACES[:dotted], dusty), tmp_path)
    assert counted(path, PLACES[0], 22, 30) == expected


def test_full_stops_are_no_dust(tmp_path):
    plot = coils(PLACES[:1], dusty=False)
    for at in row(8, 450, 120, 150):
        plot.write("i. e. 1.5", at, 30)
    assert not learned(scanned(plot, tmp_path), BOX).ink.dust


def test_the_size_of_the_dust_is_stored(tmp_path):
    path = scanned(coils(PLACES[:1], dusty=True), tmp_path)
    text = zeroc.load("drawing").learn("coil", path, box=BOX).to_toml()
    model = zeroc.load("drawing").with_concepts(text)
    assert np.isclose(model._library.concepts["coil"].figure.ink.dust, 7, atol=2)
    assert model.count(["coil"], path).totals == {"coil": len(PLACES)}
    with pytest.raises(zeroc.ZeroCError, match="dust"):
        model.with_concepts(text.replace("ink.dust = ", "ink.dust = -"))
