"""`none`, `count` and `any`, against an oracle that knows only lists of coloured bars."""

from itertools import permutations

import numpy as np
import pytest
from drawing import PLUS, F, L, beside, framed, grid
from hypothesis import given, settings
from hypothesis import strategies as st

import zeroc
from zeroc.concepts.concept import Concept, Count, Edge, Label
from zeroc.concepts.syntax import parse_concepts
from zeroc.concepts.write import format_concept

KINDS = {"object": (1, 2), "blue": (1,), "red": (2,)}
RELATIONS = {
    "larger": lambda a, b: a[2] > b[2],
    "same-color": lambda a, b: a[1] == b[1],
    "further-left": lambda a, b: a[0] < b[0],
}
bars = st.lists(st.tuples(st.integers(1, 2), st.integers(1, 3)), min_size=1, max_size=5)


@st.composite
def concepts(draw, outer=(), depth=0):
    own = [f"p{depth}{i}" for i in range(draw(st.integers(0, 2)))]
    seen = [*outer, *own]
    parts = {name: (Label(draw(st.sampled_from(["object", *KINDS]))),) for name in own}
    edges = [
        Edge(first, draw(st.sampled_from(list(RELATIONS))), second, draw(st.booleans()))
        for _ in range(draw(st.integers(0, 2)) * (len(seen) > 1))
        for first, second, *_ in [draw(st.permutations(seen))]
    ]
    absent, counts, choices = [], [], []
    for _ in range(draw(st.integers(not depth, 2 - depth))):
        inner, kind = concepts(seen, depth + 1), draw(st.integers(0, 3))
        what = draw(inner)
        if kind == 3:
            what = Concept("x", {}, alternatives=(what, draw(inner)))
        if kind == 0:
            absent.append(what)
        elif kind == 1 and own:
            choices = [what, draw(inner)]
        else:
            least, most = draw(st.sampled_from([(1, 1), (2, None), (0, 1), (2, 3), (1, None)]))
            counts.append(Count(what, least, most))
    if not (parts or edges or absent or counts):
        parts = {f"p{depth}": (Label("red"),)}
    lists = {"alternatives": tuple(choices), "absent": tuple(absent), "counts": tuple(counts)}
    return Concept("x", parts, tuple(edges), **lists)


def oracle(concept, things, bound):
    """The distinct sets of things that a concept takes, beside those that are `bound`."""
    if concept.alternatives and not concept.parts:
        return set().union(*(oracle(one, things, bound) for one in concept.alternatives))
    found = set()
    for chosen in permutations(things - set(bound.values()), len(concept.parts)):
        at = bound | dict(zip(concept.parts, chosen, strict=True))
        if (
            all(at[part][1] in KINDS[label.name] for part, (label,) in concept.parts.items())
            and all(
                RELATIONS[e.relation](at[e.first], at[e.second]) != e.negated
                for e in concept.relations
            )
            and not any(oracle(one, things, at) for one in concept.absent)
            and all(
                least <= len(oracle(what, things, at)) <= (99 if most is None else most)
                for what, least, most in concept.counts
            )
            and any([oracle(one, things, at) for one in concept.alternatives] or [True])
        ):
            found.add(frozenset(chosen))
    return found


@settings(max_examples=80)
@given(concepts(), bars, st.sampled_from([None, 0.6]), st.booleans())
def test_nested_clauses_equal_brute_force(_grid_model, concept, drawn, least, as_part):
    things = {(2 * index, color, size) for index, (color, size) in enumerate(drawn)}
    picture = np.zeros((3, 10), int)
    for column, color, size in things:
        picture[:size, column] = color
    text = format_concept(concept)
    assert parse_concepts(text, "file") == {"x": concept}
    model = _grid_model.with_concepts(text + '[y]\nparts.it = "x"')
    found = model.detect("xy"[as_part], picture, all=True, min_score=least)
    expected = oracle(concept, things, {})
    assert len(found) == len(expected)
    assert bool(model.detect("x", picture)) == bool(expected)
    if concept.parts:
        columns = {frozenset(column for _, column in match.pixels) for match in found}
        assert columns == {frozenset(thing[0] for thing in some) for some in expected}


TEXT = """
format = 2
[empty-box]
parts = { box = "rect" }
none = [{ parts = { thing = "object" }, relations = ["thing inside box"] }]
[three-inside]
parts = { box = "rect" }
count = [{ parts = { thing = "object" }, relations = ["thing inside box"], min = 3, max = 3 }]
[largest]
parts = { it = "object" }
none = [{ parts = { other = "object" }, relations = ["other larger it"] }]
[also-largest]
parts = { a = "object" }
none = { parts = { b = "object" }, relations = ["b larger a"] }
[smallest]
parts = { it = "object" }
none = [{ parts = { other = "object" }, relations = ["it larger other"] }]
[all-boxed]
none = { parts.dot = "red", none = { parts.box = "rect", relations = "dot inside box" } }
[no-F]
none = "F"
[bare-F]
parts = { letter = "F" }
[[bare-F.none]]
description = "something is on its top"
parts = { thing = "red" }
relations = ["thing touches letter.top"]
"""


def box_of(dots):
    inner = np.zeros((3, 9), int)
    inner[1, 1 : 2 * dots : 2] = 2
    return framed(inner)


@pytest.mark.parametrize(
    ("concept", "picture", "why"),
    [
        ("empty-box", box_of(1), "an object is inside box"),
        ("three-inside", box_of(4), "an object is inside box 4 times, not exactly 3"),
        ("three-inside", box_of(1), "an object is inside box 1 time, not exactly 3"),
        ("three-inside", box_of(0), "it is not so that an object is inside box"),
        (
            "all-boxed",
            grid("2"),
            "there is a red (dot) and it never holds that dot is inside a rect",
        ),
        ("no-F", beside(L, F), "there is a F"),
        ("bare-F", grid("11112 1.... 111.. 1.... 1...."), "something is on its top"),
    ],
)
def test_a_failure_says_what_is_there(grid_model, concept, picture, why):
    found = grid_model.with_concepts(TEXT).detect(concept, picture)
    assert not found
    assert found.nearest.broken == (why,)


def test_a_count_that_is_nearer_scores_higher(grid_model):
    model = grid_model.with_concepts(TEXT)
    scores = [model.detect("three-inside", box_of(n), min_score=0)[0].score for n in (3, 2, 1)]
    assert scores[0] == 1 > scores[1] > scores[2]
    (match,) = model.detect("largest", beside(L, PLUS), all=True)
    assert len(match.pixels) == 9
    assert match.terms == {"never: an object is larger than it": -1}


def test_a_concept_without_parts_lies_on_the_border(grid_model):
    (match,) = grid_model.with_concepts(TEXT).detect("no-F", beside(L), all=True, whole=True)
    assert (match.box, match.energy, match.score, match.whole) == ((0, 0, 5, 6), -1, 1, True)


def test_compare_looks_into_clauses(grid_model):
    model = grid_model.with_concepts(TEXT)
    assert model.compare("largest", "also-largest").equivalent
    assert model.compare("largest", "smallest").distance == 1
    assert model.compare("empty-box", "three-inside").distance == 1
    assert model.compare("empty-box", "rect").distance == 4


@pytest.mark.parametrize(
    ("model", "file", "kind"),
    [("objects", "clevr.jpg", "cube"), ("3d", "letters-3d.png", "F"), ("paper", "", "line")],
)
def test_a_count_is_the_number_of_distinct_matches(request, model, file, kind):
    loaded = zeroc.load(model)
    (scene,) = loaded.batch([request.config.rootpath / "examples" / file if file else beside(F)])
    number = len(loaded.detect(kind, scene, all=True))
    for asked in (number, number + 1):
        text = f'[x]\ncount = {{ parts.a = "{kind}", min = {asked}, max = {asked} }}'
        assert bool(loaded.with_concepts(text).detect("x", scene)) == (asked == number)


def test_the_sampler_obeys_a_clause():
    model = zeroc.load("paper").with_concepts('[lone]\nparts.a = "line"\nnone = "line"')
    solver = zeroc.Langevin(chains=8, steps=30)
    assert model.detect("lone", beside(grid("1111")), solver=solver)
    assert not model.detect("lone", beside(grid("1111"), grid("2 2 2")), solver=solver)
