import pytest
from hypothesis import given
from hypothesis import strategies as st

from zeroc.concepts.concept import Concept, Edge, Label
from zeroc.concepts.syntax import parse_concepts
from zeroc.concepts.write import format_concept
from zeroc.errors import ZeroCError

names = st.text("abXY-_土\"'#=[\\<", min_size=1, max_size=12)


@given(names, st.lists(names, min_size=2, max_size=9, unique=True), st.booleans(), st.booleans())
def test_a_written_concept_reads_back_the_same(name, parts, negated, whole):
    labels = (Label("line"), Label(name, negated))
    edges = tuple(Edge(parts[0], "cross", other, negated) for other in parts[1:])
    concept = Concept(name, dict.fromkeys(parts, labels), edges, whole)
    assert parse_concepts(format_concept(concept), "file") == {name: concept}


def test_loose_typing_means_the_same():
    clean = '[x]\nparts = { a = "line", b = ["line", "not red"] }\nrelations = ["not a cross b"]'
    loose = """format = 1
    [x]
    Parts.a = " line"
    Parts.b = ["line", "NOT  red"]
    Relations = "a  not cross b"
    """
    assert parse_concepts(loose, "file") == parse_concepts(clean, "file")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[x", "not valid TOML"),
        ("format = 4", "format 4 is unknown"),
        ('parts = { a = "line" }', "unknown key 'a'"),
        ("x = " + "9" * 5000, "not valid TOML"),
        ("x = 3", "name in brackets"),
        ("[x]", "needs parts"),
        ("[x]\nany = []", "at least one concept"),
        ("[x]\nany = [3]", "an entry of any is the name"),
        ('[x]\ncount = { parts.a = "line" }', "needs min above 0, or max"),
        ('[x]\ncount = { parts.a = "line", min = 3, max = 2 }', "more than max"),
        ('[x]\ncount = { parts.a = "line", min = 1.5 }', "whole number"),
        ('[x]\nnone = { parts.a = "line", min = 1 }', "min belongs in an entry of count"),
        ('[x]\nnone = { parts.a = "line", unlike = "F" }', "inner concept takes no unlike"),
        ('[x]\nany = ["F"]\nnone = ["E"]', "name the choice"),
        ("[x]\nnone = [{}]", "needs parts"),
        ('[x]\nany = ["F"]\nmin_score = 2', "min_score must be a number from 0 to 1"),
        ('[x]\nparts.a = "line"\nlayout.b = {}', "'b', which is no part"),
        ('[x]\nparts.a = "line"\nframe = 3\nlayout.a = "0,0 0,9"', "a frame reads"),
        ('[x]\nparts.a = "arc"\nlayout.a.arcs = "0,0 0,9"', "3, 5, 7 or more points"),
        ('[x]\nparts.a = "line"\nframe = [1, 1]\nlayout.a.path = "1 2"', "ROW,COLUMN"),
        ('[x]\nparts.a = "line"\nframe = [1, 1]\nlayout.a.path = "1,nan"', "must be a number"),
        ('[x]\nparts.a = "line"\nrelations = "a angle b = 1 ± 0"', "the tolerance must be"),
        ('[x]\nparts = { a = "line" }\nrelation = []', "did you mean 'relations'"),
        ("[x]\nparts = { a = 3 }", "must name a concept"),
        ('[x]\nparts = { "a b" = "line" }', "cannot name a part"),
        ('[x]\nparts = { a = "line" }\nrelations = ["a b"]', "PART RELATION PART"),
        ("[x]\n" + "".join(f'parts.p{i} = "line"\n' for i in range(41)), "limit is 40"),
        ("x = " + "[" * 5000, "concept file|TOML"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_file_names_itself_and_the_cause(text, cause):
    with pytest.raises(ZeroCError, match=f"^my.toml: .*({cause})"):
        parse_concepts(text, "my.toml")
