import json

import numpy as np
import pytest
import torch
from drawing import PLUS, F, beside, pixels
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from zeroc.errors import ZeroCError
from zeroc.pictures.picture import Picture
from zeroc.pictures.read import Reader

GRID = beside(F, PLUS)
RGB = Picture.from_grid(GRID).rgb


def rows(separator, end="\n", form="{}"):
    return end.join(separator.join(map(form.format, row)) for row in GRID.tolist()) + end


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.json", json.dumps(GRID.tolist())),
        ("A.JSON", "\ufeff" + json.dumps(GRID.astype(float).tolist(), indent=1)),
        ("a.txt", json.dumps(GRID.tolist())),
        ("a.csv", rows(",")),
        ("a.csv", "\ufeffMy grid, 2 shapes\r\n\r\n" + rows(";", ";\r\n") + ";;;\r\n"),
        ("a.csv", "sep=;\n" + rows(";", form="{},0")),
        ("a.csv", rows(", ", form='"{}"')),
        ("a.csv", rows(",").replace("0", "")),
        ("a.tsv", rows("\t")),
        ("a.txt", rows(" ", "\n\n", "{:.18e}")),
        ("a.txt", "# a title\n" + rows("").replace("0", ".")),
    ],
    ids=lambda value: repr(value[:12]),
)
def test_text_as_people_save_it(name, text):
    assert np.array_equal(Reader().decode(text.encode(), name)[0].cells, GRID)


def test_each_grid_of_an_arc_task_is_named_and_can_be_asked_for(tmp_path):
    path = tmp_path / "task.json"
    pair = {"input": F.tolist(), "output": PLUS.tolist()}
    path.write_text(json.dumps({"train": [pair], "test": [{"input": F.tolist()}], "name": "x"}))
    names = [f"{path}#{name}" for name in ("train/0/input", "train/0/output", "test/0/input")]
    assert [picture.source for picture in Reader().read(path)] == names
    assert np.array_equal(Reader().read_one(names[1]).cells, PLUS)
    with pytest.raises(ZeroCError, match="holds 3 grids"):
        Reader().read_one(path)


@pytest.mark.parametrize(
    "image",
    [
        GRID.tolist(),
        GRID.astype(np.uint8),
        torch.tensor(GRID),
        RGB,
        RGB.transpose(2, 0, 1) / 255,
        torch.tensor(RGB / 255).permute(2, 0, 1).bfloat16(),
        RGB.astype(np.uint16) * 257,
        Image.fromarray(RGB),
    ],
)
def test_values_in_memory(image):
    assert np.array_equal(Reader().read_one(image).cells != 0, GRID != 0)


@pytest.mark.parametrize("suffix", ["png", "gif", "bmp"])
@pytest.mark.parametrize("factor", [1, 7])
def test_pixel_art_gives_pixels_of_the_image_as_given(grid_model, tmp_path, suffix, factor):
    large = np.kron(GRID, np.ones((factor, factor), int))
    Image.fromarray(
        np.where(large[..., None], Picture.from_grid(large).rgb, 255).astype(np.uint8)
    ).save(tmp_path / f"a.{suffix}")
    match = grid_model.detect("F", tmp_path / f"a.{suffix}")[0]
    assert match.pixels == pixels(large == 1)
    assert match.box == (factor, factor, 6 * factor, 5 * factor)


def test_transparency_is_background_whatever_colour_it_hides():
    hidden = np.random.default_rng(0).integers(256, size=(*GRID.shape, 3)) * (GRID == 0)[..., None]
    rgba = np.dstack([hidden, 255 * (GRID != 0)]).astype(np.uint8)
    assert np.array_equal(Reader().read_one(Image.fromarray(rgba)).cells != 0, GRID != 0)


@given(st.floats(3.2, 25), st.integers(0, 2))
def test_a_screenshot_at_any_scale_and_cut_within_a_cell(scale, cut):
    size = round(GRID.shape[1] * scale), round(GRID.shape[0] * scale)
    shot = np.array(Image.fromarray(RGB).resize(size, Image.Resampling.NEAREST))[cut:, cut:]
    assert np.array_equal(Reader().read_one(shot).cells != 0, GRID != 0)


@pytest.mark.parametrize("border", [0, 1])
def test_a_viewers_grid_lines_are_left_out(border):
    shot = RGB.repeat(12, axis=0).repeat(12, axis=1)
    shot[::12] = shot[:, ::12] = 85
    shot = np.pad(shot, ((0, 1), (0, 1), (0, 0)), constant_values=85) if border else shot[1:, 1:]
    assert np.array_equal(Reader().read_one(shot).cells != 0, GRID != 0)


def test_background_can_be_named():
    inverted = np.where(GRID == 1, 0, 8)
    assert np.array_equal(Reader(background="8").read_one(inverted).cells != 0, GRID == 1)
    assert np.array_equal(
        Reader(background="#ff4136").read_one(Picture.from_grid(2 * (GRID == 1)).rgb).cells == 0,
        GRID == 1,
    )


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.json", b"[[1,2],[3]]", "ragged grid: row 2 has 1 cells"),
        ("a.json", b'{"train":[{"input":[[1],3]}]}', "not a grid"),
        ("a.json", b"[[1.5]]", "row 1, column 1: 1.5"),
        ("a.json", b"[[null]]", "not a colour number"),
        ("a.json", b"[[]]", "not a grid"),
        ("a.json", b"[" * 100_000, "nested too deeply"),
        ("a.json", b'{"a": 1}', "neither a grid"),
        ("a.csv", b"1,2\n3,x\n", "line 2: 'x'"),
        ("a.txt", b"1 2\n1\n", "ragged grid"),
        ("a.csv", b"1,0,2\n3,,4\n", "line 2: a cell is empty"),
        ("a.csv", b"1,-2\n", "-2 is not a colour"),
        ("a.csv", b"1," * 1025, "limit is 1024"),
        ("a.txt", "1 2".encode("utf-16"), "not UTF-8"),
        ("a.txt", b"", "empty"),
        ("a.npy", b"\x93NUMPY", "not a NumPy array"),
        ("a.npy", b"\x93NUMPY\1\0\2\0{(", "not a NumPy array"),
        ("a.png", b"\x89PNG\r\n\x1a\n\0", "picture"),
    ],
    ids=lambda value: repr(value[:12]),
)
def test_bad_input_names_the_file_and_the_cause(name, content, cause):
    with pytest.raises(ZeroCError, match=f"^{name}.*{cause}"):
        Reader().decode(content, name)


def test_a_pickled_array_is_not_loaded(tmp_path):
    np.save(tmp_path / "a.npy", np.array([[{}]]), allow_pickle=True)
    with pytest.raises(ZeroCError, match="not a NumPy array of numbers"):
        Reader().read(tmp_path / "a.npy")


@pytest.mark.parametrize("mode", ["RGB", "L"])
def test_photographs_and_blurred_pictures_are_refused(mode):
    blurred = Image.fromarray(RGB).convert(mode).resize((52, 28), Image.Resampling.BILINEAR)
    with pytest.raises(ZeroCError, match="--model objects"):
        Reader().read(blurred)


def test_a_photograph_is_turned_upright_and_reduced(tmp_path):
    photo, exif = Image.new("RGB", (400, 200), "white"), Image.Exif()
    photo.paste("red", (0, 0, 200, 200))
    exif[0x0112] = 6  # To be turned clockwise, which brings the left to the top.
    photo.save(tmp_path / "a.jpg", exif=exif)
    picture = Reader("rgb", 100).read_one(tmp_path / "a.jpg")
    assert (picture.shape, picture.given_shape) == ((100, 50), (400, 200))
    assert picture.rgb[10, 25, 1] < 30 < picture.rgb[90, 25, 1]
