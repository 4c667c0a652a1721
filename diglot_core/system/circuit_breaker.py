"""Bounds on how long readers wait for a server that is slow or hangs."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from diglot_core.model.errors import UnavailableError

_OPEN_SECONDS = 2

waited: ContextVar[float | None] = ContextVar("waited", default=None)
"""Seconds that this page has waited for the server. With None, each call has its own limit."""


class CircuitBreaker:
    """Fails at once for a moment after a server has timed out.

    Otherwise every queued request would wait out the timeout in turn. One slow query does not trip
    it while the server answers others quickly.
    """

    def __init__(self, limit: float) -> None:
        self._limit = limit
        self._until = self._last_quick = 0.0
        self._cause: UnavailableError | None = None

    @contextmanager
    def watching(self, already_waited: float = 0) -> Iterator[None]:
        start = time.monotonic()
        if start < self._until:
            raise UnavailableError("%(cause)s", cause=self._cause)
        try:
            yield
        except UnavailableError as error:
            now = time.monotonic()
            if now - max(start - already_waited, self._last_quick) > self._limit / 2:
                # A copy, since the error's traceback would keep its request's connections alive.
                self._cause = UnavailableError(error.template, **error.values)
                self._until = now + _OPEN_SECONDS
            raise
        if (now := time.monotonic()) - start < self._limit / 10:
            self._last_quick = now
