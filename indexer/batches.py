"""Work in steps of a bounded size: the most that is held in memory, and that a crash can cost."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")


def by_tokens(
    items: Iterable[Item], tokens: Callable[[Item], int], budget: int
) -> Iterator[list[Item]]:
    batch: list[Item] = []
    size = 0
    for item in items:
        batch.append(item)
        size += 1 + tokens(item)
        if size >= budget:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def ahead(batches: Iterable[list[Item]]) -> Iterator[list[Item]]:
    """Makes the next batch in another thread, so that the model need not wait for it."""
    source = iter(batches)
    with ThreadPoolExecutor(1, "ahead") as thread:
        coming = thread.submit(next, source, None)
        while (batch := coming.result()) is not None:
            coming = thread.submit(next, source, None)
            yield batch
