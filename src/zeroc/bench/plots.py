"""A suite's rows as a figure."""

from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from zeroc.bench.suite import Row

_GROWTH = "Growth with "


def plot_rows(rows: Sequence[Row]) -> Figure:
    """One panel per kind of growth, or else one per metric."""
    growing = [row for row in rows if row.task.startswith(_GROWTH)]
    panels: dict[str, list[Row]] = {}
    for row in growing or rows:
        panels.setdefault(row.task.partition(":")[0] if growing else row.metric, []).append(row)
    heights = [2.4 if growing else 0.9 + 0.26 * len(members) for members in panels.values()]
    drawing = Figure(figsize=(6 if growing else 11, sum(heights)), layout="constrained")
    grid = drawing.subplots(len(panels), squeeze=False, height_ratios=heights)[:, 0]
    for axes, (title, members) in zip(grid, panels.items(), strict=True):
        if growing:
            sizes = [int(row.task.rpartition(" ")[2]) for row in members]
            axes.loglog(sizes, [row.value for row in members], "o-")
            axes.set(xlabel=title.removeprefix(_GROWTH), ylabel="ms")
        else:
            _bars(axes, members, title)
    return drawing


def _bars(axes: Axes, rows: Sequence[Row], metric: str) -> None:
    places = range(len(rows))
    below = [max(0, row.value - (row.value if row.low is None else row.low)) for row in rows]
    above = [max(0, (row.value if row.high is None else row.high) - row.value) for row in rows]
    axes.barh(places, [row.value for row in rows], xerr=[below, above], color="#56b4e9")
    published = [(row.paper, place) for place, row in enumerate(rows) if row.paper is not None]
    if published:
        axes.plot(*zip(*published, strict=True), "D", color="#d55e00", label="paper")
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1))
    axes.set_yticks(places, [f"{row.task}: {row.method}" for row in rows], fontsize=8)
    axes.invert_yaxis()
    axes.set_xlabel(metric)
