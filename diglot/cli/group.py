"""The `diglot` command group, and what it does around every command."""

import atexit
import gc
import os
from typing import Any

import click

from diglot.api import Diglot
from diglot.cli.console import progress_bar
from diglot.worker import has_indexer
from diglot_core.model.errors import DiglotError
from diglot_core.model.settings import DEFAULT_FOLDER

_CORPUS_HELP = f"The corpus's folder.  [default: DIGLOT_CORPUS, or ./{DEFAULT_FOLDER}]"
_corpus_option = click.option("--corpus", metavar="FOLDER", help=_CORPUS_HELP)


class _Command(click.Command):
    """Passes its function a `diglot`, made from --corpus and any options for the model."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        _corpus_option(self)

    def invoke(self, context: click.Context) -> None:
        folder = context.params.pop("corpus")
        model = {name: context.params.pop(name, None) for name in ("model", "device", "ray")}
        workers = context.params.pop("processes", None)
        diglot = Diglot(folder or context.obj, progress=progress_bar, workers=workers, **model)
        context.params["diglot"] = diglot
        is_new = not os.path.lexists(diglot.settings.folder)
        try:
            super().invoke(context)
        except DiglotError:
            if is_new and os.path.lexists(diglot.settings.folder):
                from diglot_core.store.unused import remove_if_unused

                diglot.corpus.store.database.close()
                remove_if_unused(diglot.settings.folder)
            raise


class _Group(click.Group):
    """Prints users' errors without a traceback."""

    command_class, group_class = _Command, type

    def invoke(self, context: click.Context) -> Any:
        try:
            return super().invoke(context)
        except DiglotError as error:
            advice = getattr(error, "__notes__", ())
            raise click.ClickException(" ".join([str(error), *advice])) from error
        except BrokenPipeError:
            raise  # click ends quietly
        except OSError as error:
            where = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(f"{where}{error.strerror or error}.") from error
        except ModuleNotFoundError as error:
            if has_indexer():
                raise
            raise click.ClickException(
                "This command needs the indexer, and only the portal is installed. "
                'Run `make install`, or `pip install ".[indexer]"` in Diglot\'s folder.'
            ) from error


@click.group(cls=_Group, context_settings={"help_option_names": ["-h", "--help"]})
@_corpus_option
@click.version_option(package_name="diglot")
@click.pass_context
def main(context: click.Context, corpus: str | None) -> None:
    """A dictionary and concordance made from texts and their translations."""
    context.obj = corpus
    # Garbage collection over torch's modules takes two seconds, mostly at exit.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    os.environ["PYPINYIN_NO_PHRASES"] = "1"  # Diglot keeps its own, smaller table of them
