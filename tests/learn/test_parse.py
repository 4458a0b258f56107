import networkx as nx
import numpy as np
import pytest
from drawing import PLUS, A, E, F, L, beside, framed, grid

import zeroc
from zeroc import ZeroCError
from zeroc.bench.hd import LINE_TERMS


def concepts(parse):
    return sorted(name for part in parse.parts.values() for name in part.concepts)


@pytest.mark.parametrize("using", [None, LINE_TERMS])
@pytest.mark.parametrize(("label", "letter"), [("E", E), ("F", F), ("A", A)])
def test_a_letter_parses_to_its_graph(grid_model, label, letter, using):
    parse = grid_model.parse(np.rot90(letter), using=using)
    assert set(concepts(parse)) == {"line"}
    assert grid_model.compare(parse, label).equivalent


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


def test_a_parse_is_saved_and_found_elsewhere(grid_model, tmp_path):
    boxed = framed(beside(F, F))
    grid_model.parse(boxed).save(tmp_path / "mine.toml", "two")
    model = zeroc.load(concepts=tmp_path / "mine.toml")
    assert sorted(model.concepts["two"].parts.values()) == [["F"], ["F"], ["rect"]]
    assert model.detect("two", np.rot90(boxed))
    assert not model.detect("two", framed(beside(F, L)))


def test_a_parse_is_a_networkx_graph(grid_model):
    graph = grid_model.parse(F).to_networkx()
    true = nx.Graph()
    true.add_edges_from([(0, 1, {"relation": "perp-edge"}), (0, 2, {"relation": "perp-mid"})])
    true.add_edge(1, 2, relation="parallel")
    same = nx.isomorphism.categorical_edge_match("relation", None)
    for one in graph, grid_model.concepts["F"].to_networkx():
        assert nx.is_isomorphic(nx.Graph(one), true, edge_match=same)
    assert np.array_equal(np.any([mask for _, mask in graph.nodes(data="mask")], 0), F > 0)
    assert all(energy < 0 for *_, energy in graph.edges(data="energy"))


def test_what_is_no_concept_is_refused(grid_model):
    with pytest.raises(ZeroCError, match="has no parts"):
        grid_model.detect(grid_model.parse([[0, 0]]), F)
    with pytest.raises(ZeroCError, match="cannot name a concept"):
        grid_model.parse(F).named("a,b")
    with pytest.raises(ZeroCError, match="have one name"):
        grid_model.classify(F, [grid_model.parse(F), grid_model.parse(L)])


def test_what_no_part_holds_is_named(grid_model):
    picture = beside(L, grid("555 555 555"))
    assert not grid_model.parse(picture).unexplained
    (block,) = zeroc.load("eq4").parse(picture, solver=zeroc.Langevin(16, 32)).unexplained
    assert np.array_equal(block.mask, picture == 5)
