import pytest
from drawing import F

from zeroc import ZeroCError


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
