"""The printed algorithms, and the record of a run of either sampler."""

from math import comb

import numpy as np
import pytest
import torch
from drawing import F, L, beside

import zeroc
from zeroc import Langevin, Printed, ZeroCError

PICTURE = beside(F, L)
LINES = "line,parallel,perp-mid,perp-edge"


@pytest.fixture(scope="module")
def model():
    return zeroc.load("eq4")


def run_of(model, **options):
    runs = []
    model.detect("F", PICTURE, solver=Printed(on_trajectory=runs.append, **options))
    return runs[0]


def test_a_step_is_eq_1_on_the_energy_that_users_get(model):
    run = run_of(model, chains=2, steps=1, step_size=30, noise=0)
    before = {k: torch.tensor(mask, requires_grad=True) for k, mask in run.masks(0, 1).items()}
    energy = model.energy("F", PICTURE, before, raw=True).energy
    energy.backward()
    assert run.energies[0, 1] == pytest.approx(energy.item(), abs=1e-4)
    for name, after in run.masks(1, 1).items():
        mask = before[name]
        assert mask[PICTURE == 0].std() > 0.2
        np.testing.assert_allclose(after, (mask - 15 * mask.grad).clamp(0, 1).detach(), atol=1e-4)


def test_without_a_noise_its_variance_is_the_step_size(model):
    run = run_of(model, chains=16, steps=1, step_size=1e-4, noise=None)
    moves = [run.masks(1, chain)["top"] - run.masks(0, chain)["top"] for chain in range(16)]
    assert np.std(moves) == pytest.approx(0.01, rel=0.1)


def test_it_finds_a_letter(model):
    assert np.array_equal(model.detect("F", PICTURE, solver="printed")[0].mask, PICTURE == 1)


def test_algorithm_1_is_one_run_and_relates_every_pair(model):
    runs, picture = [], beside(L, np.ones((1, 4), int))
    parse = model.parse(picture, using=LINES, solver=Printed(on_trajectory=runs.append))
    assert [len(run.parts) for run in runs] == [4]
    assert len(parse.parts) >= 3 and len(parse.relations) == comb(len(parse.parts), 2)
    assert len(model.parse(picture, using=LINES).relations) == 2


@pytest.mark.parametrize("kind", [Langevin, Printed])
def test_a_trajectory_has_every_chain_at_every_step(model, kind):
    runs, frames = [], []
    solver = kind(8, 16, on_step=frames.append, on_trajectory=runs.append)
    model.parse(L, using=LINES, solver=solver)
    found = model.detect("line", L, solver=solver, min_score=0)[0]
    assert [run.energies.shape for run in runs] == [(17, 8)] * 2
    assert len(frames) == 2 * 17
    assert runs[1].energies[-1].mean() < runs[1].energies[0].mean()
    assert np.array_equal(runs[1].masks()["line"] > 0.5, found.mask)


@pytest.mark.parametrize(
    "options",
    [{"noise": -1}, {"step_size": "big"}, {"instances": 0}, {"chains": 1.5}, {"on_step": 1}],
)
def test_bad_options_are_refused(options):
    with pytest.raises(ZeroCError):
        Printed(**options)
