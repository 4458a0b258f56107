"""Answers need neither PyTorch nor a network. Each command runs in a process of its own."""

import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

EXAMPLES = Path(__file__).parents[1] / "examples"
WITHOUT_TORCH = """
import os, sys

def audit(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.sendto"):
        print("it used the network", file=sys.stderr, flush=True)
        os._exit(9)

sys.addaudithook(audit)
sys.modules["torch"] = None
"""
COMMAND = """
from zeroc.cli import main

try:
    main()
finally:  # Compiled libraries open sockets that Python never hears of.
    assert "onnxruntime" not in sys.modules or os.environ["ORT_DISABLE_TELEMETRY"] == "1"
    if os.path.isdir(held := "/proc/self/fd"):
        links = [os.path.realpath(f"{held}/{one}") for one in os.listdir(held) if int(one) > 2]
        assert not any("socket:" in link for link in links)
"""


def run(*arguments, program=COMMAND, cwd=EXAMPLES):
    command = [sys.executable, "-c", WITHOUT_TORCH + program, *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("command", "answer"),
    [
        ("detect F drawing.png", "1 match of F"),
        ("classify letters-3d.png --among E,F --model 3d", "letters-3d.png"),
        ("parse clevr.jpg --model objects", "parts"),
    ],
)
def test_answers_come_without_torch(command, answer):
    done = run(*command.split())
    assert (done.returncode, done.stderr) == (0, "")
    assert answer in done.stdout


def test_a_count_that_runs_both_networks_opens_no_connection(tmp_path):
    import zeroc

    (page,) = zeroc.load("drawing").read(f"{EXAMPLES}/plant.pdf#1")
    Image.fromarray(page.gray[250:500, 350:900]).save(tmp_path / "scan.png")
    lesson = "learn valve scan.png --box 66,112,143,227 --label V-101 --concepts mine.toml"
    assert run(*lesson.split(), cwd=tmp_path).returncode == 0
    done = run("count", "valve", "scan.png", "--concepts", "mine.toml", "--json", cwd=tmp_path)
    assert done.returncode == 0 and '"label": "V-101"' in done.stdout


def test_the_workbench_lists_every_model_without_torch():
    program = (
        "from zeroc.server import jobs\nprint(jobs.describe(jobs.Setup((), None, 'cpu'), None))"
    )
    assert '"name":"eq4"' in run(program=program).stdout


@pytest.mark.parametrize("command", ["detect F drawing.png --solver langevin", "train lines"])
def test_what_needs_torch_says_what_to_install(command):
    done = run(*command.split())
    assert (done.returncode, done.stderr.count("\n")) == (3, 1)
    assert 'pip install ".[train]"' in done.stderr
