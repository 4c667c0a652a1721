"""Commands for translators."""

import click

from diglot.api import Diglot
from diglot.cli.console import highlighted, note, one_line, write_json
from diglot.cli.group import main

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
