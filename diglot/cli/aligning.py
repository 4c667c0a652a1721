"""Commands that run the word or sentence aligner on files, without adding them."""

from pathlib import Path

import click

from diglot.api import Diglot
from diglot.cli import options
from diglot.cli.console import counted, note, one_line, progress_bar, write
from diglot.cli.group import main
from diglot_core.model.pairs import Langs


@main.command("align-words")
@click.argument("file", type=options.PATH)
@options.langs
@click.option("--attach", is_flag=True, help="Add the guideline's attached words. Needs --langs.")
@options.encoding
@options.model
@options.device
def align_words(
    diglot: Diglot, file: Path, langs: Langs | None, attach: bool, encoding: str | None
) -> None:
    """Link lines of `tokens ||| tokens`. Prints a line each of i-j (sure) and ipj (possible)."""
    from indexer.words.gold import pharaoh, read_pairs

    if attach and not langs:
        raise click.UsageError("--attach needs --langs, as in --langs ru,zh.")
    pairs = read_pairs(file, encoding)

    from indexer.words.tokenised import link_tokenised

    linked = link_tokenised(pairs, diglot.pipeline.aligner, langs, progress_bar, attach=attach)
    write(f"{pharaoh(links)}\n" for links in linked)


@main.command("align-sentences")
@click.argument("first", type=options.PATH)
@click.argument("second", type=options.PATH)
@options.langs
@click.option("--presplit", is_flag=True, help="The files have a sentence on each line.")
@options.comparable
@options.dictionary
@click.option(
    "--format",
    "format_name",
    type=click.Choice(["tsv", "tmx", "beads"], case_sensitive=False),
    default="tsv",
    show_default=True,
    help="Beads are lines such as [0, 1]:[0], which count sentences from 0.",
)
@options.encoding
@options.model
@options.device
def align_sentences(
    diglot: Diglot,
    first: Path,
    second: Path,
    langs: Langs | None,
    presplit: bool,
    comparable: bool,
    dictionary: Path | None,
    format_name: str,
    encoding: str | None,
) -> None:
    """Pair the sentences of a text and its translation."""
    from indexer.pipeline.file_alignment import pair_comparable, pair_texts
    from indexer.readers.comparable import DICTIONARY_ALONE, read_comparable
    from indexer.readers.sides import ExpectedLangs

    paths = first, second
    if comparable:
        read = read_comparable(paths, ExpectedLangs(langs), encoding, dictionary)
        for skipped in read.skipped:
            note(one_line(f"Skipped {skipped.place}: {skipped.reason}."))
        pairing, count = pair_comparable(
            read, diglot.pipeline.aligner, progress_bar, presplit=presplit
        )
        note(f"Found {counted(count, 'pair')}.")
    elif dictionary:
        raise click.UsageError(DICTIONARY_ALONE)
    else:
        pairing = pair_texts(
            paths, langs, encoding, lambda: diglot.pipeline.aligner, progress_bar, presplit=presplit
        )
    write(pairing.written_as(format_name))
