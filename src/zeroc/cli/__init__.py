"""The `zeroc` command. Each subcommand imports what it needs when it runs, so help is quick."""

import io
import sys
from contextlib import redirect_stdout
from typing import Annotated

import typer

import zeroc
from zeroc.cli import acquire, develop, discovering, projects, recognise, tally
from zeroc.cli.output import GuardedOutput, complain, report_assumptions
from zeroc.errors import NoTorchError, ZeroCError

app = typer.Typer(
    help="Find visual concepts that were never trained on, from their parts and relations.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for _command in (
    tally.count,
    discovering.discover,
    recognise.detect,
    recognise.classify,
    recognise.parse,
    acquire.learn,
    acquire.compare,
    acquire.concepts,
    develop.train,
    develop.datasets,
    develop.bench,
    develop.serve,
    projects.project,
):
    app.command()(_command)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"zeroc {zeroc.__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    pass


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # A name need not fit the terminal's encoding.
        sys.stdout.reconfigure(errors="replace")
    report_assumptions()
    with redirect_stdout(GuardedOutput(sys.stdout)) as output:
        try:
            app(prog_name="zeroc")
        except ZeroCError as error:
            complain(str(error))
            sys.exit(3 if isinstance(error, NoTorchError) else 1)
        finally:
            output.flush()
