from itertools import permutations

import numpy as np
from rendering import require_renderer

from zeroc.training.scenes import geometry
from zeroc.training.scenes.extruded import Stage, render
from zeroc.training.scenes.shots import Shot, random_shot

require_renderer()


def test_no_training_scene_holds_the_graph_of_an_f():
    met = set()
    for seed in range(60):
        shot = random_shot(np.random.default_rng(seed), swollen=seed % 4 == 0)
        lines = geometry.lines(shot.grid)
        related = {(a, b): geometry.line_relations(a, b) for a, b in permutations(lines, 2)}
        met.update(*related.values())
        for spine, top, bar in permutations(lines, 3):
            assert not ("perp-edge" in related[top, spine] and "perp-mid" in related[bar, spine])
    assert met >= {"parallel", "facing", "perp-edge", "perp-mid", "cross"}


def test_a_seed_decides_the_picture():
    first, second = (random_shot(np.random.default_rng(3)).view.rgb for _ in range(2))
    assert np.array_equal(first, second)


def test_lines_cover_a_corner_and_share_only_the_top_of_its_cell():
    grid = np.zeros((16, 16), np.int32)
    grid[10, 6:9] = grid[8:11, 8] = 1
    stage = Stage(pushes=(0.45, 0.45))
    shot = Shot(grid, stage, render(grid, stage, np.random.default_rng(0)), geometry.lines(grid))
    across, down = shot.strokes() > 0
    assert np.array_equal(across | down, shot.view.rgb.any(axis=2))
    assert set(shot.view.cells[across & down]) == {10 * 16 + 8}
    assert (across & down).sum() < 0.25 * min(across.sum(), down.sum())
    assert shot.ends()[0, 10 * 16 + 5 : 10 * 16 + 10].tolist() == [-1, 1, 0, 1, -1]


def test_frames_give_the_size_of_a_cell_seen_from_above():
    grid = np.ones((16, 16), np.int32)
    stage = Stage(eye=(8.0, 21.0, 7.999))
    shot = Shot(grid, stage, render(grid, stage, np.random.default_rng(0), (8, 8)), [])
    assert np.allclose(shot.frames().T, [np.log(1 / 20), np.log(1 / 20), 0, 0], atol=1e-2)
