"""Output for commands: progress, messages and data."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from io import StringIO
from pathlib import Path
from typing import TYPE_CHECKING

import click
import msgspec

from diglot_core.model.progress import Advance
from diglot_core.model.schemas import Passage

if TYPE_CHECKING:
    from diglot_core.corpus import Corpus

_LOG_SECONDS = 60
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")


@contextmanager
def progress_bar(task: str, total: int, unit: str) -> Iterator[Advance]:
    """Draws a bar in a terminal. A log gets a plain line at the start, the end and each minute."""
    from tqdm import tqdm

    is_terminal = sys.stderr.isatty()
    label = "{l_bar}{bar}|" if is_terminal else "{desc}:"
    with tqdm(
        desc=one_line(task),
        total=total,
        unit=f" {unit}",
        smoothing=0.05,
        file=sys.stderr if is_terminal else _LogLines(),
        mininterval=0.2 if is_terminal else _LOG_SECONDS,
        miniters=1,
        bar_format=label + " {n:,}/{total:,}, {rate_noinv_fmt}, {remaining} left",
    ) as bar:

        def advance(steps: int) -> None:
            bar.update(min(steps, total - bar.n))  # editors and indexers add to a job as it runs

        yield advance


class _LogLines(StringIO):
    """Turns each redraw of a bar into a line of its own."""

    _last = ""

    def write(self, text: str) -> int:
        if text.strip() not in ("", self._last):
            note(text.strip())
            self._last = text.strip()
        return len(text)


def one_line(text: str) -> str:
    """Replaces control characters, which could break a line or command the terminal."""
    return _CONTROLS.sub(" ", text)


def highlighted(passage: Passage) -> str:
    text = one_line(passage.text)
    for start, end in reversed(passage.spans):
        word = text[start:end]
        bold = click.style(word, bold=True, underline=True)
        text = text[:start] + (bold if sys.stdout.isatty() else f"[{word}]") + text[end:]
    return text


def note(message: str) -> None:
    click.echo(message, err=True)


def write(chunks: Iterable[str]) -> None:
    """Writes UTF-8 to standard output, whatever the locale, with line ends unchanged."""
    _print(chunk.encode() for chunk in chunks)


def write_json(value: object) -> None:
    _print([msgspec.json.encode(value), b"\n"])


def writer_to(
    output: Path | None, corpus: "Corpus", kind: str, *, force: bool
) -> Callable[[Iterable[bytes]], None]:
    """Returns a writer to standard output or a file. Fails now if the file must not be replaced."""
    if output is None or str(output) == "-":
        return _print
    from diglot_core.store.outputs import Output

    return Output(corpus.settings, corpus.store.database, output, kind, force=force).write


def _print(chunks: Iterable[bytes]) -> None:
    sys.stdout.buffer.writelines(chunks)
    sys.stdout.buffer.flush()


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
