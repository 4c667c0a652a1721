"""A semaphore that shares its slots fairly between visitors."""

from collections import Counter
from collections.abc import Callable
from threading import Event, Lock
from typing import NamedTuple

_SECONDS_BETWEEN_CHECKS = 0.2


class _Waiter(NamedTuple):
    visitor: str
    admitted: Event


class Slots:
    """A free slot goes to the visitor who holds the fewest, and then to whoever came first."""

    def __init__(self, size: int, per_visitor: int | None = None) -> None:
        self._size, self._per_visitor = size, per_visitor or size
        self._held: Counter[str] = Counter()
        self._waiters: list[_Waiter] = []
        self._lock = Lock()
        self.idle = Event()
        """Set while no slot is held."""
        self.idle.set()

    def acquire(self, visitor: str, check: Callable[[], None] = lambda: None) -> None:
        """Waits for a slot, calling `check` now and then. It may raise to end the wait."""
        waiter = _Waiter(visitor, Event())
        with self._lock:
            self._waiters.append(waiter)
            self._admit()
        try:
            while not waiter.admitted.wait(_SECONDS_BETWEEN_CHECKS):
                check()
        except BaseException:
            with self._lock:
                if not waiter.admitted.is_set():
                    self._waiters.remove(waiter)
            if waiter.admitted.is_set():
                self.release(visitor)
            raise

    def release(self, visitor: str) -> None:
        with self._lock:
            self._held -= Counter([visitor])
            self._admit()

    def has_full_share(self, visitor: str) -> bool:
        return self._held[visitor] >= self._per_visitor

    def waiting(self) -> Counter[str]:
        with self._lock:
            return Counter(waiter.visitor for waiter in self._waiters)

    def _admit(self) -> None:
        while self._held.total() < self._size:
            eligible = [each for each in self._waiters if not self.has_full_share(each.visitor)]
            if not eligible:
                break
            chosen = min(eligible, key=lambda each: self._held[each.visitor])
            self._waiters.remove(chosen)
            self._held[chosen.visitor] += 1
            chosen.admitted.set()
        if self._held:
            self.idle.clear()
        else:
            self.idle.set()
