import numpy as np
import pytest
from penned import found_at
from plotted import BOWTIE, COIL, Plot, row

from zeroc import limits, load
from zeroc.pictures.hatching import hatching


@pytest.fixture
def model():
    return load("drawing")


def parallels(count, pitch, way=1):
    return [[way * pitch * n, way * (pitch * n + 300j)] for n in range(count)]


@pytest.mark.parametrize(
    ("lines", "shades"),
    [
        (parallels(40, 8), True),
        (parallels(40, 8, np.exp(0.7j)), True),
        (parallels(20, 30), False),  # The pins of a chip.
        (parallels(6, 8), False),  # A grille.
        (parallels(40, 2), False),  # A fill.
        ([[20 * n, 20 * n + 10] for n in range(40)], False),  # A dashed line.
    ],
)
def test_only_many_close_parallels_are_hatching(model, tmp_path, lines, shades):
    plot = Plot().draw(COIL, 200 + 200j).draw(lines, 600 + 300j)
    (page,) = model.read(plot.save(tmp_path / "plan.pdf"))
    assert hatching(page.vectors).tolist() == [False] * len(COIL) + [shades] * len(lines)


def test_a_tiled_floor_is_no_halftone(model, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "TEXTURE_STROKES", 1000)
    plot = Plot().draw([[-40, -34j, 40, 34j, -40]], 200 + 200j, size=2)
    plot.draw(parallels(38, 8), 768 + 256j).draw(parallels(38, 8, -1j), 768 + 556j)
    found = model.detect("diamond", plot.save(tmp_path / "plan.pdf"), all=True)
    assert found_at(found, [200 + 200j], 30)


def test_an_example_on_a_tiled_floor_is_found_on_and_off_it(model, tmp_path):
    spots = [918 + 406j, *row(3, 800)]
    plot = Plot(1800, 2500).draw(parallels(38, 8), 768 + 256j, pen=0.24)
    plot.draw(parallels(38, 8, -1j), 768 + 556j, pen=0.24).draw(BOWTIE, *spots).draw(
        COIL, 1200 + 800j
    )
    pupil, path = model.with_concepts(""), plot.save(tmp_path / "plan.pdf")
    pupil.learn("valve", path, box=(360, 850, 452, 986))
    assert found_at(pupil.detect("valve", path, all=True), spots, 10)
