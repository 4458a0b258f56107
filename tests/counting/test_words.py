"""A PDF's text is believed only where it is what a viewer shows."""

import pytest
from plotted import HEXAGON, LAMP, Plot, row
from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject, NameObject

import zeroc

TAGS = ["F3", "F3", "F8", "F3", "F8"]


def tagged():
    plot = Plot()
    for at, tag in zip(row(5, 200), TAGS, strict=True):
        plot.draw(HEXAGON, at).write(tag, at)
    return plot


def totals(path):
    model = zeroc.load("drawing")
    model.learn("three", path, box=(138, 130, 262, 270))
    model.learn("eight", path, box=(138, 730, 262, 870))
    return model.count(["three", "eight"], path).totals


def test_invisible_text_is_ignored(tmp_path):
    plot = tagged()
    plot.steps.append("3 Tr")
    for at in row(5, 200):
        plot.write("F8", at)
    assert totals(plot.save(tmp_path / "a.pdf")) == {"three": 3, "eight": 2}


@pytest.mark.parametrize("code", ["E000", "0038"], ids=["private use", "another digit"])
def test_a_garbled_text_layer_does_not_change_a_count(tmp_path, code):
    writer, table = PdfWriter(clone_from=tagged().save(tmp_path / "a.pdf")), DecodedStreamObject()
    table.set_data(
        f"begincmap 2 beginbfchar <33> <{code}> <38> <{code}> endbfchar endcmap".encode()
    )
    font = writer.pages[0]["/Resources"]["/Font"]["/F"]
    font[NameObject("/ToUnicode")] = writer._add_object(table)
    writer.write(tmp_path / "b.pdf")
    assert totals(tmp_path / "b.pdf") == {"three": 3, "eight": 2}


@pytest.mark.parametrize("pattern", ["", "P-[1", "*a" * 150])
def test_a_wrong_pattern_gets_one_line(pattern):
    with pytest.raises(zeroc.ZeroCError) as caught:
        zeroc.load("drawing").with_concepts(f'[x]\nparts.a = "word = {pattern}"').check("x")
    assert "\n" not in str(caught.value)


def test_matches_follow_an_edit_of_the_graph(tmp_path):
    path = Plot().draw(LAMP, *row(3, 200)).draw(LAMP[:2], *row(2, 600)).save(tmp_path / "a.pdf")
    model = zeroc.load("drawing")
    learned = model.learn("x", path, box=(138, 138, 262, 262))
    assert sorted(learned.parts.values()) == [["circle"], ["line"], ["line"]]
    text = learned.to_toml()

    def count(text):
        return model.with_concepts(text).count(["x"], path).totals["x"]

    assert count(text) == 3
    assert count(text.replace('"circle"', '"triangle"')) == 0
    assert count(text.replace("relations = [", 'relations = ["line1 parallel line2", ')) == 0
