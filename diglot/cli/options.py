"""Options that several commands share."""

from collections.abc import Callable, Collection
from pathlib import Path

import click

from diglot_core.model.pairs import Langs

PATH = click.Path(path_type=Path)


def ending_of(output: Path, known: Collection[str]) -> str:
    if (ending := output.suffix[1:].lower()) not in known:
        raise click.UsageError(f"The file's ending must be one of {', '.join(known)}.")
    return ending


def _parse_langs(_: click.Context, __: click.Parameter, value: str | None) -> Langs | None:
    if value is None:
        return None
    from indexer.readers import parse_langs

    return parse_langs(value)


langs = click.option(
    "--langs", metavar="A,B", callback=_parse_langs, help="The two languages in order, as ru,zh."
)
encoding = click.option(
    "--encoding", metavar="NAME", help="The files' encoding, if it is not found by itself."
)
comparable = click.option(
    "--comparable",
    is_flag=True,
    help="The two texts or folders match only in part, and in any order.",
)
dictionary = click.option(
    "--dictionary",
    type=PATH,
    metavar="FILE",
    help="Words and their translations in two columns, to help --comparable.",
)
library = click.option(
    "--library",
    type=PATH,
    metavar="DIR",
    envvar="DIGLOT_LIBRARY",
    show_envvar=True,
    help="Every corpus in this folder, in place of one.",
)
force = click.option(
    "--force", is_flag=True, help="Replace a file that is not this command's own earlier output."
)
model = click.option(
    "--model",
    metavar="NAME",
    help="A file from `diglot train`, an encoder's name or folder, or `statistical`.",
)
device = click.option(
    "--device", metavar="NAME", help="cpu, cuda, cuda:N or mps.  [default: a GPU if there is one]"
)


def placement(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the options that say where the model runs."""
    ray = click.option("--ray", metavar="ADDRESS", help="Spread the work over this Ray cluster.")
    workers = click.option(
        "--workers",
        "processes",
        type=click.IntRange(1),
        metavar="N",
        help="Processes that link at once.  [default: by the hardware and the job's size]",
    )
    return device(workers(ray(command)))
