"""NumPy and ONNX Runtime give what torch gives, for the shipped weights of every network."""

import pickle
import subprocess
import sys

import numpy as np
import pytest
import torch
from torch.nn import functional

from zeroc.packs.cells import features
from zeroc.packs.drawing.scoring.monotone import MonotonePerceptron
from zeroc.packs.networks import ops
from zeroc.packs.objects.judge import Views
from zeroc.packs.store import SHIPPED, load_pack
from zeroc.packs.strokes.lattice import Lattice
from zeroc.packs.strokes.pooling import PAIR_INPUTS
from zeroc.training.backing import backed, initialised


def uniform(*shape, high=1):
    return np.random.default_rng(shape).uniform(0, high, shape).astype(np.float32)


def both_ways(network, call):
    """What `call(network)` gives for answers, and what it gives in training."""
    holder = torch.nn.Module()
    holder.network = network
    answered = call(network)
    with backed(holder), torch.no_grad():
        holder.eval()
        trained = call(network)
    return [one if isinstance(one, tuple) else (one,) for one in (answered, trained)]


def masks(pack):
    patterns = np.random.default_rng(0).integers(2**features.MASK_BITS, size=40)
    scalars = uniform(3, features.SIZE_FEATURES + features.COLOR_FEATURES)
    return pack.mask_net(features.Bags(patterns, np.array([33, 0, 7])), scalars)


def things(pack):
    seen = Views(*map(pack.take, (uniform(3, 32, 32, 4, high=255), uniform(3, 8), uniform(3, 6))))
    described = pack.judge.describe(seen)
    return described, pack.judge.relate(described, seen.places, pack.take(np.array([[0, 2]])))


@pytest.mark.parametrize(
    ("file", "call"),
    [
        ("grid/lines", masks),
        ("3d/3d-lines", lambda pack: pack.network(pack.take(uniform(2, 4, 40, 56)))),
        ("3d/3d-lines", lambda pack: pack.relation_head(pack.take(uniform(5, PAIR_INPUTS)))),
        ("objects/objects", lambda pack: pack.finder(pack.take(uniform(1, 48, 64, 3, high=255)))),
        ("objects/objects", things),
        ("drawing/drawing", lambda pack: pack.reader(pack.take(uniform(1, 1, 48, 80) ** 9)) / 255),
        ("drawing/verifier", lambda pack: pack.verifier(pack.take(uniform(3, 6, 64, 64) ** 9))),
    ],
)
def test_a_network_answers_as_it_does_in_torch(file, call):
    for ours, theirs in zip(
        *both_ways(load_pack(SHIPPED / f"{file}.safetensors"), call), strict=True
    ):
        assert isinstance(ours, np.ndarray) and ours.dtype == np.float32 and ours.std() > 0
        np.testing.assert_allclose(ours, theirs.numpy(), rtol=1e-3, atol=1e-3)


def test_a_monotone_perceptron_never_falls_as_a_fault_grows():
    network, seen = initialised(MonotonePerceptron(3, 2, 8, 8, 4), seed=0), uniform(50, 5)
    (ours,), (theirs,) = both_ways(network, lambda one: one(one.take(seen)))
    np.testing.assert_allclose(ours, theirs.numpy(), atol=1e-5)
    growth = network(seen + np.pad(uniform(50, 3), ((0, 0), (0, 2)))) - ours
    assert growth.min() >= 0 and growth.max() > 0.01


@pytest.mark.parametrize("largest", [1, 5, 700])
def test_bags_of_any_sizes_are_pooled(largest):
    rng, table = np.random.default_rng(largest), uniform(900, 5) - 2
    sizes = (rng.random(60) ** 3 * (largest + 1)).astype(int)
    rows = rng.integers(len(table), size=sizes.sum())
    bags = np.split(table[rows], sizes.cumsum()[:-1])
    expected = [bag.max(axis=0) if len(bag) else np.zeros(5) for bag in bags]
    assert np.array_equal(ops.bag_max(table, rows, sizes), expected)


@pytest.mark.parametrize("shape", [(32, 32), (45, 70), (256, 200), (128, 128), (64, 48)])
def test_pictures_are_resized_as_by_torch(shape):
    pixels, lattice = uniform(4, *shape), Lattice(shape)
    tensor, size = torch.tensor(pixels)[None], tuple(2 * side for side in lattice.shape)
    how = {"mode": "bilinear", "antialias": True} if max(shape) > 128 else {"mode": "nearest-exact"}
    resampled = functional.interpolate(tensor, size, **how)[0]
    np.testing.assert_allclose(lattice.resample(pixels), resampled, atol=1e-4)
    np.testing.assert_allclose(
        ops.resize(pixels, (64, 64)), ops.resize(tensor, (64, 64))[0], atol=1e-4
    )


def test_a_pack_that_has_answered_can_go_to_a_worker_process():
    pack, page = load_pack(SHIPPED / "drawing/drawing.safetensors"), uniform(1, 1, 16, 16)
    assert np.array_equal(pack.reader(page), pickle.loads(pickle.dumps(pack)).reader(page))


def test_a_worker_runs_its_networks_on_one_thread(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    code = """
import threadpoolctl, zeroc.threads
from zeroc.packs.networks import graph, ops
for _ in range(2):
    session = graph.trace(ops.relu, 1)
    print(session.get_session_options().intra_op_num_threads)
    zeroc.threads.use_one_thread()
print(max((pool["num_threads"] for pool in threadpoolctl.threadpool_info()), default=1))
"""
    assert subprocess.check_output([sys.executable, "-c", code]).split() == [b"2", b"1", b"1"]
