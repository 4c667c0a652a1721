"""Commands that copy a whole corpus to a file and back."""

from pathlib import Path

import click

from diglot.api import Diglot
from diglot.cli.console import counted
from diglot.cli.options import PATH, with_corpus


@click.command()
@click.argument("file", type=PATH)
@with_corpus
def backup(diglot: Diglot, file: Path) -> None:
    """Write the corpus to FILE, with its accounts, edits and model. Work may go on meanwhile."""
    diglot.backup(file)
    click.echo(f"Wrote {file} ({file.stat().st_size / 1e6:,.1f} MB).")


@click.command()
@click.argument("file", type=PATH)
@click.option("--force", is_flag=True, help="Replace all that the corpus holds now.")
@with_corpus
def restore(diglot: Diglot, file: Path, force: bool) -> None:
    """Make the corpus what it was when FILE was written, and rebuild its index."""
    diglot.restore(file, force=force)
    documents = diglot.documents()
    pairs = counted(sum(document.pairs for document in documents), "pair")
    click.echo(f"Restored {counted(len(documents), 'document')} with {pairs}.")


COMMANDS = backup, restore
