"""Keeps requests from queueing up behind a server that hangs."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from corpus.errors import UnavailableError

_SECONDS_OF_REST = 2


class Outages:
    """After a wait in vain, the same error is given at once for a moment.

    Otherwise each request that stood in a worker's queue would wait out the limit in its turn.
    """

    def __init__(self, limit: float) -> None:
        self._long = limit / 2
        self._until, self._message = 0.0, ""

    @contextmanager
    def watching(self) -> Iterator[None]:
        start = time.monotonic()
        if start < self._until:
            raise UnavailableError(self._message)
        try:
            yield
        except UnavailableError as error:
            if time.monotonic() - start > self._long:
                self._message, self._until = str(error), time.monotonic() + _SECONDS_OF_REST
            raise
