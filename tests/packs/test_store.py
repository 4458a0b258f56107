import json

import pytest
from safetensors import safe_open
from safetensors.torch import load_file, save_file

import zeroc
from zeroc.packs.pool import pack_files, shipped_models
from zeroc.packs.store import SHIPPED

LINES = SHIPPED / "grid" / "lines.safetensors"


@pytest.mark.parametrize(
    "damage",
    [
        lambda b: b[:-100],
        lambda b: b"",
        lambda b: b[:-9] + b"\x01" * 9,
        lambda b: b[:20] + b"}" + b[21:],
    ],
)
def test_a_damaged_pack_is_named(tmp_path, damage):
    path = tmp_path / "lines.safetensors"
    path.write_bytes(damage(LINES.read_bytes()))
    with pytest.raises(zeroc.ZeroCError, match=r"lines\.safetensors: damaged pack"):
        zeroc.load(tmp_path)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": 3}, "needs a newer ZeroC"),
        ({"architecture": "os.system"}, "needs a newer ZeroC"),
        ({"settings": {"width": 10**6}}, "do not fit the manifest"),
        ({"primitives": 3}, "manifest primitives"),
    ],
)
def test_a_manifest_that_cannot_be_honoured(tmp_path, change, cause):
    with safe_open(LINES, "pt") as file:
        header = file.metadata()
    header["manifest"] = json.dumps(json.loads(header["manifest"]) | change)
    save_file(load_file(LINES), tmp_path / "x.safetensors", header)
    with pytest.raises(zeroc.ZeroCError, match=cause):
        zeroc.load(tmp_path / "x.safetensors")


def test_packs_for_different_pictures_do_not_mix():
    with pytest.raises(zeroc.ZeroCError, match="cannot form one model"):
        zeroc.load("grid", "3d")


def test_shipped_weights_are_small():
    sizes = {name: sum(p.stat().st_size for p in pack_files(name)) for name in shipped_models()}
    assert sizes["grid"] < 5e6
    assert sum(sizes.values()) < 25e6
