import base64
import json

import numpy as np
import pytest
from PIL import Image, ImageDraw
from pycocotools import mask as rle

import zeroc
from zeroc.pictures.picture import Picture
from zeroc.pictures.region import Region
from zeroc.training.datasets.coco import CocoFile
from zeroc.training.datasets.load import load_examples

BAR = np.zeros((8, 8), bool)
BAR[1, 1:6] = True
SLOPE = np.pad(np.eye(5, dtype=bool), ((1, 2), (1, 2)))
ZOOM = np.ones((4, 4), int)


@pytest.fixture
def coco(tmp_path):
    """Six pictures, enlarged four times, with each of COCO's three kinds of mask."""
    content = {"images": [], "annotations": [], "relations": []}
    content["categories"] = [{"id": 1, "name": "Bar"}, {"id": 2, "name": "slope"}]
    large = np.kron(SLOPE, ZOOM).astype(np.uint8)
    changes = np.flatnonzero(np.diff(large.ravel("F"), prepend=0, append=1))
    counts = [
        np.diff(changes, prepend=0).tolist(),
        rle.encode(np.asfortranarray(large))["counts"].decode(),
    ]
    for i in range(6):
        Image.fromarray(Picture.from_grid(np.kron(BAR | SLOPE, ZOOM) * (i + 1)).rgb).save(
            tmp_path / f"{i}.png"
        )
        content["images"].append({"id": i, "file_name": f"{i}.png", "height": 32, "width": 32})
        shapes = [[[4, 4, 24, 4, 24, 8, 4, 8]], {"size": [32, 32], "counts": counts[i % 2]}]
        for n, shape in enumerate(shapes):
            content["annotations"].append(
                {"id": 2 * i + n, "image_id": i, "category_id": n + 1, "segmentation": shape}
            )
        content["relations"].append(
            {"subject": 2 * i, "relation": "acute angle", "object": 2 * i + 1}
        )
    return content


def load(tmp_path, content, symmetric=()):
    (tmp_path / "labels.json").write_text("\ufeff" + json.dumps(content))
    return load_examples([tmp_path / "labels.json"], symmetric, 0, 0)


def check(examples):
    for example in examples:
        assert example.regions == [Region.from_mask(BAR), Region.from_mask(SLOPE)]
        assert example.concepts == [{"bar"}, {"slope"}]
        assert (0, "acute-angle", 1) in example.relations


def test_coco(tmp_path, coco):
    examples, primitives = load(tmp_path, coco)
    check(examples)
    assert not primitives[-1].symmetric
    coco["relation_categories"] = [{"name": "acute-angle", "symmetric": True}]
    assert load(tmp_path, coco)[1][-1].symmetric


def test_labelme(tmp_path, coco):
    shapes = [
        {
            "label": "bar",
            "points": [[23.5, 7.5], [4.2, 4]],
            "shape_type": "rectangle",
            "description": "acute-angle 7",
        },
        {"label": "slope", "points": [[5, 6.5], [22, 21]], "shape_type": "line", "group_id": 7},
    ]
    for i in range(6):
        embedded = base64.b64encode((tmp_path / f"{i}.png").read_bytes()).decode()
        where = (
            {"imagePath": "..\\gone.png", "imageData": embedded}
            if i % 2
            else {"imagePath": f"{i}.png"}
        )
        (tmp_path / f"{i}.json").write_text(json.dumps({"shapes": shapes} | where))
    examples, _ = load_examples([tmp_path], (), 0, 0)
    assert len(examples) == 6
    check(examples)


@pytest.mark.parametrize(
    ("group", "field", "value", "cause"),
    [
        ("images", "file_name", "gone.png", "gone.png: No such file"),
        ("images", "height", 31, "bad segmentation"),
        ("annotations", "category_id", 9, "unknown image or category"),
        ("annotations", "segmentation", [[1, 2]], "three or more points"),
        ("annotations", "segmentation", [[28, 28, 31, 28, 31, 31]], "covers only background"),
        ("annotations", "segmentation", {"size": [32, 32], "counts": "55"}, "do not add up"),
        ("annotations", "segmentation", {"size": [32, 32], "counts": "5o"}, "not run lengths"),
        ("annotations", "segmentation", None, "annotations.0.segmentation"),
        ("relations", "object", 5, "two annotations of one image"),
        ("relations", "relation", "acute-angel", "in 1 pictures and needs 5; did you mean"),
    ],
)
def test_bad_data_is_refused_before_training(tmp_path, coco, group, field, value, cause):
    coco[group][0][field] = value
    with pytest.raises(zeroc.ZeroCError, match=cause):
        load(tmp_path, coco)


@pytest.mark.parametrize(("method", "base"), [("supervised", "grid"), ("contrastive", "paper")])
def test_a_pack_joins_a_model(tmp_path, coco, method, base):
    load(tmp_path, coco)
    pack = tmp_path / "mine.safetensors"
    scores = zeroc.train(tmp_path / "labels.json", pack, method=method, steps=60)
    assert set(scores) == {"bar", "slope", "acute-angle"}
    assert not list(tmp_path.glob("*.checkpoint"))
    model = zeroc.load(base, pack)
    assert model.detect("slope", BAR | SLOPE)[0].region == Region.from_mask(SLOPE)
    assert model.detect("line", BAR)[0].region == Region.from_mask(BAR)


def test_a_list_of_labelled_pictures_trains(tmp_path):
    scenes = [zeroc.Labelled(SLOPE * color, [("slope", SLOPE)]) for color in range(1, 7)]
    assert set(zeroc.train(scenes, tmp_path / "mine.safetensors", steps=2)) == {"slope"}


def test_run_lengths_are_read_as_pycocotools_writes_them(tmp_path, coco):
    rng = np.random.default_rng(0)
    for share in (0, 0.002, 0.5, 0.99, 1):
        mask = np.asfortranarray(rng.random((32, 32)) < share, np.uint8)
        runs = {"size": [32, 32], "counts": rle.encode(mask)["counts"].decode()}
        coco["annotations"][0]["segmentation"] = runs
        scene = next(CocoFile.model_validate(coco).scenes(tmp_path / "labels.json"))
        assert np.array_equal(scene.masks[0][1], mask)


def test_labelme_with_turned_rectangles_remarks_and_a_margin(tmp_path, caplog):
    pixels = Picture.from_grid(np.kron(BAR | SLOPE, 3 * ZOOM.repeat(3, 0).repeat(3, 1))).rgb
    Image.fromarray(np.pad(pixels, ((7, 3), (20, 9), (0, 0)), constant_values=255)).save(
        tmp_path / "a.png"
    )
    corners = [[33, 20], [91, 20], [91, 30], [33, 30]]
    bar = {"label": "bar", "points": corners, "shape_type": "oriented_rectangle"}
    slope = {"label": "slope", "points": [[38, 25], [86, 73]], "shape_type": "line", "group_id": 3}

    def save(frame, other=3):
        shapes = [bar | {"description": f"frame {frame}, acute-angle {other}, blurred"}, slope]
        content = {"shapes": shapes, "imagePath": "a.png"}
        (tmp_path / f"{frame}.json").write_text(json.dumps(content))

    for frame in range(6):
        save(frame)
    examples, primitives = load_examples([tmp_path], (), 0, 0)
    check(examples)
    assert len(primitives) == 3 and "took 'frame' in descriptions for a remark" in caplog.text
    save(12, other=4)
    with pytest.raises(zeroc.ZeroCError, match="no shape has the group id 4"):
        load_examples([tmp_path], (), 0, 0)


def test_photographs_train_a_pack_for_rgb_pictures(tmp_path):
    def scene(rng):
        mask = Image.new("1", (48, 40))
        ImageDraw.Draw(mask).circle(rng.integers(10, 30, size=2).tolist(), 8, fill=1)
        rgb = rng.integers(60, size=(40, 48, 3)) + 150 * np.array(mask)[..., None]
        return zeroc.Labelled(rgb, [("disc", np.array(mask))])

    zeroc.train(scene, tmp_path / "discs.safetensors", scenes=6, steps=2)
    assert "disc" in zeroc.load("objects", tmp_path / "discs.safetensors").primitives
