"""Commands that relink edited pairs, and print the verified ones for training."""

import time

import click

from diglot.api import Diglot
from diglot.cli.console import counted, note, write
from diglot.cli.options import model_option, with_corpus
from diglot_core.model.errors import UnavailableError

_POLL_SECONDS = 2


@click.command()
@click.option("--watch", is_flag=True, help="Keep doing so until stopped.")
@model_option
@with_corpus
def update(diglot: Diglot, watch: bool) -> None:
    """Link the pairs whose text editors have changed."""
    if not watch:
        _report(diglot.update())
    last_error: str | None = None
    while watch:
        try:
            if (count := diglot.update()) or last_error is None:
                _report(count)
            last_error = ""
        except UnavailableError as error:
            if str(error) != last_error:
                note(str(error))
            last_error = str(error)
        time.sleep(_POLL_SECONDS)


@click.command()
@with_corpus
def gold(diglot: Diglot) -> None:
    """Print the verified pairs, as `train` and `evaluate` read them."""
    from diglot_core.exports.gold import gold_lines

    lines = list(gold_lines(diglot.corpus))
    write(lines)
    note(f"{counted(len(lines), 'verified pair')}.")


def _report(count: int) -> None:
    click.echo(f"Linked {counted(count, 'changed pair')}.")


COMMANDS = update, gold
