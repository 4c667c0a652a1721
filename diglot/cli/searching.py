"""Commands that read a corpus."""

import sys
from collections.abc import Callable
from typing import Any

import click
import msgspec
from msgspec import inspect

from corpus.shapes import Passage, Results, Search
from corpus.types import Tier
from diglot.api import Diglot
from diglot.cli.console import counted, one_line, write
from diglot.cli.options import with_corpus

_POSSIBLE_SHOWN = 15


def _api_options(command: Callable[..., None]) -> Callable[..., None]:
    """One option for each parameter of the API, which also checks their values."""
    described = inspect.type_info(Search)
    assert isinstance(described, inspect.StructType)
    for field in reversed(described.fields[1:]):
        assert isinstance(field.type, inspect.Metadata)
        text = (field.type.extra_json_schema or {})["description"]
        is_flag = isinstance(field.type.type, inspect.BoolType)
        name = f"--{field.name.replace('_', '-')}"
        command = click.option(name, is_flag=is_flag, help=text)(command)
    return command


@click.command()
@click.argument("query", nargs=-1, required=True)
@click.option("--json", "as_json", is_flag=True, help="Print what the API would send.")
@_api_options
@with_corpus
def search(diglot: Diglot, query: tuple[str, ...], as_json: bool, **parameters: Any) -> None:
    """Look up a word or phrase in either language."""
    results = diglot.search(" ".join(query), **parameters)
    if as_json:
        write([msgspec.json.encode(results).decode(), "\n"])
    else:
        _print(results)


def _print(results: Results) -> None:
    found = ("" if results.exact else "at least ") + counted(results.total, "pair")
    click.echo(f"{click.style(one_line(', '.join(results.headwords)), bold=True)}: {found}")
    for tier, most in (Tier.SURE, None), (Tier.POSSIBLE, _POSSIBLE_SHOWN):
        listed = [f"{t.text} {t.count}" for t in results.translations if t.tier == tier]
        if listed:
            more = f", and {len(listed) - most} more" if most and len(listed) > most else ""
            click.echo(one_line(f"  {tier}: {', '.join(listed[:most])}{more}"))
    for hit in results.hits:
        tier_name = "no link found" if hit.tier == Tier.UNLINKED else hit.tier
        click.echo("\n" + click.style(f"{tier_name} · {one_line(hit.document.title)}", dim=True))
        click.echo(f"  {_highlighted(hit.match)}\n  {_highlighted(hit.translation)}")
    if results.next:
        click.echo(f"\nNext page: --cursor {results.next}")


def _highlighted(passage: Passage) -> str:
    text = one_line(passage.text)
    for start, end in reversed(passage.spans):
        word = text[start:end]
        marked = (
            click.style(word, bold=True, underline=True) if sys.stdout.isatty() else f"[{word}]"
        )
        text = text[:start] + marked + text[end:]
    return text


@click.command()
@click.option("--port", type=click.IntRange(1, 65535), default=8000, show_default=True)
@click.option("--host", default="127.0.0.1", show_default=True)
@click.option("--workers", type=click.IntRange(1), default=2, show_default=True)
@with_corpus
def serve(diglot: Diglot, host: str, port: int, workers: int) -> None:
    """Serve the portal with gunicorn."""
    from portal.server import serve as run

    run(diglot.settings, host, port, workers)


COMMANDS = search, serve
