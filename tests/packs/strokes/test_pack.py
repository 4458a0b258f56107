"""The shipped `3d` pack, on pictures drawn here with Pillow and no renderer."""

import numpy as np
import pytest
from PIL import Image, ImageDraw

from zeroc.packs.store import SHIPPED, load_pack
from zeroc.pictures.picture import Picture
from zeroc.pictures.region import Region

BARS = {  # Top, left, bottom and right in cells.
    "rail": (3, 2, 4, 9),
    "post": (3, 2, 11, 3),
    "rung": (7, 2, 8, 7),
    "upright": (6, 12, 13, 13),
    "arm": (9, 10, 10, 15),
}


@pytest.fixture(scope="module")
def pack():
    return load_pack(SHIPPED / "3d" / "3d-lines.safetensors")


def draw(names, scale: int) -> np.ndarray:
    """Bars in an oblique view: dark front walls, and then bright tops."""
    image = Image.new("RGB", (26 * scale, 26 * scale))
    for drop, shade in ((0.8, 0.2), (0.0, 1.0)):
        for name in names:
            top, left, bottom, right = BARS[name]
            box = np.array([left + 5, 0.8 * top + 7, right + 5, 0.8 * bottom + 7 + drop]) * scale
            color = np.array((200, 90, 30) if left < 10 else (40, 110, 220)) * shade
            ImageDraw.Draw(image).rectangle(box.tolist(), tuple(color.astype(int)))
    return np.asarray(image)


def held(primitives, outputs) -> set[str]:
    return {p.name for p, x in zip(primitives, outputs, strict=True) if p.scale * x + p.shift > 0}


@pytest.mark.parametrize("scale", [4, 10, 19])
def test_lines_and_their_relations_at_any_size(pack, scale):
    reading = pack.read(Picture.from_rgb(draw(BARS, scale)))
    proposals = reading.propose()
    true = {name: Region.from_mask(draw([name], scale).any(axis=2)) for name in BARS}
    found = [max(proposals, key=region.iou) for region in true.values()]
    assert min(map(Region.iou, found, true.values())) > 0.6
    across, down = {"line", "horizontal"}, {"line", "vertical"}
    concepts = [held(pack.manifest.concepts, row) for row in reading.concepts(found)]
    assert concepts == [across, down, across, down, across]
    expected = {
        (0, 1): {"perp-edge", "same-color"},
        (2, 1): {"perp-mid", "same-color"},
        (0, 2): {"parallel", "facing", "same-color"},
        (3, 4): {"cross", "same-color"},
        (0, 4): {"parallel"},
        (0, 3): set(),
    }
    relations = pack.manifest.relations
    pose = {primitive.name for primitive in relations if primitive.role == "pose"}
    outputs = reading.relations(found, np.array(list(expected)))
    assert [held(relations, row) - pose for row in outputs] == list(expected.values())


def test_unions_are_no_lines_and_have_a_layout(pack):
    reading = pack.read(Picture.from_rgb(draw(BARS, 10)))
    groups = [["rail", "post", "rung"], ["upright", "arm"]]
    wholes = [Region.from_mask(draw(names, 10).any(axis=2)) for names in groups]
    assert not any(held(pack.manifest.concepts, row) for row in reading.concepts(wholes))
    forth, back = reading.relations(wholes, np.array([[0, 1], [1, 0]]))
    assert "left-of" in held(pack.manifest.relations, forth) - held(pack.manifest.relations, back)


def test_a_small_close_up_and_a_wide_view_are_rescaled(pack):
    close = draw(["rail", "post"], 19)[150:330, 115:295]
    wide = np.pad(draw(["rail", "post"], 6), [(100, 100), (170, 170), (0, 0)])
    for rgb in (close, wide):
        reading = pack.read(Picture.from_rgb(rgb))
        proposals = reading.propose()
        outputs = reading.concepts(proposals)
        lines = [
            r for r, x in zip(proposals, outputs, strict=True) if held(pack.manifest.concepts, x)
        ]
        assert Region.union(lines).iou(Region.from_mask(rgb.any(axis=2))) > 0.9


@pytest.mark.parametrize("shape", [(1, 1), (1, 300), (512, 3), (40, 40), (120, 160)])
@pytest.mark.parametrize("noise", [False, True])
def test_odd_pictures_and_any_masks_get_finite_answers(pack, shape, noise):
    rgb = np.random.default_rng(0).integers(256 if noise else 1, size=(*shape, 3), dtype=np.uint8)
    reading = pack.read(Picture.from_rgb(rgb))
    proposals = reading.propose()
    assert noise or not proposals
    regions = [Region.from_cells([(0, 0)]), Region.from_mask(np.ones(shape, bool)), *proposals]
    assert np.isfinite(reading.concepts(regions)).all()
    assert np.isfinite(reading.relations(regions, np.array([[0, 1], [1, 1]]))).all()
    assert reading.concepts([]).shape == (0, 3)
    assert reading.relations(regions, np.zeros((0, 2), np.int64)).shape == (0, 9)
