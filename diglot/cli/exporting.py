"""The command that copies pairs or the dictionary out of a corpus."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from diglot.api import Diglot
from diglot.cli import options
from diglot.cli.console import writer_to
from diglot.cli.group import main
from diglot_core.model.progress import silent

_OF_PAIRS = "tmx", "tsv", "pharaoh", "jsonl"
_OF_THE_DICTIONARY = "tsv", "tbx", "ifo"


@main.command()
@click.argument("output", required=False, type=options.PATH)
@click.option(
    "--format", "format_name", type=click.Choice([*_OF_PAIRS, "tbx", "ifo"], case_sensitive=False)
)
@click.option("--document", "names", multiple=True, help="Only this one, by id or title.")
@click.option(
    "--dictionary",
    is_flag=True,
    help="Write the dictionary instead. TBX and StarDict (ifo) imply it.",
)
@click.option("--side", metavar="TAG", help="The headwords' language.  [default: the first]")
@click.option("--sure", is_flag=True, help="Leave out the possible translations.")
@options.force
def export(
    diglot: Diglot,
    output: Path | None,
    format_name: str | None,
    names: tuple[str, ...],
    dictionary: bool,
    side: str | None,
    sure: bool,
    force: bool,
) -> None:
    """Write the pairs to OUTPUT, or to standard output. The format is OUTPUT's ending, or TSV."""
    format_name = format_name or (output.suffix[1:].lower() if output else "") or "tsv"
    dictionary = dictionary or format_name in ("tbx", "ifo")
    if format_name not in (formats := _OF_THE_DICTIONARY if dictionary else _OF_PAIRS):
        raise click.UsageError(f"Choose a --format: {', '.join(formats)}.")
    if not output and sys.stdout.isatty():
        diglot.progress = silent  # the bar would be drawn among the lines
    if format_name == "ifo":
        _stardict(diglot, output, names, side or "", sure_only=sure, force=force)
        return
    if dictionary:
        kind, chunks = _dictionary(diglot, format_name, names, side or "", sure_only=sure)
    elif side or sure:
        raise click.UsageError("--side and --sure go with --dictionary.")
    else:
        kind, chunks = "an export of pairs", diglot.export(format_name, *names)
    writer_to(output, diglot.corpus, kind, force=force)(chunk.encode() for chunk in chunks)


def _dictionary(
    diglot: Diglot, format_name: str, names: Sequence[str], tag: str, *, sure_only: bool
) -> tuple[str, Iterator[str]]:
    """Returns a description of the export, and its text."""
    from diglot_core.exports.dictionary import FORMATS, definitions
    from diglot_core.languages.sides import possible_sides

    corpus = diglot.corpus
    langs, side = corpus.langs(), possible_sides("", tag, corpus.languages())[0]
    entries = definitions(
        corpus, side, diglot.documents(*names), diglot.progress, sure_only=sure_only, parallel=True
    )
    direction = langs[side], langs[1 - side]
    return f"the {'-'.join(direction)} dictionary", FORMATS[format_name](direction, entries)


def _stardict(
    diglot: Diglot,
    output: Path | None,
    names: Sequence[str],
    tag: str,
    *,
    sure_only: bool,
    force: bool,
) -> None:
    from diglot_core.exports.dictionary import definitions
    from diglot_core.exports.stardict import ENDINGS, StarDict
    from diglot_core.languages.sides import possible_sides

    if not output or str(output) == "-":
        raise click.UsageError("StarDict is several files. Name the first, such as words.ifo.")
    corpus, documents = diglot.corpus, diglot.documents(*names)
    side = possible_sides("", tag, corpus.languages())[0]
    kind = f"the {corpus.langs()[side]} StarDict dictionary"
    writers = {
        e: writer_to(output.with_suffix(f".{e}"), corpus, kind, force=force) for e in ENDINGS
    }
    diglot.catch_up()
    stardict = StarDict(corpus, side)
    entries = definitions(
        corpus,
        side,
        documents,
        diglot.progress,
        stardict.note_use,
        sure_only=sure_only,
        parallel=True,
    )
    for ending, content in stardict.files(entries).items():
        writers[ending]([content])
