"""Run as a script, this file is the training job that the tests kill or start twice."""

import atexit
import os
import signal
import socket
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
from safetensors.torch import load_file, save_file
from torch import nn

from zeroc.errors import ZeroCError
from zeroc.training.loop import Run, fit, rank

RUN = Run(steps=30, learning_rate=0.05, checkpoint_every=4)


class Regression(nn.Module):
    """It uses both sources of randomness and a buffer, which resuming must all restore."""

    def __init__(self, diverges_at=-1):
        super().__init__()
        self.weight = nn.Parameter(torch.zeros(3))
        self.register_buffer("calls", torch.zeros(()))
        self.diverges_at = diverges_at

    def forward(self, rng):
        self.calls += 1
        inputs = torch.from_numpy(rng.normal(size=(8, 3))).float() + torch.randn(8, 3)
        misfit = (inputs @ (self.weight - torch.tensor([0.5, -0.5, 0.2]))).square().mean()
        return {"misfit": misfit / (self.calls != self.diverges_at) * (1 + 1 / self.calls)}


class BothProcesses(Regression):
    """The mean of what two processes would each compute, in one process."""

    def forward(self, _):
        step, losses = int(self.calls), []
        for process in range(2):
            rng = np.random.default_rng([RUN.seed, step, process])
            torch.manual_seed(int(rng.integers(2**63)))
            self.calls.fill_(step)
            losses.append(super().forward(rng)["misfit"])
        return {"misfit": sum(losses) / 2}


def test_a_killed_run_resumes_to_the_same_weights(tmp_path):
    killed = subprocess.run([sys.executable, __file__, tmp_path, "14"], check=False)
    assert killed.returncode != 0
    steps = []
    run = replace(RUN, checkpoint=tmp_path / "checkpoint", on_step=lambda n, *_: steps.append(n))
    resumed, unbroken = Regression(), Regression()
    assert fit(resumed, run) == fit(unbroken, RUN)
    assert steps == list(range(13, 31))
    assert torch.equal(resumed.weight, unbroken.weight)
    assert resumed.weight.tolist() == pytest.approx([0.5, -0.5, 0.2], abs=0.1)


@pytest.mark.parametrize(("step", "kept"), [(11, 8), (9, 4)])
def test_a_diverging_run_stops_and_keeps_its_last_good_state(tmp_path, step, kept):
    run = replace(RUN, checkpoint=tmp_path / "checkpoint")
    with pytest.raises(ZeroCError, match=f"diverged at step {step}.*last good state"):
        fit(Regression(diverges_at=step), run)
    assert load_file(run.checkpoint)["state/calls"] == kept
    resumed, unbroken = Regression(), Regression()
    fit(resumed, run)
    fit(unbroken, RUN)
    assert torch.equal(resumed.weight, unbroken.weight)


def test_a_foreign_or_damaged_checkpoint_is_refused(tmp_path):
    run = replace(RUN, checkpoint=tmp_path / "checkpoint")
    fit(Regression(), run, "these scenes")
    with pytest.raises(ZeroCError, match="other data or settings"):
        fit(Regression(), run, "other scenes")
    run.checkpoint.write_bytes(run.checkpoint.read_bytes()[:100])
    with pytest.raises(ZeroCError, match="damaged checkpoint"):
        fit(Regression(), run, "these scenes")


def test_two_processes_average_their_gradients_and_wait_for_each_other(tmp_path):
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    loopback = next(name for _, name in socket.if_nameindex() if name.startswith("lo"))
    command = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2"]
    command += ["--master-addr=127.0.0.1", f"--master-port={port}", __file__, tmp_path, "0"]
    environment = os.environ | {"GLOO_SOCKET_IFNAME": loopback, "OMP_NUM_THREADS": "1"}
    subprocess.run(command, check=True, env=environment, timeout=300)
    first, second = (load_file(tmp_path / f"weights{process}")["weight"] for process in range(2))
    expected = BothProcesses()
    fit(expected, RUN)
    assert torch.equal(first, second)
    torch.testing.assert_close(first, expected.weight.detach())
    # A thread of the group that outlives the interpreter aborts the process now and then.
    assert not any("gloo" in (tmp_path / f"threads{process}").read_text() for process in range(2))


def _job(folder, fatal_step):
    def on_step(step, *_):
        if step == fatal_step:
            os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))

    def list_threads():
        names = (path.read_text() for path in Path("/proc/self/task").glob("*/comm"))
        (folder / f"threads{rank()}").write_text("".join(names))

    atexit.register(list_threads)  # Registered first, it runs after training's own clean-up.
    fit(Regression(), replace(RUN, steps=2))
    time.sleep(2 * rank())  # As when one process prepares a second stage more slowly.
    objective = Regression()
    fit(objective, replace(RUN, checkpoint=folder / "checkpoint", on_step=on_step))
    save_file(objective.state_dict(), folder / f"weights{rank()}")


if __name__ == "__main__":
    _job(Path(sys.argv[1]), int(sys.argv[2]))
