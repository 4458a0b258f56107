import numpy as np
import pytest

from zeroc.bench.peers import peers
from zeroc.bench.peers.figures import CONDITIONS
from zeroc.bench.peers.segments import Segments
from zeroc.bench.peers.templates import Templates
from zeroc.bench.suite import Options
from zeroc.pictures.components import label_components
from zeroc.pictures.region import Region
from zeroc.training.scenes.hd import LETTERS, letter


@pytest.fixture(params=[Segments, Templates])
def peer(request):
    if request.param is Templates:
        pytest.importorskip("cv2")
    return request.param()


def drawn(condition, rounds=5):
    rng = np.random.default_rng(0)
    return [CONDITIONS[condition](rng, label) for label in LETTERS * rounds]


def test_a_peer_is_exact_among_distractors(peer):
    for case in drawn("cluttered"):
        assert peer.detect(case.label, case.grid) == case.region
        assert peer.classify(case.grid) == case.label


@pytest.mark.parametrize("cell", [(2, 0), (0, 0), (3, 2)], ids=["spine", "corner", "bar"])
def test_a_peer_bridges_a_gap(peer, cell):
    grid = np.pad(letter("E", 7, 5), (0, 9)).astype(np.int32) * 2
    grid[cell] = 0
    assert peer.detect("E", grid) == Region.from_mask(grid != 0)
    assert peer.classify(grid) == "E"


def test_a_peer_finds_nothing_in_an_empty_grid(peer):
    assert peer.detect("F", np.zeros((16, 16), np.int32)) is None


@pytest.mark.parametrize("condition", CONDITIONS)
def test_the_true_mask_is_ink_of_one_colour(condition):
    for case in drawn(condition):
        assert set(case.grid[case.region.mask(case.grid.shape)].tolist()) in ({1}, {2})


@pytest.mark.parametrize("same", [False, True])
def test_a_touching_distractor_merges_only_in_the_same_colour(same):
    for case in drawn("touching its own colour" if same else "touching another colour"):
        assert label_components((case.grid != 0).astype(int)).max() == 1
        assert label_components(case.grid).max() == (1 if same else 2)


def test_every_method_sees_every_condition():
    pytest.importorskip("cv2")
    rows = {(row.task, row.method): row for row in peers(Options(quick=True))}
    for method in ("ZeroC search", "OpenCV templates", "Segments + NetworkX"):
        assert all(rows[f"Letters, {c}: detection", method].milliseconds for c in CONDITIONS)
        assert rows["Letters, clean: detection", method].value == 100
    uneven, gap = "Letters, uneven strokes: detection", "Letters, a gap: detection"
    assert rows[uneven, "ZeroC search"].value > rows[uneven, "OpenCV templates"].value
    assert rows[gap, "ZeroC search, --min-score 0"].value >= rows[gap, "ZeroC search"].value
