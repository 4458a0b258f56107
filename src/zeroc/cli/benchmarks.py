"""What `zeroc bench` shows."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import typer
from rich.console import Console
from rich.table import Table
from rich.text import Text

from zeroc.bench.plots import plot_rows
from zeroc.bench.run import SUITES, chosen_suites, run_suite
from zeroc.bench.suite import Options, Row
from zeroc.cli.output import complain, progress_bar
from zeroc.errors import NoTorchError, ZeroCError
from zeroc.files import make_folder
from zeroc.show.figure import save_figure


def list_suites() -> None:
    for name, (_, about) in SUITES.items():
        print(f"{name:<11} {about}")


def report_benchmarks(
    names: Sequence[str], options: Options, out: Path | None, as_json: bool
) -> None:
    """A suite that cannot run does not stop the rest, but sets the exit status."""
    suites, failed = chosen_suites(names), False
    if options.data and not options.data.is_dir():
        raise ZeroCError(f"{options.data}: no such folder")
    if out:
        make_folder(out)
    console = Console(highlight=False)
    console.width = console.width if console.is_terminal else 170
    for name in suites:
        rows = []
        try:
            with progress_bar(not as_json) as bar:
                for row in bar.track(run_suite(name, options, out), description=name):
                    rows.append(row)
                    if as_json:
                        print(json.dumps({"suite": name} | asdict(row)), flush=True)
        except NoTorchError:
            raise
        except ZeroCError as error:
            complain(f"suite {name}: {error}")
            failed = True
        else:
            if not rows:
                complain(f"suite {name}: skipped, as it needs --data")
        if rows and not as_json:
            console.print(_table(name, rows), "")
        if rows and out:
            save_figure(plot_rows(rows), out / f"{name}.png")
    if failed:
        raise typer.Exit(1)


def _table(name: str, rows: Sequence[Row]) -> Table:
    table = Table(name, "method", "metric", box=None, pad_edge=False)
    for heading in ("ours", "95% interval", "paper", "cases", "ms each"):
        table.add_column(heading, justify="right", no_wrap=True)
    for row in rows:
        interval = "" if row.low is None else f"{_number(row.low)}–{_number(row.high)}"
        cells = [row.task, row.method, row.metric, _number(row.value), interval]
        cells += [_number(row.paper), str(row.cases), _number(row.milliseconds)]
        table.add_row(*map(Text, cells))
    return table


def _number(value: float | None) -> str:
    if value is None:
        return ""
    return f"{value:,.{0 if value >= 1000 else 1 if value >= 10 else 2 if value >= 1 else 3}f}"
