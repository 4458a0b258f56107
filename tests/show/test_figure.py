import io

import numpy as np
from drawing import F
from PIL import Image

from zeroc.show.patch import PART_COLORS


def test_results_show_as_pictures_in_a_notebook(grid_model):
    matches = grid_model.detect("F", F)
    others = [grid_model.parse(F), grid_model.classify(F, ["E", "F"]), grid_model.concepts["F"]]
    for shown in (matches, matches[0], grid_model.detect("E", F).nearest, *others):
        rgb = np.array(Image.open(io.BytesIO(shown._repr_png_())).convert("RGB"))
        assert all((rgb == color).all(axis=2).any() for color in PART_COLORS[:3])
