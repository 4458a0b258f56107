"""The shipped grid packs against plain geometry, on pictures unlike their training scenes."""

from itertools import permutations

import numpy as np
import pytest
from drawing import F, framed
from scipy import ndimage

from zeroc.bench.hd import cases
from zeroc.bench.suite import Options
from zeroc.match.scene import Scene
from zeroc.packs.cells.features import Masks, Sheet
from zeroc.packs.pool import Pool
from zeroc.pictures.picture import Picture
from zeroc.pictures.region import Region
from zeroc.training.scenes import geometry
from zeroc.training.scenes.figures import random_figure, redrawn


def regions(model, concept, grid):
    return {match.region for match in model.detect(concept, grid, all=True)}


@pytest.mark.parametrize("seed", range(5))
def test_lines_and_objects_in_noise(grid_model, seed):
    rng = np.random.default_rng(seed)
    grid = rng.integers(1, 4, (12, 12)) * (rng.random((12, 12)) < 0.7)
    assert regions(grid_model, "line", grid) == set(geometry.lines(grid))
    labels = [ndimage.label(grid == color) for color in (1, 2, 3)]
    objects = {Region.from_mask(found == n + 1) for found, count in labels for n in range(count)}
    assert regions(grid_model, "object", grid) == objects


@pytest.mark.parametrize("seed", range(5))
def test_line_relations_in_figures(seed):
    rng = np.random.default_rng(seed)
    grid = redrawn(rng, random_figure(rng, 9)).astype(np.int32)
    scene = Scene(Pool.load(["grid"]), Picture.from_grid(grid))
    pairs = list(permutations(geometry.lines(grid), 2))
    first, second = np.array([[scene.masks.number(line) for line in pair] for pair in pairs]).T
    for name in ("parallel", "facing", "perp-mid", "perp-edge", "cross", "near-corner"):
        said = scene.scorer.relation(name, False, first, second) < 0
        assert said.tolist() == [name in geometry.line_relations(*pair) for pair in pairs]


def test_objects_that_meet_at_a_corner_stay_apart(grid_model):
    grid = np.random.default_rng(0).integers(2, size=(30, 30))
    labels, count = ndimage.label(grid)
    small = {Region.from_mask(labels == n + 1) for n in range(count) if (labels == n + 1).sum() < 8}
    assert small <= regions(grid_model, "object", grid)


def test_size_does_not_matter(grid_model):
    letter = np.zeros((300, 200), int)
    letter[:, 0] = letter[0] = letter[150] = 3
    assert [line.area for line in sorted(regions(grid_model, "line", letter))] == [200, 300, 200]
    assert grid_model.detect("F", letter, whole=True)
    boxed = framed(np.pad(letter, 40))
    assert regions(grid_model, "rect", boxed) == {Region.from_mask(boxed == 5)}


def test_contact_patterns_are_the_same_whichever_mask_is_walked():
    field = np.ones((9, 9), int)
    field[4, 4] = 2
    masks = Masks(Sheet(Picture.from_grid(field)), [Region.from_mask(field == n) for n in (1, 2)])
    quick = masks.contacts(np.array([[0, 1]]))
    assert quick.sizes.tolist() == [8]
    assert sorted(quick.patterns >> 8) == [1 << step for step in range(8)]


def test_a_batch_gives_the_same_answers(grid_model):
    grids = [case.grid for case in cases("concept-detect", Options(), 6)]
    grids += [
        np.zeros((3, 3), int),
        F,
        np.pad(F, 30),
        np.random.default_rng(0).integers(3, size=(9, 9)),
    ]
    for concept in ("F", "concept2"):
        together = [
            grid_model.detect(concept, one, all=True).to_dict() for one in grid_model.batch(grids)
        ]
        assert together == [grid_model.detect(concept, one, all=True).to_dict() for one in grids]
