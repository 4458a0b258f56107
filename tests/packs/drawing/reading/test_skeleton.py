import numpy as np
import pytest
from scipy import ndimage
from skimage.measure import euler_number

from zeroc.packs.drawing.reading.skeleton import branches


@pytest.mark.parametrize("seed", range(8))
def test_branches_keep_the_loops_of_any_ridge(seed):
    noise = ndimage.gaussian_filter(np.random.default_rng(seed).normal(size=(60, 60)), 3)
    ridge = np.pad(255 * np.exp(-((noise / noise.std() / 0.35) ** 2)), 2).astype(np.uint8)
    points, starts = branches(ridge, 85)
    ends = np.column_stack([points[starts[:-1]], points[starts[1:] - 1]])
    specks = (np.bincount(ndimage.label(ridge > 85, np.ones((3, 3)))[0].ravel()) == 1).sum()
    assert len(np.unique(ends)) - len(ends) == euler_number(ridge > 85, 2) - specks


def test_the_crest_is_found_between_pixels():
    rows = np.arange(20)[:, None] + np.zeros(40)
    points, _ = branches((255 * np.exp(-((rows - 9.3) ** 2) / 1.3)).astype(np.uint8), 85)
    assert np.abs(points.imag[3:-3] - 9.3).max() < 0.1


@pytest.mark.parametrize("turn", range(2))
@pytest.mark.parametrize("start", [4, 5])
@pytest.mark.parametrize("width", range(1, 5))
def test_a_level_crest_keeps_its_length(width, start, turn):
    ridge = np.zeros((50, 16), np.uint8)
    ridge[5:45, start : start + width] = 200
    points, _ = branches(np.rot90(ridge, turn).copy(), 85)
    assert np.ptp(points.real if turn else points.imag) >= 39 - 2 * width
