from itertools import permutations

import numpy as np
import pytest
from drawing import FIELD, PLUS, A, E, F, L, U, Z, beside, framed, grid, pixels
from hypothesis import assume, given
from hypothesis import strategies as st

from zeroc.concepts.concept import Concept, Edge, Label
from zeroc.concepts.library import Library
from zeroc.errors import LimitError
from zeroc.match import search
from zeroc.match.boxes import gaps, near_pairs
from zeroc.match.candidates import Candidates
from zeroc.match.energy import place
from zeroc.match.scene import Scene
from zeroc.packs.pool import Pool
from zeroc.pictures.picture import Picture
from zeroc.training.scenes.figures import random_figure

POOL = Pool.load(["grid"])
RELATIONS = ["parallel", "facing", "perp-mid", "perp-edge", "cross", "longer", "above", "touches"]


def edges(ends):
    pairs = st.sampled_from(list(permutations(ends, 2)))
    edge = st.builds(
        lambda p, r, n: Edge(p[0], r, p[1], n),
        pairs,
        st.sampled_from(RELATIONS),
        st.sampled_from([False, False, True]),
    )
    return st.lists(edge, max_size=3).map(tuple)


def brute_force(graph, seed):
    """Every way to give the leaves a line or nothing, scored one at a time."""
    figure = random_figure(np.random.default_rng(seed), 4)
    scene = Scene(POOL, Picture.from_grid(beside(figure.astype(int), grid("222"))))
    lines = [scene.masks.regions[mask] for mask in scene.scorer.instances("line")]
    choices = set(permutations(lines + [None] * 3, 3))
    return scene, [place(graph, scene, dict(zip(graph.leaves, c, strict=True))) for c in choices]


def check_matches(graph, scene, placements):
    best = {}
    for placement in placements:
        if placement.fits:
            best[placement.region] = min(placement.energy, best.get(placement.region, 0))
    found = search.Search().matches(graph, scene, every=True)
    assert {match.region: match.energy for match in found} == best
    assert [match.energy for match in found] == sorted(best.values())
    assert [m.energy for m in search.Search().matches(graph, scene)] == sorted(best.values())[:1]


@given(st.integers(0, 99), edges("abc"))
def test_search_equals_brute_force(seed, relations):
    concept = Concept("x", dict.fromkeys("abc", (Label("line"),)), relations)
    graph = Library(POOL.vocabulary, {"x": concept}).graph("x")
    scene, placements = brute_force(graph, seed)
    check_matches(graph, scene, placements)
    lowest = min(placement.energy for placement in placements if not placement.charges)
    assert search.Search().nearest(graph, scene).energy == pytest.approx(lowest, abs=0.4)


@given(st.integers(0, 99), st.sampled_from(RELATIONS), edges(["pair.a", "pair.b", "c"]))
def test_nested_search_equals_brute_force(seed, inner, relations):
    line = (Label("line"),)
    concepts = {
        "pair": Concept("pair", {"a": line, "b": line}, (Edge("a", inner, "b"),)),
        "x": Concept("x", {"pair": (Label("pair"),), "c": line}, relations),
    }
    graph = Library(POOL.vocabulary, concepts).graph("x")
    check_matches(graph, *brute_force(graph, seed))


def test_the_spatial_index_finds_exactly_the_near_pairs():
    rng = np.random.default_rng(0)
    corners = rng.integers(200, size=(500, 2))
    boxes = np.hstack([corners, corners + rng.integers(1, 30, (500, 2))])
    sides = (boxes[:, 2:] - boxes[:, :2]).max(axis=1)
    for reach, share in ((0, 0), (9, 0), (1, 0.5)):
        expected = gaps(boxes[:, None], boxes) <= reach + share * np.maximum.outer(sides, sides)
        assert np.array_equal(near_pairs(boxes, boxes, reach, share), expected.nonzero())


def test_a_whole_object_ranks_above_a_piece(grid_model):
    picture = beside(E, F)
    found = grid_model.detect("F", picture, all=True)
    assert [match.whole for match in found] == [True, False, False]
    assert found[0].pixels == pixels(picture == 1)
    assert len(grid_model.detect("F", picture, all=True, whole=True)) == 1
    piece = grid_model.detect("F", E, whole=True)
    assert not piece
    assert piece.nearest.fits


@pytest.mark.parametrize(
    ("picture", "label"), [(E, "E"), (F, "F"), (A, "A"), (beside(F, U, L), "F")]
)
def test_the_largest_graph_that_fits_wins(grid_model, picture, label):
    result = grid_model.classify(picture, ["E", "F", "A"])
    assert (result.label, result.fits) == (label, True)
    assert min(result.energies, key=result.energies.get) == label


def test_the_nearest_failure_says_what_broke(grid_model):
    assert grid_model.detect("E", F).nearest.broken == ("bottom is missing",)
    loose = grid("1111 1... 1... 1.11 1... 1...")
    assert grid_model.detect("F", loose).nearest.broken == ("'bar perp-mid spine' does not hold",)
    assert grid_model.detect("rect", U).nearest.broken == ("rect is not rect",)
    assert grid_model.detect("F", [[0]]).nearest is None
    assert not grid_model.classify([[0]], ["E", "F"]).fits


TEXT = """
[U]
parts = { base = "line", a = "line", b = "line" }
relations = ["a perp-edge base", "b perp-edge base", "a facing b"]
[L]
parts = { a = "line", b = "line" }
relations = ["a perp-edge b"]
[two-Fs]
parts = { a = "F", b = "F" }
[boxed-F]
parts = { box = "rect", letter = "F" }
relations = ["letter inside box", "not letter same-color box"]
[other]
parts = { a = ["not F", "not yellow"] }
[red-E]
parts = { a = ["E", "red"] }
[many]
parts = { a = "object", b = "object", c = "object", d = "object", e = "object", f = "object" }
"""


@pytest.mark.parametrize(
    ("concept", "picture", "count"),
    [
        ("U", beside(U, Z), 1),
        ("U", FIELD, 4),
        ("two-Fs", E, 0),
        ("two-Fs", beside(F, F), 1),
        ("boxed-F", beside(framed(beside(F)), framed(beside(F), color=1), F), 1),
        ("other", beside(F, L, PLUS), 1),
        ("red-E", beside(E, E * 2), 1),
        ("many", beside(*[PLUS] * 8), 28),
    ],
)
def test_counts_of_distinct_matches(grid_model, concept, picture, count):
    assert len(grid_model.with_concepts(TEXT).detect(concept, picture, all=True)) == count


def test_a_corner_of_two_colours_is_no_whole_object(grid_model):
    model, corner = grid_model.with_concepts(TEXT), grid("1... 1... 1222")
    assert model.detect("L", corner)
    assert not model.detect("L", corner, whole=True)


def test_a_shared_sub_concept_is_solved_once(grid_model, monkeypatch):
    solved, problem = [], Candidates.problem
    monkeypatch.setattr(
        Candidates, "problem", lambda c, g, *a: solved.append(g.name) or problem(c, g, *a)
    )
    grid_model.with_concepts(TEXT).classify(framed(beside(F, F)), ["two-Fs", "boxed-F"])
    assert solved.count("F") == 1


@pytest.mark.parametrize(
    ("pattern", "concept", "outcome"),
    [
        ("checkerboard", "E", "no match"),
        ("checkerboard", "many", "match"),
        ("noise", "F", "match"),
        ("noise", "concept1", "no match"),
        ("block", "E", "no match"),
        ("block", "many", "no match"),
        ("graph paper", "F", "match"),
        ("graph paper", "concept1", "limit"),
    ],
)
def test_a_dense_picture_gets_its_answer_or_names_the_limit(grid_model, pattern, concept, outcome):
    rows, columns = np.indices((64, 64))
    picture = {
        "checkerboard": (rows + columns) % 2,
        "noise": np.random.default_rng(0).integers(2, size=(64, 64)),
        "block": np.ones((64, 64), int),
        "graph paper": (rows % 3 == 0) | (columns % 3 == 0),
    }[pattern]
    model = grid_model.with_concepts(TEXT)
    if outcome == "limit":
        with pytest.raises(LimitError, match=r"too dense.*limit"):
            model.detect(concept, picture)
    else:
        found = model.detect(concept, picture)
        assert len(found) == (outcome == "match")
        assert found or found.nearest.broken


@given(st.integers(0, 99), edges("abc"), st.sampled_from([0.5, 0.02, 0.001]))
def test_a_forgiving_search_equals_brute_force(seed, relations, least):
    concept = Concept("x", dict.fromkeys("abc", (Label("line"),)), relations)
    graph = Library(POOL.vocabulary, {"x": concept}).graph("x")
    figure = random_figure(np.random.default_rng(seed), 2).astype(int)
    scene = Scene(POOL, Picture.from_grid(beside(figure, grid("22.2"))))
    masks = scene.scorer.proposals("line") + scene.scorer.completions("line")
    assume(len(masks) < 8)
    choices = set(permutations([scene.masks.regions[mask] for mask in masks] + [None] * 2, 3))
    placed = [place(graph, scene, dict(zip("abc", one, strict=True))) for one in choices]
    best = max(placement.score for placement in placed if not placement.charges)
    found = search.Search().matches(graph, scene, min_score=least)
    assert [match.score for match in found] == pytest.approx([best] * (best >= least))


@pytest.mark.parametrize(
    ("picture", "own", "flaw"),
    [
        ("11.111 1..... 111111 1..... 1.....", None, "top has a gap"),
        (".11111 1..... 111111 1..... 1.....", None, "has a gap"),
        ("1.... 11111 1.... 11111 1.... 1....", "..... 11111 1.... 11111 1.... 1....", "goes on"),
    ],
)
def test_a_damaged_letter_is_completed(grid_model, picture, own, flaw):
    (match,) = grid_model.detect("F", grid(picture), min_score=0.5)
    assert match.pixels == pixels(grid(own or picture))
    assert not match.fits and match.broken[0].endswith(flaw)
    assert grid_model.classify(grid(picture), ["E", "F", "A"], min_score=0).label == "F"


def test_scores_fall_with_the_damage(grid_model):
    pictures = [F, grid("1111 1... 1.11 1... 1..."), U, grid("11")]
    scores = [grid_model.detect("F", picture, min_score=0)[0].score for picture in pictures]
    assert scores[0] == 1 > scores[1] > 0.5 > scores[2] > scores[3] > 0
    with pytest.raises(ValueError, match="from 0 to 1"):
        grid_model.detect("F", F, min_score=50)


def test_alternatives_and_rivals_in_a_grid(grid_model):
    model = grid_model.with_concepts('[x]\nany = ["F", "rect"]\nunlike = ["E"]')
    found = model.detect("x", beside(E, F, framed(np.zeros((2, 2), int))), all=True)
    assert sorted(match.box[1] for match in found) == [7, 13]
