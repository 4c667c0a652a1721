"""Splits a stream into batches, which bound both memory and the work that a crash can lose."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")


def by_tokens(
    items: Iterable[Item],
    tokens: Callable[[Item], int],
    budget: int,
    may_end: Callable[[Item], bool] = lambda _: True,
) -> Iterator[list[Item]]:
    batch: list[Item] = []
    size = 0
    for item in items:
        batch.append(item)
        size += 1 + tokens(item)
        if size >= budget and may_end(item):
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def ahead(batches: Iterable[list[Item]]) -> Iterator[list[Item]]:
    """Prepares the next batch in another thread, so that the model need not wait for it."""
    source = iter(batches)
    with ThreadPoolExecutor(1, "ahead") as thread:
        coming = thread.submit(next, source, None)
        while (batch := coming.result()) is not None:
            coming = thread.submit(next, source, None)
            yield batch
