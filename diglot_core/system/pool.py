"""Shares a long job's batches between processes, one for each core."""

import gc
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future
from contextlib import contextmanager
from typing import Any, TypeVar

from diglot_core.model.errors import UnavailableError
from diglot_core.system.processes import end_with_parent

_MAX_PROCESSES = 8
_WAITING = 12
"""Batches. The pool works on them while this process is busy with a result."""
_ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1"}
"""numpy's idle threads would spin, and take the other processes' cores."""

_Batch = TypeVar("_Batch")
_Result = TypeVar("_Result")
_work: Callable[[Any], Any]


@contextmanager
def in_processes(
    prepare: Callable[[], Callable[[_Batch], _Result]],
) -> Iterator[Callable[[Iterable[_Batch]], Iterator[_Result]]]:
    """Yields a function that gives the batches' results in order.

    Each process calls `prepare` once. What that returns must leave no reference cycles.
    """
    # The standard pool would fork the model's threads, or else run the user's script again.
    import loky

    processes = min(loky.cpu_count(), _MAX_PROCESSES)
    pool = loky.ProcessPoolExecutor(
        processes, initializer=_start, initargs=(os.getpid(), prepare), env=_ONE_THREAD
    )

    def results(batches: Iterable[_Batch]) -> Iterator[_Result]:
        waiting: deque[Future[_Result]] = deque()
        for batch in batches:
            waiting.append(pool.submit(_run, batch))
            if len(waiting) > _WAITING:
                yield waiting.popleft().result()
        yield from (future.result() for future in waiting)

    try:
        yield results
    except BrokenExecutor as error:
        raise UnavailableError(
            "A process that shared the work was killed. Is memory short?"
        ) from error
    finally:
        pool.shutdown()


def _start(parent_id: int, prepare: Callable[[], Callable[[Any], Any]]) -> None:
    global _work
    end_with_parent(parent_id)
    gc.disable()
    _work = prepare()


def _run(batch: object) -> Any:
    result = _work(batch)
    gc.freeze()  # or the pool's periodic collection would scan all the caches
    return result
