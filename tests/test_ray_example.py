import json
import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from zeroc.training.scenes.hd import letter_case

EXAMPLE = Path(__file__).parents[1] / "examples" / "ray_data.py"
QUIET = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # On any system, this keeps Ray to 127.0.0.1.
}
LOCAL = {"num_cpus": 2, "num_gpus": 0, "object_store_memory": 100 << 20, "include_dashboard": False}
STAND_IN = """
import json, os, pathlib, sys
imported = dict(os.environ)
def init(*args, **options):
    files = [path.name for path in pathlib.Path.home().iterdir()]
    print(json.dumps([imported, files, args, options]))
    sys.exit()
"""
needs_ray = pytest.mark.skipif(not find_spec("ray"), reason="needs the ray extra")


@pytest.fixture(scope="module")
def start(tmp_path_factory):
    """What the example would start Ray with, as a stand-in for Ray sees it."""
    folder = tmp_path_factory.mktemp("stand-in")
    (folder / "ray.py").write_text(STAND_IN)
    environment = {name: value for name, value in os.environ.items() if not name.startswith("RAY_")}
    environment["PYTHONPATH"] = os.pathsep.join([str(folder), *sys.path])
    command = [sys.executable, EXAMPLE, "F", "in", "out", "--workers", "1"]
    return json.loads(subprocess.check_output(command, env=environment))


def test_by_default_ray_is_kept_to_this_machine(start):
    environment, home, args, options = start
    assert environment.items() >= QUIET.items() and (args, options) == (["local"], LOCAL)
    # Without this file, Ray asks cloud metadata servers where it runs, even with statistics off.
    assert home == ["ray_bootstrap_config.yaml"]


@pytest.fixture
def answer(start, tmp_path):
    """Runs the example on real Ray, with the settings that keep it local made here as well."""
    test_by_default_ray_is_kept_to_this_machine(start)
    (tmp_path / "ray_bootstrap_config.yaml").write_text("{}")
    environment = os.environ | QUIET | {"HOME": str(tmp_path), "USERPROFILE": str(tmp_path)}
    environment.pop("RAY_ADDRESS", None)

    def run(concept, pictures, *options):
        answers = tmp_path / "answers"
        command = [sys.executable, EXAMPLE, concept, pictures, answers, "--workers", "1", *options]
        subprocess.run(command, env=environment, check=True, timeout=600)
        lines = [line for file in answers.iterdir() for line in file.read_text().splitlines()]
        rows = {Path(row["source"]).name: row for row in map(json.loads, lines)}
        assert len(rows) == len(lines)
        return rows

    return run


@needs_ray
def test_a_folder_of_pdfs_is_answered_page_by_page(tmp_path, answer):
    (plans := tmp_path / "plans").mkdir()
    with PdfPages(plans / "a.pdf") as document:
        for boxes in (2, 3):
            figure = Figure((4, 2))
            for at in range(boxes):
                figure.add_artist(Rectangle((0.1 + 0.3 * at, 0.3), 0.2, 0.3, fill=False))
            document.savefig(figure)
    (plans / "broken.pdf").write_bytes(b"%PDF-1.4")
    rows = answer("rect", plans, "--model", "drawing", "--all")
    assert "damaged" in rows.pop("broken.pdf")["error"]
    counts = {name: len(json.loads(row["answer"])["matches"]) for name, row in rows.items()}
    assert counts == {"a.pdf#1": 2, "a.pdf#2": 3}


@needs_ray
def test_a_folder_is_answered_on_a_local_ray_instance(tmp_path, answer):
    (pictures := tmp_path / "pictures").mkdir()
    rng = np.random.default_rng(0)
    cases = {f"{i}.json": letter_case(rng, "EF"[i % 2], distractors=1) for i in range(6)}
    for name, case in cases.items():
        (pictures / name).write_text(json.dumps(case.grid.tolist()))
    (pictures / "broken.png").write_bytes(b"not a picture")
    rows = answer("E", pictures)
    assert len(rows) == 7
    assert "broken.png" in rows["broken.png"]["error"]
    for name, case in cases.items():
        found = [match["pixels"] for match in json.loads(rows[name]["answer"])["matches"]]
        assert found == ([case.region.cells().tolist()] if case.label == "E" else [])
