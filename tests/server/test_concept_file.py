import tomllib
from concurrent.futures import ThreadPoolExecutor


def define(name, concept="line"):
    return f'[{name}]\nparts = {{ a = "{concept}" }}\n'


def save(client, text, replaces=""):
    return client.patch("/api/concepts", json={"text": text, "replaces": replaces})


def test_saving_makes_the_file_and_nothing_else(client, concept_file, letter_f):
    assert client.get("/api/concepts").json() == {"file": "mine.toml", "concepts": []}
    assert save(client, define("bar")).json()["concepts"][0]["parts"] == {"a": ["line"]}
    assert list(concept_file.parent.iterdir()) == [concept_file]
    question = {"concept": "bar", "image": letter_f()[0], "all": True}
    assert client.post("/api/detect", json=question).json()["total"] == 3


def test_an_edit_elsewhere_in_the_file_is_kept(client, concept_file):
    save(client, define("bar"))
    concept_file.write_text(concept_file.read_text() + "\n# Mine.\n" + define("box", "rect"))
    assert save(client, define("bar", "vertical"), replaces=define("bar")).status_code == 200
    text = concept_file.read_text()
    assert "# Mine.\n" + define("box", "rect") in text
    assert tomllib.loads(text)["bar"] == {"parts": {"a": "vertical"}}


def test_a_concept_that_was_changed_added_or_removed_there_is_not_overwritten(client, concept_file):
    seen, theirs = define("bar"), define("bar", "rect")
    for now, replaces in ((theirs, seen), (theirs, ""), ("# Gone.\n", seen)):
        concept_file.write_text(now)
        response = save(client, define("new") + define("bar", "vertical"), replaces)
        assert (response.status_code, concept_file.read_text()) == (409, now)


def test_a_broken_file_is_named_and_left_alone(client, concept_file):
    concept_file.write_text("[half")
    assert "mine.toml: not valid TOML" in save(client, define("bar")).json()["error"]
    assert concept_file.read_text() == "[half"


def test_simultaneous_saves_all_arrive(client, concept_file):
    names = [f"c{number}" for number in range(10)]
    with ThreadPoolExecutor(len(names)) as pool:
        list(pool.map(lambda name: save(client, define(name)).raise_for_status(), names))
    assert set(tomllib.loads(concept_file.read_text())) == {"format", *names}
