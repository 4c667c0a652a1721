"""Builds index documents in this process, or in a process pool for a long job."""

import gc
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future
from contextlib import contextmanager
from functools import partial

from diglot_core.index.documents import BuiltBatch, IndexDocumentBuilder
from diglot_core.languages import languages
from diglot_core.model.errors import UnavailableError
from diglot_core.model.pairs import Langs
from diglot_core.store.packed_rows import PackedRow
from diglot_core.system.processes import end_with_parent

Build = Callable[[Iterable[Sequence[PackedRow]]], Iterator[BuiltBatch]]

PARALLEL_FROM = 10_000
"""Pairs. Fewer are indexed before a pool's processes have loaded their dictionaries."""
_MAX_PROCESSES = 8
_WAITING = 16
"""Batches. The pool works on them while this process writes a segment."""
_CACHE_SIZE, _WORKER_CACHE_SIZE = 1 << 14, 1 << 16

_worker_builder: IndexDocumentBuilder


@contextmanager
def builder(langs: Langs, *, parallel: bool) -> Iterator[Build]:
    if not parallel:
        yield partial(map, IndexDocumentBuilder(languages(langs), _CACHE_SIZE).build)
        return
    # The standard pool would fork the model's threads, or else run the user's script again.
    import loky

    processes = min(loky.cpu_count(), _MAX_PROCESSES)
    pool = loky.ProcessPoolExecutor(
        processes, initializer=_start_worker, initargs=(os.getpid(), langs)
    )

    def build(batches: Iterable[Sequence[PackedRow]]) -> Iterator[BuiltBatch]:
        waiting: deque[Future[BuiltBatch]] = deque()
        for batch in batches:
            waiting.append(pool.submit(_build_in_worker, batch))
            if len(waiting) > _WAITING:
                yield waiting.popleft().result()
        yield from (future.result() for future in waiting)

    try:
        yield build
    except BrokenExecutor as error:
        raise UnavailableError("An indexing process was killed. Is memory short?") from error
    finally:
        pool.shutdown()


def _start_worker(parent_id: int, langs: Langs) -> None:
    global _worker_builder
    end_with_parent(parent_id)
    gc.disable()  # building documents leaves no reference cycles
    _worker_builder = IndexDocumentBuilder(languages(langs), _WORKER_CACHE_SIZE)


def _build_in_worker(batch: Sequence[PackedRow]) -> BuiltBatch:
    built = _worker_builder.build(batch)
    gc.freeze()  # or the pool's periodic collection would scan the whole word cache
    return built
