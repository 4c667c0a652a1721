"""Commands for lists of words: learners' levels, and the substitutions of a simplified text."""

from pathlib import Path

import click

from corpus.types import primary
from diglot.api import Diglot
from diglot.cli.console import counted, note, one_line, progress_bar, write
from diglot.cli.options import PATH, encoding_option, with_corpus

_SKIPPED_SHOWN = 5


@click.command()
@click.argument("files", nargs=-1, type=PATH)
@click.option("--lang", metavar="TAG", help="The list's language, if its script does not tell.")
@click.option("--old-hsk", is_flag=True, help="Of cells such as n4,o3, take the level in HSK 2.0.")
@click.option("--remove", metavar="TAG", help="Remove this language's list.")
@encoding_option
@with_corpus
def levels(
    diglot: Diglot,
    files: tuple[Path, ...],
    lang: str | None,
    old_hsk: bool,
    remove: str | None,
    encoding: str | None,
) -> None:
    """Load a list of words and their CEFR or HSK levels. With no file, show the lists."""
    from corpus.levels import level_shelf, levels_of

    corpus = diglot.corpus
    shelf = level_shelf(corpus.store.database)
    if remove and files:
        raise click.UsageError("Give either a file or --remove. A new list replaces the old one.")
    if remove:
        if (removed := primary(remove.lower())) not in shelf.versions():
            raise click.ClickException(
                f"There is no list for {removed}. `diglot levels` shows all."
            )
        shelf.remove(removed)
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
        write(
            [f"{tag}\t{counted(len(listed.words), 'word')}\t{sizes}\t{one_line(listed.source)}\n"]
        )


def _load(
    diglot: Diglot, files: tuple[Path, ...], lang: str | None, encoding: str | None, old_hsk: bool
) -> None:
    from corpus.levels import level_shelf
    from indexer.readers.levels import read_levels
    from indexer.readers.tags import language_named, normal_tag

    store = diglot.corpus.store
    langs = list(dict.fromkeys(map(primary, store.langs() or ())))
    if lang:
        tag = primary(language_named(lang) or normal_tag(lang) or "")
        if not tag or (langs and tag not in langs):
            raise click.UsageError(f"--lang must be {' or '.join(langs) or 'a code such as ru'}.")
        langs = [tag]
    tag, listed, skipped = read_levels(files, langs, encoding=encoding, old_hsk=old_hsk)
    shelf = level_shelf(store.database)
    verb = "Replaced" if tag in shelf.versions() else "Loaded"
    shelf.put(tag, listed)
    for each in skipped[:_SKIPPED_SHOWN]:
        note(one_line(f"Skipped {each.place}: {each.reason.rstrip('.')}."))
    if len(skipped) > _SKIPPED_SHOWN:
        note(f"Skipped {counted(len(skipped), 'row')} in all.")
    note(f"{verb} the list for {tag}.")


COMMANDS = (levels,)
