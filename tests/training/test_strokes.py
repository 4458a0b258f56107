from dataclasses import replace

from rendering import require_renderer

from zeroc.packs.store import load_pack, save_pack
from zeroc.training.recipes import recipe

require_renderer()


def test_a_short_run_learns_in_both_stages_and_gives_a_calibrated_pack(tmp_path):
    lines, progress = recipe("3d-lines"), []
    run = replace(lines.run, steps=10, checkpoint=tmp_path / "run.safetensors")
    pack, history = lines.train(replace(run, on_step=lambda *step: progress.append(step[:2])))
    assert progress == [(done, 15) for done in range(1, 16)]
    assert {path.stem for path in tmp_path.glob("*.safetensors")} == {"run"}  # Not the heads'.
    totals = [sum(losses.values()) for losses in history]
    assert totals[9] < 0.8 * totals[0] and totals[14] < 0.9 * totals[10]
    save_pack(pack, tmp_path / "pack.safetensors")
    manifest = load_pack(tmp_path / "pack.safetensors").manifest
    assert set(manifest.validation) == {primitive.name for primitive in manifest.primitives}
