from dataclasses import fields, replace

import numpy as np
import pytest
import torch

from zeroc.errors import ZeroCError
from zeroc.langevin.loss import LossWeights, Objective
from zeroc.langevin.pack import EbmPack
from zeroc.langevin.resnet import ResNet
from zeroc.packs.manifest import Manifest, Primitive
from zeroc.pictures.picture import Picture
from zeroc.pictures.region import Region
from zeroc.training.contrastive.train import lessons, train_contrastive
from zeroc.training.loop import Run
from zeroc.training.scenes.example import Example
from zeroc.training.scenes.nests import nest_scene

NOTHING = LossWeights(**{field.name: 0.0 for field in fields(LossWeights)})


def manifest(network="couplings", width=8, kind="grid"):
    primitives = [Primitive(name=name, arity=1) for name in ("slash", "dash")]
    return Manifest(
        name="marks",
        input=kind,
        architecture="ebm",
        settings={"network": network, "width": width},
        primitives=(*primitives, Primitive(name="over", arity=2)),
    )


def marks(count, seed=0):
    """A diagonal and a level stroke, one over the other."""
    rng, scenes = np.random.default_rng(seed), []
    for _ in range(count):
        tops, lefts = rng.permutation([0, 4]).tolist(), rng.integers(4, size=2).tolist()
        stamps = np.eye(3, dtype=bool), np.ones((1, rng.integers(3, 5)), bool)
        regions = [Region(*spot) for spot in zip(tops, lefts, stamps, strict=True)]
        grid = Region.union(regions).mask((8, 8)).astype(int)
        over = (0, "over", 1) if tops[0] < tops[1] else (1, "over", 0)
        scenes.append(Example(Picture.from_grid(grid), regions, [{"slash"}, {"dash"}], [over]))
    return scenes


def in_rgb(scenes):
    return [replace(x, picture=Picture.from_rgb(x.picture.rgb)) for x in scenes]


@pytest.mark.parametrize(("kind", "shown"), [("grid", list), ("rgb", in_rgb)])
def test_new_primitives_are_learned_and_found_from_noise(kind, shown):
    scenes, run = shown(marks(85)), Run(70, learning_rate=0.02)
    pack, _ = train_contrastive(scenes[:60], scenes[60:80], manifest(kind=kind), run)
    assert min(pack.manifest.validation.values()) > 0.95
    for scene in scenes[80:]:
        assert set(pack.read(scene.picture).propose()) >= set(scene.regions)


def test_strangers_are_known_not_to_have_the_relation():
    rng = np.random.default_rng(0)
    for scene in marks(5):
        (lesson,) = lessons([scene], manifest())
        ((upper, _, lower),) = scene.relations
        pairs, fails = lesson.strangers(rng, np.zeros(40, np.int64))
        assert {tuple(pair) for pair in pairs[fails].tolist()} == {(lower, upper)}


@pytest.mark.parametrize(
    "term", [field.name for field in fields(LossWeights) if field.name != "replay"]
)
def test_each_term_alone_has_a_gradient_and_scales_with_its_weight(term):
    values = []
    for weight in 1.0, 3.0:
        torch.manual_seed(0)
        network = EbmPack(manifest()).network
        scenes, weights = lessons(marks(6), manifest()), replace(NOTHING, **{term: weight})
        objective, rng = Objective(network, scenes, weights), np.random.default_rng(0)
        losses = [objective(rng) for _ in range(4)]
        assert all(list(step) == [term] for step in losses)
        values.append(sum(step[term] for step in losses))
        values[-1].backward()
        assert any(p.grad is not None and p.grad.any() for p in network.parameters())
    torch.testing.assert_close(3 * values[0], values[1])


def test_the_papers_network_trains_on_rgb_pictures(monkeypatch):
    monkeypatch.setattr(ResNet, "settling_steps", 2)
    scenes = in_rgb(marks(2))
    settings = manifest("resnet", 2, "rgb")
    pack, history = train_contrastive(scenes, scenes, settings, Run(12, seed=1))
    torch.manual_seed(1)
    start = EbmPack(settings).network.towers
    assert set(history[0]) == {"contrast", "l2", "kl", "pos_std", "empty", "corrupted"}
    for before, after in zip(start, pack.network.towers, strict=True):
        assert not torch.equal(before.stem.weight, after.stem.weight)


def test_resuming_restores_the_replay_buffer(tmp_path):
    def stop(step, *_):
        if step == 12:
            raise KeyboardInterrupt

    def train(run):
        return train_contrastive(marks(8), marks(2), manifest(), run, LossWeights(replay=1.0))

    run = Run(18, checkpoint=tmp_path / "checkpoint", checkpoint_every=10)
    with pytest.raises(KeyboardInterrupt):
        train(replace(run, on_step=stop))
    resumed, unbroken = train(run)[0], train(Run(18))[0]
    np.testing.assert_equal(resumed.weights(), unbroken.weights())


def test_a_concept_that_is_in_no_relation_teaches_no_relation():
    rng = np.random.default_rng(0)
    names = [Primitive(name=name, arity=1) for name in ("rect", "e-shape")]
    settings = manifest().model_copy(update={"primitives": tuple(names)})
    for lesson in lessons([nest_scene(rng) for _ in range(20)], settings):
        assert np.array_equal(lesson.relatable, ~lesson.concepts[:, 1])


def test_scenes_without_the_primitives_are_refused():
    unlabelled = [replace(x, concepts=[set(), set()], relations=()) for x in marks(2)]
    with pytest.raises(ZeroCError, match="training scenes hold none"):
        train_contrastive(unlabelled, marks(2), manifest(), Run(1))
