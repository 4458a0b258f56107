"""One real server for all tests, in this process so that they can lower its limits."""

import json
import shutil
import socket
import threading
from contextlib import closing
from pathlib import Path

import httpx
import numpy as np
import pytest
import uvicorn
from playwright.sync_api import expect, sync_playwright
from workbench import VIEW, Bench, launch

import zeroc.server
from zeroc.server.app import create_app
from zeroc.server.jobs import Setup
from zeroc.server.workers import Workers


@pytest.fixture(scope="package")
def server(tmp_path_factory):
    """Its address, its concept file, and the folder of the page's work."""
    path = tmp_path_factory.mktemp("workbench") / "mine.toml"
    work = tmp_path_factory.mktemp("work")
    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        closing(Workers(Setup((), path, "cpu", work))) as workers,
    ):
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        config = uvicorn.Config(create_app(workers, "127.0.0.1"), log_level="warning", ws="none")
        running = uvicorn.Server(config)
        thread = threading.Thread(target=running.run, args=([listener],))
        thread.start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}", path, work
        running.should_exit = True
        thread.join()


@pytest.fixture
def concept_file(server):
    """Absent at the start of each test."""
    server[1].unlink(missing_ok=True)
    shutil.rmtree(server[2] / "projects", ignore_errors=True)
    return server[1]


@pytest.fixture
def client(server, concept_file):
    with httpx.Client(base_url=server[0], timeout=120, trust_env=False) as client:
        yield client


@pytest.fixture(scope="package")
def examples():
    return Path(zeroc.server.__file__).with_name("static") / "examples"


@pytest.fixture(scope="package")
def tours(examples):
    return json.loads((examples / "index.json").read_text(encoding="utf-8"))


@pytest.fixture
def letter_f():
    """A function from a corner to a 30×30 grid with an F there, and the F's cells."""

    def draw(top=2, left=3):
        grid = np.zeros((30, 30), int)
        grid[top : top + 6, left] = grid[top, left : left + 4] = grid[top + 3, left : left + 3] = 2
        return grid.tolist(), np.argwhere(grid).tolist()

    return draw


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright, launch(playwright) as browser:
        yield browser


@pytest.fixture
def unopened(browser, server, concept_file):
    """A browser before the first visit. An error in the page's scripts fails the test."""
    errors = []
    with browser.new_context(base_url=server[0], **VIEW) as context:
        context.on("weberror", lambda error: errors.append(error.error.stack))
        yield Bench(context.new_page())
    assert not errors


@pytest.fixture
def bench(unopened, client):
    """The page on an empty project, which discovers nothing unasked."""
    client.post("/page/projects", json={"name": "Mine", "offering": False}).raise_for_status()
    unopened.page.goto("/")
    expect(unopened["main"]).not_to_have_attribute("inert", "")
    return unopened
