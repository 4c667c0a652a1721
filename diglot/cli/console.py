"""What commands show and write."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click
import msgspec

from diglot_core.model.progress import Advance

if TYPE_CHECKING:
    from diglot_core.corpus import Corpus

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")


@contextmanager
def progress_bar(task: str, total: int, unit: str) -> Iterator[Advance]:
    from tqdm import tqdm

    with tqdm(
        desc=one_line(task),
        total=total,
        unit=f" {unit}",
        smoothing=0.05,
        mininterval=0.2 if sys.stderr.isatty() else 10,
        bar_format="{l_bar}{bar}| {n:,}/{total:,}, {rate_noinv_fmt}, {remaining} left",
    ) as bar:

        def advance(steps: int) -> None:
            bar.update(min(steps, total - bar.n))  # editors and indexers add to a job as it runs

        yield advance


def one_line(text: str) -> str:
    """Users' text, unable to break a line or to command the terminal."""
    return _CONTROLS.sub(" ", text)


def note(message: str) -> None:
    click.echo(message, err=True)


def write(chunks: Iterable[str]) -> None:
    """Data for programs: UTF-8 whatever the terminal, with line ends as they are."""
    _print(chunk.encode() for chunk in chunks)


def write_json(value: object) -> None:
    _print([msgspec.json.encode(value), b"\n"])


def writer_to(
    output: Path | None, corpus: "Corpus", kind: str, *, force: bool
) -> Callable[[Iterable[bytes]], None]:
    """To standard output, or to a file. One that must not be replaced is refused at once."""
    if output is None or str(output) == "-":
        return _print
    from diglot_core.store.outputs import Output

    return Output(corpus.settings, corpus.store.database, output, kind, force=force).write


def _print(chunks: Iterable[bytes]) -> None:
    sys.stdout.buffer.writelines(chunks)
    sys.stdout.buffer.flush()


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
