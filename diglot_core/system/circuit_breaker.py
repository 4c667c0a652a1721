"""Bounds on how long readers wait for a server that is slow or hangs."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from diglot_core.model.errors import UnavailableError

_SECONDS_OF_REST = 2

waited: ContextVar[float | None] = ContextVar("waited", default=None)
"""Set to 0 for a page, so that its many questions share one limit. With None, each has its own."""


class CircuitBreaker:
    """After a wait in vain, the same error is given at once for a moment.

    Otherwise each request that stood in a worker's queue would wait out the limit in its turn.
    One costly query does not count, while the server answers others quickly.
    """

    def __init__(self, limit: float) -> None:
        self._limit = limit
        self._until, self._message, self._last_quick = 0.0, "", 0.0

    @contextmanager
    def watching(self, already_waited: float = 0) -> Iterator[None]:
        start = time.monotonic()
        if start < self._until:
            raise UnavailableError(self._message)
        try:
            yield
        except UnavailableError as error:
            now = time.monotonic()
            if now - max(start - already_waited, self._last_quick) > self._limit / 2:
                self._message, self._until = str(error), now + _SECONDS_OF_REST
            raise
        if (now := time.monotonic()) - start < self._limit / 10:
            self._last_quick = now
