import numpy as np
import pytest
from ruled import laid, page, pose, template

from zeroc.packs.drawing.search.poses import guess_poses


def test_a_pose_mirrors_then_turns_and_scales_then_shifts():
    points = np.array([1, 1j, 2 + 3j])
    assert pose(2j, 10).place(points).tolist() == [[10 + 2j, 8, 4 + 4j]]
    assert pose(2j, 10, mirrored=True).place(points).tolist() == [[10 + 2j, 12, 16 + 4j]]


@pytest.mark.parametrize("seed", range(6))
def test_the_best_guess_is_the_pose_that_was_drawn(seed):
    rng, eff, mirrored = np.random.default_rng(seed), template(), bool(seed % 2)
    factor = rng.uniform(50, 150) * np.exp(1j * rng.uniform(0, 2 * np.pi))
    centre = complex(*rng.uniform(140, 180, 2))
    poses, merits = guess_poses(page(laid(eff.paths, factor, centre, mirrored)), eff)
    best = poses.take(merits == merits.max())
    assert merits.max() > 0.8 and (best.mirrored == mirrored).all()
    assert np.abs(best.factors / factor - 1).min() < 0.16  # Sizes are tried in steps of 1.16.
    assert np.abs(best.centres - centre).min() < 0.12 * abs(factor)


def test_an_oriented_template_is_never_turned_far():
    eff = template(oriented=True)
    drawn = laid(eff.paths, 80, 80 + 80j) + laid(eff.paths, 80j, 230 + 230j)
    poses, merits = guess_poses(page(drawn), eff)
    assert np.abs(np.angle(poses.factors, deg=True)).max() <= 22
    assert abs(poses.centres[merits.argmax()] - (80 + 80j)) < 10
    assert not poses.mirrored.any()


def test_blank_paper_has_no_pose():
    poses, merits = guess_poses(page([]), template())
    assert len(poses.factors) == len(merits) == 0
