"""Workers end with the command, however it ends."""

import json
import os
import signal
import subprocess
import sys
from functools import partial

import pytest
from drawing import F


@pytest.mark.skipif(os.name != "posix", reason="it sends signals")
@pytest.mark.parametrize("name", ["SIGKILL", "SIGINT"])
def test_no_worker_outlives_the_command(tmp_path, name):
    for number in range(3000):
        (tmp_path / f"{number}.json").write_text(json.dumps(F.tolist()))
    command = [sys.executable, "-m", "zeroc", "detect", "F", tmp_path, "--json", "--jobs", "2"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # A background job ignores it.
    with subprocess.Popen(command, **pipes, start_new_session=True, preexec_fn=heed) as process:
        assert json.loads(process.stdout.readline())["matches"]
        process.send_signal(getattr(signal, name))
        try:
            # The workers hold the pipes too, which therefore close only when all have ended.
            _, errors = process.communicate(timeout=120)
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            raise
    assert process.returncode != 0 and b"Traceback" not in errors
