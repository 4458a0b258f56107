import csv
import io
import json
import pprint
import textwrap

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from screenshots import random_grid

from zeroc.errors import ZeroCError
from zeroc.pictures.read import Reader


def read(text, name="a.txt"):
    return Reader().decode(text.encode(), name)[0].cells


def table(grid, head=None, names=None, corner=("",), **dialect):
    """`head` and `names` label the columns and the rows by their index."""
    rows = [[*([names(i)] if names else []), *row] for i, row in enumerate(grid.tolist())]
    top = [[*(corner if names else []), *map(head, range(grid.shape[1]))]] if head else []
    csv.writer(text := io.StringIO(), **dialect).writerows(top + rows)
    return text.getvalue()


def aligned(grid, head, names, columns=99):
    blocks = (
        range(at, min(at + columns, grid.shape[1])) for at in range(0, grid.shape[1], columns)
    )
    return "".join(
        f"{label:>6}" + "".join(f"{cell:>6}" for cell in cells) + "\n"
        for block in blocks
        for label, cells in [
            ("", map(head, block)),
            *((names(i), row[block]) for i, row in enumerate(grid)),
        ]
    )


def markdown(grid):
    top, *rows = table(grid, str, str, delimiter="|").splitlines()
    return "\n".join(f"| {row} |" for row in [top, "---:|" * grid.shape[1] + "---", *rows])


def saved(grid, **options):
    np.savetxt(text := io.StringIO(), grid, **options)
    return text.getvalue()


def from_1(index):
    return str(index + 1)


def r_name(index):
    return f"V{index + 1}"


QUOTED = {"quoting": csv.QUOTE_NONNUMERIC}
WRITERS = {
    "pandas": lambda g: table(g, str, str),
    "pandas without index": lambda g: table(g, str),
    "pandas without header": lambda g: table(g, None, str),
    "pandas with a named index": lambda g: table(g, str, str, ["row"]),
    "pandas with rows left out": lambda g: table(g, str, lambda i: 3 * i + 2),
    "pandas of floats with tabs": lambda g: table(g * 1.0, str, str, delimiter="\t"),
    "pandas, saved again": lambda g: table(g, "{}.0".format, "{}.0".format, lineterminator=",\n"),
    "printed frame": lambda g: aligned(g, str, str),
    "markdown": markdown,
    "write.csv": lambda g: table(g, r_name, from_1, **QUOTED),
    "write.csv2": lambda g: table(g, r_name, from_1, delimiter=";", **QUOTED),
    "write.csv without names": lambda g: table(g, r_name, **QUOTED),
    "write.table": lambda g: table(g, r_name, from_1, (), delimiter=" ", **QUOTED),
    "printed R frame": lambda g: aligned(g, r_name, from_1),
    "printed R matrix": lambda g: aligned(g, lambda i: f"[,{i + 1}]", lambda i: f"[{i + 1},]", 12),
    "numbered from 1": lambda g: table(g, from_1, from_1),
    "words for names": lambda g: table(g, "c{}".format, "row {}".format, ["name"]),
    "words for rows only": lambda g: table(g, None, "r{}".format),
    "printed array": str,
    "printed floats": lambda g: str(g * 1.0),
    "array's repr": lambda g: "grid = np." + repr(g.astype(np.uint8)),
    "tensor": lambda g: repr(torch.tensor(g).float()),
    "list": lambda g: pprint.pformat(g.tolist(), compact=True).replace("]]", "],\n]"),
    "printed rows": lambda g: "Input:\n" + "\n".join(map(str, g)),
    "MATLAB": lambda g: "A = [" + table(g, delimiter=" ", lineterminator=";")[:-1] + "];",
    "savetxt": lambda g: saved(g, header="made on day 3\n"),
    "savetxt with a footer": lambda g: saved(g, fmt="%d", delimiter=",", footer="the end"),
    "tuples": lambda g: pprint.pformat(tuple(map(tuple, g.tolist()))),
    "indented": lambda g: textwrap.indent(saved(g, fmt="%d"), "\t"),
    "digits": lambda g: textwrap.indent(saved(g, fmt="%d", delimiter=""), "    ").strip(),
    "dots": lambda g: "```\n" + saved(g, fmt="%d").replace("0", ".") + "```",
}


@pytest.mark.parametrize("writer", WRITERS)
def test_a_random_grid_reads_back_however_it_is_written(writer):
    for seed in range(10):
        grid = random_grid(np.random.default_rng(seed))
        assert np.array_equal(read(WRITERS[writer](grid)), grid), f"seed {seed}"


@pytest.mark.parametrize(
    "text",
    [
        "#\n #\n\n  ##\n",
        "    #\r\n     #  \r\n\r\n      ##",
        "1\n 1\n\n  11",
        "A title\n#...\n.#..\n....\n..##",
        "  # . . .\n  . # . .\n  . . . .\n  . . # #\n",
        "#\n  #\n\n    # #",
        "#,.,.,.\n.,#,.,.\n.,.,.,.\n.,.,#,#",
        "1,,,\n,1,,\n,,,\n,,1,1",
        str(np.array([[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 0, 0], [0, 0, 1, 1]], bool)),
    ],
)
def test_marks_keep_their_places(text):
    assert read(text).tolist() == [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 0, 0], [0, 0, 1, 1]]


def test_what_may_be_a_header_is_named_whichever_way_it_is_taken(caplog):
    assert read("0,1,2,3\n4,5,6,7\n", "a.csv").shape == (2, 4) and not caplog.text
    assert read(",0,1\n0,5,5\n1,5,0\n", "a.csv").shape == (2, 2) and not caplog.text
    assert read("0,1,2,3\n0,0,5,0\n", "b.csv").shape == (1, 4)
    assert "b.csv: left out its first row" in caplog.text
    assert read("0,1,2\n0,0,5\n", "c.csv").shape == (2, 3)
    assert "c.csv: took its first row for cells" in caplog.text


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (str(np.zeros((40, 40), int)), "printed with '...'"),
        (repr(torch.zeros(40, 40)), "printed with '...'"),
        (str(np.zeros((2, 2, 2), int)), "one list of rows"),
        ("[[1 0]\n [0 1]]\n[[1 0]\n [0 1]]", "one list of rows"),
        ("[[1 0]\n [0 1", "one list of rows"),
        ("..X..\n..#..\n", "line 1: 'X'"),
        ("..#\n.#\n", "ragged"),
        ('"","V1","V2"\n"1",0,NA\n"2",1,0', "line 2: 'NA'"),
        ("1,x,0,0\n1,0,0,0", "line 1: 'x'"),
        ("x,1,0,0\n1,0,0,0", "line 1: 'x'"),
        (",a,b\nr,1,0\ns,1,1\nTotal,2,1", "line 4: 'Total' is no row of cells"),
    ],
    ids=lambda value: repr(value[:12]),
)
def test_what_cannot_be_read_whole_is_refused(text, cause):
    with pytest.raises(ZeroCError, match=f"^a.txt: .*{cause}"):
        read(text)


@settings(max_examples=300, derandomize=True)
@given(st.lists(st.sampled_from([*'012#.,;|\t\n\n  "[]-e', "V1", "[1,]", "...", "True"])))
def test_any_text_gets_a_grid_or_one_line(pieces):
    try:
        assert read("".join(pieces)).ndim == 2
    except ZeroCError as error:
        assert str(error).startswith("a.txt") and "\n" not in str(error)


def test_a_task_is_picked_from_a_file_of_many(tmp_path):
    tasks = {name: {"train": [{"input": [[1]], "output": [[2]]}]} for name in ("ab12", "ab123")}
    (path := tmp_path / "challenges.json").write_text(json.dumps(tasks))
    names = [picture.source for picture in Reader().read(f"{path}#ab12")]
    assert names == [f"{path}#ab12/train/0/{side}" for side in ("input", "output")]
    with pytest.raises(ZeroCError, match="no grid 'ab1'; did you mean 'ab12'"):
        Reader().read(f"{path}#ab1")


def test_the_points_in_a_label_file_are_not_read_as_a_grid():
    labels = {"imagePath": "a.png", "shapes": [{"label": "bar", "points": [[1, 1], [7, 1]]}]}
    with pytest.raises(ZeroCError, match="holds labels"):
        read(json.dumps(labels), "a.json")
