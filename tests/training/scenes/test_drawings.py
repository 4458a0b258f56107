import numpy as np
import pytest

from zeroc.packs.drawing.geometry import sample
from zeroc.training.scenes.drawings.printing import printed
from zeroc.training.scenes.drawings.sheets import Style, random_sheet
from zeroc.training.scenes.drawings.symbols import random_symbol


def drawn(seed):
    rng = np.random.default_rng(seed)
    symbols = [random_symbol(rng) for _ in range(5)]
    sheet = random_sheet(rng, 320, Style.random(rng), symbols, 0.3)
    return sheet, *printed(rng, sheet, clean=True)


@pytest.mark.parametrize("seed", range(4))
def test_the_truth_lies_on_the_printed_ink(seed):
    sheet, gray, (ink, ridge, text, fill) = drawn(seed)
    assert np.array_equal(gray, drawn(seed)[1])
    assert np.corrcoef(gray.ravel(), ink.ravel())[0, 1] < -0.9
    assert (ink[ridge > 200] > 60).mean() > 0.97
    assert (text <= ink).all() and (ink[fill == 255] == 255).all()
    points = np.concatenate([instance.points for instance in sheet.instances])
    points = points[np.abs(points - 160 - 160j) < 155]
    assert (sample(ink, points) > 0.2).mean() > 0.7
