import json
import multiprocessing
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from multiprocessing.connection import wait

import httpx
import numpy as np
import pytest

from zeroc.server import limits


@pytest.fixture
def slow():
    """The sampler on 32 parts and 496 relations that cannot all hold: a minute's work."""
    grid = np.zeros((40, 40), int)
    grid[::2, :19] = 1
    parts = ", ".join(f'p{i} = "line"' for i in range(32))
    relations = [f"p{i} perp-edge p{j}" for i in range(32) for j in range(i)]
    text = f"[many]\nparts = {{ {parts} }}\nrelations = {json.dumps(relations)}"
    solver = {"model": "paper", "solver": "langevin"}
    return solver | {"concept": "many", "concepts": [text], "image": grid.tolist()}


def test_twenty_clients_each_get_their_own_answer(client, letter_f, monkeypatch):
    monkeypatch.setattr(limits, "SECONDS", 600)  # Eight workers may start on one busy core.

    def ask(number):
        grid, cells = letter_f(number, 20 - number)
        text = f'[mine]\nparts = {{ part{number} = "F" }}'
        question = {"concept": "mine", "concepts": [text], "image": grid, "all": True}
        with httpx.Client(
            base_url=client.base_url, timeout=120, trust_env=False, verify=False
        ) as own:
            answers = [own.post("/api/detect", json=question).json() for _ in range(2)]
        return [
            [match["parts"][f"part{number}"]["pixels"] for match in answer["matches"]] == [cells]
            for answer in answers
        ]

    with ThreadPoolExecutor(20) as pool:
        assert list(pool.map(ask, range(20))) == [[True, True]] * 20


def test_a_job_past_the_time_limit_is_refused_and_ended(client, slow, letter_f, monkeypatch):
    before = multiprocessing.active_children()
    with monkeypatch.context() as patch:
        patch.setattr(limits, "SECONDS", 0.1)
        response = client.post("/api/detect", json=slow)
    assert (response.status_code, "time limit of 0.1 s" in response.json()["error"]) == (413, True)
    assert wait([process.sentinel for process in before], timeout=30)
    assert client.post("/api/detect", json={"concept": "F", "image": letter_f()[0]}).is_success


def test_a_slow_job_holds_up_nobody_and_ends_with_its_client(client, slow, letter_f, monkeypatch):
    monkeypatch.setattr(limits, "SECONDS", 600)
    before = multiprocessing.active_children()
    with closing(HTTPConnection(client.base_url.host, client.base_url.port)) as waiting:
        waiting.request(
            "POST", "/api/detect", json.dumps(slow), {"content-type": "application/json"}
        )
        for _ in range(3):
            quick = client.post("/api/detect", json={"concept": "F", "image": letter_f()[0]})
            assert quick.json()["total"] == 1
        assert not wait([waiting.sock], timeout=0)
    assert wait([process.sentinel for process in before], timeout=30)
