"""A contact sheet: matches, variants and near misses side by side, as the page shows them.

Each concept shows up to 48 matches and its best 24 near misses. Of more matches it shows the best
12 and the weakest 36. With more than 7 concepts, each gets fewer.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from zeroc.counting.page import Page, box_of
from zeroc.counting.schedule import variant_groups
from zeroc.errors import printable
from zeroc.match.match import Match
from zeroc.pictures.region import Region
from zeroc.show.figure import style
from zeroc.show.patch import Patch, around
from zeroc.show.view import counted

_COLUMNS, _MATCH_ROWS, _MISS_ROWS = 12, 4, 2
_MOST_ROWS = 60
"""Of the whole sheet. Many concepts get fewer each, but at least one."""
_SIDE = 128
_GAP, _CAPTION, _HEADING = 0.06, 0.34, 0.42
"""In sides of a cell."""

Shown = list[tuple[Page, Match]]


def contact_sheet(concepts: Sequence[str], pages: Sequence[Page]) -> Figure:
    """Only pages with something to show are read again, one at a time."""
    rows = max(1, _MOST_ROWS // (2 * len(concepts)))
    sections = [section for name in concepts for section in _sections(name, pages, rows)]
    if len(concepts) > _MOST_ROWS // 3:  # Only the matches have room.
        sections = [next(_sections(name, pages, rows)) for name in concepts]
    patches = _patches([one for _, shown in sections for one in shown])
    with rc_context(style()):
        drawing = Figure()
        axes, top = drawing.add_axes((0, 0, 1, 1)), 0.0
        for heading, shown in sections:
            top += _HEADING
            axes.text(0, top - 0.1, printable(heading), fontsize=12)
            for number, (page, match) in enumerate(shown):
                row, column = divmod(number, _COLUMNS)
                corner = column * (1 + _GAP), top + row * (1 + _CAPTION)
                _draw_cell(axes, corner, patches[id(match)], page, match)
            top += -(-len(shown) // _COLUMNS) * (1 + _CAPTION)
        width, height = _COLUMNS * (1 + _GAP) + 0.14, top + 0.1
        axes.set(xlim=(-0.1, width - 0.1), ylim=(height, 0))
        axes.set_axis_off()
        drawing.set_size_inches(1.25 * width, 1.25 * height)
    return drawing


def _sections(concept: str, pages: Sequence[Page], rows: int) -> Iterator[tuple[str, Shown]]:
    """Of too many matches, the doubtful ones matter most."""
    matches = _ranked(concept, [(page, match) for page in pages for match in page.matches])
    heading = f"{concept}: {counted(len(matches), 'match', 'matches')}"
    if len(matches) > (most := _COLUMNS * min(rows, _MATCH_ROWS)):
        best = most // 4
        heading += f", of which the best {best} and the weakest {most - best}"
        matches = matches[:best] + matches[best - most :]
    yield heading, matches
    for _, differs, places in [g for g in variant_groups(pages) if g.concept == concept][
        : 2 * rows
    ]:
        named = {page.source: page for page in pages}
        heading = f"{concept}: {counted(len(places), 'variant')} ({differs}), not counted"
        yield heading, [(named[source], match) for source, match in places[:_COLUMNS]]
    misses = _ranked(concept, [(page, match) for page in pages for match in page.near_misses])
    heading = f"{concept}: {counted(len(misses), 'near miss', 'near misses')}, not counted"
    if len(misses) > (most := _COLUMNS * min(rows, _MISS_ROWS)):
        heading += f", of which the best {most}"
    if misses:
        yield heading, misses[:most]


def _ranked(concept: str, found: Shown) -> Shown:
    return sorted((one for one in found if one[1].concept == concept), key=lambda o: -o[1].score)


def _patches(shown: Shown) -> dict[int, Patch]:
    """By the id of the match."""
    patches = {}
    for page in {id(page): page for page, _ in shown}.values():
        picture = page.read()
        for match in (match for its, match in shown if its is page):
            regions = [part.region for part in match.parts.values()] or [match.region]
            window = around(Region.union(filter(None, regions)).box, picture)
            painted = [] if picture.kind == "drawing" else [regions]  # Paint would hide the ink.
            patches[id(match)] = Patch.of(picture, painted, _SIDE, window)
    return patches


def _draw_cell(
    axes: Axes, corner: tuple[float, float], patch: Patch, page: Page, match: Match
) -> None:
    height, width = (side / max(patch.ink.shape) for side in patch.ink.shape)
    x, y = corner[0] + 0.5, corner[1] + 0.5
    extent = x - width / 2, x + width / 2, y + height / 2, y - height / 2
    axes.imshow(patch.painted(), extent=extent, interpolation=patch.smoothing)
    axes.add_patch(Rectangle(corner, 1, 1, fill=False, color="#b8bcc2", linewidth=0.6))
    name = printable(Path(page.source).name if page.source.count("#") == 0 else page.source)
    caption = f"{match.score:.2f} at {box_of(match)[0]}, {box_of(match)[1]}"
    name = printable(match.tag or name)
    caption += f"\n{name if len(name) <= 20 else '…' + name[-19:]}"
    axes.text(x, y + 0.53, caption, ha="center", va="top", fontsize=7.5)
