"""Work in steps of a bounded size: the most that is held in memory, and that a crash can cost."""

from collections.abc import Callable, Iterable, Iterator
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
