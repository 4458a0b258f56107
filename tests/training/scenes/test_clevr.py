import numpy as np
from scipy import ndimage

from zeroc.training.scenes import clevr
from zeroc.training.scenes.retouch import degraded, reframed
from zeroc.training.scenes.things import Thing

PRIMARIES = [
    Thing("red", "cube", "large", "rubber"),
    Thing("green", "sphere", "small", "rubber"),
    Thing("blue", "cylinder", "large", "rubber"),
]


def dominant_channels(still):
    """Of the things that are well in view: their numbers less one, and their strongest channel."""
    masks = [ndimage.binary_erosion(still.numbers == number) for number in (1, 2, 3)]
    return {i: still.rgb[m].mean(axis=0).argmax() for i, m in enumerate(masks) if m.sum() > 9}


def test_masks_lie_on_objects_of_their_colour_also_after_retouching():
    rng = np.random.default_rng(0)
    still = clevr.render(PRIMARIES, rng, width=240)
    assert still.rgb.shape == (160, 240, 3)
    assert dominant_channels(still) == {0: 0, 1: 1, 2: 2}
    shapes = set()
    for _ in range(60):
        changed = degraded(reframed(still, rng), rng)
        shapes.add(changed.numbers.shape)
        assert all(index == channel for index, channel in dominant_channels(changed).items())
    assert len(shapes) > 10


def test_a_seed_decides_the_picture_and_no_object_is_hidden():
    first, second = (
        clevr.render(clevr.random_things(rng, 11), rng, width=180)
        for rng in map(np.random.default_rng, (1, 1))
    )
    assert np.array_equal(first.rgb, second.rgb)
    assert np.unique(first.numbers).tolist() == list(range(12))


def test_metal_has_more_contrast_than_rubber():
    spreads = []
    for material in "metal", "rubber":
        ball = Thing("gray", "sphere", "large", material)
        still = clevr.render([ball], np.random.default_rng(2), width=180)
        spreads.append(still.rgb[ndimage.binary_erosion(still.numbers == 1)].std())
    assert spreads[0] > 1.3 * spreads[1]
