import base64
import io
import json
import re

import numpy as np
import pytest
from PIL import Image
from screenshots import in_a_window, random_grid

from zeroc.server import limits, schemas

CORNER = '[corner]\nparts = { a = "line", b = "line" }\nrelations = ["a perp-edge b"]\n'
ELL = [[0, 0, 0, 0, 0], [0, 1, 0, 0, 0], [0, 1, 0, 0, 0], [0, 1, 1, 1, 0], [0, 0, 0, 0, 0]]


def as_file(name, content):
    return {"name": name, "content": base64.b64encode(content).decode()}


def as_png(pixels, zoom=1):
    content = io.BytesIO()
    Image.fromarray(np.uint8(pixels).repeat(zoom, 0).repeat(zoom, 1)).save(content, "PNG")
    return as_file("art.png", content.getvalue())


def post(client, route, **body):
    response = client.post(f"/api/{route}", json=body)
    assert response.status_code == 200, response.text
    return response.json()


def test_models_say_what_they_read_and_which_solvers_they_have(client):
    models = schemas.Models.model_validate(client.get("/api/models").json()).models
    by_name = {model.name: (model.input, model.solvers) for model in models}
    assert models[0].name == "grid"
    assert by_name["3d"] == ("rgb", ["search"])
    assert by_name["paper"] == ("grid", ["search", "langevin"])
    assert "F" in [concept.name for concept in models[0].concepts]


def test_detect_gives_the_drawn_cells_in_the_documented_form(client, letter_f):
    grid, cells = letter_f()
    answer = post(client, "detect", concept="F", image=grid)
    assert [match["pixels"] for match in answer["matches"]] == [cells]
    assert schemas.Matches.model_validate(answer).total == 1


def test_a_near_miss_names_the_relation_that_broke(client, letter_f):
    grid, _ = letter_f()
    grid[1][3] = grid[0][3] = 2
    answer = post(client, "detect", concept="F", image=grid)
    assert answer["matches"] == []
    assert answer["nearest"]["broken"] == ["'top perp-edge spine' does not hold"]


def test_limit_cuts_the_list_but_not_the_total(client, letter_f):
    grid = np.add(letter_f()[0], letter_f(15, 15)[0]).tolist()
    answer = post(client, "detect", concept="F", image=grid, all=True, limit=1)
    assert (len(answer["matches"]), answer["total"]) == (1, 2)


def test_a_learned_concept_works_only_in_requests_that_carry_it(client, letter_f):
    learned = post(client, "learn", name="ell", images=[ELL])
    schemas.Learned.model_validate(learned)
    question = {"concept": "ell", "image": letter_f()[0]}
    assert post(client, "detect", concepts=[learned["text"]], **question)["total"] == 1
    assert client.post("/api/detect", json=question).status_code == 422


def test_a_counter_example_stops_matching(client, letter_f):
    grid, _ = letter_f()
    texts = [post(client, "learn", name="ell", images=[ELL], counter_examples=[grid])["text"]]
    totals = [
        post(client, "detect", concept="ell", concepts=texts, image=image)["total"]
        for image in (ELL, grid)
    ]
    assert totals == [1, 0]


def test_langevin_masks_settle_on_the_match(client):
    question = {"concept": "corner", "concepts": [CORNER], "image": ELL}
    answer = post(client, "detect", model="paper", solver="langevin", **question)
    settling = schemas.Matches.model_validate(answer).settling
    assert settling.steps[0] != settling.steps[-1]
    for part, mask in settling.steps[-1].items():
        cells = [list(c) for c, value in zip(settling.cells, mask, strict=True) if value > 0.5]
        assert cells == answer["matches"][0]["parts"][part]["pixels"]


def test_a_task_is_read_whole_and_searched_grid_by_grid(client, letter_f):
    grid, cells = letter_f()
    task = json.dumps({"train": [{"input": ELL, "output": grid}]}).encode()
    assert post(client, "read", image=as_file("t.json", task))["pictures"] == [
        {"source": "t.json#train/0/input", "image": ELL},
        {"source": "t.json#train/0/output", "image": grid},
    ]
    answer = post(client, "detect", concept="F", image=as_file("t.json#train/0/output", task))
    assert answer["matches"][0]["pixels"] == cells


def test_pixel_art_in_arc_colours_becomes_a_grid(client):
    pixels = np.array([(255, 255, 255), (0, 116, 217)])[np.array(ELL)]
    assert post(client, "read", image=as_png(pixels, zoom=8))["pictures"][0]["image"] == ELL


def test_other_pixel_art_keeps_its_background_even_if_that_is_rare(client):
    shape = np.array([[1, 0], [1, 0], [1, 1]])
    sprite = as_png(np.array([(0, 0, 0, 0), (90, 60, 30, 255)])[shape], zoom=4)
    image = post(client, "read", image=sprite)["pictures"][0]["image"]
    answer = post(client, "detect", concept="object", image=image, all=True)
    assert [match["pixels"] for match in answer["matches"]] == [np.argwhere(shape).tolist()]


def test_cells_that_the_page_gets_are_not_reduced_again(client):
    blocks = np.kron(np.eye(5, dtype=int), np.ones((4, 4), int))[..., None] * (30, 144, 255)
    shot = blocks.repeat(12, 0).repeat(12, 1)
    shot[::12] = shot[:, ::12] = 85
    (picture,) = post(client, "read", image=as_png(shot))["pictures"]
    for image in (picture["image"], as_png(shot)):
        assert post(client, "detect", concept="solid-rect", image=image, all=True)["total"] == 5


def test_a_grid_within_a_window_is_read_as_a_grid(client):
    grid = random_grid(rng := np.random.default_rng(0))
    (picture,) = post(client, "read", image=as_png(in_a_window(grid, rng)))["pictures"]
    assert picture["image"] == grid.tolist()


def test_exports(client, letter_f):
    grid, cells = letter_f()
    (annotation,) = post(client, "export", concept="F", image=grid, format="coco")["annotations"]
    assert (annotation["bbox"], annotation["area"]) == ([3, 2, 4, 6], len(cells))
    figure = client.post("/api/export", json={"concept": "F", "image": grid, "format": "png"})
    assert Image.open(io.BytesIO(figure.content)).format == "PNG"


@pytest.mark.parametrize(
    ("changes", "status", "cause"),
    [
        ({"concept": "FF"}, 422, "did you mean 'F'"),
        ({"concepts": ["[x"]}, 422, "not valid TOML"),
        ({"model": "."}, 422, "no model '.' is served"),
        ({"model": "3d"}, 422, "needs --model grid"),
        ({"solver": "langevin"}, 422, "no gradient"),
        ({"colour": 1}, 422, "colour: Extra inputs"),
        ({"image": [[1, 2], [1]]}, 422, "ragged"),
        ({"image": [[1, "x"]]}, 422, "image.0.1: "),
        ({"image": []}, 422, "not a grid"),
        ({"image": __file__}, 422, "image: "),
        ({"image": as_file(__file__, b"")}, 422, "is empty"),
        ({"image": as_file("a.png", b"not a picture")}, 422, "a.png: not a readable"),
        ({"image": {"name": "a.png", "content": "?"}}, 422, "not base64"),
        ({"image": as_file("t.json", b"[[[1]], [[2]]]")}, 422, "holds 2 grids"),
        ({"image": as_file("t.json#9", b"[[[1]], [[2]]]")}, 422, "no grid '9'"),
        ({"image": as_file("t.json", json.dumps([[[1]]] * 101).encode())}, 413, "limit is 100"),
        ({"image": [[0] * 257]}, 413, "limit is 256×256"),
    ],
)
def test_bad_input_is_refused_in_one_line(client, changes, status, cause):
    response = client.post("/api/detect", json={"concept": "F", "image": ELL} | changes)
    line = response.json()["error"]
    assert (response.status_code, cause in line, "\n" in line) == (status, True, False), line


def test_large_files_and_answers_are_refused(client):
    file = as_file("a.png", bytes(limits.FILE_BYTES + 1))
    assert "16 MB" in client.post("/api/read", json={"image": file}).json()["error"]
    block = np.zeros((6, 6, 3))
    block[1:5, 1:5] = 200
    question = {"concept": "object", "image": as_png(block, 260)}
    response = client.post("/api/detect", json=question)
    assert (response.status_code, "COCO" in response.json()["error"]) == (413, True)


def test_the_api_is_described_and_the_page_needs_no_other_site(client, examples):
    paths = client.get("/openapi.json").json()["paths"]
    routes = ("models", "read", "detect", "export", "learn", "concepts", "definitions")
    assert set(paths) == {f"/api/{route}" for route in routes}
    assert client.get("/docs").status_code == 404
    assert client.get("/").headers["content-security-policy"].startswith("default-src 'self'")
    for pattern in ("*.html", "*.css", "*.js"):
        for path in examples.parent.rglob(pattern):
            assert not re.search(r"https?://(?!www\.w3\.org/)", path.read_text("utf-8")), path
