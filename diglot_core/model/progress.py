"""How long jobs tell their caller where they are."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Protocol

Advance = Callable[[int], None]


class Progress(Protocol):
    def __call__(self, task: str, total: int, unit: str) -> AbstractContextManager[Advance]: ...


@contextmanager
def silent(task: str, total: int, unit: str) -> Iterator[Advance]:
    yield lambda _: None
