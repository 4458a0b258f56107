"""Copies that a written layout misses in a scan. What is drawn where is the oracle."""

import pytest
from counted import scanned
from plotted import Plot, row

import zeroc
from zeroc.match import repeats

GROUND = [[-60j, 0], [-14, 14, 15j, -14]]
UPRIGHT, TURNED = row(5, 250), row(5, 650)


def counted_without(monkeypatch, folder, turned):
    """As if the layout saw none of the symbols in the lower row."""
    plot = Plot().draw(GROUND, *UPRIGHT, pen=0.4).draw(GROUND, *turned, turn=90, pen=0.4)
    whole = repeats.with_repeats
    monkeypatch.setattr(
        repeats,
        "with_repeats",
        lambda figure, fits, scene: whole(figure, [f for f in fits if f.box[0] < 450], scene),
    )
    (page,) = zeroc.load("drawing").count(["signal-ground"], scanned(plot, folder)).pages
    return sorted(page.matches, key=lambda one: one.box[0])


def test_a_missed_copy_is_found_by_the_ink_of_the_others(monkeypatch, tmp_path):
    *others, last = counted_without(monkeypatch, tmp_path, TURNED[:1])
    assert len(others) == len(UPRIGHT)
    top, _, bottom, right = last.box
    assert (top, bottom, right) == pytest.approx((650 - 14, 650 + 14, 200 + 15), abs=5)
    assert (last.turn - others[0].turn) % 360 == pytest.approx(90, abs=5)
    assert last.size == pytest.approx(others[0].size, rel=0.05)


def test_ink_that_the_layout_mostly_rejects_is_not_borrowed(monkeypatch, tmp_path):
    assert len(counted_without(monkeypatch, tmp_path, TURNED)) == len(UPRIGHT)
