"""The command line. Results go to standard output; progress and messages to standard error."""

import atexit
import gc
from importlib.util import find_spec
from typing import Any

import click

from diglot.cli import (
    accounts,
    aligning,
    backups,
    documents,
    editing,
    exporting,
    learning,
    searching,
    wordlists,
)
from diglot.cli.options import CORPUS_HELP
from diglot_core.model.errors import DiglotError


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
    # Looking for cycles among torch's modules takes two seconds, most of them on the way out.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)


for module in (
    accounts,
    aligning,
    backups,
    documents,
    editing,
    exporting,
    learning,
    searching,
    wordlists,
):
    for command in module.COMMANDS:
        main.add_command(command)
