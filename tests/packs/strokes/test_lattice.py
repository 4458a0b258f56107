import numpy as np
import pytest

from zeroc.packs.strokes.lattice import Lattice, contrast


@pytest.mark.parametrize("shape", [(32, 32), (45, 70), (256, 200), (1, 9)])
def test_every_foreground_pixel_lies_in_a_site_with_a_foreground_witness(shape):
    foreground = np.random.default_rng(0).random(shape) < 0.2
    lattice = Lattice(shape)
    witnesses = lattice.witnesses(foreground).ravel()
    assert (witnesses[lattice.site_at[foreground]] >= 0).all()
    assert foreground.ravel()[witnesses[witnesses >= 0]].all()


def test_contrast_ignores_exposure_and_is_zero_on_the_background():
    rgb = np.zeros((9, 9, 3), np.uint8)
    rgb[3:6, 3:6] = (60, 20, 10)
    assert np.allclose(contrast(rgb), contrast(4 * rgb), atol=1e-5)
    assert np.array_equal(contrast(255 - rgb).any(0), rgb.any(axis=2))
