"""The command that copies out of a corpus."""

from pathlib import Path

import click

from diglot.api import Diglot
from diglot.cli.console import write
from diglot.cli.options import PATH, with_corpus

_EXPORTS = "tmx", "tsv", "pharaoh", "jsonl"


@click.command()
@click.argument("output", required=False, type=PATH)
@click.option("--format", "format_name", type=click.Choice(_EXPORTS, case_sensitive=False))
@click.option("--document", "names", multiple=True, help="Only this one, by id or title.")
@with_corpus
def export(
    diglot: Diglot, output: Path | None, format_name: str | None, names: tuple[str, ...]
) -> None:
    """Write the pairs to OUTPUT, or to standard output. The format is OUTPUT's ending, or TSV."""
    format_name = format_name or (output.suffix[1:].lower() if output else "") or "tsv"
    if format_name not in _EXPORTS:
        raise click.UsageError(f"Choose a --format: {', '.join(_EXPORTS)}.")
    chunks = diglot.export(format_name, *names)
    if output is None:
        write(chunks)
        return
    with click.open_file(str(output), "wb", atomic=True) as file:
        file.writelines(chunk.encode() for chunk in chunks)


COMMANDS = (export,)
