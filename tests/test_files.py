import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from zeroc.errors import LimitError, ZeroCError
from zeroc.files import read_bytes, replacing, write_bytes


def test_a_read_only_file_is_not_replaced(tmp_path):
    (path := tmp_path / "m.toml").write_bytes(b"old")
    path.chmod(0o444)
    with pytest.raises(ZeroCError, match="cannot write: it is read-only"):
        write_bytes(path, b"new")
    assert path.read_bytes() == b"old"


@pytest.mark.parametrize(("name", "cause"), [(".", "is a folder"), ("a/b", "does not exist")])
def test_other_targets_that_cannot_be_written(tmp_path, name, cause):
    with pytest.raises(ZeroCError, match=cause):
        write_bytes(tmp_path / name, b"new")


def test_the_next_write_removes_what_a_killed_one_left(tmp_path):
    (path := tmp_path / "m.toml").write_bytes(b"old")
    killed = (
        "import os, pathlib, zeroc.files\n"
        "with zeroc.files.replacing(pathlib.Path('m.toml')) as part:\n"
        "    part.write_bytes(b'half'); os._exit(9)"
    )
    subprocess.run([sys.executable, "-c", killed], cwd=tmp_path)
    assert path.read_bytes() == b"old" and len(list(tmp_path.iterdir())) == 2
    with replacing(tmp_path / "other.toml") as other:
        other.write_bytes(b"other")
        write_bytes(path, b"new")
    assert {p.name: p.read_text() for p in tmp_path.iterdir()} == {
        "m.toml": "new",
        "other.toml": "other",
    }


@pytest.mark.skipif(os.name != "posix", reason="needs named pipes")
def test_a_pipe_is_read_and_written_in_place(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with ThreadPoolExecutor() as threads:
        content = threads.submit(read_bytes, pipe, 100)
        write_bytes(pipe, b"through")
    assert content.result() == b"through" and pipe.is_fifo()


def test_a_file_past_the_limit_is_refused(tmp_path):
    (tmp_path / "a").write_bytes(b"12345")
    with pytest.raises(LimitError, match="larger than the limit"):
        read_bytes(tmp_path / "a", 4)
