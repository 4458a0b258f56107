import csv
import io
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from pypdf import PdfReader

from zeroc.show.patch import PART_COLORS


def test_count_prints_a_table_and_writes_its_files(zeroc):
    result = zeroc("count E,F . --csv found.csv --mark marked.pdf --plot sheet.png")
    rows = [line.split()[:3] for line in result.out.splitlines()[:5]]
    assert rows == [
        ["page", "E", "F"],
        ["e.json", "1", "0"],
        ["f.json", "0", "1"],
        ["plus.json", "0", "0"],
        ["total", "1", "1"],
    ]
    assert (result.status, result.err) == (0, "")
    listed = csv.DictReader(io.StringIO(Path("found.csv").read_text()))
    assert [(row["source"], row["concept"]) for row in listed] == [("e.json", "E"), ("f.json", "F")]
    pages = PdfReader("marked.pdf").pages
    assert [[mark["/Subj"] for mark in page.annotations or ()] for page in pages] == [
        ["E", "key"],
        ["F", "key"],
        ["key"],
    ]
    rgb = np.array(Image.open("sheet.png").convert("RGB"))
    assert all((rgb == color).all(axis=2).any() for color in PART_COLORS[:4])


def test_a_bad_file_sets_the_status_and_the_total_says_so(zeroc):
    result = zeroc("count F missing.png f.json")
    assert (result.status, result.err.count("\n")) == (1, 1)
    assert "total of these" in result.out
    (page,) = zeroc("count F missing.png f.json --json").lines
    assert (page["counts"], page["matches"][0]["box"]) == ({"F": 1}, [0, 0, 5, 4])


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("count F,rct f.json", "did you mean 'rect'"),
        ("count , f.json", "at least one concept"),
        ("count F . --csv f.json", "one of the inputs"),
        ("count F f.json --mark a.pdf --plot a.pdf", "two outputs"),
        ("count F . --mark a.png", "cannot hold 3 pages"),
        ("count F f.json --mark a.doc", "mark a .pdf"),
        ("count F f.json --mark no/a.pdf", "folder does not exist"),
        ("count F f.json --plot a.doc", "name ends in"),
        ("count F f.json e.json --min-score nan", "from 0 to 1"),
        ("learn x f.json --concepts my.toml --not-box 1,2", "--not-box 1,2: give four"),
    ],
)
def test_a_mistake_gets_one_line_before_any_answer(zeroc, command, cause):
    result = zeroc(command)
    assert (result.status, result.out, result.err.count("\n")) == (1, "", 1)
    assert cause in result.err


def test_min_score_lets_the_nearest_through(zeroc):
    assert not zeroc("detect E f.json --json").lines[0]["matches"]
    assert "1 match of E; shown: score 0." in zeroc("detect E f.json --min-score 0").out
    assert zeroc("classify f.json --among E --min-score 0 --json").lines[0]["fits"]
    assert zeroc("count E f.json --min-score 0 --json").lines[0]["counts"] == {"E": 1}
