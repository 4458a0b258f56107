import numpy as np
import pytest
from ruled import PEN, laid, page, pose, template

from zeroc.packs.drawing.scoring.columns import OF_LIKENESS, OF_PART, OF_POINT, OF_STRAY
from zeroc.packs.drawing.scoring.evidence import gather_evidence
from zeroc.packs.drawing.search.candidates import Candidates
from zeroc.packs.drawing.search.fitting import fit_closest_points

EFF, SIZE = template(), 80
SPINE, TOP, BAR = EFF.paths
INNER_BAR = (EFF.samples.part == 2) & (EFF.samples.points.real > BAR[0].real + 0.15)


def evidence(paths, pen=PEN):
    """Of the template where it was laid. It is too stiff to move, so only the ink differs."""
    sheet, where = page(laid(paths, SIZE), pen), pose(SIZE)
    stiff = EFF.elastic._replace(stiffness=EFF.elastic.stiffness + 1e9, part_stiffness=0.0)
    reaches = np.array([0.1])
    fitted = fit_closest_points(sheet.strokes, sheet.cells, EFF.samples, stiff, where, reaches, 30)
    return gather_evidence(sheet, EFF, Candidates(where, np.zeros(1), fitted, np.zeros((1, 4))))


def test_parts_are_measured_by_their_geometry():
    parts = evidence(EFF.paths).parts
    assert parts[:, OF_PART.length] == pytest.approx(np.array([80, 60, 40]) / 80)
    assert parts[:, OF_PART.share] == pytest.approx(np.array([80, 60, 40]) / 180)
    assert parts[:, OF_PART.free_ends] == pytest.approx(0.5)
    assert parts[:, [OF_PART.straightness, OF_PART.attached]] == pytest.approx(1)


def test_a_flawless_copy_has_no_fault():
    found = evidence(EFF.paths)
    faults = [OF_POINT.gap, OF_POINT.kink, OF_POINT.pale, OF_POINT.bend, OF_POINT.overrun]
    assert found.points[0][:, faults].mean(axis=0) == pytest.approx(0, abs=0.05)
    assert found.likeness[0, OF_LIKENESS.uncorrelated] < 0.1
    assert not found.strays.any()


@pytest.mark.parametrize("pixels", [4, 8])
def test_the_gap_is_the_distance_to_a_displaced_stroke(pixels):
    points = evidence([SPINE, TOP, BAR + 1j * pixels / SIZE]).points[0]
    assert points[INNER_BAR, OF_POINT.gap] == pytest.approx(15 * pixels / SIZE, abs=0.03)
    assert points[INNER_BAR, OF_POINT.gap_in_pixels] == pytest.approx(
        np.log1p(pixels) / 2, abs=0.02
    )
    assert points[INNER_BAR, OF_POINT.pale] == pytest.approx(1)
    assert points[EFF.samples.part == 1, OF_POINT.pale] == pytest.approx(0)


def test_the_kink_is_the_sine_of_a_turn():
    turned = BAR[0] + (BAR - BAR[0]) * np.exp(0.25j)
    kinks = evidence([SPINE, TOP, turned]).points[0, INNER_BAR, OF_POINT.kink]
    assert kinks.mean() == pytest.approx(np.sin(0.25), abs=0.04)


def test_a_stroke_that_goes_on_overruns_only_its_own_end():
    points = evidence([SPINE, TOP, BAR + np.array([0, 0.3])]).points[0]
    ends = points[:, OF_POINT.free_end] > 0
    assert points[ends, OF_POINT.overrun] == pytest.approx([0, 0, 1])


def test_stray_ink_is_measured_by_its_length_and_distance():
    extra = (TOP[0] + BAR[0]) / 2 + np.array([0.3, 0.7])
    strays = evidence([*EFF.paths, extra]).strays[0]
    strays = strays[strays[:, OF_STRAY.length] > 0]
    # A step between pixels counts as 1.1, the mean over directions. Each end adds up to one sample.
    assert (
        0 <= strays[:, OF_STRAY.length].sum() - 1.1 * 0.4 <= 2 * strays[0, OF_STRAY.length] + 1e-6
    )
    assert np.median(strays[:, OF_STRAY.gap]) == pytest.approx(8 * 0.25, abs=0.1)
    assert strays[:, OF_STRAY.kink] == pytest.approx(0, abs=0.02)


def test_the_pen_is_compared_with_that_of_the_example():
    likeness = evidence(EFF.paths, pen=5).likeness[0]
    assert likeness[OF_LIKENESS.log_pen] == pytest.approx(np.log(5 / PEN), abs=0.05)
