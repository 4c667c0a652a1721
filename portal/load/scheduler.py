"""Decides which of a worker's requests may run.

Every request starts in one of a few page slots. One that proves costly gives its slot back, and
waits for a slot for queries or for downloads. Python runs one thread at a time, so the costly
requests then take short turns, and pause while a page is being made.
"""

import time
from collections.abc import Callable
from contextlib import ExitStack

from diglot_core.model.errors import DiglotError
from portal.load.slots import Slots

QUERIES, QUERIES_PER_VISITOR = 8, 4
DOWNLOADS, DOWNLOADS_PER_VISITOR = 32, 8
"""In progress at once, in each worker."""
WAIT_SECONDS = 30
MOST_WAITING, MOST_WAITING_PER_VISITOR = 200, 100
_TURN_SECONDS = 0.01
"""The length of a costly request's turn, in processor time."""
_PAUSE_SECONDS = 0.04
"""The most that one turn waits for pages, so that costly work goes on under any load."""
_CHECKPOINT_SECONDS = 0.0005


class BusyError(DiglotError):
    """There is no room for a costly request."""

    def __init__(self, message: str, status: int = 503) -> None:
        super().__init__(message)
        self.status = status


class VisitorLeftError(Exception):
    """The client has disconnected."""


class Scheduler:
    def __init__(self, pages: int, is_stopping: Callable[[], bool]) -> None:
        self.is_stopping = is_stopping
        self.pages = Slots(pages)
        self.queries = Slots(QUERIES, QUERIES_PER_VISITOR)
        self.downloads = Slots(DOWNLOADS, DOWNLOADS_PER_VISITOR)
        self.turn = Slots(1)
        self.download_turn = Slots(1)
        """Taken before `turn`, so that all downloads together slow a query no more than one."""


class Job:
    """The slots that one request holds. Only that request's thread uses it."""

    def __init__(self, scheduler: Scheduler, has_left: Callable[[], bool]) -> None:
        self._scheduler, self._has_left = scheduler, has_left
        self.visitor = ""
        """The client's address, for reads only. A job without one is never paused or queued."""
        self.is_download = False
        self._is_costly = False
        self._admission = ExitStack()
        self._running = ExitStack()
        """Holds a page slot or a turn."""
        self._turn_end = self._pause_left = self._next_checkpoint = 0.0

    def start(self) -> None:
        self._hold(self._running, self._scheduler.pages)

    def yield_turn(self) -> None:
        """Releases the page slot or turn, so that other requests can run."""
        self._running.close()

    def resume(self) -> None:
        self._check_cancelled()
        if self.is_download:
            self._hold(self._running, self._scheduler.download_turn, self._check_cancelled)
        self._hold(self._running, self._scheduler.turn, self._check_cancelled)
        self._turn_end, self._pause_left = time.thread_time() + _TURN_SECONDS, _PAUSE_SECONDS

    def finish(self) -> None:
        self.yield_turn()
        self._admission.close()

    def become_page(self) -> None:
        """Trades a costly request's slots for a page slot, to render an error."""
        self.visitor = ""
        if self._is_costly:
            self._is_costly = self.is_download = False
            self.finish()
            self.start()

    def mark_costly(self) -> None:
        if self._is_costly or not self.visitor:
            return
        self._is_costly = True
        self.yield_turn()
        self._admit(self._scheduler.downloads if self.is_download else self._scheduler.queries)
        self.resume()

    def checkpoint(self) -> None:
        if not self._is_costly or (now := time.monotonic()) < self._next_checkpoint:
            return
        if time.thread_time() > self._turn_end:
            self.yield_turn()
            self.resume()
        elif self._pause_left > 0:
            self._scheduler.pages.idle.wait(self._pause_left)
            self._pause_left -= time.monotonic() - now
        self._next_checkpoint = time.monotonic() + _CHECKPOINT_SECONDS

    def _admit(self, slots: Slots) -> None:
        waiting, deadline = slots.waiting(), time.monotonic() + WAIT_SECONDS
        if waiting[self.visitor] >= MOST_WAITING_PER_VISITOR or waiting.total() >= MOST_WAITING:
            raise self._refusal(slots)

        def check() -> None:
            self._check_cancelled()
            if time.monotonic() > deadline:
                raise self._refusal(slots)

        self._hold(self._admission, slots, check)

    def _refusal(self, slots: Slots) -> BusyError:
        if slots.has_full_share(self.visitor):
            return BusyError(
                "Your address has too many downloads or costly queries under way. "
                "Let one end first.",
                429,
            )
        return BusyError(
            "The portal is busy with other downloads or costly queries. Try again in a moment."
        )

    def _check_cancelled(self) -> None:
        if self._has_left():
            raise VisitorLeftError
        # A download would outlast the grace period, and be killed with its files still on disk.
        if self.is_download and self._scheduler.is_stopping():
            raise BusyError("The portal is stopping. Try again in a moment.")

    def _hold(
        self, claims: ExitStack, slots: Slots, check: Callable[[], None] = lambda: None
    ) -> None:
        slots.acquire(self.visitor, check)
        claims.callback(slots.release, self.visitor)
