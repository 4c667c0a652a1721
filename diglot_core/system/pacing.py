"""Lets a server slow down or stop long work. Outside a server these calls do nothing.

They may wait or raise, so call them with no lock or transaction held. In Python 3.11 that
includes the lock that `functools.cached_property` holds while it computes.
"""

from contextvars import ContextVar
from typing import Protocol

_MANY_PAIRS = 300
"""An ordinary search reads no more pairs than this."""


class Pacer(Protocol):
    def mark_costly(self) -> None: ...

    def checkpoint(self) -> None: ...


pacer: ContextVar[Pacer | None] = ContextVar("pacer", default=None)


def mark_costly() -> None:
    """Tells the server that long work follows."""
    if current := pacer.get():
        current.mark_costly()


def expect_pairs(count: int) -> None:
    """Marks the work as costly if it is about to read many pairs."""
    if count > _MANY_PAIRS:
        mark_costly()


def checkpoint() -> None:
    """Lets the server pause or stop work that was marked costly. Call it often in long loops."""
    if current := pacer.get():
        current.checkpoint()
