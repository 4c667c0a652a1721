"""Builds index documents in this process, or in a process pool for a long job."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import partial

from diglot_core.index.documents import BuiltBatch, IndexDocumentBuilder
from diglot_core.languages import languages
from diglot_core.model.pairs import Langs
from diglot_core.store.packed_rows import PackedRow
from diglot_core.system.pool import in_processes

Build = Callable[[Iterable[Sequence[PackedRow]]], Iterator[BuiltBatch]]

PARALLEL_FROM = 10_000
"""Pairs. Fewer are indexed before a pool's processes have loaded their dictionaries."""
_CACHE_SIZE, _WORKER_CACHE_SIZE = 1 << 14, 1 << 17


def builder(langs: Langs, *, parallel: bool) -> AbstractContextManager[Build]:
    if parallel:
        return in_processes(partial(_prepare, langs, _WORKER_CACHE_SIZE))
    return nullcontext(partial(map, _prepare(langs, _CACHE_SIZE)))


def _prepare(langs: Langs, cache_size: int) -> Callable[[Sequence[PackedRow]], BuiltBatch]:
    return IndexDocumentBuilder(languages(langs), cache_size).build
