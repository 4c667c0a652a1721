"""The limits on one query's work. Past them it is refused, and never answered in part."""

import math
import time

from diglot_core.model.errors import QueryError
from diglot_core.system.pacing import checkpoint, mark_costly

MAX_SECONDS = 10
"""Of processor time, for every five million pairs or fewer."""
MAX_PLACES = 5_000_000
"""The most places in the text that one step may hold, which bounds its memory."""
MAX_MATCHES = 50_000_000
"""The most places that a whole query may have. More would take longer than the time limit."""
_PAIRS_A_LIMIT = 5_000_000
_QUICK_SECONDS, _FEW_PLACES = 0.25, 2000


class Budget:
    def __init__(self, pairs: int = 0) -> None:
        self._start = time.thread_time()
        self._seconds = MAX_SECONDS * max(math.ceil(pairs / _PAIRS_A_LIMIT), 1)

    def check(self, places: int = 0, *, in_all: int = 0) -> None:
        """Call it between steps, with the size of the next or of all that are left."""
        if places > MAX_PLACES or in_all > MAX_MATCHES:
            raise QueryError(
                "The query fits too many places to count. Name a word in it, or add a filter."
            )
        spent = time.thread_time() - self._start
        if spent > self._seconds:
            raise QueryError(
                "The query was stopped after %(seconds)s seconds. "
                "Name a word in it, or shorten its gaps.",
                seconds=self._seconds,
            )
        if spent > _QUICK_SECONDS or places > _FEW_PLACES:
            mark_costly()
        checkpoint()
