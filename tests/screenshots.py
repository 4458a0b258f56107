"""Ways in which people save a picture of a grid. Each gives a PIL image of `grid`."""

import io

import numpy as np
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from PIL import Image, ImageDraw, ImageFilter

from zeroc.pictures.picture import ARC_PALETTE

COLORS = np.array(list(ARC_PALETTE.values()), np.uint8)


def random_grid(rng):
    """Strokes and blocks, with one dot at least, on a background that is the commonest colour."""
    while True:
        grid = np.zeros(rng.integers(10, 31, 2), int)
        for _ in range(rng.integers(5, 14)):
            top, left = rng.integers(grid.shape)
            height, width = rng.permutation([rng.choice([1, 1, 1, 2, 4]), rng.integers(1, 9)])
            grid[top : top + height, left : left + width] = rng.integers(1, 10)
        grid[tuple(rng.integers(2, np.array(grid.shape) - 2))] = rng.integers(1, 10)
        if (grid == 0).mean() > 0.55:
            return grid


def reopened(image, form, **options):
    image.save(content := io.BytesIO(), form, **options)
    return Image.open(content)


def enlarged(grid, rng, scale=None):
    down, across = np.broadcast_to(scale or rng.integers(3, 25), 2)
    size = round(grid.shape[1] * across), round(grid.shape[0] * down)
    return Image.fromarray(COLORS[grid]).resize(size, Image.Resampling.NEAREST)


def scaled(grid, rng):
    return enlarged(grid, rng, rng.uniform(2.3, 30))


def oblong(grid, rng):
    return enlarged(grid, rng, tuple(rng.uniform(6, 30, 2).round(rng.integers(2))))


def cropped(grid, rng):
    image = enlarged(grid, rng, scale := rng.uniform(5, 30))
    left, top, right, bottom = rng.integers(0, int(scale) - 2, 4).tolist()
    return image.crop((left, top, image.width - right, image.height - bottom))


def ruled(grid, rng):
    line, cell = rng.integers(1, 5), rng.integers(10, 30)
    pixels = np.array(enlarged(grid, rng, cell + line))
    pixels = np.pad(pixels, ((0, line), (0, line), (0, 0)))
    color = rng.choice([0, 85, 170, 255])
    for offset in range(line):
        pixels[offset :: cell + line] = pixels[:, offset :: cell + line] = color
    start, stop = rng.choice([0, line]), rng.choice([None, -line])
    return Image.fromarray(pixels[start:stop, start:stop])


def framed(image, rng):
    left, top, right, bottom = rng.integers(1, rng.choice([3, 12, 90]), 4).tolist()
    color = [(255, 255, 255, 255), (240, 240, 235, 255), (40, 44, 52, 255), (0, 0, 0, 0)]
    size = image.width + left + right, image.height + top + bottom
    page = Image.new("RGBA", size, color[rng.integers(4)])
    page.paste(image, (left, top))
    return page


def with_margin(grid, rng):
    return framed([enlarged, scaled, ruled, cropped][rng.integers(4)](grid, rng), rng)


def in_a_window(grid, rng):
    image = [enlarged, ruled][rng.integers(2)](grid, rng)
    page = Image.new("RGB", (image.width + 230, image.height + 150), "white")
    pen = ImageDraw.Draw(page)
    pen.rectangle((0, 0, page.width, 30), "#dddddd")
    pen.ellipse((8, 9, 20, 21), "#ff5f57")
    pen.text((40, 50), "Task 7", "black", font_size=18)
    page.paste(image, (40, 90))
    return page


def with_round_corners(grid, rng):
    image = enlarged(grid, rng, rng.integers(12, 25)).convert("RGBA")
    fine = int(rng.choice([1, 4]))
    mask = Image.new("L", (image.width * fine, image.height * fine))
    box = 0, 0, mask.width - 1, mask.height - 1
    ImageDraw.Draw(mask).rounded_rectangle(box, int(rng.integers(4, 13)) * fine, 255)
    image.putalpha(mask.reduce(fine))
    return image


def with_a_shadow(grid, rng):
    image = enlarged(grid, rng, rng.integers(8, 25))
    page = Image.new("RGBA", (image.width + 80, image.height + 80))
    page.paste((0, 0, 0, 140), (40, 46, image.width + 40, image.height + 46))
    page = page.filter(ImageFilter.GaussianBlur(10))
    page.paste(image, (40, 40))
    return page


def translucent(grid, rng):
    image = enlarged(grid, rng)
    alpha = np.full(grid.shape, rng.integers(20, 250), np.uint8) * (
        (grid > 0) | (rng.random() < 0.5)
    )
    image.putalpha(Image.fromarray(alpha).resize(image.size, Image.Resampling.NEAREST))
    return image


def deep(grid, rng):
    values = [
        grid.astype(np.uint16),
        grid.astype(np.uint16) * 7000,
        grid.astype(np.int32) + 1000,
        grid.astype(np.int32) - 1,
        grid.astype(np.float32) / 9,
        np.where(grid, grid, np.nan).astype(np.float32),
    ][rng.integers(6)]
    factor = rng.integers(1, 9)
    return reopened(Image.fromarray(values.repeat(factor, 0).repeat(factor, 1)), "TIFF")


def zoomed(grid, rng):
    """A browser blends the pixel that two cells share."""
    image = [enlarged, ruled][rng.integers(2)](grid, rng)
    zoom = rng.uniform(1.1, 2) * max(1, 8 * len(grid) / image.height)
    size = round(image.width * zoom), round(image.height * zoom)
    fine = image.resize((4 * size[0], 4 * size[1]), Image.Resampling.NEAREST)
    return fine.reduce(4)


def as_jpeg(grid, rng):
    image = enlarged(grid, rng, rng.uniform(12, 30)) if rng.integers(2) else ruled(grid, rng)
    return reopened(image, "JPEG", quality=int(rng.integers(75, 96)))


def plotted(grid, rng):
    figure = Figure(dpi=rng.choice([72, 100, 150]))
    axes = figure.add_subplot()
    colors = [ListedColormap(COLORS / 255), "viridis", "Greys", "gray"][rng.integers(4)]
    options = {"cmap": colors, "vmin": 0, "vmax": 9}
    style = rng.integers(5)
    if style == 0:
        shown = axes.pcolormesh(grid[::-1], edgecolors="tan", linewidth=0.5, **options)
    else:
        shown = axes.imshow(grid, aspect=rng.choice(["equal", "auto"]), **options)
    if style == 1:
        axes.axis("off")
    if style == 2:
        axes.set_xticks(np.arange(grid.shape[1] + 1) - 0.5, [])
        axes.set_yticks(np.arange(grid.shape[0] + 1) - 0.5, [])
    if style in (2, 3):
        axes.grid(True)
    if rng.integers(2):
        axes.set_title("Input")
    if not rng.integers(4):
        figure.colorbar(shown)
    figure.savefig(content := io.BytesIO(), bbox_inches=[None, "tight"][rng.integers(2)])
    return Image.open(content)


WAYS = [
    *(enlarged, scaled, oblong, cropped, ruled, with_margin, in_a_window, with_round_corners),
    *(with_a_shadow, translucent, deep, zoomed, as_jpeg, plotted),
]


def same_grid(cells, grid):
    """Equal but for the numbers of the colours and the background round the objects."""
    a, b = (
        one[np.ix_(*(np.arange(at.min(), at.max() + 1) for at in one.nonzero()))]
        if one.any()
        else one
        for one in (cells, grid)
    )
    if a.shape != b.shape or ((a == 0) != (b == 0)).any():
        return False
    return len(np.unique(a * 100 + b)) == len(np.unique(a)) == len(np.unique(b))
