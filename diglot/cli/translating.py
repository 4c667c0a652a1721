"""Commands for translators."""

from collections.abc import Callable
from pathlib import Path

import click

from diglot.api import Diglot
from diglot.cli import options
from diglot.cli.console import counted, highlighted, note, one_line, write_json, writer_to
from diglot.cli.group import main
from diglot_core.model.schemas import FILTERS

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


def _filters(command: Callable[..., None]) -> Callable[..., None]:
    for name in reversed(FILTERS):
        command = click.option(f"--{name}", help="As for `search`.")(command)
    return command


@main.command()
@_filters
@click.option("--side", metavar="TAG", help="The terms' language.  [default: the first]")
@click.option("--limit", help="How many terms.  [default: 100]")
@click.option("--export", "output", type=options.PATH, help="Write them as TBX, XLSX or CSV.")
@options.force
@_json
def terms(diglot: Diglot, output: Path | None, force: bool, as_json: bool, **asked: str) -> None:
    """List the terms of some documents, ranked against the rest of the corpus."""
    from diglot_core.exports.terms import ENDINGS, TermsExportRequest, export_terms
    from diglot_core.terminology.terms import list_terms

    ending = options.ending_of(output, ENDINGS) if output else None
    request = TermsExportRequest.parse({**asked, "format": ending})
    diglot.catch_up()
    if output:
        write = writer_to(output, diglot.corpus, "a list of terms", force=force)
        write(export_terms(diglot.corpus, request))
    elif as_json:
        write_json(list_terms(diglot.corpus, request))
    else:
        for term in list_terms(diglot.corpus, request).terms:
            listed = ", ".join(f"{each.text} {each.count}" for each in term.translations)
            click.echo(one_line(f"{term.text} {term.count}: {listed}"))


@main.command()
@click.argument("document")
@click.option("--side", metavar="TAG", help="The terms' language.  [default: the first]")
@click.option("--start", help="How many terms to skip.")
@_json
def consistency(diglot: Diglot, as_json: bool, **asked: str) -> None:
    """List the terms and names that a document translates in more than one way."""
    from diglot_core.terminology.consistency import ConsistencyRequest, check_consistency

    diglot.catch_up()
    report = check_consistency(diglot.corpus, ConsistencyRequest.parse(asked))
    if as_json:
        write_json(report)
        return
    for term in report.terms:
        usual, *others = term.renderings
        click.echo(one_line(f"{term.text}: {usual.text} {usual.count}"))
        for other in others:
            places = ", ".join(f"#{place.position + 1}" for place in other.places)
            click.echo(one_line(f"  {other.text} {other.count}, in {places}"))
    note(counted(report.total, "term") + (f". Next: --start {report.next}" if report.next else ""))
