"""The shipped pack, on scenes that it has not seen."""

import numpy as np
import pytest
from PIL import Image, ImageDraw

from zeroc.packs.store import SHIPPED, load_pack
from zeroc.pictures.picture import Picture
from zeroc.pictures.region import Region
from zeroc.training.scenes import clevr
from zeroc.training.scenes.things import labelled


@pytest.fixture(scope="module")
def pack():
    return load_pack(SHIPPED / "objects" / "objects.safetensors")


def holding(primitives, outputs):
    return [
        {p.name for p, output in zip(primitives, row, strict=True) if p.scale * output > -p.shift}
        for row in outputs
    ]


@pytest.fixture(scope="module")
def drawing():
    image = Image.new("RGB", (500, 400), "white")
    pen = ImageDraw.Draw(image)
    pen.ellipse((40, 50, 80, 90), "red")
    pen.rectangle((95, 52, 131, 88), "red")
    pen.regular_polygon((360, 280, 80), 3, fill="blue")
    return Picture.from_rgb(np.array(image))


def test_flat_shapes_and_their_relations(pack, drawing):
    reading = pack.read(drawing)
    regions = sorted(reading.propose(), key=lambda region: region.box[1])
    assert holding(pack.manifest.concepts, reading.concepts(regions)) == [
        {"object", "red", "circle", "small"},
        {"object", "red", "square", "small"},
        {"object", "blue", "triangle", "large"},
    ]
    assert regions[2].iou(Region.from_mask(drawing.rgb[..., 0] == 0)) > 0.9
    pairs = np.array([[0, 1], [0, 2], [2, 1]])
    assert holding(pack.manifest.relations, reading.relations(regions, pairs)) == [
        {"same-color", "same-size", "left-of", "near"},
        {"left-of", "above"},
        set(),
    ]


def test_a_union_is_no_object_but_has_relations(pack, drawing):
    reading = pack.read(drawing)
    circle, square, triangle = sorted(reading.propose(), key=lambda region: region.box[1])
    regions = [Region.union([circle, square]), triangle]
    assert holding(pack.manifest.concepts, reading.concepts(regions))[0] == set()
    outputs = reading.relations(regions, np.array([[0, 1]]))
    assert holding(pack.manifest.relations, outputs) == [{"left-of", "above"}]


def test_rendered_solids_are_found_and_named(pack):
    rng, right = np.random.default_rng(77), []
    for _ in range(8):
        example = labelled(clevr.render(clevr.random_things(rng, 5), rng, width=360))
        reading = pack.read(example.picture)
        for region, concepts in zip(example.regions, example.concepts, strict=True):
            best = max(reading.propose(), key=region.iou)
            said = holding(pack.manifest.concepts, reading.concepts([best]))
            right.append(best.iou(region) > 0.75 and said == [concepts])
    assert np.mean(right) >= 0.85


@pytest.mark.parametrize("shade", [0, 110, 215, 255])
@pytest.mark.parametrize("shape", [(1, 1), (320, 480), (2, 640), (640, 1)])
def test_a_blank_picture_has_no_proposals(pack, shape, shade):
    reading = pack.read(Picture.from_rgb(np.full((*shape, 3), shade, np.uint8)))
    assert reading.propose() == []
    assert reading.concepts([]).shape == (0, 19)
    assert reading.relations([], np.zeros((0, 2), np.int64)).shape == (0, 7)


@pytest.mark.parametrize("shape", [(1, 1), (3, 640), (640, 2), (97, 131)])
def test_any_mask_of_any_picture_is_scored(pack, shape):
    noise = np.random.default_rng(0).integers(256, size=(*shape, 3), dtype=np.uint8)
    reading = pack.read(Picture.from_rgb(noise))
    regions = [Region.from_cells([(0, 0)]), Region.from_mask(np.ones(shape, bool))]
    assert np.isfinite(reading.concepts(regions + reading.propose())).all()
    assert np.isfinite(reading.relations(regions, np.array([[0, 1], [1, 0]]))).all()
