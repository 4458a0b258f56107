"""Wires, and concepts of connected symbols, on a sheet whose nets are known."""

import csv

import networkx as nx
import pytest
from plotted import COIL, DOT, LAMP, Plot

import zeroc

COILS = [200 + 200j, 200 + 600j, 200 + 1000j, 200 + 1400j]
LAMPS = [700 + 200j, 900 + 750j, 1300 + 600j, 600 + 1200j, 600 + 820j, 1300 + 1400j]
NETS = [
    {COILS[0], LAMPS[0]},
    {COILS[1], LAMPS[1], LAMPS[2]},  # Through a T.
    {LAMPS[3], LAMPS[4]},  # It crosses the wire of the third coil, which leads nowhere.
    {COILS[3], LAMPS[5]},  # Round corners, and through a junction dot.
]


@pytest.fixture(scope="module")
def sheet(tmp_path_factory):
    plot = Plot(1700, 1600).draw(COIL, *COILS).draw(LAMP, *LAMPS)
    plot.wire(250 + 200j, 650 + 200j).wire(250 + 600j, 1250 + 600j).wire(900 + 600j, 900 + 700j)
    plot.wire(250 + 1000j, 900 + 1000j).wire(600 + 870j, 600 + 1150j)
    plot.wire(250 + 1400j, 500 + 1400j, 500 + 1550j, 1100 + 1550j)
    plot.wire(900 + 1650j, 900 + 1400j, 1250 + 1400j).draw(DOT, 900 + 1550j, filled=True)
    path = str(plot.save(tmp_path_factory.mktemp("links") / "a.pdf"))
    model = zeroc.load("drawing")
    model.learn("coil", path, box=(160, 140, 240, 260))
    model.learn("lamp", path, box=(140, 640, 260, 760))
    return model, path


def place(match):
    top, left, bottom, right = match.box
    return min(COILS + LAMPS, key=lambda at: abs(at - complex(left + right, top + bottom) / 2))


def test_nets_follow_corners_ts_and_dots_but_not_crossings(sheet, tmp_path):
    model, path = sheet
    counts = model.count(["coil", "lamp"], path, links=True)
    (page,) = counts.pages
    found = [{place(page.matches[at]) for at in net} for net in page.nets]
    assert len(found) == len(NETS) and all(net in found for net in NETS)
    counts.save_links(tmp_path / "a.csv")
    counts.save_links(tmp_path / "a.graphml")
    graph = nx.read_graphml(tmp_path / "a.graphml")
    with (tmp_path / "a.csv").open(encoding="utf-8-sig") as file:
        assert len(list(csv.DictReader(file))) == graph.number_of_edges() == 6
    assert len(graph) == len(COILS + LAMPS)


def test_a_check_finds_the_coil_without_a_lamp(sheet):
    model, path = sheet
    model = model.with_concepts(
        '[idle]\nparts.a = "coil"\nnone = [{ parts.b = "lamp", relations = ["a connected b"] }]'
    )
    (match,) = model.detect("idle", path, all=True)
    assert place(match) == COILS[2]


def test_a_box_round_two_symbols_finds_them_however_they_are_laid_out(sheet):
    model, path = sheet
    learned = model.with_concepts("").learn("pair", path, box=(130, 130, 270, 770))
    assert learned.relations in (["coil connected lamp"], ["lamp connected coil"])
    matches = model.with_concepts(learned.to_toml()).detect("pair", path, all=True)
    found = {frozenset(map(place, match.parts.values())) for match in matches}
    assert found == {frozenset({a, b}) for net in NETS for a in net & {*COILS} for b in net - {a}}
