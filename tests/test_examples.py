import runpy
from pathlib import Path

import numpy as np

EXAMPLES = Path(__file__).parent.parent / "examples"


def example(name):
    return runpy.run_path(str(EXAMPLES / f"{name}.py"))["main"]


def test_the_readmes_picture(grid_model):
    model = grid_model.with_concepts((EXAMPLES / "concepts.toml").read_text())
    assert len(model.detect("F", EXAMPLES / "drawing.png", all=True)) == 3
    assert model.detect("boxed-F", EXAMPLES / "drawing.png")[0].box == (16, 176, 160, 352)


def test_four_levels():
    learned, counts = example("hierarchy")()
    assert [len(one.parts) for one in learned] == [3, 3, 3, 3]
    assert counts["hook"] == 5
    assert counts["board"] == 1


def test_a_selector_solves_a_real_arc_task():
    assert example("arc_selector")()


def test_new_primitives_compose_into_unseen_shapes(tmp_path):
    scores, found = example("new_primitives")(tmp_path, steps=1000)
    assert min(scores.values()) > 0.95
    assert found == {"triangle": [(1, 1, 9, 9)], "Z": [(1, 12, 9, 20)]}


def test_written_and_learned_concepts_select_objects_in_real_arc_tasks():
    assert list(example("arc_objects")().values()) == [True] * 6


def test_the_paper_step_by_step(tmp_path):
    results = example("paper")(tmp_path)
    assert len(list(tmp_path.glob("*.png"))) == 5
    energies = results["energies"]
    assert energies["a line"] < energies["nothing"] < energies["half of it"]  # Theorem A.1
    assert results["composing"]["as found"] < 0 < results["composing"]["swapped"]
    assert len(results["parsing"]["relations"]) == 3
    assert abs(np.subtract(results["transfer"]["box"], (13, 13, 23, 21))).max() <= 2
