import json
import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest

from zeroc.training.scenes.hd import letter_case

pytestmark = pytest.mark.skipif(not find_spec("ray"), reason="needs the ray extra")

EXAMPLE = Path(__file__).parents[1] / "examples" / "ray_data.py"
ON_LOOPBACK = """
import ray, runpy, sys
ray.init("local", num_cpus=2, num_gpus=0, object_store_memory=100 << 20, include_dashboard=False)
assert ray.util.get_node_ip_address() == "127.0.0.1"
sys.argv.pop(0)
runpy.run_path(sys.argv[0], run_name="__main__")
"""


def test_a_folder_is_answered_on_a_local_ray_instance(tmp_path):
    pictures, answers = tmp_path / "pictures", tmp_path / "answers"
    pictures.mkdir()
    rng = np.random.default_rng(0)
    cases = {f"{i}.json": letter_case(rng, "EF"[i % 2], distractors=1) for i in range(6)}
    for name, case in cases.items():
        (pictures / name).write_text(json.dumps(case.grid.tolist()))
    (pictures / "broken.png").write_bytes(b"not a picture")
    # Without this file, Ray asks cloud metadata servers where it runs, even with statistics off.
    (tmp_path / "ray_bootstrap_config.yaml").write_text("{}")
    environment = os.environ | {
        "HOME": str(tmp_path),
        "USERPROFILE": str(tmp_path),
        "RAY_USAGE_STATS_ENABLED": "0",
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # On any system, this keeps Ray to 127.0.0.1.
    }
    command = [sys.executable, "-c", ON_LOOPBACK, EXAMPLE, "E", pictures, answers, "--workers", "1"]
    subprocess.run(command, env=environment, check=True, timeout=600)

    lines = [line for file in answers.iterdir() for line in file.read_text().splitlines()]
    rows = {Path(row["source"]).name: row for row in map(json.loads, lines)}
    assert len(lines) == len(rows) == 7
    assert "broken.png" in rows["broken.png"]["error"]
    for name, case in cases.items():
        found = [match["pixels"] for match in json.loads(rows[name]["answer"])["matches"]]
        assert found == ([case.region.cells().tolist()] if case.label == "E" else [])
