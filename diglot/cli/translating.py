"""Commands for translators."""

from pathlib import Path

import click

from diglot.api import Diglot
from diglot.cli import options
from diglot.cli.console import counted, highlighted, note, one_line, write_json, writer_to
from diglot.cli.group import main

_MOST_SEGMENTS = 100_000
_side = click.option("--side", metavar="TAG", help="The source language, if it is not found.")
_json = click.option("--json", "as_json", is_flag=True, help="Print what the API would send.")


@main.command()
@click.argument("sentence", nargs=-1, required=True)
@click.option("--limit", help="How many matches.  [default: 5]")
@_side
@_json
def match(diglot: Diglot, sentence: tuple[str, ...], as_json: bool, **parameters: str) -> None:
    """Show the pairs nearest to a sentence, with the differences marked, and its terms."""
    found = diglot.match(" ".join(sentence), **parameters)
    if as_json:
        write_json(found)
        return
    if not found.matches:
        note("No sentence of the corpus matches by 60% or more.")
    for each in found.matches:
        doubt = " · the sides may not translate each other" * each.doubtful
        click.echo(f"{each.score}% · {one_line(each.document.title)}{doubt}")
        click.echo(f"  {highlighted(each.match)}\n  {highlighted(each.translation)}\n")
    for term in found.terms:
        click.echo(one_line(f"{term.text}: {', '.join(term.translations)}"))


@main.command()
@click.argument("file", type=options.PATH)
@click.option("--output", type=options.PATH, metavar="FOLDER", help="[default: FILE's folder]")
@_side
@options.encoding
@options.force
def prepare(
    diglot: Diglot,
    file: Path,
    output: Path | None,
    side: str | None,
    encoding: str | None,
    force: bool,
) -> None:
    """Write a TMX of the matches of a text or XLIFF, a glossary, and an analysis by match band."""
    from diglot_core.exports.preparation import NAMES, prepared_files
    from diglot_core.matching import preparation
    from diglot_core.readers.files import on_disk
    from diglot_core.readers.source_text import read_source_text

    source, corpus = read_source_text(on_disk(file, encoding)), diglot.corpus
    diglot.catch_up()
    (folder := output or file.parent).mkdir(parents=True, exist_ok=True)
    paths = {name: folder / f"{file.stem}.{name}" for name in NAMES}
    writers = {
        n: writer_to(path, corpus, f"a prepared {n}", force=force) for n, path in paths.items()
    }
    prepared = preparation.prepare(corpus, source, side or "", _MOST_SEGMENTS, diglot.progress)
    for name, content in prepared_files(prepared).items():
        writers[name]([content])
    click.echo(f"{'':12}{'segments':>10}{'words':>10}")
    for band in prepared.bands.values():
        click.echo(f"{band.name:12}{band.segments:10,}{band.words:10,}")
    held = f"{counted(len(prepared.matches), 'pair')} and {counted(len(prepared.terms), 'term')}"
    note(f"Wrote {held}: {', '.join(map(str, paths.values()))}")
