import json
import logging
import sys
from types import SimpleNamespace

import pytest
from drawing import PLUS, E, F

from zeroc.cli import main


@pytest.fixture
def zeroc(tmp_path, monkeypatch, capsys):
    """Runs the command in a folder that holds f.json, e.json and plus.json."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(logging.getLogger("zeroc"), "handlers", [])  # The command sets its own.
    for name, grid in {"f": F, "e": E, "plus": PLUS}.items():
        (tmp_path / f"{name}.json").write_text(json.dumps(grid.tolist()))

    def run(command):
        monkeypatch.setattr(sys, "argv", ["zeroc", *command.split()])
        with pytest.raises(SystemExit) as stop:
            main()
        out, err = capsys.readouterr()
        lines = [json.loads(line) for line in out.splitlines()] if "--json" in command else None
        return SimpleNamespace(status=stop.value.code, out=out, err=err, lines=lines)

    return run
