import numba
import numpy as np
import pytest
from ruled import laid, page, pose, template

from zeroc.packs.drawing.search.fitting import _solve, fit_closest_points
from zeroc.packs.drawing.search.template import GROWTH, SHIFT, STRETCH

REACHES = np.array([0.1, 0.08, 0.06, 0.05, 0.04, 0.04])


def fit(sheet, samples, deformation, start):
    return fit_closest_points(sheet.strokes, sheet.cells, samples, deformation, start, REACHES, 30)


@pytest.mark.parametrize("seed", range(6))
def test_a_rigid_fit_recovers_the_map_from_the_guess_to_the_ink(seed):
    rng, eff, mirrored = np.random.default_rng(seed), template(), bool(seed % 2)
    shift, growth = 0.05 * np.exp(1j * rng.uniform(0, 2 * np.pi, 2))
    stretch, factor = rng.choice([-0.05, 0.05]), 180 * np.exp(1j * rng.uniform(0, 2 * np.pi))
    moved = [z + shift + growth * z + stretch * z.conj() for z in eff.paths]
    sheet = page(laid(moved, factor, mirrored=mirrored))
    (found,) = fit(sheet, eff.coarse, eff.rigid, pose(factor, mirrored=mirrored)).amplitudes
    assert complex(*found[SHIFT]) == pytest.approx(shift, abs=0.012)
    assert complex(*found[GROWTH]) == pytest.approx(growth, abs=0.02)
    assert found[STRETCH] == pytest.approx(stretch, abs=0.02)


def test_an_elastic_fit_follows_one_part_and_leaves_the_others():
    eff = template()
    spine, top, bar = eff.paths
    sheet = page(laid([spine, top, bar + 0.06j], 160))
    (points,) = fit(sheet, eff.samples, eff.elastic, pose(160)).points
    moved, part = points - eff.samples.points, eff.samples.part
    assert moved[part == 2].imag == pytest.approx(0.06, abs=0.012)
    assert moved[part == 1].imag == pytest.approx(0, abs=0.012)
    assert moved[part == 0].real == pytest.approx(0, abs=0.012)


def test_the_misfit_is_the_share_of_the_template_without_ink():
    eff = template()
    whole, barless = (
        fit(page(laid(paths, 160)), eff.samples, eff.elastic, pose(160)).misfit[0]
        for paths in (eff.paths, eff.paths[:2])
    )
    assert whole < 0.02
    assert barless == pytest.approx(40 / (80 + 60 + 40), abs=0.04)


def test_the_solver_agrees_with_numpy():
    rng = np.random.default_rng(0)
    rows, target = rng.normal(size=(40, 26)), rng.normal(size=26)
    solved = target.copy()
    solve = numba.njit(lambda matrix, vector: _solve(matrix, vector))  # Only a loop can call it.
    solve(np.tril(rows.T @ rows), solved)
    assert solved == pytest.approx(np.linalg.solve(rows.T @ rows, target))
