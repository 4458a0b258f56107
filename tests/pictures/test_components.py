import numpy as np
import pytest
from scipy import ndimage, sparse

from zeroc.pictures.components import connected_components, label_components


@pytest.mark.parametrize("seed", range(8))
def test_components_are_numbered_as_scipy_numbers_them(seed):
    rng = np.random.default_rng(seed)
    edges = rng.integers(60, size=(10 * seed, 2))
    graph = sparse.coo_array((np.ones(len(edges)), tuple(edges.T)), shape=(60, 60))
    true = sparse.csgraph.connected_components(graph, directed=False)[1]
    assert connected_components(60, edges).tolist() == true.tolist()
    cells = rng.random((20, 30)) < 0.5
    assert (label_components(cells) == ndimage.label(cells)[0]).all()
    assert (label_components(cells, corners=True) == ndimage.label(cells, np.ones((3, 3)))[0]).all()
