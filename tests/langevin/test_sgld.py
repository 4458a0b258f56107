import math

import pytest
import torch
from scipy import stats

from zeroc.langevin.sgld import Dynamics, sgld


def last(energy, start, dynamics, steps, seed=0):
    generator = torch.Generator().manual_seed(seed)
    *_, (state,) = sgld(lambda q, _: energy(q[0]), [start], [dynamics], steps, generator)
    return state


def test_a_quadratic_energy_gives_its_gaussian():
    mean, covariance = torch.tensor([1.0, -2.0]), torch.tensor([[1.0, 0.6], [0.6, 0.8]])
    precision = covariance.inverse()

    def energy(q):
        return (((q - mean) @ precision) * (q - mean)).sum(1) / 2

    samples = last(energy, torch.zeros(4000, 2), Dynamics(0.04), 600)
    torch.testing.assert_close(samples.mean(0), mean, atol=0.06, rtol=0)
    torch.testing.assert_close(samples.T.cov(), covariance, atol=0.06, rtol=0)


def test_a_logistic_energy_gives_the_logistic_distribution():
    samples = last(lambda q: 2 * (q / 2).cosh().log(), torch.zeros(3000), Dynamics(0.1), 500)
    assert stats.kstest(samples.numpy(), "logistic").pvalue > 0.01
    assert stats.kstest(samples.numpy(), "norm").pvalue < 1e-6


def test_the_seed_decides_the_chain():
    first, again, other = (
        last(torch.square, torch.ones(8), Dynamics(0.1), 5, seed) for seed in (1, 1, 2)
    )
    assert torch.equal(first, again)
    assert not torch.equal(first, other)


def test_steps_are_clipped_and_bounded():
    rule = Dynamics(100.0, noise=(0, 0), clip=0.2, bounds=(0, 1))
    moved = rule.step(torch.tensor([0.5, 0.1, 0.5]), torch.tensor([1, 1, -0.002]), 0, None)
    torch.testing.assert_close(moved, torch.tensor([0.3, 0.0, 0.6]))


@pytest.mark.parametrize(("progress", "deviation"), [(0, 0.3), (0.5, 0.2), (1, 0.1)])
def test_noise_falls_on_a_cosine(progress, deviation):
    zeros, generator = torch.zeros(20_000), torch.Generator().manual_seed(0)
    moved = Dynamics(1.0, noise=(0.3, 0.1)).step(zeros, zeros, progress, generator)
    assert math.isclose(moved.std(), deviation, rel_tol=0.03)


def test_only_the_last_step_is_differentiable():
    slope = torch.tensor(3.0, requires_grad=True)
    chain = sgld(
        lambda q, _: slope * q[0], [torch.zeros(1)], [Dynamics(0.2)], 4, differentiable=True
    )
    *_, (state,) = chain
    assert torch.autograd.grad(state, slope)[0].item() == pytest.approx(-0.1)
