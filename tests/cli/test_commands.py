import json
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from drawing import F, pixels
from PIL import Image
from pycocotools.coco import COCO


def test_detect_json_has_the_documented_fields(zeroc):
    found, missed = zeroc("detect F f.json plus.json --json").lines
    match = found["matches"][0]
    assert (found["source"], found["concept"], found["nearest"]) == ("f.json", "F", None)
    assert (match["pixels"], match["box"], match["energy"]) == (pixels(F), [0, 0, 5, 4], -6)
    assert match["parts"]["spine"]["pixels"] == [[row, 0] for row in range(5)]
    assert match["relations"][0] == {
        "relation": "perp-edge",
        "between": ["top", "spine"],
        "energy": -1,
    }
    assert missed["matches"] == []
    assert any(relation["energy"] > 0 for relation in missed["nearest"]["relations"])


def test_no_match_is_an_answer(zeroc):
    result = zeroc("detect E f.json")
    assert result.status == 0
    assert "no match of E; in the nearest, bottom is missing" in result.out
    assert "a b b b" in result.out


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_bad_file_does_not_stop_the_rest(zeroc, jobs):
    Path("bad.json").write_text("[[1],[1,2]]")
    result = zeroc(f"classify . missing.png --among E,F --json --jobs {jobs}")
    assert [(line["source"], line["fits"]) for line in result.lines] == [
        ("e.json", True),
        ("f.json", True),
        ("plus.json", False),
    ]
    assert result.status == 1
    assert [line.split(": ")[1] for line in result.err.splitlines()] == ["bad.json", "missing.png"]


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("detect rct f.json", "did you mean 'rect'"),
        ("detect F f.json --model gird", "did you mean 'grid'"),
        ("detect F f.json --concepts none.toml", "none.toml: No such file"),
        ("detect F f.json --plot no/a.png", "folder does not exist"),
        ("detect F f.json --plot a.doc", "name ends in"),
        ("detect F f.json --coco f.json", "one of the inputs"),
        ("detect F f.json --model paper --device cuda:99", "not available"),
        ("detect F f.json --model 3d", "needs --model grid"),
        ("detect F f.json --model grid --solver langevin", "--model paper"),
        ("parse f.json e.json --using lime", "did you mean 'line'"),
        ("learn x f.json --concepts my.toml --box 1,2", "four whole numbers"),
        ("learn line f.json --concepts my.toml", "name of a primitive"),
        ("train line", "did you mean 'lines'"),
        ("train f.json", "neither COCO"),
        ("bench hdd", "did you mean 'hd'"),
    ],
)
def test_a_mistake_gets_one_line(zeroc, command, cause):
    result = zeroc(command)
    assert (result.status, result.out, result.err.count("\n")) == (1, "", 1)
    assert cause in result.err


def test_learn_then_detect_compare_and_list(zeroc):
    assert zeroc("learn plus plus.json --concepts my.toml --plot graph.png").status == 0
    assert zeroc("detect plus plus.json --concepts my.toml --json").lines[0]["matches"]
    before = Path("my.toml").read_text()
    assert zeroc("learn plus f.json --concepts my.toml").status == 1
    assert Path("my.toml").read_text() == before
    result = zeroc(
        "learn plus f.json --concepts my.toml --force --using line,parallel,perp-mid,perp-edge"
    )
    assert "already known as F" in result.out
    assert zeroc("compare plus F --concepts my.toml --json").lines[0]["equivalent"]
    assert "[plus]" in zeroc("concepts plus --concepts my.toml").out
    assert {"line", "cross", "E"} < {entry["name"] for entry in zeroc("concepts --json").lines}


def test_names_stay_text(zeroc):
    name = "<b>$\\x$[red]"
    Path("my.toml").write_text(f"['{name}']\nparts = {{ '{name}' = 'F' }}")
    assert name in zeroc(f"detect {name} f.json --concepts my.toml --plot a.svg").out
    assert not list(ElementTree.parse("a.svg").iter("{http://www.w3.org/2000/svg}b"))


def test_coco_export_reads_back_with_the_reference_library(zeroc):
    zeroc("detect F f.json e.json --all --coco found.json")
    coco = COCO("found.json")
    assert [len(coco.getAnnIds(image)) for image in (1, 2)] == [1, 2]
    assert pixels(coco.annToMask(coco.anns[1])) == pixels(F)


@pytest.mark.parametrize("command", ["detect F", "classify --among E,F"])
def test_langevin_animates_the_masks(zeroc, command):
    assert zeroc(f"{command} f.json --solver langevin --chains 16 --plot a.gif").status == 0
    assert Image.open("a.gif").n_frames > 5


def test_bench_writes_rows_and_resumes(zeroc):
    rows = zeroc("bench hd parsing --quick --out results --json").lines
    assert all(row["value"] > row["paper"] for row in rows if row["metric"] != "edits")
    assert json.loads(Path("results/hd.json").read_text())["rows"][0]["cases"] == 40
    assert Image.open("results/hd.png").width > 100
    assert zeroc("bench hd parsing --quick --out results --json").lines == rows  # Times too.


def test_help_does_not_import_the_heavy_libraries():
    command = [sys.executable, "-X", "importtime", "-m", "zeroc", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "detect" in result.stdout
    assert "torch" not in result.stderr
    assert "numpy" not in result.stderr
