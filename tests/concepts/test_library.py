import pytest
from drawing import F

import zeroc
from zeroc import ZeroCError
from zeroc.concepts import library
from zeroc.concepts.syntax import parse_concepts


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[x]\nparts = { a = "lien" }', "unknown concept 'lien'; did you mean 'line'"),
        ('[x]\nparts = { a = "parallel" }', "'parallel' is not a concept"),
        ('[x]\nparts = { a = "cube" }', "'cube': model grid lacks it; use --model objects"),
        (
            '[x]\nparts = { a = "y" }\n[y]\nparts = { a = "not x" }',
            "cyclic definition: x -> y -> x",
        ),
        ('[x]\nparts = {a="F", b="F"}\nrelations = ["a paralel b"]', "did you mean 'parallel'"),
        ('[x]\nparts = {a="F", b="F"}\nrelations = ["a.spin cross b"]', "did you mean 'spine'"),
        ('[x]\nparts = {a="F"}\nrelations = ["a cross a"]', "relates a part to itself"),
    ],
)
def test_a_bad_definition_gets_one_clear_line(grid_model, text, cause):
    with pytest.raises(ZeroCError, match=f"^my.toml: .*{cause}"):
        grid_model.with_concepts(text, "my.toml").detect("x", F)


@pytest.mark.parametrize(
    ("parts", "levels", "cause"), [("a", 900, "16 levels"), ("abcd", 6, "1000")]
)
def test_nesting_has_limits(grid_model, parts, levels, cause):
    text = "".join(
        f"[c{i}]\n" + "".join(f'parts.{p} = "{f"c{i - 1}" if i else "line"}"\n' for p in parts)
        for i in range(levels)
    )
    with pytest.raises(ZeroCError, match=f"limit of {cause}"):
        grid_model.with_concepts(text).check(f"c{levels - 1}")


def test_letter_case_of_names_does_not_matter(grid_model):
    text = '[Corner]\nparts = { a = "LINE", b = "Line" }\nrelations = ["A Perp-Edge b"]'
    assert grid_model.with_concepts(text).detect("corner", F)[0].energy < -2


def test_a_users_concept_hides_a_built_in_one_without_changing_the_others(grid_model):
    model = grid_model.with_concepts('[E]\nparts = { a = "F" }\n[line]\nparts = { a = "rect" }')
    assert list(model.detect("E", F)[0].parts) == ["a"]
    assert not model.detect("line", F)


LONG = '''format = 2  # [not a header] "nor a string
["x"]
description = """Two lines,
with a ] and a # in them"""
Parts = { a = "line", b = ["line", 'not red'] }
relations = [
    "a cross b",  # the same words: "a cross b"
    "a longer b",
]
any = [{ relations = ["a above b"] },
       "F"]
unlike = []

[[x.count]]
min = 2
parts.c = "object"
none = [
    "rect",
    { parts = { d = "hole" }, relations = "c encloses d" },
]
'''


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("right", "wrong", "line", "cause"),
    [
        ("not red", "not rde", 5, "did you mean 'red'"),
        ("a longer b", "a longer z", 8, "no part 'z'"),
        ("a longer b", "a longer", 8, "must read"),
        ("a above b", "a abvoe b", 10, "unknown relation"),
        ('"F"', '"eff"', 11, "unknown concept"),
        ("unlike", "unlkie", 12, "unknown key"),
        ("min = 2", "min = -2", 15, "min must be"),
        ("min = 2", "", 14, "needs min"),
        ("parts.c", "parts.a", 16, "already names an outer part"),
        ('"rect"', '"x"', 18, "cyclic"),
        ("c encloses d", "c encloses e", 19, "no part 'e'"),
    ],
)
def test_a_mistake_gets_its_line(grid_model, newline, right, wrong, line, cause):
    grid_model.with_concepts(LONG).check("x")
    text = LONG.replace(right, wrong).replace("\n", newline)
    with pytest.raises(ZeroCError, match=f"^my.toml: line {line}: concept 'x': .*{cause}"):
        grid_model.with_concepts(text, "my.toml").check("x")


def test_a_description_is_kept_and_shown(grid_model, tmp_path):
    file = tmp_path / "mine.toml"
    file.write_text('[x]\ndescription = "A letter"\nparts.a = "F"\n')
    grid_model.learn("x", F).save(file, force=True)
    definition = zeroc.load(concepts=file).concepts["x"]
    assert len(definition.parts) == 3
    assert definition.to_dict()["description"] == "A letter"
    assert 'description = "A letter"' in definition.to_toml()


def test_a_catalogue_hides_nothing_and_nothing_changes_it(monkeypatch):
    text = '[box]\nparts.a = "rect"\n[coil]\nparts.a = "line"\n[crate]\nparts = {b="box", c="coil"}'
    monkeypatch.setattr(library, "catalogue_concepts", lambda kind: parse_concepts(text, kind))
    vocabulary = library.Vocabulary(["line", "rect", "coil"], [], [])
    mine = library.Library(vocabulary, parse_concepts('[Box]\nparts.mine = "box"', "mine"))
    assert mine.graph("box").leaves == ("mine.a",)
    assert mine.graph("coil").leaves == ("coil",)
    assert mine.graph("crate").leaves == ("b.a", "c.a")
    assert [name for name in mine.definitions() if name.lower() in ("box", "coil")] == ["Box"]
