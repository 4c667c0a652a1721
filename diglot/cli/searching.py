"""The `search` and `serve` commands."""

from collections.abc import Callable
from functools import partial
from itertools import accumulate, takewhile
from pathlib import Path
from typing import Any
from unicodedata import combining, east_asian_width

import click
from msgspec import inspect

from diglot.api import Diglot
from diglot.cli import options
from diglot.cli.console import counted, highlighted, note, one_line, write_json
from diglot.cli.group import main
from diglot.worker import has_indexer, in_library, only, start_worker
from diglot_core.concordance.lines import centres
from diglot_core.model.pairs import Tier
from diglot_core.model.schemas import (
    FILTERS,
    Hit,
    Neighbour,
    Results,
    Search,
    SetPhrase,
    Translation,
)
from diglot_core.model.settings import Settings

_POSSIBLE_SHOWN = 15
_MARGIN = 34


def _any_of(_context: object, _option: object, values: tuple[str, ...]) -> str:
    return "|".join(values)


def _api_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds an option for each field of `Search`, which validates their values later."""
    described = inspect.type_info(Search)
    assert isinstance(described, inspect.StructType)
    for field in reversed(described.fields[1:]):
        assert isinstance(field.type, inspect.Metadata)
        text = (field.type.extra_json_schema or {})["description"]
        is_flag = isinstance(field.type.type, inspect.BoolType)
        name = f"--{field.name.replace('_', '-')}"
        if field.name in FILTERS:
            option = click.option(name, multiple=True, callback=_any_of, help=text)
        else:
            option = click.option(name, is_flag=is_flag, help=text)
        command = option(command)
    return command


@main.command()
@click.argument("query", nargs=-1, required=True)
@click.option("--json", "as_json", is_flag=True, help="Print what the API would send.")
@click.option(
    "--export", "output", type=options.PATH, help="Write all hits as CSV, TSV, XLSX or TMX."
)
@options.force
@click.option(
    "--view",
    type=click.Choice(["hits", "lines", "frequencies", "collocations", "comparison"]),
    default="hits",
    show_default=True,
)
@click.option("--window", help="For collocations: words on each side.")
@click.option("--direction", help="For collocations: both, left or right.")
@click.option("--pos", help="For collocations: only this part of speech.")
@click.option("--measure", help="For collocations: logdice, mi, t or count.")
@click.option("--sample", help="For an export: only so many hits, drawn by --seed.")
@click.option("--by", help="For a comparison: translator, document, author or genre.")
@click.option("--first", help="For a comparison: one of the two.")
@click.option("--second", help="The other.")
@_api_options
def search(
    diglot: Diglot,
    query: tuple[str, ...],
    as_json: bool,
    output: Path | None,
    force: bool,
    view: str,
    **parameters: Any,
) -> None:
    """Look up a word, a phrase or a query in either language. Quote a query for the shell."""
    from diglot.cli import views

    q = " ".join(query)
    request = {"q": q, **parameters}
    if output or view not in ("hits", "lines"):
        diglot.catch_up()
        if output:
            views.export(diglot.corpus, request, output, force=force)
        else:
            views.show(diglot.corpus, request, view, as_json=as_json)
        return
    results = diglot.search(q, **parameters)
    if as_json:
        write_json(results)
        return
    _print(Search.parse(request), results, _print_lines if view == "lines" else _print_pair)
    if not results.total:
        views.explain_nothing(diglot.corpus, Search.parse(request), results)


def _print(search: Search, results: Results, print_hit: Callable[[Hit], None]) -> None:
    found = counted(results.total, "pair")
    words = results.headwords[:1] if results.entry else results.headwords
    headwords = ", ".join(_graded(word, results.levels.get(word)) for word in words)
    click.echo(f"{click.style(one_line(headwords), bold=True)}: {found}")
    if typed := results.typed:
        named = "; ".join(" ".join(inflection) for inflection in typed.inflections)
        click.echo(one_line(f"  {typed.text}: {named or 'a form of it'}"))
    if results.other_headwords:
        others = (f"{o.text} {o.translation} {o.count}" for o in results.other_headwords)
        click.echo(one_line(f"  or, with --headword: {', '.join(others)}"))
    if changes := results.changes:
        counts = f"kept {changes.kept}, replaced {changes.replaced}, unlinked {changes.dropped}"
        click.echo(f"  in {results.side}: {counts}")
    if (places := results.places) and places.compounds:
        click.echo(f"  its own: {places.own}, inside longer words: {places.compounds}")
    if results.context_phrase:
        click.echo(one_line(f"  in your sentence: {_phrase(results.context_phrase)}"))
    if results.too_many_translations:
        note("The matches have too many different translations to list.")
    _print_entry(results)
    for hit in results.hits:
        tier_name = "no link found" if hit.tier == Tier.UNLINKED else hit.tier
        click.echo("\n" + click.style(f"{tier_name} · {one_line(hit.document.title)}", dim=True))
        print_hit(hit)
    if results.next:
        click.echo(f"\nNext page: --cursor {results.next}")


def _print_entry(results: Results) -> None:
    from diglot_core.search.entry_reply import senses_shown

    offered = [t for t in results.translations if not (results.changes and t.kept)]
    senses = senses_shown(results, offered)
    if len(senses) > 1 and senses[0][0].sense:
        numbered = (f"({sense[0].sense or '-'}) {_listed(sense)}" for sense in senses)
        click.echo(f"  sure: {'; '.join(numbered)}")
    elif senses:
        click.echo(f"  sure: {', '.join(map(_listed, senses))}")
    if possible := [t for t in offered if t.tier == Tier.POSSIBLE]:
        more = len(possible) - _POSSIBLE_SHOWN
        ending = f", and {more} more" if more > 0 else ""
        click.echo(f"  possible: {_listed(possible[:_POSSIBLE_SHOWN])}{ending}")
    if results.phrases:
        click.echo(one_line(f"  phrases: {'; '.join(map(_phrase, results.phrases))}"))


def _phrase(phrase: SetPhrase) -> str:
    return f"{phrase.text} {phrase.count} ({', '.join(phrase.translations)})"


def _listed(translations: list[Translation]) -> str:
    return one_line(", ".join(f"{_graded(t.text, t.level)} {t.count}" for t in translations))


def _graded(word: str, level: str | None) -> str:
    return f"{word} [{level}]" if level else word


def _print_pair(hit: Hit) -> None:
    def beside(pairs: list[Neighbour]) -> list[str]:
        return [click.style(one_line(f"{n.match} | {n.translation}"), dim=True) for n in pairs]

    pair = [highlighted(hit.match), highlighted(hit.translation)]
    for version in hit.versions:
        name = one_line(version.document.translator or version.document.title)
        pair.append(f"{click.style(f'{name}:', dim=True)} {highlighted(version.translation)}")
    click.echo("\n".join(f"  {line}" for line in (*beside(hit.before), *pair, *beside(hit.after))))


def _print_lines(hit: Hit) -> None:
    for passage, centre in zip((hit.match, hit.translation), centres(hit), strict=True):
        text, (start, end) = one_line(passage.text), centre or (0, 0)
        before, after = _fitting(text[:start][::-1])[::-1], _fitting(text[end:]).rstrip()
        click.echo(f"{before}[{text[start:end]}]{after}" if centre else before + after)


def _fitting(text: str) -> str:
    """Cuts or pads text to the margin's width. A Chinese character takes two columns."""
    widths = accumulate(1 + (east_asian_width(c) in "WF") - bool(combining(c)) for c in text)
    kept = [0, *takewhile(lambda width: width <= _MARGIN, widths)]
    return text[: len(kept) - 1] + " " * (_MARGIN - kept[-1])


_setting = partial(click.option, show_default=True, show_envvar=True)


@main.command()
@_setting("--port", envvar="DIGLOT_PORT", type=click.IntRange(1, 65535), default=8000)
@_setting("--host", envvar="DIGLOT_HOST", default="127.0.0.1")
@_setting("--workers", envvar="DIGLOT_WORKERS", type=click.IntRange(1), default=2)
@_setting("--threads", envvar="DIGLOT_THREADS", type=click.IntRange(1), default=4)
@_setting(
    "--no-worker",
    envvar="DIGLOT_NO_WORKER",
    is_flag=True,
    help="Leave uploads and edited pairs to `diglot worker`.",
)
@options.library
def serve(
    diglot: Diglot,
    host: str,
    port: int,
    workers: int,
    threads: int,
    no_worker: bool,
    library: Path | None,
) -> None:
    """Serve the portal, with a worker for uploads and edited pairs if the indexer is installed."""
    from portal.server import serve as run

    settings = Settings.from_environment(library) if library else diglot.settings
    if has_indexer() and not no_worker:
        start_worker(in_library(settings) if library else only(settings))
    run(settings, host, port, workers, threads, is_library=bool(library))
