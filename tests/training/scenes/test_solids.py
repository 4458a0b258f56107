import numpy as np
import pytest

from zeroc.training.scenes.solids import FLOOR, SKY, Solid, trace, unit


def columns(*vectors):
    return np.array(vectors, np.float32).T


@pytest.mark.parametrize(
    ("solid", "reach"),
    [
        (Solid("sphere", 0, 0, 1), 1),
        (Solid("cylinder", 0, 0, 1), 1),
        (Solid("cube", 0, 0, 1), 1),
        (Solid("cube", 0, 0, 1, turn=np.pi / 4, bevel=0.2), 0.8 * 2**0.5 + 0.2),
    ],
)
def test_a_level_ray_meets_the_side(solid, reach):
    numbers, points, normals, _ = trace([solid], columns((5, 0, 1)), columns((-1, 0, 0)))
    assert numbers.tolist() == [1]
    np.testing.assert_allclose(points[:, 0], (reach, 0, 1), atol=1e-3)
    np.testing.assert_allclose(normals[:, 0], (1, 0, 0), atol=1e-3)


@pytest.mark.parametrize(("shape", "area"), [("sphere", np.pi), ("cylinder", np.pi), ("cube", 4)])
def test_the_outline_from_above_has_the_right_area(shape, area):
    x, y = np.mgrid[-2:2:200j, -2:2:200j].reshape(2, -1)
    origins = np.stack([x, y, np.full_like(x, 9)], dtype=np.float32)
    down = columns((0, 0, -1)).repeat(len(x), 1)
    hits = trace([Solid(shape, 0.2, -0.1, 1, turn=0.4, bevel=0.05)], origins, down)
    assert 16 * (hits.numbers == 1).mean() == pytest.approx(area, rel=0.02)


def test_a_ray_meets_the_nearest_surface_ahead():
    solids = [Solid("sphere", x, 0, 1) for x in (8, 4, -4)]
    origins = columns((0, 0, 1)).repeat(3, 1)
    numbers, points, *_ = trace(solids, origins, unit(columns((1, 0, 0), (0, 1, -1), (0, 0, 1))))
    assert numbers.tolist() == [2, FLOOR, SKY]
    np.testing.assert_allclose(points[:, :2], columns((3, 0, 1), (0, 1, 0)), atol=1e-3)
