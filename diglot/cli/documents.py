"""Commands that change or list what a corpus holds."""

from pathlib import Path
from typing import Any

import click
from msgspec.structs import asdict

from diglot.api import Diglot
from diglot.cli import options
from diglot.cli.add_reports import show_preview, summarise
from diglot.cli.console import counted, note, one_line, write_json
from diglot.cli.group import main
from diglot_core.model.details import details_of
from diglot_core.model.pairs import Access, Metadata

_LISTED = (
    *("id", "pairs", "unpaired", "title", "author", "translator", "year", "genre", "original"),
    *("model", "licence", "access"),
)


@main.command()
@click.argument("files", metavar="FILE [FILE2]", nargs=-1, required=True, type=options.PATH)
@options.langs
@click.option(
    "--paired",
    is_flag=True,
    help="Line n of one file translates line n of the other, or a table's rows stay whole.",
)
@options.comparable
@options.dictionary
@options.encoding
@click.option(
    "--links", type=options.PATH, help="Pharaoh links to take as gold, a line for each pair."
)
@click.option(
    "--columns",
    metavar="A,B,…",
    callback=lambda _, __, value: [name for name in (value or "").split(",") if name.strip()],
    help="A table's columns to read, by heading, number or letter.",
)
@click.option("--dry-run", is_flag=True, help="Show how the files are read, and store nothing.")
@click.option("--replace", is_flag=True, help="Take the place of the document with this title.")
@click.option("--title", default="", help="By default the file's own title, or its name.")
@click.option("--author", default="")
@click.option("--translator", default="")
@click.option("--year", type=click.IntRange(-9999, 9999), metavar="YEAR")
@click.option("--genre", default="")
@click.option("--original", default="", metavar="TAG", help="The language it was written in.")
@click.option("--licence", default="", help="Shown in the catalogue.")
@click.option(
    "--access",
    type=click.Choice([access.value for access in Access]),
    callback=lambda _, __, value: value or "",
    help="How much of it visitors get.  [default: excerpts]",
)
@options.model
@options.placement
def add(diglot: Diglot, files: tuple[Path, ...], dry_run: bool, **arguments: Any) -> None:
    """Add a file of pairs, a folder, a manifest, or a text and its translation."""
    metadata = Metadata(**{name: arguments.pop(name) for name in Metadata.__struct_fields__})
    if not dry_run:
        diglot.add(*files, metadata=metadata, on_report=summarise, **arguments)
        return
    del arguments["replace"]
    for preview in diglot.preview(*files, metadata=metadata, **arguments):
        show_preview(preview)
    click.echo("Nothing was stored. To add this, leave out --dry-run.")


@main.command("list")
@click.option("--json", "as_json", is_flag=True)
@click.option("--removed", is_flag=True, help="List those that can still be recovered.")
def list_documents(diglot: Diglot, as_json: bool, removed: bool) -> None:
    """List the documents, as tab-separated columns."""
    documents = diglot.removed() if removed else diglot.documents()
    if as_json:
        write_json(documents)
        return
    if not documents:
        empty = "The corpus is empty. Add a document with `diglot add`."
        note("No removed document is kept." if removed else empty)
        return
    click.echo("\t".join(_LISTED))
    for document in documents:
        cells = asdict(document) | asdict(document.metadata) | {"access": document.access}
        values = ("" if cells[name] is None else str(cells[name]) for name in _LISTED)
        click.echo("\t".join(map(one_line, values)))


@main.command()
@click.argument("document", required=False)
@click.option("--all", "every", is_flag=True, help="Change every document.")
@click.option("--title")
@click.option("--author")
@click.option("--translator")
@click.option("--year", metavar="YEAR")
@click.option("--genre")
@click.option("--original", metavar="TAG", help="The language it was written in.")
@click.option("--licence", help="Shown in the catalogue.")
@click.option("--access", metavar="|".join(Access), help="How much of it visitors get.")
def describe(diglot: Diglot, document: str | None, every: bool, **given: str | None) -> None:
    """Show or change a document's details. An empty value, as in --year "", clears one."""
    details = {name: value for name, value in given.items() if value is not None}
    if every == (document is not None):
        raise click.UsageError("Name one document by its id or title, or give --all.")
    if document is None:
        if not details:
            raise click.UsageError("Say what to change, as in --all --access open.")
        click.echo(f"Changed {counted(diglot.describe_all(**details), 'document')}.")
        return
    (before,) = diglot.documents(document)
    after = diglot.describe(before.id, **details) if details else before
    old = details_of(before.metadata)
    for name, value in details_of(after.metadata).items():
        change = "" if value == old[name] else f"  (was {old[name] or 'empty'})"
        click.echo(one_line(f"{name}: {value}{change}"))


@main.command()
@click.argument("document")
@click.option("--purge", is_flag=True, help="Delete it for good, even if it is removed already.")
def remove(diglot: Diglot, document: str, purge: bool) -> None:
    """Remove a document, named by its id or title. For thirty days it can be recovered."""
    removed = diglot.remove(document, purge=purge)
    click.echo(f"Removed “{one_line(removed.metadata.title)}”: {counted(removed.pairs, 'pair')}.")
    if not purge:
        note(f"For thirty days, `diglot recover {removed.id}` brings it back.")


@main.command()
@click.argument("document")
def recover(diglot: Diglot, document: str) -> None:
    """Bring back a removed document, named by its id or title, with its editors' work."""
    back = diglot.recover(document)
    name = f"“{one_line(back.metadata.title)}” ({back.id})"
    click.echo(f"Recovered {name}: {counted(back.pairs, 'pair')}.")


@main.command()
def reindex(diglot: Diglot) -> None:
    """Rebuild the search index from the store: in Elasticsearch, if DIGLOT_SEARCH_URL is set."""
    click.echo(f"Indexed {counted(diglot.reindex(), 'pair')}.")
