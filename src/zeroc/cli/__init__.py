"""The `zeroc` command. Each subcommand imports what it needs when it runs, so help is quick."""

import io
import sys

import typer

from zeroc.cli import acquire, develop, recognise
from zeroc.errors import ZeroCError

app = typer.Typer(
    help="Find visual concepts that were never trained on, from their parts and relations.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for _command in (
    recognise.detect,
    recognise.classify,
    recognise.parse,
    acquire.learn,
    acquire.compare,
    acquire.concepts,
    develop.train,
    develop.bench,
    develop.serve,
):
    app.command()(_command)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # A name need not fit the terminal's encoding.
        sys.stdout.reconfigure(errors="replace")
    try:
        app(prog_name="zeroc")
    except ZeroCError as error:
        from zeroc.cli.output import complain

        complain(str(error))
        sys.exit(1)
