import os
import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest
from drawing import F
from PIL import Image

from zeroc.packs.pool import pack_files


@pytest.mark.parametrize(
    "command",
    [
        "detect F f.json --concepts m.toml --coco m.toml",
        "detect F f.json --concepts m.toml --coco link",
        "detect F f.json --concepts m.toml --coco hard",
        "detect F f.json --model grid --model packs --coco packs/a.safetensors",
        "detect F pics --plot pics/../pics/f.png",
        "classify pics --among E,F --plot pics/f.png",
        "parse a.pdf#1 --plot a.pdf",
        "learn x pics --concepts m.toml --plot pics/f.png",
        "learn x f.json --not pics/f.png --concepts m.toml --plot pics/f.png",
        "learn x f.json --concepts new.png --plot new.png",
        "detect F f.json --coco new.png --plot new.png",
        "train pics/f.png --plot pics/f.png",
    ],
)
def test_no_output_overwrites_an_input_or_another_output(zeroc, command):
    for folder in ("pics", "packs"):
        Path(folder).mkdir()
    for name in ("pics/f.png", "a.pdf"):
        Image.fromarray(F > 0).save(name)
    shutil.copy(pack_files("grid")[0], "packs/a.safetensors")
    Path("m.toml").write_text("[mine]\nparts = { a = 'F' }")
    Path("link").symlink_to("m.toml")
    os.link("m.toml", "hard")
    before = {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}
    result = zeroc(command)
    assert (result.status, result.out, result.err.count("\n")) == (1, "", 1)
    assert "to another file" in result.err
    assert {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()} == before


def test_version(zeroc):
    assert zeroc("--version").out == f"zeroc {version('zeroc-vision')}\n"


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize("command", ["detect F f.json --json", "detect F f.json", "concepts"])
def test_a_full_standard_output_gets_one_line(zeroc, monkeypatch, command):
    with Path("/dev/full").open("w") as full, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", full)
        result = zeroc(command)
    assert result.status == 1
    assert result.err == "zeroc: standard output: cannot write: No space left on device\n"


@pytest.mark.skipif(os.name != "posix", reason="closes a file descriptor")
@pytest.mark.parametrize("before", [None, lambda: os.close(1)], ids=["pipe", "closed"])
def test_a_closed_standard_output_gets_one_line(before):
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "zeroc", "--help"]
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, preexec_fn=before)
    os.close(writer)
    assert (done.returncode, done.stderr.count(b"\n")) == (1, 1)
    assert b"standard output: cannot write" in done.stderr
