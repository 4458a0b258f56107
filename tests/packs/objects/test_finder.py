import numpy as np
import pytest

from zeroc.packs.objects.finder import MOST, Maps, canvas_shape, instances


def ideal_maps(numbers):
    """What a perfect finder says of (rows, columns) cells."""
    cells = numbers.astype(np.float32)[None]
    logits = np.where(cells > 0, 9.0, -9.0)
    foreground = logits.repeat(2, 1).repeat(2, 2)
    return Maps(foreground, 4 * cells[:, None].repeat(6, 1), logits)


def test_touching_objects_are_split_and_the_pieces_of_a_hidden_one_are_joined():
    numbers = np.zeros((12, 16), int)
    numbers[2:6, 1:12], numbers[0:9, 5:8] = 1, 2
    regions = instances(ideal_maps(numbers), (48, 64))
    truths = [np.kron(numbers == number, np.ones((4, 4), bool)) for number in (2, 1)]
    assert len(regions) == 2
    for region, truth in zip(regions, truths, strict=True):
        mask = region.mask(truth.shape)
        assert (mask & truth).sum() / (mask | truth).sum() > 0.7


def test_proposals_are_bounded():
    numbers = np.kron(np.arange(1, 226).reshape(15, 15), np.ones((3, 3), int))
    assert len(instances(ideal_maps(numbers), (180, 180))) == MOST


@pytest.mark.parametrize("shape", [(1, 1), (320, 480), (640, 640), (1, 640), (640, 3)])
def test_every_picture_costs_about_the_same(shape):
    rows, columns = canvas_shape(shape, 256)
    assert rows % 16 == columns % 16 == 0
    assert rows * columns == pytest.approx(256**2, rel=0.1)
