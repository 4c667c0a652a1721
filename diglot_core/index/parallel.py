"""Makes entries from packed pairs: in this process, or for a long job on every core."""

import gc
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future
from contextlib import contextmanager
from functools import partial

from diglot_core.index.documents import IndexDocumentBuilder
from diglot_core.index.engines.base import IndexDocument
from diglot_core.languages import languages
from diglot_core.levels import Levels
from diglot_core.levels.lists import LevelList
from diglot_core.model.errors import UnavailableError
from diglot_core.model.pairs import Langs
from diglot_core.store.packed_rows import PackedRow
from diglot_core.system.processes import end_with_parent

Make = Callable[[Iterable[Sequence[PackedRow]]], Iterator[list[IndexDocument]]]

SHARED_FROM = 10_000
"""Pairs. Fewer are done before other processes have loaded their dictionaries."""
_MOST_PROCESSES = 8
_WORDS_HERE, _WORDS_IN_A_HELPER = 1 << 14, 1 << 18

_helpers_maker: IndexDocumentBuilder


@contextmanager
def making(langs: Langs, levels: Levels, *, shared: bool) -> Iterator[Make]:
    if not shared:
        yield partial(map, IndexDocumentBuilder(languages(langs), levels, _WORDS_HERE).entries)
        return
    # The standard pool would fork the model's threads, or else run the user's script again.
    import loky

    processes = min(loky.cpu_count(), _MOST_PROCESSES)
    pool = loky.ProcessPoolExecutor(
        processes, initializer=_start_helper, initargs=(os.getpid(), langs, levels.lists)
    )

    def make(batches: Iterable[Sequence[PackedRow]]) -> Iterator[list[IndexDocument]]:
        waiting: deque[Future[list[IndexDocument]]] = deque()
        for batch in batches:
            waiting.append(pool.submit(_in_a_helper, batch))
            if len(waiting) > 2 * processes:
                yield waiting.popleft().result()
        yield from (future.result() for future in waiting)

    try:
        yield make
    except BrokenExecutor as error:
        raise UnavailableError("An indexing process was killed. Is memory short?") from error
    finally:
        pool.shutdown()


def _start_helper(parent_id: int, langs: Langs, lists: dict[str, LevelList]) -> None:
    global _helpers_maker
    end_with_parent(parent_id)
    gc.disable()  # making entries leaves no cycles
    levels = Levels({lang: ("", listed) for lang, listed in lists.items()})
    _helpers_maker = IndexDocumentBuilder(languages(langs), levels, _WORDS_IN_A_HELPER)


def _in_a_helper(batch: Sequence[PackedRow]) -> list[IndexDocument]:
    entries = _helpers_maker.entries(batch)
    gc.freeze()  # or else the pool would go over all that is remembered, every second
    return entries
