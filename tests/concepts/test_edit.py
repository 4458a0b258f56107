from concurrent.futures import ThreadPoolExecutor

import pytest

from zeroc.concepts.concept import Concept, Edge, Label
from zeroc.concepts.edit import save_concepts, with_concept
from zeroc.concepts.syntax import parse_concepts
from zeroc.errors import ZeroCError

LINE = (Label("line"),)


def corner(name):
    return Concept(name, {"a": LINE, "b": LINE}, (Edge("a", "perp-edge", "b"),))


@pytest.mark.parametrize(
    "middle",
    [
        '[x] # mine\n# about x\nparts = { p = "rect" }\n',
        '[x] # mine\n# about x\nparts.p = "rect"\nparts.a = "rect"\nrelations = ["a inside p"]\n',
        '[x.parts] # mine\n# about x\np = "rect"\n',
    ],
)
def test_replacing_needs_force_and_keeps_comments_and_order(tmp_path, middle):
    path = tmp_path / "my.toml"
    text = (
        f'# top\n[first]\nparts = {{ a = "F" }}\n\n{middle}\n# about last\n[last]\nparts.a = "E"\n'
    )
    path.write_text(text)
    with pytest.raises(ZeroCError, match="--force"):
        save_concepts([corner("x")], path)
    assert path.read_text() == text
    save_concepts([corner("x")], path, force=True)
    after = path.read_text()
    assert list(parse_concepts(after, path)) == ["first", "x", "last"]
    assert parse_concepts(after, path)["x"] == corner("x")
    assert all(comment in after for comment in ("# top", "# mine", "# about x", "# about last"))


def test_adding_keeps_the_old_text_and_its_line_ends(tmp_path):
    path, old = tmp_path / "my.toml", b'# note\r\n[first]\r\nparts = { a = "F" } # end'
    path.write_bytes(old)
    save_concepts([corner("土")], path)
    assert path.read_bytes().startswith(b"format = 3\r\n\r\n" + old)
    assert path.read_bytes().count(b"\n") == path.read_bytes().count(b"\r\n")


def test_writers_at_once_lose_nothing(tmp_path):
    path, names = tmp_path / "my.toml", [f"c{i}" for i in range(16)]
    with ThreadPoolExecutor(8) as threads:
        list(threads.map(lambda name: save_concepts([corner(name)], path), names))
    assert set(parse_concepts(path.read_text(), path)) == set(names)
    assert list(tmp_path.iterdir()) == [path]


SECOND = """[x]
min_score = 0.25
any = ["F", { parts = { a = "line", b = "line" }, relations = ["not a angle b = 60 ± 7.5"] }]

[[x.unlike]]
parts = { a = ["dot", "filled"] }
frame = [4, 5.5]
oriented = true
transparent = true
layout.a = { path = "0,-1.5 2,3", width = 2, weight = 0.3 }
"""


@pytest.mark.parametrize("head", ["", "format = 1  # old\n\n", "format = 2\n\n"])
def test_a_saved_file_states_the_current_format(head):
    plain = '[x]  # mine\ndescription = "a thing"\n# note\nparts = { a = "line" }\n'
    rest = '\n# about y\n[y]\nparts = { a = "rect" }\n'
    first, second = (parse_concepts(text, "")["x"] for text in (plain, SECOND))
    assert with_concept("", second, "") == "format = 3\n\n" + SECOND
    assert with_concept(head + rest, first, "").startswith(
        (head.replace("1", "3").replace("2", "3") or "format = 3\n\n") + rest
    )
    raised = with_concept(head + plain + rest, second, "", force=True)
    assert raised.startswith("format = 3")
    back = with_concept(raised, first, "", force=True)
    assert parse_concepts(back, "") == parse_concepts(plain + rest, "")
    assert all(kept in back for kept in ("# mine", "# note", "a thing", rest))
