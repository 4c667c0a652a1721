"""What commands show and write."""

import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click
import msgspec

from corpus.files import whole_file
from corpus.progress import Advance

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
    save(None, (chunk.encode() for chunk in chunks))


def write_json(value: object) -> None:
    save(None, [msgspec.json.encode(value), b"\n"])


def save(output: Path | None, chunks: Iterable[bytes]) -> None:
    """To a file, which stays as it was unless all goes well, or to standard output."""
    if output is None or str(output) == "-":
        sys.stdout.buffer.writelines(chunks)
        sys.stdout.buffer.flush()
    else:
        with whole_file(output) as file:
            file.writelines(chunks)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
