"""Symbols that are found with no example."""

import pytest
from plotted import BOWTIE, COIL, LAMP, Plot, row


def test_what_repeats_is_found_whole_and_counted_in_the_next_document(zeroc):
    plot = Plot(1400).draw(LAMP, *row(5, 200)).draw(BOWTIE, *row(4, 600)).draw(COIL, *row(3, 1000))
    for at in row(4, 200) + row(3, 600):
        plot.wire(at + 50, at + 250).write("MOTOR 11", at + 110j)
    plot.save("a.pdf")
    Plot().draw(LAMP, *row(2, 200)).draw(BOWTIE, *row(1, 600), turn=90).save("b.pdf")
    run = zeroc("discover a.pdf --concepts found.toml --plot found.png --json")
    assert run.status == 0 and sorted(run.lines[0]["totals"].values()) == [3, 4, 5]
    again = zeroc("count all b.pdf --concepts found.toml --json")
    assert sorted(again.lines[0]["counts"].values()) == [0, 1, 2]


@pytest.mark.parametrize("holds", ["nothing", "text", "hatching"])
def test_a_page_without_symbols_gets_a_plain_answer(zeroc, holds):
    plot = Plot()
    for down in range(100, 900, 60):
        if holds == "text":
            plot.write("All work is to be done as the general notes say", 800 + down * 1j)
        if holds == "hatching":
            plot.wire(down + 100j, down + 600 + 800j)
    plot.save("a.pdf")
    run = zeroc("discover a.pdf")
    assert run.status == 0 and "no symbol" in (run.out + run.err).lower()


def test_a_legend_names_its_rows_and_is_not_counted(zeroc):
    plot = Plot(1400).draw(LAMP, *row(4, 200)).draw(BOWTIE, *row(2, 500))
    for symbol, name, down in ((LAMP, "SIGNAL LAMP", 900), (BOWTIE, "GATE VALVE", 1080)):
        plot.draw(symbol, 300 + down * 1j).write(name, 560 + down * 1j)
    plot.save("a.pdf")
    (page,) = zeroc("discover a.pdf --legend 800,200,1180,800 --json").lines
    assert page["totals"] == {"signal-lamp": 4, "gate-valve": 2}


def test_bodies_that_are_drawn_apart_are_found_and_no_border_or_title_block(zeroc):
    """Neighbours of two kinds are drawn one after the other, with far symbols between them."""
    pages = [Plot(1400, 2000).border() for _ in range(3)]
    for number, plot in enumerate(pages):
        for near, far in zip(row(4, 400 + 9 * number, 400), row(4, 900, 400), strict=True):
            plot.draw(LAMP, near).draw(COIL, far).wire(near + 50, near + 90)
        plot.draw(BOWTIE, 1700 + 1300j)
    pages[0].save("a.pdf", *pages[1:])
    run = zeroc("discover a.pdf --json")
    assert sorted(run.lines[0]["totals"].values()) == [12, 12]
