import numpy as np
import shapely
from hypothesis import given
from hypothesis import strategies as st

from zeroc.pictures.region import Region

SHAPE = (40, 50)
points = st.tuples(st.floats(-5, 45, width=32), st.floats(-5, 55, width=32))
strokes = st.builds(
    lambda path, width, filled: Region.from_paths([path], width, filled, SHAPE),
    st.lists(points, min_size=1, max_size=4),
    st.floats(0.5, 9),
    st.booleans(),
)


@given(strokes, strokes)
def test_paths_behave_as_their_cells_do(a, b):
    dense_a, dense_b = (Region.from_mask(one.mask(SHAPE)) for one in (a, b))
    assert (a.box, a.area) == (dense_a.box, dense_a.area)
    assert np.array_equal(a.crop, dense_a.crop)
    assert a.shared(b) == a.shared(dense_b) == dense_a.shared(dense_b)
    assert Region.union([a, b]) == Region.union([b, a])
    for other in (b, dense_b):
        assert np.array_equal(Region.union([a, other]).mask(SHAPE), a.mask(SHAPE) | b.mask(SHAPE))


@given(strokes)
def test_a_stroke_covers_what_lies_within_half_a_pen(stroke):
    if not stroke.filled:
        line = shapely.LineString([stroke.paths[0][0], *stroke.paths[0]])
        away = shapely.distance(line, shapely.points(np.argwhere(np.ones(SHAPE)))).reshape(SHAPE)
        assert stroke.mask(SHAPE)[away < stroke.width / 2 - 1.3].all()
        assert not stroke.mask(SHAPE)[away > stroke.width / 2 + 1.3].any()


def test_a_long_diagonal_takes_memory_by_its_length():
    diagonal = Region.from_paths([[(0, 0), (10_000, 14_000)]], 3)
    assert diagonal.runs.nbytes < 200_000
    assert diagonal.shared(Region.from_paths([[(0, 14_000), (10_000, 0)]], 3)) in range(5, 30)
