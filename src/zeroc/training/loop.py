"""The one training loop: seeded steps, atomic checkpoints, resuming and several processes."""

import atexit
import importlib
import json
import math
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import final

import numpy as np
import torch
import torch.distributed as dist
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import nn
from torch.nn.parallel import DistributedDataParallel

from zeroc.errors import ZeroCError
from zeroc.files import write_bytes
from zeroc.training.backing import backed

CHECKPOINT_FORMAT = 1

History = list[dict[str, float]]
"""The named losses of every step so far."""


@final
@dataclass(frozen=True)
class Run:
    """How to train, whatever is trained."""

    steps: int
    seed: int = 0
    learning_rate: float = 2e-3
    """The peak of a short warm-up and a cosine decay."""
    betas: tuple[float, float] = (0.9, 0.99)
    weight_decay: float = 0.0
    device: str = "cpu"
    checkpoint: Path | None = None
    """Written every `checkpoint_every` steps, and resumed from if it exists."""
    checkpoint_every: int = 100
    on_step: Callable[[int, int, dict[str, float]], None] | None = None
    """Called in the first process with the steps done, the steps in all and the losses."""


def rank() -> int:
    """This process's number under `torchrun`. Only process 0 writes files."""
    return int(os.environ.get("RANK", "0"))


def fit(objective: nn.Module, run: Run, identity: str = "") -> History:
    """Minimise the sum of an objective's losses, and leave it on the CPU in evaluation mode.

    `objective(rng)` draws its own batch from a NumPy generator and returns a dict of scalar
    losses. The generator and torch's seed depend only on the run's seed, the step and the
    process. All other state must be parameters, buffers or a pack's networks, so that a resumed
    run ends with the same weights as one that never stopped. `identity` describes the data and
    settings; a checkpoint of anything else is refused.
    """
    with backed(objective):
        return _fit(objective, run, json.dumps([identity, run.steps, run.seed, run.learning_rate]))


def _fit(objective: nn.Module, run: Run, identity: str) -> History:
    objective.to(_join(run.device)).train()
    optimizer = torch.optim.AdamW(
        objective.parameters(), run.learning_rate, run.betas, weight_decay=run.weight_decay
    )
    history: History = []
    if run.checkpoint and run.checkpoint.exists():
        history = _restore(run.checkpoint, objective, optimizer, identity)
    forward = objective
    if dist.is_initialized():
        forward = DistributedDataParallel(objective, find_unused_parameters=True)
    for step in range(len(history), run.steps):
        rng = np.random.default_rng([run.seed, step, rank()])
        torch.manual_seed(int(rng.integers(2**63)))
        due = run.checkpoint if step % run.checkpoint_every == 0 and rank() == 0 else None
        before = {k: v.clone() for k, v in objective.state_dict().items()} if due else {}
        losses = forward(rng)
        optimizer.zero_grad()
        torch.stack(list(losses.values())).sum().backward()
        # Gradients are averaged by now, so every process stops at the same step.
        if not nn.utils.clip_grad_norm_(objective.parameters(), 1.0).isfinite():
            kept = run.checkpoint and run.checkpoint.exists()
            raise ZeroCError(
                f"training diverged at step {step + 1}; lower the learning rate"
                + (f" (the last good state is in {run.checkpoint})" if kept else "")
            )
        if due:  # Saved only now that this state has given a finite gradient.
            _store(due, before, optimizer, identity, history)
        optimizer.param_groups[0]["lr"] = run.learning_rate * _schedule(step, run.steps)
        optimizer.step()
        history.append({name: loss.item() for name, loss in losses.items()})
        if run.on_step and rank() == 0:
            run.on_step(step + 1, run.steps, history[-1])
    objective.cpu().eval()
    return history


def _schedule(step: int, steps: int) -> float:
    return min(1.0, (step + 1) / (0.03 * steps)) * (1 + math.cos(math.pi * step / steps)) / 2


def _join(name: str) -> torch.device:
    """Join the other processes if `torchrun` started this one, and return its device.

    The group lasts until the process ends. A second one would read the first one's addresses.
    """
    device = torch.device(name)
    if int(os.environ.get("WORLD_SIZE", "1")) == 1:
        return device
    if device.type == "cuda":
        device = torch.device("cuda", int(os.environ["LOCAL_RANK"]))
        torch.cuda.set_device(device)
    if not dist.is_initialized():
        # The optimizer imports this module, whose default arguments keep the group of the moment
        # for ever. That group's threads would outlive the interpreter and abort the process.
        importlib.import_module("torch.distributed.nn")
        dist.init_process_group("nccl" if device.type == "cuda" else "gloo")
        atexit.register(lambda: dist.is_initialized() and dist.destroy_process_group())
    return device


def _store(
    path: Path,
    state: dict[str, torch.Tensor],
    optimizer: torch.optim.Optimizer,
    identity: str,
    history: History,
) -> None:
    tensors = {f"state/{name}": tensor for name, tensor in state.items()}
    for index, moments in optimizer.state_dict()["state"].items():
        tensors |= {f"optimizer/{index}/{name}": tensor for name, tensor in moments.items()}
    header = {"format": str(CHECKPOINT_FORMAT), "run": identity, "history": json.dumps(history)}
    write_bytes(path, save({k: v.cpu().contiguous() for k, v in tensors.items()}, header))


def _restore(
    path: Path, objective: nn.Module, optimizer: torch.optim.Optimizer, identity: str
) -> History:
    state: dict[str, torch.Tensor] = {}
    moments: dict[int, dict[str, torch.Tensor]] = {}
    try:
        with safe_open(path, framework="pt") as file:
            header = file.metadata() or {}
            for key in file.keys():  # noqa: SIM118
                group, _, name = key.partition("/")
                if group == "state":
                    state[name] = file.get_tensor(key)
                else:
                    index, _, name = name.partition("/")
                    moments.setdefault(int(index), {})[name] = file.get_tensor(key).clone()
    except (OSError, SafetensorError, ValueError) as error:
        raise ZeroCError(f"{path}: damaged checkpoint; delete it to start again") from error
    if header.get("format") != str(CHECKPOINT_FORMAT):
        raise ZeroCError(f"{path}: not a checkpoint of format {CHECKPOINT_FORMAT}")
    if header["run"] != identity:
        raise ZeroCError(f"{path}: checkpoint of other data or settings; delete it to start again")
    objective.load_state_dict(state)
    optimizer.load_state_dict(optimizer.state_dict() | {"state": moments})
    history: History = json.loads(header["history"])
    return history
