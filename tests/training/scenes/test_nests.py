import numpy as np

from zeroc.training.scenes.nests import nest_scene


def test_scenes_nest_but_never_show_a_benchmark_concept():
    rng, nested, lettered = np.random.default_rng(0), 0, 0
    for scene in (nest_scene(rng) for _ in range(300)):
        rects = {i for i, names in enumerate(scene.concepts) if "rect" in names}
        letters = {i for i, names in enumerate(scene.concepts) if "e-shape" in names}
        nests = any(name == "inside" and {i, j} <= rects for i, name, j in scene.relations)
        assert not (nests and letters)
        assert not any({i, j} & letters for i, _, j in scene.relations)
        cover = sum(region.mask((20, 20)).astype(int) for region in scene.regions)
        assert np.array_equal(cover, scene.picture.cells != 0)
        nested += nests
        lettered += bool(letters)
    assert min(nested, lettered) > 30
