"""Commands that serve editors: the worker, relinking, and the verified pairs for training."""

import time
from pathlib import Path

import click

from diglot.api import Diglot
from diglot.cli import options
from diglot.cli.console import counted, note, write
from diglot.cli.group import main
from diglot.worker import has_indexer
from diglot_core.model.errors import UnavailableError

_POLL_SECONDS = 2


@main.command()
@click.option("--watch", is_flag=True, help="Keep doing so until stopped.")
@options.model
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


@main.command()
@options.model
@options.placement
@options.library
def worker(diglot: Diglot, library: Path | None) -> None:
    """Read and align uploads, and link edited pairs, until stopped. `serve` starts one itself."""
    if not has_indexer():
        raise ModuleNotFoundError("torch")
    settings = diglot.settings
    where = library or ("the database" if settings.database_url else settings.folder)
    if not library:
        diglot.corpus.store.langs()  # a wrong address fails here, and not in the background
    note(f"Waiting for work from {where} (Ctrl+C stops it)")
    diglot.work(library)


@main.command()
def gold(diglot: Diglot) -> None:
    """Print the verified pairs, as `train` and `evaluate` read them."""
    from diglot_core.exports.gold import gold_lines

    lines = list(gold_lines(diglot.corpus))
    write(lines)
    note(f"{counted(len(lines), 'verified pair')}.")


def _report(count: int) -> None:
    click.echo(f"Linked {counted(count, 'changed pair')}.")
