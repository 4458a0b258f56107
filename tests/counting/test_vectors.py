"""What a vector file tells beyond its pixels. What is drawn where is the oracle."""

import numpy as np
import pytest
from counted import counted, plotted, scanned
from plotted import BODY, COIL, RING, Plot, row

from zeroc import load

SMALL_RING = [list(np.array(RING[0]) / 5)]
SUPPLY = [*SMALL_RING, [10j, 30j]]
STROKES = {
    "O": [list(10 * np.exp(1j * np.linspace(0, 2 * np.pi, 49)))],
    "L": [[-6 - 10j, -6 + 10j, 8 + 10j]],
}
TRANSISTOR = [
    *RING,
    [-14 - 26j, -14 + 26j],
    [-14, -70],
    [-14 - 8j, 24 - 40j, 24 - 70j],
    [-14 + 8j, 24 + 40j, 24 + 70j],
]


def arrow(way):
    """On the transistor's lower leg."""
    along = way * (38 + 32j) / abs(38 + 32j)
    return [[5 + 24j + along * one for one in (9, -7 + 7j, -7 - 7j, 9)]]


def spell(plot, text, at):
    """As a CAD program does: unpainted text, and then its strokes."""
    plot.steps.append("q 3 Tr")
    plot.write(text, at, 30).steps.append("Q")
    for number, letter in enumerate(text):
        plot.draw(STROKES[letter], at + 22 * (number - (len(text) - 1) / 2) + 2)
    return plot


def test_the_page_without_its_words_is_the_page_that_was_drawn_without_them(tmp_path):
    plain, lettered = (Plot().draw(COIL, *row(4, 300)) for _ in range(2))
    spell(spell(lettered, "LOL", 200 + 270j), "OO", 500 + 600j).write("Relay", 800 + 330j)
    wanted, picture = (
        next(load("drawing").batch([one.save(tmp_path / f"{n}.pdf")])).picture
        for n, one in enumerate((plain, lettered))
    )
    assert wanted.unlettered is None
    assert np.array_equal(picture.unlettered, wanted.gray)
    assert [one.text for one in picture.words if one.shows] == ["LOL", "OO", "Relay"]
    # The strokes of "OO" span 481 to 523 and 590 to 610, with a pen of three pixels.
    assert picture.words[1].box == pytest.approx((588, 479, 612, 525), abs=2)


def test_a_symbol_after_hidden_text_is_no_lettering(tmp_path):
    plot, places = Plot(), row(5, 300)
    for at in places:
        plot.steps.append("q 3 Tr")
        plot.write("pump 12", at, 30).steps.append("Q")
        plot.draw(SUPPLY, at)
    picture = next(load("drawing").batch([plotted(plot, tmp_path)])).picture
    assert picture.unlettered is None


def test_a_symbol_that_is_drawn_right_after_a_word_does_not_spell_it(tmp_path):
    plot, places = Plot(), row(5, 300)
    for at in places:
        spell(plot, "OLOOLO", at - 94).draw([[-20 - 6j, 20 - 6j, 14j, -20 - 6j]], at)
    picture = next(load("drawing").batch([plotted(plot, tmp_path)])).picture
    ends = [word.box[3] for word in picture.words]
    assert ends == pytest.approx([at.real - 25 for at in places], abs=2)


def test_one_path_may_spell_a_whole_word(tmp_path):
    plot = spell(Plot(), "LOLLOL", 300 + 300j)
    plot.steps = [one for one in plot.steps if one != "S" and " RG " not in one]
    plot.steps.append("S")
    picture = next(load("drawing").batch([plotted(plot, tmp_path)])).picture
    assert picture.unlettered.min() == 255 > picture.gray.min()


def test_stroked_words_are_neither_copies_nor_part_of_one(tmp_path):
    plot, places = Plot(), row(5, 300)
    for at, text in zip(places, ["LOL", "LOL", "OLL", "LL", "LOL"], strict=True):
        spell(plot.draw(SUPPLY, at).wire(at + 30j, at + 90j), text, at - 14j)
    for at in row(5, 700):  # Each O has the size of the ring, and stands on a wire's end.
        spell(plot, "LOL", at).wire(at + 2 + 10j, at + 2 + 90j)
    assert counted(plotted(plot, tmp_path), places[0] + 5j, 32, 36) == len(places)


@pytest.mark.parametrize("saved", [plotted, scanned])
def test_an_arrow_that_points_the_other_way_makes_another_symbol(tmp_path, saved):
    outward, inward = row(4, 250), row(3, 650)
    plot = Plot()
    for way, at in [(1, at) for at in outward] + [(-1, at) for at in inward]:
        plot.draw(TRANSISTOR, at, pen=0.6).draw(arrow(way), at, filled=True, pen=0.3)
    assert counted(saved(plot, tmp_path), outward[0], 76, 76) == len(outward)


def test_the_paths_are_kept_in_a_concept_file(tmp_path):
    outward, inward, plot = row(3, 250), row(1, 650), Plot()
    for way, at in [(1, at) for at in outward] + [(-1, at) for at in inward]:
        plot.draw(TRANSISTOR, at, pen=0.6).draw(arrow(way), at, filled=True, pen=0.3)
    path = plotted(plot.write("Amplifier", 800 + 900j), tmp_path)
    text = load("drawing").learn("npn", path, box=(174, 124, 326, 276)).to_toml()
    assert "ink.unlettered = true" in text
    assert load("drawing").with_concepts(text).count(["npn"], path).totals == {"npn": 3}


@pytest.mark.parametrize("saved", [plotted, scanned])
def test_the_commonest_value_in_a_wired_frame_is_still_a_value(tmp_path, saved):
    places, plot = row(5, 300) + row(5, 700), Plot()
    for at, value in zip(places, ["330"] * 7 + ["10k"] * 3, strict=True):
        plot.draw(BODY, at).write(value, at, 40).wire(at + 110, at + 190)
    assert counted(saved(plot, tmp_path), places[1], 36, 100) == len(places)


@pytest.mark.parametrize("saved", [plotted, scanned])
def test_copies_that_stand_side_by_side_are_no_variant(tmp_path, saved):
    places = row(4, 200) + [at + step for at in row(2, 600, step=600) for step in (0, 62j)]
    assert counted(saved(Plot().draw(BODY, *places), tmp_path), places[0], 42, 100) == len(places)
