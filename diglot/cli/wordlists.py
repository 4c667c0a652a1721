"""Commands for lists of words: learners' levels, and the substitutions of a simplified text."""

import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

import click

from diglot.api import Diglot
from diglot.cli import options
from diglot.cli.console import counted, note, one_line, progress_bar, write, write_json, writer_to
from diglot.cli.group import main
from diglot_core.model.errors import ModelError, UnavailableError
from diglot_core.model.pairs import primary

if TYPE_CHECKING:
    from diglot_core.simplification.cache import WordListCache
    from diglot_core.simplification.summary import Summary

_SKIPPED_SHOWN = 5
_TOTALS = {
    "links": "Links between single words",
    "identical": "  identical words",
    "inflected": "  forms of one word",
    "replaced": "  different words",
    "unique": "Unique pairs",
}
_SIMPLICITY = {
    "pairs": "Substitutions",
    "same_root": "  the words share a root",
    "simpler": "  the replacement is simpler",
    "more_frequent": "  the replacement is more frequent",
    "as_frequent": "  they are equally frequent",
    "both_listed": "Both words have a level",
    "lower_level": "  the replacement's is lower",
    "same_level": "  they are equal",
}


@main.command()
@click.argument("files", nargs=-1, type=options.PATH)
@click.option("--lang", metavar="TAG", help="The list's language, if its script does not tell.")
@click.option("--old-hsk", is_flag=True, help="Of cells such as n4,o3, take the level in HSK 2.0.")
@click.option("--remove", metavar="TAG", help="Remove this language's list.")
@options.encoding
def levels(
    diglot: Diglot,
    files: tuple[Path, ...],
    lang: str | None,
    old_hsk: bool,
    remove: str | None,
    encoding: str | None,
) -> None:
    """Load a list of words and their CEFR or HSK levels. With no file, show the lists."""
    from diglot_core.levels import level_list_store, levels_of

    corpus = diglot.corpus
    lists = level_list_store(corpus.store.database)
    if remove and files:
        raise click.UsageError("Give either a file or --remove. A new list replaces the old one.")
    if remove:
        if (removed := primary(remove.lower())) not in lists.versions():
            raise click.ClickException(
                f"There is no list for {removed}. `diglot levels` shows all."
            )
        lists.remove(removed)
        note(f"Removed the list for {removed}.")
    elif files:
        _load(diglot, files, lang, encoding, old_hsk=old_hsk)
    if (remove or files) and corpus.store.langs():
        corpus.index.catch_up(progress_bar)
    loaded = levels_of(corpus.store.database).lists
    if not loaded and not remove:
        note("There is no level list. Load one with `diglot levels FILE`.")
    for tag, listed in loaded.items():
        sizes = ", ".join(f"{name}: {size:,}" for name, size in listed.sizes().items())
        words = counted(len(listed.words), "word")
        write([f"{tag}\t{words}\t{sizes}\t{one_line(listed.source)}\n"])


def _load(
    diglot: Diglot, files: tuple[Path, ...], lang: str | None, encoding: str | None, old_hsk: bool
) -> None:
    from diglot_core.levels import level_list_store
    from diglot_core.readers.tags import language_named, normal_tag
    from indexer.readers.levels import read_levels

    store = diglot.corpus.store
    langs = list(dict.fromkeys(map(primary, store.langs() or ())))
    if lang:
        tag = primary(language_named(lang) or normal_tag(lang) or "")
        if not tag or (langs and tag not in langs):
            raise click.UsageError(f"--lang must be {' or '.join(langs) or 'a code such as ru'}.")
        langs = [tag]
    tag, listed, skipped = read_levels(files, langs, encoding=encoding, old_hsk=old_hsk)
    lists = level_list_store(store.database)
    verb = "Replaced" if tag in lists.versions() else "Loaded"
    lists.put(tag, listed)
    for each in skipped[:_SKIPPED_SHOWN]:
        note(one_line(f"Skipped {each.place}: {each.reason.rstrip('.')}."))
    if len(skipped) > _SKIPPED_SHOWN:
        note(f"Skipped {counted(len(skipped), 'row')} in all.")
    note(f"{verb} the list for {tag}.")


@main.command()
@click.option("--word", help="Only this word, or words that begin so.")
@click.option("--show", help="Which rows: all, simpler, other-root, confirmed or rejected.")
@click.option("--sort", help="The order: likely (synonyms first), count or word.")
@click.option("--json", "as_json", is_flag=True, help="Print the summary and all rows as JSON.")
@click.option(
    "--export", "output", type=options.PATH, help="Write the rows to this .csv, .tsv or .xlsx."
)
@options.force
@click.option("--no-compare", is_flag=True, help="Do not run the statistical aligner.")
def wordlist(
    diglot: Diglot,
    as_json: bool,
    output: Path | None,
    force: bool,
    no_compare: bool,
    **parameters: str | None,
) -> None:
    """List the words that a simplified text replaces, as TSV, with a summary."""
    from diglot_core.exports.substitutions import WordListExportRequest, export_substitutions
    from diglot_core.exports.tables import MEDIA_TYPES
    from diglot_core.simplification.cache import word_list_cache
    from diglot_core.simplification.listing import WordListRequest, listing

    ending = options.ending_of(output, MEDIA_TYPES) if output else "tsv"
    query = WordListExportRequest.parse({**parameters, "format": ending})
    cache = word_list_cache(diglot.corpus)
    save = writer_to(output, diglot.corpus, "a list of substitutions", force=force)
    listed = cache.exact(progress_bar)
    if not no_compare:
        _compare(cache)
    limit = sys.maxsize if as_json else 0
    found = listing(cache, listed, WordListRequest(query.word, query.show, query.sort, limit=limit))
    if as_json:
        write_json(found)
    if output or not as_json:
        save(export_substitutions(cache, listed, query))
    note("\n".join(_summary(found.summary)))


def _compare(cache: "WordListCache") -> None:
    from indexer.words.second_opinion import take_second_opinion

    try:
        take_second_opinion(cache, progress_bar)
    except (ModelError, UnavailableError) as error:
        note(f"The aligners were not compared. {error}")


def _summary(summary: "Summary") -> Iterator[str]:
    def table(columns: Mapping[str, object], rows: Mapping[str, str]) -> Iterator[str]:
        yield "\n" + " " * 36 + "".join(f"{name:>10}" for name in columns)
        for field, text in rows.items():
            yield f"{text:<36}" + "".join(f"{getattr(c, field):>10,}" for c in columns.values())

    overlap = summary.overlap
    yield f"{counted(summary.pairs, 'sentence pair')}, {counted(summary.words, 'word')}"
    aligners = {"neural": summary.neural} | ({"eflomal": overlap.statistical} if overlap else {})
    yield from table(aligners, _TOTALS)
    if overlap:
        outdated = "" if overlap.is_current else "  (eflomal ran before the pairs changed)"
        yield f"{'Unique pairs in common':<36}{overlap.in_common:>10,}{outdated}"
    yield from table({"all": summary.listed, "scored 2": summary.confirmed}, _SIMPLICITY)
    yield "\nEditors' scores of 0, 1 and 2: " + ", ".join(map(str, summary.scores))
