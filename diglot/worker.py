"""Keeps the worker running in a process of its own, which ends when this one does."""

import os
import pickle
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from importlib.util import find_spec
from threading import Thread
from typing import TYPE_CHECKING, Any

from diglot_core.model.settings import Settings

if TYPE_CHECKING:
    from diglot_core.library import Library

Corpora = Callable[[], Sequence[Settings]]
"""Lists the corpora to serve, and is asked again as the worker runs. It must be picklable."""
_SHORT_LIFE_SECONDS, _LONGEST_PAUSE_SECONDS = 60, 8


def only(settings: Settings) -> Corpora:
    return partial(list, [settings])


def in_library(settings: Settings) -> Corpora:
    from diglot_core.library import Library

    return partial(_corpora_of, Library(settings))


def _corpora_of(library: "Library") -> list[Settings]:
    return list(library.corpora().values())


def has_indexer() -> bool:
    return bool(find_spec("torch") and find_spec("transformers"))


def start_worker(corpora: Corpora, **options: Any) -> Thread:
    """Starts the worker, and a thread that starts it again whenever it ends.

    `options` are those of `indexer.jobs.worker.Worker`.
    """
    recipe = pickle.dumps({"corpora": corpora, **options})
    # The first start is not left to the thread, where a portal's fork could inherit its pipes.
    keeper = Thread(target=_keep, args=(_start(recipe), recipe), name="worker", daemon=True)
    keeper.start()
    return keeper


def _keep(process: "subprocess.Popen[bytes]", recipe: bytes) -> None:
    pause = 0.0
    while True:
        started = time.monotonic()
        process.wait()
        # Its exit code tells nothing, since gunicorn may collect that first.
        is_failing = time.monotonic() - started < _SHORT_LIFE_SECONDS
        pause = min(2 * pause or 0.5, _LONGEST_PAUSE_SECONDS) if is_failing else 0
        time.sleep(pause)
        with suppress(OSError):  # as when memory is short; the next round tries again
            process = _start(recipe)


def _start(recipe: bytes) -> "subprocess.Popen[bytes]":
    command = sys.executable, "-P", "-m", "indexer.jobs", str(os.getpid())
    # In a session of its own it gets no Ctrl+C, and so prints no traceback.
    process = subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True)
    assert process.stdin
    with process.stdin:
        process.stdin.write(recipe)
    return process
