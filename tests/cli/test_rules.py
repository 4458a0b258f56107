import json
from pathlib import Path

import numpy as np
import pytest
from drawing import beside

USING = "--concepts r.toml --using object,blue,red,green"


@pytest.fixture
def folders(zeroc):
    """A folder of grids for each colour. One red grid lies among the blue ones."""
    for color, name in enumerate(("cold", "warm", "leafy"), 1):
        Path("all", name).mkdir(parents=True)
        for size in range(1, 7):
            shown = 2 if (name, size) == ("cold", 6) else color
            cells = beside(np.full((size, 1), shown), np.full((1, 1), 5))
            Path("all", name, f"{size}.json").write_text(json.dumps(cells.tolist()))


def test_a_rule_names_the_pictures_that_it_leaves_over(zeroc, folders):
    run = zeroc(f"learn hot all/warm --not all/cold {USING}")
    assert 'parts = { it = "red" }' in run.out
    assert "explains 11 of 12 labels, and not:\n  all/cold/6.json (a counter-example" in run.out
    assert "already defined" in zeroc(f"learn hot all/warm --not all/cold {USING}").err
    strict = zeroc(f"learn hot all/warm --not all/cold --no-rule --force {USING}")
    assert strict.status == 1


def test_a_rule_without_parts_can_be_drawn_and_counted(zeroc, folders):
    run = zeroc(f"learn dull all/cold all/leafy --not all/warm --plot dull.png {USING}")
    assert 'none = [{ parts = { it = "red" } }]' in run.out
    assert Path("dull.png").read_bytes().startswith(b"\x89PNG")
    assert zeroc("count dull all --concepts r.toml --csv n.csv").status == 0
    assert len(Path("n.csv").read_text().splitlines()) >= 12


@pytest.mark.parametrize(
    "arguments",
    [
        "--classes all",
        "all/cold all/leafy/ all/warm",
        "cold,leafy,warm all/cold all/leafy all/warm",
    ],
)
def test_one_concept_for_each_folder(zeroc, folders, arguments):
    lines = zeroc(f"learn {arguments} {USING} --json").lines
    assert [(line["name"], line["explained"]) for line in lines] == [
        ("cold", 17),
        ("leafy", 18),
        ("warm", 17),
    ]
    said = zeroc("classify all/leafy/1.json --among cold,warm,leafy --concepts r.toml --json")
    assert said.lines[0]["label"] == "leafy"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--classes all/cold", "two or more classes"),
        ("--classes all/cold nowhere", "nowhere: no such folder"),
        ("--classes all/cold all/cold", "two classes are called 'cold'"),
        ("--classes all/cold empty", "empty: the folder holds no picture"),
        ("--classes all --box 0,0,2,2", "classes take no --box"),
        ("a,b all/cold all/cold", "nothing that the model knows|no rule was found"),
        ("lonely", "at least one picture"),
    ],
)
def test_a_refusal_writes_nothing(zeroc, folders, arguments, cause):
    Path("empty").mkdir()
    run = zeroc(f"learn {arguments} {USING}")
    assert run.status == 1
    assert any(one in run.err for one in cause.split("|"))
    assert not Path("r.toml").exists()
