from rendering import require_renderer

from zeroc.bench.suite import Options
from zeroc.bench.transfer import transfer

require_renderer()


def test_letters_cross_between_grids_and_renders_through_a_file():
    rows = {(row.task, row.method): row for row in transfer(Options(quick=True))}
    assert {row.cases for row in rows.values()} == {12}
    for size, floor in (("32×32", 60), ("256×256", 80)):
        assert rows[f"2D→3D at {size}: classify", "ZeroC search"].value >= floor
        assert rows[f"2D→3D at {size}: detect alone", "ZeroC search"].value >= floor
    among = "2D→3D at 256×256: detect among distractors"
    assert rows[among, "ZeroC search"].value > rows[among, "Whole foreground"].value + 20
    assert rows["3D at 256×256→2D: classify", "ZeroC search"].value >= 80
