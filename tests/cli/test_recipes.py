from pathlib import Path

import pytest
from rendering import require_renderer

from zeroc.packs.store import load_pack
from zeroc.training.recipes import RECIPES


@pytest.mark.parametrize("name", RECIPES)
def test_each_shipped_recipe_runs_from_start_to_end(zeroc, name):
    if name == "3d-lines":
        require_renderer()
    result = zeroc(f"train {name} --steps 2 --out new --json")
    assert result.status == 0, result.err
    assert {path.name for path in Path("new").iterdir()} == {
        f"{name}.safetensors",
        f"{name}-curves.png",
    }
    manifest = load_pack(Path(result.lines[0]["pack"])).manifest
    assert manifest.name == name and manifest.validation == result.lines[0]["validation"] != {}
