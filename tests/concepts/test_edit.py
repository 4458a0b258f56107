from concurrent.futures import ThreadPoolExecutor

import pytest

from zeroc.concepts.concept import Concept, Edge, Label
from zeroc.concepts.edit import save_concept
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
        save_concept(corner("x"), path)
    assert path.read_text() == text
    save_concept(corner("x"), path, force=True)
    after = path.read_text()
    assert list(parse_concepts(after, path)) == ["first", "x", "last"]
    assert parse_concepts(after, path)["x"] == corner("x")
    assert all(comment in after for comment in ("# top", "# mine", "# about x", "# about last"))


def test_adding_keeps_the_old_text_and_its_line_ends(tmp_path):
    path, old = tmp_path / "my.toml", b'# note\r\n[first]\r\nparts = { a = "F" } # end'
    path.write_bytes(old)
    save_concept(corner("土"), path)
    assert path.read_bytes().startswith(old)
    assert path.read_bytes().count(b"\n") == path.read_bytes().count(b"\r\n")


def test_writers_at_once_lose_nothing(tmp_path):
    path, names = tmp_path / "my.toml", [f"c{i}" for i in range(16)]
    with ThreadPoolExecutor(8) as threads:
        list(threads.map(lambda name: save_concept(corner(name), path), names))
    assert set(parse_concepts(path.read_text(), path)) == set(names)
    assert list(tmp_path.iterdir()) == [path]
