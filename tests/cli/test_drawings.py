"""The commands on drawings, whose true symbols are known from the script that draws them."""

import csv
import io
import runpy
import shutil
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw
from pypdf import PdfReader
from rich.console import Console

from zeroc import load
from zeroc.bench.drawings.queries import Found, Truth, judged
from zeroc.show.figure import Strip
from zeroc.show.patch import PART_COLORS
from zeroc.show.terminal import show

EXAMPLES = Path(__file__).parents[2] / "examples"
BOW = [(-40, -24), (40, 24), (40, -24), (-40, 24), (-40, -24)]


def sketch(path, size=(420, 160)):
    """A smooth picture, so no grid: bow ties at x = 70 and 210, and one with a handle at 350."""
    image = Image.new("L", (3 * size[0], 3 * size[1]), 255)
    lines = [np.add(BOW, (x, 90)) for x in (70, 210, 350)]
    for line in (*lines, [(350, 90), (350, 40)], [(325, 40), (375, 40)]):
        ImageDraw.Draw(image).line((3 * np.ravel(line)).tolist(), 0, 10, "curve")
    image.resize(size, Image.Resampling.LANCZOS).save(path)


def shows_parts(content):
    rgb = np.array(Image.open(io.BytesIO(content)).convert("RGB"), int)
    return all((np.abs(rgb - color).max(axis=2) < 3).any() for color in PART_COLORS[:2])


def test_the_example_sheet_is_counted_and_marked(zeroc):
    symbols = runpy.run_path(str(EXAMPLES / "plant.py"))["draw"]("redrawn.pdf")
    for name in ("plant.pdf", "plant.toml"):
        shutil.copy(EXAMPLES / name, name)
    result = zeroc(
        "count valve,control-valve,pump plant.pdf --concepts plant.toml"
        " --mark marked.pdf --csv found.csv --jobs 2"
    )
    assert (result.status, result.err.count("\n")) == (0, 1)
    assert "using model drawing" in result.err
    rows = list(csv.DictReader(io.StringIO(Path("found.csv").read_text())))
    for number, page in enumerate(PdfReader("marked.pdf").pages, 1):
        for kind in ("valve", "control-valve", "pump"):
            true = tuple(box for *which, box in symbols if which == [number, kind])
            found = [
                Found(1, tuple(int(row[side]) for side in ("top", "left", "bottom", "right")))
                for row in rows
                if (row["page"], row["concept"]) == (str(number), kind)
            ]
            assert [right for _, right in judged(found, Truth(true))] == [True] * len(true)
            assert sum(mark["/Subj"] == kind for mark in page.annotations) == len(true)


def test_a_symbol_is_learned_and_found_without_naming_the_model(zeroc):
    sketch("a.png")
    learned = zeroc("learn bow a.png --box 55,20,125,120 --concepts my.toml --plot bow.png")
    assert learned.err.splitlines()[0] == "zeroc: using model drawing, as a.png is no grid"
    assert shows_parts(Path("bow.png").read_bytes())
    found = zeroc("detect bow a.png --all --concepts my.toml --plot found.png")
    assert found.err == "zeroc: using model drawing, as a.png is no grid\n"
    assert all(word in found.out for word in ("score", "turn", "size"))
    assert shows_parts(Path("found.png").read_bytes())
    assert "[bow]" in zeroc("concepts bow --concepts my.toml").out
    assert zeroc("compare bow bow --concepts my.toml --json").lines[0]["equivalent"]
    zeroc("learn bow a.png --box 55,20,125,120 --not-box 30,300,125,400 --concepts my.toml --force")
    (page,) = zeroc("count bow a.png --concepts my.toml --json").lines
    assert sorted(round(np.mean(one["box"][1::2]), -1) for one in page["matches"]) == [70, 210]


@pytest.mark.parametrize("command", ["detect line", "classify --among E,F", "parse", "count line"])
def test_each_picture_goes_to_the_model_that_reads_it(zeroc, command):
    sketch("a.png")
    sketch("b.png")
    alone = zeroc(f"{command} f.json --json")
    mixed = zeroc(f"{command} a.png f.json b.png --json")
    assert (mixed.status, mixed.lines[1:2], alone.err) == (0, alone.lines, "")
    assert mixed.err == "zeroc: using model drawing, as a.png is no grid\n"
    assert mixed.lines[:1] == zeroc(f"{command} a.png --model drawing --json").lines


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("detect F plant.pdf --model grid", "--model drawing"),
        ("count solid-rect plant.pdf", "plant.pdf: it is no grid, and in model drawing"),
        ("count arc f.json", "reads no grid of numbers"),
        ("count arc,lnie plant.pdf", "did you mean 'line'"),
        ("count arc plant.pdf#3", "its pages are 1 to 2"),
        ("count arc cut.pdf", "damaged"),
        ("count arc plant.pdf#2 --mark plant.pdf", "one of the inputs"),
        ("learn x plant.pdf --concepts my.toml", "name one, as in plant.pdf#1"),
        ("learn x plant.pdf#1 --box 9000,0,9100,90 --concepts my.toml", "holds no part"),
        ("learn x plant.pdf#1 --box 316,462,77,115 --concepts my.toml", "ends before it starts"),
    ],
)
def test_a_mistake_with_a_drawing_gets_one_line(zeroc, command, cause):
    shutil.copy(EXAMPLES / "plant.pdf", "plant.pdf")
    Path("cut.pdf").write_bytes(Path("plant.pdf").read_bytes()[:9000])
    result = zeroc(command)
    assert (result.status, result.out, result.err.count("\n")) == (1, "", 1)
    assert cause in result.err


def test_a_box_that_leaves_the_page_is_cut_with_a_word(zeroc):
    sketch("a.png")
    result = zeroc("learn bow a.png --box 55,20,900,120 --concepts my.toml")
    assert result.status == 0 and "cut the box 55,20,900,120" in result.err


def test_concepts_says_what_is_learned_computed_and_measured(zeroc):
    entries = {entry["name"]: entry for entry in zeroc("concepts --model drawing --json").lines}
    assert entries["angle"]["kind"] == "measure"
    assert (entries["angle"]["computed"], entries["text"]["computed"]) == (True, False)
    assert "Computed measures" in zeroc("concepts --model drawing").out


def test_showing_a_drawing_takes_less_memory_than_two_copies_of_it(tmp_path):
    sketch(tmp_path / "a.png")
    small = np.array(Image.open(tmp_path / "a.png"))
    model = load("drawing")
    definition = model.learn("bow", small, box=(55, 20, 125, 120))
    page = np.pad(small, 2400, constant_values=255)
    matches = model.detect("bow", page, all=True)
    tracemalloc.start()
    show(matches, Console(file=io.StringIO()))
    Strip.of(matches)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2 * page.size
    assert shows_parts(definition._repr_png_()) and shows_parts(matches[0]._repr_png_())
    # A contact sheet leaves the page's own ink in view.
    assert not shows_parts(model.count("bow", small)._repr_png_())
