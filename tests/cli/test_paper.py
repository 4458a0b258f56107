"""The commands that serve the paper's method."""

from itertools import islice
from pathlib import Path

import numpy as np
import pytest
from rendering import require_renderer

import zeroc as api
from zeroc.langevin.pack import SETTINGS
from zeroc.langevin.resnet import ResNet
from zeroc.packs.store import load_manifest
from zeroc.pictures.read import Reader
from zeroc.training.contrastive.recipes import CORPORA, DATASETS
from zeroc.training.datasets.coco import CocoFile
from zeroc.training.datasets.labelled import as_example


def test_a_samplers_parse_is_saved_and_compared(zeroc):
    command = "parse f.json --solver langevin --steps 48 --save mine.toml --name eff"
    assert zeroc(command).status == 0
    assert zeroc("compare eff F --concepts mine.toml --json").lines[0]["equivalent"]
    assert "--force" in zeroc(command).err
    assert "one picture" in zeroc("parse f.json e.json --save mine.toml").err
    assert zeroc("parse f.json --save f.json").status == 1


def test_the_printed_solver_has_its_own_options(zeroc):
    assert zeroc("detect line f.json --solver printed --chains 8 --json").lines[0]["matches"]
    still = zeroc("detect E e.json --solver printed --steps 1 --chains 1 --step-size 0 --json")
    assert not still.lines[0]["matches"]
    assert "--solver printed" in zeroc("detect F f.json --noise 0.1").err


@pytest.mark.parametrize("name", DATASETS)
def test_a_written_data_set_reads_back_as_its_scenes(zeroc, name):
    if name == "3d":
        require_renderer()
    assert zeroc(f"datasets sets {name} --scenes 6").status == 0
    path, corpus = Path("sets", name, "labels.json"), CORPORA[DATASETS[name]]
    names = {one.name for one in corpus.primitives}

    def facts(scene):
        own = {r: names & set(c) for r, c in zip(scene.regions, scene.concepts, strict=True)}
        pairs = ((scene.regions[a], word, scene.regions[b]) for a, word, b in scene.relations)
        related = {(a, word, b) for a, word, b in pairs if word in names and own[a] and own[b]}
        return {region: held for region, held in own.items() if held}, related

    written = CocoFile.model_validate_json(path.read_text()).scenes(path)
    for labelled, scene in zip(written, islice(corpus.scenes(0), 6), strict=True):
        read = as_example(labelled, Reader(scene.picture.kind, 64), ())
        assert np.array_equal(read.picture.rgb, scene.picture.rgb)
        assert facts(read) == facts(scene)


def test_written_sets_serve_train_and_bench(zeroc):
    assert zeroc("datasets sets hd-letter --scenes 60").status == 0
    done = zeroc("train sets/hd-letter --method contrastive --steps 2 --loss empty=0.1,0 --json")
    assert load_manifest(Path(done.lines[0]["pack"])).recipe["weights"]["empty"] == [0.1, 0]
    assert zeroc("bench parsing --quick --data sets --json").lines[0]["value"] == 100
    Path("sets/hd-letter/labels.json").write_text("{}")
    assert "other labels" in zeroc("datasets sets hd-letter").err
    assert "not a pair" in zeroc("train eq4-lines --loss kl=1,2").err


@pytest.mark.parametrize("architecture", ["paper", "printed"])
def test_the_papers_network_trains_on_the_papers_scenes(tmp_path, monkeypatch, architecture):
    monkeypatch.setattr(ResNet, "settling_steps", 1)
    monkeypatch.setitem(SETTINGS, architecture, SETTINGS[architecture] | {"width": 2})
    out, options = tmp_path / "a4.safetensors", {"architecture": architecture, "steps": 2}
    assert "line" in api.train("eq4-lines", out, loss={"pos_std": (0.5, 2)}, **options)
    manifest = load_manifest(out)
    assert manifest.settings == SETTINGS[architecture]
    assert manifest.recipe["weights"]["pos_std"] == [0.5, 2]
    assert manifest.recipe["learning_rate"] == 1e-4
