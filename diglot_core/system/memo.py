"""Caches that take no lock."""

from collections.abc import Callable, Hashable
from typing import Any, Generic, TypeVar

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")


class _Memo(dict[Key, Value]):
    def __init__(self, work_out: Callable[[Key], Value], most: int) -> None:
        self._work_out, self._most = work_out, most

    def __missing__(self, key: Key) -> Value:
        if len(self) >= self._most:
            self.clear()
        value: Any = self._work_out(key)
        if value == key:  # most words fold to themselves, and need not be kept twice
            value = key
        return self.setdefault(key, value)


def memoised(work_out: Callable[[Key], Value], most: int) -> Callable[[Key], Value]:
    """Quicker and smaller than lru_cache, since it keeps no order. When full, it starts afresh."""
    return _Memo(work_out, most).__getitem__


class lazy_property(Generic[Value]):  # noqa: N801
    """Like cached_property, which in Python 3.11 makes all instances wait for one lock."""

    def __init__(self, work_out: Callable[[Any], Value]) -> None:
        self._work_out = work_out

    def __get__(self, instance: object, _: type | None = None) -> Value:
        value = vars(instance)[self._work_out.__name__] = self._work_out(instance)
        return value
