import pytest
from starlette.responses import PlainTextResponse
from starlette.testclient import TestClient

from zeroc.server import limits
from zeroc.server.guard import Guard


@pytest.mark.parametrize(
    "headers",
    [
        {"host": "example.test"},
        {"host": "localhost.example.test:80"},
        {"host": "example.test", "origin": "http://example.test"},
        {"origin": "http://example.test"},
        {"origin": "http://127.0.0.1:1"},
        {"origin": "null"},
    ],
)
def test_a_foreign_host_or_origin_is_refused(client, concept_file, headers):
    body = {"text": '[bar]\nparts = { a = "line" }'}
    assert client.patch("/api/concepts", json=body, headers=headers).status_code == 403
    assert client.get("/", headers=headers).status_code == 403
    assert not concept_file.exists()


@pytest.mark.parametrize("host", ["localhost:9000", "127.0.0.1", "[::1]:9000"])
def test_the_loopback_is_accepted_on_any_forwarded_port(client, host):
    assert client.get("/", headers={"host": host, "origin": f"http://{host}"}).status_code == 200


def test_a_request_must_be_small_and_say_so(client, monkeypatch):
    monkeypatch.setattr(limits, "REQUEST_BYTES", 1000)
    assert client.post("/api/definitions", json={"text": " " * 1000}).status_code == 413
    assert client.post("/api/definitions", content=iter([b"{}"])).status_code == 411


def test_only_the_page_is_served(client):
    assert client.get("/%2e%2e/app.py").status_code == 404


def test_a_token_is_needed_where_one_was_printed():
    app = Guard(PlainTextResponse("the drawings"), "127.0.0.1", "secret")
    client = TestClient(app, "http://127.0.0.1:9000")
    for path in ("/", "/api/models", "/?token=wrong", "/?token=%C3%A4"):
        assert client.get(path).status_code == 403
    assert client.get("/", headers={"authorization": "Bearer secret"}).text == "the drawings"
    assert client.get("/?token=secret").url == "http://127.0.0.1:9000/"
    assert client.get("/api/models").text == "the drawings"
