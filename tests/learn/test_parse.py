import numpy as np
import pytest
from drawing import PLUS, A, E, F, L, beside, framed, grid

from zeroc import ZeroCError
from zeroc.bench.hd import LINE_TERMS, graph_distance


def concepts(parse):
    return sorted(name for part in parse.parts.values() for name in part.concepts)


@pytest.mark.parametrize("using", [None, LINE_TERMS])
@pytest.mark.parametrize(("label", "letter"), [("E", E), ("F", F), ("A", A)])
def test_a_letter_parses_to_its_graph(grid_model, label, letter, using):
    parse = grid_model.parse(np.rot90(letter), using=using)
    assert set(concepts(parse)) == {"line"}
    assert (
        graph_distance(grid_model, label, list(parse.parts), list(map(str, parse.relations))) == 0
    )


def test_unrelated_parts_have_no_edge(grid_model):
    parse = grid_model.parse(beside(L, PLUS))
    assert concepts(parse) == ["line"] * 4
    assert sorted(relation.relation for relation in parse.relations) == ["cross", "perp-edge"]


def test_known_concepts_shorten_the_description(grid_model):
    picture = framed(beside(F, F))
    parse = grid_model.parse(picture)
    assert concepts(parse) == ["F", "F", "rect"]
    assert [str(relation) for relation in parse.relations] == ["p1 inside p0", "p2 inside p0"]
    assert concepts(grid_model.parse(picture, using=LINE_TERMS)) == ["line"] * 10


def test_what_has_no_parts_stays_one_part(grid_model):
    blob = grid(".333. 33333 33333 .333.")
    assert concepts(grid_model.parse(beside(blob, grid("44 44"), grid("5")))) == [
        "object",
        "object",
        "solid-rect",
    ]
    assert not grid_model.parse([[0, 0]]).parts


def test_an_unknown_name_to_use(grid_model):
    with pytest.raises(ZeroCError, match="did you mean 'parallel'"):
        grid_model.parse(F, using=["line", "paralel"])
