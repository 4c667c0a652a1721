"""Lets a server slow down or stop long work. Outside a server these calls do nothing."""

from contextvars import ContextVar
from typing import Protocol

MANY_PAIRS = 300
"""A plain lookup reads no more than this."""


class Pacer(Protocol):
    def mark_costly(self) -> None: ...

    def checkpoint(self) -> None: ...


pacer: ContextVar[Pacer | None] = ContextVar("pacer", default=None)


def mark_costly() -> None:
    """Say that long work follows. It may wait or raise, so hold no lock or transaction."""
    if current := pacer.get():
        current.mark_costly()


def checkpoint() -> None:
    """Call it often in a long loop. After `mark_costly`, it too may wait or raise."""
    if current := pacer.get():
        current.checkpoint()
