import sys

import numpy as np
import pytest
import torch

from zeroc.bench.baselines import baselines, statistics
from zeroc.bench.baselines.cada import Backbone, CadaVae
from zeroc.bench.baselines.corpus import LINES, draw_scenes
from zeroc.bench.baselines.relations import RelationClassifier
from zeroc.bench.baselines.segmenter import Segmenter
from zeroc.bench.suite import Options
from zeroc.errors import ZeroCError
from zeroc.pictures.region import Region
from zeroc.training.loop import Run, fit
from zeroc.training.scenes.hd import Case


@pytest.fixture(scope="module")
def scenes():
    return draw_scenes(LINES, 150, seed=0)


def test_untrained_baselines_score_what_chance_predicts():
    rng = np.random.default_rng(0)
    assert statistics.commonest_label(list("FEFA")) == [True, False, True, False]
    grid = np.repeat([1, 2], 128).reshape(16, 16)
    halves = [Case(grid, "E", Region.from_mask(grid == color)) for color in (1, 2)] * 200
    assert np.mean(statistics.random_pixels(halves, rng)) == pytest.approx(100 / 3, abs=1)
    assert np.mean(statistics.random_object(halves, rng)) == pytest.approx(50, abs=8)


def test_the_relation_classifier_learns_the_graph_of_an_f(scenes):
    torch.manual_seed(0)
    classifier = RelationClassifier(scenes)
    fit(classifier, Run(200, learning_rate=1e-2))
    masks = torch.zeros(3, 16, 16)
    masks[0, 3:12, 4] = masks[1, 3, 4:10] = masks[2, 7, 4:10] = 1
    assert classifier.edges(masks) == {(0, 1): "perp-edge", (0, 2): "perp-mid", (1, 2): "parallel"}


def test_cada_vae_names_pictures_from_class_embeddings_alone(scenes):
    torch.manual_seed(0)
    backbone = Backbone(LINES, scenes)
    fit(backbone, Run(80, learning_rate=1e-2))
    vae = CadaVae(backbone, every_label=False, rng=np.random.default_rng(0))
    fit(vae, Run(300))
    classifier = vae.classifier({"one": ["line"], "two": ["parallel"]}, Run(1))
    grid = np.zeros((16, 16), np.int32)
    grid[4, 3:11] = 1
    assert classifier.label(grid) == "one"
    grid[9, 3:11] = 1
    assert classifier.label(grid) == "two"


def test_the_segmenter_returns_the_lines_of_a_scene_it_has_learned(scenes):
    pytest.importorskip("transformers")
    torch.manual_seed(0)
    scene = next(s for s in scenes if list(s.relations.values()) == ["perp-mid"])
    segmenter = Segmenter([scene])
    fit(segmenter, Run(70))
    found = segmenter.lines(scene.grid).bool().numpy()
    assert {mask.tobytes() for mask in found} == {mask.tobytes() for mask in scene.masks}


def test_a_quick_run_has_every_published_row_and_says_that_it_is_quick():
    pytest.importorskip("transformers")
    rows = list(baselines(Options(quick=True)))
    assert {row.paper for row in rows} >= {46.5, 53.5, 42.3, 29.2, 18.0, 66.0, 35.5, 1.01, 2.33}
    assert all("quick" in row.method for row in rows if "steps" in row.method)


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "transformers", None)
    with pytest.raises(ZeroCError, match=r"needs transformers.*\[bench\]"):
        Segmenter([])
