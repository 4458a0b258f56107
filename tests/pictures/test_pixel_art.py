import numpy as np
import pytest
import screenshots
from drawing import PLUS, F, beside, pixels
from PIL import Image, ImageDraw
from screenshots import COLORS, enlarged, random_grid, reopened, same_grid

from zeroc.errors import NotPixelArtError, ZeroCError
from zeroc.pictures.read import Reader, is_drawing

GRID = beside(F, PLUS)


@pytest.mark.parametrize("way", screenshots.WAYS, ids=lambda way: way.__name__)
def test_a_random_grid_reads_back_however_it_is_saved(way):
    for seed in range(100, 108):
        rng = np.random.default_rng(seed)
        grid = random_grid(rng)
        image = way(grid, rng)
        picture = Reader().read_one(image)
        assert same_grid(picture.cells, grid), f"seed {seed}"
        assert picture.given_shape == (image.height, image.width)


@pytest.mark.parametrize("scale", [1, 2, 2.5, 12.5, (6, 12), (9, 4)])
def test_small_and_round_scales(scale):
    grid = random_grid(np.random.default_rng(0))[:26, :22]
    assert same_grid(Reader().read_one(enlarged(grid, None, scale)).cells, grid)


def test_results_refer_to_the_pixels_as_given_beyond_a_margin(grid_model):
    large = np.kron(grid := np.pad(GRID, 2), np.ones((10, 10), int))
    margins = (7, 33), (21, 4)
    image = np.pad(COLORS[large], (*margins, (0, 0)), constant_values=255)
    match = grid_model.detect("F", image)[0]
    assert match.pixels == pixels(np.pad(large, margins) == 1)
    assert np.array_equal(
        Reader().read_one(image).region_of(match.mask).mask(grid.shape), grid == 1
    )


@pytest.mark.parametrize("scale", [1, 2, 16])
def test_dividers_and_borders_that_are_cells_stay(scale):
    divided = np.kron(np.arange(25).reshape(5, 5) % 7 == 0, np.full((4, 4), 2))[1:, 1:]
    divided[3::4] = divided[:, 3::4] = 5
    bordered = np.pad(np.pad(GRID, 2), 1, constant_values=3)
    plate = np.pad(np.where(GRID, GRID, 8), 5)
    for grid in (divided, bordered, plate):
        assert same_grid(Reader().read_one(enlarged(grid, None, scale)).cells, grid)


def test_a_margin_of_whole_cells_is_named_and_can_be_kept(caplog):
    image = np.pad(COLORS[GRID], ((5, 5), (5, 5), (0, 0)), constant_values=255).repeat(4, 0)
    image = image.repeat(4, 1)
    assert same_grid(Reader().read_one(image).cells, GRID)
    assert "image: took the plain cells round it for a margin" in caplog.text
    assert (Reader(background="white").read_one(image).cells != 0).sum() == GRID.size


def test_labels_of_16_bits_have_0_as_their_background():
    full = np.where(GRID, 0, 7).astype(np.uint16)
    assert np.array_equal(Reader().read_one(Image.fromarray(full)).cells != 0, full != 0)
    converted = Image.fromarray(COLORS[GRID]).convert("I")
    assert same_grid(Reader().read_one(converted).cells, GRID)


def test_two_grids_side_by_side_are_not_taken_for_one():
    page, rng = Image.new("RGB", (900, 500), "white"), np.random.default_rng(0)
    page.paste(enlarged(random_grid(rng), None, 13), (20, 40))
    page.paste(enlarged(random_grid(rng), None, 15), (443, 31))
    with pytest.raises(ZeroCError, match="it shows 2 grids; crop it"):
        Reader().read(page)


def sketch(width, slant=0, fine=1):
    page = Image.new("RGB", (320 * fine, 200 * fine), "white")
    pen = ImageDraw.Draw(page)
    for x, y in (41, 43), (150, 58), (247, 139):
        for line in (x - 23, y, x + 26, y + slant), (x, y - 21, x - slant, y + 28):
            pen.line([fine * at for at in line], "black", width * fine)
    pen.rectangle([fine * at for at in (30, 121, 101, 177)], None, "black", width * fine)
    return page.resize((320, 200), Image.Resampling.LANCZOS)


@pytest.mark.parametrize("image", [sketch(1, 2), sketch(3), sketch(5, 3), sketch(2, 0, 3)])
def test_what_a_pen_drew_is_a_drawing(image):
    assert is_drawing(image)


def test_straight_strokes_of_one_pixel_are_cells(caplog):
    assert not is_drawing(sketch(1))
    assert Reader().read_one(sketch(1)).shape == (200, 320) and not caplog.text


def test_a_sketch_is_still_read_on_request_with_a_warning(caplog):
    assert Reader().read_one(sketch(1, 2)).shape == (200, 320)
    assert "--model drawing" in caplog.text


@pytest.mark.parametrize("quality", [75, 95, 100])
def test_a_jpegs_noise_is_not_read_as_cells(quality):
    with pytest.raises(NotPixelArtError, match="--model drawing"):
        Reader().read(reopened(sketch(3), "JPEG", quality=quality))
