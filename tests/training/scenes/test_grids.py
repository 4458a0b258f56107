"""Zero-shot means unseen: the shipped detector finds no benchmark concept in training scenes."""

import numpy as np

from zeroc.training.scenes.grids import line_scene, shape_scene
from zeroc.training.scenes.hd import HIERARCHICAL


def test_line_scenes_hold_no_f(grid_model):
    rng = np.random.default_rng(0)
    scenes = [line_scene(rng) for _ in range(100)]
    assert {"perp-mid", "perp-edge"} < {name for one in scenes for _, name, _ in one.relations}
    assert not any(grid_model.detect("F", one.picture) for one in scenes)


def test_shape_scenes_hold_no_hierarchical_concept_and_no_related_e(grid_model):
    rng = np.random.default_rng(0)
    for one in (shape_scene(rng) for _ in range(60)):
        assert not grid_model.classify(one.picture, HIERARCHICAL).fits
        assert not any(
            "e-shape" in {*one.concepts[i], *one.concepts[j]} for i, _, j in one.relations
        )
