from itertools import compress

import numpy as np
import pytest

from zeroc.concepts.concept import Label
from zeroc.concepts.library import Library
from zeroc.concepts.syntax import parse_concepts
from zeroc.errors import ZeroCError
from zeroc.langevin.solver import Langevin
from zeroc.match.scene import Scene
from zeroc.match.scores import Scorer
from zeroc.match.search import Search
from zeroc.packs.pack import Pack, Reading
from zeroc.packs.pool import Pool
from zeroc.pictures.picture import Picture
from zeroc.pictures.region import Region
from zeroc.training.scenes import geometry, hd
from zeroc.training.scenes.outlines import outline

CONCEPTS = """
[boxed-F]
parts = { box = "rect", letter = "F" }
relations = ["letter inside box"]

[free-F]
parts = { box = "rect", letter = "F" }
relations = ["not letter inside box"]

[post]
parts = { pole = "line", sign = "F" }
relations = ["pole parallel sign.spine", "not pole facing sign.spine"]

[no-line]
parts = { thing = "not line" }
"""


@pytest.fixture(scope="module")
def pool():
    return Pool.load(["paper"])


@pytest.fixture(scope="module")
def graph(pool):
    return Library(pool.vocabulary, parse_concepts(CONCEPTS, "test")).graph


def scene_of(pool, *regions):
    return Scene(pool, Picture.from_grid(Region.union(regions).mask((20, 20)).astype(int)))


def letter(label, top, left):
    return Region(top, left, hd.letter(label, 5, 4))


@pytest.mark.parametrize("label", hd.LETTERS + hd.HIERARCHICAL)
def test_both_solvers_find_the_concept_at_the_same_energy(pool, graph, label):
    draw = hd.letter_case if label in hd.LETTERS else hd.concept_case
    case = draw(np.random.default_rng(0), label, 1)
    sampled, searched = (
        solver.find(graph(label), Scene(pool, Picture.from_grid(case.grid))).matches[0]
        for solver in (Langevin(), Search())
    )
    assert sampled.region == searched.region == case.region
    assert sampled.energy == searched.energy


def test_chains_use_no_proposals(pool, graph, monkeypatch):
    monkeypatch.delattr(Scorer, "proposals")
    assert Langevin().find(graph("A"), scene_of(pool, letter("A", 2, 2))).matches


def test_no_match_gives_the_nearest_failure(pool, graph):
    matches, nearest = Langevin(steps=48).find(graph("E"), scene_of(pool, letter("F", 2, 2)))
    assert not matches
    assert not nearest.fits


def test_an_empty_picture_has_no_match_and_no_candidate(pool, graph):
    scene = Scene(pool, Picture.from_grid(np.zeros((5, 5), int)))
    assert Langevin().find(graph("F"), scene).nearest.region is None
    assert Langevin().candidates(scene, ["line"]) == []


def test_every_and_whole(pool, graph):
    fs = [letter("F", 1, 1), letter("F", 9, 9)]
    scene = scene_of(pool, *fs, letter("E", 1, 10))
    every = Langevin().find(graph("F"), scene, every=True).matches
    whole = Langevin().find(graph("F"), scene, every=True, whole=True).matches
    assert [match.whole for match in every] == [True, True, False, False]
    assert sorted(match.region for match in whole) == fs


@pytest.mark.parametrize(("name", "index"), [("boxed-F", 0), ("free-F", 1)])
def test_a_relation_takes_a_composed_part_and_may_be_negated(pool, graph, name, index):
    fs = [letter("F", 3, 3), letter("F", 12, 12)]
    scene = scene_of(pool, Region(1, 1, outline(9, 8)), *fs)
    assert Langevin().find(graph(name), scene).matches[0].parts["letter"].region == fs[index]


def test_a_relation_judges_a_piece_as_itself(pool):
    box, small = Region(1, 1, outline(12, 12)), Region(4, 4, outline(4, 4))
    scene = scene_of(pool, box, small)
    side = scene.masks.number(Region(1, 1, np.ones((1, 12), bool)))
    first, second = (
        np.array([scene.masks.number(small)] * 2),
        np.array([scene.masks.number(box), side]),
    )
    assert (scene.scorer.relation("inside", False, first, second) < 0).tolist() == [True, False]


def test_a_dotted_path_reaches_into_a_part(pool, graph):
    beside, below = (Region(top, 9, np.ones((5, 1), bool)) for top in (1, 12))
    scene = scene_of(pool, letter("F", 1, 1), beside, below)
    assert Langevin().find(graph("post"), scene).matches[0].parts["pole"].region == below


def test_a_part_that_is_only_negated_is_some_other_concept(pool, graph):
    box = Region(1, 1, outline(6, 7))
    scene = scene_of(pool, box, Region(12, 3, np.ones((1, 6), bool)))
    assert Langevin().find(graph("no-line"), scene).matches[0].region == box


def test_candidates_are_the_lines(pool):
    scene = scene_of(pool, letter("E", 1, 1), letter("A", 9, 9))
    found = Langevin().candidates(scene, ["line"])
    energies = scene.scorer.concept(
        Label("line"), np.array([scene.masks.number(region) for region in found])
    )
    assert set(compress(found, energies < 0)) == set(geometry.lines(scene.picture.cells))


def test_labels_are_inferred_from_masks(pool):
    e, box = letter("E", 1, 1), Region(9, 9, outline(5, 6))
    scene = scene_of(pool, e, box)
    top, bar, _, spine = geometry.lines(e.mask((20, 20)).astype(np.int32))
    asked = [(e,), (box,), (bar,), (top, spine), (bar, spine), (e, box)]
    labels = ["e-shape", "rect", "line", "perp-edge", "perp-mid", "non-overlap"]
    assert [Langevin(8, 30).label(scene, *regions) for regions in asked] == labels


def test_frames_run_from_noise_to_the_match_and_follow_the_seed(pool, graph):
    f, runs = letter("F", 2, 2), [[], [], []]
    for frames, seed in zip(runs, (0, 0, 1), strict=True):
        solver = Langevin(seed=seed, on_step=frames.append)
        match = solver.find(graph("F"), scene_of(pool, f)).matches[0]
        assert frames[0]["spine"][f.mask((20, 20))].std() > 0.1
        assert Region.from_mask(frames[0]["spine"] > 0) == f
        for name, mask in frames[-1].items():
            assert Region.from_mask(mask > 0.5) == match.parts[name].region
    assert np.array_equal(runs[0][1]["top"], runs[1][1]["top"])
    assert not np.array_equal(runs[0][1]["top"], runs[2][1]["top"])


def test_a_pack_without_a_gradient_is_refused(pool, graph):
    class Unreadable(Reading):
        propose = concepts = relations = None

    class Opaque(Pack):
        def read(self, picture):
            return Unreadable()

    scene = scene_of(Pool([Opaque(pool.packs[0].manifest)]), letter("F", 2, 2))
    with pytest.raises(ZeroCError, match="use --model paper"):
        Langevin().find(graph("F"), scene)
