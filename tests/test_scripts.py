"""The set-up script, with stand-ins for Python that record what they are asked to do."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(os.name != "posix", reason="the stand-ins are shell scripts")

ROOT = Path(__file__).parents[1]
PYTHON = """#!/bin/bash
case "$1 $2" in
--version*) echo Python {version} ;;
-c*) [ {version} != 3.9 ] && echo {version} ;;
"-m venv") rm -rf .venv; mkdir -p .venv/{folder}; cp "$0" .venv/{folder}/python
    printf '%s\\n' '#!/bin/bash' '[ $1 != train -o -f .venv/installed-train ] || exit 3' \\
        'echo ran "$@"' > .venv/{folder}/zeroc
    chmod +x .venv/{folder}/zeroc ;;
"-m pip") [ "$3" = --version ] && exit
    echo "pip of {version}: $*" | tee -a log >&2; [ -z "$OFFLINE" ] ;;
esac
"""


@pytest.fixture(params=["bin", "Scripts"])
def run(request, tmp_path):
    clone, tools = tmp_path / "my clone", tmp_path / "tools"
    shutil.copytree(ROOT / "scripts", clone / "scripts")
    shutil.copy(ROOT / "pyproject.toml", clone)
    versions = dict.fromkeys(["python3", "python", "py"], "3.9") | {"new": "3.12", "newer": "3.13"}
    scripts = {name: PYTHON.format(version=v, folder=request.param) for name, v in versions.items()}
    scripts |= {"uname": "#!/bin/bash\necho Linux", "nvidia-smi": '#!/bin/bash\n[ -n "$GPU" ]'}
    tools.mkdir()
    for name, text in scripts.items():
        (tools / name).write_text(text)
        (tools / name).chmod(0o755)

    def run(job="detect", **settings):
        environment = {"PATH": f"{tools}:{os.environ['PATH']}"} | settings
        command = [clone / "scripts" / "zeroc", job]
        return subprocess.run(command, env=environment, cwd=clone, capture_output=True, text=True)

    run.clone = clone
    return run


def test_an_old_python_gets_a_message_and_a_newer_one_then_works(run):
    refused = run()
    assert refused.returncode and "3.11 or later, and python3 is Python 3.9" in refused.stderr
    assert not (run.clone / ".venv").exists()
    subprocess.run([run.clone.with_name("tools") / "python3", "-m", "venv"], cwd=run.clone)
    assert run(PYTHON="new").stdout == "ran detect\n"
    again = run()
    assert (again.stdout, again.stderr) == ("ran detect\n", "")


def test_a_failed_attempt_is_taken_up_again(run):
    failed = run(PYTHON="newer", OFFLINE="1")
    assert failed.returncode and "run the command again" in failed.stderr
    second = run(PYTHON="new")
    assert "pip of 3.12" in second.stderr and second.stdout == "ran detect\n"


@pytest.mark.parametrize("cpu", ["", "1"])
def test_gigabytes_are_announced_before_they_are_fetched(run, cpu):
    assert run(PYTHON="new", GPU="1").stdout == "ran detect\n"
    assert "torch" not in (run.clone / "log").read_text()
    training = run("train", PYTHON="new", GPU="1", ZEROC_CPU=cpu)
    assert training.stdout == "ran train\n" and ".[train]" in training.stderr
    before = training.stderr.partition("pip of")[0]
    assert ("3 GB" in before) == (not cpu)
    assert ("+cpu" in (run.clone / "log").read_text()) == bool(cpu)
