"""The answers come from the weights: with random ones, every model fails."""

import re

import numpy as np
import pytest
from penned import FLAG, Sheet, found_at, middle

import zeroc
from zeroc.bench.hd import cases, score
from zeroc.bench.suite import Options
from zeroc.packs.pool import pack_files
from zeroc.packs.store import load_pack, save_pack


def scrambled(model, folder):
    rng = np.random.default_rng(0)
    for path in pack_files(model):
        pack = load_pack(path)
        weights = pack.weights()
        for name in (name for name in weights if not re.search("running_|num_batches", name)):
            noise = rng.normal(0, weights[name].std(), weights[name].shape)
            weights[name] = noise.astype(np.float32)
        pack.load(weights)
        save_pack(pack, folder / path.name)
    return zeroc.load(folder)


@pytest.mark.parametrize(
    ("model", "name", "count"),
    [("grid", "letter-detect", 12), ("grid", "concept-detect", 12), ("paper", "letter-detect", 3)],
)
def test_grids(tmp_path, model, name, count):
    listed = cases(name, Options(), count)
    assert score(name, listed, zeroc.load(model), "").value > 95
    assert score(name, listed, scrambled(model, tmp_path), "").value < 20


@pytest.mark.parametrize(
    ("model", "concept", "file"), [("3d", "F", "letters-3d.png"), ("objects", "cube", "clevr.jpg")]
)
def test_pictures(tmp_path, request, model, concept, file):
    picture = request.config.rootpath / "examples" / file
    right = zeroc.load(model).detect(concept, picture)[0].region
    wrong = scrambled(model, tmp_path).detect(concept, picture)
    assert all(match.region.iou(right) < 0.5 for match in wrong)


def test_drawings(tmp_path):
    sheet, model = Sheet(120, 240), zeroc.load("drawing")
    boxes = [sheet.draw(FLAG, 50 + 60j, 1.5), sheet.draw(FLAG, 180 + 60j, 1.2, turn=70)]
    text = model.learn("flag", sheet.image, box=boxes[0]).to_toml()
    text = re.sub(r"(?m)^ink\..*", "", text)  # Ink is compared without any weights.
    found = model.with_concepts(text).detect("flag", sheet.image, all=True)
    assert found_at(found, list(map(middle, boxes)))
    assert not scrambled("drawing", tmp_path).with_concepts(text).detect("flag", sheet.image)
