import re
import socket
import subprocess
import sys

import httpx
import pytest

from zeroc.errors import ZeroCError
from zeroc.server import serve


def test_it_prints_its_address_serves_the_named_model_first_and_stops_quietly(tmp_path):
    (tmp_path / "copy.py").write_text("raise SystemExit('a file of the user was imported')")
    code = "from zeroc.server import serve; serve('127.0.0.1', 0, None, ['paper'], 'cpu')"
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(
        [sys.executable, "-Pc", code], cwd=tmp_path, text=True, **pipes
    ) as server:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+", server.stdout.readline())[0]
            with httpx.Client(base_url=url, timeout=60, trust_env=False) as client:
                assert client.get("/api/models").json()["models"][0]["name"] == "paper"
                assert "--concepts" in client.patch("/api/concepts", json={"text": ""}).text
        finally:
            server.terminate()
        # The output ends only when the workers, which share it, have ended too.
        assert server.communicate(timeout=60)[0] == ""
    assert [path.name for path in tmp_path.iterdir()] == ["copy.py"]


def test_a_port_in_use_is_one_line():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(ZeroCError, match=f"^port {port} is in use; choose another"):
            serve("127.0.0.1", port, None, [], "cpu")


def test_a_bad_model_or_concept_file_stops_it_at_the_start(tmp_path):
    with pytest.raises(ZeroCError, match="did you mean 'grid'"):
        serve("127.0.0.1", 0, None, ["gird"], "cpu")
    (tmp_path / "bad.toml").write_text("[half")
    with pytest.raises(ZeroCError, match=r"bad\.toml: not valid TOML"):
        serve("127.0.0.1", 0, tmp_path / "bad.toml", [], "cpu")
