"""Results as a figure: the picture with its parts coloured, beside the concept's graph."""

import io
import textwrap
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple, final

import networkx as nx
import numpy as np
from matplotlib import font_manager, rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from numpy.typing import NDArray

from zeroc.concepts.definition import Definition
from zeroc.concepts.figure import Figure as Layout
from zeroc.errors import ZeroCError, printable
from zeroc.files import write_bytes
from zeroc.match.answers import Matches, Parse
from zeroc.match.match import Match
from zeroc.pictures.region import Box
from zeroc.show.patch import PART_COLORS, Patch
from zeroc.show.view import Result, View

FORMATS = ("png", "svg", "pdf", "jpg", "jpeg", "webp", "gif")
MOST_ROWS = 24
_MOST_NODES = 40
_PAGE_SIDE = 700
_BROKEN, _FOUND = "#c62828", "#d55e00"

Link = tuple[str, str, str, bool]
"""First part, second part, text, and whether it holds."""


class _Graph(NamedTuple):
    parts: dict[str, list[str]]
    links: Sequence[Link]
    failed: set[str]


@final
@dataclass(frozen=True)
class Strip:
    """What a figure shows of one result. It is small enough to keep while pages go by."""

    title: str
    given: Patch
    painted: Patch
    boxes: list[Box]
    """Of the matches in a drawing, which are too small to see on the whole page."""
    labels: dict[str, NDArray[np.float64]]
    graph: _Graph | None

    @classmethod
    def of(cls, result: Result) -> "Strip":
        view = View.of(result)
        title = printable(f"{view.picture.source}: {view.verdict}")
        given = painted = view.whole(_PAGE_SIDE)
        if not view.pieces:
            return cls(title, given, painted, [], {}, None)
        first, boxes = view.pieces[0], []
        if view.picture.kind == "drawing" and isinstance(first, Match):
            painted = view.close(_PAGE_SIDE // 2)
            boxes = [piece.region.box for piece in view.pieces if piece.region]
        return cls(title, given, painted, boxes, _labels(first, painted), _graph(first))


def figure(results: Sequence[Result | Strip]) -> Figure:
    """One row per result."""
    with rc_context(style()):
        drawing = Figure(figsize=(13, 4.4 * len(results)), layout="constrained")
        rows = drawing.subfigures(len(results), 1, squeeze=False)[:, 0]
        for result, row in zip(results, rows, strict=True):
            strip = result if isinstance(result, Strip) else Strip.of(result)
            row.suptitle(textwrap.fill(strip.title, 130), x=0.01, ha="left", fontsize=12)
            ratios = [1.7 if strip.boxes else 1, 1, 1.25]
            given, painted, graph = row.subplots(1, 3, width_ratios=ratios)
            _draw_pixels(given, strip.given.rgb, strip.given)
            for box in strip.boxes:
                near, far = strip.given.spots([box[:2], box[2:]])
                outline = Rectangle(tuple(near - 2), *(far - near + 4), fill=False, color=_FOUND)
                given.add_patch(outline)
            _draw_parts(painted, strip)
            graph.set_axis_off()
            if strip.graph:
                _draw_graph(graph, *strip.graph)
    return drawing


def _draw_pixels(axes: Axes, rgb: NDArray[np.uint8], patch: Patch) -> None:
    axes.imshow(rgb, interpolation=patch.smoothing)
    axes.set(xticks=[], yticks=[])


def definition_figure(definition: Definition) -> Figure:
    """A row for the concept, or for each of its alternatives: its layout if any, and its graph."""
    inline = [one for one in definition.alternatives if isinstance(one, Definition)]
    shown = inline[:MOST_ROWS] or [definition]
    columns = 1 + any(one.figure for one in shown)
    named = " or ".join(one for one in definition.alternatives if isinstance(one, str))
    with rc_context(style()):
        drawing = Figure(figsize=(5.5 * columns, 4.4 * len(shown)), layout="constrained")
        drawing.suptitle(printable(f"{definition.name}: {named}" if named else definition.name))
        for one, row in zip(
            shown, drawing.subplots(len(shown), columns, squeeze=False), strict=True
        ):
            row[0].set_axis_off()
            if one.figure and one.figure.strokes:
                _draw_layout(row[0], one.looks.get(one.name) or one.figure.drawn())
            _draw_graph(row[-1], one.parts, [_link(text, True) for text in one.relations], set())
    return drawing


def notebook_png(shown: Result | Match | Definition) -> bytes:
    if isinstance(shown, Definition):
        return encoded(definition_figure(shown))
    if isinstance(shown, Match):
        shown = Matches([shown] if shown.fits else [], shown.picture, shown.concept, shown)
    return encoded(figure([shown]))


def check_format(path: Path) -> str:
    """The format that a file name asks for."""
    suffix = path.suffix.lower().removeprefix(".")
    if suffix not in FORMATS:
        raise ZeroCError(f"{path}: a figure's name ends in .{', .'.join(FORMATS)}")
    return suffix


def encoded(drawing: Figure, suffix: str = "png") -> bytes:
    content = io.BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        drawing.savefig(content, format=suffix, dpi=90)
    return content.getvalue()


def save_figure(drawing: Figure, path: Path) -> None:
    write_bytes(path, encoded(drawing, check_format(path)))


@cache
def style() -> dict:
    """Names stay plain text, in a font that has their script if the machine has one."""
    installed = {font.name for font in font_manager.fontManager.ttflist}
    wide = ("Noto Sans CJK JP", "Noto Sans CJK SC", "Microsoft YaHei", "Arial Unicode MS")
    return {
        "text.parse_math": False,
        "font.family": ["DejaVu Sans", *(f for f in wide if f in installed)],
    }


def _labels(piece: Match | Parse, patch: Patch) -> dict[str, NDArray[np.float64]]:
    """Where to write the first parts' names: on the cell nearest to each one's middle."""
    labels = {}
    for name, part in list(piece.parts.items())[:12]:
        if part.region:
            cells = part.region.cells()
            middle = cells[np.square(cells - cells.mean(axis=0)).sum(axis=1).argmin()]
            labels[printable(name)] = patch.spots([middle])[0]
    return labels


def _graph(piece: Match | Parse) -> _Graph:
    links = [_link(str(relation), relation.energy <= 0) for relation in piece.relations]
    failed = {
        name for name, part in piece.parts.items() if max(part.energies.values(), default=0) > 0
    }
    return _Graph({name: part.concepts for name, part in piece.parts.items()}, links, failed)


def _link(relation: str, holds: bool) -> Link:
    words, equals, value = relation.partition(" = ")
    *negation, first, name, second = words.split()
    return first, second, " ".join([*negation, name]) + equals + value, holds


def _draw_layout(axes: Axes, layout: Layout) -> None:
    for number, stroke in enumerate(layout.strokes.values()):
        rows, columns = np.transpose(stroke.path)
        color = PART_COLORS[number % len(PART_COLORS)] / 255
        axes.plot(columns, rows, color=color, lw=4, marker="o", markersize=3)
    axes.set_aspect("equal")
    axes.invert_yaxis()


def _draw_parts(axes: Axes, strip: Strip) -> None:
    _draw_pixels(axes, strip.painted.painted(), strip.painted)
    plate = {"boxstyle": "round,pad=0.15", "facecolor": "white", "alpha": 0.8, "linewidth": 0}
    for name, (x, y) in strip.labels.items():
        axes.text(x, y, name, ha="center", va="center", fontsize=8, bbox=plate)


def _draw_graph(
    axes: Axes, parts: dict[str, list[str]], links: Sequence[Link], failed: set[str]
) -> None:
    axes.set_axis_off()
    if len(parts) > _MOST_NODES:
        axes.text(0.5, 0.5, f"{len(parts)} parts: too many to draw", ha="center")
        return
    spots = nx.circular_layout(list(parts))
    size = 10 if len(parts) <= 6 else 7
    grouped: dict[tuple[str, ...], list[Link]] = {}
    for link in links:
        ends = (link[0].split(".")[0], link[1].split(".")[0])
        grouped.setdefault(tuple(sorted(ends)), []).append(link)
    for (a, b), group in grouped.items():
        holds = all(link[3] for link in group)
        color = "#55595f" if holds else _BROKEN
        axes.plot(*np.transpose([spots[a], spots[b]]), "-" if holds else "--", color=color, lw=1.2)
        run = spots[b] - spots[a]
        angle = (np.degrees(np.arctan2(run[1], run[0])) + 89.9) % 180 - 89.9
        texts = []
        for first, second, text, true in group:
            # The arrow points from the first part to the second as the label is read.
            along = spots[second.split(".")[0]] - spots[first.split(".")[0]]
            forward = along @ [np.cos(np.radians(angle)), np.sin(np.radians(angle))] >= 0
            named = f"{first} {text} {second}" if "." in first + second else ""
            texts.append((named or (f"{text} →" if forward else f"← {text}")) + " ✗" * (not true))
        x, y = spots[a] + run * (0.5 if len(parts) < 4 or np.hypot(*run) < 1.9 else 0.33)
        axes.text(
            x,
            y,
            "\n".join(map(printable, texts)),
            rotation=angle,
            rotation_mode="anchor",
            ha="center",
            va="center",
            fontsize=size - 1,
            color=color,
            bbox={"facecolor": "white", "linewidth": 0, "pad": 1},
        )
    for number, (name, concepts) in enumerate(parts.items()):
        plate = {
            "boxstyle": "round,pad=0.45",
            "facecolor": PART_COLORS[number % len(PART_COLORS)] / 255,
            "edgecolor": _BROKEN if name in failed else "none",
            "linewidth": 2.5,
        }
        text = f"{printable(name)}\n{printable(', '.join(concepts))}" + " ✗" * (name in failed)
        x, y = spots[name]
        axes.text(x, y, text, ha="center", va="center", fontsize=size, bbox=plate, zorder=5)
    axes.set(xlim=(-1.35, 1.35), ylim=(-1.25, 1.25), aspect="equal")
