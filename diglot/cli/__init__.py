"""The command line, from `main` below. Results go to standard output, messages to stderr."""

import atexit
import gc
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import click

from diglot.cli.options import CORPUS_HELP
from diglot_core.model.errors import DiglotError

_MODULES = "accounts aligning backups documents editing exporting learning searching wordlists"


class _Commands(click.Group):
    def invoke(self, context: click.Context) -> Any:
        try:
            return super().invoke(context)
        except DiglotError as error:
            raise click.ClickException(str(error)) from error
        except BrokenPipeError:
            raise  # click ends quietly
        except OSError as error:
            where = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(f"{where}{error.strerror or error}.") from error
        except ModuleNotFoundError as error:
            if find_spec("torch") and find_spec("transformers"):
                raise
            raise click.ClickException(
                "This command needs the indexer, and only the portal is installed. "
                'Run `make install`, or `pip install ".[indexer]"` in Diglot\'s folder.'
            ) from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.option("--corpus", metavar="FOLDER", help=CORPUS_HELP)
@click.version_option(package_name="diglot")
@click.pass_context
def main(context: click.Context, corpus: str | None) -> None:
    """A dictionary and concordance made from texts and their translations."""
    context.obj = corpus
    # Garbage collection over torch's modules takes two seconds, mostly at exit.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)


for module in _MODULES.split():
    for command in import_module(f"diglot.cli.{module}").COMMANDS:
        main.add_command(command)
