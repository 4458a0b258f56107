import numpy as np
from skimage.measure import regionprops

from zeroc.training.scenes import kandinsky


def test_labels_agree_with_the_pixels_of_a_lone_shape():
    """Hu's first moment tells the three shapes apart at any size and angle."""
    moments = {"circle": 1 / (2 * np.pi), "square": 1 / 6, "triangle": 1 / 27**0.5}
    seen = set()
    for seed in range(60):
        still = kandinsky.draw(np.random.default_rng(seed), 1, (300, 400))
        if still.numbers[1:-1, 1:-1].sum() < still.numbers.sum():
            continue
        (thing,), (found,) = still.things, regionprops(still.numbers)
        assert thing.shape == min(moments, key=lambda s: abs(moments[s] - found.moments_hu[0]))
        excess = found.equivalent_diameter_area / 400 - kandinsky.LARGE
        assert abs(excess) < 0.002 or (thing.size == "large") == (excess > 0)
        assert np.abs(still.rgb[*np.int_(found.centroid)] - still.rgb[0, 0].astype(int)).max() > 20
        seen |= {thing.shape, thing.size}
    assert len(seen) == 5


def test_a_scene_may_be_empty():
    still = kandinsky.draw(np.random.default_rng(0), 0, (40, 60))
    assert not still.things
    assert not still.numbers.any()
    assert (still.rgb == still.rgb[0, 0]).all()
