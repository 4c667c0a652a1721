"""Commands that change or list what a corpus holds."""

from collections import defaultdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
import msgspec

from diglot.api import Diglot
from diglot.cli import options
from diglot.cli.console import counted, note, one_line, write_json
from diglot.cli.group import main
from diglot_core.model.pairs import Metadata

if TYPE_CHECKING:
    from indexer.pipeline import Report
    from indexer.sources import Skipped


@main.command()
@click.argument("files", metavar="FILE [FILE2]", nargs=-1, required=True, type=options.PATH)
@options.langs
@click.option("--paired", is_flag=True, help="Line n of one file translates line n of the other.")
@options.comparable
@options.dictionary
@options.encoding
@click.option(
    "--links", type=options.PATH, help="Pharaoh links to take as gold, a line for each pair."
)
@click.option("--replace", is_flag=True, help="Take the place of the document with this title.")
@click.option("--title", default="", help="By default the file's own title, or its name.")
@click.option("--author", default="")
@click.option("--translator", default="")
@click.option("--year", type=click.IntRange(-9999, 9999), metavar="YEAR")
@click.option("--genre", default="")
@click.option("--original", default="", metavar="TAG", help="The language it was written in.")
@options.model
def add(diglot: Diglot, files: tuple[Path, ...], **arguments: Any) -> None:
    """Add a file of pairs, a folder, a manifest, or a text and its translation."""
    metadata = Metadata(**{name: arguments.pop(name) for name in Metadata.__struct_fields__})
    diglot.add(*files, metadata=metadata, on_report=_summarise, **arguments)


def _summarise(report: "Report | Skipped") -> None:
    from indexer.pipeline import Outcome
    from indexer.sources import Skipped

    if isinstance(report, Skipped):
        click.echo(one_line(f"Skipped {report.place}: {report.reason}."))
        return
    document = report.document
    name = f"“{one_line(document.metadata.title)}” ({document.id})"
    if report.outcome is Outcome.DESCRIBED:
        click.echo(f"Changed the details of {name}. Its text is as it was.")
        return
    if report.outcome not in (Outcome.ADDED, Outcome.REPLACED):
        pairs = counted(document.pairs, "pair")
        click.echo(f"0 pairs added, {pairs} skipped: this text is already in the corpus as {name}.")
        if report.outcome is Outcome.PAIRED_OTHERWISE:
            click.echo("  It was added with other options. To pair or link it anew, add --replace.")
        if report.outcome is Outcome.DESCRIBED_OTHERWISE:
            click.echo("  It has other details than you gave. To change them, add --replace.")
        return
    if report.resumed:
        note("Went on from the work of an interrupted run.")
    verb = "Replaced" if report.outcome is Outcome.REPLACED else "Added"
    click.echo(
        f"{verb} {name}: {counted(document.pairs, 'pair')} added, {len(report.skipped):,} skipped."
    )
    if document.unpaired:
        click.echo(
            f"  {counted(document.unpaired, 'sentence')} with no partner: kept for the reader."
        )
    places = defaultdict(list)
    for skipped in report.skipped:
        places[skipped.reason].append(skipped.place)
    for reason, where in places.items():
        click.echo(one_line(f"  {len(where):,} skipped, as {reason}:"))
        click.echo("\n".join(f"    {one_line(place)}" for place in where))


@main.command("list")
@click.option("--json", "as_json", is_flag=True)
def list_documents(diglot: Diglot, as_json: bool) -> None:
    """List the documents, as tab-separated columns."""
    documents = diglot.documents()
    if as_json:
        write_json(documents)
        return
    if not documents:
        note("The corpus is empty. Add a document with `diglot add`.")
        return
    click.echo("\t".join(["id", "pairs", "unpaired", *Metadata.__struct_fields__, "model"]))
    for document in documents:
        described = (value or "" for value in msgspec.structs.astuple(document.metadata))
        cells = document.id, document.pairs, document.unpaired, *described, document.model
        click.echo("\t".join(one_line(str(cell)) for cell in cells))


@main.command()
@click.argument("document")
def remove(diglot: Diglot, document: str) -> None:
    """Remove a document, named by its id or title."""
    removed = diglot.remove(document)
    click.echo(f"Removed “{one_line(removed.metadata.title)}”: {counted(removed.pairs, 'pair')}.")


@main.command()
def reindex(diglot: Diglot) -> None:
    """Rebuild the search index from the store: in Elasticsearch, if DIGLOT_SEARCH_URL is set."""
    click.echo(f"Indexed {counted(diglot.reindex(), 'pair')}.")
