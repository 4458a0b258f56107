import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from rendering import require_renderer

from zeroc.pictures.region import Region
from zeroc.training.scenes.extruded import Stage, render

require_renderer()

FIXED = Stage(heights=(1.3, 1.3), pushes=(0.3, 0.3))


def corner_and_bar() -> np.ndarray:
    grid = np.zeros((16, 16), np.int32)
    grid[2, 1:6] = grid[2:7, 1] = 1
    grid[10:15, 12] = 2
    return grid


def shoot(grid: np.ndarray, stage: Stage = FIXED, size: int = 64, phase: float = 0.5):
    return render(grid, stage, np.random.default_rng(0), (size, size), phase)


def test_the_picture_is_not_mirrored_and_near_things_are_larger():
    view = shoot(corner_and_bar())
    far, near = (np.argwhere(view.mask(Region.from_cells([c]))) for c in [(2, 3), (12, 12)])
    assert (far.mean(axis=0) < 32).all() and (near.mean(axis=0) > 32).all()
    assert len(near) > len(far)
    assert view.rgb[tuple(far[0])].argmax() == 1 and view.rgb[tuple(near[0])].argmin() == 1


def test_the_top_under_the_light_has_the_phong_colour():
    grid = np.ones((16, 16), np.int32)
    above = replace(FIXED, eye=(8.0, 20.0, 7.999), light=(8.0, 9.0, 8.0))
    expected = 255 * (np.array([0.2, 0.9, 0.2]) * (0.1 + 0.6) + 0.05)
    assert np.abs(shoot(grid, above, size=33).rgb[16, 16] - expected).max() <= 1


def test_a_small_picture_is_a_large_one_reduced_by_nearest_neighbour():
    large, small = shoot(corner_and_bar(), size=96), shoot(corner_and_bar(), size=32)
    assert np.array_equal(large.rgb[1::3, 1::3], small.rgb)
    assert np.array_equal(small.cells >= 0, small.rgb.any(axis=2))


def test_a_floor_takes_shadows_and_is_no_part_of_any_mask():
    stage = replace(FIXED, floor=True, background=(1.0, 1.0, 1.0))
    view = shoot(corner_and_bar(), stage)
    assert np.array_equal(view.cells, shoot(corner_and_bar()).cells)
    floor = view.rgb[view.cells < 0]
    assert floor.min() == round(255 * 0.1) and floor.max() > 150


def test_an_empty_grid_is_all_background():
    view = shoot(np.zeros((16, 16), np.int32))
    assert not view.rgb.any() and (view.cells == -1).all()


@pytest.mark.skipif(not shutil.which("povray"), reason="needs POV-Ray")
def test_the_authors_stage_agrees_with_pov_ray(tmp_path):
    grid = corner_and_bar()
    text = "camera{location <8,20,-8.8> right x up y look_at <8,0,8>}"
    text += "light_source{<8,8,8> color rgb 1}"
    for row, x in np.argwhere(grid):
        color = "<.2,.9,.2>" if grid[row, x] == 1 else "<.9,.1,.9>"
        text += f"box{{<{x - 0.3},0,{14.7 - row}>,<{x + 1.3},1.3,{16.3 - row}>"
        text += f"pigment{{rgb {color}}} finish{{ambient .1 diffuse .6 phong .05}}}}\n"
    (tmp_path / "a.pov").write_text(text)
    command = ["povray", "-D", "-A", "+W64", "+H64", "+WT1", "a.pov"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    theirs = np.asarray(Image.open(tmp_path / "a.png").convert("RGB")).astype(int)
    assert (np.abs(theirs - shoot(grid).rgb).max(axis=2) > 3).sum() <= 2
