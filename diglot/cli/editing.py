"""Commands that take editors' work to the model."""

import time

import click

from diglot.api import Diglot
from diglot.cli.console import counted, note, write
from diglot.cli.options import model_option, with_corpus
from diglot_core.model.errors import UnavailableError

_SECONDS_BETWEEN_LOOKS = 2


@click.command()
@click.option("--watch", is_flag=True, help="Keep doing so until stopped.")
@model_option
@with_corpus
def update(diglot: Diglot, watch: bool) -> None:
    """Link the pairs whose text editors have changed."""
    if not watch:
        _report(diglot.update())
    trouble: str | None = None
    while watch:
        try:
            if (count := diglot.update()) or trouble is None:
                _report(count)
            trouble = ""
        except UnavailableError as error:
            if str(error) != trouble:
                note(str(error))
            trouble = str(error)
        time.sleep(_SECONDS_BETWEEN_LOOKS)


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
