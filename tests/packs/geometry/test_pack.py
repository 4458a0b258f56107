from itertools import combinations

import numpy as np
import pytest
from drawing import E, F, L, beside, framed, grid, pixels
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import ndimage
from skimage.measure import label

from zeroc import ZeroCError
from zeroc.packs.geometry import lines
from zeroc.packs.geometry.pack import MANIFEST
from zeroc.packs.store import SHIPPED, load_manifest
from zeroc.pictures.components import label_components
from zeroc.pictures.region import Region
from zeroc.training.scenes import geometry

grids = arrays(
    int,
    st.tuples(st.integers(1, 12), st.integers(1, 12)),
    elements=st.integers(0, 2),
    fill=st.nothing(),
)


def test_the_shipped_pack_is_the_one_in_the_source():
    assert (
        load_manifest(SHIPPED / "grid" / "geometry.safetensors").primitives == MANIFEST.primitives
    )


@given(grids)
def test_components_equal_those_of_scikit_image(cells):
    for corners in (False, True):
        expected = label(cells, connectivity=1 + corners)
        assert np.array_equal(label_components(cells, corners), expected)


@given(grids)
def test_every_connected_region_is_found(_grid_model, cells):
    expected = {
        "object": label(cells, connectivity=1),
        "cluster": label(cells, connectivity=2),
        "sprite": label(cells > 0, connectivity=2),
        "hole": label(ndimage.binary_fill_holes(cells > 0) & (cells == 0), connectivity=1),
    }
    for name, labels in expected.items():
        found = sorted(match.pixels for match in _grid_model.detect(name, cells, all=True))
        assert found == sorted(pixels(labels == n) for n in range(1, labels.max() + 1))


def test_computed_junctions_equal_the_training_labels():
    spans = list(combinations(range(8), 2))
    strokes = [Region(3, a, np.ones((1, b - a + 1), bool)) for a, b in spans]
    strokes += [Region(a, c, np.ones((b - a + 1, 1), bool)) for a, b in spans for c in (2, 5)]
    pairs = list(combinations(strokes, 2))
    held = lines.line_relations(
        *np.array([list(map(lines.segment, side)) for side in zip(*pairs, strict=True)])
    )
    for row, pair in enumerate(pairs):
        assert {name for name in held if held[name][row]} == geometry.line_relations(*pair)


@pytest.mark.parametrize(
    "walls", [((2, 2), (2, 2)), ((3, 3), (3, 3)), ((5, 4), (2, 6)), ((1, 1), (2, 2))]
)
def test_a_thick_wall_is_one_rect(grid_model, walls):
    box = np.pad(np.zeros((4, 6), int), walls, constant_values=1)
    (match,) = grid_model.detect("rect", beside(box), all=True)
    assert match.whole and match.pixels == pixels(beside(box))


PICTURE = beside(F, np.rot90(F)[::-1] * 2, E, framed(beside(grid("3"))), grid("4.. .4. ..4"), L)


@pytest.mark.parametrize(
    ("parts", "relation", "count"),
    [
        ('a = "diagonal"', "", 1),
        ('a = ["object", "hollow"]', "", 1),
        ('a = ["cluster", "symmetric", "not point-symmetric"]', "", 1),
        ('a = ["cluster", "tall"]', "", 2),
        ('a = "shape = ####/#.../###./#.../#..."', "", 2),
        ('a = "upright-shape = #### #... ###. #... #..."', "", 1),
        ('a = "cluster", b = "cluster"', "a congruent b", 1),
        ('a = "cluster", b = "E"', "a larger b", 1),
        ('a = "cluster", b = "cluster"', "a same-area b", 1),
        ('a = "object", b = "object"', "a encloses b", 1),
        ('a = "object", b = "hole"', "a encloses b", 1),
        ('a = "object", b = "object"', "a adjoins b", 2),
    ],
)
def test_counts(grid_model, parts, relation, count):
    text = f"[x]\nparts = {{ {parts} }}\n" + f'relations = "{relation}"' * bool(relation)
    assert len(grid_model.with_concepts(text).detect("x", PICTURE, all=True)) == count


@pytest.mark.parametrize(
    ("part", "cause"),
    [
        ("shape", "needs a pattern"),
        ("line = ##", "takes no pattern"),
        ("shape = #/##", "one length"),
    ],
)
def test_a_wrong_pattern(grid_model, part, cause):
    with pytest.raises(ZeroCError, match=cause):
        grid_model.with_concepts(f'[x]\nparts.a = "{part}"').check("x")
