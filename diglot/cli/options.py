"""Options that several commands share."""

import os
from collections.abc import Callable, Collection
from functools import wraps
from pathlib import Path
from typing import Any

import click

from diglot.api import Diglot
from diglot.cli.console import progress_bar
from diglot_core.model.errors import DiglotError
from diglot_core.model.pairs import Langs
from diglot_core.model.settings import DEFAULT_FOLDER

CORPUS_HELP = f"The corpus's folder.  [default: DIGLOT_CORPUS, or ./{DEFAULT_FOLDER}]"
PATH = click.Path(path_type=Path)


def with_corpus(command: Callable[..., None]) -> Callable[..., None]:
    """Passes the command a Diglot, made from --corpus and, if the command has it, --model."""

    @click.option("--corpus", metavar="FOLDER", help=CORPUS_HELP)
    @wraps(command)
    def run(corpus: str | None, model: str | None = None, **options: Any) -> None:
        folder = corpus or click.get_current_context().obj
        diglot = Diglot(folder, model=model, progress=progress_bar)
        is_new = not os.path.lexists(diglot.settings.folder)
        try:
            command(diglot, **options)
        except DiglotError:
            if is_new and os.path.lexists(diglot.settings.folder):
                _remove_new_folder(diglot)
            raise

    return run


def _remove_new_folder(diglot: Diglot) -> None:
    from diglot_core.store.unused import remove_if_unused

    diglot.corpus.store.database.close()
    remove_if_unused(diglot.settings.folder)


def ending_of(output: Path, known: Collection[str]) -> str:
    if (ending := output.suffix[1:].lower()) not in known:
        raise click.UsageError(f"The file's ending must be one of {', '.join(known)}.")
    return ending


def _parse_langs(_: click.Context, __: click.Parameter, value: str | None) -> Langs | None:
    if value is None:
        return None
    from indexer.readers import parse_langs

    return parse_langs(value)


langs_option = click.option(
    "--langs", metavar="A,B", callback=_parse_langs, help="The two languages in order, as ru,zh."
)
encoding_option = click.option(
    "--encoding", metavar="NAME", help="The files' encoding, if it is not found by itself."
)
comparable_option = click.option(
    "--comparable",
    is_flag=True,
    help="The two texts or folders match only in part, and in any order.",
)
dictionary_option = click.option(
    "--dictionary",
    type=PATH,
    metavar="FILE",
    help="Words and their translations in two columns, to help --comparable.",
)
force_option = click.option(
    "--force", is_flag=True, help="Replace a file that is not this command's own earlier output."
)
model_option = click.option(
    "--model",
    metavar="NAME",
    help="A file from `diglot train`, an encoder's name or folder, or `statistical`.",
)
