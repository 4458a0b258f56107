from dataclasses import replace

import numpy as np
import pytest
import torch

from zeroc.packs.store import load_pack, save_pack
from zeroc.training.recipes import recipe

pytest.importorskip("mitsuba")


def test_a_short_run_learns_saves_and_resumes_to_the_same_weights(tmp_path):
    lines, progress = recipe("3d-lines"), []
    run = replace(lines.run, steps=12, checkpoint=tmp_path / "run.safetensors", checkpoint_every=10)
    pack, history = lines.train(replace(run, on_step=lambda *step: progress.append(step[:2])))
    assert progress == [(done, 24) for done in range(1, 25)]
    totals = np.array([sum(losses.values()) for losses in history]).reshape(2, 12)
    assert (totals[:, -1] < 0.8 * totals[:, 0]).all()
    save_pack(pack, tmp_path / "pack.safetensors")
    saved = load_pack(tmp_path / "pack.safetensors")
    assert set(saved.manifest.validation) == {p.name for p in saved.manifest.primitives}
    resumed = lines.train(run)[0].state_dict()
    assert all(torch.equal(resumed[name], tensor) for name, tensor in saved.state_dict().items())
